//! Matches the nodes of a file of clips, the *source*, with those of the model, the *target*.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::MatchedBy;
use super::rig::Rig;
use super::roles::{Role, words};
use crate::gltf::Document;
use crate::model::{Catalog, Names};
use crate::{Budget, Error, Result};

/// The model's node for each name that `bone_map` gives.
pub struct BoneMap(HashMap<String, usize>);

#[derive(Clone, Copy)]
pub struct Pair {
    pub source: usize,
    pub target: usize,
    pub by: MatchedBy,
}

/// The pairs of a source node and a target node. Each node is in at most one pair.
pub struct Matching<'a> {
    pub source: &'a Rig<'a>,
    pub target: &'a Rig<'a>,
    by_source: Vec<Option<Pair>>,
    by_target: Vec<Option<Pair>>,
}

impl BoneMap {
    /// Each entry is `FROM=TO`. FROM must be the name of a node in one of `files`, and TO a pattern for one of the model's.
    pub fn new<'a>(
        entries: &[String],
        model: &Catalog,
        files: impl Iterator<Item = &'a Document<'a>>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut map = HashMap::default();
        if entries.is_empty() {
            return Ok(Self(map));
        }
        let names: Vec<_> = files.flat_map(|file| Names::read(file).nodes.names().to_vec()).collect();
        if names.is_empty() {
            return Err(Error::in_option("bone_map", "is for the clips of other files; give them with `clips_from`"));
        }
        let sources = Catalog::new("node of the clips' files", names);
        for entry in entries {
            let Some((from, to)) = entry.split_once('=') else {
                return Err(Error::in_option("bone_map", format_args!("is {entry:?}; it must be FROM=TO")));
            };
            let target = model.find_one("bone_map", to, budget)?;
            for source in sources.find("bone_map", from, budget)? {
                map.insert(sources.name(source).to_owned(), target);
            }
        }
        Ok(Self(map))
    }
}

impl<'a> Matching<'a> {
    pub fn new(source: &'a Rig<'a>, target: &'a Rig<'a>, bone_map: &BoneMap) -> Self {
        let by_source = vec![None; source.names.len()];
        let mut matching = Self { source, target, by_source, by_target: vec![None; target.names.len()] };
        for node in 0..source.names.len() {
            if let Some(&mapped) = bone_map.0.get(source.names.name(node)) {
                matching.join(node, mapped, MatchedBy::BoneMap);
            }
        }
        matching.join_by_name(MatchedBy::Name, str::to_owned);
        matching.join_by_name(MatchedBy::SimilarName, |name| words(name).concat());
        for node in 0..source.names.len() {
            if let Some(same) = source.roles.of(node).and_then(|role| target.roles.node(role)) {
                matching.join(node, same, MatchedBy::Role);
            }
        }
        matching
    }

    /// Pairs the nodes whose names have the same `key`. Several nodes of one name are matched in their order.
    fn join_by_name(&mut self, by: MatchedBy, key: impl Fn(&str) -> String) {
        let Self { source, target, .. } = *self;
        // An unnamed node goes by its index, which means the same only in files that have the same nodes.
        let has_same_nodes = source.names.len() == target.names.len();
        let counts = |rig: &Rig, node: usize| has_same_nodes || rig.hierarchy.nodes[node].name.is_some();
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::default();
        for node in (0..target.names.len()).filter(|&node| self.by_target[node].is_none() && counts(target, node)) {
            free.entry(key(target.names.name(node))).or_default().push_back(node);
        }
        for node in 0..source.names.len() {
            if self.by_source[node].is_some() || !counts(source, node) {
                continue;
            }
            let Some(candidates) = free.get_mut(&key(source.names.name(node))) else { continue };
            if let Some(&candidate) = candidates.front().filter(|&&candidate| self.roles_agree(node, candidate)) {
                candidates.pop_front();
                self.join(node, candidate, by);
            }
        }
    }

    /// Whether two nodes' roles allow a match by name. Mixamo's `LeftLeg` is a shin, and other rigs' is a thigh.
    fn roles_agree(&self, source: usize, target: usize) -> bool {
        let agrees = |role: Option<Role>, other: &Rig, node: usize| {
            role.is_none_or(|role| role.is_by_place() || other.roles.node(role).is_none_or(|holder| holder == node))
        };
        agrees(self.source.roles.of(source), self.target, target)
            && agrees(self.target.roles.of(target), self.source, source)
    }

    fn join(&mut self, source: usize, target: usize, by: MatchedBy) {
        if self.by_source[source].is_none() && self.by_target[target].is_none() {
            self.by_source[source] = Some(Pair { source, target, by });
            self.by_target[target] = self.by_source[source];
        }
    }

    /// The matched pairs, with parents before their children in the model.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.target.hierarchy.order.iter().filter_map(|&node| self.by_target[node])
    }

    pub fn target_of(&self, source: usize) -> Option<usize> {
        self.by_source[source].map(|pair| pair.target)
    }

    pub fn pair_of_target(&self, target: usize) -> Option<Pair> {
        self.by_target[target]
    }

    /// The pair that has a role in either rig, since `bone_map` can match a bone whose name says nothing.
    pub fn pair_of_role(&self, role: Role) -> Option<Pair> {
        let in_target = self.target.roles.node(role).and_then(|node| self.by_target[node]);
        in_target.or_else(|| self.by_source[self.source.roles.node(role)?])
    }

    pub fn role_of(&self, pair: Pair) -> Option<Role> {
        self.target.roles.of(pair.target).or(self.source.roles.of(pair.source))
    }

    /// For each node of the model, whether it is the hips or above them. Only those nodes travel.
    pub fn trunk(&self) -> Vec<bool> {
        let hips = self.pair_of_role(Role::Hips).map(|pair| pair.target);
        self.target.hierarchy.at_or_above(hips.or_else(|| self.first_fork()))
    }

    /// The node that serves as a non-humanoid's hips: the topmost match with two limbs, or else the topmost of all.
    fn first_fork(&self) -> Option<usize> {
        const LEAST_LIMB_BONES: usize = 3;
        let hierarchy = self.target.hierarchy;
        let is_bone = |node: usize| self.by_target[node].is_some() && !hierarchy.nodes[node].has_mesh;
        let mut bones_under: Vec<_> = (0..hierarchy.nodes.len()).map(|node| usize::from(is_bone(node))).collect();
        let mut limbs = vec![0; bones_under.len()];
        for &node in hierarchy.order.iter().rev() {
            if let Some(parent) = hierarchy.nodes[node].parent {
                bones_under[parent] += bones_under[node];
                limbs[parent] += usize::from(bones_under[node] >= LEAST_LIMB_BONES);
            }
        }
        let mut bones = hierarchy.order.iter().copied().filter(|&node| is_bone(node));
        bones.clone().find(|&node| limbs[node] > 1).or_else(|| bones.next())
    }
}
