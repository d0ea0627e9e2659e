//! Decides what a command will convert, and refuses outputs that clash, before anything is written.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::inputs::{self, is_dash};
use super::outcome::Outcome;
use super::path_id::PathId;
use super::patterns::UnmatchedPatterns;
use super::request::{Destination, Request};
use super::search::{self, Entry, Input};
use super::task::Task;
use crate::job::Inputs;
use crate::{Budget, Error, ErrorCode, Limits, Result};

pub struct Plan {
    pub entries: Vec<Entry>,
    /// Every input, the skipped ones too. No output may replace an input.
    pub inputs: Inputs,
}

/// An input, and the output path that is expected from the input's first bytes.
struct Conversion<'a> {
    /// The input's index in the plan's entries.
    index: usize,
    input: &'a Input,
    input_id: PathId,
    output: PathBuf,
    output_id: PathId,
}

impl Plan {
    pub fn new(request: &Request) -> Result<Self> {
        let entries = search::find_inputs(request);
        let inputs = Inputs::new(pending(&entries).map(|(_, input)| &input.path));
        // A lone conversion checks its own output.
        if !request.is_batch && request.report.is_none() {
            return Ok(Self { entries, inputs });
        }

        let mut conversions = expected_conversions(request, &entries);
        let skipped = skip_pairs(&conversions);
        conversions.retain(|conversion| !skipped.contains_key(&conversion.index));
        refuse_clashes(&conversions, &inputs, request.report.as_deref())?;
        let repeated = find_repeats(&conversions);
        Ok(Self { entries: apply_skips_and_repeats(entries, skipped, &repeated), inputs })
    }

    /// Checks that each `exclude` and `loop` pattern of a batch matches in some model.
    /// It stops reading models once all have matched.
    pub fn check_patterns(&self, request: &Request, limits: Limits) -> Result<()> {
        let options = match &request.task {
            Task::Bake(options) if request.is_batch => options,
            _ => return Ok(()),
        };
        let mut unmatched = UnmatchedPatterns::new(options);
        for (_, input) in pending(&self.entries) {
            // A pipe can be read only once, and may hold the match.
            if unmatched.is_empty() || input.path.metadata().is_ok_and(|found| !found.is_file()) {
                return Ok(());
            }
            let budget = Budget::new(limits);
            let source = inputs::open(&input.path, &request.attachments, request.root.as_deref(), &budget);
            // A model that cannot be read is reported when its turn comes.
            source.and_then(|source| unmatched.remove_matching(&source, &budget)).unwrap_or(());
        }
        unmatched.refuse_if_any_left()
    }
}

/// Where the output of `input` goes, if `name` is its usual name. `None` for standard output.
pub fn output_path(destination: &Destination, input: &Input, name: OsString) -> Option<PathBuf> {
    match destination {
        Destination::BesideInput => Some(input.path.with_file_name(name)),
        Destination::Folder(folder) => match &input.subfolder {
            Some(subfolder) => Some(folder.join(subfolder).join(name)),
            None => Some(folder.join(name)),
        },
        Destination::Path(path) => Some(path.clone()),
        Destination::StandardOutput => None,
    }
}

fn pending(entries: &[Entry]) -> impl Iterator<Item = (usize, &Input)> {
    entries.iter().enumerate().filter_map(|(index, entry)| match entry {
        Entry::Pending(input) => Some((index, input)),
        Entry::Settled(_) => None,
    })
}

fn expected_conversions<'a>(request: &Request, entries: &'a [Entry]) -> Vec<Conversion<'a>> {
    let mut conversions = Vec::new();
    for (index, input) in pending(entries) {
        let name = request.output_name(&input.path, request.task.expected_kind(&input.path));
        let output = output_path(&request.destination, input, name).unwrap_or_else(|| "-".into());
        let input_id = PathId::of(&input.path);
        let output_id = PathId::of(&output);
        conversions.push(Conversion { index, input, input_id, output, output_id });
    }
    conversions
}

/// Skips each pair of files in a folder of which one is the other's output, as after an earlier run.
/// The result is keyed by entry.
///
/// Either file may have been edited. Converting the first would replace the second, and converting the second
/// would add a third file, with a longer name on every run.
fn skip_pairs(conversions: &[Conversion]) -> HashMap<usize, Outcome> {
    let by_input: HashMap<_, _> = conversions.iter().map(|conversion| (&conversion.input_id, conversion)).collect();
    let mut partners: HashMap<&PathId, &Path> = HashMap::default();
    for first in conversions {
        let Some(second) = by_input.get(&first.output_id) else { continue };
        let is_from_folder = first.input.subfolder.is_some() || second.input.subfolder.is_some();
        if is_from_folder && first.input_id != second.input_id {
            partners.insert(&first.input_id, &second.input.path);
            partners.insert(&second.input_id, &first.input.path);
        }
    }
    let mut skipped = HashMap::default();
    for conversion in conversions {
        if let Some(partner) = partners.get(&conversion.input_id) {
            let reason = format!("it and {partner:?} are an input and its output; give the one to convert by itself");
            skipped.insert(conversion.index, Outcome::skipped(&conversion.input.path, &reason));
        }
    }
    skipped
}

/// Refuses an output that is also an input, the report, or another input's output.
fn refuse_clashes(conversions: &[Conversion], inputs: &Inputs, report: Option<&Path>) -> Result<()> {
    let report_id = report.map(PathId::of);
    let mut writers: HashMap<&PathId, &Conversion> = HashMap::default();
    for conversion in conversions {
        if !is_dash(&conversion.output) {
            inputs.refuse_as_output(&conversion.output)?;
        }
        if report_id.as_ref() == Some(&conversion.output_id) {
            return Err(output_clash(Path::new("--report"), &conversion.input.path, &conversion.output));
        }
        if let Some(other) = writers.insert(&conversion.output_id, conversion)
            && other.input_id != conversion.input_id
        {
            return Err(output_clash(&other.input.path, &conversion.input.path, &conversion.output));
        }
    }
    Ok(())
}

pub fn output_clash(first: &Path, second: &Path, output: &Path) -> Error {
    let cause = format!("both {first:?} and {second:?} would be written here; rename one, or convert them apart");
    Error::new(ErrorCode::WrongFiles, cause).in_file(output.display())
}

/// The entries that have an earlier entry's output, because their input was given twice.
fn find_repeats(conversions: &[Conversion]) -> HashSet<usize> {
    let mut outputs = HashSet::default();
    let repeats = conversions.iter().filter(|conversion| !outputs.insert(&conversion.output_id));
    repeats.map(|conversion| conversion.index).collect()
}

fn apply_skips_and_repeats(
    entries: Vec<Entry>,
    mut skipped: HashMap<usize, Outcome>,
    repeated: &HashSet<usize>,
) -> Vec<Entry> {
    let mut revised = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        if let Some(outcome) = skipped.remove(&index) {
            revised.push(Entry::Settled(outcome));
        } else if !repeated.contains(&index) {
            revised.push(entry);
        }
    }
    revised
}
