//! Parses users' JSON, with errors that give the place and the likely cause.

use serde::de::DeserializeOwned;

use crate::budget::Reservation;
use crate::{Error, Result};

/// The memory that JSON text may take once it is parsed, by what it has. `{}` is two bytes, but a whole struct.
pub struct ParsedCost {
    pub per_object: usize,
    pub per_list: usize,
    pub per_value: usize,
    pub per_byte: usize,
}

impl ParsedCost {
    pub fn reserve(&self, json: &[u8], memory: &mut Reservation) -> Result<()> {
        let cost_of = |byte, each: usize| memchr::memchr_iter(byte, json).count().saturating_mul(each);
        let costs = [
            cost_of(b'{', self.per_object),
            cost_of(b'[', self.per_list),
            cost_of(b',', self.per_value),
            json.len().saturating_mul(self.per_byte),
        ];
        memory.add(costs.into_iter().fold(0, usize::saturating_add), 1, "the JSON")
    }
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let error = match serde_json::from_str(text) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error,
    };
    let (line, column) = (error.line(), error.column());
    if error.is_eof() {
        return Err(Error::broken(format_args!(
            "the JSON is cut off, or a bracket is not closed, at line {line} column {column}"
        )));
    }
    // Tracking the path slows a parse down, so it is done only now.
    match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text)) {
        Err(traced) if error.is_data() && traced.path().iter().next().is_some() => {
            Err(Error::broken(error).at(traced.path()))
        }
        _ if error.is_data() => Err(Error::broken(error)),
        _ => {
            let rest = text
                .split('\n')
                .nth(line.saturating_sub(1))
                .map(|line| &line[line.floor_char_boundary(column.saturating_sub(1))..]);
            Err(Error::broken(format_args!("the JSON is broken: {error}{}", hint(rest.unwrap_or_default()))))
        }
    }
}

fn hint(rest: &str) -> &'static str {
    match rest.chars().next() {
        Some('/' | '#') => "; JSON has no comments",
        Some('\'' | '‘' | '“' | '”' | '„') => "; JSON needs straight double quotes",
        Some('\u{a0}' | '\u{3000}' | '\u{200b}' | '\u{feff}') => {
            "; there is an invisible character that JSON does not count as a space"
        }
        Some('N' | 'I') => "; JSON has no NaN or Infinity, and text needs quotes",
        Some('\0') => "; if the file is UTF-16, save it with a byte-order mark, or as UTF-8",
        _ => "",
    }
}
