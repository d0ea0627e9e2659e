//! Small values of the JSON, each read with a message that says what it must be.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// How much of a wrong value a message shows.
const SHOWN_CHARACTERS: usize = 40;

/// An integer, which a script may have written as `60.0`.
#[derive(Clone, Copy, Serialize)]
pub struct Whole<T>(pub T);

impl<T: TryFrom<i64>> Whole<T> {
    fn from_value(value: &Value) -> Option<Self> {
        let number = value.as_f64()?;
        if number.fract() != 0.0 {
            return None;
        }
        T::try_from(number as i64).ok().map(Self)
    }

    fn refusal(value: &Value) -> String {
        let value_count = 1_i64 << (8 * size_of::<T>());
        let is_signed = T::try_from(-1).is_ok();
        let least = if is_signed { -value_count / 2 } else { 0 };
        let most = least + value_count - 1;
        let text = value.to_string();
        format!("{text:.SHOWN_CHARACTERS$} is not a whole number from {least} to {most}")
    }
}

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        Self::from_value(&value).ok_or_else(|| D::Error::custom(Self::refusal(&value)))
    }
}

/// Bytes, written as pairs of hexadecimal digits.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Hex(pub Vec<u8>);

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(&self.0))
    }
}

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::decode(text).map(Self).map_err(|_| "it must be pairs of hexadecimal digits; or leave it out")
    }
}
