//! One clip's animated base colour transforms as a BTK.

use std::collections::BTreeMap;

use glam::{DMat2, DVec2};

use super::fit::Fit;
use super::{
    AnimatedTransform, Extras, FIT_TOLERANCE, Kept, PROPERTIES, RESTATINGS, best_restating, linear_difference,
};
use crate::btk::{Animation, Btk, Key, Track, degrees_per_step};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::schema::name_or;
use crate::gltf::{Document, Target, UvTransform};
use crate::model::Catalog;
use crate::{Budget, Error, ErrorCode, Result, Source, Warning, WarningCode};

/// Key times are f32s, so a whole number of frames may come out this much too long, in proportion.
const TIME_NOISE: f64 = 1e-6;
/// The glTF's own key frames are kept if it has no more than one in this many frames; more are a baked curve.
const FRAMES_PER_KEPT_KEY: usize = 4;

/// One material's animation, as the glTF has it.
struct Given {
    name: String,
    kept: Option<Kept>,
    transform: AnimatedTransform,
}

/// `slot` is for materials whose `extras` give none.
pub fn from_gltf(
    source: &Source,
    clip: Option<&str>,
    fps: f64,
    slot: u8,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(Btk, Vec<Warning>)> {
    let materials = read(&Document::open(source, budget)?, clip, memory)?;
    let times =
        materials.iter().flat_map(|given| given.transform.curves.iter().flatten()).flat_map(|curve| curve.times.last());
    let frames = (f64::from(times.fold(0.0, |latest, time| time.max(latest))) * fps * (1.0 - TIME_NOISE)).ceil();
    if frames > i16::MAX.into() {
        return Err(Error::new(
            ErrorCode::DoesNotFit,
            format_args!("the clip has {frames} frames, and games play 32767 at most; lower `fps`"),
        ));
    }
    let (usual, kept) = (Btk::default(), materials.iter().find_map(|given| given.kept.as_ref()));
    let (matrix_mode, loop_mode) =
        kept.map_or((usual.matrix_mode, usual.loop_mode), |kept| (kept.matrix_mode, kept.loop_mode));
    let frame = Btk { duration: frames as u16, matrix_mode, loop_mode, ..usual };
    super::reserve_samples(materials.len(), frame.duration, memory)?;

    // Many turns need coarse steps. If those are too coarse, the angle is wrapped instead.
    let convert = |frame: &Btk| {
        convert(frame, &materials, false, fps, slot, budget)
            .or_else(|_| convert(frame, &materials, true, fps, slot, budget))
    };
    match convert(&frame) {
        Err(refusal) if refusal.code() == ErrorCode::DoesNotFit && matrix_mode != Btk::MAYA => {
            let message = "only Maya's matrix equals this animation, and Super Mario Sunshine ignores that mode";
            Ok((
                convert(&Btk { matrix_mode: Btk::MAYA, ..frame })?,
                vec![Warning::new(WarningCode::MayaMatrix, message)],
            ))
        }
        converted => Ok((converted?, Vec::new())),
    }
}

/// The materials of the chosen clip, or of the first that has any.
fn read(document: &Document, pattern: Option<&str>, memory: &mut Reservation) -> Result<Vec<Given>> {
    let names = document.root.animations.iter().enumerate().map(|(k, clip)| name_or(clip.name.as_deref(), "clip", k));
    let chosen = pattern
        .map(|pattern| Catalog::new("clip", names.collect()).find_one("clip", pattern, document.budget))
        .transpose()?;
    for clip in chosen.map_or(0..document.root.animations.len(), |clip| clip..clip + 1) {
        let materials = read_clip(document, clip, memory).at(format_args!("animations[{clip}]"))?;
        if !materials.is_empty() {
            return Ok(materials);
        }
    }
    let which = pattern.map_or("no clip moves".into(), |pattern| format!("`clip` {pattern:?} does not move"));
    let cause = format!(
        "{which} a base colour texture through KHR_animation_pointer and KHR_texture_transform, so there is no BTK to make"
    );
    Err(Error::new(ErrorCode::DoesNotFit, cause))
}

fn read_clip(document: &Document, clip: usize, memory: &mut Reservation) -> Result<Vec<Given>> {
    let (animation, mut materials) = (&document.root.animations[clip], BTreeMap::new());
    for (number, channel) in animation.channels.iter().enumerate() {
        let Ok(Target::Material(index, pointer)) = document.target(channel) else { continue };
        let material = document.material(index)?;
        let name = pointer
            .strip_prefix(material.texture_pointer)
            .and_then(|rest| rest.strip_prefix("/extensions/KHR_texture_transform/"));
        let Some((texture, property)) =
            material.texture.zip(PROPERTIES.iter().position(|(known, _)| Some(*known) == name))
        else {
            continue;
        };
        let Some(curve) = document
            .curve(animation, channel, Some(PROPERTIES[property].1), memory)
            .at(format_args!("channels[{number}]"))?
        else {
            continue;
        };
        let given = materials.entry(index).or_insert_with(|| Given {
            name: name_or(material.name.as_deref(), "material", index),
            kept: serde_json::from_value(material.extras).ok().map(|extras: Extras| extras.btk),
            transform: AnimatedTransform {
                rest: texture.transform.unwrap_or(UvTransform::IDENTITY),
                curves: Default::default(),
            },
        });
        given.transform.curves[property] = Some(curve);
    }
    Ok(materials.into_values().collect())
}

/// The five tracks that games play, at one frame.
#[derive(Clone, Copy)]
struct Played {
    scale: DVec2,
    degrees: f64,
    translation: DVec2,
}

/// `frame` is the file without its animations.
fn convert(frame: &Btk, materials: &[Given], wrap_angles: bool, fps: f64, slot: u8, budget: &Budget) -> Result<Btk> {
    let (mut btk, mut all_samples) = (frame.clone(), Vec::new());
    for Given { name, kept, transform } in materials {
        budget.check_cancelled()?;
        let usual = Animation { slot, ..Animation::new(name) };
        let mut animation =
            kept.as_ref().map_or(usual.clone(), |kept| Animation { slot: kept.slot, center: kept.center, ..usual });
        let samples = restate(&btk, &animation, transform, fps);
        // Until it is fitted, the rotation has a key a frame. That is enough to choose the angle scale by.
        animation.rotation[2] = Track::new(samples.iter().map(|at| Key::new(0.0, at.degrees, 0.0)).collect::<Vec<_>>());
        btk.animations.push(animation);
        all_samples.push(samples);
    }
    btk.angle_scale = if wrap_angles { 0 } else { btk.fitting_angle_scale(0).unwrap_or(0) };
    for (index, (samples, given)) in all_samples.iter().zip(materials).enumerate() {
        budget.check_cancelled()?;
        fit(&mut btk.animations[index], samples, &given.transform, degrees_per_step(btk.angle_scale), fps);
        given.transform.check_against(
            &btk,
            &btk.animations[index],
            fps,
            "a BTK cannot give this UV matrix closely enough",
        )?;
    }
    btk.check().map(|()| btk)
}

fn restate(btk: &Btk, animation: &Animation, transform: &AnimatedTransform, fps: f64) -> Vec<Played> {
    let (is_maya, mut way) = (btk.matrix_mode == Btk::MAYA, 0);
    let played = |frame: usize| {
        let given = transform.at(frame, fps);
        let restated = |way: usize| {
            if is_maya { (given.scale, given.rotation) } else { RESTATINGS[way](given.scale, given.rotation) }
        };
        let unmoved = |(scale, angle)| btk.matrix(animation, scale, angle, DVec2::ZERO);
        way = best_restating(way, |way| linear_difference(unmoved(restated(way)), given.matrix()));
        let ((scale, angle), rest) = (restated(way), given.offset - unmoved(restated(way)).translation);
        let translation = if is_maya { DMat2::from_angle(angle) * rest * DVec2::new(1.0, -1.0) } else { rest };
        Played { scale, degrees: angle.to_degrees(), translation }
    };
    (0..=btk.duration.into()).map(played).collect()
}

fn fit(animation: &mut Animation, samples: &[Played], transform: &AnimatedTransform, step: f64, fps: f64) {
    let keys = |property: usize, tolerance: f64, whole: bool, number: &dyn Fn(&Played) -> f64| {
        let column: Vec<_> = samples.iter().map(number).collect();
        if column.iter().all(|value| (value - column[0]).abs() <= tolerance / 4.0) {
            return vec![Key::new(0.0, if whole { column[0].round() } else { column[0] }, 0.0)];
        }
        let given =
            transform.curves[property].iter().filter(|curve| curve.times.len() * FRAMES_PER_KEPT_KEY <= samples.len());
        let kept_frames = given.flat_map(|curve| &curve.times).map(|&time| f64::from(time) * fps);
        Fit { samples: &[column], tolerance, whole }.keys(kept_frames).concat()
    };
    // An error in the scale or the angle moves the offset too, the more the farther the centre is.
    let lever = f64::from(animation.center[0].abs() + animation.center[1].abs()).max(1.0);
    for axis in 0..2 {
        animation.translation[axis] = Track::new(keys(0, FIT_TOLERANCE, false, &|at| at.translation[axis]));
        animation.scale[axis] = Track::new(keys(2, FIT_TOLERANCE / lever, false, &|at| at.scale[axis]));
    }
    let reach = samples.iter().fold(1.0, |most, at| at.scale.abs().max(at.translation.abs()).max_element().max(most));
    let tolerance = (3.0 * FIT_TOLERANCE / (reach * lever)).to_degrees() / step;
    let steps = keys(1, tolerance, true, &|at| f64::from((at.degrees / step).round() as i64 as i16));
    animation.rotation[2] =
        Track::new(jumping_at_wraps(&steps).into_iter().map(|key| key.map(|steps| steps * step)).collect::<Vec<_>>());
}

/// Where the angle wraps, it must jump and not spin back. Two keys on one frame do that.
fn jumping_at_wraps(keys: &[Key]) -> Vec<Key> {
    // Only the one-frame segment of a wrap has a tangent that no i16 holds.
    let level = |tangent: f64| if tangent.abs() > i16::MAX.into() { 0.0 } else { tangent };
    let mut out: Vec<Key> = Vec::new();
    for &key in keys {
        let before_wrap = out.last().filter(|_| level(key.tangent_in) != key.tangent_in);
        out.extend(before_wrap.map(|last| Key::new(key.frame, last.value, 0.0)));
        out.push(Key { tangent_in: level(key.tangent_in), tangent_out: level(key.tangent_out), ..key });
    }
    out
}
