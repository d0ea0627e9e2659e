//! What became of each input: for standard error, and for `--report`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::inputs::is_dash;
use super::terminal;
use crate::output::OutputFile;
use crate::text::{Printable, counted};
use crate::{Prepared, Result, Warning};

#[derive(Serialize)]
pub struct Outcome {
    input: String,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String>,
    warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Failed,
}

#[derive(Serialize)]
struct Failure {
    code: &'static str,
    message: String,
}

impl Outcome {
    pub fn new(input: &Path, result: Result<(Prepared, PathBuf)>) -> Self {
        let input = input.display().to_string();
        match result {
            Ok((prepared, output)) => Self {
                input,
                status: if prepared.warnings().is_empty() { Status::Ok } else { Status::Warning },
                output: Some(output.display().to_string()),
                summary: Some(prepared.summary().into()),
                warnings: prepared.warnings().to_vec(),
                error: None,
            },
            Err(error) => {
                let error = Some(Failure { code: error.code().name(), message: crate::flags::explain(&error) });
                Self { input, status: Status::Failed, output: None, summary: None, warnings: Vec::new(), error }
            }
        }
    }

    pub fn failed(&self) -> bool {
        self.status == Status::Failed
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(error) = &self.error {
            return write!(f, "error: {}", error.message);
        }
        let (input, [output, summary]) =
            (Printable(&self.input), [&self.output, &self.summary].map(|text| text.as_deref().unwrap_or_default()));
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {input}: {warning}"))?;
        write!(f, "{input} -> {}: {summary}", Printable(output))
    }
}

fn count(outcomes: &[Outcome], status: Status) -> usize {
    outcomes.iter().filter(|outcome| outcome.status == status).count()
}

pub fn totals(outcomes: &[Outcome]) -> String {
    let [ok, warned, failed] = [Status::Ok, Status::Warning, Status::Failed].map(|status| count(outcomes, status));
    format!("{}: {ok} ok, {warned} with warnings, {failed} failed", counted(outcomes.len(), "input"))
}

/// It holds no times, so that a second run gives the same bytes.
pub fn write(outcomes: &[Outcome], path: &Path) -> Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        ok: usize,
        warning: usize,
        failed: usize,
        results: &'a [Outcome],
    }
    let [ok, warning, failed] = [Status::Ok, Status::Warning, Status::Failed].map(|status| count(outcomes, status));
    let json = serde_json::to_string_pretty(&Report { ok, warning, failed, results: outcomes })
        .map_err(std::io::Error::from)?
        + "\n";
    if is_dash(path) {
        return terminal::print(json.as_bytes());
    }
    Prepared::file(OutputFile::in_memory("report.json", json), "application/json", String::new(), Vec::new()).save(path)
}
