//! Converts one input to one output.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashSet;

use super::backup::publish_with_backups;
use super::outcome::Converted;
use super::path_id::PathId;
use super::request::{Destination, Request, SameKind};
use super::search::Input;
use super::stale::stale_files;
use super::{inputs, interrupt, plan, terminal};
use crate::input::Head;
use crate::job::{Inputs, Replacing, is_btk_glb};
use crate::output::old_file::is_own_content;
use crate::parallel::lock;
use crate::{Budget, Error, ErrorCode, Kind, Limits, Prepared, Result, Source};

/// Outputs up to this size are written without a signal handler, which would take longer to set up than the writing.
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
        let prepared = self.request.task.prepare(&source, self.request.is_batch, &budget);
        if self.request.report.is_some() {
            lock(&self.paths_read).extend(source.paths());
        }
        let prepared = prepared?;
        let Some(output) = output else {
            terminal::unbuffered_output().and_then(|out| prepared.write(out)).map_err(terminal::not_printed)?;
            return Ok(Converted::new(&prepared, Path::new("-"), &[], &[]));
        };
        self.refuse_clashes(&source, &prepared, &output)?;
        let to_back_up = self.check_replacing(&source, &prepared, &output)?;
        // The input's bytes are freed before the output's buffers are allocated.
        drop(source);
        let backups = self.save(&prepared, &output, &to_back_up)?;
        Ok(Converted::new(&prepared, &output, &backups, &stale_files(&prepared, &output)))
    }

    /// Refuses an output that is also an input or the report, even under `--force`.
    fn refuse_clashes(&self, source: &Source, prepared: &Prepared, output: &Path) -> Result<()> {
        let paths = prepared.paths(output);
        self.all_inputs.refuse_as_outputs(&paths)?;
        Inputs::of(source).refuse_as_outputs(&paths)?;
        // The plan knows a bundle's folder, but not the files in it.
        if let Some(report) = &self.request.report
            && prepared.is_bundle()
        {
            let report_id = PathId::of(report);
            if paths.iter().any(|path| PathId::of(path) == report_id) {
                return Err(plan::output_clash(Path::new("--report"), Path::new(source.name()), report));
            }
        }
        Ok(())
    }

    /// Refuses an output that would destroy an existing file, unless `--force` is given.
    /// Returns the files that need a backup.
    fn check_replacing(&self, source: &Source, prepared: &Prepared, output: &Path) -> Result<HashSet<PathBuf>> {
        if self.request.force {
            return Ok(HashSet::default());
        }
        let is_typed = matches!(self.request.destination, Destination::Path(_));
        if is_typed {
            refuse_second_input(source, prepared, output, self.request.same_kind)?;
        }
        Replacing { prepared, path: output, is_typed, remedy: FORCE_REMEDY, budget: &Budget::new(self.limits) }.check()
    }

    /// Writes the output to disk, and returns the backups that were made of old outputs.
    fn save(&self, prepared: &Prepared, output: &Path, to_back_up: &HashSet<PathBuf>) -> Result<Vec<PathBuf>> {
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
        publish_with_backups(prepared.write_drafts(output, &progress)?, to_back_up)
    }
}

/// Refuses to replace a file of the input's own kind, which was probably meant as a second input, as when `btk *.btk`
/// has two matches.
fn refuse_second_input(source: &Source, prepared: &Prepared, output: &Path, same_kind: SameKind) -> Result<()> {
    if !output.is_file() || !is_like_the_input(output, source) {
        return Ok(());
    }
    let is_unchanged = || prepared.bytes().is_some_and(|new| fs::read(output).is_ok_and(|old| old == *new));
    if same_kind == SameKind::Replaced || (same_kind == SameKind::ReplacedIfEqual && is_unchanged()) {
        return Ok(());
    }
    let kind = source.unpacked_kind();
    let cause =
        format!("this output exists and is {kind}, like the input; for many inputs give --out DIR, or {FORCE_REMEDY}");
    Err(Error::new(ErrorCode::WrongFiles, cause).in_file(output.display()))
}

fn is_like_the_input(output: &Path, source: &Source) -> bool {
    let Ok(old) = Head::at(output) else { return false };
    match source.unpacked_kind() {
        kind @ (Kind::Btk | Kind::Animation(_)) => old.unpacked_kind() == kind,
        Kind::BtkJson | Kind::AnimationJson(_) => old.is_animation_json(),
        // Other models need no check here: framekiln did not write them, so `Replacing` refuses them.
        Kind::Glb => is_own_content(&source.bytes()[..], is_btk_glb) && old.kind() == Kind::Glb,
        _ => false,
    }
}
