//! What VRM adds to a glTF, in its versions 0 and 1.

use serde::Deserialize;
use serde_json::Value;

use super::Document;

/// These are large and vary much between exporters, so they are looked into only where they are needed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct VrmExtensions {
    #[serde(rename = "VRM")]
    version_0: Value,
    #[serde(rename = "VRMC_springBone")]
    spring_bones: Value,
}

impl Document<'_> {
    /// Whether hair or clothes are meant to be moved by a simulation.
    pub fn has_spring_bones(&self) -> bool {
        let VrmExtensions { version_0, spring_bones, .. } = &self.root.extensions;
        let is_filled = |list: &Value| list.as_array().is_some_and(|items| !items.is_empty());
        let mut groups = version_0["secondaryAnimation"]["boneGroups"].as_array().into_iter().flatten();
        is_filled(&spring_bones["springs"]) || groups.any(|group| is_filled(&group["bones"]))
    }

    /// Whether VRM 0 draws a material with MToon or another of its own shaders, all of which ignore COLOR_0.
    pub(super) fn has_vrm_0_shader(&self, material: usize) -> bool {
        let shader = &self.root.extensions.version_0["materialProperties"][material]["shader"];
        shader.as_str().is_some_and(|shader| shader.starts_with("VRM/"))
    }
}
