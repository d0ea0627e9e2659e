//! Tells what a file is from its content.

use std::fmt;

use super::{AnimationType, json_kind};
use crate::{Error, ErrorCode, compression};

/// What a file holds, whatever its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A binary glTF, VRM included.
    Glb,
    /// A glTF as JSON.
    Gltf,
    /// A zip archive.
    Zip,
    /// A binary BTK.
    Btk,
    /// A Yaz0-compressed file, which may hold a J3D file or an archive.
    Yaz0,
    /// A Yay0-compressed file, which may hold a J3D file or an archive.
    Yay0,
    /// A BTK's JSON.
    BtkJson,
    /// A binary J3D animation of any type but BTK.
    Animation(AnimationType),
    /// The JSON of a J3D animation of any type but BTK.
    AnimationJson(AnimationType),
    /// A BMD, BDL or BMT.
    J3dModel,
    /// A RARC archive.
    Rarc,
    /// A JSON object that breaks off, or ends, before any key tells what it is.
    Json,
    /// Anything else, described so that it follows "this is".
    Other(&'static str),
}

const SIGNATURES: &[(&[u8], Kind)] = &[
    (b"glTF", Kind::Glb),
    (b"PK\x03\x04", Kind::Zip),
    (b"PK\x05\x06", Kind::Zip),
    (b"J3D1btk1", Kind::Btk),
    (b"Yaz0", Kind::Yaz0),
    (b"Yay0", Kind::Yay0),
    (b"J3D1brk1", Kind::Animation(AnimationType::Brk)),
    (b"J3D1bpk1", Kind::Animation(AnimationType::Bpk)),
    (b"J3D1btp1", Kind::Animation(AnimationType::Btp)),
    (b"J3D1bva1", Kind::Animation(AnimationType::Bva)),
    (b"J3D1bck1", Kind::Animation(AnimationType::Bck)),
    (b"J3D2bmd", Kind::J3dModel),
    (b"J3D2bdl", Kind::J3dModel),
    (b"J3D2bmt", Kind::J3dModel),
    (b"J3D", Kind::Other("a J3D file of another type")),
    (b"RARC", Kind::Rarc),
    (b"U\xAA8-", Kind::Other("a U8 archive (only RARC is read)")),
    (b"SARC", Kind::Other("a SARC archive (only RARC is read)")),
    (b"version https://git-lfs", Kind::Other("a Git LFS pointer (`git lfs pull` fetches the real file)")),
    (b"Kaydara FBX", Kind::Other("an FBX file (export it as glTF 2.0)")),
    (b"; FBX", Kind::Other("an FBX file (export it as glTF 2.0)")),
    (b"BLENDER", Kind::Other("a Blender project (export it as glTF 2.0)")),
    (b"\x1f\x8b", Kind::GZIP),
    (b"\x28\xb5\x2f\xfd", Kind::Other("a Zstandard-compressed file (unpack it first)")),
    (b"GIF8", Kind::Other("a GIF image")),
    (b"\x89PNG", Kind::Other("a PNG image")),
    (b"\xff\xd8\xff", Kind::Other("a JPEG image")),
];

/// How many bytes are searched for a text's first character that is not a space.
const LEADING_SPACE_BYTES: usize = 4096;

impl Kind {
    pub(crate) const EMPTY: Self = Self::Other("an empty file");
    pub(crate) const GZIP: Self = Self::Other("a gzip file (unpack it first)");
    pub(crate) const HIDDEN: Self = Self::Other("a hidden file");
    pub(crate) const UNKNOWN: Self = Self::Other("a file of an unknown kind");

    /// Tells a file's kind from the start of `bytes`; for JSON, from the first top-level key that shows it.
    pub fn of(bytes: &[u8]) -> Self {
        Self::by_signature(bytes).unwrap_or_else(|| Self::of_text(bytes))
    }

