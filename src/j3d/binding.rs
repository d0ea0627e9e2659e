//! What an animation asks of its model, and the warnings where a model does not have it.

use foldhash::HashSet;

use super::Place;
use super::model::{J3dModel, SLOT_COUNT};
use crate::text::{counted, nearest, quoted_list};
use crate::warning::Warnings;
use crate::{Budget, Result, Warning, WarningCode};

const NEAREST_NAMES: usize = 3;
/// The steps of work in comparing two names for likeness.
const WORK_PER_COMPARISON: u64 = 256;

/// A part of a model of which an animation must have exactly as many records.
struct CountedPart {
    noun: &'static str,
    code: WarningCode,
}

const JOINTS: CountedPart = CountedPart { noun: "joint", code: WarningCode::JointCount };
const SHAPES: CountedPart = CountedPart { noun: "shape", code: WarningCode::ShapeCount };

/// One thing that an animation asks of its model.
pub enum Need<'a> {
    /// A material of this name, with a texture matrix in `matrix_slot` if that is given.
    Material { place: Place, name: &'a str, matrix_slot: Option<u8> },
    /// A texture of this index.
    Texture { place: Place, index: usize },
    /// Exactly this many joints.
    Joints(usize),
    /// Exactly this many shapes.
    Shapes(usize),
}

impl Need<'_> {
    /// Whether `model` has what is needed. A BMT that says nothing of that part does not have it.
    pub fn is_met_by(&self, model: &J3dModel) -> bool {
        match *self {
            Self::Material { name, matrix_slot, .. } => model.material(name).is_some_and(|material| {
                matrix_slot.is_none_or(|slot| slot >= SLOT_COUNT || material.matrix_slots.contains(&slot))
            }),
            Self::Texture { index, .. } => model.textures.as_ref().is_some_and(|textures| index < textures.len()),
            Self::Joints(count) => model.joint_names.as_ref().is_some_and(|names| names.len() == count),
            Self::Shapes(count) => model.shape_count == Some(count),
        }
    }
}

/// Compares an animation's needs with those of the original that it replaces, where their model is not known.
///
/// Returns the warnings, and a description of each further need, which the model may or may not meet.
pub fn compare_needs(needs: &[Need], original: &[Need]) -> (Vec<Warning>, Vec<String>) {
    let mut materials = HashSet::default();
    let mut texture_count = 0;
    let mut joint_count = None;
    let mut shape_count = None;
    for need in original {
        match *need {
            Need::Material { name, matrix_slot, .. } => drop(materials.insert((name, matrix_slot))),
            Need::Texture { index, .. } => texture_count = texture_count.max(index + 1),
            Need::Joints(count) => joint_count = Some(count),
            Need::Shapes(count) => shape_count = Some(count),
        }
    }

    const ORIGINAL: &str = "the member that it replaces";
    let mut warnings = Warnings::default();
    let mut further = Vec::new();
    for need in needs {
        match *need {
            Need::Material { name, matrix_slot, .. } if materials.insert((name, matrix_slot)) => {
                let slot = matrix_slot.map(|slot| format!("slot {slot} of ")).unwrap_or_default();
                further.push(format!("{slot}material {name:?}"));
            }
            Need::Texture { index, .. } if index >= texture_count => further.push(format!("texture {index}")),
            Need::Material { .. } | Need::Texture { .. } => {}
            Need::Joints(count) => check_count(JOINTS, count, ORIGINAL, joint_count, &mut warnings),
            Need::Shapes(count) => check_count(SHAPES, count, ORIGINAL, shape_count, &mut warnings),
        }
    }
    (warnings.finish(), further)
}

/// Warns if `owner`, a model or an original, has another number of something than the animation's `count`.
fn check_count(counted_part: CountedPart, count: usize, owner: &str, wanted: Option<usize>, warnings: &mut Warnings) {
    let CountedPart { noun, code } = counted_part;
    if let Some(wanted) = wanted.filter(|&wanted| wanted != count) {
        warnings.add(code, format_args!("{noun}s: there are {count}, and {owner} has {}", counted(wanted, noun)));
    }
}

/// A model, and the name that messages give it.
#[derive(Clone, Copy)]
pub struct NamedModel<'a> {
    pub name: &'a str,
    pub model: &'a J3dModel,
}

impl NamedModel<'_> {
    /// Warns if the model lacks what is needed. A part of which its file says nothing is not checked.
    pub fn check(self, need: &Need, warnings: &mut Warnings, budget: &Budget) -> Result<()> {
        match *need {
            Need::Material { place, name, matrix_slot } => {
                self.check_material(place, name, matrix_slot, warnings, budget)?;
            }
            Need::Texture { place, index } => self.check_texture(place, index, warnings),
            Need::Joints(count) => {
                let joint_count = self.model.joint_names.as_ref().map(Vec::len);
                check_count(JOINTS, count, self.name, joint_count, warnings);
            }
            Need::Shapes(count) => check_count(SHAPES, count, self.name, self.model.shape_count, warnings),
        }
        Ok(())
    }

    fn check_material(
        self,
        place: Place,
        name: &str,
        matrix_slot: Option<u8>,
        warnings: &mut Warnings,
        budget: &Budget,
    ) -> Result<()> {
        let Some(materials) = &self.model.materials else { return Ok(()) };
        let model_name = self.name;
        let Some(material) = self.model.material(name) else {
            budget.spend(materials.len() as u64 * WORK_PER_COMPARISON, "comparing names", "use a smaller file")?;
            let names = nearest(name, materials.iter().map(|material| material.name.as_str()), NEAREST_NAMES);
            let hint =
                if names.is_empty() { "it has none".into() } else { format!("the nearest: {}", quoted_list(names)) };
            let message = format!("{place}.material_name: {model_name} has no material {name:?}; {hint}");
            warnings.add(WarningCode::MissingMaterial, message);
            return Ok(());
        };
        // A slot past the last has a warning of its own.
        if let Some(slot) = matrix_slot.filter(|slot| *slot < SLOT_COUNT && !material.matrix_slots.contains(slot)) {
            let message = format!(
                "{place}.material_texture_index: {name:?} of {model_name} has no texture matrix in slot {slot}; \
                 its slots with one are {:?}",
                material.matrix_slots
            );
            warnings.add(WarningCode::MissingMatrix, message);
        }
        Ok(())
    }

    fn check_texture(self, place: Place, index: usize, warnings: &mut Warnings) {
        if let Some(textures) = self.model.textures.as_ref().filter(|textures| index >= textures.len()) {
            let textures = counted(textures.len(), "texture");
            let message = format!("{place}.texture_index: it shows texture {index}, and {} has {textures}", self.name);
            warnings.add(WarningCode::TextureIndex, message + ", counted from 0");
        }
    }
}
