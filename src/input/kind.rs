//! Tells what a file is from its content.

use std::fmt;

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::{Error, ErrorCode};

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
    /// A Yaz0-compressed file, which may hold a BTK.
    Yaz0,
    /// A BTK's JSON.
    BtkJson,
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
    (b"J3D1bck1", Kind::Other("a BCK (a J3D joint animation)")),
    (b"J3D1brk1", Kind::Other("a BRK (a J3D colour animation)")),
    (b"J3D1btp1", Kind::Other("a BTP (a J3D texture swap animation)")),
    (b"J3D2bmd", Kind::Other("a BMD (a J3D model)")),
    (b"J3D2bdl", Kind::Other("a BDL (a J3D model)")),
    (b"J3D", Kind::Other("a J3D file of another type")),
    (b"Yay0", Kind::Other("a Yay0-compressed file (unpack it first)")),
    (b"RARC", Kind::Other("a RARC archive (extract its files first)")),
    (b"version https://git-lfs", Kind::Other("a Git LFS pointer (`git lfs pull` fetches the real file)")),
    (b"Kaydara FBX", Kind::Other("an FBX file (export it as glTF 2.0)")),
    (b"; FBX", Kind::Other("an FBX file (export it as glTF 2.0)")),
    (b"BLENDER", Kind::Other("a Blender project (export it as glTF 2.0)")),
    (b"\x1f\x8b", Kind::Other("a gzip file (unpack it first)")),
    (b"\x28\xb5\x2f\xfd", Kind::Other("a Zstandard-compressed file (unpack it first)")),
    (b"GIF8", Kind::Other("a GIF image")),
    (b"\x89PNG", Kind::Other("a PNG image")),
    (b"\xff\xd8\xff", Kind::Other("a JPEG image")),
];

const GLTF_KEYS: &[&str] = &["asset", "accessors", "buffers", "bufferViews", "meshes", "nodes", "scene", "scenes"];
const BTK_KEYS: &[&str] = &["loop_mode", "angle_scale", "duration", "unknown", "post_animations"];
/// How far the first character of a text is looked for.
const LEADING_SPACE_BYTES: usize = 4096;

impl Kind {
    pub(crate) const EMPTY: Self = Self::Other("an empty file");
    pub(crate) const UNKNOWN: Self = Self::Other("a file of an unknown kind");

    /// Looks at the start of `bytes`; for JSON, at its top-level keys until one tells.
    pub fn of(bytes: &[u8]) -> Self {
        Self::by_signature(bytes).unwrap_or_else(|| Self::of_text(bytes))
    }

    /// The kind whose magic number `bytes` start with.
    pub(crate) fn by_signature(bytes: &[u8]) -> Option<Self> {
        SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|&(_, kind)| kind)
    }

    fn of_text(bytes: &[u8]) -> Self {
        let start = super::text(&bytes[..bytes.len().min(LEADING_SPACE_BYTES)]);
        match start.trim_start().chars().next() {
            None => Self::EMPTY,
            Some('<') => Self::Other("an HTML or XML file"),
            Some('/' | '#') => Self::Other("text that starts with a comment (JSON has none; remove it)"),
            Some('`') => Self::Other("text in a Markdown fence (remove the ``` lines)"),
            Some('[') => Self::Other("a JSON list (the top level must be an object)"),
            Some('{') => Self::of_json_object(&super::text(bytes)),
            Some(_) => Self::UNKNOWN,
        }
    }

    fn of_json_object(text: &str) -> Self {
        let mut found = None;
        // The result says nothing: the visitor stops the parser with an error once it knows, and a syntax error is
        // for the file's reader to report.
        serde_json::Deserializer::from_str(text).deserialize_map(KeyVisitor { found: &mut found }).ok();
        found.unwrap_or(Self::Json)
    }

    /// The kind of JSON that has this top-level key.
    fn with_key(key: &str) -> Option<Self> {
        if GLTF_KEYS.contains(&key) {
            Some(Self::Gltf)
        } else if BTK_KEYS.contains(&key) {
            Some(Self::BtkJson)
        } else {
            None
        }
    }

    /// Whether this is a glTF model.
    pub fn is_model(self) -> bool {
        matches!(self, Self::Glb | Self::Gltf)
    }

    /// Whether this is a BTK, in binary or as JSON.
    pub fn is_btk(self) -> bool {
        matches!(self, Self::Btk | Self::Yaz0 | Self::BtkJson)
    }

    /// The refusal for a job that takes only `wanted`.
    pub(crate) fn refuse(self, wanted: &str) -> Error {
        Error::new(ErrorCode::UnsupportedKind, format_args!("this is {self}, not {wanted}"))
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
            Self::Json => "a JSON file of another kind",
            Self::Other(description) => description,
        })
    }
}

/// Reads an object's keys up to the first that identifies the kind.
struct KeyVisitor<'a> {
    found: &'a mut Option<Kind>,
}

impl<'de> Visitor<'de> for KeyVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            *self.found = Kind::with_key(&key);
            if self.found.is_some() {
                return Err(de::Error::custom("the kind is known"));
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
