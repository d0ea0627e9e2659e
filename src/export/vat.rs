//! `vat`: a vertex animation texture in OpenVAT's layout, with its mesh and the ranges that decode it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use glam::Vec3;
use serde::Serialize;
use serde_json::json;

use super::json_script::{self, plain_number};
use super::script::Script;
use super::{Recipe, exr, json};
use crate::bake::{Attribute, Bounds, Deformer, Oven, Plan, Take};
use crate::budget::Reservation;
use crate::gltf::GlbWriter;
use crate::output::FileNames;
use crate::{Budget, Error, ErrorCode, Result};

const USUAL_WIDTH: usize = 8192;
const LONGEST_SIDE: usize = 16384;
/// For each of Blender's axes, which of ours it is, and with what sign: (x, −z, y).
const BLENDER_AXES: [(usize, f64); 3] = [(0, 1.0), (2, -1.0), (1, 1.0)];
/// The range of an axis on which nothing moves, in glTF units. A reader may divide by it.
const LEAST_RANGE: f32 = 1e-6;

/// Vertices fill rows from the last to the first, in blocks that are one row a frame high. Normals follow below.
#[derive(Clone, Copy)]
struct Grid {
    vertices: usize,
    frames: usize,
    width: usize,
}

impl Grid {
    fn new(plan: &Plan, take: &Take) -> Result<Self> {
        let (vertices, frames) = (plan.mesh.vertex_count(), take.frames.len());
        let grids = [USUAL_WIDTH, LONGEST_SIDE].map(|most| Self { vertices, frames, width: vertices.min(most) });
        let refuse = |cause: String| Error::new(ErrorCode::DoesNotFit, cause);
        if vertices == 0 {
            return Err(refuse("`format` vat needs vertices, and there are none; use `format` json or raw".into()));
        }
        grids.into_iter().find(|grid| grid.height() <= LONGEST_SIDE).ok_or_else(|| {
            let (room, spans) = (LONGEST_SIDE / (2 * grids[1].blocks()), &plan.timeline.spans[take.spans.clone()]);
            // Rounding and the closing frame add up to a frame and a half to each clip.
            let fps = (room as f64 - 1.5 * spans.len() as f64) / spans.iter().map(|span| span.duration()).sum::<f64>();
            let slower = if fps >= 0.01 { format!("set `fps` to {} or less, or ", (fps * 100.0).floor() / 100.0) } else { String::new() };
            refuse(format!(
                "{frames} frames of {vertices} vertices need a texture {} high, past {LONGEST_SIDE}, which holds {room} frames; \
                 {slower}make it smaller with `clip`, `split`, `node` or `weld`",
                grids[1].height()
            ))
        })
    }

    fn blocks(self) -> usize {
        self.vertices.div_ceil(self.width)
    }

    fn height(self) -> usize {
        2 * self.blocks() * self.frames
    }

    fn vertices_of(self, block: usize) -> Range<usize> {
        let end = self.vertices - block * self.width;
        end.saturating_sub(self.width)..end
    }

    /// The middle of a vertex's texel in the first frame.
    fn uv(self, vertex: usize) -> [f32; 2] {
        let from_end = self.vertices - 1 - vertex;
        let (column, row) = (from_end % self.width, from_end / self.width * self.frames);
        [(column as f32 + 0.5) / self.width as f32, (row as f32 + 0.5) / self.height() as f32]
    }
}

pub fn recipes(plan: &Plan, take: Take, name: &str, bands: &mut Bands, budget: &Budget) -> Result<Vec<Recipe>> {
    let (grid, for_texture, mesh_name) = (Grid::new(plan, &take)?, take.clone(), name.to_owned());
    let bands = bands.for_grid(plan, grid, budget)?;
    Ok(vec![
        Recipe::new(format!("{name}_vat.exr"), move |_| texture(&for_texture, grid, &bands)),
        Recipe::new(format!("{name}.glb"), move |plan| {
            let (mut script, name) = (Script::default(), mesh_name.clone());
            let bytes = 1500 + 52 * grid.vertices + 6 * plan.mesh.faces.len();
            script.items(1, bytes as f64, move |oven, out, _| out.push(mesh(plan, oven, grid, &name)));
            script
        }),
        Recipe::new(format!("{name}-remap_info.json"), move |plan| remap_info(plan, &take)),
    ])
}

/// The range of the offsets, in Blender's axes.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Remap {
    min: [f32; 3],
    max: [f32; 3],
    frames: usize,
}

impl Remap {
    fn of(plan: &Plan, take: &Take) -> Self {
        let Bounds { min, max } = plan.bounds(take.spans.clone());
        let ends = BLENDER_AXES.map(|(axis, sign)| [min[axis], max[axis]].map(|end| (sign * end) as f32 + 0.0));
        let min = ends.map(|[a, b]| a.min(b));
        let max = [0, 1, 2].map(|k| ends[k][0].max(ends[k][1]).max(min[k] + LEAST_RANGE).max(min[k].next_up()));
        Self { min, max, frames: take.frames.len() }
    }
}

/// One attribute of the vertices of one block: a row for each frame.
struct Band {
    attribute: Attribute,
    deformer: Deformer,
    /// The slot of each texel in a row.
    columns: Vec<u32>,
    /// For each channel and slot, what the texel is measured from.
    origins: [Vec<f64>; 3],
    _memory: Reservation,
}

