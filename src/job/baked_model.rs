//! A model's frames as Rust values, with no output format.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::load::LoadRequest;
use super::settings::Settings;
use super::{LoadedModel, Sampler};
use crate::bake::{Baked, Plan};
use crate::export::json::entries::{ClipEntry, JointEntry, JointsByNode, PartEntry};
use crate::export::{Needs, Scale, check_floats};
use crate::warning::refuse_if_strict;
use crate::{BakeOptions, Budget, Result, Source, Warning};

/// A model whose every pose has been checked. Its frames are made when they are asked for.
///
/// It is written in no format, so it ignores `format` and the options of the formats, and meets none of their limits.
///
/// ```
/// use framekiln::{BakeOptions, BakedModel, Budget, Source};
///
/// let budget = Budget::default();
/// let source = Source::from_path("samples/ember.glb".as_ref(), None, &budget)?;
/// let model = BakedModel::new(&source, &BakeOptions::default(), &budget)?;
/// let mut positions = vec![[0.0; 3]; model.vertex_count()];
/// model.sampler().positions(model.frame_count() - 1, &mut positions)?;
/// # Ok::<(), framekiln::Error>(())
/// ```
pub struct BakedModel {
    pub(super) baked: Arc<Baked>,
    /// The scale of the frames that are asked for as integers.
    pub(super) integer_scale: Scale,
    pub(super) warnings: Arc<[Warning]>,
}

/// The joints that move a vertex, the strongest first. An unused slot is joint 0 with weight 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkinWeights {
    /// Indices into [`BakedModel::joints`].
    pub joints: [u32; 4],
    /// The weights of `joints`, which sum to 1.
    pub weights: [f32; 4],
}

impl BakedModel {
    /// Loads a model, and checks every pose.
    pub fn new(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let settings = settings_without_format(options)?;
        let model = LoadedModel::read(source, LoadRequest::for_baking(&settings), budget)?;
        Self::check_poses(&model, &settings, budget).map_err(|error| error.in_file(source.name()))
    }

    /// Checks every pose of a model that is loaded already. The options must choose what they chose when it was loaded.
    pub fn from_model(model: &LoadedModel, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let settings = settings_without_format(options)?;
        Self::check_poses(model, &settings, budget).map_err(|error| error.in_file(&model.name))
    }

    fn check_poses(model: &LoadedModel, settings: &Settings, budget: &Budget) -> Result<Self> {
        model.check_bakeable()?;
        let plan = model.plan(settings, budget)?;
        refuse_if_strict(settings.strict, model.warnings())?;
        let cache_bytes = plan.cache_bytes();
        let baked = Baked::preflight(plan, cache_bytes, budget)?;
        check_floats(&baked, 1.0, budget)?;
        Ok(Self { baked: Arc::new(baked), integer_scale: settings.integer_scale, warnings: model.warnings().into() })
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.baked.plan
    }

    /// The number of frames in all clips together. A model without clips has one frame, the rest pose.
    pub fn frame_count(&self) -> usize {
        self.plan().timeline.frame_count()
    }

    /// The number of vertices in all parts together.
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
        Sampler::new(&self.baked, self.integer_scale)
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

    /// What was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Debug for BakedModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("BakedModel");
        fields.field("frame_count", &self.frame_count()).field("vertex_count", &self.vertex_count());
        fields.finish_non_exhaustive()
    }
}

fn settings_without_format(options: &BakeOptions) -> Result<Settings> {
    options.check_values()?;
    Ok(Settings::new(options, Needs::given_by(options)))
}
