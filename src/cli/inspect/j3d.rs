//! The tables of a J3D animation, a J3D model or an archive.

use std::collections::BTreeMap;

use super::table::Column::{Number, Text};
use super::table::table;
use crate::inspection::{ArchiveInfo, BtkInfo, J3dAnimationInfo, J3dModelInfo, RecordInfo};
use crate::text::{Printable, counted};

const MOVING_TRACKS: &str = "tracks that move (keys)";

pub fn btk_sections(btk: &BtkInfo) -> Vec<String> {
    let BtkInfo { loop_mode, angle_scale, .. } = btk;
    let name = Printable(&btk.name);
    let frames = counted(btk.duration.into(), "frame");
    let matrix = if btk.maya { "Maya's" } else { "the basic" };
    let animations = btk.animations.iter();
    let rows =
        animations.map(|animation| [animation.material.clone(), animation.slot.to_string(), tracks(&animation.keys)]);
    vec![
        format!("{name}: {frames}, loop mode {loop_mode}, angle scale {angle_scale}, {matrix} matrix\n"),
        table([Text("material"), Number("slot"), Text(MOVING_TRACKS)], rows),
    ]
}

pub fn animation_sections(animation: &J3dAnimationInfo) -> Vec<String> {
    let J3dAnimationInfo { animation_type, loop_mode, .. } = animation;
    let name = Printable(&animation.name);
    let frames = counted(animation.duration.into(), "frame");
    let describe = |record: &RecordInfo| match &record.material {
        Some(material) => [format!("{} of {material}", record.place), tracks(&record.keys)],
        None => [record.place.clone(), tracks(&record.keys)],
    };
    vec![
        format!("{name}: a {animation_type}, {frames}, loop mode {loop_mode}\n"),
        table([Text("record"), Text(MOVING_TRACKS)], animation.records.iter().map(describe)),
    ]
}

fn tracks(key_counts: &BTreeMap<String, usize>) -> String {
    let tracks: Vec<_> = key_counts.iter().map(|(track, keys)| format!("{track} ({keys})")).collect();
    tracks.join(", ")
}

pub fn model_sections(model: &J3dModelInfo) -> Vec<String> {
    let counts = [
        counted(model.materials.len(), "material"),
        counted(model.textures.len(), "texture"),
        counted(model.joints.len(), "joint"),
        counted(model.shapes, "shape"),
    ];
    let materials = model.materials.iter().enumerate().map(|(index, material)| {
        let slots: Vec<_> = material.matrix_slots.iter().map(u8::to_string).collect();
        [index.to_string(), material.name.clone(), slots.join(", ")]
    });
    let textures = model.textures.iter().enumerate().map(|(index, texture)| {
        [index.to_string(), texture.name.clone(), format!("{} x {}", texture.width, texture.height)]
    });
    let joints = model.joints.iter().enumerate().map(|(index, name)| [index.to_string(), name.clone()]);
    vec![
        format!("{}: {}\n", Printable(&model.name), counts.join(", ")),
        table([Number("material"), Text("name"), Text("texture matrix slots")], materials),
        table([Number("texture"), Text("name"), Text("size")], textures),
        table([Number("joint"), Text("name")], joints),
    ]
}

pub fn archive_sections(archive: &ArchiveInfo) -> Vec<String> {
    let name = Printable(&archive.name);
    let members = counted(archive.members.len(), "member");
    let animations = counted(archive.members.iter().filter(|member| member.summary.is_some()).count(), "animation");
    let compression = archive.compression.map(|name| format!(" in {name}")).unwrap_or_default();
    let rows = archive.members.iter().map(|member| {
        [
            member.path.clone(),
            member.bytes.to_string(),
            member.member_type.unwrap_or_default().into(),
            member.summary.clone().unwrap_or_default(),
            member.model.clone().unwrap_or_default(),
        ]
    });
    vec![
        format!("{name}: a RARC archive{compression}, {members}, {animations}\n"),
        table([Text("member"), Number("bytes"), Text("type"), Text("holds"), Text("checked against")], rows),
    ]
}
