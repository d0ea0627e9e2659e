//! The flat options that the library, the command line and HTTP share become typed ones for each layer, here.

use crate::bake::Sampling;
use crate::export::{self, Needs, Packaging, Scale};
use crate::model::simplify::SimplifyOptions;
use crate::model::weld::WeldOptions;
use crate::model::{OptionalAttributes, Selection, SurfaceOptions};
use crate::{BakeOptions, Result};

pub struct Settings {
    pub selection: Selection,
    pub surface: SurfaceOptions,
    pub weld: Option<WeldOptions>,
    pub simplify: Option<SimplifyOptions>,
    pub back_faces: bool,
    pub flat_normals: bool,
    pub sampling: Sampling,
    pub needs: Needs,
    /// The scale of the frames that the library gives as integers, whatever the format.
    pub integer_scale: Scale,
    pub strict: bool,
}

impl Settings {
    /// `options` must have been checked. `needs` says what is wanted beside positions, faces and vertex colours.
    pub fn new(options: &BakeOptions, needs: Needs) -> Self {
        let written = OptionalAttributes { normals: needs.normals, uvs: needs.uvs, materials: needs.materials };
        Self {
            selection: Selection {
                scene: options.scene.clone(),
                clips: options.clip.clone(),
                bone_map: options.bone_map.clone(),
                nodes: options.node.clone(),
                excluded: options.exclude.clone(),
                is_in_batch: false,
                densest: options.densest,
            },
            surface: SurfaceOptions {
                color_space: options.color_space,
                face_colors: needs.face_colors,
                keeps_clear_faces: needs.materials,
            },
            flat_normals: needs.flat_normals,
            back_faces: options.back_faces,
            weld: options.weld.then_some(WeldOptions { written, colors: !needs.face_colors && !needs.materials }),
            simplify: options.max_faces.map(|max_faces| SimplifyOptions {
                max_faces,
                back_faces: options.back_faces,
                written,
            }),
            sampling: Sampling {
                fps: options.fps,
                looped: options.r#loop.clone(),
                is_in_batch: false,
                trim: options.trim,
                axes: options.axes,
                root_motion: options.root_motion.clone(),
                sockets: options.socket.clone(),
                apply_mesh_transform: options.apply_mesh_transform,
                normals: needs.normals,
                measures_stored_positions: options.densest,
            },
            needs,
            integer_scale: Scale::of(options),
            strict: options.strict,
        }
    }
}

impl BakeOptions {
    /// Refuses values out of range and options that do not go together. No file is needed for that.
    pub fn check(&self) -> Result<()> {
        self.check_values()?;
        export::check_options(self)
    }

    /// Whether the output is several files.
    pub fn is_bundle(&self) -> bool {
        matches!(export::exporter(self).packaging(), Packaging::Bundle { .. })
    }

    /// What follows the model's stem in the output's usual name.
    pub(crate) fn output_suffix(&self) -> &'static str {
        export::exporter(self).packaging().suffix()
    }
}
