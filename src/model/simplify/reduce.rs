//! Makes the cheapest collapse, again and again, until few enough faces are left.

use std::mem;

use super::collapse::Collapse;
use super::cost::{self, Fit};
use super::mesh::{MOST_VALENCE, Mesh};
use super::queue::Queue;
use super::triangle::longest_edge_squared;
use crate::{Budget, Result};

/// A site whose faces have changed is looked at again by the time that costs have grown by this factor.
/// Waiting a little lets one look serve for several changes.
const REVISIT_FACTOR: f32 = 2.0;
/// Simplifying is in its early stage while there are this many times the faces that may stay.
const EARLY_FACTOR: u64 = 4;
/// In the early stage, larger errors are still to come, so a collapse may cost this many times the cheapest.
const EARLY_SLACK: f32 = 4.0;
const BYTES_PER_VERTEX: usize = Queue::BYTES_PER_SITE + size_of::<Fit>();
const REMEDY: &str = "choose with `node`, or leave out `max_faces`";

/// Leaves at most `most` written faces, and at least nine tenths of that unless a face has too many copies.
pub fn reduce(mesh: &mut Mesh, most: u64, budget: &Budget) -> Result<()> {
    let _scratch = budget.reserve(mesh.vertices.all.len(), BYTES_PER_VERTEX, "simplifying")?;
    let least = most - most / 10;
    drop_degenerate_faces(mesh, most, least);

    let mut queue = Queue::new(mesh.vertices.of_sites.len());
    let mut search = Search::default();
    // The cost that the collapses have reached.
    let mut level = 0.0_f32;
    while mesh.written_faces() > most {
        let Some(site) = queue.pop() else { break };
        let valence = mesh.valence(site);
        // A degenerate face is still there only if it is written too many times to go.
        if valence > MOST_VALENCE || mesh.faces_at(site).any(|face| mesh.is_degenerate(face)) {
            continue;
        }
        budget.spend((valence * valence * (valence + mesh.vertices.poses.count)) as u64, "simplifying", REMEDY)?;
        let is_early = mesh.written_faces() > most * EARLY_FACTOR;
        let slack = if is_early { EARLY_SLACK } else { 1.0 };
        let acceptable = queue.lowest_cost() * slack;
        let enough = if is_early { acceptable.min(level * slack) } else { 0.0 };
        let Some(cost) = search.cheapest(mesh, site, mesh.written_faces() - least, enough) else { continue };
        if cost > acceptable {
            queue.lower(site, cost);
            continue;
        }
        search.apply(mesh, budget)?;
        level = level.max(cost / slack);
        for &neighbour in &search.neighbours {
            queue.lower(neighbour, level * slack * REVISIT_FACTOR);
        }
    }
    drop_smallest_faces(mesh, most, least, budget)
}

/// Drops faces that have two corners at one site. They never show, so they are the first to go.
fn drop_degenerate_faces(mesh: &mut Mesh, most: u64, least: u64) {
    for face in 0..mesh.face_count() {
        if mesh.is_degenerate(face)
            && mesh.written_faces() > most
            && mesh.written_faces() - mesh.copies_of(face) >= least
        {
            mesh.remove_face(face);
        }
    }
}

/// Finds a site's cheapest collapse, reusing its buffers.
#[derive(Default)]
struct Search {
    neighbours: Vec<u32>,
    /// The neighbours with which the site shares only one face.
    border: Vec<u32>,
    best: Collapse,
    trial: Collapse,
    fits: Vec<Fit>,
}

impl Search {
    /// The cost of the cheapest collapse of `site` that saves no more than `most_saving` faces, if there is one.
    ///
    /// The search ends at the first collapse that costs less than `enough`.
    fn cheapest(&mut self, mesh: &Mesh, site: u32, most_saving: u64, enough: f32) -> Option<f32> {
        self.find_neighbours(mesh, site);
        let mut lowest = None;
        for &neighbour in &self.neighbours {
            if !self.trial.plan(mesh, site, neighbour) || self.trial.saving(mesh) > most_saving {
                continue;
            }
            if let Some(cost) = cost::collapse_cost(mesh, &self.trial, &self.border, lowest.unwrap_or(f32::INFINITY)) {
                lowest = Some(cost);
                mem::swap(&mut self.best, &mut self.trial);
                if cost < enough {
                    break;
                }
            }
        }
        lowest
    }

    fn find_neighbours(&mut self, mesh: &Mesh, site: u32) {
        self.neighbours.clear();
        self.neighbours.extend(mesh.faces_at(site).flat_map(|face| mesh.sites_of(face)).filter(|&other| other != site));
        self.neighbours.sort_unstable();
        self.border.clear();
        self.border.extend(self.neighbours.chunk_by(u32::eq).filter(|run| run.len() == 1).map(|run| run[0]));
        self.neighbours.dedup();
        // The nearest is often the cheapest, and then the others are ruled out early.
        let position = mesh.vertices.site_position(site);
        self.neighbours.sort_by_key(|&other| position.distance_squared(mesh.vertices.site_position(other)).to_bits());
    }

    /// Makes the collapse that was found last, and hands each vertex that it displaces to a face.
    fn apply(&mut self, mesh: &mut Mesh, budget: &Budget) -> Result<()> {
        let collapse = &self.best;
        let displaced =
            || collapse.old_faces().flat_map(|face| mesh.samples(face)).chain(collapse.orphans.iter().copied());
        let steps_per_vertex = collapse.targets.len() + mesh.vertices.poses.count;
        budget.spend((displaced().count() * steps_per_vertex) as u64, "simplifying", REMEDY)?;
        self.fits.clear();
        self.fits.extend(displaced().map(|vertex| cost::best_fit(mesh.vertices, collapse, vertex, 0.0, f32::INFINITY)));
        collapse.apply(mesh);

        // The worst are added last, so that they are the ones that later costs try.
        self.fits.sort_unstable_by_key(|fit| (fit.cost.to_bits(), fit.vertex));
        for fit in &self.fits {
            mesh.set_error(fit.vertex, fit.distance_squared);
            if let Some(face) = fit.face {
                mesh.add_sample(face, fit.vertex);
            }
        }
        Ok(())
    }
}

/// Drops the smallest faces, as the last resort where no collapse is possible or each would save too much.
fn drop_smallest_faces(mesh: &mut Mesh, most: u64, least: u64, budget: &Budget) -> Result<()> {
    if mesh.written_faces() <= most {
        return Ok(());
    }
    let _scratch = budget.reserve(mesh.remaining_faces().count(), size_of::<[u32; 3]>(), "simplifying")?;
    let mut faces: Vec<_> = mesh.remaining_faces().collect();
    faces.sort_by_cached_key(|&face| longest_edge_squared(mesh.vertices.triangle(mesh.corners(face), 0)).to_bits());
    for floor in [least, 0] {
        faces.retain(|&face| {
            let is_kept = mesh.written_faces() <= most || mesh.written_faces() - mesh.copies_of(face) < floor;
            if !is_kept {
                drop_face(mesh, face);
            }
            is_kept
        });
    }
    Ok(())
}

/// Removes a face. The hole counts as an error of the face's size.
fn drop_face(mesh: &mut Mesh, face: u32) {
    let corners = mesh.corners(face);
    let in_pose = |pose| longest_edge_squared(mesh.vertices.triangle(corners, pose));
    let error = (0..mesh.vertices.poses.count).map(in_pose).fold(0.0, f32::max);
    mesh.raise_error(corners[0], error);
    mesh.remove_face(face);
}
