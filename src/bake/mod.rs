//! A model and options become a plan, which gives any frame on demand.

mod axes;
mod bounds;
mod deform;
mod layout;
mod mesh;
mod options;
mod oven;
mod remap;
mod rig;
mod root_motion;
mod skeleton;
mod survey;
mod timeline;

use std::ops::Range;

use glam::DVec3;

pub use axes::Axes;
pub use bounds::Bounds;
pub use deform::{Deformer, Vectors};
pub use layout::Attribute;
pub use mesh::Mesh;
pub use options::{BakeOptions, ColorSpace, Format};
pub use oven::{ALL_AXES, Integers, Oven};
pub use rig::{Rig, Rows};

pub use skeleton::rotation_key;
pub use timeline::{Span, Timeline};

use crate::model::{Choice, Detail, Model};
use crate::{Budget, Error, ErrorCode, Result, Source};
use survey::Survey;

/// The scale of a model that has no extent.
const SCALE_OF_A_POINT: f64 = 128.0;
/// A model is flat if its height is less than this part of its longest extent.
const FLAT_RATIO: f64 = 1e-3;

/// Everything about a bake but its frames.
pub struct Plan {
    pub options: BakeOptions,
    pub model: Model,
    pub timeline: Timeline,
    pub rig: Rig,
    pub mesh: Mesh,
    pub positions: Deformer,
    pub normals: Deformer,
    /// Output units per glTF unit. It is exactly the f32 that the document states.
    pub scale: f64,
    /// The rest pose's bounds, in glTF units along the output's axes.
    pub rest_bounds: Bounds,
    survey: Survey,
}

impl Plan {
    /// Loads the model and lays the bake out. No frame is evaluated before [`Plan::survey`].
    pub fn new(source: &Source, options: &BakeOptions, with_texels: bool, budget: &Budget) -> Result<Self> {
        let model = Model::load(source, &choice(options), detail(options, with_texels), budget)?;
        let timeline = Timeline::new(&model, options, budget)?;
        let rig = Rig::new(&model, &timeline, options, budget)?;
        let mesh = Mesh::new(&model, options, budget)?;
        let mut plan = Self {
            options: options.clone(),
            model,
            timeline,
            rig,
            mesh,
            positions: Deformer::default(),
            normals: Deformer::default(),
            scale: 1.0,
            rest_bounds: Bounds::EMPTY,
            survey: Survey::default(),
        };
        let all = 0..plan.mesh.vertex_count();
        plan.positions = Deformer::new(&plan, Attribute::Position, all.clone(), budget)?;
        if options.writes_normals() {
            plan.normals = Deformer::new(&plan, Attribute::Normal, all, budget)?;
        }
        let _scratch = budget.reserve(plan.positions.scratch_bytes::<f64>(), 1, "the rest pose")?;
        plan.rest_bounds = Bounds::of(&Oven::new(&plan).doubles(&plan.positions, None).lanes);
        plan.scale = plan.choose_scale()?;
        Ok(plan)
    }

    fn choose_scale(&self) -> Result<f64> {
        if !self.options.format.is_quantized() {
            return Ok(1.0);
        }
        let size = if self.options.densest { self.stored_size() } else { self.size() };
        let height = if size.y < size.max_element() * FLAT_RATIO { size.max_element() } else { size.y };
        let wanted = match (self.options.scale, self.options.target) {
            (Some(scale), _) => scale,
            _ if height == 0.0 => SCALE_OF_A_POINT,
            (None, target) => target.unwrap_or(options::DEFAULT_TARGET) / height,
        };
        if !(wanted as f32).is_normal() {
            let cause = format!("a scale of {wanted:e} is past what a float holds; give another `target` or `scale`");
            return Err(Error::new(ErrorCode::DoesNotFit, cause));
        }
        Ok(f64::from(wanted as f32))
    }

    /// The rest pose's extents, in glTF's units and axes.
    pub fn size(&self) -> DVec3 {
        (self.options.axes.matrix().transpose() * self.rest_bounds.size()).abs()
    }

    fn stored_size(&self) -> DVec3 {
        let points = self.model.geometries.iter().flat_map(|geometry| &geometry.positions.base);
        points.fold(Bounds::EMPTY, |bounds, &point| bounds.including(point.map(f64::from).into())).size()
    }

    /// The bytes that one thread needs to make frames.
    pub fn scratch_bytes(&self) -> usize {
        let of_attribute = |deformer: &Deformer| match self.options.format.is_quantized() {
            true => deformer.scratch_bytes::<i32>(),
            false => deformer.scratch_bytes::<f64>(),
        };
        self.rig.scratch_bytes() + of_attribute(&self.positions).max(of_attribute(&self.normals))
    }

    /// The frames of some of the timeline's spans.
    pub fn take(&self, spans: Range<usize>) -> Take {
        let frames = self.timeline.spans[spans.start].frames.start..self.timeline.spans[spans.end - 1].frames.end;
        Take { spans, frames }
    }
}

/// What goes into one document: every clip, or under `split` one of them.
#[derive(Clone)]
pub struct Take {
    pub spans: Range<usize>,
    pub frames: Range<usize>,
}

fn choice(options: &BakeOptions) -> Choice<'_> {
    Choice {
        scene: options.scene.as_deref(),
        clips: &options.clip,
        nodes: &options.node,
        excluded: &options.exclude,
        is_in_batch: options.in_batch,
        densest: options.densest,
    }
}

fn detail(options: &BakeOptions, texels: bool) -> Detail {
    Detail { normals: options.writes_normals(), uvs: options.writes_uvs(), face_colors: options.face_colors, texels }
}
