//! The names in a file, by which patterns choose.

use super::Catalog;
use crate::gltf::Document;
use crate::gltf::schema::name_or;

/// The names of a file's scenes, nodes and clips. An unnamed one is called `scene_N`, `node_N` or `clip_N`.
pub struct Names {
    pub scenes: Catalog,
    pub nodes: Catalog,
    pub clips: Catalog,
}

impl Names {
    pub fn read(document: &Document) -> Self {
        let root = &document.root;
        Self {
            scenes: catalog("scene", root.scenes.iter().map(|scene| &scene.name)),
            nodes: catalog("node", root.nodes.iter().map(|node| &node.name)),
            clips: catalog("clip", root.animations.iter().map(|clip| &clip.name)),
        }
    }
}

fn catalog<'a>(noun: &'static str, names: impl Iterator<Item = &'a Option<String>>) -> Catalog {
    Catalog::new(noun, names.enumerate().map(|(index, name)| name_or(name.as_deref(), noun, index)).collect())
}
