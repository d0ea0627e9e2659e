//! Makes the sample archive: a pond with one animation of each type.
//!
//! `cargo run --example make_pond [PATH]` writes it, by default to `samples/pond.szs`.

mod archive;
mod model;

use std::error::Error;

use framekiln::{Budget, NamedFile, PackOptions, Source};
use serde_json::{Value, json};

use model::Model;

fn main() -> Result<(), Box<dyn Error>> {
    let sea =
        Model { materials: &[("water", &[0, 1]), ("foam", &[0])], textures: &["waves", "foam"], joints: &["sea"] };
    let frog = Model {
        materials: &[("skin", &[]), ("eyes", &[]), ("crown", &[])],
        textures: &["skin", "eyes_open", "eyes_shut"],
        joints: &["body", "head"],
    };
    let with_models = archive::rarc(&[
        ("about.txt", b"A sample of framekiln. Its models have names and slots, but nothing to draw.\n"),
        ("map/sea.bmd", &sea.to_bytes()),
        ("frog/frog.bmd", &frog.to_bytes()),
    ]);

    let budget = Budget::default();
    let mut source = Source::from_bytes("pond.szs", archive::yaz0(&with_models), &budget)?;
    let to_file = |(name, json): (&str, Value)| NamedFile { name: name.into(), bytes: json.to_string().into() };
    source.add_replacements_from_files(animations().map(to_file).into(), &budget)?;
    let packed = framekiln::pack(&source, &PackOptions { add: true, strict: true }, &budget)?;
    let path = std::env::args().nth(1).unwrap_or("samples/pond.szs".into());
    Ok(packed.save(path.as_ref())?)
}

fn animations() -> [(&'static str, Value); 6] {
    let waves = json!({"duration": 240, "animations": [
        {"material_name": "water", "translation_u": [[0, 0], [240, 1]]},
        {"material_name": "water", "material_texture_index": 1, "translation_v": [[0, 0, 0], [120, 0.25, 0], [240, 0, 0]]},
        {"material_name": "foam", "rotation_w": [[0, -180], [240, 180]]},
    ]});
    let dusk = json!({"type": "brk", "duration": 240, "register_colors": [{
        "material_name": "water",
        "red": [[0, 20, 0], [120, 230, 0], [240, 20, 0]],
        "green": [[0, 130, 0], [120, 110, 0], [240, 130, 0]],
        "blue": [[0, 220, 0], [120, 90, 0], [240, 220, 0]],
    }]});
    let blush = json!({"type": "bpk", "duration": 60, "material_colors": [
        {"material_name": "skin", "red": [[0, 60, 0], [30, 200, 0], [60, 60, 0]], "green": 170, "blue": 70},
    ]});
    let blink = json!({"type": "btp", "duration": 90, "texture_swaps": [
        {"material_name": "eyes", "texture_index": [[0, 1], [80, 2], [86, 1]]},
    ]});
    let crowning = json!({"type": "bva", "duration": 60, "shapes": [{}, {}, {"visible": [[0, 0], [30, 1]]}]});
    let hop = json!({"type": "bck", "duration": 40, "joints": [
        {"translation_y": [[0, 0, 4], [20, 40, 0], [40, 0, -4]]},
        {"translation_y": 12, "rotation_x": [[0, 0, 0], [20, -25, 0], [40, 0, 0]]},
    ]});
    [
        ("map/sea.btk", waves),
        ("map/sea.brk", dusk),
        ("frog/frog.bpk", blush),
        ("frog/frog.btp", blink),
        ("frog/frog.bva", crowning),
        ("frog/frog.bck", hop),
    ]
}
