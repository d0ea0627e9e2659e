//! The texture: one row for each glaze, running from shade on the left to light on the right.

use std::io::Cursor;

use glam::Vec3;
use image::{ImageFormat, ImageResult, Rgb, RgbImage};

const WIDTH: u32 = 32;
const ROW_HEIGHT: u32 = 4;

#[derive(Clone, Copy)]
pub enum Glaze {
    Clay,
    Cream,
    Iron,
    Fire,
    Ink,
    Teal,
    Wood,
    Blush,
}

const SHADE_AND_LIGHT: [[[u8; 3]; 2]; 8] = [
    [[170, 72, 44], [236, 140, 88]],
    [[232, 214, 184], [255, 250, 240]],
    [[58, 62, 78], [126, 134, 156]],
    [[244, 80, 24], [255, 226, 92]],
    [[28, 20, 30], [48, 34, 44]],
    [[22, 112, 122], [84, 200, 190]],
    [[110, 70, 42], [172, 122, 74]],
    [[240, 110, 104], [250, 140, 128]],
];

impl Glaze {
    pub fn uv(self, light: f32) -> [f32; 2] {
        [0.02 + 0.96 * light, (self as u32 as f32 + 0.5) / SHADE_AND_LIGHT.len() as f32]
    }
}

pub fn png() -> ImageResult<Vec<u8>> {
    let image = RgbImage::from_fn(WIDTH, ROW_HEIGHT * SHADE_AND_LIGHT.len() as u32, |x, y| {
        let [shade, light] = SHADE_AND_LIGHT[(y / ROW_HEIGHT) as usize].map(|color| Vec3::from(color.map(f32::from)));
        Rgb(shade.lerp(light, x as f32 / (WIDTH - 1) as f32).to_array().map(|channel| channel as u8))
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map(|()| bytes.into_inner())
}
