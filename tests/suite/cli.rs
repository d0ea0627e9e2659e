//! The real binary.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::model::Model;
use crate::support::program::Folder;
use crate::support::*;

fn lava_btk() -> Vec<u8> {
    framekiln::btk::Btk::from_json(LAVA).unwrap().0.to_bytes().unwrap()
}

#[test]
fn the_bytes_are_the_librarys_with_any_threads_and_any_simd() {
    let (folder, expected) =
        (Folder::with(&[("a.glb", EMBER)]), bytes_of(prepare(EMBER, json!({"normals": true, "legacy": false}))));
    for (threads, simd) in [(1, "baseline"), (2, "sse4.2"), (3, "avx2"), (8, "best")] {
        let output = folder
            .command(&format!("bake a.glb -o - --normals --legacy=false --threads {threads}"))
            .env("FRAMEKILN_SIMD", simd)
            .output();
        assert!(output.unwrap().stdout == expected, "{threads} threads, {simd}");
    }
}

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
fn dropped_files_go_by_their_content_whatever_their_names() {
    let folder = Folder::with(&[("my 模型.v2.dat", &Model::triangle().glb()), ("лава", &lava_btk()), ("c.txt", LAVA)]);
    folder.run("my␣模型.v2.dat лава c.txt", 0);
    assert_eq!(folder.list(""), ["c.txt", "c.txt.btk", "my 模型.v2.dat", "my 模型.v2_baked.json", "лава", "лава.json"]);
}

#[test]
fn a_dash_is_standard_input_and_output() {
    let folder = Folder::with(&[]);
    let mut child =
        folder.command("btk -").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(LAVA).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, lava_btk());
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
        "btk a b c",
        "bake cut.glb --format pc2 --normals",
    ] {
        folder.run(words, 2);
    }
    assert_eq!((folder.list("").len(), folder.read("out.json")), (2, b"old".into()));
}

#[test]
fn nothing_is_written_over_an_input_or_a_file_like_it() {
    let (model, btk) = (Model::triangle(), lava_btk());
    let files: [(&str, &[u8]); 5] = [
        ("a.glb", &model.glb()),
        ("a.gltf", &model.gltf("a.bin")),
        ("a.bin", &model.binary),
        ("x.btk", &btk),
        ("y.btk", &btk),
    ];
    let folder = Folder::with(&files);
    for (words, cause) in [
        ("bake a.glb -o ./a.glb", "also an input"),
        ("bake a.gltf -o a.bin", "also an input"),
        ("bake a.glb --format vat -o .", "also an input"),
        ("bake a.glb --report a.glb", "also an input"),
        ("bake a.glb -o a.gltf", "like the input"),
        ("btk x.btk y.btk", "like the input"),
        ("bake a.glb a.gltf -o out", "both"),
    ] {
        assert_mentions(folder.run(words, 1), &[cause]);
    }
    assert_refused(
        framekiln::bake_file(folder.path("a.gltf"), folder.path("a.bin"), &Default::default()),
        &["also an input"],
    );
    assert!(folder.list("").len() == 5 && files.iter().all(|(name, bytes)| folder.read(name) == *bytes));
}

#[test]
fn side_files_are_read_only_under_the_models_folder_or_the_root() {
    let model = Model::triangle();
    let textured = Model::triangle().textured(Vec::new(), &[[0.0; 2]; 3]).set("images/0", json!({"uri": "../a.bin"}));
    let files: [(&str, &[u8]); 5] = [
        ("m/up.gltf", &model.gltf("../a.bin")),
        ("m/case.gltf", &model.gltf("SUB\\b.Bin")),
        ("m/image.glb", &textured.glb()),
        ("a.bin", &model.binary),
        ("m/sub/B.bin", &model.binary),
    ];
    let folder = Folder::with(&files);
    folder.run("bake m/case.gltf", 0);
    for name in ["up.gltf", "image.glb"] {
        assert_mentions(folder.run(&format!("bake m/{name}"), 1), &["outside", "--root"]);
        folder.run(&format!("bake m/{name} --root ."), 0);
    }
}

