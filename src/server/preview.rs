//! `/preview`: all that the page shows of a file, from one upload.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::inspection::{ArchiveInfo, ModelInfo, describe_model};
use crate::job::{BakeJob, is_btk_glb, open_archive};
use crate::output::OutputFile;
use crate::output::names::with_suffix;
use crate::output::old_file::is_own_content;
use crate::{
    Bake, BakeOptions, BtkFormat, BtkOptions, Budget, Error, Format, Inspection, PartEntry, Prepared, Result, Source,
    Warning, WarningCode,
};

/// The most vertices in all the frames of a preview. Frames of a larger clip are left out at even steps.
const MOST_VERTICES: usize = 3_000_000;
/// About how much text a vertex takes in a frame, or with its colour and its faces.
const BYTES_PER_VERTEX: usize = 16;
const BUFFER_BYTES: usize = 256 << 10;

pub struct PreviewOptions {
    pub bake: BakeOptions,
    /// Which of a model's clips, or of an archive's animations, counting from 0.
    pub shown: usize,
}

/// A file's description, and the part of it that is shown.
#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// The file's description, as `/inspect` gives it.
    inspection: Inspection,
    /// The JSON of an animation that is not JSON itself, or of the archive's animation that is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    json: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    model: Option<ModelPreview>,
}

/// A model as the options bake it, with the frames of one clip.
#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
struct ModelPreview {
    /// The model with all its clips and nodes, to choose from.
    choices: ModelInfo,
    /// The name that `/bake` gives its result.
    output_name: String,
    /// Three vertex indices for each face.
    faces: Vec<u32>,
    /// Red, green, blue and alpha for each vertex, or with `face_colors` for each face.
    colors: Vec<u8>,
    has_face_colors: bool,
    parts: Vec<PartEntry>,
    /// The clip's frames a second.
    fps: f32,
    /// The number of frames in the whole clip.
    frame_count: usize,
    /// The step, in frames of the clip, from one entry of `frames` to the next.
    stride: usize,
    /// For each frame, the X, Y and Z of each vertex.
    #[schema(value_type = Vec<Vec<i32>>)]
    frames: Frames,
}

/// The frames of a preview, which are made while they are serialized.
struct Frames {
    bake: Bake,
    range: Range<usize>,
    stride: usize,
}

impl Frames {
    /// The number of vertices in all the frames together.
    fn vertex_count(&self) -> usize {
        self.range.len().div_ceil(self.stride) * self.bake.vertex_count()
    }
}

impl Serialize for Frames {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let frames = self.range.clone().step_by(self.stride).filter_map(|index| self.bake.frame(index));
        serializer.collect_seq(frames.map(|frame| frame.positions.into_flattened()))
    }
}

pub fn prepare(source: &Source, options: &PreviewOptions, budget: &Budget) -> Result<Prepared> {
    let preview = match crate::inspect(source, &options.bake, budget)? {
        Inspection::Model(info) if is_gltf_of_a_btk(source, &info) => {
            let json = animation_json(source, budget)?;
            let as_json = Source::from_bytes(source.file_name(), json.clone(), budget)?;
            let inspection = crate::inspect(&as_json, &BakeOptions::default(), budget)?;
            Preview { inspection, json: Some(json), model: None }
        }
        Inspection::Model(info) => {
            let model = preview_model(source, &info, options, budget)?;
            Preview { inspection: Inspection::Model(info), json: None, model: Some(model) }
        }
        Inspection::Archive(info) => {
            let json = member_json(source, &info, options.shown, budget)?;
            Preview { inspection: Inspection::Archive(info), json, model: None }
        }
        inspection @ (Inspection::Btk(_) | Inspection::Animation(_)) => {
            Preview { inspection, json: Some(animation_json(source, budget)?), model: None }
        }
        inspection => Preview { inspection, json: None, model: None },
    };
    let vertices = preview.model.as_ref().map_or(0, |model| model.frames.vertex_count());
    let size = vertices * BYTES_PER_VERTEX + preview.json.as_ref().map_or(0, String::len);
    let file = OutputFile::streamed("preview.json", size as u64, move |sink| write(&preview, sink));
    Ok(Prepared::file(file, "application/json", String::new(), Vec::new()).within(budget, budget.reservation()))
}

fn write(preview: &Preview, sink: &mut dyn Write) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, sink);
    serde_json::to_writer(&mut buffered, preview)?;
    buffered.flush()
}

fn is_gltf_of_a_btk(source: &Source, info: &ModelInfo) -> bool {
    let moves_textures = |warning: &Warning| warning.kind == WarningCode::AnimatedUv;
    info.warnings.iter().any(moves_textures) && is_own_content(&source.bytes()[..], is_btk_glb)
}

