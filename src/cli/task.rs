//! What a command does to each input, and what it names the result.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::input::{Head, kind_at};
use crate::output::names::with_suffix;
use crate::{Bake, BakeOptions, BtkOptions, Budget, Kind, Prepared, Result, Source, convert_btk};

pub enum Task {
    Bake(Box<BakeOptions>),
    Btk(BtkOptions),
    /// Bakes a model and converts a BTK, as when files are dropped on the program.
    ByContent,
}

impl Task {
    pub fn prepare(&self, source: &Source, budget: &Budget) -> Result<Prepared> {
        match self {
            Self::Bake(options) => Ok(Bake::new(source, options, budget)?.into_prepared()),
            Self::Btk(options) => convert_btk(source, options, budget),
            Self::ByContent => Self::for_kind(source.kind()).prepare(source, budget),
        }
    }

    fn for_kind(kind: Kind) -> Self {
        if kind.is_model() { Self::Bake(Box::default()) } else { Self::Btk(BtkOptions::default()) }
    }

    /// `NAME_baked.json`, the folder `NAME_baked`, `INPUT.json` or `INPUT.btk`, for an input of this kind.
    pub fn output_name(&self, input: &Path, kind: Kind) -> OsString {
        match self {
            Self::Bake(options) => join(input.file_stem(), options.output_suffix()),
            Self::Btk(options) => join(input.file_name(), options.format_for(kind).suffix()),
            Self::ByContent => Self::for_kind(kind).output_name(input, kind),
        }
    }

    /// [`Task::output_name`] before the input is opened. Its head is read only if the name depends on it.
    pub fn expected_output_name(&self, input: &Path) -> OsString {
        let kind = match self {
            Self::Bake(_) => Kind::Glb,
            Self::Btk(_) | Self::ByContent => kind_at(input).unwrap_or(Kind::UNKNOWN),
        };
        self.output_name(input, kind)
    }

    /// Whether a file that was found in a folder is an input.
    ///
    /// This goes mostly by its extension, so that a broken model is reported and not passed over.
    pub fn takes(&self, path: &Path) -> bool {
        let takes_models = !matches!(self, Self::Btk(_));
        let takes_btks = !matches!(self, Self::Bake(_));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("glb" | "gltf" | "vrm" | "vrma") => takes_models,
            Some("zip") => takes_models && kind_at(path).is_some_and(Kind::is_model),
            Some("btk") => takes_btks,
            Some("json") => takes_btks && is_animation_json(path),
            _ => false,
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
    if path.to_string_lossy().ends_with(".btk.json") {
        return true;
    }
    if !path.is_file() {
        return false;
    }
    let Ok(head) = Head::at(path) else { return false };
    match head.kind() {
        Kind::BtkJson => !head.is_sampled_frames() && (head.lists_animations() || head.has_animation_key()),
        // A long list of animations may come before the keys that tell the kind.
        Kind::Json => {
            !head.is_whole_file() && head.compact_text().starts_with("{animations:[") && head.lists_animations()
        }
        // Such as an animation under a comment.
        Kind::Other(_) => head.compact_text().contains("{material_name:") && head.lists_animations(),
        _ => false,
    }
}
