//! Finds the materials whose base colour transform a glTF's clip animates.

use std::collections::BTreeMap;

use super::material::{AnimatedMaterial, BtkSettings, Extras, Property};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::schema::name_or;
use crate::gltf::{Document, Target, UvTransform};
use crate::j3d::does_not_fit;
use crate::model::Catalog;
use crate::warning::Warnings;
use crate::{Budget, Error, Result, Source, Warning, WarningCode};

/// What follows a texture in the pointer to a property of its transform.
const TRANSFORM: &str = "/extensions/KHR_texture_transform/";

/// The materials of the clip that `pattern` names, or else of the first clip that has any. There is at least one.
pub fn animated_materials(
    source: &Source,
    pattern: Option<&str>,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(Vec<AnimatedMaterial>, Vec<Warning>)> {
    let document = Document::open(source, budget)?;
    let clips = match pattern {
        Some(pattern) => vec![find_clip(&document, pattern)?],
        None => (0..document.root.animations.len()).collect(),
    };
    for clip in clips {
        let materials = read_clip(&document, clip, memory).at(format_args!("animations[{clip}]"))?;
        if !materials.is_empty() {
            return Ok((materials, warn_of_other_textures(&document, clip)?));
        }
    }
    Err(no_texture_moves(pattern))
}

fn find_clip(document: &Document, pattern: &str) -> Result<usize> {
    let clips = document.root.animations.iter().enumerate();
    let names = clips.map(|(index, clip)| name_or(clip.name.as_deref(), "clip", index)).collect();
    Catalog::new("clip", names).find_one("clip", pattern, document.budget)
}

fn no_texture_moves(pattern: Option<&str>) -> Error {
    let subject = match pattern {
        Some(pattern) => format!("`clip` {pattern:?} does not move"),
        None => "no clip moves".into(),
    };
    does_not_fit(format_args!(
        "{subject} a base colour texture through KHR_animation_pointer and KHR_texture_transform, so there is no BTK to make"
    ))
}

/// The materials whose base colour transform a clip animates, in the file's order.
fn read_clip(document: &Document, clip: usize, memory: &mut Reservation) -> Result<Vec<AnimatedMaterial>> {
    let animation = &document.root.animations[clip];
    let mut materials = BTreeMap::new();
    for (channel_index, channel) in animation.channels.iter().enumerate() {
        let Ok(Target::Material(material_index, pointer)) = document.target(channel) else { continue };
        let material = document.material(material_index)?;
        let Some(texture) = material.texture else { continue };
        let Some(property) = transform_property(pointer, material.texture_pointer) else { continue };
        let curve = document.curve(animation, channel, Some(property.width()), memory);
        let Some(curve) = curve.at(format_args!("channels[{channel_index}]"))? else { continue };

        let animated = materials.entry(material_index).or_insert_with(|| AnimatedMaterial {
            name: name_or(material.name.as_deref(), "material", material_index),
            settings: parse_settings(material.extras),
            rest: texture.transform.unwrap_or(UvTransform::IDENTITY),
            curves: Default::default(),
        });
        animated.curves[property as usize] = Some(curve);
    }
    Ok(materials.into_values().collect())
}

/// One warning for each texture that the clip moves, and that is not its material's base colour.
fn warn_of_other_textures(document: &Document, clip: usize) -> Result<Vec<Warning>> {
    let mut warnings = Warnings::default();
    for channel in &document.root.animations[clip].channels {
        let Ok(Target::Material(index, pointer)) = document.target(channel) else { continue };
        let Some((texture, _)) = pointer.split_once(TRANSFORM) else { continue };
        let material = document.material(index)?;
        if texture != material.texture_pointer {
            let name = name_or(material.name.as_deref(), "material", index);
            let message = format!("the clip moves {texture} of {name:?}; only base colour textures are converted");
            warnings.add(WarningCode::OtherTexture, message);
        }
    }
    Ok(warnings.finish())
}

/// The property of the texture's transform that `pointer` leads to, if any. Both pointers start at the material.
fn transform_property(pointer: &str, texture_pointer: &str) -> Option<Property> {
    let name = pointer.strip_prefix(texture_pointer)?.strip_prefix(TRANSFORM)?;
    Property::ALL.into_iter().find(|property| property.name() == name)
}

/// The BTK's settings in a material's `extras`. `None` for any other shape, which belongs to another program.
fn parse_settings(extras: serde_json::Value) -> Option<BtkSettings> {
    let extras: Extras = serde_json::from_value(extras).ok()?;
    Some(extras.btk)
}
