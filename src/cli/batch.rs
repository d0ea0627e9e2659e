//! Plans a command's conversions, refuses those that clash, and runs them side by side.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;

use super::arguments::Places;
use super::convert::{Conversion, Target, Task, refuse_own_kind};
use super::inputs::{self, is_dash};
use super::report::{self, Outcome};
use super::terminal;
use crate::job::Inputs;
use crate::{Error, ErrorCode, Kind, Limits, Result};

pub fn run(task: &Task, given: &[PathBuf], places: Places, limits: Limits) -> Result<ExitCode> {
    let is_many = given.len() > 1 || given[0].is_dir();
    let mut conversions = plan(task, given, places.out.as_deref(), is_many)?;
    let all_inputs = Inputs::new(conversions.iter().map(|conversion| conversion.input.as_path()));
    if is_many || places.report.is_some() {
        refuse_clashes(task, &mut conversions, &all_inputs, places.report.as_deref())?;
    }
    if is_many {
        super::interrupt::clean_up_when_stopped();
    }

    let bar = is_many.then(|| terminal::progress_bar(conversions.len() as u64, "{pos} of {len}")).flatten();
    let outcomes = side_by_side(&conversions, |conversion| {
        let outcome = Outcome::new(
            &conversion.input,
            conversion.run(task, places.root.as_deref(), limits, &all_inputs, !is_many),
        );
        match &bar {
            Some(bar) => {
                bar.suspend(|| terminal::say(&outcome));
                bar.inc(1);
            }
            None => terminal::say(&outcome),
        }
        outcome
    });
    drop(bar);
    if let Some(path) = &places.report {
        report::write(&outcomes, path)?;
    }
    if is_many {
        terminal::say(report::totals(&outcomes));
    }
    Ok(if outcomes.iter().any(Outcome::failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn plan(task: &Task, given: &[PathBuf], out: Option<&Path>, is_many: bool) -> Result<Vec<Conversion>> {
    if is_many
        && (out.is_some_and(is_dash) || given.iter().any(|path| is_dash(path)) || matches!(task, Task::Btk(_, true)))
    {
        return Err(Error::option("many inputs, or a folder of them, need files to read and --out DIR to write to"));
    }
    let names_a_folder = |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
    let is_folder = |out: &Path| match task {
        Task::Bake(options) => !options.is_bundle() && names_a_folder(out),
        Task::Btk(_, false) => names_a_folder(out) || (out.extension().is_none() && !out.exists()),
        _ => names_a_folder(out),
    };
    let target = |input: &inputs::Input| match out {
        Some(out) if !is_dash(out) && (is_many || is_folder(out)) => Target::In(out.join(&input.subfolder)),
        Some(out) => Target::Exactly(out.into()),
        None if is_dash(&input.path) => Target::Exactly("-".into()),
        None => Target::In(input.path.parent().unwrap_or(Path::new("")).into()),
    };
    Ok(inputs::expand(given, task, out)?
        .into_iter()
        .map(|input| Conversion { target: target(&input), input: input.path })
        .collect())
}

/// Before anything is written: no output is an input, and no two inputs have one output. An input given twice counts once.
fn refuse_clashes(
    task: &Task,
    conversions: &mut Vec<Conversion>,
    all_inputs: &Inputs,
    report: Option<&Path>,
) -> Result<()> {
    let mut writers: HashMap<PathBuf, PathBuf> = HashMap::default();
    if let Some(report) = report {
        all_inputs.refuse_as_outputs(&[report.into()])?;
        [Kind::Glb, Kind::Btk, Kind::BtkJson].into_iter().try_for_each(|kind| refuse_own_kind(report, kind))?;
        writers.insert(identity(report), "--report".into());
    }
    let mut kept = Vec::new();
    for conversion in conversions.drain(..) {
        let input = &conversion.input;
        let kind = LazyCell::new(|| inputs::peek(input));
        let output = conversion.output(task, || kind.unwrap_or(Kind::Json));
        all_inputs.refuse_as_outputs(std::slice::from_ref(&output))?;
        if let Some(kind) = output.is_file().then(|| *kind).flatten() {
            refuse_own_kind(&output, kind)?;
        }
        match writers.insert(identity(&output), input.clone()) {
            None => kept.push(conversion),
            Some(other) if identity(&other) == identity(input) => {}
            Some(other) => {
                let cause =
                    format!("both {other:?} and {input:?} would be written here; rename one, or convert them apart");
                return Err(Error::new(ErrorCode::WrongFiles, cause).in_file(output.display()));
            }
        }
    }
    *conversions = kept;
    Ok(())
}

/// The same for every spelling of a path, whether or not it exists yet.
fn identity(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = path.ancestors().find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)));
    let real = real.unwrap_or(path);
    if cfg!(any(windows, target_os = "macos")) { real.to_string_lossy().to_lowercase().into() } else { real }
}

/// Each conversion has a thread of its own to wait on, and shares the pool for its frames.
fn side_by_side(conversions: &[Conversion], convert: impl Fn(&Conversion) -> Outcome + Sync) -> Vec<Outcome> {
    let (next, outcomes) = (AtomicUsize::new(0), conversions.iter().map(|_| OnceLock::new()).collect::<Vec<_>>());
    let work = || {
        let turns =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < conversions.len());
        turns.for_each(|index| drop(outcomes[index].set(convert(&conversions[index]))));
    };
    std::thread::scope(|scope| {
        let threads = if conversions.len() > 1 { rayon::current_num_threads().min(conversions.len()) } else { 1 };
        (1..threads).for_each(|_| drop(scope.spawn(work)));
        work();
    });
    outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
}
