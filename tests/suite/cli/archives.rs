//! `unpack` and `pack`, and the names of animations' outputs.

use super::{report, write};
use crate::support::archive::rarc;
use crate::support::program::Folder;
use crate::support::{LAVA, POND, assert_mentions, parse};

const SEA: &str = "pond/map/sea.btk.json";

fn unpacked_pond() -> Folder {
    let folder = Folder::with(&[("pond.szs", POND)]);
    folder.run("pond.szs", 0);
    folder
}

fn edit_sea(folder: &Folder) -> String {
    let text = String::from_utf8(folder.read(SEA)).unwrap().replace("\"duration\": 240", "\"duration\": 200");
    write(folder, SEA, &text);
    text
}

#[test]
fn an_archive_is_unpacked_beside_itself_and_packed_again_and_again() {
    let folder = unpacked_pond();
    assert_mentions(folder.run("pack pond.szs pond -o build/", 0), &["nothing changed"]);
    assert_eq!(folder.read("build/pond.szs"), POND);

    edit_sea(&folder);
    assert_mentions(folder.run("pack pond.szs pond -o build/pond.szs", 0), &["1 member replaced"]);
    folder.run("unpack build/pond.szs --member sea.btk -o check", 0);
    assert_eq!(parse(&folder.read("check/map/sea.btk.json"))["duration"], 200);
}

#[test]
fn a_second_unpack_keeps_what_was_edited_and_pack_passes_that_over() {
    let folder = unpacked_pond();
    folder.run("unpack pond.szs --all", 0);
    let edited = edit_sea(&folder);
    write(&folder, "pond/about.txt", "mine");
    folder.run("unpack pond.szs --all --report report.json", 0);
    assert_eq!(folder.read(&format!("{SEA}.~1~")), edited.as_bytes());
    assert_eq!(folder.read("pond/about.txt.~1~"), b"mine");
    assert_eq!(report(&folder)["results"][0]["backups"].as_array().unwrap().len(), 2);
    assert_mentions(folder.run("pack pond.szs pond -o out.szs", 0), &["nothing changed"]);
}

#[test]
fn pack_replaces_neither_its_archive_nor_one_of_its_files() {
    let folder = unpacked_pond();
    for out in ["pond.szs", SEA] {
        assert_mentions(folder.run(&format!("pack pond.szs pond --force -o {out}"), 1), &["also an input"]);
    }
    assert_mentions(folder.run("pack pond pond.szs -o out.szs", 2), &["give the archive first"]);
    assert_mentions(folder.run("btk pond.szs", 1), &["RARC archive", "`unpack`"]);
}

#[test]
fn the_folders_of_a_loose_file_tell_members_of_one_name_apart() {
    let archive = rarc(&[("a/x.txt", b"a"), ("b/x.txt", b"b")]);
    let folder = Folder::with(&[("in.arc", &archive), ("mod/b/x.txt", b"new"), ("x.txt", b"new")]);
    assert_eq!(folder.output("pack in.arc mod/b/x.txt -o -"), rarc(&[("a/x.txt", b"a"), ("b/x.txt", b"new")]));
    assert_mentions(folder.run("pack in.arc x.txt -o out.arc", 1), &["several members"]);
}

#[test]
fn a_folder_of_archives_gives_a_folder_for_each_that_has_animations() {
    let folder = Folder::with(&[("game/stages/pond.szs", POND), ("game/text.arc", &rarc(&[("a.txt", b"a")]))]);
    assert_mentions(folder.run("unpack game -o out", 0), &["1 ok", "1 skipped"]);
    assert_eq!(folder.list("out/stages/pond/map"), ["sea.brk.json", "sea.btk.json"]);
}

#[test]
fn into_a_folder_json_becomes_the_name_that_the_game_loads() {
    let folder = unpacked_pond();
    folder.run("btk pond -o out", 0);
    assert_eq!(folder.list("out/frog"), ["frog.bck", "frog.bpk", "frog.btp", "frog.bva"]);
    assert_eq!(folder.list("out/map"), ["sea.brk", "sea.btk"]);
    // Beside its JSON, that name would be the original's.
    folder.run("pond/map/sea.brk.json out/frog/frog.bva", 0);
    assert!(folder.path("pond/map/sea.brk.json.brk").exists() && folder.path("out/frog/frog.bva.json").exists());
}

#[test]
fn with_speed_the_outputs_name_gives_its_form() {
    let folder = Folder::with(&[("lava.btk.json", LAVA)]);
    folder.run("btk lava.btk.json lava.btk", 0);
    for _ in 0..2 {
        folder.run("btk lava.btk --speed 2 -o fast.btk", 0);
        folder.run("btk lava.btk.json --speed 2 -o fast.json", 0);
    }
    assert_eq!(parse(&folder.output("btk fast.btk -"))["duration"], 60);
    assert_eq!(parse(&folder.read("fast.json"))["duration"], 60);
    assert_mentions(folder.run("btk lava.btk fast.btk --speed 2", 1), &["like the input"]);
}

#[test]
fn inspect_lists_members_and_checks_against_a_model_in_an_archive() {
    let folder = Folder::with(&[("pond.szs", POND), ("sea.btk.json", LAVA)]);
    assert_mentions(
        String::from_utf8(folder.output("inspect pond.szs")).unwrap(),
        &["in Yaz0", "9 members", "map/sea.bmd"],
    );
    let checked = folder.output("inspect sea.btk.json --model pond.szs");
    assert_mentions(String::from_utf8(checked).unwrap(), &["map/sea.bmd has no material \"lava_flow\""]);
}
