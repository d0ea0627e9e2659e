//! The start of a file, and what it tells beyond the file's [`Kind`].
//!
//! JSON is searched here as text, not parsed, since a head ends anywhere and a file that is being edited may be broken.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{AnimationType, Kind};

/// Keys that hardly any JSON but an animation's has.
const ANIMATION_KEYS: [&str; 3] = ["material_name", "loop_mode", "angle_scale"];
/// The sampled frames of a BTK that has no animations, without the digits.
const NO_SAMPLED_FRAMES: &str = "{\n    \"loop_mode\": ,\n    \"duration\": ,\n    \"animations\": [\n    ]\n}\n";

/// The first bytes of a file, or all of a small one.
pub struct Head(Vec<u8>);

impl Head {
    /// The size of a head: enough to tell any kind, except that of JSON with a long value before its first known key.
    pub const BYTES: usize = 64 << 10;

    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes[..bytes.len().min(Self::BYTES)].to_vec())
    }

    pub fn read(reader: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(Self::BYTES);
        reader.take(Self::BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Self(bytes))
    }

    pub fn at(path: &Path) -> io::Result<Self> {
        Self::read(File::open(path)?)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub fn is_whole_file(&self) -> bool {
        self.0.len() < Self::BYTES
    }

    pub fn kind(&self) -> Kind {
        Kind::of(&self.0)
    }

    /// [`Head::kind`], but for a compressed file the kind inside, if that can be told.
    pub fn unpacked_kind(&self) -> Kind {
        self.kind().unpacked(&self.0)
    }

    /// Whether this can be a model or an animation. [`Kind`] may go by one key, which unrelated files share.
    pub fn may_be_model_or_animation(&self) -> bool {
        match self.unpacked_kind() {
            Kind::Glb | Kind::Btk | Kind::Animation(_) => true,
            // Every glTF has `asset`, but it may come late.
            Kind::Gltf => !self.is_whole_file() || has_key(&self.compact_text(), "asset"),
            Kind::BtkJson => self.lists_animations() && !self.is_sampled_frames(),
            Kind::AnimationJson(_) => self.has_animation_key() && !self.is_sampled_frames(),
            // The file's first known key may come after the head.
            Kind::Json => !self.is_whole_file(),
            _ => false,
        }
    }

    /// Whether this is the JSON of an animation, sound or broken, and not its sampled frames.
    pub fn is_animation_json(&self) -> bool {
        match self.kind() {
            Kind::BtkJson | Kind::AnimationJson(_) => !self.is_sampled_frames(),
            Kind::Gltf => false,
            _ => Kind::by_signature(&self.0).is_none() && self.has_animation_key(),
        }
    }

    /// Whether the text has the `animations` of a BTK, whatever its syntax or encoding.
    pub fn lists_animations(&self) -> bool {
        let text = self.compact_text();
        text.contains("animations:[]") || (text.contains("animations:[") && has_key(&text, "material_name"))
    }

    /// Whether the text has a key of an animation's JSON, whatever its syntax or encoding.
    pub fn has_animation_key(&self) -> bool {
        let text = self.compact_text();
        let has_type = |known: &AnimationType| text.contains(&format!("type:{}", known.name()));
        ANIMATION_KEYS.iter().any(|key| has_key(&text, key)) || AnimationType::ALL.iter().any(has_type)
    }

    /// Whether this is an animation sampled at every frame, which has the top-level keys of its JSON.
    pub fn is_sampled_frames(&self) -> bool {
        if let Kind::AnimationJson(_) = self.kind() {
            return self.compact_text().contains(",format:frames,");
        }
        let text = super::text(&self.0);
        let Some((_, rest)) = text.split_once("\"scale_u\":") else {
            return text.replace(char::is_numeric, "") == NO_SAMPLED_FRAMES;
        };
        let Some(track) = rest.trim_start().strip_prefix('[') else { return false };
        // A track to edit is a list of keys, each of them a list.
        let is_list_of_numbers = track.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '-');
        is_list_of_numbers && (rest.contains("\"matrices\":") || !self.is_whole_file())
    }

    /// The text without spaces and quotes, as in `{duration:30,animations:[`.
    ///
    /// NUL is removed too, which leaves the ASCII of UTF-16 that has no byte-order mark.
    pub fn compact_text(&self) -> String {
        let is_quote = |character| matches!(character, '"' | '\'' | '“' | '”' | '‘' | '’');
        let mut text = super::text(&self.0).into_owned();
        text.retain(|character| !character.is_whitespace() && !is_quote(character) && character != '\0');
        text
    }
}

fn has_key(compact_text: &str, key: &str) -> bool {
    compact_text.contains(&format!("{{{key}:")) || compact_text.contains(&format!(",{key}:"))
}
