//! Loads a model, and runs the passes that make it ready to bake.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::settings::Settings;
use crate::bake::{Plan, poses};
use crate::export::{ExportJob, Exporter, Needs};
use crate::gltf::Document;
use crate::model::color::{self, ColorOptions, Colors};
use crate::model::simplify::simplify;
use crate::model::weld::weld;
use crate::model::{Loader, Model, OptionalAttributes, Selection, Surface};
use crate::warning::Warnings;
use crate::{BakeOptions, Budget, Error, ErrorCode, Result, Source, Warning, WarningCode, parallel};

/// A model that has been read and checked, with its textures sampled. Any number of [`Bake`](crate::Bake)s can share it.
///
/// ```
/// use framekiln::{Bake, BakeOptions, Budget, Format, LoadedModel, Source};
///
/// let budget = Budget::default();
/// let source = Source::from_path("samples/ember.glb".as_ref(), None, &budget)?;
/// let model = LoadedModel::load(&source, &BakeOptions::default(), &budget)?;
/// for format in [Format::Json, Format::Vat] {
///     let options = BakeOptions { format, ..BakeOptions::default() };
///     Bake::from_model(&model, &options, &budget)?.into_prepared().write(std::io::sink())?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LoadedModel {
    /// The file's name, for messages.
    pub(super) name: String,
    stem: String,
    selection: Selection,
    model: Arc<Model>,
    /// The colours of each geometry.
    colors: Vec<Colors>,
    /// The images that the colours come from. What is wrong with them is among the warnings.
    baked_images: BTreeSet<usize>,
    warnings: Vec<Warning>,
}

/// What is read of a model.
pub(super) struct LoadRequest {
    pub selection: Selection,
    pub needs: Needs,
    /// Whether textures are decoded. If not, they are checked as far as their headers, and count as white.
    pub decode_textures: bool,
}

impl LoadRequest {
    pub fn for_baking(settings: &Settings) -> Self {
        Self { selection: settings.selection.clone(), needs: settings.needs, decode_textures: true }
    }
}

impl LoadedModel {
    /// Reads a model. Only the options that choose count here: `scene`, `clip`, `bone_map`, `node`, `exclude` and `densest`.
    pub fn load(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let everything = Needs { normals: true, uvs: true, face_colors: true, materials: true, flat_normals: false };
        options.check()?;
        Self::read(source, LoadRequest::for_baking(&Settings::new(options, everything)), budget)
    }

    /// What was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn read(source: &Source, request: LoadRequest, budget: &Budget) -> Result<Self> {
        Self::read_unnamed(source, request, budget).map_err(|error| error.in_file(source.name()))
    }

    fn read_unnamed(source: &Source, request: LoadRequest, budget: &Budget) -> Result<Self> {
        let LoadRequest { selection, needs, decode_textures } = request;
        let mut mesh_warnings = Warnings::default();
        let attributes = OptionalAttributes { normals: needs.normals, uvs: needs.uvs, materials: needs.materials };
        let loader = Loader::new(Document::open(source, budget)?, &selection, attributes, &mut mesh_warnings)?;
        let images = loader.images()?;
        let geometries = Arc::clone(&loader.geometries);

        // The textures are decoded while the clips are read.
        let color_options = ColorOptions { faces: needs.face_colors, decode_textures };
        let mut clip_warnings = Warnings::default();
        let (colors, model) = parallel::beside(
            || color::sample(&geometries, &images, color_options, budget, &mut mesh_warnings),
            || loader.finish(&mut clip_warnings),
        );
        Ok(Self {
            name: source.name().into(),
            stem: source.stem().into(),
            colors: colors?,
            model: Arc::new(model?),
            selection,
            baked_images: images.iter().map(|(index, _)| index).collect(),
            warnings: [mesh_warnings.finish(), clip_warnings.finish()].concat(),
        })
    }

    pub(super) fn plan(&self, settings: &Settings, budget: &Budget) -> Result<Plan> {
        let surfaces = self.surfaces(settings, budget)?;
        Plan::new(Arc::clone(&self.model), surfaces, settings.sampling.clone(), budget).map_err(|error| {
            let may_be_unused = error.memory_wanted().is_some() && settings.weld.is_none();
            if may_be_unused { error.with_hint("`weld` drops the vertices that are unused or repeated") } else { error }
        })
    }

    /// A surface for each geometry, after the passes that the settings ask for.
    fn surfaces(&self, settings: &Settings, budget: &Budget) -> Result<Vec<Surface>> {
        if settings.selection != self.selection {
            let cause = "`scene`, `clip`, `bone_map`, `node`, `exclude` and `densest` must be as they were when the model was loaded";
            return Err(Error::option(cause));
        }
        let mut surfaces = Vec::new();
        for (geometry, colors) in self.model.geometries.iter().zip(&self.colors) {
            let mut surface = Surface::new(geometry, colors, settings.surface, budget)?;
            if let Some(options) = settings.weld {
                weld(&mut surface, geometry, options, budget)?;
            }
            surfaces.push(surface);
        }
        if let Some(options) = settings.simplify {
            let pose = |surfaces: &[Surface]| poses::sample(&self.model, surfaces, &settings.sampling, budget);
            simplify(&mut surfaces, &self.model, options, pose, budget)?;
        }
        for (surface, geometry) in surfaces.iter_mut().zip(self.model.geometries.iter()) {
            if settings.back_faces && geometry.material.double_sided {
                surface.add_back_faces()?;
            }
            if settings.flat_normals && geometry.lacks_normals && !surface.faces.is_empty() {
                surface.flatten()?;
            }
        }
        Ok(surfaces)
    }

    /// Refuses a file of clips alone, which can be inspected but not baked.
    pub(super) fn check_bakeable(&self) -> Result<()> {
        if self.model.skins.is_empty() && self.model.geometries.iter().all(|geometry| geometry.vertex_count() == 0) {
            let cause = "its scene has no mesh or skin, so there is nothing to bake";
            return Err(Error::new(ErrorCode::NothingToBake, cause));
        }
        Ok(())
    }

    /// Describes the job to an exporter. The job's warnings are those of loading, and then those of the format.
    pub(super) fn export_job<'a>(&'a self, plan: &Plan, exporter: &dyn Exporter, budget: &'a Budget) -> ExportJob<'a> {
        let mut own = Warnings::default();
        if exporter.needs().materials {
            let unusable = self.model.materials.unusable_images();
            for (image, cause) in unusable.filter(|(image, _)| !self.baked_images.contains(image)) {
                own.add(WarningCode::TextureUnusable, format_args!("images[{image}] is left out: {cause}"));
            }
        }
        exporter.warn(plan, &mut own);
        ExportJob { stem: &self.stem, warnings: [&self.warnings[..], &own.finish()].concat().into(), budget }
    }
}

impl fmt::Debug for LoadedModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("LoadedModel").field("name", &self.name).finish_non_exhaustive()
    }
}
