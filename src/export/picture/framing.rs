//! Decides what the camera must fit.

use glam::{DMat3, DVec3};

use crate::bake::{ALL_AXES, Baked, Bounds, Deformed, FrameSampler, Plan};
use crate::{Budget, Result, parallel};

/// The smallest parts that together have this share of the faces are the subject of the picture.
const SUBJECT_SHARE: f64 = 0.9;
/// A part is left out if the subject would be a speck beside it: a sky, or a collider that a clip blows up.
const OVERSIZE_RATIO: f64 = 50.0;
const FRAMES_PER_TASK: usize = 16;

pub struct Framing {
    /// The bounds of the parts that are drawn, after the camera's rotation.
    pub bounds: Bounds,
    /// For each part, whether it is too large to draw.
    pub is_oversize: Vec<bool>,
}

impl Framing {
    /// `bounds` has the bounds of each part, over all the frames of the picture.
    pub fn new(plan: &Plan, bounds: &[Bounds]) -> Self {
        let subject = subject_bounds(plan, bounds);
        let limit = OVERSIZE_RATIO * longest_side(subject);
        let is_oversize: Vec<_> =
            bounds.iter().map(|part| limit > 0.0 && longest_side(part.union(subject)) > limit).collect();
        let drawn = (0..bounds.len()).filter(|&part| !is_oversize[part]);
        let bounds = drawn.map(|part| bounds[part]).fold(Bounds::EMPTY, Bounds::union);
        Self { bounds, is_oversize }
    }

    /// What a label must add, so that nothing is left out in silence.
    pub fn remark(&self, plan: &Plan) -> String {
        let mut oversize = (0..self.is_oversize.len()).filter(|&part| self.is_oversize[part]);
        let Some(first) = oversize.next() else { return String::new() };
        let name = plan.model.names.nodes.name(plan.model.parts[first].node);
        match oversize.count() {
            0 => format!("   too large to draw: {name}"),
            more => format!("   too large to draw: {name} and {more} more"),
        }
    }
}

fn longest_side(bounds: Bounds) -> f64 {
    bounds.size().max_element()
}

fn subject_bounds(plan: &Plan, bounds: &[Bounds]) -> Bounds {
    let mut parts: Vec<_> = (0..bounds.len()).collect();
    parts.sort_by(|&a, &b| longest_side(bounds[a]).total_cmp(&longest_side(bounds[b])));
    let mut faces_wanted = plan.mesh.faces.len() as f64 * SUBJECT_SHARE;
    let mut subject = Bounds::EMPTY;
    for part in parts {
        if faces_wanted <= 0.0 {
            break;
        }
        subject = subject.union(bounds[part]);
        faces_wanted -= plan.mesh.ranges[part].faces.len() as f64;
    }
    subject
}

/// For each part, the bounds of the vertices that its faces use, over all of `frames`, after `rotation`.
pub fn part_bounds(
    baked: &Baked,
    scale: f64,
    rotation: DMat3,
    frames: &[usize],
    ahead: usize,
    budget: &Budget,
) -> Result<Vec<Bounds>> {
    let plan = &baked.plan;
    let slots: Vec<_> = (0..plan.mesh.ranges.len()).map(|part| slots_of_faces(plan, part)).collect();
    let measure = |frames: &[usize]| {
        let mut sampler = FrameSampler::new(baked);
        let mut parts = vec![Bounds::EMPTY; slots.len()];
        for &frame in frames {
            let deformed = sampler.integers(&plan.positions, frame, ALL_AXES, scale);
            for (bounds, slots) in parts.iter_mut().zip(&slots) {
                for position in (Deformed { slots, ..deformed }).vertices() {
                    *bounds = bounds.including(rotation * DVec3::from(position.map(f64::from)));
                }
            }
        }
        parts
    };
    let mut all = vec![Bounds::EMPTY; slots.len()];
    parallel::in_order(frames.chunks(FRAMES_PER_TASK), ahead, measure, |parts| {
        for (all, bounds) in all.iter_mut().zip(parts) {
            *all = all.union(bounds);
        }
        budget.check_cancelled()
    })?;
    Ok(all)
}

/// Where the deformer puts the vertices that a part's faces use, each once.
fn slots_of_faces(plan: &Plan, part: usize) -> Vec<u32> {
    let faces = &plan.mesh.faces[plan.mesh.ranges[part].faces.clone()];
    let mut slots: Vec<_> = faces.as_flattened().iter().map(|&vertex| plan.positions.slots[vertex as usize]).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}
