//! The totals of a command, and the file that `--report` writes.

use std::path::Path;
use std::{fmt, io};

use serde::Serialize;

use super::convert::FORCE_REMEDY;
use super::inputs::is_dash;
use super::outcome::{Outcome, Status};
use super::terminal;
use crate::job::{Inputs, Replacing};
use crate::output::OutputFile;
use crate::text::counted;
use crate::{Budget, Prepared, Result};

/// How many inputs have each status.
#[derive(Default, Serialize)]
pub struct Totals {
    ok: usize,
    warning: usize,
    failed: usize,
    skipped: usize,
}

impl Totals {
    pub fn of(outcomes: &[Outcome]) -> Self {
        let mut totals = Self::default();
        for outcome in outcomes {
            match outcome.status {
                Status::Ok => totals.ok += 1,
                Status::Warning => totals.warning += 1,
                Status::Failed => totals.failed += 1,
                Status::Skipped => totals.skipped += 1,
            }
        }
        totals
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { ok, warning, failed, skipped } = *self;
        let inputs = counted(ok + warning + failed + skipped, "input");
        write!(f, "{inputs}: {ok} ok, {warning} with warnings, {failed} failed")?;
        if skipped > 0 {
            write!(f, ", {skipped} skipped")?;
        }
        Ok(())
    }
}

/// The content of the `--report` file. It holds no times, so that the same results give the same bytes.
#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    totals: Totals,
    results: &'a [Outcome],
}

/// Refuses, before any work is done, a report that would replace an input or another program's file.
pub fn check_path(path: &Path, inputs: &Inputs, force: bool) -> Result<()> {
    if is_dash(path) {
        return Ok(());
    }
    inputs.refuse_as_output(path)?;
    if force {
        return Ok(());
    }
    let prepared = &prepare(&[])?;
    Replacing { prepared, path, is_typed: true, remedy: FORCE_REMEDY, budget: &Budget::default() }.check()?;
    Ok(())
}

/// Writes the report, unless it would replace one of `files_read`.
/// Those include the side files, which `check_path` cannot know.
pub fn write(outcomes: &[Outcome], path: &Path, files_read: &Inputs) -> Result<()> {
    let report = prepare(outcomes)?;
    if is_dash(path) {
        return report.write(io::stdout()).map_err(terminal::not_printed);
    }
    files_read.refuse_as_output(path)?;
    report.save(path)
}

fn prepare(outcomes: &[Outcome]) -> Result<Prepared> {
    let report = Report { totals: Totals::of(outcomes), results: outcomes };
    let mut json = serde_json::to_string_pretty(&report).map_err(io::Error::from)?;
    json.push('\n');
    Ok(Prepared::file(OutputFile::in_memory("report.json", json), "application/json", String::new(), Vec::new()))
}
