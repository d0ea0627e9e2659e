//! What a job tells its user without refusing.

mod code;

use std::fmt;

use serde::Serialize;

pub use code::WarningCode;

use crate::text::Printable;
use crate::{Error, ErrorCode, Result};

/// Something in the input that was skipped, guessed, or will not play as it looks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Warning {
    /// The kind of warning, to match on.
    #[serde(skip)]
    pub kind: WarningCode,
    /// A stable name for the kind of warning.
    pub code: &'static str,
    /// The place and the cause.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(kind: WarningCode, message: impl fmt::Display) -> Self {
        Self { kind, code: kind.name(), message: message.to_string() }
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
    /// How many of each kind were left out.
    left_out: foldhash::HashMap<WarningCode, usize>,
}

impl Warnings {
    const MOST_OF_A_KIND: usize = 20;

    /// Adds a warning about one item. A repeat of the same warning is dropped.
    pub fn add(&mut self, kind: WarningCode, message: impl fmt::Display) {
        self.add_up_to(Self::MOST_OF_A_KIND, kind, message);
    }

    /// Adds the warnings of one part of a file, such as an archive's member, each after that part's `place`.
    pub fn add_all_at(&mut self, place: &str, warnings: &[Warning]) {
        for warning in warnings {
            self.add(warning.kind, format_args!("{place}: {}", warning.message));
        }
    }

    /// Adds a warning that is given only once, however many items it holds for.
    pub fn add_once(&mut self, kind: WarningCode, message: impl fmt::Display) {
        self.add_up_to(1, kind, message);
    }

    fn add_up_to(&mut self, limit: usize, kind: WarningCode, message: impl fmt::Display) {
        let warning = Warning::new(kind, message);
        if self.kept.contains(&warning) {
            return;
        }
        if self.kept.iter().filter(|kept| kept.kind == kind).count() < limit {
            self.kept.push(warning);
        } else {
            *self.left_out.entry(kind).or_default() += 1;
        }
    }

    /// Returns the warnings. The last of each kind says how many more there were.
    pub fn finish(mut self) -> Vec<Warning> {
        for warning in self.kept.iter_mut().rev() {
            if let Some(count) = self.left_out.remove(&warning.kind) {
                warning.message += &format!(" (and {count} more like it)");
            }
        }
        self.kept
    }
}
