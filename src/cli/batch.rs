//! Runs a command's conversions in parallel, and reports the outcome of each.

use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indicatif::ProgressBar;

use super::convert::Converter;
use super::outcome::Outcome;
use super::plan::Plan;
use super::report::{self, Totals};
use super::request::Request;
use super::search::Entry;
use super::{interrupt, terminal};
use crate::{ErrorCode, Limits, Result};

pub fn run(request: &Request, limits: Limits) -> Result<ExitCode> {
    let plan = Plan::new(request)?;
    if let Some(path) = &request.report {
        report::check_path(path, &plan.inputs, request.force)?;
    }
    plan.check_patterns(request, limits)?;
    let converter = Converter::new(request, limits, &plan.inputs);
    let outcomes = if request.is_batch {
        interrupt::clean_up_when_stopped();
        let bar = terminal::progress_bar(plan.entries.len() as u64, "{pos} of {len}");
        map_in_parallel(&plan.entries, |entry| run_entry(&converter, entry, bar.as_ref()))
    } else {
        plan.entries.iter().map(|entry| run_entry(&converter, entry, None)).collect()
    };
    if let Some(path) = &request.report {
        report::write(&outcomes, path, &converter.files_read())?;
    }
    if request.is_batch {
        terminal::say(Totals::of(&outcomes));
    }
    Ok(if outcomes.iter().any(Outcome::has_failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn run_entry(converter: &Converter, entry: &Entry, bar: Option<&ProgressBar>) -> Outcome {
    let outcome = match entry {
        Entry::Settled(outcome) => outcome.clone(),
        Entry::Pending(input) => match converter.convert(input) {
            Ok(converted) => Outcome::converted(&input.path, converted),
            // A folder of models often includes files with only clips, and a folder of archives some without
            // animations.
            Err(error)
                if matches!(error.code(), ErrorCode::NothingToBake | ErrorCode::NothingToUnpack)
                    && input.subfolder.is_some() =>
            {
                Outcome::skipped(&input.path, error.reason())
            }
            Err(error) => Outcome::failed(&input.path, &error),
        },
    };
    match bar {
        Some(bar) => {
            bar.suspend(|| terminal::say(&outcome));
            bar.inc(1);
        }
        None => terminal::say(&outcome),
    }
    outcome
}

/// Runs the entries on plain threads and not on rayon's pool, because a conversion waits for the disk and for that
/// pool.
fn map_in_parallel(entries: &[Entry], run: impl Fn(&Entry) -> Outcome + Sync) -> Vec<Outcome> {
    let outcomes: Vec<OnceLock<Outcome>> = entries.iter().map(|_| OnceLock::new()).collect();
    let next_index = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next_index.fetch_add(1, Relaxed);
            let Some(entry) = entries.get(index) else { break };
            outcomes[index].get_or_init(|| run(entry));
        }
    };
    let thread_count = rayon::current_num_threads().min(entries.len());
    std::thread::scope(|scope| {
        for _ in 1..thread_count {
            scope.spawn(work);
        }
        work();
    });
    outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
}
