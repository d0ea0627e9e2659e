//! Describes an archive, and checks its animations against its models.

use serde::Serialize;

use crate::compression::Compression;
use crate::error::At;
use crate::j3d::rarc::Member;
use crate::j3d::{AnimationFile, J3dModel};
use crate::job::archive;
use crate::job::pairing::{Against, Models, notes_on};
use crate::warning::Warnings;
use crate::{AnimationType, Budget, Result, Source, Warning, parallel};

/// A RARC archive.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ArchiveInfo {
    /// The file's name.
    pub name: String,
    /// `Yaz0` or `Yay0`, if the archive is compressed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub compression: Option<&'static str>,
    /// The archive's files, folder by folder.
    pub members: Vec<MemberInfo>,
    /// The warnings of the members, each after the member's path.
    pub warnings: Vec<Warning>,
    /// What was not checked against a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// A file in an archive.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct MemberInfo {
    /// The member's path, without the name of the root folder.
    pub path: String,
    /// The member's size as it is stored.
    pub bytes: usize,
    /// The member's type, by its content: a type of animation, `bmd`, `bdl`, `bmt` or `rarc`.
    #[serde(rename = "type")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub member_type: Option<&'static str>,
    /// For an animation, the path at which `unpack` writes its JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub json_path: Option<String>,
    /// For an animation, what it holds in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub summary: Option<String>,
    /// For an animation, the model that it was checked against.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub model: Option<String>,
    /// What a game would play wrongly.
    pub warnings: Vec<Warning>,
}

pub(super) fn describe(source: &Source, budget: &Budget) -> Result<ArchiveInfo> {
    let archive = archive::open(source, budget)?;
    let models = match source.j3d_model() {
        Some(model) => Models::given(model, budget)?,
        None => Models::of_archive(&archive, &[]),
    };
    let with_paths = Vec::from_iter(archive.members.iter().zip(archive::unpacked_paths(&archive)));
    let members = parallel::try_map(&with_paths, |(member, paths)| {
        describe_member(member, paths.json.clone(), &models, budget).at(&member.path)
    })?;

    let mut warnings = Warnings::default();
    for member in &members {
        warnings.add_all_at(&member.path, &member.warnings);
    }
    let unchecked = members.iter().filter(|member| member.summary.is_some() && member.model.is_none());
    let notes = notes_on(unchecked.map(|member| (member.path.as_str(), &Against::Nothing)));
    Ok(ArchiveInfo {
        name: source.file_name().into(),
        compression: Compression::of(source.bytes()).map(Compression::name),
        members,
        warnings: warnings.finish(),
        notes,
    })
}

fn describe_member(member: &Member, json_path: Option<String>, models: &Models, budget: &Budget) -> Result<MemberInfo> {
    let animation_type = archive::animation_type(&member.bytes);
    let nested = archive::warning_for_nested(member);
    let other_type = J3dModel::type_of(&member.bytes).or(nested.as_ref().map(|_| "rarc"));
    let listed = MemberInfo {
        path: member.path.clone(),
        bytes: member.bytes.len(),
        member_type: animation_type.map(AnimationType::name).or(other_type),
        json_path: None,
        summary: None,
        model: None,
        warnings: Vec::from_iter(nested),
    };
    if animation_type.is_none() {
        return Ok(listed);
    }
    let mut memory = budget.reservation();
    let animation = match AnimationFile::from_binary(&member.bytes, budget, &mut memory) {
        Ok(animation) => animation,
        Err(error) => return Ok(MemberInfo { warnings: vec![archive::warning_for_broken(error)?], ..listed }),
    };
    let checked = models.check_member(&animation, &member.path, budget)?;
    let model = if let Against::Model(path) = checked.against { Some(path) } else { None };
    let warnings = [animation.warnings(), checked.warnings].concat();
    Ok(MemberInfo { json_path, summary: Some(animation.summary()), model, warnings, ..listed })
}
