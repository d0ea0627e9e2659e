//! Converts one input to one output.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::outcome::Converted;
use super::plan::{self, PathId};
use super::request::{Destination, Request};
use super::search::Input;
use super::{inputs, interrupt, terminal};
use crate::job::Inputs;
use crate::output::FileKind;
use crate::parallel::lock;
use crate::{Budget, Error, ErrorCode, Limits, Prepared, Result, Source};

/// A smaller file is written sooner than a watch for signals could be set up.
const WATCHED_OUTPUT_BYTES: u64 = 256 << 10;
pub const FORCE_REMEDY: &str = "give --force to replace it";

/// What the conversions of one command share.
pub struct Converter<'a> {
    request: &'a Request,
    limits: Limits,
    all_inputs: &'a Inputs,
    /// With `--report`: the files that have been read, side files included, which the report must not replace.
    paths_read: Mutex<Vec<PathBuf>>,
}

impl<'a> Converter<'a> {
    pub fn new(request: &'a Request, limits: Limits, all_inputs: &'a Inputs) -> Self {
        Self { request, limits, all_inputs, paths_read: Mutex::default() }
    }

    pub fn files_read(&self) -> Inputs {
        Inputs::new(lock(&self.paths_read).iter())
    }

    pub fn convert(&self, input: &Input) -> Result<Converted> {
        let budget = Budget::new(self.limits);
        let source = inputs::open(&input.path, &self.request.attachments, self.request.root.as_deref(), &budget)?;
        let name = self.request.output_name(&input.path, source.unpacked_kind());
        let output = plan::output_path(&self.request.destination, input, name);
        let prepared = self.prepare(&source, output.as_deref(), &budget)?;
        let Some(output) = output else {
            terminal::unbuffered_output().and_then(|out| prepared.write(out)).map_err(terminal::not_printed)?;
            return Ok(Converted::new(&prepared, Path::new("-"), &[], &[]));
        };
        self.check_output(&source, &prepared, &output)?;
        // The input's bytes are freed before the output's buffers are allocated.
        drop(source);
        let backups = self.save(&prepared, &output)?;
        Ok(Converted::new(&prepared, &output, &backups, &prepared.stale_files(&output)))
    }

    fn prepare(&self, source: &Source, output: Option<&Path>, budget: &Budget) -> Result<Prepared> {
        let prepared = self.request.task.prepare(source, output, budget);
        if self.request.report.is_some() {
            lock(&self.paths_read).extend(source.paths());
        }
        prepared
    }

    fn check_output(&self, source: &Source, prepared: &Prepared, output: &Path) -> Result<()> {
        let paths = prepared.paths(output);
        self.all_inputs.refuse_as_outputs(&paths)?;
        Inputs::of(source).refuse_as_outputs(&paths)?;
        // The plan knows a bundle's folder, but not the files in it.
        if let Some(report) = &self.request.report
            && prepared.is_bundle()
        {
            let report_id = PathId::of(report);
            if paths.iter().any(|path| PathId::of(path) == report_id) {
                return Err(plan::two_writers(Path::new("--report"), Path::new(source.name()), report));
            }
        }
        if self.request.force {
            return Ok(());
        }
        if matches!(self.request.destination, Destination::Path(_)) && !self.request.expects_same_kind {
            refuse_second_input(source, output)?;
        }
        prepared.check_replacing(output).map_err(|conflict| conflict.into_error(FORCE_REMEDY))
    }

    /// Returns the backups that were made of old outputs.
    fn save(&self, prepared: &Prepared, output: &Path) -> Result<Vec<PathBuf>> {
        if prepared.expected_size() > WATCHED_OUTPUT_BYTES || prepared.is_bundle() {
            interrupt::clean_up_when_stopped();
        }
        // A batch has one bar for all its inputs.
        let bar = if self.request.is_batch {
            None
        } else {
            terminal::progress_bar(prepared.expected_size(), "{bytes} of about {total_bytes}")
        };
        let progress = |bytes: usize| {
            if let Some(bar) = &bar {
                bar.inc(bytes as u64);
            }
        };
        if self.request.force {
            prepared.write_drafts(output, &progress)?.publish()?;
            return Ok(Vec::new());
        }
        prepared.save_with_backups(output, &progress)
    }
}

/// An output of the input's own kind was probably meant as an input, as when `btk *.btk` has two matches.
fn refuse_second_input(source: &Source, output: &Path) -> Result<()> {
    if !output.is_file() {
        return Ok(());
    }
    let Ok(existing) = FileKind::at(output) else { return Ok(()) };
    let could_be_input = match existing {
        FileKind::Other(kind) => kind.animation_type().is_some(),
        _ => matches!(existing, FileKind::Model | FileKind::GeneratedGlb | FileKind::AnimationJson),
    };
    if !could_be_input || existing != FileKind::of(source.bytes()) {
        return Ok(());
    }
    let cause = format!(
        "this output exists and is {existing}, like the input; for many inputs give --out DIR, or {FORCE_REMEDY}"
    );
    Err(Error::new(ErrorCode::WrongFiles, cause).in_file(output.display()))
}
