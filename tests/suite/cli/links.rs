//! Symbolic links among the inputs and the outputs.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::*;

fn link(folder: &Folder, name: &str, target: &str) {
    std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
}

#[test]
fn a_link_does_not_lead_a_side_file_out_of_its_folder() {
    let model = Model::triangle();
    let folder = Folder::with(&[("m/a.gltf", &model.gltf("a.bin")), ("secret", &model.binary)]);
    link(&folder, "m/a.bin", "../secret");
    assert_mentions(folder.run("bake m/a.gltf", 1), &["outside"]);
}

#[test]
fn an_output_keeps_its_link_and_its_mode() {
    let folder = Folder::with(&[("a.json", LAVA), ("real", b"old")]);
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o600)).unwrap();
    link(&folder, "link", "real");
    folder.run("btk a.json link", 0);
    assert_eq!(folder.read("real"), lava_btk());
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_chain_of_dangling_links_is_followed_and_a_loop_is_refused() {
    let folder = Folder::with(&[("a.json", LAVA), ("sub/notes.txt", b"")]);
    link(&folder, "first", "sub/second");
    link(&folder, "sub/second", "new/real.btk");
    folder.run("btk a.json first", 0);
    assert_eq!(folder.read("sub/new/real.btk"), lava_btk());
    assert!(folder.path("first").is_symlink() && folder.path("sub/second").is_symlink());

    link(&folder, "loop", "loop");
    assert_mentions(folder.run("btk a.json loop", 1), &["loop: cannot be written"]);
    assert!(folder.path("loop").is_symlink());
}

#[test]
fn a_dangling_link_may_stand_for_the_output_folder() {
    let folder = Folder::with(&[("in/a.glb", &triangle())]);
    link(&folder, "out", "build/baked");
    folder.run("bake in -o out --format pc2", 0);
    assert!(folder.path("build/baked/a_baked/mesh.obj").is_file());
}

#[test]
fn the_rules_for_outputs_hold_through_links() {
    let folder = Folder::with(&[("a.btk", &lava_btk()), ("b.btk", &lava_btk()), ("real/a.json", LAVA)]);
    link(&folder, "a.btk.json", "real/a.json");
    assert_mentions(folder.run("btk a.btk a.btk.json --format frames", 1), &["an animation's JSON"]);
    folder.run("a.btk", 0);
    assert_eq!(folder.read("real/a.json.~1~"), LAVA);

    std::fs::remove_file(folder.path("real/a.json")).unwrap();
    link(&folder, "b.btk.json", "real/a.json");
    assert_mentions(folder.run("a.btk b.btk", 1), &["both"]);
}

#[test]
fn linked_folders_are_searched_once_and_loops_are_named() {
    let model = triangle();
    let folder = Folder::with(&[("in/real/a.glb", &model), ("elsewhere/b.glb", &model), ("outside.glb", &model)]);
    link(&folder, "in/alias", "real");
    link(&folder, "in/linked", "../elsewhere");
    link(&folder, "in/linked_again", "../elsewhere");
    link(&folder, "in/up", "..");
    link(&folder, "elsewhere/back", "../in");
    let errors = folder.run("bake in -o out", 0);
    assert_mentions(&errors, &["2 ok", "4 skipped"]);
    for name in ["alias", "linked_again", "up", "linked/back"] {
        assert_mentions(&errors, &[&format!("skipped: in/{name}: it is a link")]);
    }
    assert_eq!(folder.list("out"), ["linked", "real"]);
    assert_eq!(folder.list("out/linked"), ["b_baked.json"]);
}
