//! BTK to JSON and back. Expected values are worked out from the format's description.

mod binary;
mod gltf;
mod json;
mod round_trips;
mod sampling;

use framekiln::btk::Btk;
use framekiln::{Budget, Error, Prepared, Source};
use serde_json::{Value, json};

fn convert(bytes: &[u8], options: Value) -> Result<Prepared, Error> {
    let budget = Budget::default();
    framekiln::convert_btk(
        &Source::from_bytes("file", bytes.to_vec(), &budget)?,
        &serde_json::from_value(options).unwrap(),
        &budget,
    )
}

/// The JSON of 60 frames and one animation of `mat`, with these members added to the file and to the animation.
fn typed(file: Value, animation: Value) -> Vec<u8> {
    let merged = |mut base: Value, more: Value| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    merged(json!({"duration": 60, "animations": [merged(json!({"material_name": "mat"}), animation)]}), file)
        .to_string()
        .into()
}

/// The same as it comes back from the binary form.
fn stored(file: Value, animation: Value) -> Btk {
    Btk::from_bytes(&crate::support::bytes_of(convert(&typed(file, animation), json!({})))).unwrap()
}
