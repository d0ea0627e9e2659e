//! An object whose keys are known only from a table. Its members are taken one by one, and the rest are unknown.
//!
//! Lists of records and curves are nearly all of a file, so they are parsed as they are met, and the text is read once.
//! Any other value stays text until it is taken.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Display};

use serde::de::{DeserializeSeed, Error as SerdeError, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::track::JsonTrack;
use super::unknown_keys::{KnownKey, likely_meant};
use crate::j3d::animation::table::{Channel, List, Target};
use crate::warning::Warnings;
use crate::{Error, Result, WarningCode};

/// The members of an object that have not been taken.
#[derive(Default)]
pub struct Members<'a> {
    texts: Vec<(Cow<'a, str>, &'a RawValue)>,
    curves: Vec<(Cow<'a, str>, Option<JsonTrack>)>,
    lists: Vec<(Cow<'a, str>, Option<Vec<Members<'a>>>)>,
    /// The keys that an unknown one may be a misspelling of.
    known: Vec<KnownKey>,
    /// What goes before a key to give its place.
    prefix: String,
}

impl<'a> Members<'a> {
    /// Parses a whole document, in which `lists` are the lists of records.
    pub fn parse(text: &'a str, lists: &'static [List]) -> Result<Self> {
        crate::json::parse_with(text, ObjectSeed { lists, record_of: None })
    }

    /// Says that the object is at `place`, and is not the whole document.
    pub fn within(self, place: impl Display) -> Self {
        Self { prefix: format!("{place}."), ..self }
    }

    /// Whether the object has a key that is unknown so far.
    pub fn has(&self, key: &str) -> bool {
        self.texts.iter().any(|(name, _)| name == key)
    }

    /// The value of `key`. `None` if the key is left out, or is `null`.
    pub fn take<T: Deserialize<'a>>(&mut self, key: &'static str) -> Result<Option<T>> {
        let value = self.take_exact(key)?;
        self.known.push(KnownKey { name: key, is_left_out: value.is_none(), needs_exact_letters: false });
        Ok(value)
    }

    /// The value of `key`, for a key of which no unknown one counts as a misspelling.
    pub fn take_exact<T: Deserialize<'a>>(&mut self, key: &str) -> Result<Option<T>> {
        let Some(text) = remove(&mut self.texts, key, &self.prefix)? else { return Ok(None) };
        crate::json::parse_part(text.get(), format_args!("{}{key}", self.prefix))
    }

    /// The track of a channel that is not stepped.
    pub fn take_curve(&mut self, channel: &Channel) -> Result<Option<JsonTrack>> {
        let curve = remove(&mut self.curves, channel.name, &self.prefix)?.flatten();
        // Whoever types `rotation` means the one that games play.
        let needs_exact_letters = !channel.is_played;
        self.known.push(KnownKey { name: channel.name, is_left_out: curve.is_none(), needs_exact_letters });
        Ok(curve)
    }

    pub fn take_records(&mut self, list: &List) -> Result<Option<Vec<Self>>> {
        let records = remove(&mut self.lists, list.key, &self.prefix)?.flatten();
        self.known.push(KnownKey { name: list.key, is_left_out: records.is_none(), needs_exact_letters: false });
        Ok(records)
    }

    /// Refuses a key that has not been taken if it is a misspelling, and warns of it otherwise.
    pub fn finish(self, warnings: &mut Warnings) -> Result<()> {
        let unknown: BTreeSet<&str> = self.texts.iter().map(|(key, _)| key.as_ref()).collect();
        let prefix = &self.prefix;
        for key in unknown {
            if let Some(meant) = likely_meant(key, &self.known) {
                let cause = format!("this key is unknown, and `{meant}` is left out; correct it to that, or remove it");
                return Err(Error::broken(cause).at(format_args!("{prefix}{key}")));
            }
            warnings.add(WarningCode::UnknownKey, format_args!("{prefix}{key}: this key is unknown, and is ignored"));
        }
        Ok(())
    }
}

/// Removes the member with `key`, and refuses a second one. `prefix` goes before the key to give its place.
fn remove<T>(members: &mut Vec<(Cow<str>, T)>, key: &str, prefix: &str) -> Result<Option<T>> {
    let Some(position) = members.iter().position(|(name, _)| name == key) else { return Ok(None) };
    let (_, value) = members.swap_remove(position);
    if members.iter().any(|(name, _)| name == key) {
        let cause = format!("the key {key:?} is there twice; remove the duplicate");
        return Err(Error::broken(cause).at(format_args!("{prefix}{key}")));
    }
    Ok(Some(value))
}

/// The key of a member, which is borrowed from the text unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
struct MemberKey<'a>(#[serde(borrow)] Cow<'a, str>);

/// Parses an object: a document with these `lists`, or a record of the list `record_of`.
#[derive(Clone, Copy)]
struct ObjectSeed {
    lists: &'static [List],
    record_of: Option<&'static List>,
}

impl<'de> DeserializeSeed<'de> for ObjectSeed {
    type Value = Members<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for ObjectSeed {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.record_of.map(|list| list.target) {
            Some(Target::TextureMatrix) => "an object with a `material_name` and tracks",
            _ => "an object",
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let channels = self.record_of.map(|list| list.channels).unwrap_or_default();
        let mut members = Members::default();
        while let Some(MemberKey(key)) = map.next_key()? {
            if let Some(list) = self.lists.iter().find(|list| list.key == key) {
                members.lists.push((key, map.next_value_seed(ListSeed(list))?));
            } else if channels.iter().any(|channel| channel.name == key && !channel.quantity.is_stepped()) {
                members.curves.push((key, map.next_value()?));
            } else {
                members.texts.push((key, map.next_value()?));
            }
        }
        Ok(members)
    }
}

/// Parses a list of records, or `null`.
struct ListSeed(&'static List);

impl<'de> DeserializeSeed<'de> for ListSeed {
    type Value = Option<Vec<Members<'de>>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ListSeed {
    type Value = Option<Vec<Members<'de>>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_unit<E: SerdeError>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut records = Vec::new();
        while let Some(record) = items.next_element_seed(ObjectSeed { lists: &[], record_of: Some(self.0) })? {
            records.push(record);
        }
        Ok(Some(records))
    }
}
