//! The tables of a glTF model.

use bytesize::ByteSize;

use super::table::Column::{Number, Text};
use super::table::{table, yes_or_blank};
use crate::inspection::{ClipFileInfo, MatchedBy, ModelInfo};
use crate::text::{Printable, counted};

pub fn sections(model: &ModelInfo) -> Vec<String> {
    let tables = [model_overview, scene_table, node_table, joint_table, clip_table].map(|table| table(model));
    tables.into_iter().chain(model.clip_files.iter().map(match_table)).collect()
}

fn model_overview(model: &ModelInfo) -> String {
    let name = Printable(&model.name);
    let vertices = counted(model.vertices, "vertex");
    let faces = counted(model.faces, "face");
    let frames = counted(model.frames, "frame");
    let [x, y, z] = model.size;
    let scale = model.qscale;
    let output_size = ByteSize(model.expected_bytes).display().si();
    let describe_error = |error: f32| format!("simplified with an error of {:.2}% of the height\n", error * 100.0);
    let simplified = model.simplification_error.map(describe_error).unwrap_or_default();
    format!(
        "{name}: {vertices}, {faces}, {frames}\n\
         {simplified}\
         size {x} x {y} x {z} glTF units, at {scale} output units each\n\
         the output would be about {output_size}\n"
    )
}

fn scene_table(model: &ModelInfo) -> String {
    let scenes = model.scenes.iter().enumerate();
    let rows = scenes.map(|(index, name)| [index.to_string(), name.clone(), yes_or_blank(model.scene == Some(index))]);
    table([Number("scene"), Text("name"), Text("chosen")], rows)
}

fn node_table(model: &ModelInfo) -> String {
    let rows = model.nodes.iter().map(|node| {
        [
            node.index.to_string(),
            node.name.clone(),
            node.vertices.to_string(),
            node.faces.to_string(),
            node.morphs.to_string(),
            yes_or_blank(node.skinned),
        ]
    });
    table([Number("node"), Text("name"), Number("vertices"), Number("faces"), Number("morphs"), Text("skinned")], rows)
}

fn joint_table(model: &ModelInfo) -> String {
    let rows = model.joints.iter().map(|joint| {
        let parent = joint.parent.map(|parent| parent.to_string()).unwrap_or_default();
        [joint.index.to_string(), joint.name.clone(), parent]
    });
    table([Number("joint"), Text("name"), Number("parent")], rows)
}

fn clip_table(model: &ModelInfo) -> String {
    let rows = model.clips.iter().map(|clip| {
        [
            clip.index.to_string(),
            clip.name.clone(),
            format!("{:.3}", clip.duration_seconds),
            clip.frames.to_string(),
            format!("{:.1}", clip.key_rate),
            yes_or_blank(clip.loops),
        ]
    });
    table([Number("clip"), Text("name"), Number("seconds"), Number("frames"), Number("keys/s"), Text("loops")], rows)
}

fn match_table(file: &ClipFileInfo) -> String {
    let matched = file.bones.iter().map(|bone| {
        let by = match bone.by {
            MatchedBy::BoneMap => "bone_map",
            MatchedBy::Name => "name",
            MatchedBy::SimilarName => "similar name",
            MatchedBy::Role => "role",
        };
        [bone.from.clone(), bone.to.clone(), by.into()]
    });
    let unmatched = file.unmatched.iter().map(|name| [name.clone(), String::new(), "no match".into()]);
    let how = if file.retargeted { "another rig, retargeted" } else { "the same rig" };
    let table = table([Text("its bone"), Text("the model's"), Text("matched by")], matched.chain(unmatched));
    format!("{}: {how}\n{table}", Printable(&file.name))
}
