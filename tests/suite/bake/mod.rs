//! The rules of a bake. Expected values are worked out from the glTF specification.

mod added_clips;
mod alpha;
mod choosing;
mod color;
mod compression;
mod damage;
mod document;
mod emission;
mod expressions;
mod flaws;
mod grown;
mod input;
mod large_textures;
mod library;
mod normals;
mod pose;
mod refusals;
mod retargeting;
mod shaping;
mod simplify;
mod skinning;
mod time;
mod vertices;
