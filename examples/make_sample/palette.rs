//! The texture: one row for each swatch, with a gradient from dark on the left to light on the right.

use std::io::Cursor;

use framekiln::gltf_builder::Builder;
use framekiln::gltf_builder::schema::{Material, MetallicRoughness, TextureInfo};
use glam::Vec3;
use image::{ImageFormat, ImageResult, Rgb, RgbImage};

const WIDTH: u32 = 32;
const ROW_HEIGHT: u32 = 4;
/// Keeps U away from the edges, where filtering would wrap around.
const U_MARGIN: f32 = 0.02;

#[derive(Clone, Copy)]
pub enum Swatch {
    Clay,
    Cream,
    Iron,
    Fire,
    Ink,
    Teal,
    Wood,
    Blush,
}

/// The dark and the light end of each [`Swatch`], in sRGB.
const GRADIENTS: [[[u8; 3]; 2]; 8] = [
    [[170, 72, 44], [236, 140, 88]],
    [[232, 214, 184], [255, 250, 240]],
    [[58, 62, 78], [126, 134, 156]],
    [[244, 80, 24], [255, 226, 92]],
    [[28, 20, 30], [48, 34, 44]],
    [[22, 112, 122], [84, 200, 190]],
    [[110, 70, 42], [172, 122, 74]],
    [[240, 110, 104], [250, 140, 128]],
];

impl Swatch {
    /// The texture coordinates of this swatch at a `lightness` from 0 to 1.
    pub fn uv(self, lightness: f32) -> [f32; 2] {
        let u = U_MARGIN + (1.0 - 2.0 * U_MARGIN) * lightness;
        let row_center = self as u32 as f32 + 0.5;
        [u, row_center / GRADIENTS.len() as f32]
    }
}

fn texel(x: u32, y: u32) -> Rgb<u8> {
    let gradient = GRADIENTS[(y / ROW_HEIGHT) as usize];
    let [dark, light] = gradient.map(|color| Vec3::from(color.map(f32::from)));
    let color = dark.lerp(light, x as f32 / (WIDTH - 1) as f32);
    Rgb(color.to_array().map(|channel| channel as u8))
}

/// Adds the material that every mesh uses, and returns its index.
pub fn add_material(builder: &mut Builder) -> ImageResult<usize> {
    let height = ROW_HEIGHT * GRADIENTS.len() as u32;
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_fn(WIDTH, height, texel).write_to(&mut png, ImageFormat::Png)?;

    let image = builder.add_image(None, png.get_ref());
    let texture = TextureInfo { index: builder.add_texture(image, None), ..TextureInfo::default() };
    let pbr_metallic_roughness = MetallicRoughness::non_metal(Some(texture));
    Ok(builder.add_material(&Material { name: Some("Glaze".into()), pbr_metallic_roughness, ..Material::default() }))
}
