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
pub struct Axes {
    source: [usize; 3],
    negated: [bool; 3],
}

impl Default for Axes {
    fn default() -> Self {
        Self { source: [0, 1, 2], negated: [false; 3] }
    }
}

impl Axes {
    /// Turns glTF's coordinates into the output's.
    pub(crate) fn matrix(self) -> DMat3 {
        let [x, y, z] = [0, 1, 2].map(|k| DVec3::AXES[self.source[k]] * if self.negated[k] { -1.0 } else { 1.0 });
        DMat3::from_cols(x, y, z).transpose()
    }

    /// Sizes along glTF's axes, as sizes along the output's.
    pub(crate) fn reorder(self, sizes: DVec3) -> DVec3 {
        self.source.map(|axis| sizes[axis]).into()
    }

    /// Whether the output is a mirror image.
    pub(crate) fn mirrors(self) -> bool {
        self.matrix().determinant() < 0.0
    }
}

impl FromStr for Axes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let axis = |term: &str| {
            let letter = term.trim().strip_prefix(['-', '+']).unwrap_or(term.trim());
            Some((LETTERS.iter().position(|known| known.eq_ignore_ascii_case(letter))?, term.contains('-')))
        };
        match text.split(',').map(axis).collect::<Vec<_>>()[..] {
            [Some(x), Some(y), Some(z)] if x.0 != y.0 && y.0 != z.0 && x.0 != z.0 => {
                Ok(Self { source: [x.0, y.0, z.0], negated: [x.1, y.1, z.1] })
            }
            _ => Err(Error::option(format_args!(
                "`axes` is {text:?}; it must name x, y and z once each, such as x,-y,-z"
            ))),
        }
    }
}

impl TryFrom<String> for Axes {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = [0, 1, 2].map(|k| format!("{}{}", if self.negated[k] { "-" } else { "" }, LETTERS[self.source[k]]));
        f.write_str(&terms.join(","))
    }
}
