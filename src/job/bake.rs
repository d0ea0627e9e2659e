//! Bakes a model.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::load::LoadRequest;
use super::replace::Replacing;
use super::settings::Settings;
use super::{Inputs, LoadedModel, Sampler, extension};
use crate::bake::{Baked, Plan};
use crate::export;
use crate::export::json::entries::{ClipEntry, JointEntry, JointsByNode, PartEntry};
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
    let prepared = Bake::new(&source, &options, &budget)?.into_prepared();
    Inputs::of(&source).refuse_as_outputs(&prepared.paths(output))?;
    Replacing { prepared: &prepared, path: output, is_typed: true, remedy: "remove it first", budget: &budget }
        .check()?;
    prepared.save(output)?;
    Ok(prepared.warnings().to_vec())
}

/// A model that has been loaded and checked. Its frames are made when they are asked for.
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
pub struct Bake {
    baked: Arc<Baked>,
    /// Of the integer frames, whatever the format.
    scale: f64,
    prepared: Prepared,
}

/// The vertices at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// In output units.
    pub positions: Vec<[i32; 3]>,
    /// Of length 127. Empty without the option `normals`.
    pub normals: Vec<[i32; 3]>,
    /// What `root_motion` took out of the positions.
    pub root_motion: [i32; 3],
}

/// The joints that move a vertex, the strongest first. An unused slot is joint 0 with weight 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkinWeights {
    /// Indices into [`Bake::joints`].
    pub joints: [u32; 4],
    /// They sum to 1.
    pub weights: [f32; 4],
}

impl Bake {
    /// Loads and checks a model. Everything that can be refused is refused here.
    pub fn new(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let settings = Settings::new(options)?;
        let model = LoadedModel::read(source, LoadRequest::for_baking(&settings), budget)?;
        Self::prepare(&model, &settings, budget).map_err(|error| error.in_file(source.name()))
    }

    /// Checks a model that is loaded already. The options must choose what they chose when it was loaded.
    pub fn from_model(model: &LoadedModel, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let settings = Settings::new(options)?;
        Self::prepare(model, &settings, budget).map_err(|error| error.in_file(&model.name))
    }

    fn prepare(model: &LoadedModel, settings: &Settings, budget: &Budget) -> Result<Self> {
        model.check_bakeable()?;
        let exporter = &*settings.exporter;
        let plan = model.plan(settings, budget)?;
        let job = model.export_job(&plan, exporter, budget);
        refuse_if_strict(settings.strict, &job.warnings)?;
        budget.check_output(exporter.expected_size(&plan, &job)?, SMALLER_OUTPUT)?;

        let cache_bytes = exporter.pose_cache_bytes(&plan);
        let baked = Arc::new(Baked::preflight(plan, cache_bytes, budget)?);
        // Only a format of floats gets this far with a model too small or too large for any integer scale.
        let scale = settings.integer_scale.resolve(&baked.plan).unwrap_or(1.0);
        let prepared = export::into_prepared(exporter, &baked, &job)?;
        Ok(Self { baked, scale, prepared })
    }

    fn plan(&self) -> &Plan {
        &self.baked.plan
    }

    /// In all clips together. A model without clips has one frame, the rest pose.
    pub fn frame_count(&self) -> usize {
        self.plan().timeline.frame_count()
    }

    /// In all parts together.
    pub fn vertex_count(&self) -> usize {
        self.plan().mesh.vertex_count()
    }

    /// Each clip's name and frames.
    pub fn clips(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let clips = self.plan().timeline.clips.iter().filter(|clip| clip.source.is_some());
        clips.map(|clip| (clip.name.as_str(), clip.frames.clone()))
    }

    /// Each clip with its duration and rate, as the document's `animationClips`.
    pub fn animation_clips(&self) -> Vec<ClipEntry> {
        (0..self.plan().model.clips.len()).map(|clip| ClipEntry::new(self.plan(), clip, 0, None)).collect()
    }

