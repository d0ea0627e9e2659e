//! Bakes a model to an output format.

use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use super::load::LoadRequest;
use super::replace::Replacing;
use super::settings::Settings;
use super::{BakedModel, Frame, Inputs, LoadedModel, extension};
use crate::bake::{Baked, FrameSampler};
use crate::export::json::entries::ClipEntry;
use crate::export::{self, Exporter};
use crate::warning::refuse_if_strict;
use crate::{BakeOptions, Budget, Format, Prepared, Result, Source, Warning};

const SMALLER_OUTPUT: &str =
    "lower `fps`, choose with `clip` or `node`, set `legacy` or `skin` to false, use `weld` or `format` raw";

/// Bakes the model at `input` to `output`, which appears whole or not at all. Returns the warnings.
///
/// An extension such as `.png` chooses the format in place of the default one. It refuses to replace an input, or a
/// file of a known kind that framekiln did not write.
///
/// ```
/// use framekiln::{BakeOptions, bake_file};
///
/// let folder = tempfile::tempdir()?;
/// let options = BakeOptions { fps: 30.0, ..BakeOptions::default() };
/// let warnings = bake_file("samples/ember.glb", folder.path().join("ember.json"), &options)?;
/// assert!(warnings.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn bake_file(input: impl AsRef<Path>, output: impl AsRef<Path>, options: &BakeOptions) -> Result<Vec<Warning>> {
    let output = output.as_ref();
    let given_format = Some(options.format).filter(|&format| format != Format::default());
    let options = BakeOptions { format: extension::bake_format(output, given_format)?, ..options.clone() };
    let budget = Budget::default();
    let source = Source::from_path(input.as_ref(), None, &budget)?;
    let prepared = bake(&source, &options, &budget)?;
    Inputs::of(&source).refuse_as_outputs(&prepared.paths(output))?;
    Replacing { prepared: &prepared, path: output, is_typed: true, remedy: "remove it first", budget: &budget }
        .check()?;
    prepared.save(output)?;
    Ok(prepared.warnings().to_vec())
}

/// Bakes a model to the options' format, as `POST /bake` and `framekiln bake` do.
pub fn bake(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Prepared> {
    BakeJob::new(options)?.prepare(source, budget)
}

/// A [`BakedModel`] with its integer frames, and with its output in the options' format.
///
/// ```
/// use framekiln::{Bake, BakeOptions, Budget, Source};
///
/// let budget = Budget::default();
/// let source = Source::from_bytes("ember.glb", std::fs::read("samples/ember.glb")?, &budget)?;
/// let options = BakeOptions { clip: vec!["Walk".into()], ..BakeOptions::default() };
/// let bake = Bake::new(&source, &options, &budget)?;
///
/// for frame in bake.frames() {
///     assert_eq!(frame.positions.len(), bake.colors().len());
/// }
/// let mut json = Vec::new();
/// bake.into_prepared().write(&mut json)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Bake {
    model: BakedModel,
    /// The output units per glTF unit of the integer frames, whatever the format.
    scale: f64,
    prepared: Prepared,
}

impl Bake {
    /// Loads and checks a model. Everything that can be refused is refused here.
    pub fn new(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let job = BakeJob::new(options)?;
        job.with_frames(&job.load(source, budget)?, budget)
    }

    /// Checks a model that is loaded already. The options must choose what they chose when it was loaded.
    pub fn from_model(model: &LoadedModel, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        BakeJob::new(options)?.with_frames(model, budget)
    }

    /// Every frame in order, one at a time, in integers.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame> {
        let mut sampler = FrameSampler::new(&self.model.baked);
        (0..self.frame_count()).map(move |index| Frame::new(&mut sampler, index, self.scale))
    }

    /// Any one frame, or `None` past the last.
    pub fn frame(&self, index: usize) -> Option<Frame> {
        (index < self.frame_count()).then(|| Frame::new(&mut FrameSampler::new(&self.model.baked), index, self.scale))
    }

    /// The frames, and their rate, of the clip that has this index in the file.
    pub(crate) fn clip_at(&self, index: usize) -> Option<(Range<usize>, f32)> {
        let plan = self.plan();
        let position = plan.model.clips.iter().position(|clip| clip.index == index)?;
        let (_, frames) = self.clips().nth(position)?;
        Some((frames, ClipEntry::new(plan, position, 0, None).fps as f32))
    }

    /// The output units per glTF unit of the integer frames: the JSON document's `qscale`.
    pub fn scale(&self) -> f32 {
        self.scale as f32
    }

    /// The output in the options' format, ready to be written.
    pub fn into_prepared(self) -> Prepared {
        self.prepared
    }
}

impl Deref for Bake {
    type Target = BakedModel;

    fn deref(&self) -> &BakedModel {
        &self.model
    }
}

/// The checked options of a bake to one format.
pub struct BakeJob {
    pub(super) settings: Settings,
    pub(super) exporter: Box<dyn Exporter>,
}

impl BakeJob {
    pub fn new(options: &BakeOptions) -> Result<Self> {
        options.check()?;
        let exporter = export::exporter(options);
        Ok(Self { settings: Settings::new(options, exporter.needs()), exporter })
    }

    /// Lets `exclude` and `loop` match nothing, for options that are used for other models or clips too.
    pub fn allowing_unmatched_patterns(mut self) -> Self {
        self.settings.selection.is_in_batch = true;
        self.settings.sampling.is_in_batch = true;
        self
    }

    pub fn load(&self, source: &Source, budget: &Budget) -> Result<LoadedModel> {
        LoadedModel::read(source, LoadRequest::for_baking(&self.settings), budget)
    }

    pub fn prepare(&self, source: &Source, budget: &Budget) -> Result<Prepared> {
        let exported = self.export(&self.load(source, budget)?, budget);
        exported.map(|(_, prepared)| prepared).map_err(|error| error.in_file(source.name()))
    }

    /// Makes the output, and refuses a model that has no integer scale even if the format needs none.
    pub fn with_frames(&self, loaded: &LoadedModel, budget: &Budget) -> Result<Bake> {
        let bake = self.export(loaded, budget).and_then(|(model, prepared)| {
            Ok(Bake { scale: model.integer_scale.resolve(model.plan())?, model, prepared })
        });
        bake.map_err(|error| error.in_file(&loaded.name))
    }

    fn export(&self, model: &LoadedModel, budget: &Budget) -> Result<(BakedModel, Prepared)> {
        model.check_bakeable()?;
        let exporter = &*self.exporter;
        let plan = model.plan(&self.settings, budget)?;
        let job = model.export_job(&plan, exporter, budget);
        refuse_if_strict(self.settings.strict, &job.warnings)?;
        let outline = exporter.outline(&plan, &job)?;
        budget.check_output(outline.expected_size, SMALLER_OUTPUT)?;

        let cache_bytes = exporter.pose_cache_bytes(&plan);
        let baked = Arc::new(Baked::preflight(plan, cache_bytes, budget)?);
        let prepared = export::into_prepared(exporter, outline, &baked, &job)?;
        Ok((BakedModel { baked, integer_scale: self.settings.integer_scale, warnings: job.warnings }, prepared))
    }
}
