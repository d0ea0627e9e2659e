//! The options of a bake. This one struct serves the library, the command line and HTTP.

mod axes;

use serde::{Deserialize, Serialize};

pub use axes::Axes;

use crate::{Error, Result};

const DEFAULT_FPS: f64 = 20.0;
const HIGHEST_FPS: f64 = 1000.0;
const TEXTURE_WIDTHS: std::ops::RangeInclusive<u32> = 1..=16384;
const PICTURE_SIZES: std::ops::RangeInclusive<u32> = 16..=2048;

/// What to bake, and how to write it.
///
/// A *pattern* is an exact name, else an index, else a glob such as `Walk*`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BakeOptions {
    /// Frames a second: above 0, up to 1000.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = DEFAULT_FPS))]
    #[cfg_attr(feature = "server", schema(exclusive_minimum = 0, maximum = 1000, default = 20))]
    pub fps: f64,
    /// The model's height in output units. Unless this or `scale` is given: 2048, or glTF's units for `vat` and `bones`.
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", schema(exclusive_minimum = 0, nullable = false))]
    pub target: Option<f64>,
    /// Output units per glTF unit, in place of `target`, so that several files share one scale.
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", schema(exclusive_minimum = 0, nullable = false))]
    pub scale: Option<f64>,
    /// What is written.
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", schema(inline))]
    pub format: Format,
    /// The size of a number, 16 or 32: in `raw` 16 unless given, and in `vat` and `bones` what the model needs.
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", schema(minimum = 16, maximum = 32, multiple_of = 16, nullable = false))]
    pub bits: Option<u8>,
    /// Indent objects; each array of numbers stays on one line.
    #[cfg_attr(feature = "cli", arg(long))]
    pub pretty: bool,
    /// Refuse a model that has a warning.
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,

    /// Bake this scene, not the default one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "Choosing"))]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub scene: Option<String>,
    /// Only these clips, in the order asked.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "Choosing"))]
    pub clip: Vec<String>,
    /// Match a bone of the added clips with one of the model's.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FROM=TO", help_heading = "Choosing"))]
    pub bone_map: Vec<String>,
    /// Only the meshes at or under these nodes.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "Choosing"))]
    pub node: Vec<String>,
    /// All but the meshes at or under these nodes.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "Choosing"))]
    pub exclude: Vec<String>,
    /// Only the mesh with the most faces, measured on its stored positions, as gltfextract does.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Choosing"))]
    pub densest: bool,

    /// Space these clips' frames evenly and leave out the end, so that no pose shows twice at the seam.
    #[cfg_attr(feature = "cli", arg(long = "loop", value_name = "PATTERN", help_heading = "Shaping"))]
    pub r#loop: Vec<String>,
    /// Start each clip at its first key, not at 0.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Shaping"))]
    pub trim: bool,
    /// What each output axis takes, such as `x,-y,-z`.
    #[cfg_attr(feature = "cli", arg(long, default_value_t, allow_hyphen_values = true, help_heading = "Shaping"))]
    #[cfg_attr(feature = "server", schema(value_type = String, default = "x,y,z"))]
    pub axes: Axes,
    /// Take this node's travel over the ground out of the frames and write it apart; `auto` finds the node.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "Shaping"))]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub root_motion: Option<String>,
    /// Merge the vertices of a part that are equal in all that is written, and drop unused ones.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Shaping"))]
    pub weld: bool,
    /// Simplify the whole model to at most this many faces.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Shaping"))]
    #[cfg_attr(feature = "server", schema(minimum = 1, maximum = 4_294_967_295_u32, nullable = false))]
    pub max_faces: Option<u32>,
    /// Add reversed faces to double-sided parts, for a runtime that always culls.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Shaping"))]
    pub back_faces: bool,
    /// Also apply a skinned mesh's node transform, as gltfextract does.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Shaping"))]
    pub apply_mesh_transform: bool,

    /// Write each frame's normals. Unless this is given, only `vat` does.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOL", help_heading = "Contents"))]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub normals: Option<bool>,
    /// Add these nodes' world matrices in each frame, to attach things to.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN", help_heading = "Contents"))]
    pub socket: Vec<String>,
    /// Add the base colour's texture coordinates.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Contents"))]
    pub uvs: bool,
    /// Add a colour for each face, sampled at its centre.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Contents"))]
    pub face_colors: bool,
    /// Add each clip's bounding box.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Contents"))]
    pub bounds: bool,
    /// How colours are encoded.
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t, help_heading = "Contents"))]
    #[cfg_attr(feature = "server", schema(inline))]
    pub color_space: ColorSpace,
    /// Write the legacy arrays, which repeat the frames, faces and colours. On unless set to false.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = true, help_heading = "Contents"))]
    pub legacy: bool,
    /// Write the skin block. On unless set to false.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = true, help_heading = "Contents"))]
    pub skin: bool,
    /// Write each clip apart, all at one scale, as a bundle.
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Contents"))]
    pub split: bool,

    /// Keep the model's materials and images in the mesh. If set to false, it is one primitive with baked colours.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = true, help_heading = "For engines"))]
    pub materials: bool,
    /// The most texels in a row of a `vat`; unless given, 8192 where that fits.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXELS", help_heading = "For engines"))]
    #[cfg_attr(feature = "server", schema(minimum = 1, maximum = 16384, nullable = false))]
    pub max_width: Option<u32>,

    /// The side of one frame in a picture, in pixels; unless given, it suits the number of frames.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PIXELS", help_heading = "Pictures"))]
    #[cfg_attr(feature = "server", schema(minimum = 16, maximum = 2048, nullable = false))]
    pub size: Option<u32>,
    /// Where a picture is seen from; three-quarter unless given.
    #[cfg_attr(feature = "cli", arg(long, value_enum, help_heading = "Pictures"))]
    #[cfg_attr(feature = "server", schema(inline, nullable = false))]
    pub view: Option<View>,
}

