//! An animation's JSON is the user's work.

use super::*;
use crate::support::*;

/// The ways in which an edited file may be saved, sound or broken.
fn edited_files() -> Vec<Vec<u8>> {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let text = lava_text();
    vec![
        text.into(),
        format!("// slower\n{text}").into(),
        format!("```json\n{text}```").into(),
        format!("<<<<<<< HEAD\n{text}").into(),
        text.replacen('{', "{,", 1).into(),
        text.replace('"', "'").into(),
        text[1..].into(),
        utf16(&format!("\u{feff}{text}")),
        utf16(text),
    ]
}

#[test]
fn each_different_text_is_kept_under_the_next_free_number() {
    let folder = Folder::with(&[("a.btk", &lava_btk())]);
    for (index, edited) in edited_files().iter().enumerate() {
        write(&folder, "a.btk.json", edited);
        let backup = format!("a.btk.json.~{}~", index + 1);
        assert_mentions(folder.run("a.btk", 0), &["kept as", &backup]);
        assert_eq!(folder.read(&backup), *edited);
        assert_eq!(parse(&folder.read("a.btk.json"))["duration"], 120);
    }
    assert_eq!(folder.read("a.btk.json.~1~"), LAVA);
}

#[test]
fn no_other_output_replaces_it() {
    let folder = Folder::with(&[("a.btk", &lava_btk()), ("b.glb", &triangle())]);
    for edited in edited_files() {
        write(&folder, "old.json", &edited);
        for words in ["btk a.btk old.json --format frames", "bake b.glb -o old.json", "bake b.glb --report old.json"] {
            assert_mentions(folder.run(words, 1), &["exists and is an animation's JSON"]);
        }
        assert_eq!(folder.read("old.json"), edited);
        write(&folder, "old", &edited);
        assert_mentions(folder.run("btk a.btk old --format btk", 1), &["exists and is an animation's JSON"]);
    }
}

#[test]
fn json_in_a_gzip_or_in_an_unpacked_zip_is_kept_too() {
    let folder = Folder::with(&[("a.btk", &lava_btk()), ("pond.szs", POND), ("b.glb", &triangle())]);
    let edited_zip = zip(&[("map/sea.btk.json", LAVA)]);
    for (words, name, edited) in [("btk a.btk", "a.json.gz", gzip(LAVA)), ("unpack pond.szs", "pond.zip", edited_zip)] {
        write(&folder, name, &edited);
        assert_mentions(folder.run(&format!("bake b.glb -o {name}"), 1), &["this output exists"]);
        assert_mentions(folder.run(&format!("{words} -o {name}"), 0), &["kept as"]);
        assert_eq!(folder.read(&format!("{name}.~1~")), edited);
    }
}

#[test]
fn there_is_no_backup_of_the_same_text_of_sampled_frames_or_under_force() {
    let folder = Folder::with(&[("a.btk", &lava_btk())]);
    folder.run("btk a.btk a.btk.json --format frames --ndigits 2", 0);
    folder.run("btk a.btk a.btk.json --format frames", 0);
    folder.run("a.btk", 0);
    folder.run("a.btk", 0);
    write(&folder, "a.btk.json", LAVA);
    folder.run("--force a.btk", 0);
    assert_ne!(folder.read("a.btk.json"), LAVA);
    assert_eq!(folder.list(""), ["a.btk", "a.btk.json"]);
}

#[test]
fn the_report_names_the_backup() {
    let folder = Folder::with(&[("a.btk", &lava_btk()), ("a.btk.json", LAVA)]);
    folder.run("btk a.btk --report report.json", 0);
    assert_eq!(report(&folder)["results"][0]["backup"], "a.btk.json.~1~");
}

#[test]
fn if_no_backup_can_be_made_the_old_text_stays() {
    let longest_name = "n".repeat(255);
    let folder = Folder::with(&[("a.btk", &lava_btk()), (&longest_name, LAVA)]);
    assert_mentions(folder.run(&format!("btk a.btk {longest_name}"), 1), &["cannot be backed up"]);
    assert_eq!(folder.read(&longest_name), LAVA);
    assert_eq!(folder.list("").len(), 2);
}

#[test]
fn a_batch_passes_over_backups_but_one_alone_is_converted() {
    let folder = Folder::with(&[("in/a.btk.json", LAVA), ("in/a.btk.json.~1~", LAVA)]);
    folder.run("btk in -o out", 0);
    assert_mentions(folder.run("btk in/a.btk.json in/a.btk.json.~1~ -o out", 0), &["it is a backup", "1 skipped"]);
    assert_eq!(folder.list("out"), ["a.btk"]);
    folder.run("btk in/a.btk.json.~1~ restored.btk", 0);
    assert_eq!(folder.read("restored.btk"), lava_btk());
}
