//! Lines up two rest poses: their facing, their units, and a T-pose against an A-pose.

use std::borrow::Cow;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::model::Trs;
use crate::model::added::MatchedBy;
use crate::model::added::matching::{Matching, Pair};
use crate::model::added::roles::{Limb, Role, Side};

const SIDES: [Side; 2] = [Side::Left, Side::Right];
const MIDDLE_FINGER: usize = 2;

pub struct Alignment {
    /// Turns the source's scene about the vertical, to face as the model does.
    pub turn: DQuat,
    /// The model's size against the source's, by their legs.
    scale: f64,
    /// How high the ankles are in the source's scene and in the model's, when they stand.
    ankle_heights: [f64; 2],
    /// The left and the right thigh. `None` unless both rigs have whole legs.
    pub thighs: Option<[Pair; 2]>,
    /// For each node of the model, how it follows the source. `None` for a node without a match.
    pub bones: Vec<Option<Bone>>,
}

pub struct Bone {
    pub source: usize,
    /// The rotation from the axes of the model's bone to those of the source's bone.
    pub offset: DQuat,
    pub aim: Option<Aim>,
}

/// How a bone of an arm or a leg is pointed along the source's bone.
pub struct Aim {
    /// The source's node at the bone's far end.
    pub source_end: usize,
    /// The direction to the far end of the model's bone, in that bone's axes.
    pub own_direction: DVec3,
}

/// The thigh, the shin and the foot of each side.
#[derive(Clone, Copy)]
struct Legs([[usize; 3]; 2]);

impl Alignment {
    pub fn new(matching: &Matching) -> Self {
        let Matching { source, target, .. } = matching;
        let source_rest = source_rest(matching);
        let Some(legs) = leg_pairs(matching) else {
            let bones = bones(matching, &source_rest, DQuat::IDENTITY);
            return Self {
                turn: DQuat::IDENTITY,
                scale: size_ratio(matching),
                ankle_heights: [0.0; 2],
                thighs: None,
                bones,
            };
        };
        let theirs = Legs(legs.map(|leg| leg.map(|pair| pair.source)));
        let ours = Legs(legs.map(|leg| leg.map(|pair| pair.target)));
        let their_frame = theirs.body_frame(&source_rest);
        let our_frame = ours.body_frame(target.rest());

        // A bind pose that lies on its back says nothing of the facing. Then it is the stored pose's, or glTF's +Z.
        let upright = |frame: DQuat| Some(frame).filter(|&frame| (frame * DVec3::Y).y > 0.5);
        let their_facing = upright(their_frame).unwrap_or(DQuat::IDENTITY);
        let our_facing = upright(our_frame).or(upright(ours.body_frame(&target.stored))).unwrap_or(DQuat::IDENTITY);

        let their_length = theirs.length(&source.stored);
        let their_ankles = theirs.middle_of_feet(&source_rest).dot(their_frame * DVec3::Y);
        let our_ankles = ours.0.map(|[.., foot]| target.stored[foot].translation.y);
        Self {
            turn: our_facing * their_facing.inverse(),
            scale: ratio(ours.length(&target.stored), their_length),
            ankle_heights: [
                their_ankles * ratio(their_length, theirs.length(&source_rest)),
                our_ankles[0].min(our_ankles[1]),
            ],
            thighs: Some(legs.map(|[thigh, ..]| thigh)),
            bones: bones(matching, &source_rest, their_frame * our_frame.inverse()),
        }
    }

    /// Maps a point of the source's scene into the model's scene.
    pub fn place(&self, point: DVec3) -> DVec3 {
        let [theirs, ours] = self.ankle_heights.map(|height| DVec3::Y * height);
        ours + self.turn * (point - theirs) * self.scale
    }
}

impl Legs {
    fn length(self, pose: &[DAffine3]) -> f64 {
        let length = |&[from, to]: &[usize; 2]| pose[from].translation.distance(pose[to].translation);
        self.0.iter().flat_map(|leg| leg.array_windows()).map(length).sum()
    }

    fn middle_of_feet(self, pose: &[DAffine3]) -> DVec3 {
        middle(self.0.map(|[.., foot]| pose[foot]))
    }

    /// Turns glTF's +X to the body's left, and +Y to its up, which is taken to be along one of the pose's axes.
    fn body_frame(self, pose: &[DAffine3]) -> DQuat {
        let thighs = self.0.map(|[thigh, ..]| pose[thigh]);
        let rise = middle(thighs) - self.middle_of_feet(pose);
        let axis = rise.abs().max_position();
        let up = DVec3::AXES[axis] * rise[axis].signum();
        let across = (thighs[0].translation - thighs[1].translation).reject_from_normalized(up);
        let Some(left) = across.try_normalize().filter(|_| up.is_finite()) else { return DQuat::IDENTITY };
        DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up)))
    }
}

