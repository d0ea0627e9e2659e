//! Converts a J3D animation, its JSON, or a glTF's texture animation.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::pairing::{Against, Checked, Models, notes_on};
use crate::budget::Reservation;
use crate::j3d::AnimationFile;
use crate::j3d::btk::Btk;
use crate::j3d::btk::gltf::{DEFAULT_FPS, FPS_RANGE, FromGltfOptions, from_gltf, to_gltf};
use crate::output::names::with_suffix;
use crate::output::{MayReplace, OutputFile};
use crate::warning::refuse_if_strict;
use crate::{AnimationType, Budget, Error, ErrorCode, Kind, Prepared, Result, Source, Warning, WarningCode};

const SPEED_RANGE: RangeInclusive<f64> = 0.001..=1000.0;
const DEFAULT_SLOT: u8 = 0;
/// What one frame costs in memory, as a sample and as text, while `format=frames` writes an animation.
const BYTES_PER_SAMPLED_FRAME: usize = 512;

/// What a J3D animation becomes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BtkOptions {
    /// Round the numbers of a JSON output to so many decimals; -1 does not round.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = -1, allow_negative_numbers = true))]
    pub ndigits: i32,
    /// What is written. Without it, a binary file becomes JSON, and JSON or glTF a binary file.
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    #[cfg_attr(feature = "server", schema(inline, nullable = false))]
    pub format: Option<BtkFormat>,
    /// Make it play this many times as fast, by changing its duration, key frames and tangents.
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", schema(minimum = 0.001, maximum = 1000, nullable = false))]
    pub speed: Option<f64>,
    /// Refuse a file that has a warning.
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
    /// BTK frames a second, to or from glTF; unless given, what the glTF records, or 30.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "To and from glTF"))]
    #[cfg_attr(feature = "server", schema(minimum = 0.001, maximum = 1000, nullable = false))]
    pub fps: Option<f64>,
    /// The glTF clip to convert; unless given, the first that moves a texture.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "To and from glTF"))]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub clip: Option<String>,
    /// The texture matrix that a glTF's animations drive, where its extras do not say; 0 unless given.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "To and from glTF"))]
    #[cfg_attr(feature = "server", schema(maximum = 255, nullable = false))]
    pub slot: Option<u8>,
}

/// The forms that an animation is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum BtkFormat {
    /// The binary file that games load, of whichever type.
    #[serde(alias = "binary")]
    #[cfg_attr(feature = "cli", value(alias = "binary"))]
    Btk,
    /// The JSON to edit.
    Json,
    /// JSON with the tracks' values at every frame, and a BTK's UV matrices.
    Frames,
    /// A GLB that plays a BTK on a test pattern.
    Gltf,
}

impl Default for BtkOptions {
    fn default() -> Self {
        Self { ndigits: -1, format: None, speed: None, strict: false, fps: None, clip: None, slot: None }
    }
}

impl BtkOptions {
    /// Refuses values out of range. No file is needed for that.
    pub fn check(&self) -> Result<()> {
        check_range("fps", self.fps, FPS_RANGE)?;
        check_range("speed", self.speed, SPEED_RANGE)
    }

    /// The format that an input of this kind is converted to.
    pub(crate) fn format_for(&self, input: Kind) -> BtkFormat {
        let is_binary = input.is_j3d_or_archive() || input.is_compressed();
        self.format.unwrap_or(if is_binary { BtkFormat::Json } else { BtkFormat::Btk })
    }

    /// Refuses an option that would have no effect on an input of this kind.
    fn check_for(&self, input: Kind) -> Result<()> {
        if input.animation_type().is_none() && !input.is_compressed() {
            return Ok(());
        }
        if self.fps.is_some() && self.format != Some(BtkFormat::Gltf) {
            return Err(Error::in_option("fps", "goes only with a glTF input or `format` gltf"));
        }
        if self.clip.is_some() {
            return Err(Error::in_option("clip", "goes only with a glTF input"));
        }
        if self.slot.is_some() {
            return Err(Error::in_option("slot", "goes only with a glTF input"));
        }
        Ok(())
    }

