//! `pc2`: an OBJ mesh, and a point cache for each clip, as Blender's Mesh Cache modifier plays them.

use std::io::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Recipe;
use super::json::{FLOAT_BYTES, integer_bytes};
use super::script::Script;
use crate::bake::Plan;
use crate::budget::Reservation;
use crate::output::FileNames;
use crate::{Error, ErrorCode, Result};

/// The vertices that some face uses. Importers drop the others, and a cache that still had them would not play.
struct Points {
    vertices: Vec<usize>,
    /// Where each point's value lands in a deformed frame.
    slots: Vec<u32>,
    /// For each vertex of the mesh, its number in the OBJ, from 1.
    numbers: Vec<u32>,
}

pub fn recipes(plan: &Plan, memory: &mut Reservation) -> Result<Vec<Recipe>> {
    if plan.mesh.faces.is_empty() {
        return Err(Error::new(
            ErrorCode::DoesNotFit,
            "`format` pc2 needs faces, and there are none; use `format` json or raw",
        ));
    }
    // The three lists of `Points`, and the rest pose.
    memory.add(plan.mesh.vertex_count(), size_of::<(usize, u32, u32, [f32; 3])>(), "the points")?;
    let mut numbers = vec![0; plan.mesh.vertex_count()];
    plan.mesh.faces.as_flattened().iter().for_each(|&vertex| numbers[vertex as usize] = 1);
    let vertices: Vec<_> = (0..numbers.len()).filter(|&vertex| numbers[vertex] > 0).collect();
    vertices.iter().zip(1..).for_each(|(&vertex, number)| numbers[vertex] = number);
    let points = Arc::new(Points {
        slots: vertices.iter().map(|&vertex| plan.positions.slots[vertex]).collect(),
        vertices,
        numbers,
    });

    let (mut names, for_mesh) = (FileNames::default(), Arc::clone(&points));
    let caches = plan.timeline.spans.iter().map(|span| {
        let (points, frames) = (Arc::clone(&points), span.frames.clone());
        Recipe::new(format!("{}.pc2", names.stem_for(&span.name)), move |_| cache(Arc::clone(&points), frames.clone()))
    });
    Ok(std::iter::once(Recipe::new("mesh.obj".into(), move |plan| obj(plan, &for_mesh))).chain(caches).collect())
}

/// The rest pose, with each vertex's colour after its position.
fn obj<'a>(plan: &'a Plan, points: &Arc<Points>) -> Script<'a> {
    let (mut script, count, with_uvs) = (Script::default(), points.vertices.len(), plan.options.uvs);
    script.tail.push("o mesh\n");
    let (own, rest) = (Arc::clone(points), OnceLock::new());
    script.items(count, 6.0 * FLOAT_BYTES + if with_uvs { 2.0 * FLOAT_BYTES } else { 0.0 }, move |oven, out, range| {
        let rest = rest.get_or_init(|| oven.rest(&plan.positions));
        let mut line = |tag: &str, numbers: &[f32]| {
            out.push(tag);
            for &number in numbers {
                out.float(number);
                out.replace_last(b' ');
            }
            out.replace_last(b'\n');
        };
        for &vertex in &own.vertices[range] {
            line("v ", [rest[vertex], plan.mesh.colors[vertex].map(|byte| f32::from(byte) / 255.0)].as_flattened());
            if with_uvs {
                let [u, v] = plan.mesh.uv(&plan.model, vertex);
                line("vt ", &[u, 1.0 - v]);
            }
        }
    });
    let (own, corner_bytes) = (Arc::clone(points), integer_bytes(1.0, count as f64) * if with_uvs { 2.0 } else { 1.0 });
    script.items(plan.mesh.faces.len(), 2.0 + 3.0 * corner_bytes, move |_, out, range| {
        for [a, b, c] in plan.mesh.faces[range].iter().map(|face| face.map(|vertex| own.numbers[vertex as usize])) {
            // A buffer takes every byte.
            let _ = if with_uvs { writeln!(out, "f {a}/{a} {b}/{b} {c}/{c}") } else { writeln!(out, "f {a} {b} {c}") };
        }
    });
    script
}

fn cache<'a>(points: Arc<Points>, frames: Range<usize>) -> Script<'a> {
    let (mut script, version, start, frames_per_sample) = (Script::default(), 1_i32, 0.0_f32, 1.0_f32);
    script.tail.push("POINTCACHE2\0");
    let (point_count, sample_count) = (points.slots.len() as i32, frames.len() as i32);
    let header = [
        version.to_le_bytes(),
        point_count.to_le_bytes(),
        start.to_le_bytes(),
        frames_per_sample.to_le_bytes(),
        sample_count.to_le_bytes(),
    ];
    script.tail.push(header.as_flattened());
    script.frames(frames, size_of::<[f32; 3]>() * points.slots.len(), move |oven, out, frame| {
        let vectors = oven.doubles(&oven.plan().positions, Some(frame));
        let axes = [0, 1, 2].map(|axis| vectors.axis(axis));
        out.binary(&points.slots, |&slot| {
            bytemuck::cast::<_, [u8; 12]>(axes.map(|values| (values[slot as usize] as f32).to_le_bytes()))
        });
    });
    script
}
