//! What a command does to each input, and what it names the result.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::input::{Head, kind_at};
use crate::job::BakeJob;
use crate::output::names::with_suffix;
use crate::{
    AnimationType, BakeOptions, BtkOptions, Budget, Kind, PackOptions, Prepared, Result, Source, UnpackOptions,
};

pub enum Task {
    Bake(Box<BakeOptions>),
    Btk(BtkOptions),
    Unpack(UnpackOptions),
    Pack(PackOptions),
    /// Bakes a model, converts an animation and unpacks an archive, as when files are dropped on the program.
    ByContent,
}

impl Task {
    pub fn prepare(&self, source: &Source, is_batch: bool, budget: &Budget) -> Result<Prepared> {
        match self {
            Self::Bake(options) if is_batch => {
                BakeJob::new(options)?.allowing_unmatched_patterns().prepare(source, budget)
            }
            Self::Bake(options) => crate::bake(source, options, budget),
            Self::Btk(options) => crate::convert_btk(source, options, budget),
            Self::Unpack(options) => crate::unpack(source, options, budget),
            Self::Pack(options) => crate::pack(source, options, budget),
            Self::ByContent => Self::for_kind(source.unpacked_kind()).prepare(source, is_batch, budget),
        }
    }

    fn for_kind(kind: Kind) -> Self {
        match kind {
            Kind::Glb | Kind::Gltf => Self::Bake(Box::default()),
            Kind::Rarc => Self::Unpack(UnpackOptions::default()),
            _ => Self::Btk(BtkOptions::default()),
        }
    }

    /// The usual name of the output for an input of this kind, such as `NAME_baked.json`, `INPUT.json` or an archive's
    /// stem.
    pub fn output_name(&self, input: &Path, kind: Kind, is_beside_input: bool) -> OsString {
        match self {
            Self::Bake(options) => join(input.file_stem(), options.output_suffix()),
            Self::Btk(options) => {
                let format = options.format_for(kind);
                let animation_type = kind.animation_type().unwrap_or(AnimationType::Btk);
                match input.file_name().and_then(OsStr::to_str) {
                    Some(name) if !is_beside_input => format.name_elsewhere(name, animation_type).into(),
                    _ => join(input.file_name(), &format.suffix(animation_type)),
                }
            }
            // The folder cannot have the archive's own name.
            Self::Unpack(_) => join(input.file_stem(), if input.extension().is_some() { "" } else { "_unpacked" }),
            Self::Pack(_) => join(input.file_name(), ""),
            Self::ByContent => Self::for_kind(kind).output_name(input, kind, is_beside_input),
        }
    }

    /// The input's kind, for planning. The file's first bytes are read only if the output's name depends on them.
    pub fn expected_kind(&self, input: &Path) -> Kind {
        match self {
            Self::Bake(_) | Self::Unpack(_) | Self::Pack(_) => Kind::UNKNOWN,
            Self::Btk(_) | Self::ByContent => kind_at(input).unwrap_or(Kind::UNKNOWN),
        }
    }

    /// Whether a file that was found in a folder is an input.
    ///
    /// The extension decides in most cases, so that a broken model is reported and not passed over.
    pub fn takes(&self, path: &Path) -> bool {
        if let Self::Unpack(_) = self {
            return kind_at(path) == Some(Kind::Rarc);
        }
        let takes_models = !matches!(self, Self::Btk(_));
        let takes_animations = !matches!(self, Self::Bake(_));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str().unwrap_or_default() {
            "glb" | "gltf" | "vrm" | "vrma" => takes_models,
            "zip" => takes_models && kind_at(path).is_some_and(Kind::is_model),
            "json" => takes_animations && is_animation_json(path),
            other => takes_animations && AnimationType::named(other).is_some(),
        }
    }
}

fn join(start: Option<&OsStr>, suffix: &str) -> OsString {
    let start = start.unwrap_or_default();
    match start.to_str() {
        Some(text) => with_suffix(text, suffix).into(),
        None => [start, suffix.as_ref()].into_iter().collect(),
    }
}

fn is_animation_json(path: &Path) -> bool {
    if AnimationType::of_json_name(&path.to_string_lossy()).is_some() {
        return true;
    }
    if !path.is_file() {
        return false;
    }
    let Ok(head) = Head::at(path) else { return false };
    match head.kind() {
        Kind::BtkJson => !head.is_sampled_frames() && (head.lists_animations() || head.has_animation_key()),
        Kind::AnimationJson(_) => !head.is_sampled_frames() && head.has_animation_key(),
        // A long list of animations may come before the keys that tell the kind.
        Kind::Json => {
            !head.is_whole_file() && head.compact_text().starts_with("{animations:[") && head.lists_animations()
        }
        // An animation's JSON that starts with a comment has this kind.
        Kind::Other(_) => head.compact_text().contains("{material_name:") && head.lists_animations(),
        _ => false,
    }
}
