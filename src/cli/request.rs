//! Turns the arguments of a command that writes files into one checked request.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::arguments::{self, Overwrite, Paths};
use super::inputs::{Attachments, expand_wildcards, is_dash};
use super::path_id::PathId;
use super::task::Task;
use crate::job::extension;
use crate::{AnimationType, BtkFormat, Error, Kind, Result};

/// An `--out` with one of these extensions, or with an animation's extension, is meant as a file.
/// Any other extension, as in `out.v2`, may be part of a folder's name.
const FILE_EXTENSIONS: [&str; 7] = ["json", "gz", "zip", "glb", "gltf", "png", "gif"];
const BATCH_NEEDS_FOLDER: &str = "many inputs, or a folder of them, need files to read and --out DIR to write to";

pub struct Request {
    pub task: Task,
    /// Files and folders, as they were given.
    pub inputs: Vec<PathBuf>,
    pub attachments: Attachments,
    /// Whether there are several inputs, or a folder of them.
    pub is_batch: bool,
    pub destination: Destination,
    pub root: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub force: bool,
    pub same_kind: SameKind,
}

/// What happens to a named output that exists and is of the input's own kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SameKind {
    /// The file is kept. As the second argument of `btk`, it may have come from a wildcard.
    Kept,
    /// The file is replaced only by the same bytes, as on a second run.
    ReplacedIfEqual,
    /// The file is replaced, since `speed` is meant to give a file of the input's kind.
    Replaced,
}

/// Where the outputs go.
pub enum Destination {
    /// Each output has its usual name, and goes beside its input.
    BesideInput,
    /// Each output has its usual name, and goes into this folder.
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
        if let Some(out) = &bake.paths.out {
            let given = bake.is_format_given.then_some(bake.options.format);
            bake.options.format = extension::bake_format(out, given)?;
        }
        bake.options.check()?;
        let inputs = expand_wildcards([bake.flagged_inputs, bake.inputs].concat());
        let out = bake.paths.out.take().map_or(Out::Absent, Out::Flag);
        let request = Self::new(Task::Bake(Box::new(bake.options)), inputs, out, bake.paths, bake.overwrite)?;
        Ok(Self { attachments: Attachments { clips_from: bake.added.clips_from, ..Attachments::default() }, ..request })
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
        if let Out::Flag(path) | Out::Positional(path) = &out {
            btk.options.format = btk_format(path, btk.options.format)?;
        }
        let same_kind = match out {
            Out::Flag(_) if btk.options.speed.is_some() => SameKind::Replaced,
            Out::Flag(_) => SameKind::ReplacedIfEqual,
            Out::Absent | Out::Positional(_) => SameKind::Kept,
        };
        let request = Self::new(Task::Btk(btk.options), files, out, btk.paths, btk.overwrite)?;
        let attachments = Attachments { model: btk.checked.model, ..Attachments::default() };
        Ok(Self { attachments, same_kind, ..request })
    }

    pub fn unpack(unpack: arguments::Unpack) -> Result<Self> {
        let out = unpack.out.map_or(Out::Absent, Out::Flag);
        let paths = Paths { reporting: unpack.reporting, ..Paths::default() };
        Self::new(Task::Unpack(unpack.options), expand_wildcards(unpack.archives), out, paths, unpack.overwrite)
    }

    pub fn pack(pack: arguments::Pack) -> Result<Self> {
        if pack.archive.is_dir() {
            let cause = "this is a folder; give the archive first, and then what goes into it";
            return Err(Error::option(cause).in_file(pack.archive.display()));
        }
        let paths = Paths { reporting: pack.reporting, ..Paths::default() };
        let request =
            Self::new(Task::Pack(pack.options), vec![pack.archive], Out::Flag(pack.out), paths, pack.overwrite)?;
        let attachments = Attachments { clips_from: Vec::new(), model: pack.checked.model, replacements: pack.files };
        Ok(Self { attachments, ..request })
    }

    /// The usual name for the output of an input of this kind.
    pub fn output_name(&self, input: &Path, kind: Kind) -> OsString {
        self.task.output_name(input, kind, matches!(self.destination, Destination::BesideInput))
    }

    pub fn by_content(convert: arguments::Convert) -> Result<Self> {
        Self::new(Task::ByContent, expand_wildcards(convert.files), Out::Absent, Paths::default(), convert.overwrite)
    }

    fn new(task: Task, inputs: Vec<PathBuf>, out: Out, paths: Paths, overwrite: Overwrite) -> Result<Self> {
        let is_batch = inputs.len() > 1 || inputs.iter().any(|input| input.is_dir());
        let reads_stdin = inputs.iter().any(|input| is_dash(input));
        let destination = match (is_batch, reads_stdin) {
            (true, true) => return Err(Error::option(BATCH_NEEDS_FOLDER)),
            (true, false) => batch_destination(out, &inputs)?,
            (false, true) if matches!(out, Out::Absent) => Destination::StandardOutput,
            (false, _) => single_destination(&task, out),
        };
        Ok(Self {
            task,
            inputs,
            attachments: Attachments::default(),
            is_batch,
            destination,
            root: paths.root,
            report: paths.reporting.report,
            force: overwrite.force,
            same_kind: SameKind::Kept,
        })
    }
}

/// The format of an animation that is written to `out`: the `given` format, or else the one that the extension names.
fn btk_format(out: &Path, given: Option<BtkFormat>) -> Result<Option<BtkFormat>> {
    let named = match extension::format_extension(out).filter(|_| !out.is_dir()).as_deref() {
        Some("json") if given == Some(BtkFormat::Frames) => given,
        Some("glb") => Some(BtkFormat::Gltf),
        Some(other) if AnimationType::named(other).is_some() => Some(BtkFormat::Btk),
        other => other.and_then(extension::format_named),
    };
    extension::given_or_named(out, given, named)
}

fn batch_destination(out: Out, inputs: &[PathBuf]) -> Result<Destination> {
    match out {
        Out::Absent => Ok(Destination::BesideInput),
        Out::Positional(_) => Err(Error::option(BATCH_NEEDS_FOLDER)),
        Out::Flag(out) if is_dash(&out) => Err(Error::option(BATCH_NEEDS_FOLDER)),
        Out::Flag(out) if names_a_file(&out) => {
            let cause = "--out names a file, but many inputs need a folder; if it is one, end its name with a slash";
            Err(Error::option(cause).in_file(out.display()))
        }
        Out::Flag(out) if matches!(inputs, [folder] if PathId::of(folder) == PathId::of(&out)) => {
            Ok(Destination::BesideInput)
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
        Task::Unpack(_) => false,
        Task::Pack(_) | Task::ByContent => names_a_folder(out),
    }
}

fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || extension::ends_in_a_slash(path)
}

fn names_a_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let has_file_extension = FILE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        || AnimationType::named(&extension.to_string_lossy()).is_some();
    !names_a_folder(path) && (has_file_extension || path.exists())
}
