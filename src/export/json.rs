//! The JSON document.

use std::ops::Range;

use super::buffer::Buffer;
use super::entries::LongestNames;
use super::json_script::{self, Object, plain_number};
use super::{Recipe, entries, skin_block};
use crate::bake::{ALL_AXES, Attribute, Bounds, Integers, Oven, Plan, Take};

const COLOR_BYTES: f64 = 3.7;
const NORMAL_BYTES: f64 = 3.5;
pub const FLOAT_BYTES: f64 = 10.0;

/// Whether the arrays with an entry for each frame and vertex or joint are in the document, or in binary files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bulk {
    Inside,
    Apart,
}

pub fn recipe(name: String, take: Take, names: LongestNames) -> Recipe {
    Recipe::new(name, move |plan| {
        json_script::document(plan.options.pretty, |document| members(document, plan, &take, Bulk::Inside, names))
    })
}

pub fn members<'a>(document: &mut Object<'a>, plan: &'a Plan, take: &Take, bulk: Bulk, names: LongestNames) {
    let (options, mesh) = (&plan.options, &plan.mesh);
    if bulk == Bulk::Inside {
        frames(document, plan, take.frames.clone());
    }
    document.object("faces", |object| faces(object, plan, ["a", "b", "c"]));
    document.object("vcol", |object| colors(object, &mesh.colors, ["r", "g", "b"]));
    if options.face_colors {
        document.object("fcol", |object| colors(object, &mesh.face_colors, ["r", "g", "b"]));
    }
    if options.uvs {
        document.object("uv", |object| uvs(object, plan));
    }
    if options.legacy {
        legacy_arrays(document, plan, take.frames.clone(), bulk);
    }
    document.value("fps", &plain_number(options.fps));
    entries::clips(document, plan, take);
    document.value("qscale", &(plan.scale as f32));
    root_motion(document, plan, take.frames.clone());
    if skin_block::is_written(plan) {
        document.object("skin", |skin| skin_block::members(skin, plan, take.frames.clone(), bulk, names.joint));
    }
    entries::parts(document, plan, names.part);
    if !plan.model.warnings.is_empty() {
        document.value("warnings", &plan.model.warnings);
    }
}

/// About how long an integer and its comma are, if they spread evenly from `low` to `high`.
pub fn integer_bytes(low: f64, high: f64) -> f64 {
    let lengths = (0..16)
        .map(|step| itoa::Buffer::new().format((low + (high - low) * (f64::from(step) + 0.5) / 16.0) as i32).len());
    1.0 + lengths.sum::<usize>() as f64 / 16.0
}

/// About how long one axis of a frame is, going by the rest pose.
fn axis_bytes(plan: &Plan, axis: usize) -> f64 {
    let Bounds { min, max } = plan.rest_bounds.or_origin();
    2.0 + plan.mesh.vertex_count() as f64 * integer_bytes(min[axis] * plan.scale, max[axis] * plan.scale)
}

/// Not inlined, so that the hottest loop of a bake exists once and has all the registers to itself.
#[inline(never)]
fn write_axis(out: &mut Buffer, frame: &Integers, axis: usize) {
    let values = frame.values.axis(axis);
    out.push("[");
    if frame.values.fits_i16[axis] {
        out.short_integers(frame.slots, |&slot| values[slot as usize] as i16);
    } else {
        out.integers(frame.slots, |&slot| values[slot as usize]);
    }
    out.close("]");
}

fn frames<'a>(document: &mut Object<'a>, plan: &'a Plan, frames: Range<usize>) {
    let all = [(Attribute::Position, ["vx", "vy", "vz"]), (Attribute::Normal, ["nx", "ny", "nz"])];
    let (count, key_bytes) =
        (1 + usize::from(plan.options.normals), 6.0 + document.layout.inner().inner().break_bytes());
    let normal_bytes = if plan.options.normals { 3.0 * NORMAL_BYTES * plan.mesh.vertex_count() as f64 } else { 0.0 };
    let bytes =
        ALL_AXES.map(|axis| axis_bytes(plan, axis)).sum::<f64>() + normal_bytes + 3.0 * count as f64 * key_bytes;
    document.lines("frames", frames, bytes, move |oven, out, frame, layout| {
        out.push("{");
        for (attribute, names) in &all[..count] {
            let integers = oven.integers(*attribute, frame, ALL_AXES);
            for (axis, name) in names.iter().enumerate() {
                layout.inner().key(out, name);
                write_axis(out, &integers, axis);
                out.push(",");
            }
        }
        layout.close(out, "}");
    });
}

fn faces<'a>(object: &mut Object<'a>, plan: &'a Plan, names: [&str; 3]) {
    let bytes = integer_bytes(0.0, plan.mesh.vertex_count() as f64);
    for (corner, name) in names.into_iter().enumerate() {
        object.integers(name, &plan.mesh.faces, bytes, move |face| face[corner] as i32);
    }
}

fn colors<'a>(object: &mut Object<'a>, colors: &'a [[u8; 3]], names: [&str; 3]) {
    for (channel, name) in names.into_iter().enumerate() {
        object.integers(name, colors, COLOR_BYTES, move |color| color[channel].into());
    }
}

fn uvs<'a>(object: &mut Object<'a>, plan: &'a Plan) {
    for (axis, name) in ["u", "v"].into_iter().enumerate() {
        object.line(name, plan.mesh.vertex_count(), FLOAT_BYTES, move |_, out, vertices| {
            vertices.for_each(|vertex| out.float(plan.mesh.uv(&plan.model, vertex)[axis]));
        });
    }
}

/// Deforming an axis again is cheaper than keeping its text, and needs no memory.
fn legacy_arrays<'a>(document: &mut Object<'a>, plan: &'a Plan, frames: Range<usize>, bulk: Bulk) {
    let write = |oven: &mut Oven, out: &mut Buffer, frame, axis| {
        write_axis(out, &oven.integers(Attribute::Position, frame, axis..axis + 1), axis)
    };
    for (axis, name) in ["baseX", "baseY", "baseZ"].into_iter().enumerate() {
        document.later(name, axis_bytes(plan, axis), move |oven, out, _| write(oven, out, frames.start, axis));
    }
    for (axis, name) in ["framesX", "framesY", "framesZ"].into_iter().enumerate().filter(|_| bulk == Bulk::Inside) {
        document.lines(name, frames.clone(), axis_bytes(plan, axis), move |oven, out, frame, _| {
            write(oven, out, frame, axis)
        });
    }
    faces(document, plan, ["faceA", "faceB", "faceC"]);
    colors(document, &plan.mesh.colors, ["vR", "vG", "vB"]);
}

pub fn root_motion<'a>(document: &mut Object<'a>, plan: &'a Plan, frames: Range<usize>) {
    if plan.options.root_motion.is_none() {
        return;
    }
    document.object("rootMotion", |object| {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            object.line(name, frames.len(), FLOAT_BYTES, move |oven, out, items| {
                for travel in items.map(|item| oven.travel(frames.start + item)[axis]) {
                    match plan.options.format.is_quantized() {
                        true => out.integers(&[travel], |travel| travel.round_ties_even() as i32),
                        false => out.float(travel as f32),
                    }
                }
            });
        }
    });
}
