//! `/preview`.

use serde_json::{Value, json};

use super::{Part, upload};
use crate::support::{EMBER, POND, bake, frames, numbers, parse};

fn preview(query: &str, name: &str, file: &[u8]) -> Value {
    parse(&upload(&format!("/preview?{query}"), &[Part::file(name, file)]).body)
}

#[test]
fn a_clip_is_shown_as_the_whole_bake_has_it_even_when_it_is_simplified() {
    let baked = bake(EMBER, json!({"max_faces": 300, "fps": 5}));
    let shown = preview("max_faces=300&fps=5&shown=1", "ember.glb", EMBER);
    let first_frame = baked["animationClips"][1]["startFrame"].as_u64().unwrap() as usize;
    let expected: Vec<f64> =
        frames(&baked)[first_frame + 2].as_flattened().iter().map(|&number| number.into()).collect();
    assert_eq!(numbers(&shown["model"]["frames"][2]), expected);
}

#[test]
fn all_the_clips_and_nodes_can_be_chosen_from_whichever_are_chosen() {
    let shown = preview("clip=Run&exclude=Shovel&format=vat&scale=1", "ember.glb", EMBER);
    assert_eq!(shown["inspection"]["clips"].as_array().unwrap().len(), 1);
    assert_eq!(shown["model"]["choices"]["clips"].as_array().unwrap().len(), 5);
    assert_eq!(shown["model"]["choices"]["nodes"].as_array().unwrap().len(), 4);
    assert_eq!(shown["model"]["outputName"], "ember_baked.zip");
    assert_eq!(preview("shown=5", "ember.glb", EMBER)["option"], "shown");
}

#[test]
fn an_archive_gives_the_json_of_the_animation_that_is_shown() {
    let json = preview("shown=2", "pond.szs", POND)["json"].as_str().unwrap().to_owned();
    assert_eq!(parse(json.as_bytes())["type"], "bck");
}
