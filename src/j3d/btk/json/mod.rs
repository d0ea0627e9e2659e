//! The JSON form, which is btk-conv's.

mod document;
mod frames;
mod read;
mod write;

#[cfg(feature = "server")]
pub use frames::SampledFrames;
pub use frames::{frames_size, write_frames};
pub use read::read;
pub use write::write;

/// The JSON Schema of the JSON form. It has no references, so that it can be embedded as it is.
#[cfg(feature = "server")]
pub fn schema() -> serde_json::Value {
    let mut settings = schemars::generate::SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    settings.into_generator().into_root_schema_for::<document::Document>().into()
}
