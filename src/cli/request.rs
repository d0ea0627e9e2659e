//! Turns the arguments of `bake`, `btk` and `convert` into one checked request.

use std::path::{Path, PathBuf};

use super::arguments::{self, Overwrite, Paths};
use super::inputs::{expand_wildcards, is_dash};
use super::task::Task;
use crate::{Error, Result};

/// An `--out` with one of these is meant as a file. Any other, as in `out.v2`, may be part of a folder's name.
const FILE_EXTENSIONS: [&str; 7] = ["json", "zip", "btk", "glb", "gltf", "png", "gif"];
const BATCH_NEEDS_FOLDER: &str = "many inputs, or a folder of them, need files to read and --out DIR to write to";

pub struct Request {
    pub task: Task,
    /// Files and folders, as they were given.
    pub inputs: Vec<PathBuf>,
    /// The files and folders whose clips every input gets.
    pub clips_from: Vec<PathBuf>,
    /// Whether there are several inputs, or a folder of them.
    pub is_batch: bool,
    pub destination: Destination,
    pub root: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub force: bool,
}

/// Where the outputs go.
pub enum Destination {
    /// Each under its usual name, beside its input.
    BesideInput,
    /// Each under its usual name, in this folder.
    Folder(PathBuf),
    /// The one output has this path.
    Path(PathBuf),
    StandardOutput,
}

/// The output as it was typed.
enum Out {
    Absent,
    /// `--out`, which may be a file or a folder.
    Flag(PathBuf),
    /// The second file of `btk INPUT OUTPUT`.
    Positional(PathBuf),
}

impl Request {
    pub fn bake(mut bake: arguments::Bake) -> Result<Self> {
        bake.options.check()?;
        let inputs = expand_wildcards([bake.flagged_inputs, bake.inputs].concat());
        let out = bake.paths.out.take().map_or(Out::Absent, Out::Flag);
        let request = Self::new(Task::Bake(Box::new(bake.options)), inputs, out, bake.paths, bake.overwrite)?;
        Ok(Self { clips_from: bake.added.clips_from, ..request })
    }

    pub fn btk(mut btk: arguments::Btk) -> Result<Self> {
        btk.options.check()?;
        let mut files = expand_wildcards(btk.files);
        let out = match (btk.paths.out.take(), files.len()) {
            (Some(out), _) => Out::Flag(out),
            (None, 1) => Out::Absent,
            (None, 2) => Out::Positional(files.remove(1)),
            (None, _) => {
                let cause = "there are more files than an input and its output; for many inputs, give --out DIR";
                return Err(Error::option(cause));
            }
        };
        Self::new(Task::Btk(btk.options), files, out, btk.paths, btk.overwrite)
    }

    pub fn by_content(convert: arguments::Convert) -> Result<Self> {
        Self::new(Task::ByContent, expand_wildcards(convert.files), Out::Absent, Paths::default(), convert.overwrite)
    }

    fn new(mut task: Task, inputs: Vec<PathBuf>, out: Out, paths: Paths, overwrite: Overwrite) -> Result<Self> {
        let is_batch = inputs.len() > 1 || inputs.iter().any(|input| input.is_dir());
        if let Task::Bake(options) = &mut task {
            options.in_batch = is_batch;
        }
        let reads_stdin = inputs.iter().any(|input| is_dash(input));
        let destination = match (is_batch, reads_stdin) {
            (true, true) => return Err(Error::option(BATCH_NEEDS_FOLDER)),
            (true, false) => batch_destination(out)?,
            (false, true) if matches!(out, Out::Absent) => Destination::StandardOutput,
            (false, _) => single_destination(&task, out),
        };
        Ok(Self {
            task,
            inputs,
            clips_from: Vec::new(),
            is_batch,
            destination,
            root: paths.root,
            report: paths.report,
            force: overwrite.force,
        })
    }
}

fn batch_destination(out: Out) -> Result<Destination> {
    match out {
        Out::Absent => Ok(Destination::BesideInput),
        Out::Positional(_) => Err(Error::option(BATCH_NEEDS_FOLDER)),
        Out::Flag(out) if is_dash(&out) => Err(Error::option(BATCH_NEEDS_FOLDER)),
        Out::Flag(out) if names_a_file(&out) => {
            let cause = "--out names a file, but many inputs need a folder; if it is one, end its name with a slash";
            Err(Error::option(cause).in_file(out.display()))
        }
        Out::Flag(out) => Ok(Destination::Folder(out)),
    }
}

fn single_destination(task: &Task, out: Out) -> Destination {
    match out {
        Out::Absent => Destination::BesideInput,
        Out::Flag(out) | Out::Positional(out) if is_dash(&out) => Destination::StandardOutput,
        Out::Flag(out) if flag_is_a_folder(task, &out) => Destination::Folder(out),
        Out::Positional(out) if names_a_folder(&out) => Destination::Folder(out),
        Out::Flag(out) | Out::Positional(out) => Destination::Path(out),
    }
}

/// Whether the `--out` of a single input is the folder that its output goes into.
fn flag_is_a_folder(task: &Task, out: &Path) -> bool {
    match task {
        // A bundle's folder is the output itself.
        Task::Bake(options) => !options.is_bundle() && names_a_folder(out),
        // `btk *.btk --out json` must mean the same with one match as with many.
        Task::Btk(_) => names_a_folder(out) || (out.extension().is_none() && !out.exists()),
        Task::ByContent => names_a_folder(out),
    }
}

fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

fn names_a_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let has_file_extension = FILE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    !names_a_folder(path) && (has_file_extension || path.exists())
}
