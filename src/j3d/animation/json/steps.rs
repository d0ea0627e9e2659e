//! Stepped tracks as people write them: a value, or keys that each hold until the next.

use serde::Deserialize;
use serde_json::Value;

use crate::j3d::track::{Key, Track};

const KEY_FORM: &str = "[frame, value], which holds until the next key";

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct JsonSteps(pub Track);

impl TryFrom<Value> for JsonSteps {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if let Some(constant) = number(&value) {
            return Ok(Self(Track::constant(constant)));
        }
        let Value::Array(items) = value else {
            return Err("it must be a number, or a list of keys such as [[0, 1], [30, 0]]".into());
        };
        let mut keys = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            keys.push(key(item).ok_or_else(|| format!("item {index} must be {KEY_FORM}"))?);
        }
        Ok(Self(Track::new(keys)))
    }
}

fn key(item: &Value) -> Option<Key> {
    let [frame, value] = item.as_array()?.as_slice() else { return None };
    Some(Key::new(frame.as_f64()?, number(value)?, 0.0))
}

/// A number or a boolean as a value. People write `true` for a shape that is visible.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

impl JsonSteps {
    pub fn schema() -> Value {
        serde_json::json!({
            "type": ["integer", "boolean", "array"],
            "items": {
                "description": KEY_FORM,
                "type": "array",
                "items": {"type": ["integer", "boolean"]},
                "minItems": 2,
                "maxItems": 2,
            },
        })
    }
}
