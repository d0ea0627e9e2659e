//! A model and sampling options become a baked animation, which gives any frame on demand and knows no format.
//!
//! A [`Plan`] lays out the frames, joints and vertices, which is enough to say how large an output would be.
//! [`Baked`] is a plan whose every pose has been evaluated and found sound. A [`FrameSampler`] makes its frames.

mod baked;
mod bounds;
mod coordinate;
mod deformer;
mod extent;
mod kernel;
mod layout;
pub mod measure;
mod mesh;
mod morphing;
mod plan;
pub mod poses;
mod rig;
mod root_motion;
mod sampler;
mod skeleton;
mod skinning;
mod timeline;

pub use baked::{Baked, LARGEST_FLOAT};
pub use bounds::Bounds;
pub use deformer::{Deformed, Deformer};
pub use mesh::ColorList;
pub use plan::{Plan, Sampling};
pub use rig::{Pose, Rows};
pub use sampler::{ALL_AXES, FrameSampler};
pub use timeline::{BakedClip, ClipRange};
