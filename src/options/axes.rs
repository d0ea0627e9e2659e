//! Which of the model's axes each output axis takes.

use std::fmt;
use std::str::FromStr;

use glam::{DMat3, DVec3};
use serde::Deserialize;

use crate::Error;

const LETTERS: [&str; 3] = ["x", "y", "z"];

/// An order of the three axes, each with a sign. Parse one from text such as `x,-y,-z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Axes([Term; 3]);

/// What one output axis takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Term {
    source: usize,
    is_negated: bool,
}

impl Default for Axes {
    fn default() -> Self {
        Self([0, 1, 2].map(|source| Term { source, is_negated: false }))
    }
}

impl Axes {
    /// Turns glTF's coordinates into the output's.
    pub(crate) fn matrix(self) -> DMat3 {
        let [x, y, z] = self.0.map(|term| DVec3::AXES[term.source] * if term.is_negated { -1.0 } else { 1.0 });
        DMat3::from_cols(x, y, z).transpose()
    }

    /// Sizes along glTF's axes, as sizes along the output's.
    pub(crate) fn reorder(self, sizes: DVec3) -> DVec3 {
        self.0.map(|term| sizes[term.source]).into()
    }
}

impl FromStr for Axes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let terms: Vec<_> = text.split(',').map(parse_term).collect();
        if let [Some(x), Some(y), Some(z)] = terms[..]
            && x.source != y.source
            && y.source != z.source
            && x.source != z.source
        {
            return Ok(Self([x, y, z]));
        }
        Err(Error::in_option("axes", format_args!("is {text:?}; it must name x, y and z once each, such as x,-y,-z")))
    }
}

fn parse_term(text: &str) -> Option<Term> {
    let text = text.trim();
    let letter = text.strip_prefix(['-', '+']).unwrap_or(text);
    let source = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(letter))?;
    Some(Term { source, is_negated: text.starts_with('-') })
}

impl TryFrom<String> for Axes {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = self.0.map(|term| format!("{}{}", if term.is_negated { "-" } else { "" }, LETTERS[term.source]));
        f.write_str(&terms.join(","))
    }
}