    /// The kind whose magic number `bytes` start with.
    pub(crate) fn by_signature(bytes: &[u8]) -> Option<Self> {
        SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|&(_, kind)| kind)
    }

    /// The kind whose magic number `bytes` start with once they are unpacked, if they are compressed.
    pub(crate) fn by_unpacked_signature(bytes: &[u8]) -> Option<Self> {
        match Self::by_signature(bytes)? {
            Self::Yaz0 | Self::Yay0 => Self::by_signature(&compression::leading_literals(bytes)?),
            kind => Some(kind),
        }
    }

    /// The kind inside compressed `bytes`, if their start shows a J3D file or an archive; otherwise `self`.
    pub(crate) fn unpacked(self, bytes: &[u8]) -> Self {
        let is_nintendos = |kind: &Self| kind.is_j3d_or_archive() || matches!(kind, Self::Other(_));
        Self::by_unpacked_signature(bytes).filter(is_nintendos).unwrap_or(self)
    }

    pub(crate) fn json_of(animation_type: AnimationType) -> Self {
        if animation_type == AnimationType::Btk { Self::BtkJson } else { Self::AnimationJson(animation_type) }
    }

    fn of_text(bytes: &[u8]) -> Self {
        let start = super::text(&bytes[..bytes.len().min(LEADING_SPACE_BYTES)]);
        match start.trim_start().chars().next() {
            None => Self::EMPTY,
            Some('<') => Self::Other("an HTML or XML file"),
            Some('/' | '#') => Self::Other("text that starts with a comment (JSON has none; remove it)"),
            Some('`') => Self::Other("text in a Markdown fence (remove the ``` lines)"),
            Some('[') => Self::Other("a JSON list (the top level must be an object)"),
            Some('{') => json_kind::kind_of_object(&super::text(bytes)),
            Some(_) => Self::UNKNOWN,
        }
    }

    /// Whether this is a glTF model.
    pub fn is_model(self) -> bool {
        matches!(self, Self::Glb | Self::Gltf)
    }

    /// The type of a J3D animation, in binary or as JSON.
    pub fn animation_type(self) -> Option<AnimationType> {
        self.binary_animation_type().or(self.json_animation_type())
    }

    pub(crate) fn binary_animation_type(self) -> Option<AnimationType> {
        match self {
            Self::Btk => Some(AnimationType::Btk),
            Self::Animation(animation_type) => Some(animation_type),
            _ => None,
        }
    }

    pub(crate) fn json_animation_type(self) -> Option<AnimationType> {
        match self {
            Self::BtkJson => Some(AnimationType::Btk),
            Self::AnimationJson(animation_type) => Some(animation_type),
            _ => None,
        }
    }

    pub(crate) fn is_compressed(self) -> bool {
        matches!(self, Self::Yaz0 | Self::Yay0)
    }

    /// Whether this is a binary J3D animation, a J3D model or an archive.
    pub(crate) fn is_j3d_or_archive(self) -> bool {
        matches!(self, Self::Btk | Self::Animation(_) | Self::J3dModel | Self::Rarc)
    }

    /// The refusal for a job that takes only `wanted`.
    pub(crate) fn refuse(self, wanted: &str) -> Error {
        let refusal = Error::new(ErrorCode::UnsupportedKind, format_args!("this is {self}, not {wanted}"));
        match self {
            Self::Rarc => refusal.with_hint("`unpack` takes its animations out"),
            Self::J3dModel => refusal.with_hint("`inspect` lists its materials"),
            _ => refusal,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Glb | Self::Gltf => "a glTF model",
            Self::Zip => "a zip archive",
            Self::Btk => "a BTK texture animation",
            Self::Yaz0 => "a Yaz0-compressed file",
            Self::BtkJson => "a BTK's JSON",
            Self::Yay0 => "a Yay0-compressed file",
            Self::Animation(animation_type) => return write!(f, "a {animation_type}"),
            Self::AnimationJson(animation_type) => {
                return write!(f, "a {}'s JSON", animation_type.name().to_uppercase());
            }
            Self::J3dModel => "a J3D model",
            Self::Rarc => "a RARC archive",
            Self::Json => "a JSON file of another kind",
            Self::Other(description) => description,
        })
    }
}
