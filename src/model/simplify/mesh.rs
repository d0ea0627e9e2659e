//! The faces of all surfaces while they are simplified, and the removed vertices that each stands for.

use std::iter;

use super::vertices::{Vertices, index_limit};
use crate::budget::Reservation;
use crate::model::Surface;
use crate::{Budget, Result};

/// A site with more faces than this waits until its neighbours have taken some, which bounds a collapse's work.
pub const MOST_VALENCE: usize = 64;
/// The memory of a face, and of its entries in three lists of faces, which grow by doubling.
const BYTES_PER_FACE: usize = size_of::<(Face, [u32; 6])>();
const BYTES_PER_VERTEX: usize = size_of::<(VertexState, Site)>();

pub struct Mesh<'a> {
    pub vertices: &'a Vertices,
    faces: Vec<Face>,
    sites: Vec<Site>,
    states: Vec<VertexState>,
    /// For each geometry, how many times a face is written.
    copies: Vec<u64>,
    written_faces: u64,
    _memory: Reservation,
}

struct Face {
    corners: [u32; 3],
    is_removed: bool,
    /// The head of the list of removed vertices that the face stands for.
    first_sample: Option<u32>,
}

#[derive(Clone, Default)]
struct Site {
    /// The faces at the site. Up to half may be removed ones: clearing those at once would be slow where many meet.
    faces: Vec<u32>,
    valence: usize,
}

#[derive(Clone, Copy, Default)]
struct VertexState {
    /// How many faces have the vertex as a corner.
    uses: u32,
    next_sample: Option<u32>,
    /// Once the vertex is removed, its squared distance to the face that stands for it.
    error: f32,
}

impl<'a> Mesh<'a> {
    pub fn new(surfaces: &[Surface], vertices: &'a Vertices, copies: Vec<u64>, budget: &Budget) -> Result<Self> {
        let face_count = surfaces.iter().map(|surface| surface.faces.len()).sum();
        index_limit(face_count)?;
        let mut memory = budget.reserve(face_count, BYTES_PER_FACE, "simplifying")?;
        memory.add(vertices.all.len(), BYTES_PER_VERTEX, "simplifying")?;
        let mut mesh = Self {
            vertices,
            faces: Vec::with_capacity(face_count),
            sites: vec![Site::default(); vertices.of_sites.len()],
            states: vec![VertexState::default(); vertices.all.len()],
            copies,
            written_faces: 0,
            _memory: memory,
        };
        for (surface, start) in surfaces.iter().zip(&vertices.starts) {
            for corners in &surface.faces {
                mesh.add_face(corners.map(|corner| start + corner));
            }
        }
        Ok(mesh)
    }

    fn add_face(&mut self, corners: [u32; 3]) {
        let face = self.faces.len() as u32;
        self.faces.push(Face { corners, is_removed: false, first_sample: None });
        self.written_faces += self.copies_of(face);
        for corner in corners {
            self.attach(face, corner);
        }
    }

    pub fn written_faces(&self) -> u64 {
        self.written_faces
    }

    /// How many times a face is written.
    pub fn copies_of(&self, face: u32) -> u64 {
        self.copies[self.vertices.get(self.corners(face)[0]).geometry as usize]
    }

    pub fn corners(&self, face: u32) -> [u32; 3] {
        self.faces[face as usize].corners
    }

    pub fn sites_of(&self, face: u32) -> [u32; 3] {
        self.corners(face).map(|corner| self.vertices.site(corner))
    }

    /// Whether two of a face's corners are at one site.
    pub fn is_degenerate(&self, face: u32) -> bool {
        let [a, b, c] = self.sites_of(face);
        a == b || b == c || c == a
    }

    /// The number of faces, including the removed ones.
    pub fn face_count(&self) -> u32 {
        self.faces.len() as u32
    }

    pub fn remaining_faces(&self) -> impl Iterator<Item = u32> {
        (0..self.face_count()).filter(|&face| !self.faces[face as usize].is_removed)
    }

