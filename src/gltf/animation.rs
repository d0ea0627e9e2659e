//! Animation channels: what each one moves, and its keys.

use serde::{Deserialize, Serialize};

use super::schema::{Animation, Channel, Path};
use super::{Document, lookup};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

/// What a channel moves on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    Weight(usize),
}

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

/// A sampler's keys: finite, in order, and at least one.
pub struct Curve {
    pub times: Vec<f32>,
    /// For each key its value; for a cubic spline its incoming tangent, value and outgoing tangent.
    pub values: Vec<f32>,
    /// The numbers in one value.
    pub width: usize,
    pub interpolation: Interpolation,
}

impl Document<'_> {
    pub fn target<'a>(&self, channel: &'a Channel) -> Result<Target<'a>> {
        let target = &channel.target;
        if let Some(pointer) = target.extensions.as_ref().and_then(|all| all.pointer.as_ref()) {
            return Ok(self.follow(&pointer.pointer).unwrap_or(Target::Other));
        }
        let property = match target.path {
            Path::Translation => Property::Translation,
            Path::Rotation => Property::Rotation,
            Path::Scale => Property::Scale,
            Path::Weights => Property::Weights,
            Path::Other if target.node.is_some() => return Ok(Target::UnknownPath),
            Path::Other => return Ok(Target::Other),
        };
        let Some(node) = target.node else { return Ok(Target::Other) };
        lookup(&self.root.nodes, node, "nodes").map(|_| Target::Node(node, property))
    }

    fn follow<'a>(&self, pointer: &'a str) -> Option<Target<'a>> {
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
        let counts = [
            self.element_count(sampler.input)?,
            self.element_count(sampler.output)?.saturating_mul(width.unwrap_or(1)),
        ];
        self.budget.check_memory(counts[0].saturating_add(counts[1]), size_of::<f32>(), "its keys")?;
        let (times, _) = self.numbers::<f32>(sampler.input, 1..=1, memory).at("input")?;
        let (mut values, _) =
            self.numbers::<f32>(sampler.output, width.map_or(1..=4, |width| width..=width), memory).at("output")?;
        if times.is_empty() {
            return Ok(None);
        }
        for (side, numbers) in [("time", &times), ("value", &values)] {
            if !numbers.iter().fold(true, |all, number| all & number.is_finite()) {
                return Err(Error::broken(format_args!("a key's {side} is not finite")));
            }
        }
        if let Some(key) = times.array_windows().position(|[earlier, later]| later < earlier) {
            return Err(Error::broken(format_args!("key {} comes before key {key} in time", key + 1)));
        }
        let wanted = times.len() * if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let (fits, width) =
            (width.is_some() || values.len() % wanted == 0, width.unwrap_or(values.len() / wanted).max(1));
        if !fits || values.len() < wanted * width {
            return Err(Error::broken(format_args!(
                "its {} numbers do not fit its {} keys",
                values.len(),
                times.len()
            )));
        }
        values.truncate(wanted * width);
        Ok(Some(Curve { times, values, width, interpolation: sampler.interpolation }))
    }
}

impl Curve {
    /// The last key at or before `time`, and how far it is from there to the next, from 0 up to 1.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f64) {
        let key = self.times.partition_point(|&key_time| key_time <= time).saturating_sub(1);
        match self.times.get(key + 1) {
            Some(_) if self.interpolation != Interpolation::Step && time > self.times[key] => {
                (key, (f64::from(time) - f64::from(self.times[key])) / self.span(key))
            }
            _ => (key, 0.0),
        }
    }

    /// The seconds from `key` to the next.
    pub fn span(&self, key: usize) -> f64 {
        f64::from(self.times[key + 1]) - f64::from(self.times[key])
    }

    /// One number of a key's value.
    #[inline]
    pub fn value(&self, key: usize, component: usize) -> f64 {
        let row = if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key };
        self.values[row * self.width + component].into()
    }

    /// A cubic key's incoming and outgoing tangents, per second.
    pub fn tangents(&self, key: usize, component: usize) -> [f64; 2] {
        [0, 2].map(|side| self.values[(3 * key + side) * self.width + component].into())
    }

    /// One number of the value at a place that [`Curve::locate`] gave.
    #[inline]
    pub fn interpolate(&self, (key, t): (usize, f64), component: usize) -> f64 {
        let from = self.value(key, component);
        if t == 0.0 {
            return from;
        }
        let to = self.value(key + 1, component);
        if self.interpolation != Interpolation::CubicSpline {
            return from + (to - from) * t;
        }
        let slopes = [self.tangents(key, component)[1], self.tangents(key + 1, component)[0]];
        crate::math::hermite([from, to], slopes, self.span(key), t)
    }
}
