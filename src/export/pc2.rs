//! `pc2`: an OBJ mesh, and a point cache for each clip, as Blender's Mesh Cache modifier plays them.

use std::io::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::files::{self, ExportFile, ScriptedFile};
use super::write::buffer::Buffer;
use super::write::script::Script;
use super::write::{FLOAT_BYTES, integer_bytes};
use super::{ExportJob, Exporter, FormatInfo, Needs, Outline, Packaging, fit};
use crate::bake::{ALL_AXES, Plan};
use crate::budget::Reservation;
use crate::output::OldFile;
use crate::{Budget, Error, ErrorCode, Format, Result};

pub(super) const FORMAT: FormatInfo = FormatInfo {
    format: Format::Pc2,
    name: "pc2",
    options: &[&["uvs", "axes"]],
    exporter: |options| Box::new(Pc2 { uvs: options.uvs }),
    is_own,
};

const MESH_NAME: &str = "mesh.obj";
const MESH_START: &str = "o mesh\n";
const CACHE_MAGIC: &str = "POINTCACHE2\0";
/// Coordinates stay in glTF units.
const SCALE: f64 = 1.0;

/// Every program's point caches look alike, so a cache is known by the mesh beside it.
fn is_own(file: &OldFile) -> bool {
    is_mesh(file) || (file.head().bytes().starts_with(CACHE_MAGIC.as_bytes()) && file.is_beside(MESH_NAME, is_mesh))
}

/// The mesh has no comment at its start, as other programs' have, and a colour after each position.
fn is_mesh(file: &OldFile) -> bool {
    const WORDS_OF_A_VERTEX: usize = ["v", "x", "y", "z", "r", "g", "b"].len();
    let Some(vertices) = file.head().bytes().strip_prefix(MESH_START.as_bytes()) else { return false };
    let first_line = vertices.split(|&byte| byte == b'\n').next().unwrap_or_default();
    first_line.starts_with(b"v ") && first_line.split(|&byte| byte == b' ').count() == WORDS_OF_A_VERTEX
}

struct Pc2 {
    uvs: bool,
}

impl Exporter for Pc2 {
    fn needs(&self) -> Needs {
        Needs { uvs: self.uvs, ..Needs::default() }
    }

    fn packaging(&self) -> Packaging {
        Packaging::Bundle { is_leftover: Some(is_own) }
    }

    fn scale(&self, _: &Plan) -> Result<f64> {
        Ok(SCALE)
    }

    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>> {
        let points = Arc::new(Points::new(plan, job.budget)?);
        let mut files = vec![ExportFile::new(MESH_NAME, Obj { points: Arc::clone(&points), uvs: self.uvs })];
        for group in files::group_clips(plan, true, job.stem) {
            let cache = PointCache { points: Arc::clone(&points), frames: group.range.frames };
            files.push(ExportFile::new(group.stem + ".pc2", cache));
        }
        let size = files::total_size(&files, plan, job.budget)?;
        Ok(Outline::new(size, |baked| fit::check_floats(baked, SCALE, job.budget).map(|()| files)))
    }
}

/// The vertices that some face uses. Importers drop the others, and a cache that still had them would not play.
struct Points {
    vertices: Vec<usize>,
    /// Each point's slot in a deformed frame.
    slots: Vec<u32>,
    /// For each vertex of the mesh, its number in the OBJ, from 1.
    numbers: Vec<u32>,
    _memory: Reservation,
}

impl Points {
    fn new(plan: &Plan, budget: &Budget) -> Result<Self> {
        if plan.mesh.faces.is_empty() {
            let cause = "`format` pc2 needs faces, and there are none; use `format` json or raw";
            return Err(Error::new(ErrorCode::DoesNotFit, cause));
        }
        let vertex_count = plan.mesh.vertex_count();
        // The three lists, and the rest pose while the OBJ is written.
        let memory = budget.reserve(vertex_count, size_of::<(usize, u32, u32, [f32; 3])>(), "the points")?;
        let mut is_used = vec![false; vertex_count];
        for &vertex in plan.mesh.faces.as_flattened() {
            is_used[vertex as usize] = true;
        }
        let vertices: Vec<_> = (0..vertex_count).filter(|&vertex| is_used[vertex]).collect();
        let mut numbers = vec![0; vertex_count];
        for (&vertex, number) in vertices.iter().zip(1..) {
            numbers[vertex] = number;
        }
        let slots = vertices.iter().map(|&vertex| plan.positions.slots[vertex]).collect();
        Ok(Self { vertices, slots, numbers, _memory: memory })
    }
}

/// The rest pose, with each vertex's colour after its position.
struct Obj {
    points: Arc<Points>,
    uvs: bool,
}

impl ScriptedFile for Obj {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        let Points { vertices, numbers, .. } = &*self.points;
        let mut script = Script::default();
        script.tail.push(MESH_START);

        let rest = OnceLock::new();
        let floats_per_point = if self.uvs { 8.0 } else { 6.0 };
        script.items(vertices.len(), floats_per_point * FLOAT_BYTES, move |sampler, out, points| {
            let rest = rest.get_or_init(|| sampler.rest(&plan.positions, SCALE));
            for &vertex in &vertices[points] {
                let color = plan.mesh.colors.rgb[vertex].map(|byte| f32::from(byte) / 255.0);
                write_line(out, "v ", [rest[vertex], color].as_flattened());
                if self.uvs {
                    let [u, v] = plan.uv(vertex);
                    write_line(out, "vt ", &[u, 1.0 - v]);
                }
            }
        });

        let numbers_per_face = if self.uvs { 6.0 } else { 3.0 };
        let face_bytes = "f ".len() as f64 + numbers_per_face * integer_bytes(1.0, vertices.len() as f64);
        script.items(plan.mesh.faces.len(), face_bytes, move |_, out, faces| {
            for face in &plan.mesh.faces[faces] {
                let [a, b, c] = face.map(|vertex| numbers[vertex as usize]);
                let written =
                    if self.uvs { writeln!(out, "f {a}/{a} {b}/{b} {c}/{c}") } else { writeln!(out, "f {a} {b} {c}") };
                // A buffer takes every byte.
                written.unwrap_or(());
            }
        });
        script
    }
}

fn write_line(out: &mut Buffer, keyword: &str, numbers: &[f32]) {
    out.push(keyword);
    for &number in numbers {
        out.float(number);
        out.replace_last(b' ');
    }
    out.replace_last(b'\n');
}

struct PointCache {
    points: Arc<Points>,
    frames: Range<usize>,
}

impl ScriptedFile for PointCache {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        const VERSION: i32 = 1;
        const START_FRAME: f32 = 0.0;
        const FRAMES_PER_SAMPLE: f32 = 1.0;
        let slots = &self.points.slots;
        let frames = self.frames.clone();
        let mut script = Script::default();
        script.tail.push(CACHE_MAGIC);
        script.tail.push(VERSION.to_le_bytes());
        script.tail.push((slots.len() as i32).to_le_bytes());
        script.tail.push(START_FRAME.to_le_bytes());
        script.tail.push(FRAMES_PER_SAMPLE.to_le_bytes());
        script.tail.push((frames.len() as i32).to_le_bytes());
        script.frames(frames, size_of::<[f32; 3]>() * slots.len(), move |sampler, out, frame| {
            let deformed = sampler.doubles(&plan.positions, Some(frame), ALL_AXES, SCALE);
            let axes = [0, 1, 2].map(|axis| deformed.vectors.axis(axis));
            out.little_endian(slots, |&slot| axes.map(|values| values[slot as usize] as f32));
        });
        script
    }
}
