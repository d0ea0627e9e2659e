//! Clips from other files, on the model's own rig.

use framekiln::{Bake, Budget, Error, NamedFile, Prepared, Source};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

pub fn source_with(model: &Model, files: &[(&str, &[u8])], budget: &Budget) -> Result<Source, Error> {
    let mut source = Source::from_bytes("model.glb", model.glb(), budget)?;
    let files = files.iter().map(|(name, bytes)| NamedFile { name: name.to_string(), bytes: bytes.to_vec().into() });
    source.add_clips_from_files(files.collect(), budget)?;
    Ok(source)
}

fn prepare_with(model: &Model, files: &[(&str, &[u8])], mut options: Value) -> Result<Prepared, Error> {
    options["fps"] = options["fps"].as_f64().unwrap_or(2.0).into();
    options["scale"] = 100.into();
    let budget = Budget::default();
    let options = serde_json::from_value(options).unwrap();
    Ok(Bake::new(&source_with(model, files, &budget)?, &options, &budget)?.into_prepared())
}

pub fn bake_with(model: &Model, clips: &Model, options: Value) -> Value {
    parse(&bytes_of(prepare_with(model, &[("walk.glb", &clips.glb())], options)))
}

fn body() -> Model {
    Model::triangle().set("nodes/0/name", "Body")
}

/// A file with no mesh, whose one node slides from 0 to 2.
fn sliding(name: &str) -> Model {
    Model::default().with("nodes", json!({"name": name})).slide(&[0.0, 1.0], &[0.0, 2.0])
}

const SLID: [[i32; 3]; 3] = [[0, 0, 0], [100, 0, 0], [200, 0, 0]];

#[test]
fn a_bone_matches_by_name_by_a_similar_one_or_by_the_map() {
    for name in ["Body", "mixamorig:BODY", "DEF-body"] {
        assert_eq!(path(&bake_with(&body(), &sliding(name), json!({})), 0), SLID, "{name}");
    }
    assert_eq!(path(&bake_with(&body(), &sliding("Torso"), json!({"bone_map": ["Torso=Body"]})), 0), SLID);
}

