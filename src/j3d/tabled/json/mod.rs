//! The JSON form, its schema, and sampled frames.

mod frames;
mod read;
#[cfg(feature = "server")]
mod schema;
mod write;

pub use frames::{frames_size, write_frames};
pub use read::read;
#[cfg(feature = "server")]
pub use schema::schema;
pub use write::write;
