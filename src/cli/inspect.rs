//! `framekiln inspect`: tables for people, JSON for programs.

use bytesize::ByteSize;
use comfy_table::{CellAlignment, Table, presets};

use super::arguments::Inspect;
use super::{inputs, terminal};
use crate::inspection::{BtkInfo, ModelInfo};
use crate::text::{Printable, counted};
use crate::{Budget, Inspection, Limits, Result};

pub fn run(arguments: &Inspect, limits: Limits) -> Result<()> {
    let budget = Budget::new(limits);
    let inspection = crate::inspect(
        &inputs::open(&arguments.file, arguments.root.as_deref(), &budget)?,
        &arguments.options,
        &budget,
    )?;
    if arguments.json {
        return inspection.into_prepared().write(std::io::stdout()).map_err(terminal::not_printed);
    }
    let mut sections = match &inspection {
        Inspection::Model(model) => describe_model(model),
        Inspection::Btk(btk) => describe_btk(btk),
    };
    sections.push(inspection.warnings().iter().map(|warning| format!("warning: {warning}\n")).collect());
    sections.retain(|section| !section.is_empty());
    terminal::print(sections.join("\n").as_bytes())
}

/// Empty without rows. A heading that starts with `>` has its column on the right.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(headings.map(|heading| heading.trim_start_matches('>')));
    table.add_rows(rows.map(|row| row.map(|cell| Printable(&cell).to_string())));
    for (column, _) in table.column_iter_mut().zip(headings).filter(|(_, heading)| heading.starts_with('>')) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    if table.is_empty() { String::new() } else { table.trim_fmt() + "\n" }
}

fn yes_or_nothing(yes: bool) -> String {
    if yes { "yes" } else { "" }.into()
}

fn describe_model(model: &ModelInfo) -> Vec<String> {
    let [vertices, faces, frames] =
        [(model.vertices, "vertex"), (model.faces, "face"), (model.frames, "frame")].map(|(n, noun)| counted(n, noun));
    let ([x, y, z], size) = (model.size, ByteSize(model.expected_bytes).display().si());
    let overview = format!(
        "{}: {vertices}, {faces}, {frames}\nsize {x} x {y} x {z} glTF units, at {} output units each\nthe output would be about {size}\n",
        Printable(&model.name),
        model.qscale,
    );
    let scenes = model
        .scenes
        .iter()
        .enumerate()
        .map(|(k, name)| [k.to_string(), name.clone(), yes_or_nothing(model.scene == Some(k))]);
    let nodes = model.nodes.iter().map(|node| {
        let [index, vertices, faces, morphs] =
            [node.index, node.vertices, node.faces, node.morphs].map(|number| number.to_string());
        [index, node.name.clone(), vertices, faces, morphs, yes_or_nothing(node.skinned)]
    });
    let clips = model.clips.iter().map(|clip| {
        let (seconds, rate) = (format!("{:.3}", clip.duration_seconds), format!("{:.1}", clip.key_rate));
        [clip.index.to_string(), clip.name.clone(), seconds, clip.frames.to_string(), rate, yes_or_nothing(clip.loops)]
    });
    vec![
        overview,
        table([">scene", "name", "chosen"], scenes),
        table([">node", "name", ">vertices", ">faces", ">morphs", "skinned"], nodes),
        table([">clip", "name", ">seconds", ">frames", ">keys/s", "loops"], clips),
    ]
}

fn describe_btk(btk: &BtkInfo) -> Vec<String> {
    let BtkInfo { loop_mode, angle_scale, .. } = btk;
    let (frames, matrix) = (counted(btk.duration.into(), "frame"), if btk.maya { "Maya's" } else { "the basic" });
    let animations = btk.animations.iter().map(|animation| {
        let tracks: Vec<_> = animation.keys.iter().map(|(track, keys)| format!("{track} ({keys})")).collect();
        [animation.material.clone(), animation.slot.to_string(), tracks.join(", ")]
    });
    vec![
        format!(
            "{}: {frames}, loop mode {loop_mode}, angle scale {angle_scale}, {matrix} matrix\n",
            Printable(&btk.name)
        ),
        table(["material", ">slot", "tracks that move (keys)"], animations),
    ]
}
