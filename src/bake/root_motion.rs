//! Finds, for each clip, the node whose travel over the ground is taken out of the frames.

use glam::DVec3;

use super::skeleton::{Skeleton, Stance};
use super::{Bounds, Span, Timeline};
use crate::gltf::Property;
use crate::model::Model;
use crate::{Budget, Result};

/// glTF's ground is the XZ plane.
const GROUND: DVec3 = DVec3::new(1.0, 0.0, 1.0);
/// A node travels if it ends this part of its skeleton's size from where it began. Less is sway.
const LEAST_TRAVEL_RATIO: f64 = 0.01;
/// The same for a node with nothing under it, in glTF units.
const LEAST_TRAVEL: f64 = 1e-6;

pub struct Traveller {
    pub node: usize,
    origin: DVec3,
}

impl Traveller {
    pub fn travel(&self, position: DVec3) -> DVec3 {
        (position - self.origin) * GROUND
    }
}

/// One entry for each span. `auto` looks at the whole file, so that choosing nodes or clips changes no number.
pub fn find(
    model: &Model,
    timeline: &Timeline,
    pattern: Option<&str>,
    budget: &Budget,
) -> Result<Vec<Option<Traveller>>> {
    let Some(pattern) = pattern else { return Ok(timeline.spans.iter().map(|_| None).collect()) };
    let named =
        (pattern != "auto").then(|| model.hierarchy.catalog().find_one("root_motion", pattern, budget)).transpose()?;
    let candidates = named.map_or_else(|| carriers(model), |node| vec![(node, 0.0)]);
    let skeleton = Skeleton::new(model, candidates.iter().map(|&(node, _)| node));
    let steps = timeline.spans.iter().map(|span| 2 * skeleton.effort(span.clip) as u64).sum();
    budget.spend(steps, "finding the root motion", "choose with `clip`, or name the node")?;
    let (mut first, mut last) = (Stance::default(), Stance::default());
    let traveller = |span: &Span| {
        budget.check_cancelled()?;
        let Some(clip) = span.clip else { return Ok(None) };
        skeleton.play(model, span.clip, span.start, &mut first);
        skeleton.play(model, span.clip, span.end, &mut last);
        let tracks = model.clips[clip].tracks.iter().filter(|track| track.property == Property::Translation);
        let translated: foldhash::HashSet<_> = tracks.map(|track| track.node).collect();
        Ok(candidates.iter().find_map(|&(node, least)| {
            let traveller = Traveller { node, origin: skeleton.world(&first, node).translation };
            let distance = traveller.travel(skeleton.world(&last, node).translation).length();
            (named.is_some() || (translated.contains(&node) && distance > least)).then_some(traveller)
        }))
    };
    timeline.spans.iter().map(traveller).collect()
}

/// The nodes that could carry a model along, topmost first, each with the least distance that counts as travel.
///
/// A hand, an IK target or a held sword ends many a clip somewhere else. So a node inside a skeleton
/// counts only if it carries at least half of that skeleton's joints.
fn carriers(model: &Model) -> Vec<(usize, f64)> {
    let hierarchy = &model.hierarchy;
    let (nodes, is_joint) = (&hierarchy.nodes, hierarchy.marks(model.skeletons.iter().flatten().copied()));
    let mut joints_under: Vec<_> = is_joint.iter().map(|&joint| usize::from(joint)).collect();
    let mut boxes: Vec<_> =
        hierarchy.rest_worlds().iter().map(|world| Bounds::EMPTY.including(world.translation)).collect();
    for &node in hierarchy.order.iter().rev() {
        if let Some(parent) = nodes[node].parent {
            joints_under[parent] += joints_under[node];
            boxes[parent] = boxes[parent].union(boxes[node]);
        }
    }
    let mut skeleton_size = vec![0; nodes.len()];
    for joints in &model.skeletons {
        joints.iter().for_each(|&node| skeleton_size[node] = skeleton_size[node].max(joints.len()));
    }
    for &node in &hierarchy.order {
        skeleton_size[node] = skeleton_size[node].max(nodes[node].parent.map_or(0, |parent| skeleton_size[parent]));
    }
    let visible = hierarchy.at_or_above((0..nodes.len()).filter(|&node| is_joint[node] || nodes[node].has_mesh));
    let carries = |&node: &usize| visible[node] && 2 * joints_under[node] >= skeleton_size[node];
    let least = |node: usize| (boxes[node].size().max_element() * LEAST_TRAVEL_RATIO).max(LEAST_TRAVEL);
    hierarchy.order.iter().copied().filter(carries).map(|node| (node, least(node))).collect()
}
