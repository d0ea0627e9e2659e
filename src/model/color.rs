//! Base colours at vertices and faces: factor × texture × COLOR_0, in linear light.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::LazyLock;

use glam::{DVec2, Vec2, Vec3};

use super::{Detail, Geometry};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Document, EncodedImage, Pixels, TextureUse, Wrap};
use crate::warning::Warnings;
use crate::{Budget, Result, WarningCode, parallel};

/// How far a vertex's UV moves into its face, in texels, so that the border of a palette cell takes its own cell.
const NUDGE_TEXELS: f64 = 0.125;

pub struct Colors {
    pub vertices: Vec<Vec3>,
    /// Empty unless face colours were asked for.
    pub faces: Vec<Vec3>,
}

fn to_linear(srgb: f64) -> f32 {
    (if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) }) as f32
}

static LINEAR_OF_BYTE: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f64 / 255.0)));
/// The linear values at which the nearest sRGB byte steps up.
static BYTE_STEPS: LazyLock<[f32; 255]> =
    LazyLock::new(|| std::array::from_fn(|byte| to_linear((byte as f64 + 0.5) / 255.0)));

pub fn from_srgb_byte(byte: u8) -> f32 {
    LINEAR_OF_BYTE[usize::from(byte)]
}

pub fn to_srgb_byte(linear: f32) -> u8 {
    BYTE_STEPS.partition_point(|&step| step <= linear) as u8
}

/// The geometries that one image colours.
struct Canvas {
    image: Result<EncodedImage, String>,
    users: Vec<(usize, TextureUse)>,
}

/// Each image is decoded once, sampled, and dropped.
pub fn paint(
    document: &Document,
    geometries: &[Geometry],
    detail: Detail,
    warnings: &mut Warnings,
    memory: &mut Reservation,
) -> Result<Vec<Colors>> {
    let (mut colors, mut canvases) = (Vec::new(), BTreeMap::new());
    let mut scratch = document.budget.reservation();
    for (index, geometry) in geometries.iter().enumerate() {
        let (factor, texture) = base_color(document, geometry, warnings)?;
        let face_count = if detail.face_colors { geometry.faces.len() } else { 0 };
        memory.add(geometry.positions.base.len() + face_count, size_of::<Vec3>(), "the colours")?;
        colors.push(untextured(geometry, factor, face_count));
        let Some(texture) = texture else { continue };
        for &image in &texture.images {
            let canvas = match canvases.entry(image) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Canvas { image: document.image(image)?, users: Vec::new() }),
            };
            // If none can be used, the last one gives the warning.
            if canvas.image.is_ok() || texture.images.ends_with(&[image]) {
                // Each texel, and the face that its vertex is moved into.
                scratch.add(geometry.positions.base.len() + face_count, size_of::<(Vec3, usize)>(), "the colours")?;
                canvas.users.push((index, texture));
                break;
            }
        }
    }
    let canvases: Vec<_> = canvases.into_iter().filter(|(_, canvas)| !canvas.users.is_empty()).collect();
    let decoded = canvases
        .iter()
        .filter(|_| detail.texels)
        .filter_map(|(index, canvas)| Some((*index, canvas.image.as_ref().ok()?)));
    let at_once = reserve_for_decoding(decoded.collect(), document.budget, &mut scratch)?;
    let sampled =
        parallel::try_map_at_most(at_once, &canvases, |(_, canvas)| canvas.sample(document, geometries, detail))?;
    for ((image, _), texels) in canvases.iter().zip(sampled) {
        let unusable = |cause| {
            warnings.add(WarningCode::TextureUnusable, format_args!("images[{image}] counts as white: {cause}"))
        };
        for (index, texels) in texels.map_err(unusable).unwrap_or_default() {
            let Colors { vertices, faces } = &mut colors[index];
            vertices.iter_mut().chain(faces).zip(texels).for_each(|(color, texel)| *color *= texel);
        }
    }
    Ok(colors)
}

