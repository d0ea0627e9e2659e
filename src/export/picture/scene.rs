//! Draws frames of a bake: lit, with depth, alpha and culling.

use glam::{Vec3, Vec4};

use super::canvas::{BACKGROUND, Canvas};
use super::framing::{self, Framing};
use crate::bake::{ALL_AXES, Baked, Bounds, FrameSampler};
use crate::budget::Reservation;
use crate::parallel::{self, FreeList};
use crate::render::camera::{self, Camera};
use crate::render::{Corner, Rgb, Samples, Triangle, blend};
use crate::{Budget, Result, View};

/// The unit vector towards the light, which the camera sees at the upper left and in front.
const LIGHT: Vec3 = Vec3::new(-0.36, -0.48, 0.8);
/// The part of its colour that a face shows without the light.
const AMBIENT: f32 = 0.55;
/// Up to so many pixels in all, a pixel has 3 × 3 samples. Past that it has 2 × 2.
const FINELY_SAMPLED_PIXELS: usize = 4_000_000;

/// How a picture is taken.
#[derive(Clone, Copy)]
pub struct Shot {
    /// Output units per glTF unit.
    pub scale: f64,
    pub view: View,
    /// The side of one frame, in pixels.
    pub side: usize,
}

pub struct Scene<'a> {
    baked: &'a Baked,
    shot: Shot,
    camera: Camera,
    framing: Framing,
    /// The text that follows each label.
    remark: String,
    samples_per_pixel: usize,
    renderers: FreeList<Renderer<'a>>,
    budget: &'a Budget,
    /// How many frames may be drawn at once.
    pub ahead: usize,
    _memory: Reservation,
}

/// One thread's buffers.
struct Renderer<'a> {
    frames: FrameSampler<'a>,
    corners: Vec<Corner>,
    blended: Vec<BlendedFace>,
    samples: Samples,
}

struct BlendedFace {
    depth: f32,
    triangle: Triangle,
    colors: [Vec4; 3],
}

impl<'a> Scene<'a> {
    /// The camera fits all of `frames`. Each task draws on a canvas of `columns` frames.
    pub fn new(baked: &'a Baked, shot: Shot, frames: &[usize], columns: usize, budget: &'a Budget) -> Result<Self> {
        let plan = &baked.plan;
        let samples_per_pixel = if frames.len() * shot.side.pow(2) <= FINELY_SAMPLED_PIXELS { 3 } else { 2 };
        let side = shot.side * samples_per_pixel;
        let steps = frames.len() as u64 * (plan.mesh.vertex_count() + plan.mesh.faces.len() + side * side) as u64;
        budget.spend(steps, "drawing the frames", "lower `size`, or choose with `clip`")?;

        let blended_faces = if plan.model.has_alpha() { plan.mesh.faces.len() } else { 0 };
        let task_bytes = plan.scratch_bytes::<i32>()
            + plan.mesh.vertex_count() * size_of::<Corner>()
            + blended_faces * size_of::<BlendedFace>()
            + side * side * Samples::BYTES_EACH
            + columns * shot.side.pow(2) * size_of::<u32>();
        let ahead = parallel::ahead_for(task_bytes);
        let memory = budget.reserve(parallel::LEAST_AHEAD, task_bytes, "drawing the frames")?;

        let rotation = camera::rotation(shot.view);
        let part_bounds = framing::part_bounds(baked, shot.scale, rotation, frames, ahead, budget)?;
        let framing = Framing::new(plan, &part_bounds);
        let Bounds { min, max } = framing.bounds.or_origin();
        Ok(Self {
            baked,
            shot,
            camera: Camera::fitting(rotation, min, max, side),
            remark: framing.remark(plan),
            framing,
            samples_per_pixel,
            renderers: FreeList::default(),
            budget,
            ahead,
            _memory: memory,
        })
    }

