//! `bones`: a skinned mesh, and a texture of its joints' matrices in the layout that Babylon.js plays by itself.

mod info;
mod mesh;
mod skin;
mod texture;

use std::sync::Arc;

use super::engine::{EngineMesh, EngineOptions, MeshFile, OwnFiles, lone_mesh};
use super::files::{self, ExportFile};
use super::write::exr::Compressor;
use super::{ExportJob, Exporter, FormatInfo, Needs, Outline, Packaging, fit};
use crate::bake::{Baked, FrameSampler, Plan, measure};
use crate::output::OldFile;
use crate::warning::Warnings;
use crate::{Format, Result};
use info::Info;
use skin::Skin;
use texture::Texture;

pub(super) const FORMAT: FormatInfo = FormatInfo {
    format: Format::Bones,
    name: "bones",
    options: &[EngineOptions::NAMES],
    exporter: |options| Box::new(Bones(EngineOptions::new(options))),
    is_own,
};

const TEXTURE_SUFFIX: &str = "_bones.exr";
/// Not the name of `vat`'s mesh, so that the two can share a folder.
const MESH_SUFFIX: &str = "_bones.glb";
const INFO_SUFFIX: &str = "_bones.json";
/// The name of the mesh's skin, by which the mesh is told from a model.
const SKIN_NAME: &str = "framekiln bones";

fn is_own(file: &OldFile) -> bool {
    let files = OwnFiles {
        texture_suffix: TEXTURE_SUFFIX,
        mesh_suffix: MESH_SUFFIX,
        info_suffix: INFO_SUFFIX,
        is_mesh: |file| lone_mesh(file).is_some_and(|gltf| gltf["skins"][0]["name"] == SKIN_NAME),
        looks_like_info: |file| file.starts_with_text("{joints:["),
    };
    files.recognize(file)
}

struct Bones(EngineOptions);

impl Exporter for Bones {
    fn needs(&self) -> Needs {
        self.0.needs()
    }

    /// Without `split`, the files have their model's name, so that many models can share a folder.
    fn packaging(&self) -> Packaging {
        Packaging::Bundle { is_leftover: self.0.split.then_some(is_own) }
    }

    fn scale(&self, plan: &Plan) -> Result<f64> {
        self.0.scale(plan)
    }

    fn warn(&self, plan: &Plan, warnings: &mut Warnings) {
        self.0.warn(plan, warnings);
    }

    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>> {
        let skin = Skin::new(plan, job.budget)?;
        let mesh_size = mesh::expected_size(plan, &skin, self.0.materials)?;
        let mut total: u64 = 0;
        for group in files::group_clips(plan, self.0.split, job.stem) {
            job.budget.check_cancelled()?;
            let rows = texture::frames_by_row(plan, &group.range)?.len();
            let texture_size = texture::shape(plan, &skin, rows, self.0.expected_precision()).largest_size();
            total = total.saturating_add((texture_size + mesh_size + info::expected_size(plan, &skin, &group)) as u64);
        }
        Ok(Outline::new(total, move |baked| self.files(baked, Arc::new(skin), mesh_size, job)))
    }
}

impl Bones {
    fn files(&self, baked: &Baked, skin: Arc<Skin>, mesh_size: usize, job: &ExportJob) -> Result<Vec<ExportFile>> {
        let Self(options) = *self;
        let plan = &baked.plan;
        let scale = options.scale(plan)?;
        fit::check_floats(baked, scale, job.budget)?;
        skin::refuse_morphing(baked, job.budget)?;
        let joint_boxes = skin.joint_boxes(baked, scale)?;
        let bounds = measure::position_bounds(baked, scale, job.budget)?;
        let mesh = Arc::new(EngineMesh::new(plan, options.materials, |set| set, job.budget)?);

        let mut compressor = Compressor::new(baked, job.budget);
        let mut files = Vec::new();
        for group in files::group_clips(plan, options.split, job.stem) {
            let frames = texture::frames_by_row(plan, &group.range)?;
            let texture = Texture::new(plan, Arc::clone(&skin), frames.clone(), scale);
            let half_error = texture.half_error(baked, &joint_boxes, job.budget)?;
            let shape = texture::shape(plan, &skin, frames.len(), options.precision(plan, scale, half_error));
            let mesh = Arc::clone(&mesh);
            let mesh_skin = Arc::clone(&skin);
            let stem = group.stem.clone();
            let build = move |sampler: &mut FrameSampler| mesh::build(&mesh, &mesh_skin, &stem, scale, sampler);
            let clips = info::clip_table(plan, &group.range, &bounds);
            let info = Info { clips, skin: Arc::clone(&skin), frames, scale, pretty: options.pretty };

            let path = |suffix| options.file_name(&group, suffix);
            files.push(ExportFile::new(path(TEXTURE_SUFFIX), compressor.file(shape, Box::new(texture))?));
            files.push(ExportFile::new(path(MESH_SUFFIX), MeshFile { expected_size: mesh_size, build }));
            files.push(ExportFile::new(path(INFO_SUFFIX), info));
        }
        Ok(files)
    }
}
