//! One half-edge collapse: what becomes of the faces at a site when it moves onto a neighbour.

use super::mesh::Mesh;
use super::vertices::{Vertices, contrast};

/// A face as it would be after a collapse.
#[derive(Clone, Copy)]
pub struct NewFace {
    pub face: u32,
    pub corners: [u32; 3],
}

/// A face that would have a corner replaced.
#[derive(Clone, Copy)]
pub struct MovedFace {
    pub new: NewFace,
    /// The contrast between the new corner and the old one if a seam lies between them, and otherwise 0.
    pub contrast: f32,
    /// Whether the new corner is in another part of the texture.
    pub crosses_uv_seam: bool,
}

/// The two ends of the collapsing edge, in one of its faces.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
}

/// The plan of one collapse, from the site `from` onto the site `to`. Its buffers are reused for the next plan.
#[derive(Default)]
pub struct Collapse {
    pub from: u32,
    pub to: u32,
    /// The faces on the edge.
    pub removed: Vec<u32>,
    /// The other faces at `from`.
    pub moved: Vec<MovedFace>,
    /// The faces that may stand for the removed vertices. None are left if a whole piece goes.
    pub targets: Vec<NewFace>,
    /// The vertices that lose their last face.
    pub orphans: Vec<u32>,
    edges: Vec<Edge>,
}

impl Collapse {
    /// Plans a collapse. Returns false if that would take a face off its own geometry, away from a join.
    pub fn plan(&mut self, mesh: &Mesh, from: u32, to: u32) -> bool {
        self.from = from;
        self.to = to;
        self.find_removed(mesh);
        self.moved.clear();
        for face in mesh.faces_at(from).filter(|face| !self.removed.contains(face)) {
            let Some(moved) = self.move_face(mesh, face) else { return false };
            self.moved.push(moved);
        }
        self.find_orphans(mesh);
        self.find_targets(mesh);
        true
    }

    fn find_removed(&mut self, mesh: &Mesh) {
        self.removed.clear();
        self.edges.clear();
        for face in mesh.faces_at(self.from) {
            if let (Some(from), Some(to)) = (corner_at(mesh, face, self.from), corner_at(mesh, face, self.to)) {
                self.removed.push(face);
                self.edges.push(Edge { from, to });
            }
        }
    }

    fn move_face(&self, mesh: &Mesh, face: u32) -> Option<MovedFace> {
        let vertices = mesh.vertices;
        let old = corner_at(mesh, face, self.from)?;
        let with = |new| NewFace { face, corners: mesh.corners(face).map(|at| if at == old { new } else { at }) };
        if let Some(new) = sole(self.edges.iter().filter(|edge| edge.from == old).map(|edge| edge.to)) {
            return Some(MovedFace { new: with(new), contrast: 0.0, crosses_uv_seam: false });
        }

        // A seam lies between this face and the edge, so the most similar vertex at the other end must do.
        let group_of = |vertex| vertices.get(vertex).uv_group;
        let in_same_group = self.edges.iter().filter(|edge| group_of(edge.from) == group_of(old));
        let uv_group = sole(in_same_group.map(|edge| group_of(edge.to)));
        let at_end = mesh.some_faces_at(self.to).filter_map(|face| corner_at(mesh, face, self.to));
        let candidates = at_end
            .filter(|&vertex| vertices.get(vertex).geometry == vertices.get(old).geometry)
            .filter(|&vertex| uv_group.is_none_or(|group| group == group_of(vertex)));
        let contrast_to = |vertex| contrast_between(vertices, old, vertex);
        let new = candidates.min_by(|&a, &b| contrast_to(a).total_cmp(&contrast_to(b)))?;
        let crosses_uv_seam = uv_group.is_none() && vertices.has_uvs(old);
        Some(MovedFace { new: with(new), contrast: contrast_to(new), crosses_uv_seam })
    }

    fn find_orphans(&mut self, mesh: &Mesh) {
        self.orphans.clear();
        self.orphans.extend(mesh.faces_at(self.from).filter_map(|face| corner_at(mesh, face, self.from)));
        for corner in self.removed.iter().flat_map(|&face| mesh.corners(face)) {
            let lost = self.removed.iter().filter(|&&face| mesh.corners(face).contains(&corner)).count();
            if lost == mesh.uses(corner) && !self.moved.iter().any(|moved| moved.new.corners.contains(&corner)) {
                self.orphans.push(corner);
            }
        }
        self.orphans.sort_unstable();
        self.orphans.dedup();
    }

    fn find_targets(&mut self, mesh: &Mesh) {
        self.targets.clear();
        self.targets.extend(self.moved.iter().map(|moved| moved.new));
        // Away from borders and seams, the moved faces cover all that the old ones did.
        let is_covered = self.orphans.len() == 1 && self.removed.len() == 2 && !self.moved.is_empty();
        if !is_covered {
            let others = mesh.some_faces_at(self.to).filter(|face| !self.removed.contains(face));
            self.targets.extend(others.map(|face| NewFace { face, corners: mesh.corners(face) }));
        }
    }

    /// The faces at `from`.
    pub fn old_faces(&self) -> impl Iterator<Item = u32> {
        self.removed.iter().copied().chain(self.moved.iter().map(|moved| moved.new.face))
    }

    /// How many fewer faces would be written.
    pub fn saving(&self, mesh: &Mesh) -> u64 {
        self.removed.iter().map(|&face| mesh.copies_of(face)).sum()
    }

    /// Makes the collapse. The faces that were at `from` are left without samples.
    pub fn apply(&self, mesh: &mut Mesh) {
        self.old_faces().for_each(|face| mesh.clear_samples(face));
        self.removed.iter().for_each(|&face| mesh.remove_face(face));
        self.moved.iter().for_each(|moved| mesh.move_face(moved.new.face, moved.new.corners));
        mesh.clear_site(self.from);
    }
}

fn corner_at(mesh: &Mesh, face: u32, site: u32) -> Option<u32> {
    mesh.corners(face).into_iter().find(|&corner| mesh.vertices.site(corner) == site)
}

fn contrast_between(vertices: &Vertices, a: u32, b: u32) -> f32 {
    contrast(&vertices.get(a).appearance, &vertices.get(b).appearance)
}

/// The one value that all items have, if there are any.
fn sole(mut items: impl Iterator<Item = u32>) -> Option<u32> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}