/// What a bake is written as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum Format {
    /// One JSON document.
    #[default]
    Json,
    /// Binary arrays, with a JSON document that describes them.
    Raw,
    /// A vertex animation texture in OpenVAT's layout, with its mesh.
    Vat,
    /// A skinned mesh, with a texture of its joints' matrices.
    Bones,
    /// An OBJ mesh, with a point cache for each clip.
    Pc2,
    /// A contact sheet, with a row of frames for each clip.
    Png,
    /// An animated picture of the clips.
    Gif,
}

/// Where a picture is seen from. A glTF model faces +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum View {
    /// From between the front and the side, and a little above.
    #[default]
    ThreeQuarter,
    /// From +Z.
    Front,
    /// From +X.
    Side,
}

/// How colours are encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub enum ColorSpace {
    /// As screens show them.
    #[default]
    Srgb,
    /// In linear light, as gltfextract writes flat and vertex colours.
    Linear,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            fps: DEFAULT_FPS,
            target: None,
            scale: None,
            format: Format::default(),
            bits: None,
            pretty: false,
            strict: false,
            scene: None,
            clip: Vec::new(),
            bone_map: Vec::new(),
            node: Vec::new(),
            exclude: Vec::new(),
            densest: false,
            r#loop: Vec::new(),
            trim: false,
            axes: Axes::default(),
            root_motion: None,
            weld: false,
            max_faces: None,
            back_faces: false,
            apply_mesh_transform: false,
            normals: None,
            socket: Vec::new(),
            uvs: false,
            face_colors: false,
            bounds: false,
            color_space: ColorSpace::default(),
            legacy: true,
            skin: true,
            split: false,
            materials: true,
            max_width: None,
            size: None,
            view: None,
        }
    }
}

impl BakeOptions {
    /// Refuses values out of range, whatever the format.
    pub(crate) fn check_values(&self) -> Result<()> {
        if !(self.fps > 0.0 && self.fps <= HIGHEST_FPS) {
            return Err(Error::in_option(
                "fps",
                format_args!("is {:?}; it must be above 0, up to {HIGHEST_FPS}", self.fps),
            ));
        }
        for (name, value) in [("target", self.target), ("scale", self.scale)] {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                return Err(Error::in_option(name, format_args!("is {value:?}; it must be a finite number above 0")));
            }
        }
        if self.target.is_some() && self.scale.is_some() {
            return Err(Error::in_option("target", "and `scale` both set the size; give one of them"));
        }
        if let Some(bits) = self.bits.filter(|bits| ![16, 32].contains(bits)) {
            return Err(Error::in_option("bits", format_args!("is {bits}; it must be 16 or 32")));
        }
        if self.max_faces == Some(0) {
            return Err(Error::in_option("max_faces", "is 0; it must be at least 1"));
        }
        let ranged = [("size", self.size, PICTURE_SIZES), ("max_width", self.max_width, TEXTURE_WIDTHS)];
        for (name, value, range) in ranged {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                let (least, most) = range.into_inner();
                return Err(Error::in_option(name, format_args!("is {value}; it must be from {least} to {most}")));
            }
        }
        Ok(())
    }

    /// The names of the options that are given and that not every format has a place for.
    pub(crate) fn given_format_options(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            ("bits", self.bits.is_some()),
            ("target", self.target.is_some()),
            ("scale", self.scale.is_some()),
            ("face_colors", self.face_colors),
            ("bounds", self.bounds),
            ("color_space", self.color_space != ColorSpace::Srgb),
            ("legacy", !self.legacy),
            ("skin", !self.skin),
            ("split", self.split),
            ("root_motion", self.root_motion.is_some()),
            ("normals", self.normals == Some(true)),
            ("socket", !self.socket.is_empty()),
            ("materials", !self.materials),
            ("max_width", self.max_width.is_some()),
            ("pretty", self.pretty),
            ("uvs", self.uvs),
            ("axes", self.axes != Axes::default()),
            ("size", self.size.is_some()),
            ("view", self.view.is_some()),
        ];
        options.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name)
    }
}
