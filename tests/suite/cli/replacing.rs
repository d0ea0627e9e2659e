//! Which existing files an output may replace.

use serde_json::json;

use super::*;
use crate::support::*;

/// A folder with a model, a BTK and an animation's JSON.
fn with_inputs() -> Folder {
    Folder::with(&[("a.glb", &triangle()), ("b.btk", &lava_btk()), ("c.json", LAVA)])
}

#[track_caller]
fn assert_kept(folder: &Folder, words: &str, output: &str) {
    let before = folder.read(output);
    assert_mentions(folder.run(words, 1), &["this output exists", "--force"]);
    assert!(folder.read(output) == before, "{words}");
}

#[test]
fn nothing_is_written_over_an_input_or_a_file_like_it() {
    let model = Model::triangle();
    let btk = lava_btk();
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
        ("bake a.gltf -o - --report a.bin", "also an input"),
        ("bake a.glb a.gltf -o out", "both"),
    ] {
        assert_mentions(folder.run(words, 1), &[cause]);
        assert_mentions(folder.run(&format!("{words} --force"), 1), &[cause]);
    }
    assert_kept(&folder, "bake a.glb -o a.gltf", "a.gltf");
    for words in ["btk x.btk y.btk", "btk x.btk y.btk --format btk"] {
        assert_mentions(folder.run(words, 1), &["like the input"]);
    }
    let baked = framekiln::bake_file(folder.path("a.gltf"), folder.path("a.bin"), &Default::default());
    assert_refused(baked, &["also an input"]);
    assert_eq!(folder.list("").len(), files.len());
    assert!(files.iter().all(|(name, bytes)| folder.read(name) == *bytes));
}