#[test]
fn added_clips_follow_the_models_own_under_distinct_names() {
    let model = body().named_clips(&["walk"]);
    let lone = sliding("Body").set("animations/0/name", "mixamo.com").glb();
    let several = Model::default().with("nodes", json!({"name": "Body"})).named_clips(&["Sit", "walk"]).glb();
    let pack = zip(&[("b/pack.glb", &several), ("notes.txt", b"hello"), ("a/run.glb", &lone)]);
    let names = |options| {
        let document = parse(&bytes_of(prepare_with(&model, &[("walk.glb", &lone), ("pack.zip", &pack)], options)));
        document["animationClips"].as_array().unwrap().iter().map(|clip| clip["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names(json!({})), ["walk", "walk_2", "run", "Sit", "walk_3"]);
    assert_eq!(names(json!({"clip": ["run", "walk"], "loop": ["run"]})), ["run", "walk"]);
}

#[test]
fn hidden_files_in_a_zip_or_an_upload_give_no_clips() {
    let clip = sliding("Body").glb();
    let files: [(&str, &[u8]); 4] =
        [("walk.glb", &clip), ("__MACOSX/._walk.glb", &clip), (".backup/walk.glb", &clip), ("a\\.old.glb", &clip)];
    for given in [&files[..], &[("pack.zip", &zip(&files))]] {
        assert_eq!(path(&parse(&bytes_of(prepare_with(&body(), given, json!({})))), 0), SLID);
    }
}

#[test]
fn a_bone_without_a_match_gives_a_warning_and_still_sets_the_duration() {
    let mut clips = sliding("Body").with("nodes", json!({"name": "Tail"}));
    let input = clips.floats(&[[0.0], [2.0]]);
    let clips = clips
        .list("animations/0/samplers", json!({"input": input, "output": 1}))
        .list("animations/0/channels", json!({"sampler": 1, "target": {"node": 1, "path": "translation"}}));
    let document = bake_with(&body(), &clips, json!({}));
    assert_eq!(warning_codes(&document), ["unmatched_bones"]);
    assert_mentions(&document["warnings"][0]["message"], &["walk.glb", "Tail", "`bone_map`"]);
    assert_eq!(path(&document, 0)[2..], [[200, 0, 0]; 3]);
}

#[test]
fn an_empty_clip_is_left_out_with_a_warning() {
    let empty = json!({"name": "Take 001", "channels": [], "samplers": []});
    let only_empty = Model::default().with("animations", empty.clone());
    let beside_a_clip = sliding("Body").with("animations", empty);
    let files: [(&str, &[u8]); 2] = [("idle.glb", &only_empty.glb()), ("walk.glb", &beside_a_clip.glb())];
    let document = parse(&bytes_of(prepare_with(&body(), &files, json!({}))));
    assert_eq!(path(&document, 0), SLID);
    assert_eq!(document["animationClips"][0]["name"], "walk");
    assert_eq!(warning_codes(&document), ["empty_clip", "empty_clip"]);
    assert_mentions(&document["warnings"][0]["message"], &["idle.glb: animations[0]", "Take 001"]);
    assert_mentions(&document["warnings"][1]["message"], &["walk.glb: animations[1]"]);
}

#[test]
fn what_cannot_be_added_is_refused_with_its_file() {
    let refuse = |file: &[u8], options: Value, words: &[&str]| {
        assert_refused(prepare_with(&body(), &[("walk.glb", file)], options), words);
    };
    let clips = sliding("Bode").glb();
    refuse(&clips, json!({}), &["walk.glb", "moves nothing", "nearest names are \"Body\""]);
    refuse(&clips, json!({"bone_map": ["Bode"]}), &["FROM=TO"]);
    refuse(&clips, json!({"bone_map": ["Bod=Body"]}), &["`bone_map` \"Bod\"", "\"Bode\""]);
    refuse(&body().glb(), json!({}), &["no clip", "walk.glb"]);
    refuse(b"Kaydara FBX Binary  \0", json!({}), &["walk.glb", "FBX"]);
    refuse(&sliding("Body").slide(&[0.0], &[f32::NAN]).glb(), json!({}), &["walk.glb", "not finite"]);
    assert_refused(body().prepare(json!({"bone_map": ["a=b"]})), &["`clips_from`"]);
}

#[test]
fn a_skipped_joint_bends_so_that_the_next_keeps_its_place() {
    let model = Model::triangle()
        .set("nodes/0", json!({"name": "Hand", "mesh": 0, "translation": [0, 5, 0]}))
        .with("nodes", json!({"name": "Elbow", "translation": [0, 5, 0], "children": [0]}))
        .with("nodes", json!({"name": "Arm", "children": [1]}));
    let clips = Model::default()
        .with("nodes", json!({"name": "Hand"}))
        .with("nodes", json!({"name": "Arm", "children": [0]}))
        .slide(&[0.0], &[6.0]);
    let document = bake_with(&model, &clips, json!({"socket": ["Elbow"]}));
    assert_eq!(path(&document, 0), [[600, 0, 0]]);
    // Two bones of 5 span 6.
    let elbow = numbers(&document["sockets"][0]["matrices"][0]);
    assert_near(&[elbow[3], elbow[7]], &[3.0, 4.0], 1e-5);
}

/// Its first morph target moves it along X, and its second along Y.
pub fn face() -> Model {
    body().morph(&[[[1.0, 0.0, 0.0]; 3], [[0.0, 1.0, 0.0]; 3]]).set("meshes/0/extras/targetNames", ["Smile", "Frown"])
}

#[test]
fn morph_targets_match_by_name_or_else_by_index() {
    let named =
        face().set("meshes/0/extras/targetNames", ["Frown", "Blink"]).clip("weights", "STEP", &[0.0], &[[1.0], [0.5]]);
    assert_eq!(path(&bake_with(&face(), &named, json!({})), 0), [[0, 100, 0]]);

    let without_mesh =
        Model::default().with("nodes", json!({"name": "Body"})).clip("weights", "STEP", &[0.0], &[[1.0], [0.5]]);
    assert_eq!(path(&bake_with(&face(), &without_mesh, json!({})), 0), [[100, 50, 0]]);
}
