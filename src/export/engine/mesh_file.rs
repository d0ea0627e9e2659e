//! A GLB that is built only while it is written, so that a bundle never holds all its meshes at once.

use crate::bake::{FrameSampler, Plan};
use crate::export::files::ScriptedFile;
use crate::export::write::script::Script;
use crate::gltf::Gltf;

struct MeshFile<Build> {
    name: String,
    expected_size: usize,
    build: Build,
}

/// The file of the glTF that `build` makes.
pub fn mesh_file(
    name: String,
    expected_size: usize,
    build: impl Fn(&mut FrameSampler) -> Gltf + Send + Sync + 'static,
) -> Box<dyn ScriptedFile> {
    Box::new(MeshFile { name, expected_size, build })
}

impl<Build: Fn(&mut FrameSampler) -> Gltf + Send + Sync> ScriptedFile for MeshFile<Build> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn script<'a>(&'a self, _: &'a Plan) -> Script<'a> {
        let mut script = Script::default();
        script.items(1, self.expected_size as f64, |sampler, out, _| {
            let glb = (self.build)(sampler).to_glb();
            out.push(glb);
        });
        script
    }
}
