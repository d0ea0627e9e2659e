//! Parses users' JSON, with errors that give the place, the position and the likely cause.

mod cost;
mod locate;

use std::fmt::Display;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::error::Category;

pub use cost::ParsedCost;

use crate::{Error, ErrorCode, Result, input};

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    parse_with(text, PhantomData)
}

/// Parses a document whose shape is known only at run time, to `seed`.
pub fn parse_with<'a, S: DeserializeSeed<'a> + Copy>(text: &'a str, seed: S) -> Result<S::Value> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let parsed = seed.deserialize(&mut deserializer).and_then(|value| deserializer.end().map(|()| value));
    parsed.map_err(|error| {
        let offset = offset_of(&error, text);
        let refusal = match error.classify() {
            Category::Eof => Error::broken("the JSON is cut off, or a bracket is not closed"),
            Category::Syntax | Category::Io => broken_syntax(&error, text[offset..].chars().next()),
            Category::Data => match path_of_error(text, seed) {
                Some(path) => Error::broken(cause_of(&error)).at(path),
                None => Error::broken(cause_of(&error)),
            },
        };
        // The parser has read to the end of a wrong value, and an editor should show its start.
        let start = refusal.place().and_then(|place| locate::locate(text, place));
        refusal.with_position(start.unwrap_or_else(|| locate::position_at(text, offset)))
    })
}

/// Parses a value that was cut out of a sound document, from `place`.
pub fn parse_part<'a, T: Deserialize<'a>>(text: &'a str, place: impl Display) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let path = path_of_error(text, PhantomData::<T>).unwrap_or_default();
        let separator = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        Error::broken(cause_of(&error)).at(format_args!("{place}{separator}{path}"))
    })
}

/// Gives a refusal of something in `json` the line and the column of its place.
pub fn with_position(error: Error, json: &[u8]) -> Error {
    let is_about_a_value = matches!(error.code(), ErrorCode::BrokenFile | ErrorCode::DoesNotFit);
    let place = error.place().filter(|_| is_about_a_value && error.file().is_none() && error.position().is_none());
    match place.and_then(|place| locate::locate(&input::text(json), place)) {
        Some(position) => error.with_position(position),
        None => error,
    }
}

/// The parser's message without its position, whose column counts bytes and not characters.
fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into()
}

/// Where the character at which the parser stopped starts.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    text.floor_char_boundary(lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1))
}

/// Parses `text` again to find the wrong value's path. Tracking that would slow down every parse that succeeds.
fn path_of_error<'a>(text: &'a str, seed: impl DeserializeSeed<'a>) -> Option<String> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let mut track = serde_path_to_error::Track::new();
    seed.deserialize(serde_path_to_error::Deserializer::new(&mut deserializer, &mut track)).err()?;
    let path = track.path();
    (path.iter().len() > 0).then(|| path.to_string())
}

fn broken_syntax(error: &serde_json::Error, character: Option<char>) -> Error {
    let refusal = Error::broken(format_args!("the JSON is broken: {}", cause_of(error)));
    match character.and_then(hint) {
        Some(hint) => refusal.with_hint(hint),
        None => refusal,
    }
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
