//! Describes a J3D animation.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Inspection;
use crate::btk::Btk;
use crate::j3d::{AnimationFile, Record};
use crate::job::btk;
use crate::{AnimationType, BtkOptions, Budget, Result, Source, Warning};

/// A texture animation.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BtkInfo {
    /// The file's name.
    pub name: String,
    /// Whether the file is the JSON form.
    pub is_json: bool,
    /// 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
    pub loop_mode: u8,
    /// Angles reach ±180 × 2ⁿ degrees.
    pub angle_scale: i8,
    /// The duration, in frames.
    pub duration: u16,
    /// Whether the BTK uses Maya's UV matrix.
    pub maya: bool,
    /// An animation for each texture matrix that moves.
    pub animations: Vec<AnimationInfo>,
    /// The size of the file's other form.
    pub expected_bytes: u64,
    /// What a conversion would warn of.
    pub warnings: Vec<Warning>,
    /// What was not checked against a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One animation of a BTK.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct AnimationInfo {
    /// The material that the animation drives.
    pub material: String,
    /// The texture matrix that the animation drives.
    pub slot: u8,
    /// The number of keys on each track that has more than one.
    pub keys: BTreeMap<String, usize>,
}

/// A BRK, BPK, BTP, BVA or BCK.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct J3dAnimationInfo {
    /// The file's name.
    pub name: String,
    /// The type of the animation.
    #[serde(rename = "type")]
    pub animation_type: AnimationType,
    /// Whether the file is the JSON form.
    pub is_json: bool,
    /// 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
    pub loop_mode: u8,
    /// The duration, in frames.
    pub duration: u16,
    /// A record for each colour, texture slot, shape or joint that the animation drives.
    pub records: Vec<RecordInfo>,
    /// The size of the file's other form.
    pub expected_bytes: u64,
    /// What a conversion would warn of.
    pub warnings: Vec<Warning>,
    /// What was not checked against a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One record of an animation.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RecordInfo {
    /// Where the record is in the JSON: `joints[2]`.
    pub place: String,
    /// The material that the record drives, unless it drives a joint or a shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub material: Option<String>,
    /// The number of keys on each track that has more than one.
    pub keys: BTreeMap<String, usize>,
}

pub(super) fn describe(source: &Source, budget: &Budget) -> Result<Inspection> {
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