    /// The decimals to round to. Any negative `ndigits` means no rounding.
    fn decimals(&self) -> Option<usize> {
        usize::try_from(self.ndigits).ok()
    }

    fn for_gltf_input(&self) -> FromGltfOptions<'_> {
        FromGltfOptions { clip: self.clip.as_deref(), fps: self.fps, slot: self.slot.unwrap_or(DEFAULT_SLOT) }
    }
}

fn check_range(option: &str, value: Option<f64>, range: RangeInclusive<f64>) -> Result<()> {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    Err(Error::in_option(option, format_args!("is {value:?}; it must be from {} to {}", range.start(), range.end())))
}

impl BtkFormat {
    /// What follows the input's whole name in the name of an output beside it.
    pub(crate) fn suffix(self, animation_type: AnimationType) -> String {
        match self {
            Self::Btk => format!(".{}", animation_type.name()),
            Self::Json => ".json".into(),
            Self::Frames => ".frames.json".into(),
            Self::Gltf => ".glb".into(),
        }
    }

    /// The name of an output that is not beside its input. Only there can a binary file have the name that the game
    /// loads.
    pub(crate) fn name_elsewhere(self, input_name: &str, animation_type: AnimationType) -> String {
        match self {
            Self::Btk => with_suffix(&animation_type.binary_name(input_name), ""),
            _ => with_suffix(input_name, &self.suffix(animation_type)),
        }
    }

    fn media_type(self) -> &'static str {
        match self {
            Self::Btk => "application/octet-stream",
            Self::Json | Self::Frames => "application/json",
            Self::Gltf => "model/gltf-binary",
        }
    }
}

/// Converts a J3D animation, its JSON or a glTF's texture animation, as `POST /btk` and `framekiln btk` do.
///
/// ```
/// use framekiln::{BtkOptions, Budget, Source, convert_btk};
///
/// let budget = Budget::default();
/// let source = Source::from_path("samples/lava.btk.json".as_ref(), None, &budget)?;
/// let mut btk = Vec::new();
/// convert_btk(&source, &BtkOptions::default(), &budget)?.write(&mut btk)?;
/// assert!(btk.starts_with(b"J3D1btk1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn convert_btk(source: &Source, options: &BtkOptions, budget: &Budget) -> Result<Prepared> {
    options.check()?;
    prepare(source, options, budget).map_err(|error| in_source(error, source))
}

/// Names the file, and in an animation's JSON the line and the column.
pub(super) fn in_source(error: Error, source: &Source) -> Error {
    let is_animation_json = source.kind() == Kind::Json || source.kind().json_animation_type().is_some();
    let located = if is_animation_json { crate::json::with_position(error, source.bytes()) } else { error };
    located.in_file(source.name())
}

/// An animation that has been read and checked.
pub(super) struct Loaded {
    pub animation: AnimationFile,
    pub warnings: Vec<Warning>,
    pub notes: Vec<String>,
}

/// Reads any input that can give an animation, changes its speed, and checks it. What it holds is added to `memory`.
pub(super) fn load(source: &Source, options: &BtkOptions, budget: &Budget, memory: &mut Reservation) -> Result<Loaded> {
    if !source.clip_sources().is_empty() {
        return Err(Error::in_option("clips_from", "goes with a model that is baked, and not with a J3D animation"));
    }
    let (mut animation, mut warnings) = read(source, options, budget, memory)?;
    if let Some(speed) = options.speed {
        warnings.extend(animation.change_speed(speed, budget, memory)?);
    }
    warnings.extend(animation.warnings());
    let mut notes = Vec::new();
    if let Some(model) = source.j3d_model() {
        let checked = check_against(model, &animation, source.name(), budget)?;
        notes = notes_on([(source.file_name(), &checked.against)]);
        warnings.extend(checked.warnings);
    }
    Ok(Loaded { animation, warnings, notes })
}

