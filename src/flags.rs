//! Adds to an error's message the command-line flag that would help. The library's own messages name no flags.

use crate::{Error, Limit, Remedy};

/// The error's message, with the flag that would help.
pub fn explain(error: &Error) -> String {
    match error.remedy() {
        None => error.to_string(),
        Some(Remedy::RaiseLimit(Limit::Decoded)) => format!("{error}, or raise --max-decoded"),
        Some(Remedy::RaiseLimit(Limit::Work)) => format!("{error}, or raise --max-work"),
        Some(Remedy::RaiseLimit(Limit::Output)) => format!("{error}, or raise --max-output"),
        Some(Remedy::AllowFolder(folder)) => format!("{error}; --root {folder:?} would allow it"),
    }
}
