//! Outputs of several files.

use std::path::PathBuf;

use serde_json::json;

use super::*;
use crate::support::*;

/// The names of the files that standard error calls left over.
fn named_as_stale(errors: &str) -> Vec<&str> {
    let notes = errors.lines().filter_map(|line| line.split_once(" is left from an earlier bake"));
    notes.map(|(path, _)| path.rsplit(['/', '\\']).next().unwrap()).collect()
}

#[test]
fn a_bundle_is_a_folder_or_a_zip_and_deletes_nothing() {
    let folder = Folder::with(&[("a.glb", &triangle()), ("a_baked/mine.txt", b"")]);
    for words in ["bake a.glb --format vat", "bake a.glb --format vat", "bake a.glb --format vat -o a.zip"] {
        folder.run(words, 0);
    }
    assert_eq!(folder.list("a_baked"), ["a-remap_info.json", "a.glb", "a_vat.exr", "mine.txt"]);
    assert_eq!(unzip(&folder.read("a.zip"))["a_vat.exr"], folder.read("a_baked/a_vat.exr"));
}

#[test]
fn the_files_of_a_clip_that_is_no_longer_baked_are_named_and_no_others() {
    let cases: [(&str, &[&str]); 5] = [
        ("--format pc2", &["Run.pc2"]),
        ("--split", &["Run.json"]),
        ("--split --pretty --format raw", &["Run.frames.bin", "Run.json"]),
        ("--split --format vat", &["Run/Run-remap_info.json", "Run/Run.glb", "Run/Run_vat.exr"]),
        ("--split --format bones", &["Run/Run_bones.exr", "Run/Run_bones.glb", "Run/Run_bones.json"]),
    ];
    for (options, stale) in cases {
        let folder = Folder::with(&[
            ("a.glb", &with_clips(&["Walk", "Run"])),
            ("out/notes.json", br#"{"frames": [1, 2], "files": {}}"#),
            ("out/keyframes.bin", b"mine"),
            ("out/prop.glb", &triangle()),
        ]);
        folder.run("bake out/prop.glb", 0);
        let words = format!("bake a.glb -o out {options}");
        assert!(named_as_stale(&folder.run(&words, 0)).is_empty(), "{options}");
        let files = folder.list("out");

        let errors = folder.run(&format!("{words} --clip Walk --report report.json"), 0);
        let paths: Vec<PathBuf> =
            stale.iter().map(|path| ["out"].into_iter().chain(path.split('/')).collect()).collect();
        let names: Vec<_> = paths.iter().map(|path| path.file_name().unwrap()).collect();
        assert_eq!(named_as_stale(&errors), names);
        assert_eq!(report(&folder)["results"][0]["stale"], json!(paths));
        assert_eq!(folder.list("out"), files);
    }
}

#[test]
fn vat_and_bones_share_a_folder_and_replace_their_own_meshes() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    for format in ["vat", "bones", "vat", "bones"] {
        folder.run(&format!("bake a.glb --fps 1 --format {format}"), 0);
    }
    assert_eq!(folder.list("a_baked").len(), 6);
}

#[test]
fn an_array_that_is_no_longer_asked_for_is_named() {
    let folder = Folder::with(&[("a.glb", &triangle())]);
    folder.run("bake a.glb --format raw --normals", 0);
    assert_eq!(named_as_stale(&folder.run("bake a.glb --format raw", 0)), ["normals.bin"]);
}

#[test]
fn models_that_share_a_folder_are_not_each_others_leftovers() {
    let folder = Folder::with(&[("a.glb", &with_clips(&["Walk"])), ("b.glb", &with_clips(&["Run"]))]);
    for words in ["bake a.glb --format vat -o out", "bake b.glb --format vat -o out", "bake a.glb b.glb --split -o out"]
    {
        assert!(named_as_stale(&folder.run(words, 0)).is_empty(), "{words}");
    }
}
