//! BTK to JSON and back. Expected values are worked out from the format's description.

mod binary;
mod damage;
mod gltf;
mod json;
mod round_trips;
mod sampling;
mod stored;
mod strategies;

use framekiln::btk::Btk;
use framekiln::{BtkOptions, Budget, Error, Prepared, Source};
use serde_json::{Value, json};

use crate::support::bytes_of;

/// `options` are written as JSON, which is shorter than the struct.
pub fn convert_with(input: &[u8], options: Value) -> Result<Prepared, Error> {
    let options: BtkOptions = serde_json::from_value(options).unwrap();
    let budget = Budget::default();
    let source = Source::from_bytes("file", input.to_vec(), &budget)?;
    framekiln::convert_btk(&source, &options, &budget)
}

/// A BTK becomes JSON, and anything else a BTK.
pub fn convert(input: &[u8]) -> Result<Prepared, Error> {
    convert_with(input, json!({}))
}

/// The output of [`convert`], which must succeed.
pub fn converted(input: &[u8]) -> Vec<u8> {
    bytes_of(convert(input))
}

/// A BTK after it has gone to JSON and back.
fn round_trip(btk: &[u8]) -> Vec<u8> {
    converted(&converted(btk))
}

/// What the BTK of a JSON or a glTF holds.
fn btk_of(input: &[u8]) -> Btk {
    Btk::from_bytes(&converted(input)).unwrap()
}

/// The JSON of 60 frames and one animation of `mat`, with these members added to the file and to the animation.
fn json_with(file: Value, animation: Value) -> Vec<u8> {
    let animation = merged(json!({"material_name": "mat"}), animation);
    let file = merged(json!({"duration": 60, "animations": [animation]}), file);
    file.to_string().into_bytes()
}

fn file_with(members: Value) -> Vec<u8> {
    json_with(members, json!({}))
}

fn animation_with(members: Value) -> Vec<u8> {
    json_with(json!({}), members)
}

fn merged(mut object: Value, members: Value) -> Value {
    for (key, value) in members.as_object().unwrap() {
        object[key] = value.clone();
    }
    object
}

/// The size of a rotation's step, in degrees.
fn degrees_per_step(angle_scale: i8) -> f64 {
    2_f64.powi(angle_scale.into()) * 180.0 / 32768.0
}