/// Counts the work of decoding all `images`, and reserves the memory for as many at once as it returns.
///
/// Only the largest must fit, so whether a model is refused does not depend on the number of threads.
fn reserve_for_decoding(
    mut images: Vec<(usize, &EncodedImage)>,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<usize> {
    images.sort_by_key(|(_, image)| Reverse(image.memory()));
    let Some(((index, largest), others)) = images.split_first() else { return Ok(1) };
    memory.add(largest.memory() as usize, 1, "its pixels").at(format_args!("images[{index}]"))?;
    let pixels = images.iter().map(|(_, image)| image.pixel_count()).fold(0, u64::saturating_add);
    budget.spend(pixels, "decoding the textures", "use smaller textures, or choose with `node`")?;
    let others = others.iter().take(parallel::thread_count() - 1);
    Ok(1 + others.take_while(|(_, image)| memory.add_if_spare(image.memory())).count())
}

/// The factor, and the texture if it can be looked up. Warns of what the material has beside them.
fn base_color(document: &Document, geometry: &Geometry, warnings: &mut Warnings) -> Result<(Vec3, Option<TextureUse>)> {
    let Some(index) = geometry.material else { return Ok((Vec3::ONE, None)) };
    let material = document.material(index)?;
    for (present, code) in
        [(material.emits, WarningCode::Emission), (material.is_transparent, WarningCode::Transparency)]
    {
        if present {
            warnings.add_once(code, format_args!("materials[{index}]: {} is not baked", code.name()));
        }
    }
    match &material.texture {
        Some(TextureUse { index, images, .. }) if images.is_empty() => {
            warnings.add(
                WarningCode::TextureUnusable,
                format_args!("textures[{index}] counts as white: it has no PNG, JPEG, WebP or KTX2 image"),
            );
        }
        Some(TextureUse { uv_set, .. }) if geometry.uvs.is_none() => {
            let place = &geometry.place;
            warnings.add(
                WarningCode::TextureWithoutUvs,
                format_args!("{place}: its texture counts as white: there is no TEXCOORD_{uv_set}"),
            );
        }
        _ => return Ok((material.factor, material.texture)),
    }
    Ok((material.factor, None))
}

fn untextured(geometry: &Geometry, factor: Vec3, face_count: usize) -> Colors {
    let vertices = match &geometry.tints {
        Some(tints) => tints.iter().map(|&tint| factor * Vec3::from(tint)).collect(),
        None => vec![factor; geometry.positions.base.len()],
    };
    let mean = |face: &[u32; 3]| face.iter().map(|&vertex| vertices[vertex as usize]).sum::<Vec3>() / 3.0;
    Colors { faces: geometry.faces[..face_count].iter().map(mean).collect(), vertices }
}

/// For each user of an image, the texel of each vertex and then of each face.
type Texels = Vec<(usize, Vec<Vec3>)>;

impl Canvas {
    /// The inner error says why the image cannot be used.
    fn sample(&self, document: &Document, geometries: &[Geometry], detail: Detail) -> Result<Result<Texels, String>> {
        document.budget.check_cancelled()?;
        let pixels = match &self.image {
            Ok(image) if detail.texels => document.decode(image)?,
            Ok(_) => return Ok(Ok(Vec::new())),
            Err(cause) => Err(cause.clone()),
        };
        Ok(pixels.map(|pixels| {
            let of_user = |(index, texture): &(usize, TextureUse)| {
                (*index, texels(&geometries[*index], &pixels, texture.wrap, detail))
            };
            self.users.iter().map(of_user).collect()
        }))
    }
}

fn texels(geometry: &Geometry, pixels: &Pixels, wrap: [Wrap; 2], detail: Detail) -> Vec<Vec3> {
    let size = pixels.size();
    let uvs = geometry.uvs.as_deref().unwrap_or_default();
    let spot = |vertex: usize| Vec2::from(uvs[vertex]).as_dvec2() * DVec2::from(size.map(f64::from));
    let centre = |face: &[u32; 3]| face.iter().map(|&vertex| spot(vertex as usize)).sum::<DVec2>() / 3.0;
    let mut first_faces = vec![None; uvs.len()];
    for face in geometry.faces.iter().rev() {
        face.iter().for_each(|&vertex| first_faces[vertex as usize] = Some(face));
    }
    let nudged = first_faces.into_iter().enumerate().map(|(vertex, face)| {
        spot(vertex) + face.map_or(DVec2::ZERO, |face| (centre(face) - spot(vertex)).clamp_length_max(NUDGE_TEXELS))
    });
    let texel = |at: DVec2| {
        let [x, y] = [0, 1].map(|axis| wrapped(at[axis], size[axis], wrap[axis]));
        Vec3::from(pixels.get(x, y).map(from_srgb_byte))
    };
    nudged.chain(geometry.faces.iter().filter(|_| detail.face_colors).map(centre)).map(texel).collect()
}

fn wrapped(coordinate: f64, size: u32, wrap: Wrap) -> u32 {
    let (texel, size) = (coordinate.floor() as i64, i64::from(size));
    let inside = match wrap {
        Wrap::Clamp => texel.clamp(0, size - 1),
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Mirror => texel.rem_euclid(2 * size).min(2 * size - 1 - texel.rem_euclid(2 * size)),
    };
    inside as u32
}
