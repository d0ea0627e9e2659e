//! Describes a model or a BTK without converting it.

use std::collections::BTreeMap;

use super::inspection::{AnimationInfo, BtkInfo, ClipInfo, Inspection, ModelInfo, NodeInfo};
use crate::bake::{Plan, Span, rotation_key};
use crate::btk::{Btk, json};
use crate::export::Export;
use crate::gltf::Property;
use crate::model::{Catalog, Track};
use crate::warning::refuse_if_strict;
use crate::{BakeOptions, BtkOptions, Budget, Error, Kind, Result, Source};

/// A track ends where it began if it is off by less than this part of how far it ranges.
const SEAM_RATIO: f64 = 0.01;
/// Or by less than this part of its size, which is an exporter's noise.
const NOISE_RATIO: f64 = 1e-4;
/// The same for a rotation, in radians: half a degree.
const SEAM_ANGLE: f64 = 0.0087;

/// Describes a model as `options` would bake it, or a BTK. It evaluates no frame and decodes no texture.
///
/// ```
/// use framekiln::{BakeOptions, Budget, Inspection, Source, inspect};
///
/// let budget = Budget::default();
/// let source = Source::from_path("samples/ember.glb".as_ref(), None, &budget)?;
/// let Inspection::Model(model) = inspect(&source, &BakeOptions::default(), &budget)? else { panic!() };
/// assert!(model.clips.iter().any(|clip| clip.name == "Walk" && clip.loops));
/// # Ok::<(), framekiln::Error>(())
/// ```
pub fn inspect(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Inspection> {
    options.check()?;
    let describe = || {
        let inspection = match source.kind() {
            kind if kind.is_btk() => Inspection::Btk(describe_btk(source, options, budget)?),
            Kind::Glb | Kind::Gltf | Kind::Json => Inspection::Model(describe_model(source, options, budget)?),
            other => return Err(other.refuse("a glTF model or a BTK")),
        };
        refuse_if_strict(options.strict, inspection.warnings()).map(|()| inspection)
    };
    describe().map_err(|error: Error| error.in_file(source.name()))
}

fn describe_model(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<ModelInfo> {
    let plan = Plan::new(source, options, false, budget)?;
    let clip_patterns = Catalog::new("clip", plan.model.clip_names.clone()).exact_patterns();
    Ok(ModelInfo {
        name: source.file_name().into(),
        scenes: plan.model.scene_names.clone(),
        scene: plan.model.scene,
        nodes: describe_nodes(&plan),
        clips: plan.timeline.spans.iter().filter_map(|span| describe_clip(&plan, span, &clip_patterns)).collect(),
        size: plan.size().as_vec3().min(glam::Vec3::MAX).to_array(),
        qscale: plan.scale as f32,
        vertices: plan.mesh.vertex_count(),
        faces: plan.mesh.faces.len(),
        frames: plan.timeline.frame_count(),
        expected_bytes: Export::new(&plan, source.stem(), budget)?.expected_size(),
        warnings: plan.model.warnings,
    })
}

fn describe_nodes(plan: &Plan) -> Vec<NodeInfo> {
    let (hierarchy, mut nodes) = (&plan.model.hierarchy, BTreeMap::new());
    let (listed, mut under) =
        (hierarchy.marks(plan.model.parts.iter().map(|part| part.node)), vec![None; hierarchy.nodes.len()]);
    for &node in &hierarchy.order {
        under[node] =
            hierarchy.nodes[node].parent.and_then(|parent| if listed[parent] { Some(parent) } else { under[parent] });
    }
    let patterns = hierarchy.catalog().exact_patterns();
    for (part, ranges) in plan.model.parts.iter().zip(&plan.mesh.ranges) {
        let (index, morphs) = (part.node, hierarchy.nodes[part.node].rest_weights.len());
        let node = nodes.entry(index).or_insert_with(|| NodeInfo {
            index,
            name: hierarchy.name(index),
            pattern: patterns[index].clone(),
            under: under[index],
            morphs,
            ..Default::default()
        });
        node.vertices += ranges.vertices.len();
        node.faces += ranges.faces.len();
        node.skinned |= part.skin.is_some();
    }
    nodes.into_values().collect()
}

fn describe_clip(plan: &Plan, span: &Span, patterns: &[String]) -> Option<ClipInfo> {
    let clip = &plan.model.clips[span.clip?];
    let densest = clip.tracks.iter().map(|track| &track.curve.times).max_by_key(|times| times.len())?;
    let rate = (densest.len() - 1) as f32 / (densest.last()? - densest.first()?);
    Some(ClipInfo {
        index: clip.index,
        name: span.name.clone(),
        pattern: patterns[clip.index].clone(),
        duration_seconds: span.duration() as f32,
        frames: span.frames.len(),
        key_rate: Some((rate * 100.0).round() / 100.0).filter(|rate| rate.is_finite()).unwrap_or(0.0),
        loops: clip.tracks.iter().all(|track| ends_as_it_starts(track, span.start)),
    })
}

fn ends_as_it_starts(Track { property, curve, .. }: &Track, start: f32) -> bool {
    let (first, last) = (curve.locate(start).0, curve.times.len() - 1);
    if *property == Property::Rotation {
        return rotation_key(curve, first).dot(rotation_key(curve, last)).abs() > (SEAM_ANGLE / 2.0).cos();
    }
    let most = |size: &dyn Fn(usize) -> f64| (0..curve.width).map(size).fold(0.0, f64::max);
    let distance = |key: usize| most(&|component| (curve.value(key, component) - curve.value(first, component)).abs());
    let range = (0..=last).map(distance).fold(0.0, f64::max);
    distance(last)
        <= (SEAM_RATIO * range).max(NOISE_RATIO * most(&|component| curve.value(first, component).abs()).max(1.0))
}

fn describe_btk(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<BtkInfo> {
    if *options != (BakeOptions { strict: options.strict, ..BakeOptions::default() }) {
        return Err(Error::option("of the options, only `strict` goes with a BTK; the others describe a bake"));
    }
    let mut memory = budget.reservation();
    let ((btk, warnings), is_json) =
        (super::btk::load(source, &BtkOptions::default(), budget, &mut memory)?, source.kind() == Kind::BtkJson);
    let animations = btk.animations.iter().map(|animation| {
        let moving = animation.tracks().filter(|(.., track)| track.keys.len() > 1);
        let keys = moving.map(|(name, _, track)| (name.into(), track.keys.len())).collect();
        AnimationInfo { material: animation.material_name.clone(), slot: animation.slot, keys }
    });
    Ok(BtkInfo {
        name: source.file_name().into(),
        is_json,
        loop_mode: btk.loop_mode,
        angle_scale: btk.angle_scale,
        duration: btk.duration,
        maya: btk.matrix_mode == Btk::MAYA,
        animations: animations.collect(),
        expected_bytes: if is_json { btk.to_bytes_within(budget)?.len() } else { json::write(&btk, None).len() } as u64,
        warnings,
    })
}
