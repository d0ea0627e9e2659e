//! The types of J3D animation, and the names of their files.

use std::fmt;

use serde::Serialize;

/// The extensions of an animation's forms other than the binary one.
const OTHER_EXTENSIONS: [&str; 3] = ["json", "glb", "gltf"];

/// What a J3D animation moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum AnimationType {
    /// Texture matrices.
    Btk,
    /// Register and constant colours.
    Brk,
    /// Material colours.
    Bpk,
    /// Which textures are shown.
    Btp,
    /// Which shapes are shown.
    Bva,
    /// Joints.
    Bck,
}

impl AnimationType {
    pub(crate) const ALL: [Self; 6] = [Self::Btk, Self::Brk, Self::Bpk, Self::Btp, Self::Bva, Self::Bck];
    /// The lists in the JSON that the tool bark-conv makes of a BRK. That JSON is recognized, but not read.
    pub(crate) const BARK_CONV_LISTS: [&str; 2] = ["register_color_animations", "constant_color_animations"];

    /// The type's file extension, which is also the `type` in its JSON, such as `btk`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Btk => "btk",
            Self::Brk => "brk",
            Self::Bpk => "bpk",
            Self::Btp => "btp",
            Self::Bva => "bva",
            Self::Bck => "bck",
        }
    }

    /// The type that has this [`name`](Self::name), in any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name))
    }

    /// The type whose JSON has a list with this key.
    pub(crate) fn with_list(key: &str) -> Option<Self> {
        match key {
            "animations" => Some(Self::Btk),
            "register_colors" | "constant_colors" => Some(Self::Brk),
            _ if Self::BARK_CONV_LISTS.contains(&key) => Some(Self::Brk),
            "material_colors" => Some(Self::Bpk),
            "texture_swaps" => Some(Self::Btp),
            "shapes" => Some(Self::Bva),
            "joints" => Some(Self::Bck),
            _ => None,
        }
    }

    /// The type that a name such as `sea.btk.json` gives.
    pub(crate) fn of_json_name(name: &str) -> Option<Self> {
        let (rest, extension) = name.rsplit_once('.')?;
        let (_, inner_extension) = rest.rsplit_once('.')?;
        Self::named(inner_extension).filter(|_| extension.eq_ignore_ascii_case("json"))
    }

    /// The name that a game loads, for any form of the file: `sea.btk` for `sea.btk.json` or `sea.glb`.
    pub(crate) fn binary_name(self, name: &str) -> String {
        let is_of_a_form = |extension: &str| {
            Self::named(extension) == Some(self)
                || OTHER_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        };
        let mut stem = name;
        let mut own_extension = self.name();
        while let Some((shorter, extension)) = stem.rsplit_once('.').filter(|(_, extension)| is_of_a_form(extension)) {
            if Self::named(extension).is_some() {
                own_extension = extension;
            }
            stem = shorter;
        }
        format!("{stem}.{own_extension}")
    }
}

impl fmt::Display for AnimationType {
    /// Writes a description such as `BTK texture animation`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let subject = match self {
            Self::Btk => "texture",
            Self::Brk => "colour",
            Self::Bpk => "material colour",
            Self::Btp => "texture swap",
            Self::Bva => "visibility",
            Self::Bck => "joint",
        };
        write!(f, "{} {subject} animation", self.name().to_uppercase())
    }
}
