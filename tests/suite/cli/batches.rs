//! Many inputs, and folders of them.

use serde_json::json;

use super::*;
use crate::support::*;

#[test]
fn a_batch_keeps_the_folders_goes_on_past_a_failure_and_repeats_itself() {
    let with_warning = Model::triangle().set("asset/minVersion", "2.1").glb();
    let folder = Folder::with(&[
        ("in/a.glb", &triangle()),
        ("in/deep/b.GLB", &with_warning),
        ("in/bad.glb", b"glTF"),
        ("in/notes.txt", b""),
        ("in/._a.glb", b""),
        ("c.glb", &triangle()),
    ]);
    let words = "bake in c.glb in/a.glb -o in/out --report report.json";
    assert_mentions(folder.run(words, 1), &["4 inputs: 2 ok, 1 with warnings, 1 failed\n"]);
    assert_eq!(folder.list("in/out"), ["a_baked.json", "c_baked.json", "deep"]);
    assert_eq!(folder.list("in/out/deep"), ["b_baked.json"]);
    assert_eq!(statuses(&folder), ["ok", "failed", "warning", "ok"]);
    let results = &report(&folder)["results"];
    assert_eq!(results[1]["error"]["code"], "broken_file");
    assert_eq!(results[1]["warnings"], json!([]));
    assert_eq!(results[2]["warnings"][0]["code"], "later_version");

    let first_report = folder.read("report.json");
    folder.run(words, 1);
    assert_eq!(folder.read("report.json"), first_report);
}

#[test]
fn a_file_of_clips_alone_is_skipped_in_a_folder_and_fails_by_name() {
    let clips_alone = Model::default().with("nodes", json!({})).slide(&[0.0, 1.0], &[0.0, 1.0]).glb();
    let folder = Folder::with(&[("in/a.glb", &triangle()), ("in/walk.glb", &clips_alone)]);
    assert_mentions(folder.run("bake in -o out --report report.json", 0), &["walk.glb", "nothing to bake"]);
    assert_eq!(statuses(&folder), ["ok", "skipped"]);
    folder.run("bake in/a.glb in/walk.glb -o out", 1);
}

