//! Makes Ember, the sample character: a small walking kiln.
//!
//! `cargo run --example make_sample [PATH]` writes it, by default to `samples/ember.glb`.

mod body;
mod clips;
mod mesh;
mod palette;
mod props;
mod skeleton;

use std::error::Error;

use framekiln::gltf_builder::Builder;
use framekiln::gltf_builder::schema::{Node, Scene};

use skeleton::Joint;

fn main() -> Result<(), Box<dyn Error>> {
    let mut builder = Builder::default();
    let material = palette::add_material(&mut builder)?;
    let skin = skeleton::add_skin(&mut builder);

    let mesh = body::mesh().add_to(&mut builder, material);
    let body = builder.add_node(None, Node { mesh: Some(mesh), skin: Some(skin), ..Node::named("Body") });

    for prop in props::all() {
        let mesh = prop.mesh.add_to(&mut builder, material);
        // A prop's vertices are in the model's space, so its node undoes the translation of its parent.
        let translation = Some((-prop.parent.position()).as_dvec3().into());
        builder.add_node(Some(prop.parent.index()), Node { mesh: Some(mesh), translation, ..Node::named(prop.name) });
    }

    clips::add_all(&mut builder);
    builder.set_scene(Scene { name: Some("Ember".into()), nodes: vec![Joint::Root.index(), body] });

    let path = std::env::args().nth(1).unwrap_or("samples/ember.glb".into());
    std::fs::write(path, builder.finish().to_glb())?;
    Ok(())
}
