//! Converts a BTK, its JSON, or a glTF's texture animation.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::budget::Reservation;
use crate::j3d::btk::gltf::{FromGltfOptions, from_gltf, to_gltf};
use crate::j3d::btk::{Btk, json};
use crate::output::OutputFile;
use crate::output::names::with_suffix;
use crate::text::counted;
use crate::warning::refuse_if_strict;
use crate::{Budget, Error, Kind, Prepared, Result, Source, Warning, WarningCode};

const DEFAULT_FPS: f64 = 30.0;
const FPS_RANGE: RangeInclusive<f64> = 0.001..=1000.0;
const DEFAULT_SLOT: u8 = 0;
/// What one frame costs in memory, as a sample and as text, while `format=frames` writes an animation.
const BYTES_PER_SAMPLED_FRAME: usize = 512;

/// What a BTK becomes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BtkOptions {
    /// Round the numbers of a JSON output to so many decimals; -1 does not round.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = -1, allow_negative_numbers = true))]
    pub ndigits: i32,
    /// What is written. Without it, a BTK becomes JSON, and JSON or glTF becomes a BTK.
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    #[cfg_attr(feature = "server", schema(inline, nullable = false))]
    pub format: Option<BtkFormat>,
    /// Refuse a file that has a warning.
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
    /// BTK frames a second, to or from glTF; 30 unless given.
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

/// The forms that a texture animation is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum BtkFormat {
    /// The binary file that games load.
    Btk,
    /// The JSON to edit.
    Json,
    /// JSON with the tracks and the UV matrix of every frame.
    Frames,
    /// A GLB that plays the animation on a test pattern.
    Gltf,
}

impl Default for BtkOptions {
    fn default() -> Self {
        Self { ndigits: -1, format: None, strict: false, fps: None, clip: None, slot: None }
    }
}

impl BtkOptions {
    /// Refuses values out of range. No file is needed for that.
    pub fn check(&self) -> Result<()> {
        let fps = self.fps();
        if !FPS_RANGE.contains(&fps) {
            let cause = format!("`fps` is {fps:?}; it must be from {} to {}", FPS_RANGE.start(), FPS_RANGE.end());
            return Err(Error::option(cause));
        }
        Ok(())
    }

    /// What an input of this kind becomes.
    pub(crate) fn format_for(&self, input: Kind) -> BtkFormat {
        self.format.unwrap_or(match input {
            Kind::Btk | Kind::Yaz0 => BtkFormat::Json,
            _ => BtkFormat::Btk,
        })
    }

    /// Refuses an option that would have no effect on an input of this kind.
    fn check_for(&self, input: Kind) -> Result<()> {
        if !input.is_btk() {
            return Ok(());
        }
        if self.fps.is_some() && self.format != Some(BtkFormat::Gltf) {
            return Err(Error::option("`fps` goes only with a glTF input or `format` gltf"));
        }
        if self.clip.is_some() {
            return Err(Error::option("`clip` goes only with a glTF input"));
        }
        if self.slot.is_some() {
            return Err(Error::option("`slot` goes only with a glTF input"));
        }
        Ok(())
    }

    fn fps(&self) -> f64 {
        self.fps.unwrap_or(DEFAULT_FPS)
    }

    /// The decimals to round to. Any negative `ndigits` means no rounding.
    fn decimals(&self) -> Option<usize> {
        usize::try_from(self.ndigits).ok()
    }

    fn for_gltf_input(&self) -> FromGltfOptions<'_> {
        FromGltfOptions { clip: self.clip.as_deref(), fps: self.fps(), slot: self.slot.unwrap_or(DEFAULT_SLOT) }
    }
}

impl BtkFormat {
    /// What follows the input's whole name in the output's.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::Btk => ".btk",
            Self::Json => ".json",
            Self::Frames => ".frames.json",
            Self::Gltf => ".glb",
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

/// Converts a BTK, its JSON or a glTF's texture animation, as `POST /btk` and `framekiln btk` do.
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
    prepare(source, options, budget).map_err(|error| error.in_file(source.name()))
}

/// Reads any input that can give a BTK. What the result holds is added to `memory`.
pub(super) fn load(
    source: &Source,
    options: &BtkOptions,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(Btk, Vec<Warning>)> {
    if !source.clip_sources().is_empty() {
        return Err(Error::option("`clips_from` goes with a model that is baked, and not with a BTK"));
    }
    let (btk, mut warnings) = match source.kind() {
        Kind::Btk | Kind::Yaz0 => (Btk::from_bytes_within(source.bytes(), budget, memory)?, Vec::new()),
        Kind::BtkJson | Kind::Json => json::read(source.bytes(), budget, memory)?,
        Kind::Glb | Kind::Gltf => from_gltf(source, &options.for_gltf_input(), budget, memory)?,
        other => return Err(other.refuse("a BTK, its JSON or a glTF model")),
    };
    warnings.extend(btk.warnings());
    Ok((btk, warnings))
}

fn prepare(source: &Source, options: &BtkOptions, budget: &Budget) -> Result<Prepared> {
    options.check_for(source.kind())?;
    let format = options.format_for(source.kind());
    let mut memory = budget.reservation();
    let (btk, mut warnings) = load(source, options, budget, &mut memory)?;
    if format == BtkFormat::Gltf && !btk.post_animations.is_empty() {
        let message = "post_animations: glTF has no place for them, and they are left out";
        warnings.push(Warning::new(WarningCode::PostAnimations, message));
    }
    refuse_if_strict(options.strict, &warnings)?;

    let summary = format!("{}, {}", counted(btk.animations.len(), "animation"), counted(btk.duration.into(), "frame"));
    let name = with_suffix(source.file_name(), format.suffix());
    let file = output_file(btk, name, format, options, budget, &mut memory)?;
    let prepared = Prepared::file(file, format.media_type(), summary, warnings);
    budget.check_output(prepared.expected_size(), "convert fewer or shorter animations, or use another `format`")?;
    Ok(prepared.within(budget, memory))
}

fn output_file(
    btk: Btk,
    name: String,
    format: BtkFormat,
    options: &BtkOptions,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<OutputFile> {
    let decimals = options.decimals();
    Ok(match format {
        BtkFormat::Btk => OutputFile::in_memory(name, btk.to_bytes_within(budget)?),
        BtkFormat::Json => OutputFile::in_memory(name, json::write(&btk, decimals)),
        BtkFormat::Gltf => OutputFile::in_memory(name, to_gltf(&btk, options.fps(), budget, memory)?),
        BtkFormat::Frames => {
            memory.add(btk.duration.into(), BYTES_PER_SAMPLED_FRAME, "sampling an animation")?;
            let expected_size = json::frames_size(&btk);
            OutputFile::streamed(name, expected_size, move |sink| json::write_frames(&btk, decimals, sink))
        }
    })
}