/// An animation as JSON. An input that is JSON stays as it was written, with its short keys and its spacing.
fn animation_json(source: &Source, budget: &Budget) -> Result<String> {
    if source.kind().json_animation_type().is_some() {
        return Ok(crate::input::text(source.bytes()).into_owned());
    }
    let options = BtkOptions { format: Some(BtkFormat::Json), ..BtkOptions::default() };
    let mut json = Vec::new();
    crate::convert_btk(source, &options, budget)?.write(&mut json)?;
    Ok(String::from_utf8_lossy(&json).into_owned())
}

fn member_json(source: &Source, info: &ArchiveInfo, shown: usize, budget: &Budget) -> Result<Option<String>> {
    let mut animations = info.members.iter().enumerate().filter(|(_, member)| member.json_path.is_some());
    let Some((index, _)) = animations.nth(shown) else { return Ok(None) };
    let member = &open_archive(source, budget)?.members[index];
    animation_json(&Source::from_bytes(&member.name, member.bytes.clone(), budget)?, budget).map(Some)
}

/// Bakes the clip that is shown. `described` is the model's description under the chosen options.
fn preview_model(
    source: &Source,
    described: &ModelInfo,
    options: &PreviewOptions,
    budget: &Budget,
) -> Result<ModelPreview> {
    let chosen = &options.bake;
    let whole_model_options =
        BakeOptions { scene: chosen.scene.clone(), bone_map: chosen.bone_map.clone(), ..BakeOptions::default() };
    let choices = match *chosen == whole_model_options {
        true => described.clone(),
        false => describe_model(source, &whole_model_options, budget)?,
    };
    let clip = choices.clips.get(options.shown);
    if clip.is_none() && options.shown > 0 {
        return Err(Error::in_option("shown", format_args!("is {}, and there is no such clip", options.shown)));
    }

    let visible = visible_options(chosen, clip.map(|clip| clip.pattern.as_str()));
    let job = BakeJob::new(&visible)?.allowing_unmatched_patterns();
    let bake = job.with_frames(&job.load(source, budget)?, budget)?;
    let shown = clip.and_then(|clip| bake.clip_at(clip.index));
    let (range, fps) = shown.unwrap_or((0..1, chosen.fps as f32));
    let stride = (range.len() * bake.vertex_count()).div_ceil(MOST_VERTICES).max(1);
    Ok(ModelPreview {
        choices,
        output_name: output_name(source.stem(), chosen),
        faces: bake.faces().as_flattened().to_vec(),
        colors: rgba_bytes(&bake, chosen.face_colors),
        has_face_colors: chosen.face_colors,
        parts: bake.parts(),
        fps,
        frame_count: range.len(),
        stride,
        frames: Frames { bake, range, stride },
    })
}

/// The file name that `/bake` gives its result, for a model with this stem.
fn output_name(stem: &str, options: &BakeOptions) -> String {
    let name = with_suffix(stem, options.output_suffix());
    if options.is_bundle() { name + ".zip" } else { name }
}

/// The red, green, blue and alpha of each vertex, or of each face.
fn rgba_bytes(bake: &Bake, of_faces: bool) -> Vec<u8> {
    let (colors, alphas) =
        if of_faces { (bake.face_colors(), bake.face_alphas()) } else { (bake.colors(), bake.alphas()) };
    let alpha = |index: usize| alphas.map_or(u8::MAX, |alphas| alphas[index]);
    colors.iter().enumerate().flat_map(|(index, &[red, green, blue])| [red, green, blue, alpha(index)]).collect()
}

/// Options that bake only what the page draws:
/// integer frames that look like the chosen bake, for the clip that `shown` matches.
fn visible_options(chosen: &BakeOptions, shown: Option<&str>) -> BakeOptions {
    let mut clips = Vec::from_iter(shown.map(String::from));
    // The other clips decide which vertices are kept.
    if chosen.max_faces.is_some() {
        clips = if chosen.clip.is_empty() { Vec::new() } else { [chosen.clip.clone(), clips].concat() };
    }
    let has_integers = matches!(chosen.format, Format::Json | Format::Raw);
    BakeOptions {
        format: Format::Json,
        clip: clips,
        target: chosen.target.filter(|_| has_integers),
        scale: chosen.scale.filter(|_| has_integers),
        legacy: false,
        skin: false,
        split: false,
        materials: true,
        bits: None,
        max_width: None,
        size: None,
        view: None,
        ..chosen.clone()
    }
}
