//! How an input's kind and its side files are found.

use serde_json::json;

use super::*;
use crate::support::*;

#[test]
fn dropped_files_go_by_their_content_whatever_their_names() {
    let folder = Folder::with(&[("my 模型.v2.dat", &triangle()), ("лава", &lava_btk()), ("c.txt", LAVA)]);
    folder.run("my␣模型.v2.dat лава c.txt", 0);
    assert_eq!(folder.list(""), ["c.txt", "c.txt.btk", "my 模型.v2.dat", "my 模型.v2_baked.json", "лава", "лава.json"]);
}

#[test]
fn side_files_are_read_only_under_the_models_folder_or_the_root() {
    let model = Model::triangle();
    let textured = Model::triangle().textured(Vec::new(), &[[0.0; 2]; 3]).set("images/0", json!({"uri": "../a.bin"}));
    let folder = Folder::with(&[
        ("m/up.gltf", &model.gltf("../a.bin")),
        ("m/case.gltf", &model.gltf("SUB\\b.Bin")),
        ("m/image.glb", &textured.glb()),
        ("a.bin", &model.binary),
        ("m/sub/B.bin", &model.binary),
    ]);
    folder.run("bake m/case.gltf", 0);
    for name in ["up.gltf", "image.glb"] {
        assert_mentions(folder.run(&format!("bake m/{name}"), 1), &["outside", "--root"]);
        folder.run(&format!("bake m/{name} --root ."), 0);
    }
}

#[test]
fn a_model_is_found_among_files_that_only_resemble_inputs() {
    let model = triangle();
    let files: [(&str, &[u8]); 5] = [
        ("a.glb", &model),
        ("info.json", br#"{"duration": 3.5, "animations": ["Walk"], "loop_mode": "pingpong"}"#),
        ("level.json", br#"{"scene": "intro", "nodes": []}"#),
        ("stage.szs", &yaz0(b"RARC and its files")),
        ("notes.json", b"{}"),
    ];
    let expected = bytes_of(prepare(&model, json!({})));
    assert_eq!(bytes_of(prepare_files(&files, json!({}))), expected);
    let folder = Folder::with(&[("in/a.zip", &zip(&files))]);
    folder.run("bake in -o out", 0);
    assert_eq!(folder.read("out/a_baked.json"), expected);
}

#[test]
fn a_model_beside_a_real_btk_is_still_ambiguous() {
    for btk in [LAVA, &yaz0(&lava_btk())] {
        let archive = zip(&[("a.glb", &triangle()), ("b", btk), ("info.json", br#"{"duration": 1}"#)]);
        assert_refused(prepare(&archive, json!({})), &["more than one", "\"a.glb\", \"b\";"]);
    }
}

/// These files are sparse, and far too large for a test that read them to end.
#[cfg(unix)]
mod huge_files {
    use super::*;

    const HUGE_BYTES: u64 = 1 << 40;

    fn write_huge(folder: &Folder, name: &str, start: &[u8]) {
        write(folder, name, start);
        std::fs::File::options().write(true).open(folder.path(name)).unwrap().set_len(HUGE_BYTES).unwrap();
    }

    #[test]
    fn one_that_is_given_is_refused_from_its_head() {
        let folder = Folder::with(&[]);
        let starts: [(&[u8], &str); 5] = [
            (b"BLENDER", "a Blender project"),
            (b"anything", "an unknown kind"),
            (&yaz0(b"RARC and its files"), "a RARC archive"),
            (b"PK\x03\x04", "the zip cannot be read"),
            (b"{\"log\": [", "the JSON"),
        ];
        for (start, cause) in starts {
            write_huge(&folder, "huge", start);
            for words in ["bake huge", "btk huge", "inspect huge", "huge"] {
                assert_mentions(folder.run(words, 1), &["error: huge: ", cause]);
            }
        }
    }

    #[test]
    fn a_batch_reads_only_the_heads_of_those_in_its_folders() {
        let folder = Folder::with(&[("in/a.glb", &triangle()), ("in/b.btk", &lava_btk())]);
        write_huge(&folder, "in/log.json", b"{\"duration\": 3, \"log\": [");
        write_huge(&folder, "in/video.zip", b"PK\x03\x04");
        assert_mentions(folder.run("in", 0), &["2 inputs: 2 ok"]);
    }
}