    /// Draws each of `frames` in the next column of a new canvas.
    pub fn draw(&self, frames: &[usize], columns: usize, label: &str) -> Result<Canvas> {
        let mut renderer = self.renderers.take().unwrap_or_else(|| Renderer {
            frames: FrameSampler::new(self.baked),
            corners: Vec::new(),
            blended: Vec::new(),
            samples: Samples::new(self.shot.side, self.samples_per_pixel, BACKGROUND),
        });
        let mut canvas = Canvas::new(columns, self.shot.side, &format!("{label}{}", self.remark));
        for (column, &frame) in frames.iter().enumerate() {
            self.render(frame, &mut renderer)?;
            renderer.samples.resolve(canvas.frame_rows(column, self.shot.side));
        }
        self.renderers.put_back(renderer);
        Ok(canvas)
    }

    fn render(&self, frame: usize, renderer: &mut Renderer) -> Result<()> {
        let plan = &self.baked.plan;
        let Renderer { frames, corners, blended, samples } = renderer;
        let deformed = frames.integers(&plan.positions, frame, ALL_AXES, self.shot.scale);
        corners.clear();
        corners.extend(deformed.vertices().map(|position| Corner::new(self.camera.project(position))));

        let mut work = Work { steps: 0, budget: self.budget };
        for (part, ranges) in plan.mesh.ranges.iter().enumerate() {
            if self.framing.is_oversize[part] {
                continue;
            }
            let is_double_sided = plan.model.geometry_of(part).material.double_sided;
            for face in ranges.faces.clone() {
                let corners = plan.mesh.faces[face].map(|vertex| &corners[vertex as usize]);
                let side = self.shot.side * self.samples_per_pixel;
                let Some(triangle) = Triangle::new(corners, is_double_sided, side) else { continue };
                work.add(triangle.steps())?;
                let positions = corners.map(|corner| corner.position);
                let colors = self.lit_colors(face, positions);
                if colors.iter().all(|color| color.w == 255.0) {
                    samples.draw_opaque(&triangle, |weights| interpolate(colors, weights).0);
                } else {
                    blended.push(BlendedFace { depth: positions.iter().map(|at| at.z).sum(), triangle, colors });
                }
            }
        }
        work.spend()?;
        blended.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        for face in blended.drain(..) {
            self.budget.check_cancelled()?;
            samples.draw_blended(&face.triangle, |weights, under| {
                let (color, alpha) = interpolate(face.colors, weights);
                blend(under, color, alpha)
            });
        }
        Ok(())
    }

    /// The colours of a face's corners, from 0 to 255, under a light that falls on its visible side.
    #[inline]
    fn lit_colors(&self, face: usize, [a, b, c]: [Vec3; 3]) -> [Vec4; 3] {
        let mesh = &self.baked.plan.mesh;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let lit = AMBIENT + (1.0 - AMBIENT) * (normal.dot(LIGHT) * normal.z.signum()).max(0.0);
        let colors = match mesh.face_colors.rgb.is_empty() {
            true => mesh.faces[face].map(|vertex| mesh.colors.rgba(vertex as usize)),
            false => [mesh.face_colors.rgba(face); 3],
        };
        colors.map(|color| Vec4::from(color.map(f32::from)) * Vec3::splat(lit).extend(1.0))
    }
}

/// The colour and the alpha inside a face. The weights may sum to a little less than 1, so the first corner takes the rest.
#[inline]
fn interpolate([a, b, c]: [Vec4; 3], weights: Vec3) -> (Rgb, u8) {
    let mixed = a + (b - a) * weights.y + (c - a) * weights.z;
    let [red, green, blue, alpha] = (mixed + 0.5).to_array().map(|channel| channel as u8);
    ([red, green, blue], alpha)
}

/// A few faces can cover the picture many times over, so samples count as work. This gathers the steps, to spend them seldom.
struct Work<'a> {
    steps: u64,
    budget: &'a Budget,
}

impl Work<'_> {
    const STEPS_AT_ONCE: u64 = 1 << 20;

    #[inline]
    fn add(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps < Self::STEPS_AT_ONCE { Ok(()) } else { self.spend() }
    }

    fn spend(&mut self) -> Result<()> {
        self.budget.spend(std::mem::take(&mut self.steps), "drawing the faces", "lower `size`, or choose with `clip`")
    }
}