impl Band {
    fn new(plan: &Plan, attribute: Attribute, vertices: Range<usize>, budget: &Budget) -> Result<Self> {
        let deformer = Deformer::new(plan, attribute, vertices, budget)?;
        let memory =
            budget.reserve(deformer.scratch_bytes::<f64>() + size_of_val(&deformer.slots[..]), 1, "the texture")?;
        let mut oven = Oven::new(plan);
        let rest = oven.doubles(&deformer, None);
        let origins = BLENDER_AXES.map(|(axis, _)| match attribute {
            Attribute::Position => rest.axis(axis).iter().map(|&value| f64::from(value as f32)).collect(),
            Attribute::Normal => vec![0.0; rest.axis(axis).len()],
        });
        Ok(Self {
            attribute,
            columns: deformer.slots.iter().rev().copied().collect(),
            deformer,
            origins,
            _memory: memory,
        })
    }
}

/// The bands of each width of texture. Under `split`, the clips share them.
#[derive(Default)]
pub struct Bands(HashMap<usize, Arc<[Band]>>);

impl Bands {
    fn for_grid(&mut self, plan: &Plan, grid: Grid, budget: &Budget) -> Result<Arc<[Band]>> {
        if let Some(bands) = self.0.get(&grid.width) {
            return Ok(Arc::clone(bands));
        }
        let mut bands = Vec::new();
        for attribute in [Attribute::Position, Attribute::Normal] {
            for block in 0..grid.blocks() {
                bands.push(Band::new(plan, attribute, grid.vertices_of(block), budget)?);
            }
        }
        Ok(Arc::clone(self.0.entry(grid.width).or_insert(bands.into())))
    }
}

fn texture<'a>(take: &Take, grid: Grid, bands: &Arc<[Band]>) -> Script<'a> {
    let mut script = Script::default();
    script.tail.push(exr::header(grid.width, grid.height()));
    for index in 0..bands.len() {
        let (take, bands, remap) = (take.clone(), Arc::clone(bands), OnceLock::new());
        script.frames(take.frames.clone(), exr::row_bytes(grid.width), move |oven, out, frame| {
            let band = &bands[index];
            let remap = remap.get_or_init(|| Remap::of(oven.plan(), &take));
            let vectors = oven.doubles(&band.deformer, Some(frame));
            exr::row(out, index * grid.frames + frame - take.frames.start, grid.width, &band.columns, |channel| {
                let (axis, sign) = BLENDER_AXES[channel];
                let low = f64::from(remap.min[channel]);
                let range = f64::from(remap.max[channel]) - low;
                let (gain, bias) = match band.attribute {
                    Attribute::Position => (sign / range, -low / range),
                    Attribute::Normal => (sign / 2.0, 0.5),
                };
                let values = vectors.axis(axis).iter().zip(&band.origins[channel]);
                values.map(|(value, origin)| (((value - origin) * gain + bias) as f32).clamp(0.0, 1.0)).collect()
            });
        });
    }
    script
}

/// The rest pose as one primitive.
fn mesh(plan: &Plan, oven: &mut Oven, grid: Grid, name: &str) -> Vec<u8> {
    const POINTS: u32 = 0;
    let (mut glb, vertices) = (GlbWriter::default(), 0..grid.vertices);
    let normals =
        oven.rest(&plan.normals).into_iter().map(|normal| Vec3::from(normal).normalize_or(Vec3::Y).to_array());
    let colors = plan.mesh.colors.iter().map(|color| color.map(crate::model::from_srgb_byte));
    let mut primitive = json!({"attributes": {
        "POSITION": glb.floats(&oven.rest(&plan.positions)),
        "NORMAL": glb.floats(&normals.collect::<Vec<_>>()),
        "COLOR_0": glb.floats(&colors.collect::<Vec<_>>()),
        "TEXCOORD_0": glb.floats(&vertices.clone().map(|vertex| plan.mesh.uv(&plan.model, vertex)).collect::<Vec<_>>()),
        "TEXCOORD_1": glb.floats(&vertices.map(|vertex| grid.uv(vertex)).collect::<Vec<_>>()),
    }});
    match plan.mesh.faces.as_flattened() {
        [] => primitive["mode"] = POINTS.into(),
        corners => primitive["indices"] = glb.indices(corners).into(),
    }
    primitive["material"] =
        glb.add("materials", json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}})).into();
    let mesh = glb.add("meshes", json!({"name": name, "primitives": [primitive]}));
    let node = glb.add("nodes", json!({"name": name, "mesh": mesh}));
    glb.json["scene"] = glb.add("scenes", json!({"nodes": [node]})).into();
    glb.finish()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Animation {
    start_frame: usize,
    end_frame: usize,
    framerate: serde_json::Value,
    looping: bool,
}

/// The clips by name, in order, with frames counted from 1.
struct Animations<'a>(&'a Plan, &'a Take);

impl Serialize for Animations<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(plan, take), mut names) = (self, FileNames::default());
        serializer.collect_map(plan.timeline.spans[take.spans.clone()].iter().filter(|span| span.clip.is_some()).map(
            |span| {
                let (start_frame, end_frame) =
                    (span.frames.start + 1 - take.frames.start, span.frames.end - take.frames.start);
                (
                    names.distinct(&span.name),
                    Animation {
                        start_frame,
                        end_frame,
                        framerate: plain_number(plan.options.fps),
                        looping: span.looped,
                    },
                )
            },
        ))
    }
}

fn remap_info<'a>(plan: &'a Plan, take: &Take) -> Script<'a> {
    json_script::document(plan.options.pretty, |document| {
        let own = take.clone();
        document.later("os-remap", 120.0, move |_, out, layout| layout.value(out, &Remap::of(plan, &own)));
        document.value("animations", &Animations(plan, take));
        json::root_motion(document, plan, take.frames.clone());
    })
}
