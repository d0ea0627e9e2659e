//! Tells what a JSON object is from its top-level keys, which may come in any order.

use std::fmt;

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{AnimationType, Kind};

const GLTF_KEYS: &[&str] = &["asset", "accessors", "buffers", "bufferViews", "meshes", "nodes", "scene", "scenes"];
const ANIMATION_KEYS: &[&str] = &["loop_mode", "angle_scale", "duration", "unknown", "post_animations"];
/// A key that differs from `duration` by at most this many edits counts as a misspelling of it.
const MOST_MISTAKES: usize = 2;

pub fn kind_of_object(text: &str) -> Kind {
    let mut seen = SeenKeys::default();
    // The result is ignored: the visitor stops the parser with an error once it knows, and a syntax error is
    // for the file's reader to report.
    serde_json::Deserializer::from_str(text).deserialize_map(&mut seen).ok();
    if let Some(kind) = seen.settled {
        return kind;
    }
    let has_misspelt_start = seen.misspelt_duration || (seen.list.is_some() && text.contains("\"material_name\""));
    match seen.list {
        Some(animation_type) if seen.animation_key || has_misspelt_start => Kind::json_of(animation_type),
        None if seen.animation_key => Kind::BtkJson,
        _ => Kind::Json,
    }
}

/// What the keys that have been read so far show about the file's kind.
#[derive(Default)]
struct SeenKeys {
    /// The file's kind, once no later key can change it.
    settled: Option<Kind>,
    animation_key: bool,
    misspelt_duration: bool,
    /// The animation type whose list has been seen. Other JSON has such lists too, so a list by itself proves nothing.
    list: Option<AnimationType>,
}

impl SeenKeys {
    fn note(&mut self, key: &str) {
        if GLTF_KEYS.contains(&key) && !self.animation_key {
            self.settled = Some(Kind::Gltf);
        }
        self.animation_key |= ANIMATION_KEYS.contains(&key);
        self.misspelt_duration |= is_like_duration(key);
        // A BTK's JSON may have any other key besides its `animations`.
        if self.list != Some(AnimationType::Btk) {
            self.list = AnimationType::with_list(key).or(self.list);
        }
    }
}

fn is_like_duration(key: &str) -> bool {
    const DURATION: &str = "duration";
    key.len() <= DURATION.len() + MOST_MISTAKES && strsim::osa_distance(&key.to_lowercase(), DURATION) <= MOST_MISTAKES
}

impl<'de> Visitor<'de> for &mut SeenKeys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            self.note(&key);
            if self.settled.is_none() && key == "type" {
                let value: &RawValue = map.next_value()?;
                self.settled = AnimationType::named(value.get().trim_matches('"')).map(Kind::json_of);
            } else if self.settled.is_none() {
                map.next_value::<IgnoredAny>()?;
            }
            if self.settled.is_some() {
                return Err(de::Error::custom("the kind is known"));
            }
        }
        Ok(())
    }
}
