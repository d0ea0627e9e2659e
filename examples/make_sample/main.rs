//! Makes Ember, the sample character: a small walking kiln.
//!
//! `cargo run --example make_sample [PATH]` writes it, by default to `samples/ember.glb`.

mod body;
mod clips;
mod mesh;
mod palette;
mod props;
mod skeleton;
#[path = "../../src/gltf/writer.rs"]
mod writer;

use std::error::Error;

use serde_json::json;

use skeleton::Joint;
use writer::GlbWriter;

fn main() -> Result<(), Box<dyn Error>> {
    let mut glb = GlbWriter::default();
    palette::add_material(&mut glb)?;
    let skin = skeleton::add_skin(&mut glb);

    let mesh = body::mesh().add_to(&mut glb);
    let body = glb.add("nodes", json!({"name": "Body", "mesh": mesh, "skin": skin}));

    for prop in props::all() {
        let mesh = prop.mesh.add_to(&mut glb);
        // A prop's vertices are in the model's space, so its node undoes the translation of its parent.
        let translation = -prop.parent.position();
        let node = glb.add("nodes", json!({"name": prop.name, "mesh": mesh, "translation": translation.to_array()}));
        prop.parent.add_child(&mut glb, node);
    }

    clips::add_all(&mut glb);
    let scene = glb.add("scenes", json!({"name": "Ember", "nodes": [Joint::Root.index(), body]}));
    glb.json["scene"] = scene.into();

    let path = std::env::args().nth(1).unwrap_or("samples/ember.glb".into());
    std::fs::write(path, glb.finish())?;
    Ok(())
}
