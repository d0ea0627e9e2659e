//! `raw`: little-endian arrays that an engine maps straight into memory, and a document that describes them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

use super::entries::LongestNames;
use super::json::{self, Bulk};
use super::script::Script;
use super::{Recipe, json_script, skin_block};
use crate::bake::{ALL_AXES, Attribute, Plan, Take};

/// A binary file. The type is spelled as numpy spells it.
#[derive(Serialize)]
struct Binary {
    name: String,
    r#type: &'static str,
    shape: [usize; 3],
}

/// Under `split`, the files take the name of their `clip`.
pub fn recipes(plan: &Plan, take: Take, clip: Option<&str>, names: LongestNames) -> Vec<Recipe> {
    let (mut recipes, mut binaries) = (Vec::new(), BTreeMap::new());
    let mut add = |key, file: &str, r#type, shape, script: fn(&Plan, Range<usize>) -> Script| {
        let (name, frames) = (clip.map_or_else(|| file.into(), |clip| format!("{clip}.{file}")), take.frames.clone());
        recipes.push(Recipe::new(name.clone(), move |plan| script(plan, frames.clone())));
        binaries.insert(key, Binary { name, r#type, shape });
    };
    let by_vertex = [take.frames.len(), 3, plan.mesh.vertex_count()];
    match plan.options.integer_bits() {
        16 => add("frames", "frames.bin", "int16", by_vertex, |plan, frames| {
            vectors::<2>(plan, Attribute::Position, frames)
        }),
        _ => add("frames", "frames.bin", "int32", by_vertex, |plan, frames| {
            vectors::<4>(plan, Attribute::Position, frames)
        }),
    }
    if plan.options.normals {
        add("normals", "normals.bin", "int8", by_vertex, |plan, frames| vectors::<1>(plan, Attribute::Normal, frames));
    }
    if skin_block::is_written(plan) {
        add(
            "jointMatrices",
            "joint_matrices.bin",
            "float32",
            [take.frames.len(), plan.rig.joints.len(), 16],
            joint_matrices,
        );
    }
    let document = Recipe::new(format!("{}.json", clip.unwrap_or("model")), move |plan| {
        json_script::document(plan.options.pretty, |document| {
            document.value("files", &binaries);
            json::members(document, plan, &take, Bulk::Apart, names);
        })
    });
    recipes.insert(0, document);
    recipes
}

/// Integers of `N` bytes by frame, axis and vertex. The survey has shown that they fit.
fn vectors<const N: usize>(plan: &Plan, attribute: Attribute, frames: Range<usize>) -> Script<'_> {
    let mut script = Script::default();
    script.frames(frames, 3 * N * plan.mesh.vertex_count(), move |oven, out, frame| {
        let integers = oven.integers(attribute, frame, ALL_AXES);
        for values in ALL_AXES.map(|axis| integers.values.axis(axis)) {
            out.binary(integers.slots, |&slot| {
                std::array::from_fn::<_, N, _>(|byte| values[slot as usize].to_le_bytes()[byte])
            });
        }
    });
    script
}

fn joint_matrices(plan: &Plan, frames: Range<usize>) -> Script<'_> {
    let mut script = Script::default();
    script.frames(frames, size_of::<[f32; 16]>() * plan.rig.joints.len(), |oven, out, frame| {
        out.binary(oven.pose(frame).joints, |rows| {
            bytemuck::cast::<_, [u8; 64]>(skin_block::full_matrix(rows).map(f32::to_le_bytes))
        });
    });
    script
}
