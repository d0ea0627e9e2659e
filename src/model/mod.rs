//! A checked, flat model, and the passes over it. From here on every index is in range and every number is finite.
//!
//! A [`Loader`] reads a [`Model`], which never changes afterwards. The passes give each of its geometries a
//! [`Surface`]: the vertices, faces and colours that are written.

pub mod added;
mod clip;
pub mod color;
mod expressions;
mod flaws;
mod geometry;
mod grown;
mod hierarchy;
mod influences;
mod load;
mod morphs;
mod names;
mod part;
mod pattern;
mod remap;
mod selection;
pub mod simplify;
mod skin;
mod surface;
mod transform;
pub mod weld;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use clip::{Clip, Track};
pub use geometry::{Attribute, Geometry, Morphable, OptionalAttributes};
pub use grown::{COLLAPSED_RATIO, GrownScales};
pub use hierarchy::Hierarchy;
pub use load::Loader;
pub use morphs::Morphs;
pub use names::Names;
pub use part::Part;
pub use pattern::Catalog;
pub use remap::VertexRemap;
pub use selection::Selection;
pub use skin::Skin;
pub use surface::{Surface, SurfaceOptions};
pub use transform::Trs;

use crate::budget::Reservation;
use crate::gltf::{AlphaMode, MaterialSet};

/// The selected part of a glTF: its nodes, meshes, skins and clips.
pub struct Model {
    pub hierarchy: Hierarchy,
    /// The names of everything in the file, selected or not.
    pub names: Names,
    /// The index of the selected scene. `None` if the file has no scenes.
    pub scene: Option<usize>,
    /// The primitives that the parts use, each once.
    pub geometries: Arc<[Geometry]>,
    /// The materials that the geometries use, with their images. Empty unless they were asked for.
    pub materials: MaterialSet,
    pub parts: Vec<Part>,
    /// The skins that the parts use, by their index in the file; with no parts, the first skin.
    pub skins: BTreeMap<usize, Skin>,
    /// The joints of every skin in the file.
    pub skeletons: Vec<Vec<usize>>,
    pub clips: Vec<Clip>,
    /// The other files that some of the clips are from.
    pub clip_files: Vec<added::ClipFileInfo>,
    pub grown_scales: GrownScales,
    _memory: Reservation,
}

impl Model {
    /// Whether any part has a material that is not opaque.
    pub fn has_alpha(&self) -> bool {
        self.geometries.iter().any(|geometry| geometry.material.alpha_mode != AlphaMode::Opaque)
    }

    pub fn geometry_of(&self, part: usize) -> &Geometry {
        &self.geometries[self.parts[part].geometry]
    }
}
