//! Parses the JSON that the fast, typed parse refuses, but that has one clear meaning.

use serde::Deserialize;
use serde_json::Value;

use super::schema::{Asset, Root};
use crate::{Error, Result};

/// What Python and others write for a float that JSON cannot hold, most often in an accessor's bounds.
const NOT_NUMBERS: [&str; 3] = ["NaN", "-Infinity", "Infinity"];
/// A node's transform, and how many numbers each part of it has.
const TRANSFORM_PARTS: [(&str, usize); 4] = [("matrix", 16), ("translation", 3), ("rotation", 4), ("scale", 3)];

/// Parses through a tree of values: of a repeated key the last holds, `3.0` is an integer, and a null is left out.
pub fn parse(text: &str) -> Result<Root> {
    let mut value: Value = crate::json::parse(text).or_else(|error| {
        // The first error has the place as it is in the file.
        serde_json::from_str(&with_nulls_for_not_numbers(text)).map_err(|_| error)
    })?;
    // glTF 1.0 would fail to parse, but its version is the better reason to give.
    if let Ok(asset) = Asset::deserialize(&value["asset"]) {
        asset.check_version()?;
    }
    normalize(&mut value);
    let nodes = value.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten();
    let flaws: Vec<_> = nodes.enumerate().map(|(index, node)| take_flawed_transform(index, node)).collect();
    let mut root: Root =
        serde_path_to_error::deserialize(value).map_err(|error| Error::broken(error.inner()).at(error.path()))?;
    for (node, flaw) in root.nodes.iter_mut().zip(flaws) {
        node.flaw = flaw;
    }
    Ok(root)
}

/// Turns whole numbers into integers, and removes the nulls that some exporters write for absent properties.
pub fn normalize(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(normalize);
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (whole as u32).into();
            }
        }
    }
}

fn with_nulls_for_not_numbers(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    let mut is_in_string = false;
    let mut is_escaped = false;
    while let Some(character) = rest.chars().next() {
        if !is_in_string && let Some(after) = NOT_NUMBERS.iter().find_map(|word| rest.strip_prefix(word)) {
            out.push_str("null");
            rest = after;
            continue;
        }
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        out.push(character);
        rest = &rest[character.len_utf8()..];
    }
    out
}

/// Removes the parts of a node's transform that are not numbers, as when JavaScript has written NaN as null.
fn take_flawed_transform(index: usize, node: &mut Value) -> Option<Error> {
    let members = node.as_object_mut()?;
    let mut flaw = None;
    for (key, length) in TRANSFORM_PARTS {
        let is_sound =
            |part: &Value| part.as_array().is_some_and(|all| all.len() == length && all.iter().all(Value::is_number));
        if let Some(part) = members.get(key).filter(|part| !is_sound(part)) {
            let cause = format!("{:.80} is not {length} finite numbers", part.to_string());
            flaw = Some(Error::broken(cause).at(format_args!("nodes[{index}].{key}")));
            members.remove(key);
        }
    }
    flaw
}
