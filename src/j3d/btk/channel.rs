//! The nine tracks of an animation: their names, what they drive, and how they are stored.

use crate::j3d::angle::degrees_per_step;
use crate::j3d::track::{Encoding, Track};

pub const U: usize = 0;
pub const V: usize = 1;
pub const W: usize = 2;
const AXES: [usize; 3] = [U, V, W];

/// A part of a texture's transform. Each has its own pool in the file, in this order.
#[derive(Clone, Copy)]
pub enum Component {
    Scale,
    Rotation,
    Translation,
}

impl Component {
    pub const ALL: [Self; 3] = [Self::Scale, Self::Rotation, Self::Translation];

    /// The value that leaves the texture as it is, and that a track without keys has.
    pub fn neutral(self) -> f64 {
        match self {
            Self::Scale => 1.0,
            Self::Rotation | Self::Translation => 0.0,
        }
    }

    pub fn neutral_tracks(self) -> [Track; 3] {
        AXES.map(|_| Track::constant(self.neutral()))
    }

    pub fn encoding(self, angle_scale: i8) -> Encoding {
        match self {
            Self::Scale | Self::Translation => Encoding::Float,
            Self::Rotation => Encoding::Angle { step: degrees_per_step(angle_scale) },
        }
    }
}

/// Identifies one track of an animation.
#[derive(Clone, Copy)]
pub struct Channel {
    /// Its key in the JSON.
    pub name: &'static str,
    pub component: Component,
    /// [`U`], [`V`] or [`W`].
    pub axis: usize,
}

/// In the JSON's order, which goes component by component.
pub const CHANNELS: [Channel; 9] = [
    Channel { name: "scale_u", component: Component::Scale, axis: U },
    Channel { name: "scale_v", component: Component::Scale, axis: V },
    Channel { name: "scale_w", component: Component::Scale, axis: W },
    Channel { name: "rotation_u", component: Component::Rotation, axis: U },
    Channel { name: "rotation_v", component: Component::Rotation, axis: V },
    Channel { name: "rotation_w", component: Component::Rotation, axis: W },
    Channel { name: "translation_u", component: Component::Translation, axis: U },
    Channel { name: "translation_v", component: Component::Translation, axis: V },
    Channel { name: "translation_w", component: Component::Translation, axis: W },
];

impl Channel {
    pub fn of(component: Component, axis: usize) -> Self {
        CHANNELS[component as usize * AXES.len() + axis]
    }

    /// Games store all nine tracks, and evaluate five.
    pub fn is_played(self) -> bool {
        match self.component {
            Component::Scale | Component::Translation => self.axis != W,
            Component::Rotation => self.axis == W,
        }
    }

    /// Its position among an animation's descriptors, which go axis by axis.
    pub fn descriptor_index(self) -> usize {
        self.axis * Component::ALL.len() + self.component as usize
    }

    pub fn in_descriptor_order() -> impl Iterator<Item = Self> {
        AXES.into_iter().flat_map(|axis| Component::ALL.map(|component| Self::of(component, axis)))
    }
}
