//! What a file is, as far as it decides which output may replace it.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use byteorder::{LittleEndian, ReadBytesExt};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::OutputFile;
use crate::Kind;
use crate::input::Head;

/// The `asset.generator` of the GLBs that this crate writes.
const GENERATOR: &str = "framekiln";
/// The comment near the start of the pictures that this crate draws.
pub const PICTURE_SIGNATURE: &str = "drawn by framekiln";
/// The name of the skin in the mesh of `bones`.
pub const BONES_SKIN_NAME: &str = "framekiln bones";
const GLB_HEADER_BYTES: usize = 12;
/// No more of a file's JSON is read than this.
const MOST_JSON_BYTES: u64 = 128 << 20;
/// How a bake's JSON starts, without spaces and quotes.
pub const BAKE_START: &str = "{frames:[{vx:[";
/// The same for a bake whose frames are in binary files.
pub const RAW_BAKE_START: &str = "{files:{frames:{name:";

/// Unlike [`Kind`], this tells what people made from what can be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Empty, or of no kind that is recognised.
    Unknown,
    /// A glTF that is not one of the outputs.
    Model,
    /// The mesh of `vat` or `bones`, or a BTK as a GLB.
    GeneratedGlb,
    /// A contact sheet or a GIF that this crate drew. Any other picture may be a texture.
    Picture,
    /// A J3D animation's JSON, which people edit. It may be broken.
    AnimationJson,
    /// An animation sampled at every frame.
    SampledFrames,
    /// Any other JSON object, such as a bake or a report.
    Json,
    /// A kind that needs no closer look. For a compressed J3D file or archive, it is the kind inside.
    Other(Kind),
}

impl FileKind {
    pub fn at(path: &Path) -> io::Result<Self> {
        Self::read(File::open(path)?)
    }

    pub fn of(bytes: &[u8]) -> Self {
        // Reading from memory cannot fail.
        Self::read(bytes).unwrap_or(Self::Unknown)
    }

    /// A file that is made while it is written has only its name to go by.
    pub(super) fn of_output(file: &OutputFile) -> Self {
        match &file.bytes {
            Some(bytes) => Self::of(bytes),
            None if file.name.ends_with(".json") => Self::Json,
            None if file.name.ends_with(".glb") => Self::GeneratedGlb,
            None if file.name.ends_with(".png") || file.name.ends_with(".gif") => Self::Picture,
            None => Self::Unknown,
        }
    }

    fn read(mut file: impl Read) -> io::Result<Self> {
        let head = Head::read(&mut file)?;
        Ok(match head.unpacked_kind() {
            Kind::Glb if is_generated_glb(head.bytes().chain(&mut file)) => Self::GeneratedGlb,
            Kind::Glb | Kind::Gltf => Self::Model,
            _ if is_our_picture(head.bytes()) => Self::Picture,
            Kind::BtkJson | Kind::AnimationJson(_) if head.is_sampled_frames() => Self::SampledFrames,
            Kind::BtkJson | Kind::AnimationJson(_) => Self::AnimationJson,
            kind if Kind::by_signature(head.bytes()).is_some() => Self::Other(kind),
            _ if head.has_animation_key() => Self::AnimationJson,
            Kind::Json if !head.is_whole_file() => Self::of_long_json(head, file)?,
            Kind::Json => Self::Json,
            Kind::EMPTY | Kind::UNKNOWN => Self::Unknown,
            kind => Self::Other(kind),
        })
    }

    /// A glTF may open with a long data URI, so its keys are read on. A bake, which may be huge, shows at once.
    fn of_long_json(head: Head, rest: impl Read) -> io::Result<Self> {
        let start = head.compact_text();
        if start.starts_with(BAKE_START) || start.starts_with(RAW_BAKE_START) {
            return Ok(Self::Json);
        }
        let mut bytes = head.into_bytes();
        rest.take(MOST_JSON_BYTES).read_to_end(&mut bytes)?;
        Ok(match Kind::of(&bytes) {
            Kind::Gltf => Self::Model,
            Kind::BtkJson | Kind::AnimationJson(_) => Self::AnimationJson,
            _ => Self::Json,
        })
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown => Kind::UNKNOWN.fmt(f),
            Self::Model => Kind::Glb.fmt(f),
            Self::GeneratedGlb => f.write_str("a GLB that framekiln wrote"),
            Self::Picture => f.write_str("a picture that framekiln drew"),
            Self::AnimationJson => f.write_str("an animation's JSON"),
            Self::SampledFrames => f.write_str("an animation's sampled frames"),
            Self::Json => f.write_str("a JSON file"),
            Self::Other(kind) => {
                // What follows in brackets is advice on using the file as an input.
                let description = kind.to_string();
                f.write_str(description.split(" (").next().unwrap_or_default())
            }
        }
    }
}

fn is_our_picture(head: &[u8]) -> bool {
    let is_picture = head.starts_with(b"\x89PNG") || head.starts_with(b"GIF8");
    is_picture && memchr::memmem::find(head, PICTURE_SIGNATURE.as_bytes()).is_some()
}

/// The generator alone is not enough: the sample model has it too, and so has a model that a script has added to.
fn is_generated_glb(file: impl Read) -> bool {
    let Ok(glb) = GlbOutline::read(file) else { return false };
    glb.asset.generator == GENERATOR && (glb.is_engine_mesh() || glb.is_btk_preview())
}

/// The few properties of a glTF that tell an output from a model.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GlbOutline {
    asset: Asset,
    animations: Vec<IgnoredAny>,
    materials: Vec<Material>,
    meshes: Vec<Mesh>,
    nodes: Vec<IgnoredAny>,
    skins: Vec<Skin>,
}

#[derive(Default, Deserialize)]
struct Asset {
    generator: String,
}

#[derive(Deserialize)]
struct Material {
    #[serde(default)]
    extras: serde_json::Value,
}

#[derive(Deserialize)]
struct Mesh {
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Skin {
    name: Option<String>,
}

#[derive(Deserialize)]
struct Primitive {
    attributes: Attributes,
}

#[derive(Deserialize)]
struct Attributes {
    /// In a VAT mesh, each vertex's place in the texture.
    #[serde(rename = "TEXCOORD_1")]
    second_uv: Option<IgnoredAny>,
}

impl GlbOutline {
    /// Reads the first chunk, where the outputs have their JSON.
    fn read(mut file: impl Read) -> io::Result<Self> {
        file.read_exact(&mut [0; GLB_HEADER_BYTES])?;
        let chunk_length = u64::from(file.read_u32::<LittleEndian>()?);
        let _chunk_type = file.read_u32::<LittleEndian>()?;
        let json = file.take(chunk_length.min(MOST_JSON_BYTES));
        Ok(serde_json::from_reader(BufReader::new(json))?)
    }

    fn is_engine_mesh(&self) -> bool {
        let ([mesh], []) = (&self.meshes[..], &self.animations[..]) else { return false };
        let has_look_ups = mesh.primitives.iter().all(|primitive| primitive.attributes.second_uv.is_some());
        match &self.skins[..] {
            [] => self.nodes.len() == 1 && has_look_ups,
            [skin] => skin.name.as_deref() == Some(BONES_SKIN_NAME),
            _ => false,
        }
    }

    /// Such a GLB has a node, a mesh and a marked material for each animation, of which there may be none.
    fn is_btk_preview(&self) -> bool {
        let is_marked = |material: &Material| material.extras.get("btk").is_some();
        let count = self.materials.len();
        self.skins.is_empty()
            && self.nodes.len() == count
            && self.meshes.len() == count
            && self.materials.iter().all(is_marked)
    }
}
