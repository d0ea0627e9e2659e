//! Nintendo's BTK texture animations, as typed data.
//!
//! ```
//! use framekiln::btk::{Animation, Btk, Key, Track};
//!
//! let mut water = Animation::new("water");
//! let slope = 1.0 / 60.0;
//! water.translation[0] = Track::new([Key::new(0.0, 0.0, slope), Key::new(60.0, 1.0, slope)]);
//! let bytes = Btk { duration: 60, animations: vec![water], ..Btk::default() }.to_bytes()?;
//!
//! let btk = Btk::from_bytes(&bytes)?;
//! let halfway = btk.sample(&btk.animations[0], 30.0);
//! assert_eq!(halfway.translation[0], 0.5);
//! # Ok::<(), framekiln::Error>(())
//! ```

mod convert;
pub(crate) mod gltf;
mod sample;

use bytes::Bytes;

pub use super::track::{Key, Track};
pub use sample::Sample;

use super::animation::DEFAULT_BTK_ANGLE_SCALE;
use super::uv_matrix::{DEFAULT_CENTER, DEFAULT_MATRIX_MODE, MAYA_MATRIX_MODE};
use super::{AnimationFile, DEFAULT_LOOP_MODE};
use crate::{AnimationType, Budget, Kind, Result, Warning, compression};

/// A whole BTK file.
#[derive(Clone, Debug, PartialEq)]
pub struct Btk {
    /// Mode 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
    pub loop_mode: u8,
    /// A rotation is stored in steps of 2ⁿ × 180 / 32768 degrees, 32,768 of them each way.
    pub angle_scale: i8,
    /// The length in frames.
    pub duration: u16,
    /// [`Btk::MAYA`] selects Maya's UV matrix, and any other value the basic one. The JSON calls it `unknown`.
    pub matrix_mode: u32,
    /// An animation for each texture matrix that moves.
    pub animations: Vec<Animation>,
    /// The post-matrix set, which games load but do not play.
    pub post_animations: Vec<Animation>,
    /// Which writer the binary form follows.
    pub layout: Layout,
}

/// How pool values are shared and how the file ends. It changes the bytes, never the meaning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// As btk-conv and j3d-animation-editor write.
    #[default]
    BtkConv,
    /// As Nintendo's exporter writes.
    Nintendo {
        /// The leftover bytes after the end marker. They are cut or zero-filled to fit.
        padding: Vec<u8>,
    },
}

/// The movement of one texture matrix of one material.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// The name by which a game finds the material.
    pub material_name: String,
    /// The stored name, where Shift-JIS would not give it back. It is used while it still reads as `material_name`.
    pub material_name_bytes: Option<Vec<u8>>,
    /// The material's index in its model, where that is not the animation's own position.
    pub material_id: Option<u16>,
    /// Which of the material's texture matrices moves. The JSON calls it `material_texture_index`.
    pub slot: u8,
    /// The point that the basic matrix turns and scales about.
    pub center: [f32; 3],
    /// The scale along U, V and W. Games use U and V.
    pub scale: [Track; 3],
    /// The rotation about U, V and W, in degrees. Games use W.
    pub rotation: [Track; 3],
    /// The translation along U, V and W. Games use U and V.
    pub translation: [Track; 3],
}

impl Default for Btk {
    fn default() -> Self {
        Self {
            loop_mode: DEFAULT_LOOP_MODE,
            angle_scale: DEFAULT_BTK_ANGLE_SCALE,
            duration: 0,
            matrix_mode: DEFAULT_MATRIX_MODE,
            animations: Vec::new(),
            post_animations: Vec::new(),
            layout: Layout::BtkConv,
        }
    }
}

impl Btk {
    /// The [`matrix_mode`](Btk::matrix_mode) that selects Maya's matrix.
    pub const MAYA: u32 = MAYA_MATRIX_MODE;

    /// Reads the binary form, Yaz0-compressed or not, within the default [`Limits`](crate::Limits).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let budget = Budget::default();
        let file = compression::unpack(&Bytes::copy_from_slice(bytes), &budget)?;
        let kind = Kind::of(&file);
        if kind != Kind::Btk {
            return Err(kind.refuse("a binary BTK"));
        }
        AnimationFile::from_binary(&file, &budget, &mut budget.reservation()).map(Self::from_file)
    }

    /// The binary form. Numbers are rounded to what it stores; what it cannot hold is refused with its place.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.clone().into_checked_file()?.to_binary(&Budget::default())
    }

    /// Reads the JSON, in UTF-8 or UTF-16. The warnings are about keys that mean nothing.
    pub fn from_json(bytes: &[u8]) -> Result<(Self, Vec<Warning>)> {
        let budget = Budget::default();
        let read = AnimationFile::from_json(AnimationType::Btk, bytes, &budget, &mut budget.reservation());
        let (file, warnings) = read.map_err(|error| crate::json::with_position(error, bytes))?;
        Ok((Self::from_file(file), warnings))
    }

    /// The JSON, with numbers rounded to `ndigits` decimals if that is given.
    pub fn to_json(&self, ndigits: Option<usize>) -> Result<String> {
        Ok(self.clone().into_checked_file()?.to_json(ndigits))
    }

    /// Warns of what the file can hold but a game would play wrongly.
    pub fn warnings(&self) -> Vec<Warning> {
        self.clone().into_file().warnings()
    }
}

impl Animation {
    /// An animation of slot 0 that leaves the texture as it is.
    pub fn new(material_name: impl Into<String>) -> Self {
        Self {
            material_name: material_name.into(),
            material_name_bytes: None,
            material_id: None,
            slot: 0,
            center: DEFAULT_CENTER,
            scale: [1.0; 3].map(Track::constant),
            rotation: [0.0; 3].map(Track::constant),
            translation: [0.0; 3].map(Track::constant),
        }
    }
}
