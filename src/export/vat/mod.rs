//! `vat`: a vertex animation texture in OpenVAT's layout, with its mesh and the ranges that decode it.

mod grid;
mod info;
mod mesh;
mod texture;

use std::sync::Arc;

use foldhash::HashMap;

use super::files::{self, ScriptedFile};
use super::{ExportJob, Exporter, FormatInfo, Needs, Packaging, fit};
use crate::bake::{Baked, Bounds, Plan, measure};
use crate::output::{FileKind, Member, Signature};
use crate::{Format, Result};
use grid::Grid;
use info::{Info, Remap};
use mesh::Mesh;
use texture::{Band, Texture};

pub(super) const FORMAT: FormatInfo = FormatInfo {
    format: Format::Vat,
    name: "vat",
    options: &["split", "root_motion", "normals", "pretty", "uvs", "axes"],
    exporter: |options| Box::new(Vat { split: options.split, pretty: options.pretty }),
};

const MEMBERS: &[Member] = &[
    Member { suffix: "_vat.exr", content: Signature::None },
    Member { suffix: ".glb", content: Signature::Kind(FileKind::GeneratedGlb) },
    Member { suffix: "-remap_info.json", content: Signature::Text("{os-remap:") },
];
/// Coordinates stay in glTF units.
const SCALE: f64 = 1.0;

struct Vat {
    split: bool,
    pretty: bool,
}

impl Exporter for Vat {
    fn needs(&self) -> Needs {
        Needs { normals: true, uvs: true, face_colors: false }
    }

    /// Without `split`, the files have their model's name, so that many models can share a folder.
    fn packaging(&self) -> Packaging {
        Packaging::Bundle { members: if self.split { MEMBERS } else { &[] } }
    }

    fn scale(&self, _: &Plan) -> Result<f64> {
        Ok(SCALE)
    }

    fn expected_size(&self, plan: &Plan, job: &ExportJob) -> Result<u64> {
        let mut total: u64 = 0;
        for group in files::group_clips(plan, self.split, job.stem) {
            job.budget.check_cancelled()?;
            let grid = Grid::new(plan, &group.range)?;
            let size = texture::size(grid) + mesh::expected_size(plan) + info::expected_size(plan, &group.range);
            total = total.saturating_add(size as u64);
        }
        Ok(total)
    }

    fn files(&self, baked: &Baked, job: &ExportJob) -> Result<Vec<Box<dyn ScriptedFile>>> {
        fit::check_floats(baked, SCALE, job.budget)?;
        let offsets = measure::offset_bounds(baked, SCALE, job.budget)?;
        // Under `split`, the textures of one width share their bands.
        let mut bands_by_width: HashMap<usize, Arc<[Band]>> = HashMap::default();
        let mut files: Vec<Box<dyn ScriptedFile>> = Vec::new();
        for group in files::group_clips(&baked.plan, self.split, job.stem) {
            let grid = Grid::new(&baked.plan, &group.range)?;
            let remap = Remap::new(Bounds::around(&offsets[group.range.clips.clone()]), grid.frames);
            let bands = match bands_by_width.get(&grid.width) {
                Some(bands) => Arc::clone(bands),
                None => texture::bands(baked, grid, job.budget)?,
            };
            bands_by_width.insert(grid.width, Arc::clone(&bands));
            files.push(Box::new(Texture { group: group.clone(), grid, remap, bands }));
            files.push(Box::new(Mesh { name: group.stem.clone(), grid }));
            files.push(Box::new(Info { group, remap, pretty: self.pretty }));
        }
        Ok(files)
    }
}
