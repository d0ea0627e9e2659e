//! From the JSON to a [`Btk`] with every default filled in and every number as it will be stored.

use super::document::{Document, JsonAnimation, LayoutName};
use crate::budget::Reservation;
use crate::j3d::btk::channel::CHANNELS;
use crate::j3d::btk::{
    Animation, Btk, DEFAULT_ANGLE_SCALE, DEFAULT_CENTER, DEFAULT_MATRIX_MODE, DEFAULT_SLOT, Layout, MAIN_SET, POST_SET,
    rotation_range,
};
use crate::j3d::json::{self, required};
use crate::j3d::{Place, playback};
use crate::warning::Warnings;
use crate::{AnimationType, Budget, Error, Result, Warning, WarningCode};

/// What the result holds is added to `memory`. The warnings are about keys that mean nothing.
pub fn read(bytes: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<(Btk, Vec<Warning>)> {
    let document: Document = json::parse(bytes, budget, memory)?;
    let mut warnings = Warnings::default();
    let mut btk = read_document(&document, &mut warnings)?;
    // Rounding adds keys. This check comes first, so that a refusal gives a key's place as it was written.
    btk.check()?;

    let animations = btk.animations.iter_mut().chain(&mut btk.post_animations);
    let written = document.animations.iter().chain(&document.post_animations).flatten();
    for (animation, written) in animations.zip(written) {
        round_keys(animation, written, btk.angle_scale, memory)?;
    }
    btk.check()?;
    Ok((btk, warnings.finish()))
}

/// The file with its numbers as they were written.
fn read_document(document: &Document, warnings: &mut Warnings) -> Result<Btk> {
    document.unknown_keys.check(&document.known_keys(), "", warnings)?;
    if document.type_name.as_ref().is_some_and(|name| name.as_str().and_then(AnimationType::named).is_none()) {
        warnings.add(WarningCode::UnknownKey, "type: this is no type of animation, and is ignored");
    }
    let main_set = required(document.animations.as_deref(), MAIN_SET)?;
    let post_set = document.post_animations.as_deref().unwrap_or_default();
    let duration = required(document.duration, "duration")?;

    let animations = read_set(main_set, MAIN_SET, warnings)?;
    let post_animations = read_set(post_set, POST_SET, warnings)?;
    let angle_scale = match document.angle_scale {
        Some(given) => given.0,
        // If no scale fits, the check refuses the angle that is past the largest.
        None => rotation_range(&animations, &post_animations).fitting_scale(DEFAULT_ANGLE_SCALE).unwrap_or(i8::MAX),
    };
    Ok(Btk {
        loop_mode: document.loop_mode.map_or(playback::DEFAULT_LOOP_MODE, |mode| mode.0),
        angle_scale,
        duration: duration.0,
        matrix_mode: document.matrix_mode.map_or(DEFAULT_MATRIX_MODE, |mode| mode.0),
        animations,
        post_animations,
        layout: read_layout(document),
    })
}

fn read_layout(document: &Document) -> Layout {
    match document.layout {
        None => Layout::BtkConv,
        Some(LayoutName::Nintendo) => {
            let padding = document.padding.as_ref().map(|hex| hex.0.clone());
            Layout::Nintendo { padding: padding.unwrap_or_default() }
        }
    }
}

fn read_set(written: &[JsonAnimation], list: &'static str, warnings: &mut Warnings) -> Result<Vec<Animation>> {
    let mut animations = Vec::with_capacity(written.len());
    for (index, animation) in written.iter().enumerate() {
        animations.push(read_animation(animation, Place { list, index }, warnings)?);
    }
    Ok(animations)
}

fn read_animation(written: &JsonAnimation, place: Place, warnings: &mut Warnings) -> Result<Animation> {
    written.unknown_keys.check(&written.known_keys(), format_args!("{place}."), warnings)?;
    let material_name = required(written.material_name.as_deref(), format_args!("{place}.material_name"))?;
    let single_tangent = written.single_tangent.as_deref().unwrap_or_default();
    if let Some(name) = single_tangent.iter().find(|name| !is_track_name(name)) {
        let cause = format!("{name:?} is not a track, such as \"scale_u\"");
        return Err(Error::broken(cause).at(format_args!("{place}.single_tangent")));
    }

    let mut animation = Animation {
        material_name_bytes: written.material_name_bytes.as_ref().map(|hex| hex.0.clone()),
        material_id: written.material_id.map(|id| id.0),
        slot: written.material_texture_index.map_or(DEFAULT_SLOT, |slot| slot.0),
        center: written.center.map_or(DEFAULT_CENTER, |center| center.0),
        ..Animation::new(material_name)
    };
    for channel in CHANNELS {
        let track = animation.track_mut(channel);
        track.single_tangent = single_tangent.iter().any(|name| name == channel.name);
        if let Some(written_track) = written.track(channel) {
            track.keys = written_track.keys();
        }
    }
    Ok(animation)
}

fn is_track_name(name: &str) -> bool {
    CHANNELS.iter().any(|channel| channel.name == name)
}

/// Rounds a checked animation's keys to what the binary form stores. `written` is what it was read from.
fn round_keys(
    animation: &mut Animation,
    written: &JsonAnimation,
    angle_scale: i8,
    memory: &mut Reservation,
) -> Result<()> {
    for channel in CHANNELS {
        let Some(written_track) = written.track(channel) else { continue };
        let encoding = channel.component.encoding(angle_scale);
        animation.track_mut(channel).keys = written_track.stored_keys(encoding, memory)?;
    }
    Ok(())
}
