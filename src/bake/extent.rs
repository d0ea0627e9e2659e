//! Measures the model, for its scale. That does not depend on which vertices and clips are written.

use super::kernel::{self, Request, Vectors};
use super::layout::{PlacedLayout, SkinningLayout};
use super::rig::{Pose, Rig};
use super::{ALL_AXES, Bounds};
use crate::model::{Attribute, COLLAPSED_RATIO, Model};
use crate::{Budget, Result};

/// The bounds of all the model's vertices: in the grown pose if every part is collapsed at rest, and else at rest.
pub fn model_bounds(model: &Model, rig: &Rig, rest: Pose, grown: Pose, budget: &Budget) -> Result<Bounds> {
    let mut parts_by_geometry = vec![Vec::new(); model.geometries.len()];
    for (index, part) in model.parts.iter().enumerate() {
        parts_by_geometry[part.geometry].push(index);
    }
    let mut rest_bounds = Bounds::EMPTY;
    let mut grown_bounds = Bounds::EMPTY;
    let mut is_collapsed = true;
    for (geometry, parts) in model.geometries.iter().zip(parts_by_geometry) {
        let steps = (geometry.vertex_count() as u64).saturating_mul(parts.len() as u64);
        budget.spend(steps, "measuring the model", "choose with `node`")?;
        // The memory is for the list of all vertices, and for one frame of their positions.
        let mut scratch =
            budget.reserve(geometry.vertex_count(), size_of::<(u32, [f64; 6])>(), "measuring the model")?;
        let all: Vec<_> = (0..geometry.vertex_count() as u32).collect();
        let layouts =
            [SkinningLayout::new(geometry, Attribute::Position, &all, rig.axes().as_mat3(), budget, &mut scratch)?];
        let mut vectors = Vectors::<f64>::default();
        for part in parts {
            let placed = [PlacedLayout { layout: 0, binding: rig.bindings[part], first_block: 0 }];
            let [at_rest, when_grown] = [rest, grown].map(|pose| {
                let request = Request { attribute: Attribute::Position, pose, axes: ALL_AXES, scale: 1.0 };
                kernel::deform(&layouts, &placed, layouts[0].blocks.len(), &request, &mut vectors);
                Bounds::of(vectors.blocks())
            });
            is_collapsed &= at_rest.size().max_element() <= when_grown.size().max_element() * COLLAPSED_RATIO;
            rest_bounds = rest_bounds.union(at_rest);
            grown_bounds = grown_bounds.union(when_grown);
        }
    }
    Ok(if is_collapsed { grown_bounds } else { rest_bounds })
}
