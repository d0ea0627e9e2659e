//! How a file of clips was matched with the model, for `inspect`.

use std::collections::BTreeSet;

use serde::Serialize;

use super::matching::Matching;
use crate::model::Clip;

/// A file whose clips are added to the model's.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClipFileInfo {
    /// The file's name.
    pub name: String,
    /// The names of its clips that are baked.
    pub clips: Vec<String>,
    /// Whether its rig is another than the model's.
    pub retargeted: bool,
    /// Its nodes that have a match in the model.
    pub bones: Vec<BoneMatch>,
    /// Its nodes that move, and have none.
    pub unmatched: Vec<String>,
}

/// A node of a file of clips, and the model's node that it drives.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BoneMatch {
    /// Its name in the file of clips.
    pub from: String,
    /// Its name in the model.
    pub to: String,
    /// How the two were matched.
    pub by: MatchedBy,
}

/// How two nodes were matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum MatchedBy {
    /// The option `bone_map` says so.
    BoneMap,
    /// They have the same name.
    Name,
    /// Their names are the same but for letter case, separators and a prefix.
    SimilarName,
    /// They are the same bone of a humanoid.
    Role,
}

impl ClipFileInfo {
    pub(super) fn new(
        name: &str,
        clips: Vec<String>,
        retargeted: bool,
        matching: &Matching,
        originals: &[Clip],
    ) -> Self {
        let Matching { source, target, .. } = matching;
        let bones = matching.pairs().map(|pair| BoneMatch {
            from: source.names.name(pair.source).into(),
            to: target.names.name(pair.target).into(),
            by: pair.by,
        });
        let tracks = originals.iter().flat_map(|clip| &clip.tracks);
        let moving = tracks.filter(|track| track.moves_its_node() && track.varies()).map(|track| track.node);
        let mut unmatched: BTreeSet<_> = moving.filter(|&node| matching.target_of(node).is_none()).collect();
        for expression in source.document.animated_expressions() {
            unmatched.remove(&expression.node);
        }
        let unmatched = unmatched.into_iter().map(|node| source.names.name(node).into()).collect();
        Self { name: name.into(), clips, retargeted, bones: bones.collect(), unmatched }
    }
}