    pub fn faces_at(&self, site: u32) -> impl Iterator<Item = u32> {
        self.sites[site as usize].faces.iter().copied().filter(|&face| !self.faces[face as usize].is_removed)
    }

    /// All of [`Self::faces_at`] up to a valence of [`MOST_VALENCE`], and beyond that as many as are quickly found.
    pub fn some_faces_at(&self, site: u32) -> impl Iterator<Item = u32> {
        let listed = self.sites[site as usize].faces.iter().copied().take(2 * MOST_VALENCE);
        listed.filter(|&face| !self.faces[face as usize].is_removed)
    }

    /// How many faces meet at a site.
    pub fn valence(&self, site: u32) -> usize {
        self.sites[site as usize].valence
    }

    /// How many faces have a vertex as a corner.
    pub fn uses(&self, vertex: u32) -> usize {
        self.states[vertex as usize].uses as usize
    }

    /// The removed vertices that a face stands for, the last added first.
    pub fn samples(&self, face: u32) -> impl Iterator<Item = u32> {
        iter::successors(self.faces[face as usize].first_sample, |&sample| self.states[sample as usize].next_sample)
    }

    pub fn clear_samples(&mut self, face: u32) {
        self.faces[face as usize].first_sample = None;
    }

    pub fn add_sample(&mut self, face: u32, vertex: u32) {
        self.states[vertex as usize].next_sample = self.faces[face as usize].first_sample.replace(vertex);
    }

    pub fn set_error(&mut self, vertex: u32, error: f32) {
        self.states[vertex as usize].error = error;
    }

    pub fn raise_error(&mut self, vertex: u32, error: f32) {
        let state = &mut self.states[vertex as usize];
        state.error = state.error.max(error);
    }

    pub fn remove_face(&mut self, face: u32) {
        self.faces[face as usize].is_removed = true;
        self.written_faces -= self.copies_of(face);
        for corner in self.corners(face) {
            self.states[corner as usize].uses -= 1;
            let site = &mut self.sites[self.vertices.site(corner) as usize];
            site.valence -= 1;
            if site.faces.len() > 2 * site.valence {
                site.faces.retain(|&face| !self.faces[face as usize].is_removed);
            }
        }
    }

    /// Gives a face new corners. The site that it leaves must be cleared afterwards.
    pub fn move_face(&mut self, face: u32, corners: [u32; 3]) {
        for (old, new) in self.corners(face).into_iter().zip(corners).filter(|(old, new)| old != new) {
            self.states[old as usize].uses -= 1;
            self.attach(face, new);
        }
        self.faces[face as usize].corners = corners;
    }

    pub fn clear_site(&mut self, site: u32) {
        self.sites[site as usize] = Site::default();
    }

    fn attach(&mut self, face: u32, corner: u32) {
        self.states[corner as usize].uses += 1;
        let site = &mut self.sites[self.vertices.site(corner) as usize];
        site.faces.push(face);
        site.valence += 1;
    }

    /// Gives the original surfaces their remaining faces, in the old order, and their errors.
    pub fn write_faces(&self, surfaces: &mut [Surface]) {
        let mut rest = &self.faces[..];
        for (surface, &start) in surfaces.iter_mut().zip(&self.vertices.starts) {
            let (own, later) = rest.split_at(surface.faces.len());
            rest = later;
            let kept = own.iter().filter(|face| !face.is_removed);
            surface.faces = kept.map(|face| face.corners.map(|corner| corner - start)).collect();
            let colors = surface.face_colors.iter().zip(own).filter(|(_, face)| !face.is_removed);
            surface.face_colors = colors.map(|(&color, _)| color).collect();

            let states = &self.states[start as usize..][..surface.vertices.len()];
            let error = states.iter().map(|state| state.error).fold(0.0, f32::max);
            surface.error = Some(f64::from(error).sqrt() * self.vertices.poses.unit);
        }
    }
}
