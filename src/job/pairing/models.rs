//! The models that animations may be checked against, and how near each is to an animation.

use std::sync::OnceLock;

use bytes::Bytes;

use crate::error::At;
use crate::input::folded;
use crate::j3d::rarc::{Edit, Rarc};
use crate::j3d::{AnimationFile, J3dModel, NamedModel, Need};
use crate::job::archive;
use crate::names::split_name;
use crate::{Budget, Error, ErrorCode, Kind, Result, Source, Warning};

pub struct Models {
    files: Vec<ModelFile>,
    /// Whether the user gave them as `model`, so that a misfit with them is never put down to a wrong guess.
    pub(super) are_given: bool,
    /// The archive that was given as `model`, if it was one.
    pub(super) given_archive: Option<Rarc>,
}

pub(super) struct ModelFile {
    pub path: String,
    folded_stem: String,
    /// Whether it is a BMD or a BDL, and not a BMT with only materials or textures.
    is_whole: bool,
    current: LazyModel,
    /// The model that the archive had at this path, if `pack` replaces it.
    replaced: Option<LazyModel>,
}

/// A model that is read when it is first needed.
struct LazyModel {
    bytes: Bytes,
    model: OnceLock<Result<J3dModel>>,
}

/// How near a model is to an animation. A greater value is nearer, and the fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Nearness {
    pub is_in_same_folder: bool,
    has_same_stem: bool,
    shared_folders: usize,
    is_whole: bool,
}

impl Models {
    /// The one model that the user named, or those in the archive that they named.
    pub fn given(source: &Source, budget: &Budget) -> Result<Self> {
        Self::read_given(source, budget).map_err(|error| error.in_file(source.name()))
    }

    fn read_given(source: &Source, budget: &Budget) -> Result<Self> {
        if source.unpacked_kind() == Kind::Rarc {
            let archive = archive::open(source, budget)?;
            let Self { files, .. } = Self::of_archive(&archive, &[]);
            if files.is_empty() {
                return Err(Error::new(ErrorCode::WrongFiles, "this archive was given as `model`, but has none"));
            }
            return Ok(Self { files, are_given: true, given_archive: Some(archive) });
        }
        let model = OnceLock::from(Ok(J3dModel::read(source.bytes(), budget)?));
        let file = ModelFile {
            path: source.file_name().into(),
            folded_stem: folded_stem(source.file_name()),
            is_whole: true,
            current: LazyModel { bytes: Bytes::new(), model },
            replaced: None,
        };
        Ok(Self { files: vec![file], are_given: true, given_archive: None })
    }

    /// The models that `archive` has once `edits` are made.
    pub fn of_archive(archive: &Rarc, edits: &[Edit]) -> Self {
        let mut files = Vec::new();
        for (path, bytes, replaced) in archive.members_after(edits) {
            let Some(model_type) = J3dModel::type_of(bytes) else { continue };
            files.push(ModelFile {
                path: path.into(),
                folded_stem: folded_stem(path),
                is_whole: model_type != J3dModel::MATERIAL_TABLE,
                current: LazyModel::new(bytes),
                replaced: replaced.filter(|old| J3dModel::type_of(old).is_some()).map(LazyModel::new),
            });
        }
        Self { files, are_given: false, given_archive: None }
    }

    /// The nearest models that have the stem of `path`, or else the only whole model.
    pub(super) fn by_convention(&self, path: &str) -> Vec<&ModelFile> {
        let stem = folded_stem(path);
        let namesakes = self.files.iter().filter(|file| file.folded_stem == stem);
        let rank = |file: &ModelFile| (Nearness::between(path, file).is_in_same_folder, file.is_whole);
        if let Some(best_rank) = namesakes.clone().map(rank).max() {
            return namesakes.filter(|file| rank(file) == best_rank).collect();
        }
        let whole_models = Vec::from_iter(self.files.iter().filter(|file| file.is_whole).take(2));
        if whole_models.len() == 1 { whole_models } else { Vec::new() }
    }

    /// The models that `animation` fitted before any edit, and of those only the nearest to `path`.
    pub(super) fn nearest_fitting(
        &self,
        animation: &AnimationFile,
        path: &str,
        budget: &Budget,
    ) -> Result<Vec<&ModelFile>> {
        let needs = animation.needs();
        let stem = folded_stem(path);
        let work = (needs.len() + path.len()).saturating_mul(self.files.len());
        budget.spend(work as u64, "finding each animation's model", "give the right one as `model`")?;

        let mut nearest = Vec::new();
        let mut best = None;
        for file in &self.files {
            let nearness = Nearness::with_stem(path, &stem, file);
            // An animation that needs nothing fits every model, which says nothing about a model of another name.
            let may_be_its_model = !needs.is_empty() || nearness.has_same_stem;
            if Some(nearness) < best || !may_be_its_model || !file.fitted(&needs, budget)? {
                continue;
            }
            if Some(nearness) > best {
                best = Some(nearness);
                nearest.clear();
            }
            nearest.push(file);
        }
        Ok(nearest)
    }
}

impl ModelFile {
    /// The warnings of `animation` on this model. A broken model is one warning.
    pub fn check(&self, animation: &AnimationFile, budget: &Budget) -> Result<Vec<Warning>> {
        match self.current.get(&self.path, budget) {
            Ok(model) => animation.warnings_with(NamedModel { name: &self.path, model }, budget),
            Err(error) => Ok(vec![archive::warning_for_broken(error.clone())?]),
        }
    }

    /// Whether the model, before it was replaced, had all of `needs`.
    fn fitted(&self, needs: &[Need], budget: &Budget) -> Result<bool> {
        match self.replaced.as_ref().unwrap_or(&self.current).get(&self.path, budget) {
            Ok(model) => Ok(needs.iter().all(|need| need.is_met_by(model))),
            Err(error) => archive::warning_for_broken(error.clone()).map(|_| false),
        }
    }
}

impl LazyModel {
    fn new(bytes: &Bytes) -> Self {
        Self { bytes: bytes.clone(), model: OnceLock::new() }
    }

    fn get(&self, path: &str, budget: &Budget) -> &Result<J3dModel> {
        self.model.get_or_init(|| J3dModel::read(&self.bytes, budget).at(path))
    }
}

impl Nearness {
    pub fn between(animation_path: &str, model: &ModelFile) -> Self {
        Self::with_stem(animation_path, &folded_stem(animation_path), model)
    }

    fn with_stem(animation_path: &str, folded_stem: &str, model: &ModelFile) -> Self {
        let (animation_folder, _) = split_name(animation_path);
        let (model_folder, _) = split_name(&model.path);
        let folder_pairs = animation_folder.split_terminator('/').zip(model_folder.split_terminator('/'));
        Self {
            is_in_same_folder: animation_folder.eq_ignore_ascii_case(model_folder),
            has_same_stem: folded_stem == model.folded_stem,
            shared_folders: folder_pairs.take_while(|(own, other)| own.eq_ignore_ascii_case(other)).count(),
            is_whole: model.is_whole,
        }
    }
}

fn folded_stem(path: &str) -> String {
    let (_, name) = split_name(path);
    folded(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}
