//! Converts one input to one output.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::inputs::{self, is_dash};
use super::terminal;
use crate::job::Inputs;
use crate::{
    Bake, BakeOptions, BtkOptions, Budget, Error, ErrorCode, Kind, Limits, Prepared, Result, Source, convert_btk,
};

/// Enough of an existing file to tell its kind.
const HEAD_BYTES: u64 = 1 << 20;
/// A smaller file is written sooner than a watch for Ctrl-C could be set up.
const WRITTEN_AT_ONCE: u64 = 256 << 10;

pub enum Task {
    Bake(BakeOptions),
    /// The flag says that the output was given as the second file, and so is never a folder.
    Btk(BtkOptions, bool),
    /// What dropping files on the program does.
    ByContent,
}

/// Where an output goes.
pub enum Target {
    Exactly(PathBuf),
    /// Under its usual name, in this folder.
    In(PathBuf),
}

pub struct Conversion {
    pub input: PathBuf,
    pub target: Target,
}

impl Task {
    fn prepare(&self, source: &Source, budget: &Budget) -> Result<Prepared> {
        let bake = |options: &BakeOptions| Bake::new(source, options, budget).map(Bake::into_prepared);
        match self {
            Self::Bake(options) => bake(options),
            Self::Btk(options, _) => convert_btk(source, options, budget),
            Self::ByContent if source.kind().is_model() => bake(&BakeOptions::default()),
            Self::ByContent => convert_btk(source, &BtkOptions::default(), budget),
        }
    }

    /// `NAME_baked.json`, the folder `NAME_baked`, `INPUT.json` or `INPUT.btk`. `kind` is asked only if it matters.
    fn output_name(&self, input: &Path, kind: impl FnOnce() -> Kind) -> PathBuf {
        let baked =
            |options: &BakeOptions| (input.file_stem(), if options.is_bundle() { "_baked" } else { "_baked.json" });
        let (start, suffix) = match self {
            Self::Bake(options) => baked(options),
            Self::Btk(options, _) => (input.file_name(), options.format_for(kind()).suffix()),
            Self::ByContent => match kind() {
                kind if kind.is_model() => baked(&BakeOptions::default()),
                kind => (input.file_name(), BtkOptions::default().format_for(kind).suffix()),
            },
        };
        let mut name = start.unwrap_or_default().to_owned();
        name.push(suffix);
        name.into()
    }
}

impl Conversion {
    pub fn output(&self, task: &Task, kind: impl FnOnce() -> Kind) -> PathBuf {
        match &self.target {
            Target::Exactly(path) => path.clone(),
            Target::In(folder) => folder.join(task.output_name(&self.input, kind)),
        }
    }

    /// Returns the job and where it went. `all_inputs` are those of the whole command.
    pub fn run(
        &self,
        task: &Task,
        root: Option<&Path>,
        limits: Limits,
        all_inputs: &Inputs,
        with_bar: bool,
    ) -> Result<(Prepared, PathBuf)> {
        let budget = Budget::new(limits);
        let source = inputs::open(&self.input, root, &budget)?;
        let (prepared, output) = (task.prepare(&source, &budget)?, self.output(task, || source.kind()));
        if is_dash(&output) {
            terminal::unbuffered_output().and_then(|out| prepared.write(out)).map_err(terminal::not_printed)?;
            return Ok((prepared, output));
        }
        let paths = prepared.paths(&output);
        all_inputs.refuse_as_outputs(&paths)?;
        Inputs::of(&source).refuse_as_outputs(&paths)?;
        paths.iter().try_for_each(|path| refuse_own_kind(path, source.kind()))?;
        drop(source);
        if prepared.expected_size() > WRITTEN_AT_ONCE || prepared.is_bundle() {
            super::interrupt::clean_up_when_stopped();
        }
        let bar = with_bar
            .then(|| terminal::progress_bar(prepared.expected_size(), "{bytes} of about {total_bytes}"))
            .flatten();
        prepared.save_with_progress(&output, &|bytes| bar.iter().for_each(|bar| bar.inc(bytes as u64)))?;
        Ok((prepared, output))
    }
}

/// `btk *.btk` with two matches would write the first one's JSON over the second.
pub fn refuse_own_kind(output: &Path, input: Kind) -> Result<()> {
    let mut head = Vec::new();
    if !output.is_file() || File::open(output).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_err() {
        return Ok(());
    }
    let beside =
        |suffix: &str| output.with_file_name(format!("{}{suffix}", output.file_stem().unwrap_or_default().display()));
    let is_at_risk = match (Kind::of(&head), input) {
        // An earlier `vat` mesh, and earlier sampled frames, only look like inputs.
        (Kind::Glb | Kind::Gltf, Kind::Glb | Kind::Gltf) => !beside("_vat.exr").exists(),
        (Kind::BtkJson, Kind::BtkJson) => memchr::memmem::find(&head, b"\"matrices\": [").is_none(),
        (Kind::Btk | Kind::Yaz0, Kind::Btk | Kind::Yaz0) => true,
        _ => false,
    };
    if is_at_risk {
        let cause = format!(
            "this output exists and is {input}, like the input; remove it first, or for many inputs give --out DIR"
        );
        return Err(Error::new(ErrorCode::WrongFiles, cause).in_file(output.display()));
    }
    Ok(())
}
