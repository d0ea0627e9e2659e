//! What an animation asks of its model, and the warnings where a model does not have it.

use super::Place;
use super::model::{J3dModel, SLOT_COUNT};
use crate::text::{counted, nearest, quoted_list};
use crate::warning::Warnings;
use crate::{Budget, Result, WarningCode};

const NEAREST_NAMES: usize = 3;
/// The steps of work in comparing two names for likeness.
const WORK_PER_COMPARISON: u64 = 256;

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
                self.check_count("joint", count, joint_count, WarningCode::JointCount, warnings);
            }
            Need::Shapes(count) => {
                self.check_count("shape", count, self.model.shape_count, WarningCode::ShapeCount, warnings);
            }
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

    fn check_count(
        self,
        noun: &str,
        count: usize,
        in_model: Option<usize>,
        code: WarningCode,
        warnings: &mut Warnings,
    ) {
        if let Some(in_model) = in_model.filter(|&in_model| in_model != count) {
            let in_model = counted(in_model, noun);
            warnings.add(code, format_args!("{noun}s: there are {count}, and {} has {in_model}", self.name));
        }
    }
}
