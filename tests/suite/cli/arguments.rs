//! What can be typed, and the exit codes.

use serde_json::json;

use super::*;
use crate::support::*;

#[test]
fn the_flags_of_gltfextract_and_btk_conv_work_as_they_are() {
    let folder = Folder::with(&[("a.glb", EMBER), ("b.btk", &lava_btk())]);
    folder.run("--in a.glb --out out.json --fps 2 --target 99 --pretty", 0);
    assert!(folder.read("out.json") == bytes_of(prepare(EMBER, json!({"fps": 2, "target": 99, "pretty": true}))));
    folder.run("btk --ndigits -1 b.btk", 0);
    folder.run("btk b.btk.json again --ndigits 6", 0);
    assert_eq!(folder.read("again"), lava_btk());
}

#[test]
fn a_flags_value_is_never_taken_for_a_subcommand_or_a_file() {
    let model = with_clips(&["help"]);
    for (words, output) in [
        ("--threads 1 a.glb", "a_baked.json"),
        ("--threads=1 --max-output 1GiB a.glb", "a_baked.json"),
        ("--force a.glb", "a_baked.json"),
        ("--threads 1 -- a.glb", "a_baked.json"),
        ("--threads 1 bake a.glb", "a_baked.json"),
        ("--force bake a.glb", "a_baked.json"),
        ("--in a.glb --clip help", "a_baked.json"),
        ("--in a.glb --out bake", "bake"),
        ("--pretty -ia.glb -o serve", "serve"),
        ("--ndigits -1 b.json --report inspect -o -", "inspect"),
    ] {
        let folder = Folder::with(&[("a.glb", &model), ("b.json", LAVA)]);
        folder.run(words, 0);
        assert!(folder.path(output).is_file(), "{words}");
    }
}

#[test]
fn help_and_the_version_need_no_subcommand() {
    let folder = Folder::with(&[]);
    for (words, expected) in [
        ("--help", "Commands:"),
        ("--threads 1 -h", "Commands:"),
        ("help bake", "--fps"),
        ("--in a.glb --help", "--fps"),
        ("a.glb --help", "--force"),
        ("--version", env!("CARGO_PKG_VERSION")),
    ] {
        assert_mentions(String::from_utf8(folder.output(words)).unwrap(), &[expected]);
    }
}

#[test]
fn a_refusal_exits_1_and_leaves_the_old_output_and_wrong_usage_exits_2() {
    let folder = Folder::with(&[("cut.glb", &EMBER[..999]), ("out.json", b"old")]);
    assert_mentions(folder.run("bake cut.glb -o out.json", 1), &["error: cut.glb: the file is cut off"]);
    assert_mentions(folder.run("gone.glb", 1), &["gone.glb"]);
    for words in [
        "bake",
        "bake cut.glb --fps -1",
        "bake cut.glb --fsp 3",
        "bak",
        "--threads 1 bak",
        "cut.glb inspect",
        "btk a b c",
        "bake cut.glb --format pc2 --normals",
    ] {
        folder.run(words, 2);
    }
    assert_eq!(folder.list(""), ["cut.glb", "out.json"]);
    assert_eq!(folder.read("out.json"), b"old");
}

#[test]
fn many_inputs_refuse_an_out_that_names_a_file() {
    let folder = Folder::with(&[("a.glb", &triangle()), ("b.glb", &triangle()), ("notes", b""), ("old.json/x", b"")]);
    for out in ["both.json", "both.ZIP", "both.btk", "both.glb", "notes"] {
        assert_mentions(folder.run(&format!("bake a.glb b.glb --out {out}"), 2), &[out, "need a folder"]);
    }
    assert_eq!(folder.list(""), ["a.glb", "b.glb", "notes", "old.json"]);
    for out in ["out.v2", "new.json/", "old.json"] {
        folder.run(&format!("bake a.glb b.glb --out {out}"), 0);
        assert!(folder.path(out).join("b_baked.json").is_file(), "{out}");
    }
}

#[test]
fn inspect_prints_tables_or_json_and_completions_know_the_flags() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    assert_mentions(String::from_utf8(folder.output("inspect a.glb")).unwrap(), &["keys/s", "Dodge", "Shovel"]);
    assert_eq!(parse(&folder.output("inspect a.glb --json --clip Run"))["frames"], 13);
    assert_mentions(String::from_utf8(folder.output("completions bash")).unwrap(), &["--face-colors"]);
}

#[test]
fn bidirectional_controls_reach_neither_the_terminal_nor_a_file_name() {
    let folder = Folder::with(&[("a\u{202e}b.glb", &with_clips(&["c\u{2066}d\u{2028}e\u{61c}"]))]);
    assert_mentions(folder.run("bake a\u{202e}b.glb --split", 0), &["a\\u{202e}b.glb -> a_b_baked"]);
    assert_eq!(folder.list("a_b_baked"), ["c_d_e_.json"]);
    let tables = String::from_utf8(folder.output("inspect a\u{202e}b.glb")).unwrap();
    assert_mentions(tables, &["c\\u{2066}d\\u{2028}e\\u{61c}"]);
    assert_mentions(folder.run("inspect a.glb b\u{202e}.glb", 2), &["b\\u{202e}.glb"]);
}
