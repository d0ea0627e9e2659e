//! `/unpack`, `/pack`, and the field `model`.

use super::{Part, upload};
use crate::support::{EMBER, LAVA, POND, assert_mentions, unzip};

#[test]
fn the_zip_of_unpack_goes_back_through_pack() {
    let unpacked = upload("/unpack", &[Part::file("pond.szs", POND)]);
    assert_mentions(unpacked.headers["content-disposition"].to_str().unwrap(), &["pond.zip"]);
    assert!(unzip(&unpacked.body).contains_key("map/sea.btk.json"));

    let packed = upload("/pack", &[Part::file("pond.zip", &unpacked.body), Part::file("pond.szs", POND)]);
    assert_mentions(packed.headers["content-disposition"].to_str().unwrap(), &["pond.szs"]);
    assert!(packed.body == POND);
}

#[test]
fn pack_warns_and_refuses_as_the_command_does() {
    let pond = Part::file("pond.szs", POND);
    let packed = upload("/pack", &[pond.clone(), Part::file("sea.btk.json", LAVA)]);
    assert_mentions(packed.headers["x-warnings"].to_str().unwrap(), &["missing_material"]);
    upload("/pack", &[pond.clone(), Part::file("lava.btk.json", LAVA)]).assert_problem(400, "no_match", &["`add`"]);
    upload("/pack", &[pond]).assert_problem(400, "wrong_files", &["no file"]);
    upload("/pack", &[Part::file("lava.btk.json", LAVA)]).assert_problem(400, "wrong_files", &["RARC"]);
}

#[test]
fn json_becomes_the_name_that_the_game_loads() {
    let answer = upload("/btk", &[Part::file("sea.btk.json", LAVA)]);
    assert_mentions(answer.headers["content-disposition"].to_str().unwrap(), &["\"sea.btk\""]);
}

#[test]
fn the_field_model_holds_what_to_check_against_or_a_gltf_to_bake() {
    let model = |name: &str, bytes| Part::new(format!(r#"name="model"; filename="{name}""#), bytes);
    let checked = upload("/btk?strict=true", &[Part::file("sea.btk.json", LAVA), model("pond.szs", POND)]);
    checked.assert_problem(422, "strict", &["missing_material"]);
    assert_eq!(upload("/bake", &[model("ember.glb", EMBER)]).status, 200);
    assert_eq!(upload("/bake", &[model("ember.glb", EMBER), Part::file("notes.txt", b"notes")]).status, 200);
}
