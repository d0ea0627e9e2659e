//! Poses a model in a few frames that differ as much as possible, so that simplifying can take account of its motion.

use glam::{DAffine3, DVec3};

use super::kernel::{self, Request, Vectors};
use super::layout::{PlacedLayout, SkinningLayout};
use super::rig::{Binding, Pose, PoseScratch, Rig, Rows};
use super::timeline::Timeline;
use super::{ALL_AXES, Deformed, Sampling, extent};
use crate::model::simplify::Poses;
use crate::model::{Attribute, Model, Surface};
use crate::{Budget, Result};

const MOST_POSES: usize = 12;
const LEAST_POSES: usize = 3;
/// A model gets fewer poses if it would have more positions than this in all.
const MOST_POSITIONS: usize = 1 << 20;
/// The most frames, evenly spaced, among which the poses are chosen.
const MOST_CANDIDATES: usize = 256;
/// The most joints, and the most morph weights, by which two poses are compared.
const MOST_COMPARED: usize = 128;
/// Poses that differ by less than this are the same but for rounding.
const LEAST_DIFFERENCE: f64 = 1e-6;
/// Positions are clamped to this many times the model's size, so that a product of four coordinates fits an f32.
const FARTHEST: f64 = 1e6;
const REMEDY: &str = "choose with `node`, or leave out `max_faces`";

/// The surfaces' vertices in the grown pose, and in the frames that differ most from it and from each other.
///
/// A geometry that several parts share is posed as the largest of them.
pub fn sample(model: &Model, surfaces: &[Surface], sampling: &Sampling, budget: &Budget) -> Result<Poses> {
    let timeline = Timeline::new(model, sampling, budget)?;
    let rig = Rig::new(model, &timeline, sampling, budget)?;
    let vertex_count: usize = surfaces.iter().map(|surface| surface.vertices.len()).sum();
    let most = (MOST_POSITIONS / vertex_count.max(1)).clamp(LEAST_POSES, MOST_POSES);
    let _scratch = budget.reserve(most + 1, rig.scratch_bytes(), "the poses to simplify in")?;
    let numbers = choose(model, &rig, &timeline, most, budget)?;
    let poses: Vec<_> = numbers.iter().map(|numbers| rig.view(numbers)).collect();

    let size = extent::model_bounds(model, &rig, poses[0], poses[0], budget)?.size().max_element();
    let unit = if size.is_normal() { size } else { 1.0 };
    let memory = budget.reserve(vertex_count, poses.len() * size_of::<[f32; 3]>(), "the poses to simplify in")?;
    let mut positions = vec![[0.0; 3]; vertex_count * poses.len()];
    // Each pose is stored from its first vertex, since an f32 is too coarse for a model that has travelled far.
    let mut origins = vec![None; poses.len()];
    let mut vectors = Vectors::<f64>::default();
    let mut end = 0;
    for ((surface, geometry), binding) in
        surfaces.iter().zip(model.geometries.iter()).zip(largest_parts(model, &rig, poses[0]))
    {
        let start = end;
        end += surface.vertices.len();
        let Some(binding) = binding else { continue };
        let mut scratch = budget.reserve(surface.vertices.len(), size_of::<[f64; 6]>(), "the poses to simplify in")?;
        let axes = rig.axes().as_mat3();
        let layouts =
            [SkinningLayout::new(geometry, Attribute::Position, &surface.vertices, axes, budget, &mut scratch)?];
        let [layout] = &layouts;
        budget.spend((layout.steps() * poses.len()) as u64, "simplifying", REMEDY)?;
        let placed = [PlacedLayout { layout: 0, binding, first_block: 0 }];
        for (index, &pose) in poses.iter().enumerate() {
            let request = Request { attribute: Attribute::Position, pose, axes: ALL_AXES, scale: 1.0 };
            kernel::deform(&layouts, &placed, layout.blocks.len(), &request, &mut vectors);
            let deformed = Deformed { vectors: &vectors, slots: &layout.slots };
            for (vertex, position) in deformed.vertices().map(DVec3::from).enumerate() {
                let origin = *origins[index].get_or_insert(position);
                positions[(start + vertex) * poses.len() + index] = ((position - origin) / unit).to_array().map(narrow);
            }
        }
    }
    Ok(Poses { count: poses.len(), positions, unit, _memory: memory })
}