fn read(
    source: &Source,
    options: &BtkOptions,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(AnimationFile, Vec<Warning>)> {
    match source.unpacked_kind() {
        Kind::Btk | Kind::Animation(_) | Kind::Yaz0 | Kind::Yay0 => {
            Ok((AnimationFile::from_binary(source.bytes(), budget, memory)?, Vec::new()))
        }
        kind @ (Kind::BtkJson | Kind::AnimationJson(_) | Kind::Json) => {
            // JSON that breaks before it shows its type has only its name to go by.
            let animation_type = kind.json_animation_type().or(AnimationType::of_json_name(source.name()));
            AnimationFile::from_json(animation_type.unwrap_or(AnimationType::Btk), source.bytes(), budget, memory)
        }
        Kind::Glb | Kind::Gltf => from_gltf(source, &options.for_gltf_input(), budget, memory),
        other => Err(other.refuse("a BTK or another J3D animation, its JSON or a glTF model")),
    }
}

fn check_against(model: &Source, animation: &AnimationFile, path: &str, budget: &Budget) -> Result<Checked> {
    let name = animation.animation_type().binary_name(&path.replace('\\', "/"));
    let checked = Models::given(model, budget)?.check_loose(animation, &name, budget)?;
    if let Against::Nothing = checked.against {
        let cause = format!("it has no one member or model named like {name:?}; unpack the right model, and give that");
        return Err(Error::new(ErrorCode::NoMatch, cause).in_file(model.name()));
    }
    Ok(checked)
}

fn prepare(source: &Source, options: &BtkOptions, budget: &Budget) -> Result<Prepared> {
    options.check_for(source.kind())?;
    let format = options.format_for(source.kind());
    let mut memory = budget.reservation();
    let Loaded { animation, mut warnings, notes } = load(source, options, budget, &mut memory)?;
    if format == BtkFormat::Gltf && animation.has_unplayed_records() {
        let message = "post_animations: glTF has no place for them, and they are left out";
        warnings.push(Warning::new(WarningCode::PostAnimations, message));
    }
    refuse_if_strict(options.strict, &warnings)?;

    let summary = animation.summary();
    let name = format.name_elsewhere(source.file_name(), animation.animation_type());
    let may_replace = match format {
        BtkFormat::Btk => MayReplace::Animation(animation.animation_type()),
        BtkFormat::Json => MayReplace::AnimationJson,
        BtkFormat::Frames | BtkFormat::Gltf => MayReplace::OwnFiles,
    };
    let file = output_file(animation, name, format, options, budget, &mut memory)?;
    let prepared =
        Prepared::file(file, format.media_type(), summary, warnings).with_notes(notes).replacing(may_replace);
    budget.check_output(prepared.expected_size(), "convert fewer or shorter animations, or use another `format`")?;
    Ok(prepared.within(budget, memory))
}

fn output_file(
    animation: AnimationFile,
    name: String,
    format: BtkFormat,
    options: &BtkOptions,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<OutputFile> {
    let decimals = options.decimals();
    Ok(match format {
        BtkFormat::Btk => OutputFile::in_memory(name, animation.to_binary(budget)?),
        BtkFormat::Json => OutputFile::in_memory(name, animation.to_json(decimals)),
        BtkFormat::Frames => {
            memory.add(animation.duration.into(), BYTES_PER_SAMPLED_FRAME, "sampling an animation")?;
            OutputFile::streamed(name, animation.frames_size(), move |sink| animation.write_frames(decimals, sink))
        }
        BtkFormat::Gltf if animation.animation_type() == AnimationType::Btk => {
            let btk = Btk::from_file(animation);
            OutputFile::in_memory(name, to_gltf(&btk, options.fps.unwrap_or(DEFAULT_FPS), budget, memory)?)
        }
        BtkFormat::Gltf => {
            return Err(Error::in_option(
                "format",
                format_args!("gltf is for a BTK, and not a {}", animation.animation_type()),
            ));
        }
    })
}
