//! Finds the model that a J3D animation plays on, and checks the two against each other.

use std::sync::OnceLock;

use bytes::Bytes;
use foldhash::HashMap;

use super::archive;
use crate::error::At;
use crate::input::folded;
use crate::j3d::{AnimationFile, J3dModel, NamedModel};
use crate::names::split_name;
use crate::{Budget, Error, ErrorCode, Kind, Result, Source, Warning};

/// The models that animations may be checked against.
pub struct Models {
    files: Vec<ModelFile>,
    /// By [`folded`] stem.
    by_stem: HashMap<String, Vec<usize>>,
    /// The one to use for an animation whose stem no model has.
    fallback: Option<usize>,
}

struct ModelFile {
    path: String,
    bytes: Bytes,
    /// Whether it is a BMD or a BDL, and not a BMT with only materials or textures.
    is_whole: bool,
    /// It is read when it is first needed.
    model: OnceLock<Result<J3dModel>>,
}

pub struct Checked {
    pub model_path: String,
    pub warnings: Vec<Warning>,
}

impl Models {
    /// The one model that the user named, or those in the archive that they named.
    pub fn given(source: &Source, budget: &Budget) -> Result<Self> {
        Self::read_given(source, budget).map_err(|error| error.in_file(source.name()))
    }

    fn read_given(source: &Source, budget: &Budget) -> Result<Self> {
        if source.unpacked_kind() == Kind::Rarc {
            let archive = archive::open(source, budget)?;
            let models = Self::among(archive.members.iter().map(|member| (member.path.as_str(), &member.bytes)));
            let none = || Error::new(ErrorCode::WrongFiles, "this archive was given as `model`, but has none");
            return if models.files.is_empty() { Err(none()) } else { Ok(models) };
        }
        let model = OnceLock::from(Ok(J3dModel::read(source.bytes(), budget)?));
        let file = ModelFile { path: source.file_name().into(), bytes: Bytes::new(), is_whole: true, model };
        Ok(Self { files: vec![file], by_stem: HashMap::default(), fallback: Some(0) })
    }

    /// The models among these paths and bytes of an archive's members.
    pub fn among<'a>(members: impl IntoIterator<Item = (&'a str, &'a Bytes)>) -> Self {
        let mut files = Vec::new();
        let mut by_stem: HashMap<_, Vec<_>> = HashMap::default();
        for (path, bytes) in members {
            let Some(model_type) = J3dModel::type_of(bytes) else { continue };
            by_stem.entry(folded_stem(path)).or_default().push(files.len());
            let is_whole = model_type != J3dModel::MATERIAL_TABLE;
            files.push(ModelFile { path: path.into(), bytes: bytes.clone(), is_whole, model: OnceLock::new() });
        }
        let whole_models = Vec::from_iter((0..files.len()).filter(|&index| files[index].is_whole));
        let fallback = whole_models.first().copied().filter(|_| whole_models.len() == 1);
        Self { files, by_stem, fallback }
    }

    /// Against the model of its stem that fits it best, or else the only one. `None` if there is no such model.
    pub fn check(&self, animation: &AnimationFile, path: &str, budget: &Budget) -> Result<Option<Checked>> {
        let mut best: Option<Checked> = None;
        for file in self.candidates(path) {
            let warnings = match file.model.get_or_init(|| J3dModel::read(&file.bytes, budget).at(&file.path)) {
                Ok(model) => animation.warnings_with(NamedModel { name: &file.path, model }, budget)?,
                Err(error) => vec![archive::warning_for_broken(error.clone())?],
            };
            if best.as_ref().is_none_or(|best| warnings.len() < best.warnings.len()) {
                best = Some(Checked { model_path: file.path.clone(), warnings });
            }
            if best.as_ref().is_some_and(|best| best.warnings.is_empty()) {
                break;
            }
        }
        Ok(best)
    }

    /// Of those with its stem, the ones in its own folder come first, and a whole model comes before a BMT.
    fn candidates(&self, path: &str) -> Vec<&ModelFile> {
        let indices = self.by_stem.get(&folded_stem(path)).map_or(self.fallback.as_slice(), Vec::as_slice);
        let files = indices.iter().map(|&index| &self.files[index]);
        let rank = |file: &ModelFile| (folder_of(&file.path) == folder_of(path), file.is_whole);
        let best_rank = files.clone().map(rank).max();
        files.filter(|file| Some(rank(file)) == best_rank).collect()
    }
}

fn folder_of(path: &str) -> &str {
    split_name(path).0
}

fn folded_stem(path: &str) -> String {
    let (_, name) = split_name(path);
    folded(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}
