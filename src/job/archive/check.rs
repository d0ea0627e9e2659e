//! Warns of what `pack` changes, and of nothing else in the archive.

use bytes::Bytes;

use super::change::Converted;
use super::j3d_kind;
use crate::j3d::rarc::{Edit, Member, Rarc, Target};
use crate::j3d::{AnimationFile, J3dModel};
use crate::job::pairing::{Against, Models, notes_on};
use crate::text::{counted, quoted_list};
use crate::warning::Warnings;
use crate::{Budget, Result, Source, Warning, WarningCode, parallel};

/// What the check of one file found.
#[derive(Default)]
struct Found {
    warnings: Vec<Warning>,
    /// `None` unless the file is a changed animation.
    against: Option<Against>,
}

/// Checks the changed animations against the models as they will be. Returns the warnings and the notes.
pub fn check(
    source: &Source,
    archive: &Rarc,
    converted: &[Converted],
    edits: &[Edit],
    budget: &Budget,
) -> Result<(Vec<Warning>, Vec<String>)> {
    let models = match source.j3d_model() {
        Some(model) => Models::given(model, budget)?,
        None => Models::of_archive(archive, edits),
    };
    let found = parallel::try_map(converted, |file| {
        check_change(file, archive, &models, budget).map_err(|error| error.in_file(&file.placed.file.name))
    })?;

    let mut warnings = Warnings::default();
    let mut checks = Vec::new();
    for (file, found) in converted.iter().zip(&found) {
        let path = archive.path_of(&file.placed.target);
        warnings.add_all_at(path, &file.warnings);
        warnings.add_all_at(path, &found.warnings);
        checks.extend(found.against.as_ref().map(|against| (path, against)));
    }
    Ok((warnings.finish(), notes_on(checks)))
}

/// The warning for members that lose their indices. `None` if there are none.
pub fn warning_for_moved(moved: &[&Member]) -> Option<Warning> {
    let members = counted(moved.len(), "member");
    let paths = quoted_list(moved.iter().map(|member| member.path.as_str()));
    let message = format!(
        "a folder has no room for what is added to it, so the entry index of {members} changes: {paths}; \
         the Zelda games fetch files by index, and would get the wrong ones"
    );
    (!moved.is_empty()).then(|| Warning::new(WarningCode::MovedMembers, message))
}

fn check_change(file: &Converted, archive: &Rarc, models: &Models, budget: &Budget) -> Result<Found> {
    let Some(bytes) = &file.change else { return Ok(Found::default()) };
    let old_bytes = match file.placed.target {
        Target::Member(index) => Some(&archive.members[index].bytes),
        Target::New(_) => None,
    };
    if super::animation_type(bytes).is_none() {
        return Ok(Found { warnings: check_other_file(bytes, old_bytes, budget)?, against: None });
    }
    let mut memory = budget.reservation();
    let animation = AnimationFile::from_binary(bytes, budget, &mut memory)?;
    let checked = models.check(&animation, old_bytes, archive.path_of(&file.placed.target), budget)?;
    Ok(Found { warnings: [animation.warnings(), checked.warnings].concat(), against: Some(checked.against) })
}

/// Warns of a broken model, and of a file of no kind in place of a J3D file.
fn check_other_file(bytes: &Bytes, old_bytes: Option<&Bytes>, budget: &Budget) -> Result<Vec<Warning>> {
    if J3dModel::type_of(bytes).is_some() {
        return J3dModel::read(bytes, budget).err().map(super::warning_for_broken).into_iter().collect();
    }
    let lost_kind = old_bytes.and_then(|old| j3d_kind(old)).filter(|_| j3d_kind(bytes).is_none());
    let warn = |kind| Warning::new(WarningCode::BrokenMember, format_args!("it was {kind}, and the new file is not"));
    Ok(Vec::from_iter(lost_kind.map(warn)))
}
