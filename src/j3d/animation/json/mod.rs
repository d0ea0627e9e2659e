//! The JSON form, its schema, and sampled frames.

mod btk_conv;
mod frames;
mod line;
mod members;
mod read;
mod scalars;
mod schema;
mod steps;
mod track;
mod unknown_keys;
mod write;
mod writer;

pub use scalars::{Hex, Whole};
