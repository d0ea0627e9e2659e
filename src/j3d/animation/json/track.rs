//! Tracks as people write them, and the tangents that they leave out.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::line::Line;
use crate::budget::Reservation;
use crate::j3d::track::{Encoding, Key};

/// What a key of whole numbers costs in memory, with its copies while the list grows and while it is written.
const BYTES_PER_WHOLE_KEY: usize = 4 * size_of::<Key>();

/// A constant, or a list of keys.
pub struct JsonTrack(Vec<JsonKey>);

#[derive(Clone, Copy)]
struct JsonKey {
    key: Key,
    /// How many tangents were written: 0, 1 or 2.
    tangent_count: u8,
}

impl JsonKey {
    /// A key without tangents asks for straight lines to its neighbours.
    fn is_linear(self) -> bool {
        self.tangent_count == 0
    }
}

impl JsonTrack {
    /// The keys, each with its tangents. Nothing is rounded.
    pub fn keys(&self) -> Vec<Key> {
        if let [lone] = self.0[..] {
            return vec![Key::constant(lone.key.value)];
        }
        (0..self.0.len()).map(|index| self.key_with_tangents(index)).collect()
    }

    fn key_with_tangents(&self, index: usize) -> Key {
        let key = self.0[index].key;
        if !self.0[index].is_linear() {
            return key;
        }
        let before = index.checked_sub(1).and_then(|previous| self.slope_after(previous));
        let after = self.slope_after(index);
        Key { tangent_in: before.or(after).unwrap_or(0.0), tangent_out: after.or(before).unwrap_or(0.0), ..key }
    }

    /// The slope from key `index` to the next, if there is one on another frame.
    fn slope_after(&self, index: usize) -> Option<f64> {
        let from = self.0[index].key;
        let to = self.0.get(index + 1)?.key;
        (to.frame != from.frame).then(|| (to.value - from.value) / (to.frame - from.frame))
    }

    /// Whether a straight line leads to key `index` from the key before it.
    fn is_linear_before(&self, index: usize) -> bool {
        let Some(previous) = index.checked_sub(1) else { return false };
        let from = self.0[previous];
        let to = self.0[index];
        from.is_linear() && to.is_linear() && from.key.frame < to.key.frame
    }

    /// Whether each key was written with one tangent.
    pub fn has_single_tangents(&self) -> bool {
        self.0.iter().all(|key| key.tangent_count == 1)
    }

    /// The keys, rounded to what `encoding` stores. The encoding must be able to hold them.
    pub fn stored_keys(&self, encoding: Encoding, memory: &mut Reservation) -> crate::Result<Vec<Key>> {
        match encoding {
            Encoding::Float => Ok(self.keys().into_iter().map(Key::rounded_to_f32).collect()),
            Encoding::Angle { step } => self.whole_keys(step, memory),
            Encoding::Whole | Encoding::Steps { .. } => self.whole_keys(1.0, memory),
        }
    }

    /// The keys in multiples of `step`, with keys added to keep straight lines straight.
    ///
    /// The frames must fit an i16, which bounds how many keys are added.
    fn whole_keys(&self, step: f64, memory: &mut Reservation) -> crate::Result<Vec<Key>> {
        let exact = self.keys();
        let mut stored = Vec::new();
        for (index, key) in exact.iter().enumerate() {
            let count_before = stored.len();
            if self.is_linear_before(index) {
                let line = Line { start: exact[index - 1], step };
                line.extend(&mut stored, key.in_steps(step));
            } else {
                stored.push(key.in_steps(step));
            }
            memory.add(stored.len() - count_before, BYTES_PER_WHOLE_KEY, "the keys that keep a line straight")?;
        }
        Ok(stored.into_iter().map(|key| key.in_degrees(step)).collect())
    }

    pub fn schema() -> serde_json::Value {
        let description =
            "[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]";
        serde_json::json!({
            "type": ["number", "array"],
            "items": {
                "description": description,
                "type": "array",
                "items": {"type": "number"},
                "minItems": 2,
                "maxItems": 4,
            },
        })
    }
}

impl<'de> Deserialize<'de> for JsonTrack {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TrackVisitor)
    }
}

struct TrackVisitor;

impl<'de> Visitor<'de> for TrackVisitor {
    type Value = JsonTrack;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or a list of keys such as [[0, 0], [60, 1]]")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<JsonTrack, E> {
        Ok(JsonTrack(vec![JsonKey { key: Key::constant(value), tangent_count: 2 }]))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<JsonTrack, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<JsonTrack, E> {
        self.visit_f64(value as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<JsonTrack, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(JsonTrack)
    }
}

impl<'de> Deserialize<'de> for JsonKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(KeyVisitor)
    }
}

struct KeyVisitor;

impl<'de> Visitor<'de> for KeyVisitor {
    type Value = JsonKey;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key: [frame, value], [frame, value, tangent] or [frame, value, tangent in, tangent out]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<JsonKey, A::Error> {
        let mut numbers = [0.0; 4];
        let mut count = 0;
        // A list that is too long is read to its end, so that the refusal can give its length.
        while let Some(number) = items.next_element()? {
            if let Some(slot) = numbers.get_mut(count) {
                *slot = number;
            }
            count += 1;
        }
        let [frame, value, tangent_in, tangent_out] = numbers;
        match count {
            2 => Ok(JsonKey { key: Key::new(frame, value, 0.0), tangent_count: 0 }),
            3 => Ok(JsonKey { key: Key::new(frame, value, tangent_in), tangent_count: 1 }),
            4 => Ok(JsonKey { key: Key { frame, value, tangent_in, tangent_out }, tangent_count: 2 }),
            _ => Err(A::Error::invalid_length(count, &self)),
        }
    }
}