fn leg_pairs(matching: &Matching) -> Option<[[Pair; 3]; 2]> {
    let leg = |side: Side| {
        let pair = |limb| matching.pair_of_role(Role::Limb(side, limb));
        Some([pair(Limb::UpperLeg)?, pair(Limb::LowerLeg)?, pair(Limb::Foot)?])
    };
    let [left, right] = SIDES.map(leg);
    Some([left?, right?])
}

/// The source's rest pose. Files of clips are often left posed, so without a skin or VRM table the model's may serve.
fn source_rest<'a>(matching: &Matching<'a>) -> Cow<'a, [DAffine3]> {
    let source = matching.source;
    let has_own_rest = source.bind.is_some() || !source.document.humanoid_bones().is_empty();
    if has_own_rest || matching.pairs().any(|pair| matches!(pair.by, MatchedBy::Role | MatchedBy::BoneMap)) {
        return source.rest().into();
    }
    let mut rest = source.stored.clone();
    for pair in matching.pairs() {
        rest[pair.source] = matching.target.rest()[pair.target];
    }
    rest.into()
}

/// Lines up each matched bone. `to_source` turns the model's rest pose to stand and face as the source's does.
fn bones(matching: &Matching, source_rest: &[DAffine3], to_source: DQuat) -> Vec<Option<Bone>> {
    let target = matching.target;
    let mut bones: Vec<_> = target.stored.iter().map(|_| None).collect();
    // What brings each of the model's bones from its rest pose into the source's. A hand follows its arm in this.
    let mut corrections = vec![to_source; bones.len()];
    for &node in &target.hierarchy.order {
        let inherited = target.parent(node).map_or(to_source, |parent| corrections[parent]);
        corrections[node] = inherited;
        let Some(pair) = matching.pair_of_target(node) else { continue };
        let role = matching.role_of(pair);
        let rest_rotation = rotation_of(target.rest()[node]);
        let end = role.and_then(far_end).and_then(|role| matching.pair_of_role(role));
        let aim = end.and_then(|end| aim(matching, pair, end));
        if let Some(Role::Limb(_, Limb::Foot)) = role {
            // Feet stand flat in any rest pose, however far apart the legs are.
            corrections[node] = to_source;
        } else if let Some(aim) = &aim
            && let Some(wanted) = direction(source_rest, pair.source, aim.source_end)
        {
            corrections[node] =
                DQuat::from_rotation_arc(inherited * rest_rotation * aim.own_direction, wanted) * inherited;
        }
        let offset = rotation_of(source_rest[pair.source]).inverse() * corrections[node] * rest_rotation;
        bones[node] = Some(Bone { source: pair.source, offset, aim });
    }
    bones
}

/// The role at a bone's far end. Rigs lay out the spine, the shoulders and the feet too differently to be aimed.
fn far_end(role: Role) -> Option<Role> {
    let Role::Limb(side, limb) = role else { return None };
    let end = match limb {
        Limb::UpperArm => Limb::LowerArm,
        Limb::LowerArm => Limb::Hand,
        Limb::Hand => Limb::Finger { finger: MIDDLE_FINGER, segment: 0 },
        Limb::Finger { finger, segment } => Limb::Finger { finger, segment: segment + 1 },
        Limb::UpperLeg => Limb::LowerLeg,
        Limb::LowerLeg => Limb::Foot,
        Limb::Shoulder | Limb::Foot | Limb::Toes => return None,
    };
    Some(Role::Limb(side, end))
}

fn aim(matching: &Matching, start: Pair, end: Pair) -> Option<Aim> {
    let stored = &matching.target.stored;
    let own_direction = rotation_of(stored[start.target]).inverse() * direction(stored, start.target, end.target)?;
    Some(Aim { source_end: end.source, own_direction })
}

/// The model's size against the source's for rigs without legs, by all the bones that both have.
fn size_ratio(matching: &Matching) -> f64 {
    let Matching { source, target, .. } = matching;
    let trunk = matching.trunk();
    let mut theirs = 0.0;
    let mut ours = 0.0;
    for pair in matching.pairs().filter(|pair| !trunk[pair.target]) {
        let Some(parent) = target.parent(pair.target).and_then(|parent| matching.pair_of_target(parent)) else {
            continue;
        };
        theirs += source.stored[pair.source].translation.distance(source.stored[parent.source].translation);
        ours += target.stored[pair.target].translation.distance(target.stored[parent.target].translation);
    }
    ratio(ours, theirs)
}

/// `a` divided by `b`, or 1 if either is 0.
fn ratio(a: f64, b: f64) -> f64 {
    Some(a / b).filter(|ratio| ratio.is_normal()).unwrap_or(1.0)
}

fn direction(pose: &[DAffine3], from: usize, to: usize) -> Option<DVec3> {
    (pose[to].translation - pose[from].translation).try_normalize()
}

pub fn middle([a, b]: [DAffine3; 2]) -> DVec3 {
    a.translation.midpoint(b.translation)
}

pub fn rotation_of(matrix: DAffine3) -> DQuat {
    Trs::decompose(matrix).rotation
}
