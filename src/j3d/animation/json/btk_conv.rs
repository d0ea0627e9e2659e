//! Reads the members that only a BTK's JSON has. The format is btk-conv's, with a few more keys.

use serde::Deserialize;
use serde_json::Value;

use super::Hex;
use super::members::Members;
use crate::j3d::Place;
use crate::j3d::animation::Layout;
use crate::j3d::animation::table::List;
use crate::j3d::track::Track;
use crate::{AnimationType, Error, Result};

/// Takes `$schema` and `type`, which btk-conv does not write. Returns whether `type` is there and names no type.
pub fn take_unknown_type(members: &mut Members) -> Result<bool> {
    members.take_exact::<String>("$schema")?;
    let given: Option<Value> = members.take_exact("type")?;
    Ok(given.is_some_and(|name| name.as_str().and_then(AnimationType::named).is_none()))
}

pub fn take_layout(members: &mut Members) -> Result<Layout> {
    let name: Option<LayoutName> = members.take("layout")?;
    let padding = members.take::<Hex>("padding")?.map(|hex| hex.0);
    Ok(Layout::of_btk(name.map(|LayoutName::Nintendo| padding.unwrap_or_default())))
}

/// Gives one tangent a key to those of a record's `tracks` that its `single_tangent` names, and two to the others.
pub fn set_single_tangents(tracks: &mut [Track], names: &[String], list: &List, place: Place) -> Result<()> {
    if let Some(name) = names.iter().find(|name| list.channels.iter().all(|channel| channel.name != *name)) {
        let cause = format!("{name:?} is not a track, such as \"scale_u\"");
        return Err(Error::broken(cause).at(format_args!("{place}.single_tangent")));
    }
    for (channel, track) in list.channels.iter().zip(tracks) {
        track.single_tangent = names.iter().any(|name| name == channel.name);
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum LayoutName {
    Nintendo,
}

/// The centre of a texture matrix: U, V and W.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f64>")]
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

/// The matrix mode, which btk-conv calls `unknown`. It is hexadecimal text, or a plain integer.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct MatrixMode(pub u32);

impl TryFrom<Value> for MatrixMode {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let mode = match value {
            Value::String(text) => parse_hexadecimal(&text),
            other => other.as_u64().and_then(|number| u32::try_from(number).ok()),
        };
        mode.map(Self).ok_or("it must be up to eight hexadecimal digits, such as \"0x1\"")
    }
}

fn parse_hexadecimal(text: &str) -> Option<u32> {
    let text = text.trim().to_lowercase();
    u32::from_str_radix(text.trim_start_matches("0x"), 16).ok()
}
