//! Animation channels: what each one moves, and its keys.

use super::schema::{Animation, Channel, Path};
use super::{Curve, Document, lookup};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Error, Result};

/// What a channel moves on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// All the node's morph weights.
    Weights,
    /// The weight of one morph target.
    Weight(usize),
}

/// What a channel moves.
pub enum Target<'a> {
    Node(usize, Property),
    /// A material, and the rest of the pointer.
    Material(usize, &'a str),
    Visibility,
    /// A node, by a path that glTF does not have.
    UnknownPath,
    /// A camera, a light, or nothing at all.
    Other,
}

impl Document<'_> {
    pub fn target<'a>(&self, channel: &'a Channel) -> Result<Target<'a>> {
        let target = &channel.target;
        if let Some(pointer) = target.extensions.as_ref().and_then(|all| all.pointer.as_ref()) {
            return Ok(self.follow_pointer(&pointer.pointer).unwrap_or(Target::Other));
        }
        let property = match target.path {
            Path::Translation => Property::Translation,
            Path::Rotation => Property::Rotation,
            Path::Scale => Property::Scale,
            Path::Weights => Property::Weights,
            Path::Pointer | Path::Other if target.node.is_some() => return Ok(Target::UnknownPath),
            Path::Pointer | Path::Other => return Ok(Target::Other),
        };
        let Some(node) = target.node else { return Ok(Target::Other) };
        lookup(&self.root.nodes, node, "nodes").map(|_| Target::Node(node, property))
    }

    /// The names of the morph targets of a node's mesh. Empty if they have none.
    pub fn morph_names(&self, node: usize) -> Vec<&str> {
        let Some(mesh) = self.root.nodes[node].mesh.and_then(|mesh| self.root.meshes.get(mesh)) else {
            return Vec::new();
        };
        let names = mesh.extras["targetNames"].as_array().into_iter().flatten();
        names.map_while(|name| name.as_str()).take(mesh.morph_count()).collect()
    }

    /// What a pointer of KHR_animation_pointer leads to. `None` for anything but a material or a node that exists.
    fn follow_pointer<'a>(&self, pointer: &'a str) -> Option<Target<'a>> {
        let (list, rest) = pointer.strip_prefix('/')?.split_once('/')?;
        let (index, rest) = rest.split_once('/')?;
        let index: usize = index.parse().ok()?;
        match list {
            "materials" if index < self.root.materials.len() => Some(Target::Material(index, rest)),
            "nodes" if index < self.root.nodes.len() => Some(match rest {
                "translation" => Target::Node(index, Property::Translation),
                "rotation" => Target::Node(index, Property::Rotation),
                "scale" => Target::Node(index, Property::Scale),
                "weights" => Target::Node(index, Property::Weights),
                "extensions/KHR_node_visibility/visible" => Target::Visibility,
                _ => Target::Node(index, Property::Weight(rest.strip_prefix("weights/")?.parse().ok()?)),
            }),
            _ => None,
        }
    }

    /// A channel's keys, or `None` if it has none. Without a `width`, as for morph weights, the counts give it.
    pub fn curve(
        &self,
        animation: &Animation,
        channel: &Channel,
        width: Option<usize>,
        memory: &mut Reservation,
    ) -> Result<Option<Curve>> {
        let sampler = lookup(&animation.samplers, channel.sampler, "samplers")?;
        let key_count = self.element_count(sampler.input)?;
        let number_count = self.element_count(sampler.output)?.saturating_mul(width.unwrap_or(1));
        self.budget.check_memory(key_count.saturating_add(number_count), size_of::<f32>(), "its keys")?;
        let widths = width.map_or(1..=4, |width| width..=width);
        let (mut times, _) = self.numbers::<f32>(sampler.input, 1..=1, memory).at("input")?;
        let (mut values, _) = self.numbers::<f32>(sampler.output, widths, memory).at("output")?;
        if times.is_empty() {
            return Ok(None);
        }

        let value_count = times.len() * sampler.interpolation.values_per_key();
        let width = width.or_else(|| values.len().is_multiple_of(value_count).then(|| values.len() / value_count));
        let Some(width) = width.filter(|&width| width > 0 && values.len() >= value_count * width) else {
            let cause = format!("its {} numbers do not fit its {} keys", values.len(), times.len());
            return Err(Error::broken(cause));
        };
        values.truncate(value_count * width);
        check_finite(&times, &values)?;
        if !times.is_sorted() {
            let _scratch = self.budget.reserve(times.len() + values.len(), size_of::<(usize, f32)>(), "its keys")?;
            sort_keys(&mut times, &mut values);
        }
        Ok(Some(Curve { times, values, width, interpolation: sampler.interpolation }))
    }
}

fn check_finite(times: &[f32], values: &[f32]) -> Result<()> {
    for (what, numbers) in [("time", times), ("value", values)] {
        // Without an early exit, this becomes vector code.
        if !numbers.iter().fold(true, |all, number| all & number.is_finite()) {
            return Err(Error::broken(format_args!("a key's {what} is not finite")));
        }
    }
    Ok(())
}

/// Sorts keyframes by time. Keyframes of the same time keep their order.
fn sort_keys(times: &mut Vec<f32>, values: &mut Vec<f32>) {
    let mut keys: Vec<_> = times.iter().copied().zip(values.chunks_exact(values.len() / times.len())).collect();
    keys.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    *times = keys.iter().map(|&(time, _)| time).collect();
    *values = keys.iter().flat_map(|&(_, numbers)| numbers).copied().collect();
}
