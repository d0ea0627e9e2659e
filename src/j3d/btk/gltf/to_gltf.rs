//! A BTK as a GLB: for each animation, a quad with a test pattern whose texture transform plays it.

use std::f64::consts::TAU;
use std::io::Cursor;

use glam::DVec2;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use super::fit::Fit;
use super::{
    AnimatedTransform, Extras, FIT_TOLERANCE, Kept, PROPERTIES, RESTATINGS, best_restating, linear_difference,
    matrix_at,
};
use crate::btk::{Animation, Btk, Track};
use crate::budget::Reservation;
use crate::gltf::{Curve, GlbWriter, Interpolation, UvTransform};
use crate::{Budget, Error, Result};

/// A step comes this many frames early, so that no player's rounding of the time shows the value before it.
const STEP_LEAD: f64 = 0.05;
const QUAD_SPACING: f64 = 1.1;

pub fn to_gltf(btk: &Btk, fps: f64, budget: &Budget, memory: &mut Reservation) -> Result<Vec<u8>> {
    super::reserve_samples(btk.animations.len(), btk.duration, memory)?;
    let mut glb = GlbWriter::default();
    if btk.animations.is_empty() {
        return Ok(glb.finish());
    }
    glb.json["extensionsUsed"] = json!(["KHR_animation_pointer", "KHR_materials_unlit", "KHR_texture_transform"]);
    let (quad, texture) = (add_quad(&mut glb), add_test_pattern(&mut glb)?);
    let columns = (btk.animations.len() as f64).sqrt().ceil() as usize;
    let (mut channels, mut samplers, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, animation) in btk.animations.iter().enumerate() {
        budget.check_cancelled()?;
        let transform = restate(btk, animation, fps);
        transform.check_against(
            btk,
            animation,
            fps,
            "glTF has no equal of this UV matrix, as when an uneven scale follows a turn",
        )?;

        let (name, UvTransform { offset, rotation, scale }) = (&animation.material_name, transform.rest);
        let at_rest = json!({"offset": offset.to_array(), "rotation": rotation, "scale": scale.to_array()});
        let kept = Kept {
            slot: animation.slot,
            center: animation.center,
            matrix_mode: btk.matrix_mode,
            loop_mode: btk.loop_mode,
        };
        let mut primitive = quad.clone();
        primitive["material"] = glb.add("materials", json!({
            "name": name,
            "doubleSided": true,
            "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": texture, "extensions": {"KHR_texture_transform": at_rest}}},
            "extensions": {"KHR_materials_unlit": {}},
            "extras": Extras { btk: kept },
        })).into();
        let mesh = glb.add("meshes", json!({"name": name, "primitives": [primitive]}));
        let place = [(index % columns) as f64, -((index / columns) as f64), 0.0].map(|cell| cell * QUAD_SPACING);
        nodes.push(glb.add("nodes", json!({"name": name, "mesh": mesh, "translation": place})));

        for ((property, _), curve) in PROPERTIES.iter().zip(transform.curves.iter().flatten()) {
            let pointer = format!(
                "/materials/{index}/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/{property}"
            );
            channels.push(json!({"sampler": samplers.len(), "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}}));
            let input = glb.floats::<1>(curve.times.as_chunks().0);
            let output = if curve.width == 1 {
                glb.floats::<1>(curve.values.as_chunks().0)
            } else {
                glb.floats::<2>(curve.values.as_chunks().0)
            };
            samplers.push(json!({"input": input, "output": output, "interpolation": curve.interpolation}));
        }
    }
    glb.add("animations", json!({"name": "btk", "channels": channels, "samplers": samplers}));
    glb.json["scene"] = glb.add("scenes", json!({"nodes": nodes})).into();
    Ok(glb.finish())
}

fn restate(btk: &Btk, animation: &Animation, fps: f64) -> AnimatedTransform {
    let (mut way, mut angle) = (0, 0.0);
    let transform = |frame: usize| {
        let (sample, matrix) = (btk.sample(animation, frame as f64), matrix_at(btk, animation, frame));
        // Games wrap the angle; a curve through it must not.
        angle = sample.rotation.to_radians() + TAU * ((angle - sample.rotation.to_radians()) / TAU).round();
        let restated = |way: usize| {
            let own = (DVec2::from(sample.scale), angle);
            let (scale, rotation) = if btk.matrix_mode == Btk::MAYA { own } else { RESTATINGS[way](own.0, own.1) };
            UvTransform { offset: matrix.translation, rotation, scale }
        };
        way = best_restating(way, |way| linear_difference(restated(way).matrix(), matrix));
        restated(way)
    };
    let frames: Vec<_> = (0..=btk.duration.into()).map(transform).collect();
    let column = |number: fn(&UvTransform) -> f64| frames.iter().map(number).collect::<Vec<_>>();
    let largest_scale = frames.iter().fold(1.0, |most, frame| frame.scale.abs().max_element().max(most));
    let curves = [
        curve(&[column(|at| at.offset.x), column(|at| at.offset.y)], FIT_TOLERANCE, &animation.translation[..2], fps),
        curve(&[column(|at| at.rotation)], 2.0 * FIT_TOLERANCE / largest_scale, &animation.rotation[2..], fps),
        curve(&[column(|at| at.scale.x), column(|at| at.scale.y)], FIT_TOLERANCE, &animation.scale[..2], fps),
    ];
    AnimatedTransform { rest: frames[0], curves: curves.map(Some) }
}

/// A sampler through `samples`, with keys where `tracks` have theirs, and more where it needs them.
fn curve(samples: &[Vec<f64>], tolerance: f64, tracks: &[Track], fps: f64) -> Curve {
    let (width, last) = (samples.len(), samples[0].len() - 1);
    let seconds = |frame: f64| (frame / fps) as f32;
    let changes: Vec<_> = (1..=last).filter(|&frame| samples.iter().any(|own| own[frame] != own[frame - 1])).collect();
    let holds_between_changes = last > 1 && !changes.is_empty() && changes.array_windows().all(|[a, b]| b - a > 1);
    if last == 0 || holds_between_changes {
        // A flip book jumps from picture to picture, and must not slide between them in a faster player.
        let steps = changes.iter().map(|&frame| (frame as f64 - STEP_LEAD, frame));
        let keys: Vec<_> =
            [(0.0, 0)].into_iter().chain(steps).chain((last > 0).then_some((last as f64, last))).collect();
        let values = keys.iter().flat_map(|&(_, frame)| samples.iter().map(move |own| own[frame] as f32)).collect();
        let interpolation = if last == 0 { Interpolation::Linear } else { Interpolation::Step };
        return Curve { times: keys.iter().map(|&(frame, _)| seconds(frame)).collect(), values, width, interpolation };
    }
    let kept_frames = tracks.iter().flat_map(|track| &track.keys).map(|key| key.frame);
    let curves = Fit { samples, tolerance, whole: false }.keys(kept_frames);
    let sides = |index: usize| {
        let keys = || curves.iter().map(move |keys| keys[index]);
        keys()
            .map(|key| key.tangent_in * fps)
            .chain(keys().map(|key| key.value))
            .chain(keys().map(|key| key.tangent_out * fps))
    };
    let values = (0..curves[0].len()).flat_map(sides).map(|number| number as f32).collect();
    Curve {
        times: curves[0].iter().map(|key| seconds(key.frame)).collect(),
        values,
        width,
        interpolation: Interpolation::CubicSpline,
    }
}

/// Returns its primitive, without a material.
fn add_quad(glb: &mut GlbWriter) -> serde_json::Value {
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let positions = glb.floats(&uvs.map(|[u, v]| [u - 0.5, 0.5 - v, 0.0]));
    json!({"attributes": {"POSITION": positions, "TEXCOORD_0": glb.floats(&uvs)}, "indices": glb.indices(&[0, 1, 2, 0, 2, 3])})
}

/// A chequerboard that gets redder along U and greener along V, so that any turn or mirror shows. Returns its texture.
fn add_test_pattern(glb: &mut GlbWriter) -> Result<usize> {
    let pattern = RgbImage::from_fn(128, 128, |x, y| {
        let [column, row] = [x, y].map(|texel| (texel / 16) as u8);
        Rgb([40 + 30 * column, 40 + 30 * row, 170]
            .map(|channel| if (column + row) % 2 == 0 { channel } else { channel / 2 }))
    });
    let mut png = Cursor::new(Vec::new());
    pattern.write_to(&mut png, ImageFormat::Png).map_err(|error| Error::from(std::io::Error::other(error)))?;
    let view = glb.view(png.into_inner());
    let image = glb.add("images", json!({"name": "test pattern", "bufferView": view, "mimeType": "image/png"}));
    Ok(glb.add("textures", json!({"source": image})))
}
