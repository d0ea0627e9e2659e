//! Morph targets, which match by name, and the expressions of a `.vrma`, which go by the VRM's table.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::keys;
use super::matching::Matching;
use crate::Result;
use crate::gltf::Property;
use crate::model::expressions::ExpressionTrack;
use crate::model::{Clip, Track};

/// One morph target of one node of the model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Morph {
    node: usize,
    target: usize,
}

pub fn add_tracks(original: &Clip, matching: &Matching, clip: &mut Clip) -> Result<()> {
    let mut by_name: HashMap<&str, Vec<Morph>> = HashMap::default();
    if original.tracks.iter().any(|track| !track.moves_its_node()) {
        for node in 0..matching.target.names.len() {
            for (target, name) in matching.target.document.morph_names(node).into_iter().enumerate() {
                by_name.entry(name).or_default().push(Morph { node, target });
            }
        }
    }
    for track in &original.tracks {
        let first_target = match track.property {
            Property::Weights => 0,
            Property::Weight(target) => target,
            _ => continue,
        };
        let names = matching.source.document.morph_names(track.node);
        for component in 0..track.curve.width {
            let target = first_target + component;
            let named = names.get(target).map(|name| by_name.get(name).map_or(&[][..], Vec::as_slice));
            for Morph { node, target } in matches(matching, track.node, target, named) {
                clip.reserve_numbers(track.curve.times.len() * (1 + track.curve.interpolation.values_per_key()))?;
                clip.tracks.push(Track {
                    node,
                    property: Property::Weight(target),
                    curve: track.curve.component(component),
                });
            }
        }
    }
    add_expressions(original, matching, clip)
}

/// The model's morph targets that a source's target drives: those in `named`, or without a name those of its index.
fn matches(matching: &Matching, source_node: usize, target: usize, named: Option<&[Morph]>) -> Vec<Morph> {
    let model = matching.target;
    let morph_count = |node: usize| model.hierarchy.nodes[node].rest_weights.len();
    let Some(node) = matching.target_of(source_node).filter(|&node| morph_count(node) > 0) else {
        return named.unwrap_or_default().to_vec();
    };
    match named.filter(|_| !model.document.morph_names(node).is_empty()) {
        Some(named) => named.iter().copied().filter(|morph| morph.node == node).collect(),
        None => (target < morph_count(node)).then_some(Morph { node, target }).into_iter().collect(),
    }
}

/// Adds the expressions of a `.vrma`. An expression's value is the X of its node's translation.
fn add_expressions(original: &Clip, matching: &Matching, clip: &mut Clip) -> Result<()> {
    let model = matching.target;
    let translations = original.tracks.iter().filter(|track| track.property == Property::Translation);
    let curves: HashMap<_, _> = translations.map(|track| (track.node, &track.curve)).collect();
    let mut bound_morphs = BTreeSet::new();
    for animated in matching.source.document.animated_expressions() {
        let Some(curve) = curves.get(&animated.node) else { continue };
        let Some(mut expression) = model.document.expression(animated.name) else { continue };
        expression.binds.retain(|bind| bind.target < model.hierarchy.nodes[bind.node].rest_weights.len());
        bound_morphs.extend(expression.binds.iter().map(|bind| Morph { node: bind.node, target: bind.target }));
        // An expression without binds is kept too, since it may override others.
        clip.add_expression(ExpressionTrack { expression, curve: curve.component(0) })?;
    }

    // Expressions add up from 0, and not from a morph target's rest weight.
    let times = [original.first_key_time(), original.last_key_time()];
    for Morph { node, target } in bound_morphs {
        let mut track = keys::empty_track(node, Property::Weight(target), &times, clip)?;
        track.curve.values.resize(times.len(), 0.0);
        clip.tracks.push(track);
    }
    Ok(())
}
