//! Describes a J3D animation, a J3D model or an archive.

use std::collections::BTreeMap;

use crate::btk::Btk;
use crate::compression::Compression;
use crate::error::At;
use crate::inspection::{
    AnimationInfo, ArchiveInfo, BtkInfo, J3dAnimationInfo, J3dModelInfo, MaterialInfo, MemberInfo, RecordInfo,
    TextureInfo,
};
use crate::j3d::rarc::Member;
use crate::j3d::{AnimationFile, J3dModel, Record};
use crate::job::pairing::{Against, Models, notes_on};
use crate::job::{archive, btk};
use crate::warning::Warnings;
use crate::{AnimationType, BtkOptions, Budget, Inspection, Result, Source, parallel};

pub fn describe_animation(source: &Source, budget: &Budget) -> Result<Inspection> {
    let mut memory = budget.reservation();
    let btk::Loaded { animation, warnings, notes } = btk::load(source, &BtkOptions::default(), budget, &mut memory)?;
    let name = source.file_name().into();
    let is_json = source.kind().json_animation_type().is_some();
    let expected_bytes =
        if is_json { animation.to_binary(budget)?.len() } else { animation.to_json(None).len() } as u64;
    let AnimationFile { loop_mode, angle_scale, duration, .. } = animation;
    Ok(match animation.animation_type() {
        AnimationType::Btk => Inspection::Btk(BtkInfo {
            name,
            is_json,
            loop_mode,
            angle_scale,
            duration,
            maya: animation.matrix_mode == Btk::MAYA,
            animations: animation.played_records().filter_map(describe_texture_matrix).collect(),
            expected_bytes,
            warnings,
            notes,
        }),
        animation_type => Inspection::Animation(J3dAnimationInfo {
            name,
            animation_type,
            is_json,
            loop_mode,
            duration,
            records: animation.played_records().map(describe_record).collect(),
            expected_bytes,
            warnings,
            notes,
        }),
    })
}

fn describe_texture_matrix(record: &Record) -> Option<AnimationInfo> {
    let material = record.material.as_ref()?;
    Some(AnimationInfo { material: material.name.clone(), slot: material.selector, keys: key_counts(record) })
}

fn describe_record(record: &Record) -> RecordInfo {
    RecordInfo {
        place: record.place().to_string(),
        material: record.material.as_ref().map(|material| material.name.clone()),
        keys: key_counts(record),
    }
}

/// The number of keys in each of a record's tracks that has more than one.
fn key_counts(record: &Record) -> BTreeMap<String, usize> {
    let moving = record.named_tracks().filter(|(_, track)| track.keys.len() > 1);
    moving.map(|(name, track)| (name.into(), track.keys.len())).collect()
}

pub fn describe_model(source: &Source, budget: &Budget) -> Result<J3dModelInfo> {
    let model = J3dModel::read(source.bytes(), budget)?;
    let materials = model.materials.into_iter().flatten();
    let textures = model.textures.into_iter().flatten();
    Ok(J3dModelInfo {
        name: source.file_name().into(),
        materials: materials
            .map(|material| MaterialInfo { name: material.name, matrix_slots: material.matrix_slots })
            .collect(),
        textures: textures
            .map(|texture| TextureInfo { name: texture.name, width: texture.width, height: texture.height })
            .collect(),
        joints: model.joint_names.unwrap_or_default(),
        shapes: model.shape_count.unwrap_or(0),
    })
}

pub fn describe_archive(source: &Source, budget: &Budget) -> Result<ArchiveInfo> {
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
