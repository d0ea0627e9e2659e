//! Converts a BTK, its JSON, or a glTF's texture animation.

use serde::{Deserialize, Serialize};

use crate::btk::{Btk, gltf, json};
use crate::budget::Reservation;
use crate::output::OutputFile;
use crate::text::counted;
use crate::warning::refuse_if_strict;
use crate::{Budget, Error, Kind, Prepared, Result, Source, Warning, WarningCode};

const DEFAULT_FPS: f64 = 30.0;
const FPS_RANGE: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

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
        match self.fps.filter(|fps| !FPS_RANGE.contains(fps)) {
            Some(fps) => Err(Error::option(format_args!(
                "`fps` is {fps:?}; it must be from {} to {}",
                FPS_RANGE.start(),
                FPS_RANGE.end()
            ))),
            None => Ok(()),
        }
    }

    /// What an input of this kind becomes.
    pub(crate) fn format_for(&self, input: Kind) -> BtkFormat {
        self.format.unwrap_or(if matches!(input, Kind::Btk | Kind::Yaz0) { BtkFormat::Json } else { BtkFormat::Btk })
    }

    fn check_for(&self, input: Kind) -> Result<()> {
        let unused = [
            ("fps", self.fps.is_some() && self.format != Some(BtkFormat::Gltf), "a glTF input or `format` gltf"),
            ("clip", self.clip.is_some(), "a glTF input"),
            ("slot", self.slot.is_some(), "a glTF input"),
        ];
        match unused.iter().find(|(_, unused, _)| *unused && input.is_btk()) {
            Some((name, _, needs)) => Err(Error::option(format_args!("`{name}` goes only with {needs}"))),
            None => Ok(()),
        }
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

pub(super) fn load(
    source: &Source,
    options: &BtkOptions,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(Btk, Vec<Warning>)> {
    let (btk, mut warnings) = match source.kind() {
        Kind::Btk | Kind::Yaz0 => (Btk::from_bytes_within(source.bytes(), budget, memory)?, Vec::new()),
        Kind::BtkJson | Kind::Json => json::read(source.bytes(), budget, memory)?,
        Kind::Glb | Kind::Gltf => gltf::from_gltf(
            source,
            options.clip.as_deref(),
            options.fps.unwrap_or(DEFAULT_FPS),
            options.slot.unwrap_or(0),
            budget,
            memory,
        )?,
        other => return Err(other.refuse("a BTK, its JSON or a glTF model")),
    };
    warnings.extend(btk.warnings());
    Ok((btk, warnings))
}

fn prepare(source: &Source, options: &BtkOptions, budget: &Budget) -> Result<Prepared> {
    options.check_for(source.kind())?;
    let mut memory = budget.reservation();
    let (btk, mut warnings) = load(source, options, budget, &mut memory)?;
    let (format, ndigits) = (options.format_for(source.kind()), usize::try_from(options.ndigits).ok());
    if format == BtkFormat::Gltf && !btk.post_animations.is_empty() {
        warnings.push(Warning::new(
            WarningCode::PostAnimations,
            "post_animations: glTF has no place for them, and they are left out",
        ));
    }
    refuse_if_strict(options.strict, &warnings)?;
    let name = crate::output::names::with_suffix(source.file_name(), format.suffix());
    let summary = format!("{}, {}", counted(btk.animations.len(), "animation"), counted(btk.duration.into(), "frame"));
    let (file, media_type) = match format {
        BtkFormat::Btk => (OutputFile::in_memory(name, btk.to_bytes_within(budget)?), "application/octet-stream"),
        BtkFormat::Json => (OutputFile::in_memory(name, json::write(&btk, ndigits)), "application/json"),
        BtkFormat::Gltf => (
            OutputFile::in_memory(
                name,
                gltf::to_gltf(&btk, options.fps.unwrap_or(DEFAULT_FPS), budget, &mut memory)?,
            ),
            "model/gltf-binary",
        ),
        BtkFormat::Frames => {
            memory.add(btk.duration.into(), 512, "sampling an animation")?;
            (
                OutputFile::streamed(name, json::frames_size(&btk), move |sink| {
                    json::write_frames(&btk, ndigits, sink)
                }),
                "application/json",
            )
        }
    };
    let prepared = Prepared::file(file, media_type, summary, warnings);
    budget
        .check_output(prepared.expected_size(), "convert fewer or shorter animations, or use another `format`")
        .map(|()| prepared.within(budget, memory))
}
