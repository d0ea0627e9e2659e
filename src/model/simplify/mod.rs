//! The pass that brings a whole model down to a number of faces.
//!
//! It collapses edges onto vertices that exist, so weights, morph targets and texture coordinates need no blending.
//! Each vertex that goes is remembered by the face that now stands for it. A collapse costs as much as it would put
//! the worst of those vertices off, in any of several poses, and about the cheapest in the whole model is made first.
//!
//! Costs are squared lengths, as fractions of the model's size.

mod collapse;
mod cost;
mod mesh;
mod queue;
mod reduce;
mod triangle;
mod vertices;

use super::weld::{WeldOptions, weld};
use super::{Model, OptionalAttributes, Surface};
use crate::budget::Reservation;
use crate::{Budget, Error, ErrorCode, Result};
use mesh::Mesh;
use vertices::Vertices;

#[derive(Clone, Copy)]
pub struct SimplifyOptions {
    /// The most faces that may be written, in all parts together and with the back faces.
    pub max_faces: u32,
    /// Whether the faces of a double-sided geometry will be written twice.
    pub back_faces: bool,
    /// The attributes that are written, so that their seams show.
    pub written: OptionalAttributes,
}

/// Where the vertices of all surfaces, one surface after the other, are in a few poses.
pub struct Poses {
    /// The number of poses, at least one. The first pose decides which side of a face is its front.
    pub count: usize,
    /// The positions, by vertex and then by pose. Each is finite.
    pub positions: Vec<[f32; 3]>,
    /// The glTF units in a unit of `positions`: about the model's size.
    pub unit: f64,
    pub _memory: Reservation,
}

/// Simplifies `surfaces`, one for each geometry, if they have too many faces. Only then is `pose` called.
pub fn simplify(
    surfaces: &mut [Surface],
    model: &Model,
    options: SimplifyOptions,
    pose: impl FnOnce(&[Surface]) -> Result<Poses>,
    budget: &Budget,
) -> Result<()> {
    let copies = copies_by_geometry(model, options);
    let written = surfaces.iter().zip(&copies).map(|(surface, &copies)| copies * surface.faces.len() as u64);
    if written.fold(0, u64::saturating_add) <= options.max_faces.into() {
        return Ok(());
    }
    // Afterwards, two vertices in one place mean a seam that shows.
    weld_all(surfaces, model, options, budget)?;
    let vertices = Vertices::new(surfaces, model, pose(surfaces)?, options.written, budget)?;
    let mut mesh = Mesh::new(surfaces, &vertices, copies, budget)?;
    reduce::reduce(&mut mesh, options.max_faces.into(), budget)?;
    mesh.write_faces(surfaces);
    if surfaces.iter().all(|surface| surface.faces.is_empty()) {
        let cause = format!("`max_faces` {} leaves no face of this model; raise it", options.max_faces);
        return Err(Error::new(ErrorCode::DoesNotFit, cause));
    }
    // This drops the vertices that have lost their faces.
    weld_all(surfaces, model, options, budget)
}

/// How many times each face of a geometry is written.
fn copies_by_geometry(model: &Model, options: SimplifyOptions) -> Vec<u64> {
    let mut copies = vec![0; model.geometries.len()];
    for part in &model.parts {
        let has_back_faces = options.back_faces && model.geometries[part.geometry].material.double_sided;
        copies[part.geometry] += if has_back_faces { 2 } else { 1 };
    }
    copies
}

fn weld_all(surfaces: &mut [Surface], model: &Model, options: SimplifyOptions, budget: &Budget) -> Result<()> {
    for (surface, geometry) in surfaces.iter_mut().zip(model.geometries.iter()) {
        weld(surface, geometry, WeldOptions { written: options.written, colors: true }, budget)?;
    }
    Ok(())
}
