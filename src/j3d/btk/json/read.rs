//! From the JSON as it is typed to a [`Btk`] with every default filled in and every number as it will be stored.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::document::{Document, TypedAnimation};
use crate::btk::{Animation, Btk, Key, Layout, Motion, TRACK_NAMES, degrees_per_step};
use crate::budget::Reservation;
use crate::error::At;
use crate::json::ParsedCost;
use crate::warning::Warnings;
use crate::{Budget, Error, Result, Warning, WarningCode, input};

/// What an animation and a key cost, typed and stored.
const COST: ParsedCost = ParsedCost { per_object: 2048, per_list: 256, per_value: 32, per_byte: 3 };

/// What the result holds is added to `memory`.
pub fn read(bytes: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<(Btk, Vec<Warning>)> {
    budget.check_cancelled()?;
    COST.reserve(bytes, memory)?;
    let document: Document = crate::json::parse(&input::text(bytes))?;

    let mut warnings = Warnings::default();
    check_strays(&document.strays, &document.absent_keys(), "", &mut warnings)?;
    let typed_sets = [
        document.animations.as_deref().ok_or_else(|| missing("animations"))?,
        document.post_animations.as_deref().unwrap_or_default(),
    ];
    let mut read_set = |name: &str, typed: &[TypedAnimation]| {
        typed
            .iter()
            .enumerate()
            .map(|(index, typed)| animation(typed, &format!("{name}[{index}]."), &mut warnings))
            .collect::<Result<_>>()
    };
    let usual = Btk::default();
    let mut btk = Btk {
        loop_mode: document.loop_mode.map_or(usual.loop_mode, |mode| mode.0),
        duration: document.duration.ok_or_else(|| missing("duration"))?.0,
        matrix_mode: document.unknown.map_or(usual.matrix_mode, |mode| mode.0),
        layout: document.layout.map_or(Layout::BtkConv, |_| Layout::Nintendo {
            padding: document.padding.map(|hex| hex.0).unwrap_or_default(),
        }),
        animations: read_set("animations", typed_sets[0])?,
        post_animations: read_set("post_animations", typed_sets[1])?,
        ..usual
    };
    btk.angle_scale = document
        .angle_scale
        .map_or_else(|| btk.fitting_angle_scale(usual.angle_scale).unwrap_or(i8::MAX), |scale| scale.0);
    // Checked before any key is added, so that a message gives a key's place as it was typed.
    btk.check()?;

    let step = degrees_per_step(btk.angle_scale);
    for (animation, typed) in
        btk.animations.iter_mut().chain(&mut btk.post_animations).zip(typed_sets.into_iter().flatten())
    {
        for ((motion, track), typed) in animation.tracks_mut().zip(typed.tracks()) {
            match typed.filter(|_| motion == Motion::Rotation) {
                Some(typed) => {
                    track.keys = typed
                        .rotation_steps(step, memory)?
                        .into_iter()
                        .map(|key| key.map(|steps| steps * step))
                        .collect()
                }
                None => track.keys.iter_mut().for_each(|key: &mut Key| *key = key.stored(motion, step)),
            }
        }
    }
    btk.check()?;
    Ok((btk, warnings.finish()))
}

fn missing(key: &str) -> Error {
    Error::broken("it is missing, and has no default").at(key)
}

/// `place` ends in a dot, so that a key can follow it.
fn animation(typed: &TypedAnimation, place: &str, warnings: &mut Warnings) -> Result<Animation> {
    check_strays(&typed.strays, &typed.absent_keys(), place, warnings)?;
    let usual =
        Animation::new(typed.material_name.as_deref().ok_or_else(|| missing(&format!("{place}material_name")))?);
    let mut animation = Animation {
        material_name_bytes: typed.material_name_bytes.clone().map(|hex| hex.0),
        material_id: typed.material_id.map(|id| id.0),
        slot: typed.material_texture_index.map_or(usual.slot, |slot| slot.0),
        center: typed.center.as_ref().map_or(usual.center, |center| center.0),
        ..usual
    };
    let single = typed.single_tangent.as_deref().unwrap_or_default();
    if let Some(name) = single.iter().find(|name| !TRACK_NAMES.contains(&name.as_str())) {
        return Err(Error::broken(format_args!("{name:?} is not a track, such as \"scale_u\"")))
            .at(format_args!("{place}single_tangent"));
    }
    for (((_, track), typed), name) in animation.tracks_mut().zip(typed.tracks()).zip(TRACK_NAMES) {
        track.single_tangent = single.iter().any(|listed| listed == name);
        if let Some(typed) = typed {
            track.keys = typed.keys();
        }
    }
    Ok(animation)
}

/// An unknown key is harmless, unless it stands where a key of a like name is left out.
fn check_strays(
    strays: &BTreeMap<String, IgnoredAny>,
    absent: &[&str],
    place: &str,
    warnings: &mut Warnings,
) -> Result<()> {
    for stray in strays.keys() {
        if let Some((_, meant)) = absent
            .iter()
            .filter_map(|key| Some((typing_distance(stray, key)?, key)))
            .min_by_key(|(distance, _)| *distance)
        {
            let cause = format!("this key is unknown, and `{meant}` is left out; correct it to that, or remove it");
            return Err(Error::broken(cause).at(format_args!("{place}{stray}")));
        }
        warnings.add(WarningCode::UnknownKey, format_args!("{place}{stray}: this key is unknown, and is ignored"));
    }
    Ok(())
}

/// How many slips lie between `typed` and `key`, if they are few enough, or if `typed` is `key` cut short.
fn typing_distance(typed: &str, key: &str) -> Option<usize> {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).take(64).collect::<String>().to_lowercase();
    let (typed, key) = (letters(typed), letters(key));
    let is_cut_short =
        typed.len() >= 4 && (key.starts_with(&typed) || (key.ends_with(&typed) && 2 * typed.len() >= key.len()));
    Some(strsim::osa_distance(&typed, &key)).filter(|&distance| distance <= key.len() / 3 || is_cut_short)
}
