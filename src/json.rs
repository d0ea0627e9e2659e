//! Parses users' JSON, with errors that give the place and the likely cause.

use std::fmt::Display;

use serde::Deserialize;
use serde_json::error::Category;

use crate::budget::Reservation;
use crate::{Error, Result};

/// The bytes of memory that each part of a JSON text may take once it is parsed.
///
/// The text's length alone says little: `{}` is two bytes, but a whole struct.
pub struct ParsedCost {
    pub per_object: usize,
    pub per_list: usize,
    pub per_value: usize,
    pub per_byte: usize,
}

impl ParsedCost {
    /// Adds the cost of `json` to `memory`. Punctuation inside strings counts too, which errs on the safe side.
    pub fn reserve(&self, json: &[u8], memory: &mut Reservation) -> Result<()> {
        let count = |byte| memchr::memchr_iter(byte, json).count();
        let costs = [
            count(b'{').saturating_mul(self.per_object),
            count(b'[').saturating_mul(self.per_list),
            count(b',').saturating_mul(self.per_value),
            json.len().saturating_mul(self.per_byte),
        ];
        let total = costs.into_iter().fold(0, usize::saturating_add);
        memory.add(total, 1, "the JSON")
    }
}

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| match error.classify() {
        Category::Eof => cut_off(&error),
        Category::Data => wrong_value::<T>(text, &error),
        Category::Syntax | Category::Io => broken_syntax(text, &error),
    })
}

/// Parses a value that was cut out of a sound document, from `place`.
pub fn parse_part<'a, T: Deserialize<'a>>(text: &'a str, place: impl Display) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // The line and the column count from the start of the part, and would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let path = path_of_error::<T>(text).unwrap_or_default();
        let separator = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        Error::broken(cause).at(format_args!("{place}{separator}{path}"))
    })
}

fn cut_off(error: &serde_json::Error) -> Error {
    Error::broken(format_args!(
        "the JSON is cut off, or a bracket is not closed, at line {} column {}",
        error.line(),
        error.column()
    ))
}

fn wrong_value<'a, T: Deserialize<'a>>(text: &'a str, error: &serde_json::Error) -> Error {
    match path_of_error::<T>(text) {
        Some(path) => Error::broken(error).at(path),
        None => Error::broken(error),
    }
}

/// Parses `text` again to find the wrong value's path. Tracking that would slow down every parse that succeeds.
fn path_of_error<'a, T: Deserialize<'a>>(text: &'a str) -> Option<String> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let error = serde_path_to_error::deserialize::<_, T>(&mut deserializer).err()?;
    (error.path().iter().len() > 0).then(|| error.path().to_string())
}

fn broken_syntax(text: &str, error: &serde_json::Error) -> Error {
    match offending_character(text, error).and_then(hint) {
        Some(hint) => Error::broken(format_args!("the JSON is broken: {error}; {hint}")),
        None => Error::broken(format_args!("the JSON is broken: {error}")),
    }
}

fn offending_character(text: &str, error: &serde_json::Error) -> Option<char> {
    // Lines and columns count from 1, and columns count bytes.
    let line = text.split('\n').nth(error.line().saturating_sub(1))?;
    let start = line.floor_char_boundary(error.column().saturating_sub(1));
    line[start..].chars().next()
}

/// The usual mistake behind a character that JSON does not allow where it stands.
fn hint(character: char) -> Option<&'static str> {
    match character {
        '/' | '#' => Some("JSON has no comments"),
        '\'' | '‘' | '“' | '”' | '„' => Some("JSON needs straight double quotes"),
        '\u{a0}' | '\u{3000}' | '\u{200b}' | '\u{feff}' => {
            Some("there is an invisible character that JSON does not count as a space")
        }
        'N' | 'I' => Some("JSON has no NaN or Infinity, and text needs quotes"),
        '\0' => Some("if the file is UTF-16, save it with a byte-order mark, or as UTF-8"),
        _ => None,
    }
}
