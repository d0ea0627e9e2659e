//! A glTF that was built in memory loads as its GLB does.

use std::io::Cursor;

use glam::{DVec3, Mat4, Vec3};
use image::{ImageFormat, RgbImage};

use super::Loader;
use crate::gltf::schema::{Animation, Attributes, ChannelTarget, Interpolation, Material, Mesh, MetallicRoughness};
use crate::gltf::schema::{Node, Path, Primitive, Sampler, Scene, Skin, TextureInfo};
use crate::gltf::{Builder, Document, Gltf, Images};
use crate::model::{Model, OptionalAttributes, Selection};
use crate::warning::Warnings;
use crate::{Budget, Result, Source};

const POSITIONS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const UVS: [[f32; 2]; 3] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];

/// A textured triangle with a morph target, skinned to two joints, and a clip that moves the second joint.
fn triangle(corners: [u32; 3]) -> Gltf {
    let mut builder = Builder::default();
    let mut png = Cursor::new(Vec::new());
    RgbImage::new(2, 1).write_to(&mut png, ImageFormat::Png).unwrap();
    let image = builder.add_image(None, png.get_ref());
    let texture = TextureInfo { index: builder.add_texture(image, None), ..TextureInfo::default() };
    let pbr_metallic_roughness = MetallicRoughness::non_metal(Some(texture));
    let material = Material { pbr_metallic_roughness, double_sided: true, ..Material::default() };

    let primitive = Primitive {
        attributes: Attributes::from([
            ("POSITION".into(), builder.add_floats(&POSITIONS)),
            ("TEXCOORD_0".into(), builder.add_floats(&UVS)),
            ("JOINTS_0".into(), builder.add_joints(&[[0, 1, 0, 0]; 3])),
            ("WEIGHTS_0".into(), builder.add_floats(&[[0.25, 0.75, 0.0, 0.0]; 3])),
        ]),
        targets: vec![Attributes::from([("POSITION".into(), builder.add_floats(&[[0.0, 0.0, 2.0]; 3]))])],
        indices: Some(builder.add_indices(&corners)),
        material: Some(builder.add_material(&material)),
        ..Primitive::default()
    };
    let mesh = builder.add_mesh(Mesh { primitives: vec![primitive], weights: Some(vec![0.5]), ..Mesh::default() });

    let hip = builder.add_node(None, Node::named("hip"));
    let knee = builder.add_node(Some(hip), Node { translation: Some([0.0, 0.1, 0.0]), ..Node::named("knee") });
    let inverse_binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|matrix| matrix.to_cols_array());
    let inverse_bind_matrices = Some(builder.add_floats(&inverse_binds));
    let skin = builder.add_skin(Skin { name: None, joints: vec![hip, knee], inverse_bind_matrices });
    let body = builder.add_node(None, Node { mesh: Some(mesh), skin: Some(skin), ..Node::named("body") });
    builder.set_scene(Scene { name: None, nodes: vec![hip, body] });

    let input = builder.add_floats(&[[0.0], [1.0]]);
    let output = builder.add_floats(&[[0.0; 3], [3.0; 3]]);
    let mut kick = Animation::named("kick");
    let sampler = Sampler { input, output, interpolation: Interpolation::Step };
    kick.add_channel(ChannelTarget::node(knee, Path::Translation), sampler);
    builder.add_animation(kick);
    builder.finish()
}

/// Loads `gltf` as an importer's, whose source is a file of another format, and then as a GLB.
fn load_both_ways(gltf: Gltf) -> [Result<(Model, Images)>; 2] {
    let budget = Budget::default();
    let glb = Source::from_bytes("walk.glb", gltf.to_glb(), &budget).unwrap();
    let bvh = Source::from_bytes("walk.bvh", &b"HIERARCHY"[..], &budget).unwrap();
    let everything = Selection::default();
    let attributes = OptionalAttributes { normals: true, uvs: true, materials: true };
    [Document::new(gltf, budget.reservation(), &bvh, &budget), Document::open(&glb, &budget)].map(|document| {
        let loader = Loader::new(document?, &everything, attributes, &mut Warnings::default())?;
        let images = loader.images()?;
        Ok((loader.finish(&mut Warnings::default())?, images))
    })
}

#[test]
fn a_built_gltf_and_its_glb_both_give_the_model_that_was_built() {
    for loaded in load_both_ways(triangle([2, 0, 1])) {
        let (model, images) = loaded.unwrap();
        let geometry = model.geometry_of(0);
        assert_eq!(geometry.positions.base, POSITIONS);
        assert_eq!(geometry.uv_sets, [UVS]);
        assert_eq!(geometry.faces, [[2, 0, 1]]);
        assert_eq!(geometry.influences_of(2), (&[0, 1][..], &[0.25, 0.75][..]));
        assert_eq!(geometry.positions.morphs.of(1).1, [[0.0, 0.0, 2.0]]);
        assert!(geometry.material.double_sided);
        assert_eq!(images.get(0).as_ref().unwrap().header.png_size, Some([2, 1]));

        let nodes = &model.hierarchy.nodes;
        assert_eq!(model.names.nodes.names(), ["hip", "knee", "body"]);
        assert_eq!((nodes[1].parent, nodes[1].rest.translation), (Some(0), DVec3::new(0.0, 0.1, 0.0)));
        assert_eq!(*nodes[2].rest_weights, [0.5]);
        assert_eq!(model.skins[&0].joints[1].inverse_bind.translation, DVec3::NEG_Y);

        let track = &model.clips[0].tracks[0];
        assert_eq!(model.names.clips.names(), ["kick"]);
        assert_eq!((track.node, track.curve.interpolation), (1, Interpolation::Step));
        assert_eq!(track.curve.times, [0.0, 1.0]);
        assert_eq!(track.curve.values, [0.0, 0.0, 0.0, 3.0, 3.0, 3.0]);
    }
}

#[test]
fn a_built_gltf_is_checked_as_its_glb_is() {
    let [of_built, of_glb] = load_both_ways(triangle([0, 1, 3])).map(|loaded| loaded.err().unwrap().to_string());
    assert!(of_glb.contains("out of range for 3 vertices"), "{of_glb}");
    assert_eq!(of_built, of_glb);
}

#[test]
fn loading_a_built_gltf_does_not_copy_its_buffer() {
    let gltf = triangle([0, 1, 2]);
    let buffer = gltf.binary.clone().unwrap();
    let [(_, images), _] = load_both_ways(gltf).map(Result::unwrap);
    let png = images.get(0).as_ref().unwrap().bytes(&Budget::default()).unwrap().unwrap();
    assert!(buffer.as_ptr_range().contains(&png.as_ptr()));
}
