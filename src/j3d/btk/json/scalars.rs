//! Small values of the JSON, each read with a message that says what it must be.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// An integer, which a script may have written as `60.0`.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(transparent))]
pub struct Whole<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let whole =
            value.as_f64().filter(|number| number.fract() == 0.0).and_then(|number| T::try_from(number as i64).ok());
        whole.map(Self).ok_or_else(|| {
            let (span, signed) = (1_i64 << (8 * size_of::<T>()), T::try_from(-1).is_ok());
            let least = if signed { -span / 2 } else { 0 };
            D::Error::custom(format_args!(
                "{:.40} is not a whole number from {least} to {}",
                value.to_string(),
                least + span - 1
            ))
        })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(with = "[f64; 3]"))]
pub struct Center(pub [f32; 3]);

impl TryFrom<Vec<f64>> for Center {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        match numbers[..] {
            [u, v, w] => Ok(Self([u as f32, v as f32, w as f32])),
            _ => Err(format!("it has {} numbers, and needs three, such as [0.5, 0.5, 0.5]", numbers.len())),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(extend("type" = ["string", "integer"], "pattern" = "^(0[xX])?[0-9a-fA-F]{1,8}$")))]
pub struct MatrixMode(pub u32);

impl TryFrom<Value> for MatrixMode {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let from_text = |text: &str| u32::from_str_radix(text.trim().to_lowercase().trim_start_matches("0x"), 16).ok();
        let mode = value.as_str().map_or_else(|| value.as_u64()?.try_into().ok(), from_text);
        mode.map(Self).ok_or("it must be up to eight hexadecimal digits, such as \"0x1\"")
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(extend("pattern" = "^([0-9a-fA-F]{2})*$")))]
pub struct Hex(pub Vec<u8>);

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::decode(text).map(Self).map_err(|_| "it must be pairs of hexadecimal digits; or leave it out")
    }
}