#[test]
fn a_batch_keeps_the_folders_goes_on_past_a_failure_and_repeats_itself() {
    let (plain, warned) = (Model::triangle().glb(), Model::triangle().material(json!({"alphaMode": "BLEND"})).glb());
    let folder = Folder::with(&[
        ("in/a.glb", &plain),
        ("in/deep/b.GLB", &warned),
        ("in/bad.glb", b"glTF"),
        ("in/notes.txt", b""),
        ("in/._a.glb", b""),
        ("c.glb", &plain),
    ]);
    let words = "bake in c.glb in/a.glb -o in/out --report report.json";
    assert_mentions(folder.run(words, 1), &["4 inputs: 2 ok, 1 with warnings, 1 failed"]);
    assert_eq!(
        [folder.list("in/out"), folder.list("in/out/deep")].concat(),
        ["a_baked.json", "c_baked.json", "deep", "b_baked.json"]
    );
    let first = folder.read("report.json");
    let results = &parse(&first)["results"];
    assert_eq!([0, 1, 2, 3].map(|k| results[k]["status"].as_str().unwrap()), ["ok", "failed", "warning", "ok"]);
    assert_eq!([&results[1]["error"]["code"], &results[2]["warnings"][0]["code"]], ["broken_file", "transparency"]);
    folder.run(words, 1);
    assert_eq!(folder.read("report.json"), first);
}

#[test]
fn a_folder_of_btks_goes_each_its_own_way() {
    let folder = Folder::with(&[("in/a.btk", &lava_btk()), ("in/b.json", LAVA), ("in/package.json", b"{}")]);
    folder.run("btk in --out out", 0);
    assert_eq!(folder.list("out"), ["a.btk.json", "b.json.btk"]);
}

#[test]
fn a_bundle_is_a_folder_or_a_zip_and_deletes_nothing() {
    let folder = Folder::with(&[("a.glb", &Model::triangle().glb()), ("a_baked/mine.txt", b"")]);
    for words in ["bake a.glb --format vat", "bake a.glb --format vat", "bake a.glb --format vat -o a.zip"] {
        folder.run(words, 0);
    }
    assert_eq!(folder.list("a_baked"), ["a-remap_info.json", "a.glb", "a_vat.exr", "mine.txt"]);
    assert_eq!(unzip(&folder.read("a.zip"))["a_vat.exr"], folder.read("a_baked/a_vat.exr"));
}

#[test]
fn inspect_prints_tables_or_json_and_completions_know_the_flags() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    assert_mentions(String::from_utf8(folder.output("inspect a.glb")).unwrap(), &["keys/s", "Dodge", "Shovel"]);
    assert_eq!(parse(&folder.output("inspect a.glb --json --clip Run"))["frames"], 13);
    assert_mentions(String::from_utf8(folder.output("completions bash")).unwrap(), &["--face-colors"]);
}

#[test]
fn a_closed_pipe_is_a_message_and_not_a_panic() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    let mut child = folder.command("bake a.glb -o -").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["standard output: cannot be written"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::support::program::{eventually, signal};

    #[test]
    fn ctrl_c_leaves_the_old_output_and_nothing_else() {
        let folder = Folder::with(&[("a.glb", EMBER), ("out.json", b"old")]);
        let mut child = folder
            .command("bake a.glb -o out.json --fps 1000 --normals --threads 1")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| folder.list("").len() == 3);
        signal(&child, "INT");
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!((folder.list("").len(), folder.read("out.json")), (2, b"old".into()));
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_output_and_nothing_else() {
        let folder = Folder::with(&[("a.glb", EMBER), ("out.json", b"old")]);
        let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" bake a.glb -o out.json";
        let output = std::process::Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_framekiln")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert_mentions(String::from_utf8_lossy(&output.stderr), &["out.json: cannot be written"]);
        assert_eq!((output.status.code(), folder.list("").len(), folder.read("out.json")), (Some(1), 2, b"old".into()));
    }

    #[test]
    fn a_link_does_not_lead_a_side_file_out_of_its_folder() {
        let model = Model::triangle();
        let folder = Folder::with(&[("m/a.gltf", &model.gltf("a.bin")), ("secret", &model.binary)]);
        symlink("../secret", folder.path("m/a.bin")).unwrap();
        assert_mentions(folder.run("bake m/a.gltf", 1), &["outside"]);
    }

    #[test]
    fn an_output_keeps_its_link_and_its_mode_and_a_device_is_written_in_place() {
        let folder = Folder::with(&[("a.json", LAVA), ("real", b"old")]);
        std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o600)).unwrap();
        symlink("real", folder.path("link")).unwrap();
        folder.run("btk a.json link", 0);
        assert_eq!(
            (folder.read("real"), folder.path("real").metadata().unwrap().permissions().mode() & 0o777),
            (lava_btk(), 0o600)
        );
        std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o444)).unwrap();
        assert_mentions(folder.run("btk a.json real", 1), &["read-only"]);
        assert_eq!(folder.output("btk a.json /dev/stdout"), lava_btk());
    }
}
