//! Which node is which bone of a humanoid: from a VRM's own table, or from the usual names.
//!
//! Rigs differ in how many bones their spine and neck have, so those are found by their place between the others.

use std::iter;

use foldhash::HashMap;

use crate::gltf::Document;
use crate::model::{Catalog, Hierarchy};

/// What exporters put before a bone's name.
const PREFIX_WORDS: [&str; 6] = ["mixamorig", "def", "bip", "j", "c", "f"];
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle"], &["ring"], &["pinky", "little"]];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Hips,
    /// The lowest bone of the spine.
    Spine,
    Chest,
    /// The bone that carries the arms.
    UpperChest,
    Neck,
    Head,
    Limb(Side, Limb),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Limb {
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    /// A finger's segment. Fingers count from 0 at the thumb, and segments from 0 at the hand.
    Finger {
        finger: usize,
        segment: usize,
    },
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
}

#[derive(Default)]
pub struct Roles {
    nodes: HashMap<Role, usize>,
    roles: HashMap<usize, Role>,
}

impl Role {
    /// Whether the role is found by its place in the spine, so that rigs may give it to different bones.
    pub fn is_by_place(self) -> bool {
        matches!(self, Self::Spine | Self::Chest | Self::UpperChest | Self::Neck)
    }
}

impl Roles {
    pub fn find(document: &Document, hierarchy: &Hierarchy, names: &Catalog) -> Self {
        let mut named = document.humanoid_bones();
        if named.is_empty() {
            // A mesh often has the name of the bone that carries it.
            let bones = hierarchy.order.iter().filter(|&&node| !hierarchy.nodes[node].has_mesh);
            named = bones.map(|&node| (names.name(node), node)).collect();
        }
        let has_thumb_metacarpal = named.iter().any(|(name, _)| name.ends_with("ThumbMetacarpal"));
        let mut roles = Self::default();
        for (name, node) in named {
            if let Some(role) = role_by_name(name, has_thumb_metacarpal) {
                roles.assign(role, node);
            }
        }
        roles.find_by_place(hierarchy);
        roles
    }

    pub fn node(&self, role: Role) -> Option<usize> {
        self.nodes.get(&role).copied()
    }

    pub fn of(&self, node: usize) -> Option<Role> {
        self.roles.get(&node).copied()
    }

    /// Gives a role to a node, unless an earlier node has that role.
    fn assign(&mut self, role: Role, node: usize) {
        if self.node(role).is_none() && self.of(node).is_none() {
            self.nodes.insert(role, node);
            self.roles.insert(node, role);
        }
    }

    fn find_by_place(&mut self, hierarchy: &Hierarchy) {
        let lineage = |node: usize| iter::successors(Some(node), |&node| hierarchy.nodes[node].parent);
        let fork = |limb: Limb| {
            let [left, right] = [Side::Left, Side::Right].map(|side| self.node(Role::Limb(side, limb)));
            let is_above_left = hierarchy.at_or_above([left?]);
            lineage(right?).find(|&node| is_above_left[node])
        };
        let hips = self.node(Role::Hips).or(fork(Limb::UpperLeg));
        let (Some(hips), Some(upper_chest)) = (hips, fork(Limb::UpperArm)) else { return };
        // The nodes between two others, from the top down. Empty if `bottom` is not under `top`.
        let between = |top: usize, bottom: usize| {
            let upwards: Vec<_> = lineage(bottom).skip(1).collect();
            let count = upwards.iter().position(|&node| node == top).unwrap_or(0);
            upwards[..count].iter().rev().copied().collect::<Vec<_>>()
        };
        self.assign(Role::Hips, hips);
        self.assign(Role::UpperChest, upper_chest);
        let spine = between(hips, upper_chest);
        let neck = self.node(Role::Head).map_or(Vec::new(), |head| between(upper_chest, head));
        let places = [
            (Role::Spine, spine.first()),
            (Role::Chest, spine.get(spine.len().div_ceil(2))),
            (Role::Neck, neck.first()),
        ];
        for (role, node) in places {
            if let Some(&node) = node {
                self.assign(role, node);
            }
        }
    }
}

/// A name's words and numbers in lower case, without a namespace such as `mixamorig:` or an exporter's prefix.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.rsplit([':', '|']).next().unwrap_or(name).chars() {
        let starts_a_word = !previous.is_alphanumeric()
            || previous.is_numeric() != character.is_numeric()
            || (previous.is_lowercase() && character.is_uppercase());
        previous = character;
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if !starts_a_word => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
    }
    // A number may belong to the prefix, as in `Bip001`.
    let is_number = |word: &str| word.chars().all(char::is_numeric);
    let is_prefix =
        |&(at, word): &(usize, &String)| PREFIX_WORDS.contains(&word.as_str()) || (at > 0 && is_number(word));
    let prefix = words.iter().enumerate().take_while(is_prefix).count();
    if prefix < words.len() { words.split_off(prefix) } else { words }
}

/// The role that a bone's name stands for in Mixamo, VRM, Unreal's mannequin or Rigify.
fn role_by_name(name: &str, has_thumb_metacarpal: bool) -> Option<Role> {
    let mut side = None;
    let mut rest = String::new();
    for word in words(name) {
        match word.as_str() {
            "left" | "l" => side = Some(Side::Left),
            "right" | "r" => side = Some(Side::Right),
            _ => rest += &word,
        }
    }
    let Some(side) = side else {
        return match rest.as_str() {
            "hips" | "pelvis" => Some(Role::Hips),
            // Rigify numbers its spine all the way up.
            "head" | "spine006" => Some(Role::Head),
            _ => None,
        };
    };
    let limb = match rest.as_str() {
        "shoulder" | "clavicle" => Limb::Shoulder,
        "upperarm" | "arm" => Limb::UpperArm,
        "lowerarm" | "forearm" => Limb::LowerArm,
        "hand" => Limb::Hand,
        "upperleg" | "upleg" | "thigh" => Limb::UpperLeg,
        "lowerleg" | "leg" | "calf" | "shin" => Limb::LowerLeg,
        "foot" => Limb::Foot,
        "toes" | "toe" | "toebase" | "ball" => Limb::Toes,
        other => finger(other.strip_prefix("hand").unwrap_or(other), has_thumb_metacarpal)?,
    };
    Some(Role::Limb(side, limb))
}

/// The finger segment that a name stands for. A thumb's first is its metacarpal in VRM 1, and its proximal in VRM 0.
fn finger(name: &str, has_thumb_metacarpal: bool) -> Option<Limb> {
    let after_finger = |spellings: &&[&str]| spellings.iter().find_map(|spelling| name.strip_prefix(spelling));
    let (finger, rest) = FINGERS.iter().map(after_finger).enumerate().find_map(|(at, rest)| Some((at, rest?)))?;
    let is_thumb = finger == 0;
    let segment = match rest.trim_start_matches('0') {
        "metacarpal" if is_thumb => 0,
        "proximal" if is_thumb && has_thumb_metacarpal => 1,
        "1" | "proximal" => 0,
        "2" | "intermediate" => 1,
        "3" | "distal" => 2,
        _ => return None,
    };
    Some(Limb::Finger { finger, segment })
}
