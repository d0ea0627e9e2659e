//! A baked animation becomes files. Each format is a module that has a [`FormatInfo`] and an [`Exporter`].

mod bones;
mod engine;
mod files;
mod fit;
pub mod json;
mod motion;
mod pc2;
mod picture;
mod raw;
mod scale;
mod vat;
mod write;

use std::sync::Arc;

pub use files::into_prepared;
pub use fit::check_floats;
pub use scale::{Scale, relative_error};
pub use write::script::batch_memory;

use crate::bake::{Baked, Plan};
use crate::output::names::BUNDLE_SUFFIX;
use crate::output::{OldFile, Recognizer};
use crate::warning::Warnings;
use crate::{BakeOptions, Budget, Error, Format, Result, Warning};
use files::ExportFile;

const FORMATS: &[FormatInfo] =
    &[json::FORMAT, raw::FORMAT, vat::FORMAT, bones::FORMAT, pc2::FORMAT, picture::PNG, picture::GIF];

struct FormatInfo {
    format: Format,
    name: &'static str,
    /// The names from [`BakeOptions::given_format_options`] that the format has a place for, in groups that formats share.
    options: &'static [&'static [&'static str]],
    exporter: fn(&BakeOptions) -> Box<dyn Exporter>,
    is_own: Recognizer,
}

impl FormatInfo {
    fn takes(&self, option: &str) -> bool {
        self.options.iter().any(|group| group.contains(&option))
    }
}

/// One format, with its options.
pub trait Exporter: Send + Sync {
    fn needs(&self) -> Needs;

    fn packaging(&self) -> Packaging;

    /// Whether the format writes joint matrices and weights, from which a runtime may expect to rebuild the frames.
    fn has_skin_block(&self, _: &Plan) -> bool {
        false
    }

    /// Adds the warnings that hold for this format alone.
    fn warn(&self, _: &Plan, _: &mut Warnings) {}

    /// The bytes that one thread needs to make the format's frames.
    fn sampler_bytes(&self, plan: &Plan) -> usize {
        plan.scratch_bytes::<f64>()
    }

    /// The part of [`Plan::cache_bytes`] that the format leaves to the poses.
    fn pose_cache_bytes(&self, plan: &Plan) -> usize {
        plan.cache_bytes()
    }

    /// Output units per glTF unit.
    fn scale(&self, plan: &Plan) -> Result<f64>;

    /// Lays out the files without evaluating a frame, and refuses a model that the format cannot hold.
    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>>;
}

/// What is known of an export before any frame is evaluated.
pub struct Outline<'a> {
    /// About how many bytes the files will have, before compression.
    pub expected_size: u64,
    files: Box<MakeFiles<'a>>,
}

/// Does any pass over the frames that a format needs, and all else that can fail. What is left is to write the files.
type MakeFiles<'a> = dyn FnOnce(&Baked) -> Result<Vec<ExportFile>> + 'a;

impl<'a> Outline<'a> {
    fn new(expected_size: u64, files: impl FnOnce(&Baked) -> Result<Vec<ExportFile>> + 'a) -> Self {
        Self { expected_size, files: Box::new(files) }
    }
}

/// What a format writes beside positions, faces and vertex colours.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub normals: bool,
    /// A primitive without normals gets flat ones, for which its faces share no vertex. Otherwise it gets smooth ones.
    pub flat_normals: bool,
    pub uvs: bool,
    /// The model's own materials, UV sets and vertex colours stand in for the baked colours.
    pub materials: bool,
    pub face_colors: bool,
}

impl Needs {
    /// What the options `normals`, `uvs` and `face_colors` ask for.
    pub fn given_by(options: &BakeOptions) -> Self {
        let &BakeOptions { normals, uvs, face_colors, .. } = options;
        Self { normals: normals == Some(true), uvs, face_colors, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub enum Packaging {
    File {
        /// What follows the model's stem in the file's name.
        suffix: &'static str,
        media_type: &'static str,
    },
    /// A folder or a zip.
    Bundle {
        /// Recognizes the files that an earlier bake into the same folder may have left behind.
        is_leftover: Option<Recognizer>,
    },
}

/// What an exporter knows of its job beside the animation.
pub struct ExportJob<'a> {
    /// The input's name, without its folders and extension.
    pub stem: &'a str,
    pub warnings: Arc<[Warning]>,
    pub budget: &'a Budget,
}

impl Packaging {
    /// What follows the model's stem in the name of the file, or of the bundle's folder.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::File { suffix, .. } => suffix,
            Self::Bundle { .. } => BUNDLE_SUFFIX,
        }
    }
}

fn info(format: Format) -> &'static FormatInfo {
    FORMATS.iter().find(|info| info.format == format).unwrap_or(&json::FORMAT)
}

/// The exporter of the options' format.
pub fn exporter(options: &BakeOptions) -> Box<dyn Exporter> {
    (info(options.format).exporter)(options)
}

/// Whether a bake in any format wrote `file`.
pub fn is_own(file: &OldFile) -> bool {
    FORMATS.iter().any(|info| (info.is_own)(file))
}

/// Refuses an option that the format has no place for, so that no option is ignored in silence.
pub fn check_options(options: &BakeOptions) -> Result<()> {
    let chosen = info(options.format);
    let Some(option) = options.given_format_options().find(|option| !chosen.takes(option)) else {
        return Ok(());
    };
    let others = formats_with(option).join(", ");
    Err(Error::in_option(option, format_args!("does not go with `format` {}, only with {others}", chosen.name)))
}

/// The names of the formats that have a place for `option`. Empty for an option that goes with every format.
pub fn formats_with(option: &str) -> Vec<&'static str> {
    FORMATS.iter().filter(|info| info.takes(option)).map(|info| info.name).collect()
}
