//! `vat`: a vertex animation texture in OpenVAT's layout, with its mesh and the ranges that decode it.

mod grid;
mod info;
mod mesh;
mod texture;

use std::sync::Arc;

use foldhash::HashMap;

use super::engine::{EngineMesh, EngineOptions, MeshFile, OwnFiles, lone_mesh};
use super::files::{self, ClipGroup, ExportFile};
use super::write::exr::Compressor;
use super::{ExportJob, Exporter, FormatInfo, Needs, Outline, Packaging, fit};
use crate::bake::{Baked, Bounds, FrameSampler, Plan, measure};
use crate::output::OldFile;
use crate::warning::Warnings;
use crate::{Format, Result, WarningCode};
use grid::{Grid, GridOptions};
use info::{Info, Remap};
use texture::{Band, Texture};

pub(super) const FORMAT: FormatInfo = FormatInfo {
    format: Format::Vat,
    name: "vat",
    options: &[EngineOptions::NAMES, &["normals", "uvs", "max_width"]],
    exporter: |options| {
        let grid = GridOptions {
            normals: options.normals.unwrap_or(true),
            max_width: options.max_width.map(|width| width as usize),
        };
        Box::new(Vat { options: EngineOptions::new(options), grid })
    },
    is_own,
};

const TEXTURE_SUFFIX: &str = "_vat.exr";
const MESH_SUFFIX: &str = ".glb";
const INFO_SUFFIX: &str = "-remap_info.json";

fn is_own(file: &OldFile) -> bool {
    let files = OwnFiles {
        texture_suffix: TEXTURE_SUFFIX,
        mesh_suffix: MESH_SUFFIX,
        info_suffix: INFO_SUFFIX,
        is_mesh,
        looks_like_info: |file| file.starts_with_text("{os-remap:"),
    };
    files.recognize(file)
}

/// Recognizes a `vat` mesh: it is the only node, and its second UV set has each vertex's place in the texture.
fn is_mesh(file: &OldFile) -> bool {
    lone_mesh(file).is_some_and(|gltf| {
        let has_look_up = gltf["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"].is_number();
        has_look_up && gltf["nodes"][1].is_null() && gltf["skins"].is_null()
    })
}

struct Vat {
    options: EngineOptions,
    grid: GridOptions,
}

impl Exporter for Vat {
    fn needs(&self) -> Needs {
        self.options.needs()
    }

    /// Without `split`, the files have their model's name, so that many models can share a folder.
    fn packaging(&self) -> Packaging {
        Packaging::Bundle { is_leftover: self.options.split.then_some(is_own) }
    }

    fn scale(&self, plan: &Plan) -> Result<f64> {
        self.options.scale(plan)
    }

    fn warn(&self, plan: &Plan, warnings: &mut Warnings) {
        self.options.warn(plan, warnings);
        let colored = plan.model.geometries.iter().find(|geometry| self.options.materials && geometry.has_own_colors());
        if let Some(geometry) = colored {
            let message = format!(
                "{}: its COLOR_0 is kept; Godot's OpenVAT plugin takes colours for settings, and would tear the mesh",
                geometry.place
            );
            warnings.add(WarningCode::VertexColors, message);
        }
    }

    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>> {
        let mesh_size = mesh::expected_size(plan, self.options.materials)?;
        let mut total: u64 = 0;
        let mut grids = Vec::new();
        for group in files::group_clips(plan, self.options.split, job.stem) {
            job.budget.check_cancelled()?;
            let grid = Grid::new(plan, &group.range, self.grid)?;
            let texture_size = grid.shape(self.options.expected_precision()).largest_size();
            total = total.saturating_add((texture_size + mesh_size + info::expected_size(plan, &group)) as u64);
            grids.push((group, grid));
        }
        Ok(Outline::new(total, move |baked| self.files(baked, grids, mesh_size, job)))
    }
}

impl Vat {
    fn files(
        &self,
        baked: &Baked,
        grids: Vec<(ClipGroup, Grid)>,
        mesh_size: usize,
        job: &ExportJob,
    ) -> Result<Vec<ExportFile>> {
        let Self { options, .. } = *self;
        let plan = &baked.plan;
        let scale = options.scale(plan)?;
        fit::check_floats(baked, scale, job.budget)?;
        let [bounds, offsets] = measure::position_and_offset_bounds(baked, scale, job.budget)?;
        let mesh = Arc::new(EngineMesh::new(plan, options.materials, mesh::new_uv_set, job.budget)?);

        let mut compressor = Compressor::new(baked, job.budget);
        // Under `split`, the textures of one width share their bands.
        let mut bands_by_width: HashMap<usize, Arc<[Band]>> = HashMap::default();
        let mut files = Vec::new();
        for (group, grid) in grids {
            let remap = Remap::new(Bounds::around(&offsets[group.range.clips.clone()]), grid.frames);
            let bands = match bands_by_width.get(&grid.width) {
                Some(bands) => Arc::clone(bands),
                None => texture::bands(baked, grid, scale, job.budget)?,
            };
            bands_by_width.insert(grid.width, Arc::clone(&bands));

            let shape = grid.shape(options.precision(plan, scale, remap.half_error()));
            let texture = Texture { frames: group.range.frames.clone(), remap, scale, bands };
            let mesh = Arc::clone(&mesh);
            let stem = group.stem.clone();
            let build = move |sampler: &mut FrameSampler| mesh::build(&mesh, &stem, grid, scale, sampler);
            let clips = info::clip_table(plan, &group.range, &bounds);
            let frames = group.range.frames.clone();
            let info = Info { clips, frames, remap, has_normals: grid.has_normals, scale, pretty: options.pretty };

            let path = |suffix| options.file_name(&group, suffix);
            files.push(ExportFile::new(path(TEXTURE_SUFFIX), compressor.file(shape, Box::new(texture))?));
            files.push(ExportFile::new(path(MESH_SUFFIX), MeshFile { expected_size: mesh_size, build }));
            files.push(ExportFile::new(path(INFO_SUFFIX), info));
        }
        Ok(files)
    }
}