#[test]
fn no_output_replaces_a_file_of_another_kind_unless_forced() {
    let late_gltf = format!(r#"{{"images": [{{"uri": "{}"}}], "asset": {{}}}}"#, "A".repeat(100_000));
    let frames = bytes_of(crate::btk::convert_with(LAVA, json!({"format": "frames"})));
    let existing_files: [&[u8]; 18] = [
        br#"{"name": "my-game", "version": "1.0.0"}"#,
        br#"{"frames": [1, 2], "files": {}}"#,
        &zip(&[("readme.txt", b"mine")]),
        &zip(&[("a.json", &bytes_of(prepare(&triangle(), json!({})))), ("readme.txt", b"mine")]),
        &gzip(b"any content"),
        &gzip(&[b"the header of a tar", &frames[..]].concat()),
        &yaz0(b"RARC and its files"),
        b"RARC....",
        b"Yay0....",
        b"J3D2bmd3",
        b"J3D1brk1",
        b"J3D1bpk1",
        b"Kaydara FBX Binary",
        b"BLENDER-v400",
        b"\x89PNG\r\n",
        b"\x1f\x8b\x08",
        EMBER,
        late_gltf.as_bytes(),
    ];
    let folder = with_inputs();
    for existing in existing_files {
        for words in [
            "btk c.json old.zip",
            "btk b.btk old.zip",
            "btk b.btk old.zip --format gltf",
            "btk b.btk old.zip --format frames",
            "bake a.glb -o old.zip",
            "bake a.glb -o old.zip --format raw",
            "bake a.glb --report old.zip",
        ] {
            write(&folder, "old.zip", existing);
            assert_kept(&folder, words, "old.zip");
            folder.run(&format!("{words} --force"), 0);
            assert!(folder.read("old.zip") != existing, "{words}");
        }
    }
}

#[test]
fn dropped_files_and_the_library_keep_to_the_same_rule() {
    let folder = with_inputs();
    write(&folder, "a_baked.json", LAVA);
    let baked = framekiln::bake_file(folder.path("a.glb"), folder.path("a_baked.json"), &Default::default());
    assert_refused(baked, &["an animation's JSON", "remove it first"]);
    assert_kept(&folder, "a.glb", "a_baked.json");
    folder.run("--force a.glb", 0);
    assert_eq!(folder.read("a_baked.json"), bytes_of(prepare(&triangle(), json!({}))));
}

#[test]
fn every_output_replaces_its_earlier_self_and_gets_no_backup() {
    let folder = with_inputs();
    write(&folder, "pond.szs", POND);
    write(&folder, "d.glb", with_clips(&["Walk", "Run"]));
    write(&folder, "empty.json", r#"{"duration": 5, "animations": []}"#);
    write(&folder, "long.json", r#"{"duration": 20000, "animations": [{"material_name": "m"}]}"#);
    for words in [
        "bake d.glb -o out --report report.json",
        "bake d.glb -o split --split",
        "bake d.glb -o raw --format raw --normals",
        "bake d.glb -o vat --format vat",
        "bake d.glb -o pc2 --format pc2",
        "bake d.glb -o out.zip --format pc2",
        "bake d.glb -o out.zip --format raw --split --normals",
        "bake d.glb -o out.zip --format vat --split",
        "bake d.glb -o out.zip --format bones",
        "bake d.glb -o out.zip --split --pretty",
        "bake d.glb -o bones --format bones --split",
        "bake d.glb -o out.json.gz --report report.json.gz",
        "bake d.glb -o out.png",
        "bake d.glb -o out.gif.gz",
        "bake d.glb -o walk.pc2",
        "unpack pond.szs -o pond.zip",
        "unpack pond.szs --all --member about.txt -o about.zip",
        "pack pond.szs a.glb --add -o new.szs",
        "pack pond.szs a.glb --add -o new.szs.gz",
        "btk c.json -o tidy.json",
        "btk c.json out.btk.gz",
        "btk b.btk b.json.gz",
        "btk c.json b.btk",
        "btk b.btk -o copy.btk",
        "btk b.btk",
        "btk b.btk --format btk",
        "btk c.json frames.json --format frames",
        "btk empty.json frames.json --format frames",
        "btk long.json frames.json --format frames",
        "btk c.json preview.glb --format gltf",
        "btk empty.json preview.glb --format gltf",
    ] {
        folder.run(words, 0);
        let after_first_run = folder.list("");
        assert!(!folder.run(words, 0).contains("note:"), "{words}");
        assert_eq!(folder.list(""), after_first_run, "{words}");
    }
}

#[test]
fn a_btk_replaces_a_compressed_btk_an_empty_file_or_an_unknown_one() {
    let folder = with_inputs();
    for existing in [&yaz0(&lava_btk())[..], b"", b"old"] {
        write(&folder, "old", existing);
        folder.run("btk c.json old", 0);
        assert_eq!(folder.read("old"), lava_btk());
    }
}

#[test]
fn an_earlier_array_is_replaced_whatever_bytes_it_starts_with() {
    let folder = with_inputs();
    folder.run("bake a.glb --format raw -o raw", 0);
    let frames = folder.read("raw/frames.bin");
    for start in [&b"{\0"[..], b"<\x01", b"#\x02", b"\x1f\x8b", b"\xff\xd8\xff\xff"] {
        write(&folder, "raw/frames.bin", start);
        folder.run("bake a.glb --format raw -o raw", 0);
        assert_eq!(folder.read("raw/frames.bin"), frames);
    }
}

#[test]
fn a_name_that_was_not_typed_replaces_no_file_of_another_program() {
    let cache = [&b"POINTCACHE2\0"[..], &[1; 20]].concat();
    let cases: [(&str, &str, &[u8]); 10] = [
        ("--format pc2", "mesh.obj", b"o mesh\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("--format pc2", "Walk.pc2", &cache),
        ("--split", "Walk.json", br#"{"speed": 2}"#),
        ("--split", "Walk.json", b"my notes"),
        ("--format raw", "frames.bin", &[1; 12]),
        ("--format raw --split", "Walk.frames.bin", &[1; 12]),
        ("--format vat", "a_vat.exr", b"\x76\x2f\x31\x01"),
        ("--format vat", "a-remap_info.json", br#"{"os-remap": {"Frames": 9}, "animations": {}}"#),
        ("--format bones", "a_bones.json", br#"{"joints": ["hips"]}"#),
        ("", "a_baked.json", b"my notes"),
    ];
    for (options, name, content) in cases {
        let output = format!("out/{name}");
        let folder = Folder::with(&[("a.glb", &with_clips(&["Walk"])), (&output, content)]);
        let words = format!("bake a.glb -o out {options}");
        assert_kept(&folder, &words, &output);
        assert_eq!(folder.list("out"), [name]);
        write(&folder, &output, "");
        folder.run(&words, 0);
    }
}

#[test]
fn a_texture_and_its_json_are_known_by_the_mesh_or_by_the_json() {
    let folder = with_inputs();
    let words = "bake a.glb --format vat -o vat";
    folder.run(words, 0);
    // The first release's JSON had only the keys that OpenVAT's has.
    write(&folder, "vat/a-remap_info.json", r#"{"os-remap": {}, "animations": {}}"#);
    folder.run(words, 0);
    std::fs::remove_file(folder.path("vat/a.glb")).unwrap();
    folder.run(words, 0);
}

#[test]
fn an_archive_replaces_only_one_that_has_all_the_paths_of_the_input() {
    let input = archive::rarc(&[("a.txt", b"a"), ("map/b.txt", b"b")]);
    let folder = Folder::with(&[("in.arc", &input), ("empty.arc", &archive::rarc(&[])), ("a.txt", b"new")]);
    for other in [POND, &archive::rarc(&[("a.txt", b"a")]), &input[..70]] {
        write(&folder, "out.arc", other);
        assert_kept(&folder, "pack in.arc a.txt -o out.arc", "out.arc");
    }
    write(&folder, "out.arc", POND);
    assert_kept(&folder, "pack empty.arc a.txt --add -o out.arc", "out.arc");

    write(&folder, "out.arc", yaz0(&archive::rarc(&[("a.txt", b"old"), ("map/b.txt", b""), ("added.txt", b"")])));
    folder.run("pack in.arc a.txt -o out.arc", 0);
    assert_eq!(folder.read("out.arc"), archive::rarc(&[("a.txt", b"new"), ("map/b.txt", b"b")]));
}

#[test]
fn a_flagged_output_of_the_inputs_kind_is_kept_if_it_differs() {
    let folder = with_inputs();
    write(&folder, "other.btk", crate::btk::converted(br#"{"duration": 5, "animations": []}"#));
    assert_kept(&folder, "btk b.btk -o other.btk", "other.btk");
}

#[test]
fn a_model_is_not_replaced_by_a_glb_that_is_an_output() {
    let folder = with_inputs();
    folder.run("bake a.glb --format vat -o vat", 0);
    let other_generator = Model::triangle().attribute("TEXCOORD_1", &[[0.0; 2]; 3]).set("asset/generator", "Blender");
    for model in [EMBER, &triangle(), &other_generator.glb(), &EMBER[..99]] {
        write(&folder, "vat/a.glb", model);
        write(&folder, "vat/a_vat.exr", "old");
        assert_kept(&folder, "bake a.glb --format vat -o vat", "vat/a.glb");
        assert_kept(&folder, "btk b.btk vat/a.glb --format gltf", "vat/a.glb");
        assert_eq!(folder.read("vat/a_vat.exr"), b"old");
    }
}

#[test]
fn a_path_through_a_missing_folder_hides_no_file_from_the_checks() {
    let folder = with_inputs();
    folder.run("bake a.glb -o missing/../a.glb", 1);
    assert_eq!(folder.read("a.glb"), triangle());
}

#[test]
fn a_report_is_not_one_of_the_outputs() {
    let folder = with_inputs();
    for words in ["bake a.glb --report a_baked.json", "bake a.glb --format raw -o raw --report raw/model.json"] {
        assert_mentions(folder.run(words, 1), &["both \"--report\" and \"a.glb\""]);
    }
}

#[test]
fn a_read_only_output_is_refused_even_if_forced() {
    let folder = Folder::with(&[("a.btk", &lava_btk()), ("old", b"old")]);
    let mut permissions = folder.path("old").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("old"), permissions).unwrap();
    for words in ["btk a.btk old", "btk a.btk old --force"] {
        assert_mentions(folder.run(words, 1), &["read-only"]);
    }
    assert_eq!(folder.list(""), ["a.btk", "old"]);
}
