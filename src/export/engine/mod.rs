//! What the formats for engines share, `vat` and `bones`: their options, their mesh and their table of clips.

mod clips;
mod mesh;
mod mesh_file;
mod own_files;

pub use clips::{ClipRows, ClipTable};
pub use mesh::{EngineMesh, MaterialGroup, Vertices, flat_normal};
pub use mesh_file::MeshFile;
pub use own_files::{OwnFiles, lone_mesh};

use super::files::ClipGroup;
use super::write::exr::Precision;
use super::{Needs, Scale, scale};
use crate::bake::Plan;
use crate::warning::Warnings;
use crate::{BakeOptions, Result};

/// The longest side of a texture on nearly every GPU.
pub const LONGEST_SIDE: usize = 16384;
/// Half floats are used if they put no vertex further off than this fraction of the model's height.
const HALF_ERROR_RATIO: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct EngineOptions {
    pub split: bool,
    pub pretty: bool,
    pub materials: bool,
    /// The scale that was asked for. `None` keeps glTF's units.
    scale: Option<Scale>,
    precision: Option<Precision>,
}

impl EngineOptions {
    /// The names of the options that both formats have a place for.
    pub const NAMES: &[&str] =
        &["split", "root_motion", "pretty", "axes", "target", "scale", "bits", "materials", "socket"];

    pub fn new(options: &BakeOptions) -> Self {
        Self {
            split: options.split,
            pretty: options.pretty,
            materials: options.materials,
            scale: (options.scale.is_some() || options.target.is_some()).then(|| Scale::of(options)),
            precision: options.bits.map(|bits| if bits == 16 { Precision::Half } else { Precision::Float }),
        }
    }

    pub fn needs(self) -> Needs {
        Needs { normals: true, flat_normals: true, uvs: true, materials: self.materials, face_colors: false }
    }

    /// Warns of what the mesh loses of the model's materials.
    pub fn warn(self, plan: &Plan, warnings: &mut Warnings) {
        if self.materials {
            mesh::warn_of_losses(&plan.model, warnings);
        }
    }

    pub fn scale(self, plan: &Plan) -> Result<f64> {
        self.scale.map_or(Ok(1.0), |scale| scale.resolve(plan))
    }

    /// The precision that was asked for, or else the one that most models get.
    pub fn expected_precision(self) -> Precision {
        self.precision.unwrap_or(Precision::Half)
    }

    /// Chooses the texture's precision. `half_error` is how far half floats could put a vertex off, in output units.
    pub fn precision(self, plan: &Plan, scale: f64, half_error: f64) -> Precision {
        let halves_will_do = half_error <= HALF_ERROR_RATIO * scale::height(plan) * scale;
        self.precision.unwrap_or(if halves_will_do { Precision::Half } else { Precision::Float })
    }

    /// A file's path in the bundle. With `split` each clip has a folder: importers take the first mesh that they find.
    pub fn file_name(self, group: &ClipGroup, suffix: &str) -> String {
        let stem = &group.stem;
        if self.split { format!("{stem}/{stem}{suffix}") } else { format!("{stem}{suffix}") }
    }
}
