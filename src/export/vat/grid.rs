//! Where each vertex's texels lie.

use std::ops::Range;

use crate::bake::{ClipRange, Plan};
use crate::export::engine::LONGEST_SIDE;
use crate::export::write::exr::{Precision, Shape};
use crate::{Error, ErrorCode, Result};

const USUAL_WIDTH: usize = 8192;
/// The most frames that rounding and a loop's closing frame add to a clip.
const EXTRA_FRAMES_PER_CLIP: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct GridOptions {
    pub normals: bool,
    pub max_width: Option<usize>,
}

/// The texture's layout. Vertices fill rows from the last to the first, in blocks of one row a frame. Normals follow.
#[derive(Clone, Copy)]
pub struct Grid {
    pub vertices: usize,
    pub frames: usize,
    pub width: usize,
    pub has_normals: bool,
}

impl Grid {
    /// Chooses a width at which the frames of `range` fit. The plan must have vertices.
    pub fn new(plan: &Plan, range: &ClipRange, options: GridOptions) -> Result<Self> {
        let vertices = plan.mesh.vertex_count();
        let frames = range.frames.len();
        let of_width = |most: usize| Self { vertices, frames, width: vertices.min(most), has_normals: options.normals };
        let widest = of_width(options.max_width.unwrap_or(LONGEST_SIDE));
        let usual = of_width(options.max_width.unwrap_or(USUAL_WIDTH));
        let fitting = [usual, widest].into_iter().find(|grid| grid.height() <= LONGEST_SIDE);
        fitting.ok_or_else(|| widest.too_tall(plan, range))
    }

    pub fn shape(self, precision: Precision) -> Shape {
        Shape { width: self.width, height: self.height(), has_alpha: false, precision }
    }

    fn too_tall(self, plan: &Plan, range: &ClipRange) -> Error {
        let most_frames = LONGEST_SIDE / self.bands();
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
             {most_frames} frames; {slower}make it smaller with `clip`, `split`, `node`, `weld` or `max_faces`",
            self.height()
        );
        Error::new(ErrorCode::DoesNotFit, cause)
    }

    pub fn blocks(self) -> usize {
        self.vertices.div_ceil(self.width)
    }

    /// The number of bands: each block has one for its offsets, and may have one for its normals.
    fn bands(self) -> usize {
        self.blocks() * (1 + usize::from(self.has_normals))
    }

    pub fn height(self) -> usize {
        self.bands() * self.frames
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
