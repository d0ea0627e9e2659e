//! Tracks as people type them, and the tangents that they leave out.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::btk::{Key, Motion};
use crate::budget::Reservation;

/// How far a cubic strays from its chord, for each frame of its length and each step of error in its tangents: √3 / 18.
const STRAY_PER_FRAME: f64 = 0.0963;
/// A rotation stays within two steps of its line, and games lose up to one by cutting the fraction off.
const ALLOWED_STRAY: f64 = 1.0;

/// A constant, or a list of keys.
pub struct TypedTrack(Vec<TypedKey>);

#[derive(Clone, Copy)]
struct TypedKey {
    key: Key,
    /// It was given without tangents.
    straight: bool,
}

impl TypedTrack {
    /// The keys, those without tangents having got the slopes of straight lines to their neighbours.
    pub fn keys(&self) -> Vec<Key> {
        let slope = |from: usize| {
            let (from, to) = (self.0.get(from)?.key, self.0.get(from.checked_add(1)?)?.key);
            (to.frame != from.frame).then(|| (to.value - from.value) / (to.frame - from.frame))
        };
        let key = |(index, &TypedKey { key, straight }): (usize, &TypedKey)| match (
            slope(index.wrapping_sub(1)),
            slope(index),
        ) {
            _ if self.0.len() == 1 => Key::new(0.0, key.value, 0.0),
            (before, after) if straight => {
                Key { tangent_in: before.or(after).unwrap_or(0.0), tangent_out: after.or(before).unwrap_or(0.0), ..key }
            }
            _ => key,
        };
        self.0.iter().enumerate().map(key).collect()
    }

    /// The checked keys of a rotation in whole steps of `step` degrees, with keys added to keep straight lines straight.
    pub fn rotation_steps(&self, step: f64, memory: &mut Reservation) -> crate::Result<Vec<Key>> {
        let (keys, mut out) = (self.keys(), Vec::new());
        for (index, &to) in keys.iter().enumerate() {
            let line = index
                .checked_sub(1)
                .filter(|&from| self.0[from].straight && self.0[index].straight && keys[from].frame < to.frame);
            let (stored, before) = (to.stored(Motion::Rotation, step), out.len());
            match line.map(|from| keys[from]) {
                Some(from) => {
                    follow_line(|frame| (from.value + (frame - from.frame) * from.tangent_out) / step, stored, &mut out)
                }
                None => out.push(stored),
            }
            memory.add(out.len() - before, 4 * size_of::<Key>(), "the keys that keep a rotation straight")?;
        }
        Ok(out)
    }
}

/// Appends `to`, halving the way from the last key for as long as rounded tangents would bend it too far from `line`.
fn follow_line(line: impl Fn(f64) -> f64 + Copy, to: Key, out: &mut Vec<Key>) {
    let Some(from) = out.last_mut() else { return };
    let span = to.frame - from.frame;
    let slope = (to.value - from.value) / span;
    let at_ends = (from.value - line(from.frame)).abs().max((to.value - line(to.frame)).abs());
    if span < 2.0 || at_ends + STRAY_PER_FRAME * span * (slope - slope.round()).abs() <= ALLOWED_STRAY {
        from.tangent_out = slope.round() + 0.0;
        out.push(Key { tangent_in: slope.round() + 0.0, ..to });
    } else {
        let middle = from.frame + (span / 2.0).floor();
        follow_line(line, Key::new(middle, line(middle).round() + 0.0, 0.0), out);
        follow_line(line, to, out);
    }
}

impl<'de> Deserialize<'de> for TypedTrack {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TrackVisitor)
    }
}

struct TrackVisitor;

impl<'de> Visitor<'de> for TrackVisitor {
    type Value = TypedTrack;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or a list of keys such as [[0, 0], [60, 1]]")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<TypedTrack, E> {
        Ok(TypedTrack(vec![TypedKey { key: Key::new(0.0, value, 0.0), straight: false }]))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<TypedTrack, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<TypedTrack, E> {
        self.visit_f64(value as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut keys: A) -> Result<TypedTrack, A::Error> {
        std::iter::from_fn(|| keys.next_element().transpose()).collect::<Result<_, _>>().map(TypedTrack)
    }
}

impl<'de> Deserialize<'de> for TypedKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(KeyVisitor)
    }
}

struct KeyVisitor;

impl<'de> Visitor<'de> for KeyVisitor {
    type Value = TypedKey;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key: [frame, value], [frame, value, tangent] or [frame, value, tangent in, tangent out]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<TypedKey, A::Error> {
        let (mut numbers, mut count) = ([0.0; 4], 0);
        while let Some(number) = items.next_element()? {
            (numbers[count % 4], count) = (number, count + 1);
        }
        let [frame, value, tangent_in, tangent_out] = numbers;
        match count {
            2 | 3 => Ok(TypedKey { key: Key::new(frame, value, tangent_in), straight: count == 2 }),
            4 => Ok(TypedKey { key: Key { frame, value, tangent_in, tangent_out }, straight: false }),
            _ => Err(A::Error::invalid_length(count, &self)),
        }
    }
}

#[cfg(feature = "server")]
impl schemars::JsonSchema for TypedTrack {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Track".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let description =
            "[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]";
        schemars::json_schema!({
            "type": ["number", "array"],
            "items": {"description": description, "type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 4},
        })
    }
}
