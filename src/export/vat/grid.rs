//! Where each vertex's texels lie.

use std::ops::Range;

use crate::bake::{ClipRange, Plan};
use crate::{Error, ErrorCode, Result};

const USUAL_WIDTH: usize = 8192;
const LONGEST_SIDE: usize = 16384;
/// Rounding and the closing frame add up to so many frames to each clip.
const EXTRA_FRAMES_PER_CLIP: f64 = 1.5;

/// Vertices fill rows from the last to the first, in blocks that are one row a frame high. Normals follow below.
#[derive(Clone, Copy)]
pub struct Grid {
    pub vertices: usize,
    pub frames: usize,
    pub width: usize,
}

impl Grid {
    pub fn new(plan: &Plan, range: &ClipRange) -> Result<Self> {
        let vertices = plan.mesh.vertex_count();
        if vertices == 0 {
            let cause = "`format` vat needs vertices, and there are none; use `format` json or raw";
            return Err(Error::new(ErrorCode::DoesNotFit, cause));
        }
        let of_width = |most: usize| Self { vertices, frames: range.frames.len(), width: vertices.min(most) };
        let fitting = [USUAL_WIDTH, LONGEST_SIDE].map(of_width).into_iter().find(|grid| grid.height() <= LONGEST_SIDE);
        fitting.ok_or_else(|| of_width(LONGEST_SIDE).too_tall(plan, range))
    }

    fn too_tall(self, plan: &Plan, range: &ClipRange) -> Error {
        let most_frames = LONGEST_SIDE / (2 * self.blocks());
        let clips = &plan.timeline.clips[range.clips.clone()];
        let seconds: f64 = clips.iter().map(|clip| clip.duration()).sum();
        let fps = (most_frames as f64 - EXTRA_FRAMES_PER_CLIP * clips.len() as f64) / seconds;
        let slower = match (fps * 100.0).floor() / 100.0 {
            fps if fps > 0.0 => format!("set `fps` to {fps} or less, or "),
            _ => String::new(),
        };
        let Self { frames, vertices, .. } = self;
        let cause = format!(
            "{frames} frames of {vertices} vertices need a texture {} high, past {LONGEST_SIDE}, which holds \
             {most_frames} frames; {slower}make it smaller with `clip`, `split`, `node` or `weld`",
            self.height()
        );
        Error::new(ErrorCode::DoesNotFit, cause)
    }

    pub fn blocks(self) -> usize {
        self.vertices.div_ceil(self.width)
    }

    pub fn height(self) -> usize {
        2 * self.blocks() * self.frames
    }

    pub fn vertices_of(self, block: usize) -> Range<usize> {
        let end = self.vertices - block * self.width;
        end.saturating_sub(self.width)..end
    }

    /// The middle of a vertex's texel in the first frame.
    pub fn uv(self, vertex: usize) -> [f32; 2] {
        let from_end = self.vertices - 1 - vertex;
        let column = from_end % self.width;
        let row = from_end / self.width * self.frames;
        [(column as f32 + 0.5) / self.width as f32, (row as f32 + 0.5) / self.height() as f32]
    }
}
