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
mod channel;
mod check;
pub(crate) mod gltf;
pub(crate) mod json;
mod sample;

use std::borrow::Cow;

use bytes::Bytes;

pub use super::track::{Key, Track};
pub use sample::Sample;

use super::angle::AngleRange;
use super::speed::Retiming;
use super::{Place, names, playback};
use crate::budget::Reservation;
use crate::{Budget, Result, Warning, compression};
use channel::{CHANNELS, Channel, Component};

/// It reaches one whole turn each way.
const DEFAULT_ANGLE_SCALE: i8 = 1;
/// It selects the basic matrix.
const DEFAULT_MATRIX_MODE: u32 = 0;
const DEFAULT_SLOT: u8 = 0;
/// The middle of the texture.
const DEFAULT_CENTER: [f32; 3] = [0.5; 3];

/// The JSON's key for the set of animations that games play.
const MAIN_SET: &str = "animations";
/// The JSON's key for the post-matrix set.
const POST_SET: &str = "post_animations";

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
    /// What the basic matrix turns and scales about.
    pub center: [f32; 3],
    /// U, V and W. Games use U and V.
    pub scale: [Track; 3],
    /// U, V and W, in degrees. Games use W.
    pub rotation: [Track; 3],
    /// U, V and W. Games use U and V.
    pub translation: [Track; 3],
}

impl Default for Btk {
    fn default() -> Self {
        Self {
            loop_mode: playback::DEFAULT_LOOP_MODE,
            angle_scale: DEFAULT_ANGLE_SCALE,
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
    pub const MAYA: u32 = 1;

    /// Reads the binary form, Yaz0-compressed or not, within the default [`Limits`](crate::Limits).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let budget = Budget::default();
        let file = compression::unpack(&Bytes::copy_from_slice(bytes), &budget)?;
        Self::from_unpacked(&file, &mut budget.reservation())
    }

    /// What the result holds is added to `memory`.
    pub(super) fn from_unpacked(file: &[u8], memory: &mut Reservation) -> Result<Self> {
        binary::read(file, memory)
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
        self.check()?;
        Ok(json::write(self, ndigits))
    }

    pub(super) fn retime(&mut self, retiming: &Retiming, budget: &Budget, memory: &mut Reservation) -> Result<()> {
        for animation in self.animations.iter_mut().chain(&mut self.post_animations) {
            for channel in CHANNELS {
                let encoding = channel.component.encoding(self.angle_scale);
                retiming.apply(animation.track_mut(channel), encoding, budget, memory)?;
            }
        }
        self.duration = retiming.duration;
        self.check()
    }

    fn main_set(&self) -> Set<'_> {
        Set { name: MAIN_SET, animations: &self.animations }
    }

    fn post_set(&self) -> Set<'_> {
        Set { name: POST_SET, animations: &self.post_animations }
    }
}

/// One of a file's two lists of animations.
#[derive(Clone, Copy)]
struct Set<'a> {
    /// Its key in the JSON.
    name: &'static str,
    animations: &'a [Animation],
}

impl<'a> Set<'a> {
    /// Each animation, after its place.
    fn iter(self) -> impl Iterator<Item = (Place, &'a Animation)> {
        let places = (0..).map(move |index| Place { list: self.name, index });
        places.zip(self.animations)
    }
}

/// The range of the rotations of both sets, which share one angle scale.
fn rotation_range(main_set: &[Animation], post_set: &[Animation]) -> AngleRange {
    let animations = main_set.iter().chain(post_set);
    AngleRange::of_tracks(animations.flat_map(|animation| &animation.rotation))
}

impl Animation {
    /// An animation of slot 0 that leaves the texture as it is.
    pub fn new(material_name: impl Into<String>) -> Self {
        Self {
            material_name: material_name.into(),
            material_name_bytes: None,
            material_id: None,
            slot: DEFAULT_SLOT,
            center: DEFAULT_CENTER,
            scale: Component::Scale.neutral_tracks(),
            rotation: Component::Rotation.neutral_tracks(),
            translation: Component::Translation.neutral_tracks(),
        }
    }

    /// The nine tracks, in the JSON's order.
    pub(crate) fn tracks(&self) -> impl Iterator<Item = (Channel, &Track)> {
        CHANNELS.into_iter().map(|channel| (channel, self.track(channel)))
    }

    fn track(&self, channel: Channel) -> &Track {
        match channel.component {
            Component::Scale => &self.scale[channel.axis],
            Component::Rotation => &self.rotation[channel.axis],
            Component::Translation => &self.translation[channel.axis],
        }
    }

    fn track_mut(&mut self, channel: Channel) -> &mut Track {
        match channel.component {
            Component::Scale => &mut self.scale[channel.axis],
            Component::Rotation => &mut self.rotation[channel.axis],
            Component::Translation => &mut self.translation[channel.axis],
        }
    }

    fn encoded_name(&self) -> Result<Cow<'_, [u8]>> {
        names::encode(&self.material_name, self.material_name_bytes.as_deref())
    }
}
