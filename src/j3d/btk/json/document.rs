//! The JSON as it is typed. These types read it, and the JSON Schema is generated from them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::keys::TypedTrack;
use super::scalars::{Center, Hex, MatrixMode, Whole};

/// A GameCube or Wii texture animation.
#[derive(Deserialize)]
#[serde(expecting = "an object with `duration` and `animations`")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(title = "BTK texture animation"))]
pub struct Document {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
    pub loop_mode: Option<Whole<u8>>,
    /// Angles reach ±180 × 2^n degrees. Games know 0 to 15. The default is the smallest from 1 up that fits.
    pub angle_scale: Option<Whole<i8>>,
    /// The length in frames. Games know up to 32767.
    #[cfg_attr(feature = "server", schemars(required))]
    pub duration: Option<Whole<u16>>,
    /// The matrix mode, in hexadecimal: "0x1" selects Maya's matrix, and anything else the basic one.
    pub unknown: Option<MatrixMode>,
    /// "nintendo" shares values and ends the file as Nintendo's exporter does. It changes no meaning.
    pub layout: Option<LayoutName>,
    /// The leftover bytes after Nintendo's end marker, in hexadecimal.
    pub padding: Option<Hex>,
    /// One for each texture matrix that moves.
    #[cfg_attr(feature = "server", schemars(required))]
    pub animations: Option<Vec<TypedAnimation>>,
    /// The post-matrix set, which games load but do not play.
    pub post_animations: Option<Vec<TypedAnimation>>,
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schemars(skip))]
    pub strays: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub enum LayoutName {
    Nintendo,
}

/// The movement of one texture matrix of one material.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `material_name` and tracks")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub struct TypedAnimation {
    /// The material's name in the model, exactly.
    #[cfg_attr(feature = "server", schemars(required))]
    pub material_name: Option<String>,
    /// The stored name in hexadecimal, where Shift-JIS would not give it back. Used while it reads as `material_name`.
    pub material_name_bytes: Option<Hex>,
    /// Which of the material's texture matrices moves. The default is 0.
    pub material_texture_index: Option<Whole<u8>>,
    /// The material's index in its model, where that is not this animation's position.
    pub material_id: Option<Whole<u16>>,
    /// What the texture turns and scales about. The default is 0.5 each.
    pub center: Option<Center>,
    /// The tracks that are stored with one tangent a key.
    pub single_tangent: Option<Vec<String>>,
    /// How often the texture repeats along U. The default is 1.
    pub scale_u: Option<TypedTrack>,
    /// How often the texture repeats along V. The default is 1.
    pub scale_v: Option<TypedTrack>,
    /// Stored, but not played.
    pub scale_w: Option<TypedTrack>,
    /// Stored, but not played.
    pub rotation_u: Option<TypedTrack>,
    /// Stored, but not played.
    pub rotation_v: Option<TypedTrack>,
    /// The turn about `center`, in degrees, at whole frames.
    pub rotation_w: Option<TypedTrack>,
    /// The scroll along U. 1 is one width of the texture.
    pub translation_u: Option<TypedTrack>,
    /// The scroll along V. 1 is one height of the texture.
    pub translation_v: Option<TypedTrack>,
    /// Stored, but not played.
    pub translation_w: Option<TypedTrack>,
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schemars(skip))]
    pub strays: BTreeMap<String, IgnoredAny>,
}

fn absent<'a>(keys: impl IntoIterator<Item = (&'a str, bool)>) -> Vec<&'a str> {
    keys.into_iter().filter(|(_, present)| !present).map(|(key, _)| key).collect()
}

impl Document {
    pub fn absent_keys(&self) -> Vec<&'static str> {
        absent([
            ("loop_mode", self.loop_mode.is_some()),
            ("angle_scale", self.angle_scale.is_some()),
            ("duration", self.duration.is_some()),
            ("unknown", self.unknown.is_some()),
            ("layout", self.layout.is_some()),
            ("padding", self.padding.is_some()),
            ("animations", self.animations.is_some()),
            ("post_animations", self.post_animations.is_some()),
        ])
    }
}

impl TypedAnimation {
    /// In the order of [`TRACK_NAMES`](crate::btk::TRACK_NAMES).
    pub fn tracks(&self) -> [Option<&TypedTrack>; 9] {
        let scale = [&self.scale_u, &self.scale_v, &self.scale_w];
        let rotation = [&self.rotation_u, &self.rotation_v, &self.rotation_w];
        let translation = [&self.translation_u, &self.translation_v, &self.translation_w];
        std::array::from_fn(|k| [scale, rotation, translation][k / 3][k % 3].as_ref())
    }

    pub fn absent_keys(&self) -> Vec<&'static str> {
        let fields = [
            ("material_name", self.material_name.is_some()),
            ("material_texture_index", self.material_texture_index.is_some()),
            ("material_id", self.material_id.is_some()),
            ("center", self.center.is_some()),
            ("single_tangent", self.single_tangent.is_some()),
        ];
        absent(
            fields
                .into_iter()
                .chain(crate::btk::TRACK_NAMES.into_iter().zip(self.tracks().map(|track| track.is_some()))),
        )
    }
}
