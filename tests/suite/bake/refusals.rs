//! Each refusal names the file, the place and the cause.

use framekiln::Limit;
use serde_json::json;

use crate::support::model::*;
use crate::support::*;

#[test]
fn a_file_of_another_kind_is_refused_as_what_it_is() {
    for (bytes, what) in [
        (&b"version https://git-lfs.github.com/spec/v1\n"[..], "Git LFS pointer"),
        (b"Kaydara FBX Binary  \0", "FBX"),
        (b"J3D1btk1", "BTK"),
        (b"<!doctype html>", "HTML"),
        (b"", "empty"),
        (b"glTF\x01\0\0\0\0\0\0\0", "glTF 1.0"),
        (br#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}}"#, "glTF 1.0"),
    ] {
        assert_refused(prepare(bytes, json!({})), &["model.glb", what]);
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let glb = Model::triangle().glb();
    for length in b"glTF".len()..glb.len() {
        assert_refused(prepare(&glb[..length], json!({})), &["cut off"]);
    }
    assert_refused(prepare(b"{\"asset\": {},\n\"nodes\": [", json!({})), &["cut off", "line 2"]);
}

#[test]
fn a_missing_or_short_buffer_is_refused() {
    let gltf = Model::triangle().gltf("data.bin");
    assert_refused(prepare(&gltf, json!({})), &["buffers[0]", "\"data.bin\" is missing"]);

    let with_buffer = |buffer: &[u8]| prepare_files(&[("a.gltf", &gltf), ("data.bin", buffer)], json!({}));
    assert_refused(with_buffer(&[0; 20]), &["bufferViews[0]", "cut off at 20"]);
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 36\n";
    assert_refused(with_buffer(pointer), &["Git LFS pointer"]);
}

#[test]
fn an_index_out_of_range_is_refused() {
    for (place, words) in [
        ("nodes/0/mesh", ["nodes[0]", "meshes[7]"]),
        ("~/attributes/POSITION", ["POSITION", "accessors[7]"]),
        ("~/material", ["primitives[0]", "materials[7]"]),
        ("accessors/0/bufferView", ["accessors[0]", "bufferViews[7]"]),
        ("accessors/0/count", ["accessors[0]", "7 elements"]),
        ("animations/0/channels/0/sampler", ["channels[0]", "samplers[7]"]),
    ] {
        Model::triangle().slide(&[0.0], &[0.0]).set(place, 7).is_refused(&words);
    }
    Model::triangle().indexed(&[0, 1, 3]).is_refused(&["indices", "element 2 is 3"]);
    Model::triangle()
        .skinned(&[[0.0; 3]])
        .weighted(0, &[[5; 4]; 3], &[[1.0; 4]; 3])
        .is_refused(&["joint 5", "skins[0] has 1"]);
}

#[test]
fn a_node_cycle_is_refused() {
    Model::triangle().set("nodes/0/children", [0]).is_refused(&["nodes[0]", "cycle"]);
    Model::triangle()
        .with("nodes", json!({"children": [2, 0]}))
        .with("nodes", json!({"children": [1]}))
        .is_refused(&["cycle"]);
}

#[test]
fn a_value_of_the_wrong_type_or_shape_is_refused() {
    Model::triangle().set("nodes/0/scale", "big").is_refused(&["nodes[0].scale", "\"big\""]);
    Model::triangle().attribute("POSITION", &[[0.0; 2]; 3]).is_refused(&["POSITION", "VEC2"]);
    Model::triangle().attribute("COLOR_0", &[[0.0; 3]; 2]).is_refused(&["COLOR_0", "2 elements for 3 vertices"]);
    Model::triangle().slide(&[0.0, 1.0], &[0.0]).is_refused(&["animations[0].channels[0]", "2 keys"]);
}

#[test]
fn a_position_that_is_not_finite_is_refused() {
    Model::of(&[[0.0; 3], [0.0, f32::NAN, 0.0], [1.0; 3]]).is_refused(&["vertex 1 is not finite"]);
    Model::triangle().slide(&[0.0], &[f32::INFINITY]).is_refused(&["not finite"]);
    Model::triangle().set("nodes/0/scale", [1e39, 1.0, 1.0]).is_refused(&["nodes[0]", "not finite"]);
}

#[test]
fn a_position_that_does_not_fit_is_refused() {
    let moved = Model::triangle().slide(&[0.0, 1.0], &[0.0, 3e7]);
    moved.is_refused(&["clip_0", "i32", "largest `scale` that fits is 71.58"]);
    let morphed = Model::triangle().morph(&[CORNERS]).clip("weights", "LINEAR", &[0.0, 1.0], &[[0.0], [3e7]]);
    morphed.is_refused(&["i32"]);
}

#[test]
fn a_position_that_just_fits_is_baked_though_its_bounding_box_does_not() {
    // Turned by 45°, the box reaches 1.41 and the triangle 0.71.
    let turned =
        Model::triangle().set("nodes/0/rotation", [0.0, 0.0, 0.382_683_432_365_089_8, 0.923_879_532_511_286_7]);
    assert_eq!(path(&turned.bake_with(json!({"scale": 2e9})), 1), [[1_414_213_562, 1_414_213_562, 0]]);
}

#[test]
fn a_file_with_nothing_to_bake_is_refused() {
    let empty = Model::default().with("nodes", json!({}));
    empty.is_refused(&["no mesh or skin"]);
    empty.slide(&[0.0, 1.0], &[0.0, 1.0]).is_refused(&["no mesh or skin"]);
}

#[test]
fn an_unknown_required_extension_is_refused() {
    Model::triangle().set("extensionsRequired", ["ACME_bend"]).is_refused(&["ACME_bend"]);
}

#[test]
fn a_small_file_that_claims_a_huge_size_is_refused() {
    Model::triangle()
        .set("accessors/0", zero_vectors(1 << 40))
        .is_past_limit(Limit::Decoded, &["meshes[0].primitives[0]"]);
    let instanced = |count| {
        Model::triangle()
            .with("accessors", zero_vectors(count))
            .set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", 1)
    };
    instanced(50_000_000).is_past_limit(Limit::Decoded, &["instances"]);
    instanced(10_000).set("accessors/0", zero_vectors(30_000)).is_past_limit(Limit::Decoded, &["all parts", "`weld`"]);
    Model::triangle().slide(&[0.0, 1e8], &[0.0; 2]).is_past_limit(Limit::Output, &["`fps`"]);
    Model::triangle().slide(&[0.0, 1e30], &[0.0; 2]).is_refused(&["too many frames"]);
}

#[test]
fn an_option_out_of_range_is_refused() {
    for (options, words) in [
        (json!({"fps": 0}), "`fps`"),
        (json!({"fps": 1000.5}), "`fps`"),
        (json!({"target": -1}), "`target`"),
        (json!({"target": 5, "scale": 5}), "`target` and `scale`"),
        (json!({"format": "raw", "bits": 8}), "`bits`"),
        (json!({"scale": 1e60}), "`scale`"),
    ] {
        assert_refused(prepare(EMBER, options), &[words]);
    }
}

#[test]
fn control_characters_in_a_name_are_escaped() {
    assert_refused(prepare_files(&[("a\x1b[2J\n.glb", b"")], json!({})), &["a\\u{1b}[2J\\n.glb"]);
}
