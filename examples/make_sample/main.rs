//! Makes Ember, the sample character: a small walking kiln. `cargo run --example make_sample` writes `samples/ember.glb`.

mod body;
mod clips;
mod lathe;
mod paint;
#[path = "../../src/gltf/writer.rs"]
mod writer;

use glam::{Mat4, Vec3};
use serde_json::json;

use writer::GlbWriter;

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Root,
    Hips,
    Chest,
    Flame,
    ArmL,
    ArmR,
    LegL,
    LegR,
}

/// Each joint's name, parent and place at rest, in metres. Ember faces +Z.
const SKELETON: [(&str, Option<Joint>, Vec3); 8] = [
    ("root", None, Vec3::ZERO),
    ("hips", Some(Joint::Root), Vec3::new(0.0, 0.3, 0.0)),
    ("chest", Some(Joint::Hips), Vec3::new(0.0, 0.55, 0.0)),
    ("flame", Some(Joint::Chest), Vec3::new(0.0, 1.1, 0.0)),
    ("arm.l", Some(Joint::Chest), Vec3::new(0.33, 0.62, 0.0)),
    ("arm.r", Some(Joint::Chest), Vec3::new(-0.33, 0.62, 0.0)),
    ("leg.l", Some(Joint::Hips), Vec3::new(0.15, 0.28, 0.0)),
    ("leg.r", Some(Joint::Hips), Vec3::new(-0.15, 0.28, 0.0)),
];

impl Joint {
    fn place(self) -> Vec3 {
        SKELETON[self as usize].2
    }

    fn local_place(self) -> Vec3 {
        self.place() - SKELETON[self as usize].1.map_or(Vec3::ZERO, Self::place)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut glb = GlbWriter::default();
    let texture = glb.view(paint::png()?);
    glb.add("images", json!({"bufferView": texture, "mimeType": "image/png"}));
    glb.add("textures", json!({"source": 0}));
    glb.add(
        "materials",
        json!({"name": "Glaze", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}),
    );

    for (name, parent, place) in SKELETON {
        let node = glb.add(
            "nodes",
            json!({"name": name, "translation": (place - parent.map_or(Vec3::ZERO, Joint::place)).to_array()}),
        );
        parent.into_iter().for_each(|parent| adopt(&mut glb, parent, node));
    }
    let inverse_binds = glb.floats(&SKELETON.map(|(.., place)| Mat4::from_translation(-place).to_cols_array()));
    glb.add("skins", json!({"joints": (0..SKELETON.len()).collect::<Vec<_>>(), "inverseBindMatrices": inverse_binds}));
    let mesh = body::body().add_to(&mut glb, true);
    let body = glb.add("nodes", json!({"name": "Body", "mesh": mesh, "skin": 0}));

    for (name, holder, tool) in body::tools() {
        let mesh = tool.add_to(&mut glb, false);
        let node = glb.add("nodes", json!({"name": name, "mesh": mesh, "translation": (-holder.place()).to_array()}));
        adopt(&mut glb, holder, node);
    }
    clips::add_all(&mut glb);
    glb.json["scene"] = glb.add("scenes", json!({"name": "Ember", "nodes": [Joint::Root as usize, body]})).into();
    Ok(std::fs::write(std::env::args().nth(1).unwrap_or("samples/ember.glb".into()), glb.finish())?)
}

fn adopt(glb: &mut GlbWriter, parent: Joint, child: usize) {
    let children = &mut glb.json["nodes"][parent as usize]["children"];
    *children = children.as_array().into_iter().flatten().cloned().chain([child.into()]).collect();
}
