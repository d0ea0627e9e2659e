//! Recognizes the files of an earlier `vat` or `bones` bake. OpenVAT's own exporter writes files much like them.

use serde_json::Value;

use crate::output::{OldFile, Recognizer};

/// The three files of a format, which share a stem.
pub struct OwnFiles {
    pub texture_suffix: &'static str,
    pub mesh_suffix: &'static str,
    pub info_suffix: &'static str,
    pub is_mesh: Recognizer,
    /// Whether a file starts as the format's JSON does, whichever program wrote it.
    pub looks_like_info: Recognizer,
}

impl OwnFiles {
    /// A mesh is known by its content. The texture and the JSON are known by the mesh or the JSON of their stem.
    pub fn recognize(&self, file: &OldFile) -> bool {
        let has_own_bundle = |stem: &str| {
            let info_name = format!("{stem}{}", self.info_suffix);
            file.is_beside(&format!("{stem}{}", self.mesh_suffix), self.is_mesh)
                || (file.is_beside(&info_name, self.looks_like_info) && file.is_beside(&info_name, has_own_key))
        };
        if let Some(stem) = file.name().strip_suffix(self.texture_suffix) {
            return has_own_bundle(stem);
        }
        if let Some(stem) = file.name().strip_suffix(self.info_suffix) {
            return (self.looks_like_info)(file) && has_own_bundle(stem);
        }
        (self.is_mesh)(file)
    }
}

fn has_own_key(info: &OldFile) -> bool {
    info.head().compact_text().contains(",qscale:")
}

/// The JSON of a GLB from this crate, if it has one mesh and no clip, as the mesh of `vat` or `bones` has.
pub fn lone_mesh<'a>(file: &'a OldFile) -> Option<&'a Value> {
    let gltf = file.own_gltf()?;
    let has_one_mesh = gltf["meshes"].as_array()?.len() == 1;
    (has_one_mesh && gltf["animations"].is_null()).then_some(gltf)
}
