//! A job's limits count what it holds at once, what it does and what it writes. It can be cancelled at any stage.

use std::io::{self, Write};

use framekiln::{Bake, BakeOptions, Budget, Error, ErrorCode, Limit, Limits, Prepared, Source};
use image::ImageFormat;
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

const TEXTURE_SIDE: usize = 512;
const TEXTURE_BYTES: u64 = 3 * (TEXTURE_SIDE * TEXTURE_SIDE) as u64;

fn prepare_within(model: &Model, options: Value, budget: &Budget) -> Result<Prepared, Error> {
    let options: BakeOptions = serde_json::from_value(options).unwrap();
    let source = Source::from_bytes("model.glb", model.glb(), budget)?;
    Ok(Bake::new(&source, &options, budget)?.into_prepared())
}

fn holding_at_most(max_decoded: u64) -> Budget {
    Budget::new(Limits { max_decoded, ..Limits::default() })
}

fn working_at_most(max_work: u64) -> Budget {
    Budget::new(Limits { max_work, ..Limits::default() })
}

/// A triangle for each texture. Texture `k` is all (k, 0, 0).
fn with_textures(count: u8) -> Model {
    let mut model = Model::triangle().attribute("TEXCOORD_0", &[[0.5; 2]; 3]);
    let primitive = model.json["meshes"][0]["primitives"][0].clone();
    for index in 0..count {
        let view =
            model.view(picture(TEXTURE_SIDE as u32, &vec![[index, 0, 0]; TEXTURE_SIDE.pow(2)], ImageFormat::Png));
        model.add("images", json!({"bufferView": view}));
        model.add("textures", json!({"source": index}));
        model.add("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}));
    }
    let with_material = |index: u8| json!({"attributes": primitive["attributes"], "material": index});
    model.set("meshes/0/primitives", (0..count).map(with_material).collect::<Vec<_>>())
}

#[test]
fn textures_count_one_at_a_time_for_memory_and_all_together_for_work() {
    let model = with_textures(6);
    let document = parse(&bytes_of(prepare_within(&model, json!({}), &holding_at_most(TEXTURE_BYTES * 3 / 2))));
    let reds: Vec<_> = colors(&document).iter().step_by(3).map(|[red, ..]| *red).collect();
    assert_eq!(reds, [0, 1, 2, 3, 4, 5]);

    let too_small = holding_at_most(TEXTURE_BYTES);
    assert_past_limit(prepare_within(&model, json!({}), &too_small), Limit::Decoded, &["images[0]"]);
    let five_textures = working_at_most(5 * TEXTURE_BYTES / 3);
    assert_past_limit(prepare_within(&model, json!({}), &five_textures), Limit::Work, &["textures"]);
}

#[test]
fn inspect_needs_neither_memory_nor_work_for_textures() {
    let budget = Budget::new(Limits { max_decoded: TEXTURE_BYTES / 2, max_work: 1000, ..Limits::default() });
    let source = Source::from_bytes("model.glb", with_textures(2).glb(), &budget).unwrap();
    assert!(framekiln::inspect(&source, &BakeOptions::default(), &budget).unwrap().warnings().is_empty());
}

#[test]
fn a_sparse_morph_target_costs_only_what_it_moves() {
    const VERTICES: usize = 20_000;
    const TARGETS: usize = 200;
    let positions: Vec<_> = (0..VERTICES).map(|vertex| [vertex as f32, 0.0, 0.0]).collect();
    let mut model = Model::of(&positions);
    let lift = model.view([0.0_f32, 1.0, 0.0].map(f32::to_le_bytes).concat());
    for target in 0..TARGETS {
        let indices = json!({"bufferView": model.view([target as u8]), "componentType": 5121});
        let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": lift}});
        let accessor = json!({"count": VERTICES, "type": "VEC3", "componentType": 5126, "sparse": sparse});
        let accessor = model.add("accessors", accessor);
        model = model.list("~/targets", json!({"POSITION": accessor}));
    }
    let model = model.set("meshes/0/weights", (0..TARGETS).collect::<Vec<_>>());

    // Stored in full, the targets alone would be 48 MB.
    let document = parse(&bytes_of(prepare_within(&model, json!({"scale": 1}), &holding_at_most(8 << 20))));
    let heights: Vec<_> = frames(&document)[0].iter().map(|[_, y, _]| *y).collect();
    let expected: Vec<_> =
        (0..VERTICES as i32).map(|vertex| if vertex < TARGETS as i32 { vertex } else { 0 }).collect();
    assert!(heights == expected);
}

#[test]
fn all_memory_is_given_back_after_a_bake_and_after_a_refusal() {
    let model = with_textures(2).skinned(&CORNERS).weighted(0, &[[0; 4]; 3], &[[1.0; 4]; 3]).morph(&[CORNERS]);
    let budget = Budget::default();
    for format in ["json", "raw", "vat", "bones", "pc2"] {
        let prepared = prepare_within(&model, json!({"format": format}), &budget).unwrap();
        assert!((1..TEXTURE_BYTES / 2).contains(&budget.memory_held()) && budget.memory_peak() > TEXTURE_BYTES);
        drop(prepared);
        assert_eq!(budget.memory_held(), 0);
    }
    assert_refused(prepare_within(&model, json!({"scale": 1e30}), &budget), &["i32"]);
    assert_eq!(budget.memory_held(), 0);
}

#[test]
fn a_bake_with_no_memory_to_spare_for_caches_gives_the_same_bytes() {
    let sample = Model::from_glb(EMBER);
    let options = json!({"fps": 100, "normals": true});
    let ample = Budget::default();
    let cached = prepare_within(&sample, options.clone(), &ample);
    let tight = holding_at_most(ample.memory_peak() / 2);
    assert!(bytes_of(prepare_within(&sample, options, &tight)) == bytes_of(cached));
}

#[test]
fn a_texture_that_cannot_be_kept_is_compressed_again_to_the_same_bytes() {
    let sample = Model::from_glb(EMBER);
    let bake_within = |budget: &Budget| {
        let prepared = prepare_within(&sample, json!({"format": "vat", "fps": 100}), budget);
        (budget.memory_held(), unzip(&bytes_of(prepared)))
    };
    let ample = Budget::default();
    let (held_with_it, files) = bake_within(&ample);
    let texture_bytes = files["model_vat.exr"].len() as u64;

    let (held_without, recompressed) = bake_within(&holding_at_most(ample.memory_peak() - texture_bytes / 2));
    assert!(held_without <= held_with_it - texture_bytes / 2);
    assert!(recompressed == files);
}

#[test]
fn poses_and_globs_are_work() {
    let mut model = Model::triangle().slide(&[0.0, 100.0], &[0.0, 1.0]);
    for _ in 0..100 {
        model.add("nodes", json!({"name": "a".repeat(100)}));
    }
    let prepare = |options| prepare_within(&model, options, &working_at_most(100_000));
    assert!(prepare(json!({"node": ["n*"]})).is_ok());
    assert_past_limit(prepare(json!({"fps": 1000})), Limit::Work, &["posing", "`fps`"]);
    assert_past_limit(prepare(json!({"node": ["*a".repeat(20)]})), Limit::Work, &["patterns"]);
}

/// Cancels its job when it is first written to.
struct CancellingWriter<'a> {
    budget: &'a Budget,
    bytes_written: usize,
}

impl Write for CancellingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.cancel();
        self.bytes_written += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_job_can_be_cancelled_while_it_is_written_or_saved() {
    // Scattered and turning, so that a compressed texture of them is still large.
    let points: Vec<_> = (0..600).map(|index| [7, 11, 13].map(|step| (index * step % 101) as f32 / 101.0)).collect();
    let model = Model::of(&points).clip("rotation", "LINEAR", &[0.0, 100.0], &[NO_TURN, [0.5; 4]]);
    for (format, bits) in [("json", None), ("raw", None), ("vat", Some(32)), ("pc2", None)] {
        let budget = Budget::default();
        let prepared = prepare_within(&model, json!({"format": format, "bits": bits}), &budget).unwrap();
        let mut writer = CancellingWriter { budget: &budget, bytes_written: 0 };
        let error = prepared.write(&mut writer).unwrap_err();
        assert_eq!(Error::from(error).code(), ErrorCode::Cancelled);
        assert!((writer.bytes_written as u64) < prepared.expected_size() / 4, "{format}");

        let folder = tempfile::tempdir().unwrap();
        assert_eq!(prepared.save(&folder.path().join("out.zip")).unwrap_err().code(), ErrorCode::Cancelled);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
