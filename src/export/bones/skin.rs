//! Which joints the texture has, and each vertex's weights for them.

use glam::{DVec3, Vec3};

use crate::bake::{Baked, Bounds, FrameSampler, LARGEST_FLOAT, Plan};
use crate::budget::Reservation;
use crate::export::engine::LONGEST_SIDE;
use crate::model::Attribute;
use crate::{Budget, Error, ErrorCode, Result};

/// The influences in one of glTF's `JOINTS_n` and `WEIGHTS_n`.
pub const SLOTS_PER_SET: usize = 4;
/// Engines read no more than two sets.
const MOST_SLOTS: usize = 2 * SLOTS_PER_SET;
/// A joint takes four texels, and the texture has one joint to spare.
const MOST_JOINTS: usize = LONGEST_SIDE / 4 - 1;
/// A morph weight that is off its rest value by less than this is an exporter's noise.
const WEIGHT_NOISE: f64 = 1e-4;

pub struct Skin {
    /// The rig's joints that move a vertex, in rising order. In the texture, the sockets follow them.
    pub joints: Vec<usize>,
    /// How many sets of joints and weights a vertex needs.
    pub sets: usize,
    _memory: Reservation,
}

/// One joint's influence on a vertex.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    /// An index into [`Skin::joints`].
    pub joint: u16,
    pub weight: f32,
}

impl Skin {
    pub fn new(plan: &Plan, budget: &Budget) -> Result<Self> {
        let memory = budget.reserve(plan.rig.joints.len(), size_of::<(usize, bool)>(), "the joints")?;
        let mut is_used = vec![false; plan.rig.joints.len()];
        let mut most_slots = 1;
        for vertex in 0..plan.mesh.vertex_count() {
            let count = plan.influences(vertex).inspect(|influence| is_used[influence.joint] = true).count();
            if count > MOST_SLOTS {
                let refusal = use_vat(format!("a vertex has {count} joints, and `format` bones holds {MOST_SLOTS}"));
                return Err(refusal.at(&plan.source_of(vertex).0.place));
            }
            most_slots = most_slots.max(count);
        }
        let joints: Vec<_> = (0..is_used.len()).filter(|&joint| is_used[joint]).collect();
        let count = joints.len() + plan.rig.sockets.len();
        if count > MOST_JOINTS {
            return Err(use_vat(format!("there are {count} joints, and `format` bones holds {MOST_JOINTS}")));
        }
        Ok(Self { joints, sets: most_slots.div_ceil(SLOTS_PER_SET), _memory: memory })
    }

    /// The nodes of all the texture's joints, in its order.
    pub fn nodes<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = usize> + 'a {
        self.joints.iter().map(|&joint| plan.rig.joints[joint].node).chain(plan.rig.sockets.iter().copied())
    }

    /// A vertex's influences, the strongest first, with each joint once, and with weights whose sum as f32s is 1.
    pub fn slots(&self, plan: &Plan, vertex: usize) -> [Slot; MOST_SLOTS] {
        let mut slots = [Slot::default(); MOST_SLOTS];
        let mut used = 0;
        for influence in plan.influences(vertex) {
            let joint = self.joints.partition_point(|&joint| joint < influence.joint) as u16;
            let index = slots[..used].iter().position(|slot| slot.joint == joint).unwrap_or(used);
            slots[index] = Slot { joint, weight: slots[index].weight + influence.weight as f32 };
            used = used.max(index + 1);
        }
        slots.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        slots[0].weight = 1.0 - slots[1..].iter().map(|slot| slot.weight).sum::<f32>();
        slots
    }

    /// For each of `joints`, the box of the vertices that it moves, in the bind pose.
    pub fn joint_boxes(&self, baked: &Baked, scale: f64) -> Result<Vec<Bounds>> {
        let plan = &baked.plan;
        let mut boxes = vec![Bounds::EMPTY; self.joints.len()];
        let mut sampler = FrameSampler::new(baked);
        let weights = sampler.rest_pose().weights;
        for vertex in 0..plan.mesh.vertex_count() {
            let position = bind_vector(plan, weights, Attribute::Position, vertex) * scale;
            for slot in self.slots(plan, vertex).iter().filter(|slot| slot.weight > 0.0) {
                let joint = usize::from(slot.joint);
                boxes[joint] = boxes[joint].including(position);
            }
        }
        if Bounds::around(&boxes).reach() > LARGEST_FLOAT {
            return Err(use_vat("a position in the bind pose does not fit a float".into()));
        }
        Ok(boxes)
    }
}

/// A vertex's position or normal before skinning, in the output's axes. `weights` are the morph weights at rest.
pub fn bind_vector(plan: &Plan, weights: &[f64], attribute: Attribute, vertex: usize) -> DVec3 {
    let (geometry, index) = plan.source_of(vertex);
    let first_weight = plan.rig.bindings[plan.mesh.origins[vertex].part as usize].first_weight;
    let morphable = geometry.attribute(attribute);
    let (targets, deltas) = morphable.morphs.of(index);
    let mut vector = Vec3::from(morphable.base[index]).as_dvec3();
    for (&target, &delta) in targets.iter().zip(deltas) {
        vector += weights[first_weight + target as usize] * Vec3::from(delta).as_dvec3();
    }
    plan.rig.axes() * vector
}

/// Refuses a clip that morphs, which matrices cannot hold. A target that stays at its rest weight is part of the mesh.
pub fn refuse_morphing(baked: &Baked, budget: &Budget) -> Result<()> {
    let plan = &baked.plan;
    let reaches = plan.positions.morph_reaches(plan.rig.weight_count());
    let moving: Vec<_> = (0..reaches.len()).filter(|&target| reaches[target] > 0.0).collect();
    if moving.is_empty() {
        return Ok(());
    }
    let mut sampler = FrameSampler::new(baked);
    let at_rest = sampler.rest_pose().weights.to_vec();
    for frame in 0..plan.timeline.frame_count() {
        budget.check_cancelled()?;
        let weights = sampler.pose(frame).weights;
        if moving.iter().any(|&target| (weights[target] - at_rest[target]).abs() > WEIGHT_NOISE) {
            let refusal = use_vat("it needs morph targets, which `format` bones cannot hold".into());
            return Err(refusal.with_hint("or leave it out with `clip`").at(plan.timeline.describe(frame)));
        }
    }
    Ok(())
}

fn use_vat(cause: String) -> Error {
    Error::new(ErrorCode::DoesNotFit, cause).with_hint("use `format` vat")
}
