//! What [`inspect`](crate::inspect) reports.

mod j3d;
mod model;

use serde::Serialize;

pub use crate::model::added::{BoneMatch, ClipFileInfo, MatchedBy};
pub use j3d::{
    AnimationInfo, ArchiveInfo, BtkInfo, J3dAnimationInfo, J3dModelInfo, MaterialInfo, MemberInfo, RecordInfo,
    TextureInfo,
};
pub use model::{ClipInfo, JointInfo, ModelInfo, NodeInfo};

use crate::output::OutputFile;
use crate::{Prepared, Warning};

/// What a file holds.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum Inspection {
    /// A glTF model.
    Model(ModelInfo),
    /// A BTK or its JSON.
    Btk(BtkInfo),
    /// A J3D animation of another type, or its JSON.
    Animation(J3dAnimationInfo),
    /// A BMD, BDL or BMT.
    J3dModel(J3dModelInfo),
    /// A RARC archive.
    Archive(ArchiveInfo),
}

impl Inspection {
    /// As a JSON file.
    pub fn into_prepared(self) -> Prepared {
        // These types have only text for keys, so they always serialize.
        let json = serde_json::to_string_pretty(&self).unwrap_or_default() + "\n";
        let file = OutputFile::in_memory(format!("{}.info.json", self.name()), json);
        Prepared::file(file, "application/json", String::new(), self.warnings().to_vec())
    }

    fn name(&self) -> &str {
        match self {
            Self::Model(info) => &info.name,
            Self::Btk(info) => &info.name,
            Self::Animation(info) => &info.name,
            Self::J3dModel(info) => &info.name,
            Self::Archive(info) => &info.name,
        }
    }

    /// What was not checked. Unlike a warning, a note is no refusal under `strict`.
    pub fn notes(&self) -> &[String] {
        match self {
            Self::Btk(info) => &info.notes,
            Self::Animation(info) => &info.notes,
            Self::Archive(info) => &info.notes,
            Self::Model(_) | Self::J3dModel(_) => &[],
        }
    }

    /// What converting the file would warn of.
    pub fn warnings(&self) -> &[Warning] {
        match self {
            Self::Model(info) => &info.warnings,
            Self::Btk(info) => &info.warnings,
            Self::Animation(info) => &info.warnings,
            Self::J3dModel(_) => &[],
            Self::Archive(info) => &info.warnings,
        }
    }
}