    /// Makes frames into the caller's buffers, as floats or as integers.
    pub fn sampler(&self) -> Sampler<'_> {
        Sampler::new(&self.baked, self.scale)
    }

    /// Every frame in order, one at a time, in integers.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame> {
        let mut sampler = self.sampler();
        // Every index is that of a frame, so none is refused.
        (0..self.frame_count()).map(move |index| self.sample(&mut sampler, index).unwrap_or_default())
    }

    /// Any one frame, or `None` past the last.
    pub fn frame(&self, index: usize) -> Option<Frame> {
        self.sample(&mut self.sampler(), index).ok()
    }

    /// The frames, and their rate, of the clip that has this index in the file.
    #[cfg(feature = "server")]
    pub(super) fn clip_at(&self, index: usize) -> Option<(Range<usize>, f32)> {
        let plan = self.plan();
        let position = plan.model.clips.iter().position(|clip| clip.index == index)?;
        let (_, frames) = self.clips().nth(position)?;
        Some((frames, ClipEntry::new(plan, position, 0, None).fps as f32))
    }

    /// The red, green, blue and alpha of each vertex, or of each face.
    #[cfg(feature = "server")]
    pub(super) fn rgba_bytes(&self, of_faces: bool) -> Vec<u8> {
        let mesh = &self.plan().mesh;
        let colors = if of_faces { &mesh.face_colors } else { &mesh.colors };
        (0..colors.rgb.len()).flat_map(|index| colors.rgba(index)).collect()
    }

    fn sample(&self, sampler: &mut Sampler, index: usize) -> Result<Frame> {
        let mut positions = vec![[0; 3]; self.vertex_count()];
        sampler.integer_positions(index, &mut positions)?;
        let mut normals = Vec::new();
        if self.plan().sampling.normals {
            normals.resize(self.vertex_count(), [0; 3]);
            sampler.integer_normals(index, &mut normals)?;
        }
        Ok(Frame { positions, normals, root_motion: sampler.integer_root_motion(index)? })
    }

    /// Each triangle's vertices, anticlockwise from the front.
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.plan().mesh.faces
    }

    /// Each vertex's red, green and blue.
    pub fn colors(&self) -> &[[u8; 3]] {
        &self.plan().mesh.colors.rgb
    }

    /// Each vertex's alpha, unless every material is opaque.
    pub fn alphas(&self) -> Option<&[u8]> {
        self.plan().mesh.colors.alphas.as_deref()
    }

    /// Each face's red, green and blue. Empty without the option `face_colors`.
    pub fn face_colors(&self) -> &[[u8; 3]] {
        &self.plan().mesh.face_colors.rgb
    }

    /// Each face's alpha, unless every material is opaque. Empty without the option `face_colors`.
    pub fn face_alphas(&self) -> Option<&[u8]> {
        self.plan().mesh.face_colors.alphas.as_deref()
    }

    /// Each vertex's base colour coordinates. Without the option `uvs`, those of an untextured part are all 0.
    pub fn uvs(&self) -> Vec<[f32; 2]> {
        (0..self.vertex_count()).map(|vertex| self.plan().uv(vertex)).collect()
    }

    /// Which vertices and faces belong to which node and material.
    pub fn parts(&self) -> Vec<PartEntry> {
        (0..self.plan().model.parts.len()).map(|part| PartEntry::new(self.plan(), part)).collect()
    }

    /// The joints of the skins, and then one for each unskinned node or instance.
    pub fn joints(&self) -> Vec<JointEntry> {
        let by_node = JointsByNode::new(self.plan());
        (0..self.plan().rig.joints.len()).map(|joint| JointEntry::new(self.plan(), joint, &by_node)).collect()
    }

    /// Each vertex's four strongest joints.
    pub fn skin_weights(&self) -> Vec<SkinWeights> {
        let influences = (0..self.vertex_count()).map(|vertex| self.plan().strongest_influences(vertex));
        let weights = influences.map(|slots| SkinWeights {
            joints: slots.map(|slot| slot.joint as u32),
            weights: slots.map(|slot| slot.weight as f32),
        });
        weights.collect()
    }

    /// Each vertex before any joint or morph target moves it, in glTF units.
    pub fn bind_positions(&self) -> Vec<[f32; 3]> {
        (0..self.vertex_count()).map(|vertex| self.plan().bind_position(vertex)).collect()
    }

    /// The output units per glTF unit of the integer frames: the JSON document's `qscale`.
    pub fn scale(&self) -> f32 {
        self.scale as f32
    }

    /// What was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        self.prepared.warnings()
    }

    /// The output in the options' format, ready to be written.
    pub fn into_prepared(self) -> Prepared {
        self.prepared
    }
}
