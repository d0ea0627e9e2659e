//! Warns of what `pack` changes, and of nothing else in the archive.

use bytes::Bytes;

use super::change::Converted;
use super::j3d_kind;
use crate::j3d::rarc::{Edit, Rarc, Target};
use crate::j3d::{AnimationFile, J3dModel};
use crate::job::j3d_models::Models;
use crate::warning::Warnings;
use crate::{Budget, Result, Source, Warning, WarningCode, parallel};

/// The warnings of the files, and of the changed animations against the models as they will be.
pub fn check(
    source: &Source,
    archive: &Rarc,
    converted: &[Converted],
    edits: &[Edit],
    budget: &Budget,
) -> Result<Vec<Warning>> {
    let models = match source.j3d_model() {
        Some(model) => Models::given(model, budget)?,
        None => Models::among(members_after(archive, edits)),
    };
    let found = parallel::try_map(converted, |file| {
        check_change(file, archive, &models, budget).map_err(|error| error.in_file(&file.placed.file.name))
    })?;

    let mut warnings = Warnings::default();
    for (file, found) in converted.iter().zip(found) {
        let path = archive.path_of(&file.placed.target);
        warnings.add_all_at(path, &file.warnings);
        warnings.add_all_at(path, &found);
    }
    Ok(warnings.finish())
}

fn check_change(file: &Converted, archive: &Rarc, models: &Models, budget: &Budget) -> Result<Vec<Warning>> {
    let Some(bytes) = &file.change else { return Ok(Vec::new()) };
    if super::animation_type(bytes).is_some() {
        let mut memory = budget.reservation();
        let animation = AnimationFile::from_binary(bytes, budget, &mut memory)?;
        let checked = models.check(&animation, archive.path_of(&file.placed.target), budget)?;
        return Ok([animation.warnings(), checked.map(|checked| checked.warnings).unwrap_or_default()].concat());
    }
    if J3dModel::type_of(bytes).is_some() {
        return J3dModel::read(bytes, budget).err().map(super::warning_for_broken).into_iter().collect();
    }
    let Target::Member(index) = file.placed.target else { return Ok(Vec::new()) };
    let lost_kind = j3d_kind(&archive.members[index].bytes).filter(|_| j3d_kind(bytes).is_none());
    let warn = |kind| Warning::new(WarningCode::BrokenMember, format_args!("it was {kind}, and the new file is not"));
    Ok(Vec::from_iter(lost_kind.map(warn)))
}

/// The path and the bytes of each member of the new archive.
fn members_after<'a>(archive: &'a Rarc, edits: &'a [Edit]) -> Vec<(&'a str, &'a Bytes)> {
    let mut members: Vec<_> = archive.members.iter().map(|member| (member.path.as_str(), &member.bytes)).collect();
    for edit in edits {
        match &edit.target {
            Target::Member(index) => members[*index].1 = &edit.bytes,
            Target::New(path) => members.push((path, &edit.bytes)),
        }
    }
    members
}
