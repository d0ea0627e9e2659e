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

mod binary;
mod check;
pub(crate) mod gltf;
pub(crate) mod json;
mod sample;

pub use sample::Sample;

use crate::budget::Reservation;
use crate::{Budget, Result, Warning};

/// A whole file.
#[derive(Clone, Debug, PartialEq)]
pub struct Btk {
    /// 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
    pub loop_mode: u8,
    /// A rotation is stored in steps of 2ⁿ × 180 / 32768 degrees, 32,768 of them each way.
    pub angle_scale: i8,
    /// In frames.
    pub duration: u16,
    /// [`Btk::MAYA`] selects Maya's UV matrix, and any other value the basic one. The JSON calls it `unknown`.
    pub matrix_mode: u32,
    /// One for each texture matrix that moves.
    pub animations: Vec<Animation>,
    /// The post-matrix set, which games load but do not play.
    pub post_animations: Vec<Animation>,
    /// Whose habits the binary form follows.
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
    /// What the basic matrix turns and scales about.
    pub center: [f32; 3],
    /// U, V and W. Games use U and V.
    pub scale: [Track; 3],
    /// U, V and W, in degrees. Games use W.
    pub rotation: [Track; 3],
    /// U, V and W. Games use U and V.
    pub translation: [Track; 3],
}

/// A cubic Hermite curve. With one key it is a constant, and with none it is neutral.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// In the order of their frames.
    pub keys: Vec<Key>,
    /// Store one tangent a key. Honoured while in equals out on each key.
    pub single_tangent: bool,
}

/// A point of a [`Track`]. Tangents are in value per frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// A whole number in a rotation.
    pub frame: f64,
    /// The value at that frame.
    pub value: f64,
    /// The slope on arriving.
    pub tangent_in: f64,
    /// The slope on leaving.
    pub tangent_out: f64,
}

/// What a track drives. Each has its own pool of values in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Scale,
    Rotation,
    Translation,
}

/// The nine tracks, in the JSON's order.
pub(crate) const TRACK_NAMES: [&str; 9] = [
    "scale_u",
    "scale_v",
    "scale_w",
    "rotation_u",
    "rotation_v",
    "rotation_w",
    "translation_u",
    "translation_v",
    "translation_w",
];

impl Motion {
    pub const ALL: [Self; 3] = [Self::Scale, Self::Rotation, Self::Translation];

    pub fn neutral(self) -> f64 {
        if self == Self::Scale { 1.0 } else { 0.0 }
    }
}

/// The size of one stored unit of rotation.
pub(crate) fn degrees_per_step(angle_scale: i8) -> f64 {
    libm::scalbn(180.0 / 32768.0, angle_scale.into())
}

impl Default for Btk {
    fn default() -> Self {
        let (animations, post_animations) = Default::default();
        Self {
            loop_mode: 2,
            angle_scale: 1,
            duration: 0,
            matrix_mode: 0,
            animations,
            post_animations,
            layout: Layout::BtkConv,
        }
    }
}

impl Btk {
    /// The [`matrix_mode`](Btk::matrix_mode) that selects Maya's matrix.
    pub const MAYA: u32 = 1;

    /// Reads the binary form, Yaz0-compressed or not, within the default [`Limits`](crate::Limits).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let budget = Budget::default();
        Self::from_bytes_within(bytes, &budget, &mut budget.reservation())
    }

    pub(crate) fn from_bytes_within(bytes: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<Self> {
        binary::read(bytes, budget, memory)
    }

    /// The binary form. Numbers are rounded to what it stores; what it cannot hold is refused with its place.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.to_bytes_within(&Budget::default())
    }

    pub(crate) fn to_bytes_within(&self, budget: &Budget) -> Result<Vec<u8>> {
        self.check()?;
        binary::write(self, budget)
    }

    /// Reads the JSON, in UTF-8 or UTF-16. The warnings are about keys that mean nothing.
    pub fn from_json(bytes: &[u8]) -> Result<(Self, Vec<Warning>)> {
        let budget = Budget::default();
        json::read(bytes, &budget, &mut budget.reservation())
    }

    /// The JSON, with numbers rounded to `ndigits` decimals if that is given.
    pub fn to_json(&self, ndigits: Option<usize>) -> Result<String> {
        self.check().map(|()| json::write(self, ndigits))
    }

    /// Both sets of animations, each with its name in the JSON.
    pub(crate) fn sets(&self) -> [(&'static str, &[Animation]); 2] {
        [("animations", &self.animations), ("post_animations", &self.post_animations)]
    }
}

impl Animation {
    /// An animation of slot 0 that leaves the texture as it is.
    pub fn new(material_name: impl Into<String>) -> Self {
        let [scale, rotation, translation] =
            Motion::ALL.map(|motion| [(); 3].map(|()| Track::constant(motion.neutral())));
        let material_name = material_name.into();
        Self {
            material_name,
            material_name_bytes: None,
            material_id: None,
            slot: 0,
            center: [0.5; 3],
            scale,
            rotation,
            translation,
        }
    }

    pub(crate) fn of(&self, motion: Motion) -> &[Track; 3] {
        [&self.scale, &self.rotation, &self.translation][motion as usize]
    }

    /// The nine tracks, in the order of [`TRACK_NAMES`].
    pub(crate) fn tracks(&self) -> impl Iterator<Item = (&'static str, Motion, &Track)> {
        let all = Motion::ALL.into_iter().flat_map(|motion| self.of(motion).iter().map(move |track| (motion, track)));
        TRACK_NAMES.into_iter().zip(all).map(|(name, (motion, track))| (name, motion, track))
    }

    pub(crate) fn tracks_mut(&mut self) -> impl Iterator<Item = (Motion, &mut Track)> {
        let all = Motion::ALL.into_iter().zip([&mut self.scale, &mut self.rotation, &mut self.translation]);
        all.flat_map(|(motion, tracks)| tracks.iter_mut().map(move |track| (motion, track)))
    }
}

impl Track {
    /// A curve through `keys`.
    pub fn new(keys: impl Into<Vec<Key>>) -> Self {
        Self { keys: keys.into(), single_tangent: false }
    }

    /// The same value at every frame.
    pub fn constant(value: f64) -> Self {
        Self::new([Key::new(0.0, value, 0.0)])
    }
}

impl Key {
    /// A key with one tangent for both sides.
    pub fn new(frame: f64, value: f64, tangent: f64) -> Self {
        Self { frame, value, tangent_in: tangent, tangent_out: tangent }
    }

    pub(crate) fn numbers(self) -> [f64; 4] {
        [self.frame, self.value, self.tangent_in, self.tangent_out]
    }

    /// The key with `convert` applied to its value and tangents.
    pub(crate) fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self {
            frame: self.frame,
            value: convert(self.value),
            tangent_in: convert(self.tangent_in),
            tangent_out: convert(self.tangent_out),
        }
    }

    /// The key as the file stores it: f32s, or for a rotation whole steps of `step` degrees.
    pub(crate) fn stored(self, motion: Motion, step: f64) -> Self {
        let narrow = |number: f64| f64::from(number as f32);
        match motion {
            Motion::Rotation => self.map(|degrees| (degrees / step).round() + 0.0),
            _ => Self { frame: narrow(self.frame), ..self.map(narrow) },
        }
    }
}