#[test]
fn a_folder_of_btks_goes_each_its_own_way() {
    let folder = Folder::with(&[
        ("in/a.btk", &lava_btk()),
        ("in/b.json", LAVA),
        ("in/package.json", b"{}"),
        ("in/sound.json", br#"{"duration": 3}"#),
    ]);
    folder.run("btk in/a.btk --format frames", 0);
    folder.run("btk in --out out", 0);
    assert_eq!(folder.list("out"), ["a.btk.json", "b.btk"]);
}

#[test]
fn later_runs_skip_an_input_and_its_output_and_keep_the_edits() {
    let folder = Folder::with(&[("in/a.btk", &lava_btk()), ("in/b.json", LAVA)]);
    folder.run("btk in", 0);
    let edited = format!("// slower\n{}", lava_text());
    write(&folder, "in/a.btk.json", &edited);
    write(&folder, "in/b.json", &edited);
    write(&folder, "in/c.btk", lava_btk());

    assert_mentions(folder.run("btk in --report report.json", 0), &["skipped: in", "a.btk.json", "4 skipped"]);
    assert_eq!(statuses(&folder), ["skipped", "skipped", "skipped", "skipped", "ok"]);
    assert_eq!(report(&folder)["skipped"], 4);
    for words in ["btk in", "btk in --force", "btk in --out in", "in"] {
        assert_mentions(folder.run(words, 0), &["6 skipped"]);
    }
    assert_eq!(folder.list("in"), ["a.btk", "a.btk.json", "b.json", "b.json.btk", "c.btk", "c.btk.json"]);
    assert_eq!(folder.read("in/a.btk.json"), edited.as_bytes());
}

#[test]
fn an_input_and_its_output_are_refused_if_both_are_given_by_name() {
    let folder = Folder::with(&[("a.btk", &lava_btk()), ("a.btk.json", LAVA)]);
    assert_mentions(folder.run("a.btk a.btk.json", 1), &["also an input"]);
    assert_eq!(folder.list(""), ["a.btk", "a.btk.json"]);
}

#[test]
fn a_folder_with_nothing_to_convert_fails_and_the_rest_go_on() {
    let folder = Folder::with(&[("none/notes.txt", b""), ("a.glb", &triangle())]);
    assert_mentions(folder.run("bake none a.glb --report report.json", 1), &["none: this folder has nothing"]);
    assert_eq!(statuses(&folder), ["failed", "ok"]);
}

#[cfg(unix)]
#[test]
fn an_unreadable_folder_fails_and_the_rest_go_on() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::support::program::PROGRAM;

    const ROOT: u32 = 0;
    const NOBODY: u32 = 65534;

    let model = triangle();
    let folder =
        Folder::with(&[("in/.trash/x", b""), ("in/a.glb", &model), ("in/locked/b.glb", &model), ("in/z.glb", &model)]);
    let set_mode = |name: &str, mode| std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode));
    set_mode("", 0o777).unwrap();
    set_mode("in/.trash", 0).unwrap();
    set_mode("in/locked", 0).unwrap();

    // Permissions do not stop root, so root runs the program as another user, from a copy that this user can reach.
    let program = folder.path("framekiln");
    assert!(Command::new("cp").arg(PROGRAM).arg(&program).status().unwrap().success());
    let mut command = Command::new(&program);
    if program.metadata().unwrap().uid() == ROOT {
        command.uid(NOBODY).gid(NOBODY);
    }
    command.args(["bake", "in", "-o", "out", "--report", "report.json"]).current_dir(folder.path(""));
    let output = command.output().unwrap();
    set_mode("in/.trash", 0o700).unwrap();
    set_mode("in/locked", 0o700).unwrap();

    assert_mentions(String::from_utf8_lossy(&output.stderr), &["error: in/locked: cannot be searched"]);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(statuses(&folder), ["ok", "failed", "ok"]);
}

#[test]
fn in_a_batch_exclude_and_loop_need_only_match_in_one_model() {
    let folder = Folder::with(&[("in/a.glb", &triangle()), ("in/b.glb", EMBER)]);
    for mistake in ["--exclude Shovle", "--loop Wlak"] {
        assert_mentions(folder.run(&format!("bake in -o out {mistake}"), 1), &["any of the models"]);
    }
    assert_eq!(folder.list(""), ["in"]);

    folder.run("bake in -o out --exclude Shovel --loop Walk", 0);
    assert!(folder.read("out/a_baked.json") == bytes_of(prepare(&triangle(), json!({}))));
    let shaped = json!({"exclude": ["Shovel"], "loop": ["Walk"]});
    assert!(folder.read("out/b_baked.json") == bytes_of(prepare(EMBER, shaped)));
    assert_mentions(folder.run("bake in/a.glb --loop Walk", 1), &["matches no clip"]);
}

#[test]
fn every_model_gets_the_clips_of_a_folder_which_are_never_written_over() {
    let clip = Model::triangle().slide(&[0.0, 1.0], &[0.0, 1.0]).glb();
    let folder = Folder::with(&[
        ("in/a.glb", &triangle()),
        ("in/b.glb", &triangle()),
        ("clips/deep/walk.glb", &clip),
        ("clips/.hidden.glb", b"glTF"),
        ("clips/notes.txt", b""),
    ]);
    folder.run("bake in --clips-from clips --loop walk -o out", 0);
    assert_eq!(parse(&folder.read("out/b_baked.json"))["animationClips"][0]["name"], "walk");
    let errors = folder.run("bake in/a.glb --clips-from clips -o clips/deep/walk.glb --force", 1);
    assert_mentions(errors, &["also an input"]);
    assert_mentions(folder.run("bake in/a.glb --clips-from out", 1), &["finds no glTF"]);
}
