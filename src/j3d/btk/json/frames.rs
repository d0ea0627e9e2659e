//! `format=frames`: each animation sampled at every frame.

use std::io::{self, Write};

use super::write::{Numbers, quoted, separated};
use crate::btk::{Animation, Btk, Sample};

/// Five tracks and a matrix.
const BYTES_PER_FRAME: u64 = 11 * 10;
/// Text is handed on once there is this much.
const PIECE_BYTES: usize = 256 << 10;

/// A texture animation, sampled at every frame from 0 to `duration`.
#[cfg(feature = "server")]
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it only describes what `write_frames` writes")]
pub struct SampledFrames {
    loop_mode: u8,
    duration: u16,
    animations: Vec<SampledAnimation>,
}

#[cfg(feature = "server")]
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it only describes what `write_animation` writes")]
pub struct SampledAnimation {
    material_name: String,
    material_texture_index: u8,
    scale_u: Vec<f32>,
    scale_v: Vec<f32>,
    /// In degrees, from -180 up to 180.
    rotation_w: Vec<f32>,
    translation_u: Vec<f32>,
    translation_v: Vec<f32>,
    /// The 2 × 3 UV matrix of each frame, row by row.
    matrices: Vec<[f32; 6]>,
}

pub fn frames_size(btk: &Btk) -> u64 {
    btk.animations.len() as u64 * (u64::from(btk.duration) + 3) * BYTES_PER_FRAME
}

pub fn write_frames(btk: &Btk, ndigits: Option<usize>, sink: &mut dyn Write) -> io::Result<()> {
    let mut out = format!(
        "{{\n    \"loop_mode\": {},\n    \"duration\": {},\n    \"animations\": [",
        btk.loop_mode, btk.duration
    );
    for (index, animation) in btk.animations.iter().enumerate() {
        out += if index == 0 { "\n" } else { ",\n" };
        write_animation(&mut out, btk, animation, Numbers(ndigits));
        if out.len() >= PIECE_BYTES {
            sink.write_all(out.as_bytes())?;
            out.clear();
        }
    }
    sink.write_all((out + "\n    ]\n}\n").as_bytes())
}

fn write_animation(out: &mut String, btk: &Btk, animation: &Animation, numbers: Numbers) {
    let samples: Vec<_> = (0..=btk.duration).map(|frame| btk.sample(animation, frame.into())).collect();
    let write = |out: &mut String, number: f64| numbers.short(out, number + 0.0);
    let (name, slot) = (quoted(&animation.material_name), animation.slot);
    *out += &format!(
        "        {{\n            \"material_name\": {name},\n            \"material_texture_index\": {slot},\n"
    );
    let played = |sample: &Sample| {
        [sample.scale[0], sample.scale[1], sample.rotation, sample.translation[0], sample.translation[1]]
    };
    for (track, name) in ["scale_u", "scale_v", "rotation_w", "translation_u", "translation_v"].into_iter().enumerate()
    {
        *out += &format!("            \"{name}\": [");
        separated(out, &samples, ", ", |out, sample| write(out, played(sample)[track]));
        *out += "],\n";
    }
    *out += "            \"matrices\": [";
    separated(out, &samples, ",", |out, sample| {
        *out += "\n                [";
        separated(out, sample.matrix, ", ", write);
        out.push(']');
    });
    *out += "\n            ]\n        }";
}
