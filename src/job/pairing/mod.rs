//! Finds the model that a J3D animation plays on, and checks the two against each other.
//!
//! A shared stem is only a convention. The surest sign of the right model is that the member, as the game shipped it, fits.

mod models;
mod notes;

use bytes::Bytes;

pub use models::Models;
pub use notes::notes_on;

use super::archive;
use crate::j3d::{AnimationFile, compare_needs};
use crate::{Budget, ErrorCode, Result, Warning};
use models::{ModelFile, Nearness};

/// The result of checking one animation.
pub struct Checked {
    pub against: Against,
    pub warnings: Vec<Warning>,
}

/// What an animation was checked against.
pub enum Against {
    /// The model of this path.
    Model(String),
    /// The member that it replaces. `unchecked` describes what it needs of a model beyond what that member needs.
    Original {
        unchecked: Vec<String>,
    },
    Nothing,
}

/// The models that an animation may belong to, where no original tells which.
struct Candidates<'a> {
    /// The models that its folder or its stem points to, or the only model.
    likely: Vec<&'a ModelFile>,
    /// The nearest models in other folders that it fits, which may be by chance.
    far: Vec<&'a ModelFile>,
}

impl Checked {
    const NOT: Self = Self { against: Against::Nothing, warnings: Vec::new() };
}

impl Models {
    /// Checks a member of an archive as it is. Failing a model near it or of its stem, any that it fits will do.
    pub fn check_member(&self, member: &AnimationFile, path: &str, budget: &Budget) -> Result<Checked> {
        let Candidates { likely, far } = self.candidates(member, path, budget)?;
        best_of(if likely.is_empty() { &far } else { &likely }, member, budget)
    }

    /// Checks an animation that is to be the member at `path`, whose bytes are `old_bytes` if there is one already.
    pub fn check(
        &self,
        animation: &AnimationFile,
        old_bytes: Option<&Bytes>,
        path: &str,
        budget: &Budget,
    ) -> Result<Checked> {
        let is_original = |bytes: &&Bytes| archive::animation_type(bytes) == Some(animation.animation_type());
        let mut memory = budget.reservation();
        match old_bytes.filter(is_original).map(|bytes| AnimationFile::from_binary(bytes, budget, &mut memory)) {
            Some(Ok(original)) => self.check_replacement(animation, &original, path, budget),
            Some(Err(error)) if error.code() != ErrorCode::BrokenFile => Err(error),
            _ => self.check_addition(animation, path, budget),
        }
    }

    /// Checks an animation from a file of its own. If the models came in an archive, that may have its original.
    pub fn check_loose(&self, animation: &AnimationFile, path: &str, budget: &Budget) -> Result<Checked> {
        match self.given_archive.as_ref().and_then(|archive| archive::member_for_loose_file(archive, path)) {
            Some(original) => self.check(animation, Some(&original.bytes), &original.path, budget),
            None => self.check_addition(animation, path, budget),
        }
    }

    /// Checks an animation that replaces no member, against a model in its folder, of its stem, or the only one.
    fn check_addition(&self, animation: &AnimationFile, path: &str, budget: &Budget) -> Result<Checked> {
        best_of(&self.candidates(animation, path, budget)?.likely, animation, budget)
    }

    fn candidates(&self, animation: &AnimationFile, path: &str, budget: &Budget) -> Result<Candidates<'_>> {
        let conventional = self.by_convention(path);
        let is_beside = |file: &&ModelFile| Nearness::between(path, file).is_in_same_folder;
        if conventional.iter().any(is_beside) {
            return Ok(Candidates { likely: conventional, far: Vec::new() });
        }
        let fitting = self.nearest_fitting(animation, path, budget)?;
        if fitting.iter().any(is_beside) {
            return Ok(Candidates { likely: fitting, far: Vec::new() });
        }
        Ok(Candidates { likely: conventional, far: fitting })
    }

    /// Checks an animation against the nearest model that `original` fits. With none, it is compared with `original`.
    fn check_replacement(
        &self,
        animation: &AnimationFile,
        original: &AnimationFile,
        path: &str,
        budget: &Budget,
    ) -> Result<Checked> {
        let fitting = self.nearest_fitting(original, path, budget)?;
        if !fitting.is_empty() {
            return best_of(&fitting, animation, budget);
        }
        // The new animation may be made for a new model, or mend the original.
        let by_convention = self.check_addition(animation, path, budget)?;
        let has_model = matches!(by_convention.against, Against::Model(_));
        if has_model && (by_convention.warnings.is_empty() || self.are_given) {
            return Ok(by_convention);
        }
        let (warnings, unchecked) = compare_needs(&animation.needs(), &original.needs());
        Ok(Checked { against: Against::Original { unchecked }, warnings })
    }
}

/// Checks against the first of `files` that gives the fewest warnings.
fn best_of(files: &[&ModelFile], animation: &AnimationFile, budget: &Budget) -> Result<Checked> {
    let mut best: Option<Checked> = None;
    for file in files {
        let warnings = file.check(animation, budget)?;
        if best.as_ref().is_none_or(|best| warnings.len() < best.warnings.len()) {
            best = Some(Checked { against: Against::Model(file.path.clone()), warnings });
        }
        if best.as_ref().is_some_and(|best| best.warnings.is_empty()) {
            break;
        }
    }
    Ok(best.unwrap_or(Checked::NOT))
}
