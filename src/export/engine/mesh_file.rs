//! A GLB that is built only while it is written, so that a bundle never holds all its meshes at once.

use crate::bake::{FrameSampler, Plan};
use crate::export::files::ScriptedFile;
use crate::export::write::script::Script;
use crate::gltf::Gltf;

pub struct MeshFile<Build: Fn(&mut FrameSampler) -> Gltf> {
    pub expected_size: usize,
    pub build: Build,
}

impl<Build: Fn(&mut FrameSampler) -> Gltf + Send + Sync> ScriptedFile for MeshFile<Build> {
    fn script<'a>(&'a self, _: &'a Plan) -> Script<'a> {
        let mut script = Script::default();
        script.items(1, self.expected_size as f64, |sampler, out, _| out.push((self.build)(sampler).to_glb()));
        script
    }
}
