//! `format=frames`: each animation sampled at every frame.

use std::io::{self, Write};

use crate::j3d::btk::{Animation, Btk, Sample};
use crate::j3d::json::JsonWriter;
use crate::math::without_negative_zero;

/// Five tracks and a matrix of six.
const NUMBERS_PER_FRAME: u64 = 11;
/// On average, with its punctuation.
const BYTES_PER_NUMBER: u64 = 10;
/// An animation's name and keys take about as much text as this many frames.
const OVERHEAD_FRAMES: u64 = 2;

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

/// About how many bytes [`write_frames`] writes.
pub fn frames_size(btk: &Btk) -> u64 {
    let frame_count = u64::from(btk.duration) + 1;
    let bytes_per_animation = (frame_count + OVERHEAD_FRAMES) * NUMBERS_PER_FRAME * BYTES_PER_NUMBER;
    btk.animations.len() as u64 * bytes_per_animation
}

/// Holds the samples of one animation at a time.
pub fn write_frames(btk: &Btk, ndigits: Option<usize>, sink: &mut dyn Write) -> io::Result<()> {
    let mut json = JsonWriter::new(ndigits);
    json.begin_object();
    json.key("loop_mode").integer(btk.loop_mode);
    json.key("duration").integer(btk.duration);
    json.key("animations").begin_list();
    for animation in &btk.animations {
        write_animation(json.item(), btk, animation);
        json.drain_to(sink)?;
    }
    json.end_list();
    json.end_object();
    sink.write_all(json.finish().as_bytes())
}

fn write_animation(json: &mut JsonWriter, btk: &Btk, animation: &Animation) {
    let samples: Vec<Sample> = btk.sample_every_frame(animation).collect();
    json.begin_object();
    json.key("material_name").string(&animation.material_name);
    json.key("material_texture_index").integer(animation.slot);
    json.key("scale_u").row(samples.iter().map(|sample| sample.scale[0]), write_number);
    json.key("scale_v").row(samples.iter().map(|sample| sample.scale[1]), write_number);
    json.key("rotation_w").row(samples.iter().map(|sample| sample.rotation), write_number);
    json.key("translation_u").row(samples.iter().map(|sample| sample.translation[0]), write_number);
    json.key("translation_v").row(samples.iter().map(|sample| sample.translation[1]), write_number);
    json.key("matrices").begin_list();
    for sample in &samples {
        json.item().row(sample.matrix, write_number);
    }
    json.end_list();
    json.end_object();
}

fn write_number(json: &mut JsonWriter, number: f64) {
    json.float(without_negative_zero(number));
}
