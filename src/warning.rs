//! What a job tells its user without refusing.

use std::fmt;

use serde::Serialize;

use crate::text::Printable;
use crate::{Error, ErrorCode, Result};

/// Something in the input that was skipped, guessed, or will not play as it looks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Warning {
    /// A stable name for the kind of warning.
    pub code: &'static str,
    /// The place and the cause.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(code: &'static str, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} [{}]", Printable(&self.message), self.code)
    }
}

/// Under `strict`, the first warning is a refusal.
pub(crate) fn refuse_if_strict(strict: bool, warnings: &[Warning]) -> Result<()> {
    match warnings {
        [first, others @ ..] if strict => {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            Err(Error::new(ErrorCode::Strict, format_args!("{first}{more}; `strict` makes a warning a refusal")))
        }
        _ => Ok(()),
    }
}

/// Gathers warnings, and keeps a file with a million oddities from giving a million of them.
#[derive(Default)]
pub(crate) struct Warnings {
    kept: Vec<Warning>,
    tallies: Vec<Tally>,
}

struct Tally {
    code: &'static str,
    left_out: usize,
    room: usize,
    last: usize,
}

impl Warnings {
    const MOST_OF_A_KIND: usize = 20;

    /// A warning about one item.
    pub fn add(&mut self, code: &'static str, message: impl fmt::Display) {
        self.add_up_to(Self::MOST_OF_A_KIND, code, message);
    }

    /// A warning that is given once, however many items it holds for.
    pub fn add_once(&mut self, code: &'static str, message: impl fmt::Display) {
        self.add_up_to(1, code, message);
    }

    fn add_up_to(&mut self, room: usize, code: &'static str, message: impl fmt::Display) {
        let index = self.tallies.iter().position(|tally| tally.code == code).unwrap_or_else(|| {
            self.tallies.push(Tally { code, left_out: 0, room, last: 0 });
            self.tallies.len() - 1
        });
        let tally = &mut self.tallies[index];
        if tally.room == 0 {
            tally.left_out += 1;
        } else {
            (tally.room, tally.last) = (tally.room - 1, self.kept.len());
            self.kept.push(Warning::new(code, message));
        }
    }

    pub fn finish(mut self) -> Vec<Warning> {
        for tally in self.tallies.iter().filter(|tally| tally.left_out > 0) {
            self.kept[tally.last].message += &format!(" (and {} more like it)", tally.left_out);
        }
        self.kept
    }
}
