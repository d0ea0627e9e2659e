//! The result of one input: as lines for standard error, and as an entry of `--report`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::text::Printable;
use crate::{Error, Prepared, Warning, flags};

#[derive(Clone, Serialize)]
pub struct Outcome {
    input: String,
    pub status: Status,
    #[serde(flatten)]
    details: Details,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    Skipped,
    Failed,
}

/// The fields of a report's entry that depend on its status.
/// All have `warnings`, so that readers need not test for that key.
#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Details {
    Converted(Converted),
    Skipped { warnings: [Warning; 0], reason: String },
    Failed { warnings: [Warning; 0], error: Failure },
}

#[derive(Clone, Serialize)]
pub struct Converted {
    output: String,
    summary: String,
    warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// The backup of the old output, if the output is one file.
    #[serde(skip_serializing_if = "Option::is_none")]
    backup: Option<String>,
    /// The backups of a bundle's old files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    backups: Vec<String>,
    /// The files of an earlier bake that are still in the bundle's folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stale: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Failure {
    code: &'static str,
    message: String,
}

impl Converted {
    pub fn new(prepared: &Prepared, output: &Path, backups: &[PathBuf], stale: &[PathBuf]) -> Self {
        let mut backups: Vec<String> = backups.iter().map(|path| path_text(path)).collect();
        Self {
            output: path_text(output),
            summary: prepared.summary().into(),
            warnings: prepared.warnings().to_vec(),
            notes: prepared.notes().to_vec(),
            backup: backups.pop_if(|_| !prepared.is_bundle()),
            backups,
            stale: stale.iter().map(|path| path_text(path)).collect(),
        }
    }

    fn write_lines(&self, input: &Printable, f: &mut fmt::Formatter) -> fmt::Result {
        let output = Printable(&self.output);
        for warning in &self.warnings {
            writeln!(f, "warning: {input}: {warning}")?;
        }
        for note in &self.notes {
            writeln!(f, "note: {input}: {}", Printable(note))?;
        }
        if let Some(backup) = &self.backup {
            writeln!(f, "note: {output} had other text, which is kept as {}", Printable(backup))?;
        }
        for backup in &self.backups {
            writeln!(f, "note: a file had other content, which is kept as {}", Printable(backup))?;
        }
        for file in &self.stale {
            writeln!(f, "note: {} is left from an earlier bake, and may not fit the new files", Printable(file))?;
        }
        write!(f, "{input} -> {output}: {}", self.summary)
    }
}

impl Outcome {
    pub fn converted(input: &Path, converted: Converted) -> Self {
        let status = if converted.warnings.is_empty() { Status::Ok } else { Status::Warning };
        Self { input: path_text(input), status, details: Details::Converted(converted) }
    }

    /// An input that a batch passes over, which is no failure.
    pub fn skipped(input: &Path, reason: &str) -> Self {
        let details = Details::Skipped { warnings: [], reason: reason.into() };
        Self { input: path_text(input), status: Status::Skipped, details }
    }

    pub fn failed(input: &Path, error: &Error) -> Self {
        let error = Failure { code: error.code().name(), message: flags::explain(error) };
        Self { input: path_text(input), status: Status::Failed, details: Details::Failed { warnings: [], error } }
    }

    pub fn has_failed(&self) -> bool {
        self.status == Status::Failed
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let input = Printable(&self.input);
        match &self.details {
            Details::Converted(converted) => converted.write_lines(&input, f),
            Details::Skipped { reason, .. } => write!(f, "skipped: {input}: {}", Printable(reason)),
            Details::Failed { error, .. } => write!(f, "error: {}", error.message),
        }
    }
}

fn path_text(path: &Path) -> String {
    path.display().to_string()
}
