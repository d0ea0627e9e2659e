//! An object whose keys are known only from a table. Its members are taken one by one, and the rest are unknown.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::unknown_keys::{self, KnownKey};
use crate::Result;
use crate::warning::Warnings;

pub struct Members<'a> {
    /// Those that have not been taken.
    values: BTreeMap<String, &'a RawValue>,
    asked_for: Vec<KnownKey>,
    /// What goes before a key to give its place.
    prefix: String,
}

impl<'a> Members<'a> {
    /// The object is at `place`, and not the whole document.
    pub fn within(self, place: impl Display) -> Self {
        Self { prefix: format!("{place}."), ..self }
    }

    /// Whether the object has a key that has not been taken.
    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    /// `None` if the key is left out, or is `null`.
    pub fn take<T: Deserialize<'a>>(&mut self, key: &'static str) -> Result<Option<T>> {
        let value = match self.values.remove(key) {
            Some(text) => crate::json::parse_part(text.get(), format_args!("{}{key}", self.prefix))?,
            None => None,
        };
        self.asked_for.push(KnownKey::new(key, &value));
        Ok(value)
    }

    /// Refuses a key that is left if it is a misspelling, and warns of it otherwise.
    pub fn finish(self, warnings: &mut Warnings) -> Result<()> {
        unknown_keys::check(self.values.keys(), &self.asked_for, &self.prefix, warnings)
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MembersVisitor)
    }
}

struct MembersVisitor;

impl<'de> Visitor<'de> for MembersVisitor {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<'de>, A::Error> {
        let mut values = BTreeMap::new();
        while let Some(key) = map.next_key::<String>()? {
            if values.contains_key(&key) {
                return Err(A::Error::custom(format_args!("the key {key:?} is there twice; remove one")));
            }
            values.insert(key, map.next_value()?);
        }
        Ok(Members { values, asked_for: Vec::new(), prefix: String::new() })
    }
}
