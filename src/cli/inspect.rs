//! `framekiln inspect`: tables for people, JSON for programs.

use bytesize::ByteSize;
use comfy_table::{CellAlignment, Table, presets};

use super::arguments::Inspect;
use super::{inputs, terminal};
use crate::inspection::{BtkInfo, ClipFileInfo, MatchedBy, ModelInfo};
use crate::text::{Printable, counted};
use crate::{Budget, Error, Inspection, Limits, Result};
use Column::{Number, Text};

pub fn run(arguments: &Inspect, limits: Limits) -> Result<()> {
    let files = inputs::expand_wildcards(vec![arguments.file.clone()]);
    let [file] = &files[..] else {
        return Err(
            Error::option("this matches several files; inspect one at a time").in_file(arguments.file.display())
        );
    };
    let budget = Budget::new(limits);
    let source = inputs::open(file, &arguments.added.clips_from, arguments.root.as_deref(), &budget)?;
    let inspection = crate::inspect(&source, &arguments.options, &budget)?;
    if arguments.json {
        return inspection.into_prepared().write(std::io::stdout()).map_err(terminal::not_printed);
    }
    terminal::print(describe(&inspection).as_bytes())
}

fn describe(inspection: &Inspection) -> String {
    let mut sections = match inspection {
        Inspection::Model(model) => {
            let tables = [model_overview, scene_table, node_table, joint_table, clip_table].map(|table| table(model));
            tables.into_iter().chain(model.clip_files.iter().map(match_table)).collect()
        }
        Inspection::Btk(btk) => vec![btk_overview(btk), animation_table(btk)],
    };
    sections.push(inspection.warnings().iter().map(|warning| format!("warning: {warning}\n")).collect());
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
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

fn btk_overview(btk: &BtkInfo) -> String {
    let BtkInfo { loop_mode, angle_scale, .. } = btk;
    let name = Printable(&btk.name);
    let frames = counted(btk.duration.into(), "frame");
    let matrix = if btk.maya { "Maya's" } else { "the basic" };
    format!("{name}: {frames}, loop mode {loop_mode}, angle scale {angle_scale}, {matrix} matrix\n")
}

fn animation_table(btk: &BtkInfo) -> String {
    let rows = btk.animations.iter().map(|animation| {
        let tracks: Vec<_> = animation.keys.iter().map(|(track, keys)| format!("{track} ({keys})")).collect();
        [animation.material.clone(), animation.slot.to_string(), tracks.join(", ")]
    });
    table([Text("material"), Number("slot"), Text("tracks that move (keys)")], rows)
}

/// A column with its heading. Text is aligned left, and numbers right.
#[derive(Clone, Copy)]
enum Column {
    Text(&'static str),
    Number(&'static str),
}

/// Empty if there are no rows.
fn table<const N: usize>(columns: [Column; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    table.set_header(columns.map(|(Text(heading) | Number(heading))| heading));
    for row in rows {
        table.add_row(row.map(|cell| Printable(&cell).to_string()));
    }
    for (cells, column) in table.column_iter_mut().zip(columns) {
        if matches!(column, Number(_)) {
            cells.set_cell_alignment(CellAlignment::Right);
        }
    }
    if table.is_empty() { String::new() } else { table.trim_fmt() + "\n" }
}

fn yes_or_blank(is_yes: bool) -> String {
    if is_yes { "yes".into() } else { String::new() }
}