/// Clamps a coordinate and makes it an f32 that is never -0. A pose that is not finite is refused later, by the
/// preflight.
fn narrow(coordinate: f64) -> f32 {
    if coordinate.is_nan() { 0.0 } else { coordinate.clamp(-FARTHEST, FARTHEST) as f32 + 0.0 }
}

/// For each geometry, the binding of the part that shows it largest.
fn largest_parts(model: &Model, rig: &Rig, pose: Pose) -> Vec<Option<Binding>> {
    let size =
        |binding: Binding| pose.joints.get(binding.first_joint).map_or(0.0, |rows| axis_lengths(rows).max_element());
    let mut largest = vec![None; model.geometries.len()];
    for (part, &binding) in model.parts.iter().zip(&rig.bindings) {
        if largest[part.geometry].is_none_or(|other| size(binding) > size(other)) {
            largest[part.geometry] = Some(binding);
        }
    }
    largest
}

/// A frame that may be chosen.
struct Candidate {
    frame: usize,
    shape: Vec<f64>,
    /// How much the frame differs from the most similar pose that has been chosen.
    difference: f64,
}

/// Chooses the poses by farthest-point sampling, starting from the grown pose.
fn choose(model: &Model, rig: &Rig, timeline: &Timeline, most: usize, budget: &Budget) -> Result<Vec<Vec<f64>>> {
    let mut scratch = PoseScratch::default();
    let mut evaluate = |frame| -> Result<Vec<f64>> {
        let moment = timeline.moment(frame);
        budget.spend(rig.steps(moment.source) as u64, "simplifying", REMEDY)?;
        let mut numbers = Vec::new();
        rig.evaluate(model, Some(moment), &mut scratch, &mut numbers);
        Ok(numbers)
    };
    let grown = rig.evaluate_grown(model);
    let mut last_shape = shape(rig.view(&grown));
    let count = timeline.frame_count().min(MOST_CANDIDATES);
    let _scratch = budget.reserve(count, size_of_val(&last_shape[..]), "the poses to simplify in")?;
    let mut candidates = Vec::with_capacity(count);
    for index in 0..count {
        let frame = (index as u64 * timeline.frame_count() as u64 / count as u64) as usize;
        candidates.push(Candidate { frame, shape: shape(rig.view(&evaluate(frame)?)), difference: f64::INFINITY });
    }

    let mut chosen = vec![grown];
    while chosen.len() < most {
        for candidate in &mut candidates {
            candidate.difference = candidate.difference.min(difference(&candidate.shape, &last_shape));
        }
        let farthest = candidates.iter().max_by(|a, b| a.difference.total_cmp(&b.difference));
        let Some(farthest) = farthest.filter(|candidate| candidate.difference > LEAST_DIFFERENCE) else { break };
        chosen.push(evaluate(farthest.frame)?);
        last_shape.clone_from(&farthest.shape);
    }
    Ok(chosen)
}

/// Numbers that change when the model bends, stretches or morphs, but not when it moves as a whole.
fn shape(pose: Pose) -> Vec<f64> {
    let stride = |count: usize| count.div_ceil(MOST_COMPARED).max(1);
    let mut shape: Vec<_> = pose.weights.iter().copied().step_by(stride(pose.weights.len())).collect();
    let mut previous = None;
    for rows in pose.joints.iter().step_by(stride(pose.joints.len())) {
        let joint = affine(rows);
        shape.extend(axis_lengths(rows).to_array().map(libm::log2));
        // Skins list a joint after its parent, as a rule.
        if let Some(parent) = previous.replace(joint) {
            shape.extend((parent.inverse() * joint).to_cols_array());
        }
    }
    // A joint of scale 0 has no inverse.
    shape.iter().map(|&number| if number.is_finite() { number } else { 0.0 }).collect()
}

/// How much two shapes differ. No single number counts for more than 1, since translations are in any unit.
fn difference(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| ((a - b) * (a - b)).min(1.0)).sum()
}

fn affine(rows: &Rows) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| rows.map(|row| row[column])))
}

fn axis_lengths(rows: &Rows) -> DVec3 {
    let matrix = affine(rows).matrix3;
    DVec3::new(matrix.x_axis.length(), matrix.y_axis.length(), matrix.z_axis.length())
}
