//! Finds, for each clip, the node whose travel over the ground is taken out of the frames.

use foldhash::HashSet;
use glam::DVec3;

use super::skeleton::{PoseScratch, Skeleton};
use super::timeline::Timeline;
use super::{BakedClip, Bounds};
use crate::gltf::Property;
use crate::model::Model;
use crate::{Budget, Result};

/// glTF's ground is the XZ plane.
const GROUND: DVec3 = DVec3::new(1.0, 0.0, 1.0);
/// A node travels if it ends this part of its skeleton's size from where it began. Less is sway.
const LEAST_TRAVEL_RATIO: f64 = 0.01;
/// The least travel of a node that has nothing under it, in glTF units.
const LEAST_TRAVEL: f64 = 1e-6;

/// The node that carries the model along in one clip.
pub struct Root {
    pub node: usize,
    /// Where the node is when the clip starts.
    origin: DVec3,
}

impl Root {
    pub fn travel_to(&self, position: DVec3) -> DVec3 {
        (position - self.origin) * GROUND
    }
}

/// A node that may be a clip's root.
struct Candidate {
    node: usize,
    /// How far a clip must move the node. `None` for a node that was named, and so is the root of every clip.
    least_travel: Option<f64>,
}

/// Finds each clip's root. `auto` looks at the whole file, so that choosing nodes or clips changes no number.
pub fn find(model: &Model, timeline: &Timeline, pattern: Option<&str>, budget: &Budget) -> Result<Vec<Option<Root>>> {
    let candidates = match pattern {
        None => return Ok(timeline.clips.iter().map(|_| None).collect()),
        Some("auto") => automatic_candidates(model),
        Some(pattern) => {
            let node = model.names.nodes.find_one("root_motion", pattern, budget)?;
            vec![Candidate { node, least_travel: None }]
        }
    };
    let skeleton = Skeleton::new(model, candidates.iter().map(|candidate| candidate.node));
    let steps = timeline.clips.iter().map(|clip| 2 * skeleton.steps(clip.source) as u64).sum();
    budget.spend(steps, "finding the root motion", "choose with `clip`, or name the node")?;
    let root_of = |clip| budget.check_cancelled().map(|()| root_of(clip, &candidates, &skeleton, model));
    timeline.clips.iter().map(root_of).collect()
}

/// The first of the `candidates` that travels.
fn root_of(clip: &BakedClip, candidates: &[Candidate], skeleton: &Skeleton, model: &Model) -> Option<Root> {
    let tracks = &model.clips[clip.source?].tracks;
    let translations = tracks.iter().filter(|track| track.property == Property::Translation);
    let translated: HashSet<_> = translations.map(|track| track.node).collect();
    let [first, last] = [clip.start, clip.end].map(|time| {
        let mut pose = PoseScratch::default();
        skeleton.play(model, clip.source, time, &mut pose);
        pose
    });
    candidates.iter().find_map(|&Candidate { node, least_travel }| {
        let root = Root { node, origin: skeleton.world(&first, node).translation };
        let distance = root.travel_to(skeleton.world(&last, node).translation).length();
        least_travel.is_none_or(|least| translated.contains(&node) && distance > least).then_some(root)
    })
}

/// The nodes that could carry a model along, topmost first.
///
/// A hand, an IK target or a held sword ends many a clip somewhere else. So a node inside a skeleton
/// counts only if it carries at least half of that skeleton's joints.
fn automatic_candidates(model: &Model) -> Vec<Candidate> {
    let hierarchy = &model.hierarchy;
    let nodes = &hierarchy.nodes;
    let is_joint = hierarchy.marks(model.skeletons.iter().flatten().copied());

    // For each node, the joints and the box of itself and all under it.
    let mut joints_under: Vec<_> = is_joint.iter().copied().map(usize::from).collect();
    let worlds = hierarchy.rest_worlds();
    let mut boxes: Vec<_> = worlds.iter().map(|world| Bounds::EMPTY.including(world.translation)).collect();
    for &node in hierarchy.order.iter().rev() {
        if let Some(parent) = nodes[node].parent {
            joints_under[parent] += joints_under[node];
            boxes[parent] = boxes[parent].union(boxes[node]);
        }
    }

    let skeleton_sizes = skeleton_sizes(model);
    let carries_something =
        hierarchy.at_or_above((0..nodes.len()).filter(|&node| is_joint[node] || nodes[node].has_mesh));
    let mut candidates = Vec::new();
    for &node in &hierarchy.order {
        if carries_something[node] && 2 * joints_under[node] >= skeleton_sizes[node] {
            let least_travel = (boxes[node].size().max_element() * LEAST_TRAVEL_RATIO).max(LEAST_TRAVEL);
            candidates.push(Candidate { node, least_travel: Some(least_travel) });
        }
    }
    candidates
}

/// For each node, the joints of the largest skin that it belongs to or lies under.
fn skeleton_sizes(model: &Model) -> Vec<usize> {
    let nodes = &model.hierarchy.nodes;
    let mut sizes = vec![0; nodes.len()];
    for joints in &model.skeletons {
        for &node in joints {
            sizes[node] = sizes[node].max(joints.len());
        }
    }
    for &node in &model.hierarchy.order {
        sizes[node] = sizes[node].max(nodes[node].parent.map_or(0, |parent| sizes[parent]));
    }
    sizes
}
