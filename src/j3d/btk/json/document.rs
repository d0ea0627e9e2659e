//! The JSON as people write it. These types parse it, and they and their doc comments give the JSON Schema.

use serde::Deserialize;
use serde_json::Value;

use crate::j3d::btk::channel::{CHANNELS, Channel, Component};
use crate::j3d::json::{Hex, JsonTrack, KnownKey, UnknownKeys, Whole};

/// A GameCube or Wii texture animation.
#[derive(Deserialize)]
#[serde(expecting = "an object with `duration` and `animations`")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(title = "BTK texture animation"))]
pub struct Document {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// It may be left out: JSON without a type is a BTK's.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "server", schemars(with = "Option<String>"))]
    pub type_name: Option<Value>,
    #[cfg_attr(feature = "server", schemars(description = crate::j3d::json::LOOP_MODE_HELP))]
    pub loop_mode: Option<Whole<u8>>,
    /// Angles reach ±180 × 2^n degrees. Games know 0 to 15. The default is the smallest from 1 up that fits.
    pub angle_scale: Option<Whole<i8>>,
    #[cfg_attr(feature = "server", schemars(required, description = crate::j3d::json::DURATION_HELP))]
    pub duration: Option<Whole<u16>>,
    /// The matrix mode, in hexadecimal: "0x1" selects Maya's matrix, and anything else the basic one.
    #[serde(rename = "unknown")]
    pub matrix_mode: Option<MatrixMode>,
    /// "nintendo" shares values and ends the file as Nintendo's exporter does. It changes no meaning.
    pub layout: Option<LayoutName>,
    /// The leftover bytes after Nintendo's end marker, in hexadecimal.
    pub padding: Option<Hex>,
    /// One for each texture matrix that moves.
    #[cfg_attr(feature = "server", schemars(required))]
    pub animations: Option<Vec<JsonAnimation>>,
    /// The post-matrix set, which games load but do not play.
    pub post_animations: Option<Vec<JsonAnimation>>,
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schemars(skip))]
    pub unknown_keys: UnknownKeys,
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
pub struct JsonAnimation {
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
    pub scale_u: Option<JsonTrack>,
    /// How often the texture repeats along V. The default is 1.
    pub scale_v: Option<JsonTrack>,
    /// Stored, but not played.
    pub scale_w: Option<JsonTrack>,
    /// Stored, but not played.
    pub rotation_u: Option<JsonTrack>,
    /// Stored, but not played.
    pub rotation_v: Option<JsonTrack>,
    /// The turn about `center`, in degrees, at whole frames.
    pub rotation_w: Option<JsonTrack>,
    /// The scroll along U. 1 is one width of the texture.
    pub translation_u: Option<JsonTrack>,
    /// The scroll along V. 1 is one height of the texture.
    pub translation_v: Option<JsonTrack>,
    /// Stored, but not played.
    pub translation_w: Option<JsonTrack>,
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schemars(skip))]
    pub unknown_keys: UnknownKeys,
}

impl Document {
    /// The keys that an unknown one may be a misspelling of.
    pub fn known_keys(&self) -> Vec<KnownKey> {
        vec![
            KnownKey::new("loop_mode", &self.loop_mode),
            KnownKey::new("angle_scale", &self.angle_scale),
            KnownKey::new("duration", &self.duration),
            KnownKey::new("unknown", &self.matrix_mode),
            KnownKey::new("layout", &self.layout),
            KnownKey::new("padding", &self.padding),
            KnownKey::new("animations", &self.animations),
            KnownKey::new("post_animations", &self.post_animations),
        ]
    }
}

impl JsonAnimation {
    pub fn track(&self, channel: Channel) -> &Option<JsonTrack> {
        let axes = match channel.component {
            Component::Scale => [&self.scale_u, &self.scale_v, &self.scale_w],
            Component::Rotation => [&self.rotation_u, &self.rotation_v, &self.rotation_w],
            Component::Translation => [&self.translation_u, &self.translation_v, &self.translation_w],
        };
        axes[channel.axis]
    }

    /// The keys that an unknown one may be a misspelling of.
    pub fn known_keys(&self) -> Vec<KnownKey> {
        let fields = [
            KnownKey::new("material_name", &self.material_name),
            KnownKey::new("material_texture_index", &self.material_texture_index),
            KnownKey::new("material_id", &self.material_id),
            KnownKey::new("center", &self.center),
            KnownKey::new("single_tangent", &self.single_tangent),
        ];
        let tracks = CHANNELS.map(|channel| {
            let key = KnownKey::new(channel.name, self.track(channel));
            // Whoever types `rotation` means the one that games play.
            if channel.is_played() { key } else { key.only_by_its_letters() }
        });
        fields.into_iter().chain(tracks).collect()
    }
}

/// U, V and W.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f64>")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(with = "[f64; 3]"))]
pub struct Center(pub [f32; 3]);

impl TryFrom<Vec<f64>> for Center {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        match numbers[..] {
            [u, v, w] => Ok(Self([u as f32, v as f32, w as f32])),
            _ => Err(format!("it has {} numbers, and needs three, such as [0.5, 0.5, 0.5]", numbers.len())),
        }
    }
}

/// Hexadecimal text, or a plain integer.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(
    feature = "server",
    schemars(extend("type" = ["string", "integer"], "pattern" = "^(0[xX])?[0-9a-fA-F]{1,8}$"))
)]
pub struct MatrixMode(pub u32);

impl TryFrom<Value> for MatrixMode {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let mode = match value {
            Value::String(text) => parse_hexadecimal(&text),
            other => other.as_u64().and_then(|number| u32::try_from(number).ok()),
        };
        mode.map(Self).ok_or("it must be up to eight hexadecimal digits, such as \"0x1\"")
    }
}

fn parse_hexadecimal(text: &str) -> Option<u32> {
    let text = text.trim().to_lowercase();
    u32::from_str_radix(text.trim_start_matches("0x"), 16).ok()
}
