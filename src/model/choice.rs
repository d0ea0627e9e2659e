//! Which scene, meshes and clips of a file go into the model.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Catalog, Hierarchy};
use crate::error::At;
use crate::gltf::{Document, lookup};
use crate::{Budget, Error, ErrorCode, Result};

/// The choosing options. An empty list chooses all.
pub struct Choice<'a> {
    pub scene: Option<&'a str>,
    pub clips: &'a [String],
    pub nodes: &'a [String],
    pub excluded: &'a [String],
    /// Whether an `excluded` pattern may match nothing.
    pub is_in_batch: bool,
    pub densest: bool,
}

impl Choice<'_> {
    /// `None` if the file has no scenes.
    pub(super) fn scene(&self, document: &Document, names: &[String]) -> Result<Option<usize>> {
        match (self.scene, document.root.scene.unwrap_or(0)) {
            (Some(pattern), _) => {
                Catalog::new("scene", names.to_vec()).find_one("scene", pattern, document.budget).map(Some)
            }
            _ if names.is_empty() => Ok(None),
            (None, default) => lookup(names, default, "scenes").map(|_| Some(default)).at("scene"),
        }
    }

    pub(super) fn clips(&self, names: &[String], budget: &Budget) -> Result<Vec<usize>> {
        if self.clips.is_empty() {
            return Ok((0..names.len()).collect());
        }
        Catalog::new("clip", names.to_vec()).find_all("clip", self.clips, budget)
    }

    /// The nodes whose meshes are baked, by index.
    pub(super) fn mesh_nodes(
        &self,
        document: &Document,
        hierarchy: &Hierarchy,
        names: &Catalog,
        scene: Option<usize>,
    ) -> Result<Vec<usize>> {
        let all = &document.root.nodes;
        let hidden = hierarchy.at_or_under((0..all.len()).filter(|&node| all[node].is_hidden()));
        let mut nodes: Vec<_> = (0..all.len()).filter(|&node| all[node].mesh.is_some() && !hidden[node]).collect();
        if let Some(scene) = scene {
            let roots = &document.root.scenes[scene].nodes;
            roots
                .iter()
                .try_for_each(|&root| lookup(all, root, "nodes").map(drop))
                .at(format_args!("scenes[{scene}]"))?;
            let in_scene = hierarchy.at_or_under(roots.iter().copied());
            nodes.retain(|&node| in_scene[node]);
        }
        if !self.nodes.is_empty() || !self.excluded.is_empty() {
            self.narrow(hierarchy, names, &mut nodes, document.budget)?;
        }
        if self.densest { densest(document, &nodes) } else { Ok(nodes) }
    }

    /// Applies `node` and `exclude`.
    fn narrow(&self, hierarchy: &Hierarchy, names: &Catalog, nodes: &mut Vec<usize>, budget: &Budget) -> Result<()> {
        let holds_a_mesh = hierarchy.at_or_above(nodes.iter().copied());
        let find_meshes = |option: &str, pattern: &str| {
            let found = names.find(option, pattern, budget)?;
            if !found.iter().any(|&node| holds_a_mesh[node]) {
                let cause = format!("`{option}` {pattern:?} has no mesh of the scene at or under it");
                return Err(Error::new(ErrorCode::NoMatch, cause));
            }
            Ok(found)
        };
        let mut chosen = vec![self.nodes.is_empty(); holds_a_mesh.len()];
        for pattern in self.nodes {
            find_meshes("node", pattern)?.into_iter().for_each(|node| chosen[node] = true);
        }
        let mut excluded = vec![false; holds_a_mesh.len()];
        for pattern in self.excluded {
            let found = if self.is_in_batch { names.matches(pattern, budget) } else { find_meshes("exclude", pattern) };
            found?.into_iter().for_each(|node| excluded[node] = true);
        }
        let chosen = hierarchy.at_or_under((0..chosen.len()).filter(|&node| chosen[node]));
        let excluded = hierarchy.at_or_under((0..excluded.len()).filter(|&node| excluded[node]));
        let had_meshes = !nodes.is_empty();
        nodes.retain(|&node| chosen[node] && !excluded[node]);
        if nodes.is_empty() && had_meshes { Err(Error::option("`exclude` leaves no mesh to bake")) } else { Ok(()) }
    }
}

/// The first node of the mesh with the most faces.
fn densest(document: &Document, nodes: &[usize]) -> Result<Vec<usize>> {
    let first_nodes: BTreeMap<_, _> =
        nodes.iter().rev().filter_map(|&node| Some((document.root.nodes[node].mesh?, node))).collect();
    let mut ranked = Vec::new();
    for (mesh, node) in first_nodes {
        let mut counts = document.root.meshes[mesh].primitives.iter().map(|primitive| document.face_count(primitive));
        let faces = counts.try_fold(0, |sum: usize, count| count.map(|count| sum.saturating_add(count)));
        ranked.push((Reverse(faces.at(format_args!("meshes[{mesh}]"))?), mesh, node));
    }
    Ok(ranked.into_iter().min().map(|(.., node)| node).into_iter().collect())
}
