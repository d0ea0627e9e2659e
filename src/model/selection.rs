//! Which scene, meshes and clips of a file go into the model.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Catalog, Hierarchy};
use crate::error::At;
use crate::gltf::{Document, lookup};
use crate::{Budget, Error, ErrorCode, Result};

/// The patterns that select, as [`Catalog`] matches them. An empty list selects everything.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Selection {
    pub scene: Option<String>,
    pub clips: Vec<String>,
    /// Entries of the form `FROM=TO`, which pair the bones of other files' clips with the model's.
    pub bone_map: Vec<String>,
    pub nodes: Vec<String>,
    pub excluded: Vec<String>,
    /// Whether an `excluded` pattern may match nothing.
    pub is_in_batch: bool,
    /// Whether only the mesh with the most faces is selected.
    pub densest: bool,
}

impl Selection {
    /// The index of the selected scene. `None` if the file has no scenes.
    pub(super) fn scene(&self, document: &Document, names: &Catalog) -> Result<Option<usize>> {
        if let Some(pattern) = &self.scene {
            return names.find_one("scene", pattern, document.budget).map(Some);
        }
        if document.root.scenes.is_empty() {
            return Ok(None);
        }
        let default = document.root.scene.unwrap_or(0);
        lookup(&document.root.scenes, default, "scenes").at("scene")?;
        Ok(Some(default))
    }

    /// The indices of the selected clips, in the order of the patterns.
    pub(super) fn clips(&self, names: &Catalog, budget: &Budget) -> Result<Vec<usize>> {
        if self.clips.is_empty() {
            return Ok((0..names.len()).collect());
        }
        names.find_all("clip", &self.clips, budget)
    }

    /// The nodes whose meshes are baked, by index.
    pub(super) fn mesh_nodes(
        &self,
        document: &Document,
        hierarchy: &Hierarchy,
        names: &Catalog,
        scene: Option<usize>,
    ) -> Result<Vec<usize>> {
        let mut nodes = visible_mesh_nodes(document, hierarchy, scene)?;
        if !self.nodes.is_empty() || !self.excluded.is_empty() {
            self.narrow(&mut nodes, hierarchy, names, document.budget)?;
        }
        if self.densest {
            nodes = densest(document, &nodes)?.into_iter().collect();
        }
        Ok(nodes)
    }

    /// Keeps the mesh nodes that the patterns of `self.nodes` match and those of `self.excluded` do not.
    fn narrow(&self, nodes: &mut Vec<usize>, hierarchy: &Hierarchy, names: &Catalog, budget: &Budget) -> Result<()> {
        let holds_a_mesh = hierarchy.at_or_above(nodes.iter().copied());
        let find_meshes = |option: &str, pattern: &str| {
            let found = names.find(option, pattern, budget)?;
            if !found.iter().any(|&node| holds_a_mesh[node]) {
                let cause = format!("`{option}` {pattern:?} has no mesh of the scene at or under it");
                return Err(Error::new(ErrorCode::NoMatch, cause).about_option(option));
            }
            Ok(found)
        };
        let mut chosen = HashSet::default();
        for pattern in &self.nodes {
            chosen.extend(find_meshes("node", pattern)?);
        }
        let mut excluded = HashSet::default();
        for pattern in &self.excluded {
            let found = if self.is_in_batch { names.matches(pattern, budget) } else { find_meshes("exclude", pattern) };
            excluded.extend(found?);
        }
        let is_chosen = hierarchy.at_or_under(chosen);
        let is_excluded = hierarchy.at_or_under(excluded);

        let had_meshes = !nodes.is_empty();
        nodes.retain(|&node| (self.nodes.is_empty() || is_chosen[node]) && !is_excluded[node]);
        if nodes.is_empty() && had_meshes {
            return Err(Error::in_option("exclude", "leaves no mesh to bake"));
        }
        Ok(())
    }
}

fn visible_mesh_nodes(document: &Document, hierarchy: &Hierarchy, scene: Option<usize>) -> Result<Vec<usize>> {
    let all = &document.root.nodes;
    let is_hidden = hierarchy.at_or_under((0..all.len()).filter(|&node| all[node].is_hidden()));
    let mut nodes: Vec<_> = (0..all.len()).filter(|&node| all[node].mesh.is_some() && !is_hidden[node]).collect();
    if let Some(scene) = scene {
        let roots = &document.root.scenes[scene].nodes;
        for &root in roots {
            lookup(all, root, "nodes").at(format_args!("scenes[{scene}]"))?;
        }
        let is_in_scene = hierarchy.at_or_under(roots.iter().copied());
        nodes.retain(|&node| is_in_scene[node]);
    }
    Ok(nodes)
}

/// The first node of the mesh with the most faces. Of equal meshes, the first wins.
fn densest(document: &Document, nodes: &[usize]) -> Result<Option<usize>> {
    let mut first_nodes = BTreeMap::new();
    for &node in nodes {
        if let Some(mesh) = document.root.nodes[node].mesh {
            first_nodes.entry(mesh).or_insert(node);
        }
    }
    let mut candidates = Vec::new();
    for (mesh, node) in first_nodes {
        let mut faces: usize = 0;
        for primitive in &document.root.meshes[mesh].primitives {
            faces = faces.saturating_add(document.face_count(primitive).at(format_args!("meshes[{mesh}]"))?);
        }
        candidates.push((faces, node));
    }
    Ok(candidates.into_iter().min_by_key(|&(faces, _)| Reverse(faces)).map(|(_, node)| node))
}
