//! Taking members out of an archive.

use framekiln::{Budget, Limit, Limits, UnpackOptions};
use serde_json::json;

use super::{binary, codes, pack, scroll, source, u32_at, unpack, unpacked};
use crate::support::archive::{rarc, yaz0};
use crate::support::{assert_past_limit, assert_refused, bytes_of, parse, zip};

fn stage() -> Vec<u8> {
    let sea = binary(&scroll("water", 5));
    rarc(&[("map/sea.btk", &sea), ("map/sky.btk", &yaz0(&sea)), ("notes.txt", b"hello"), ("empty.bck", b"\0")])
}

fn paths(archive: &[u8], options: serde_json::Value) -> Vec<String> {
    unpacked(archive, options).into_keys().collect()
}

#[test]
fn animations_are_told_by_their_content_and_become_json() {
    for archive in [stage(), yaz0(&stage())] {
        let files = unpacked(&archive, json!({}));
        assert_eq!(Vec::from_iter(files.keys()), ["map/sea.btk.json", "map/sky.btk.json"]);
        assert_eq!(parse(&files["map/sky.btk.json"])["duration"], 5);
    }
    let all = unpacked(&stage(), json!({"all": true}));
    assert_eq!(all["notes.txt"], b"hello");
    assert_eq!(all["empty.bck"], b"\0");
}

#[test]
fn a_pattern_is_a_path_a_name_or_a_glob() {
    for pattern in ["map/sea.btk", "sea.btk", "se*", "*/sea.*"] {
        assert_eq!(paths(&stage(), json!({"member": [pattern]})), ["map/sea.btk.json"]);
    }
    assert_refused(unpack(&stage(), json!({"member": ["map/see.btk"]})), &["matches no member", "\"map/sea.btk\""]);
    assert_refused(unpack(&stage(), json!({"member": ["notes.txt"]})), &["no animation", "`all`"]);
}

#[test]
fn hostile_names_stay_inside_the_folder_and_find_their_members_again() {
    let names =
        ["..\\..\\up", "a//etc/passwd", "a/../../up", "CON", "Same", "same", ".hidden", "old~", "\u{1b}[2J", ""];
    let contents: Vec<[u8; 1]> = (0..names.len() as u8).map(|index| [index]).collect();
    let members: Vec<(&str, &[u8])> = names.into_iter().zip(contents.iter().map(|bytes| bytes.as_slice())).collect();
    let archive = rarc(&members);
    let files = unpacked(&archive, json!({"all": true}));
    assert_eq!(files.len(), names.len());
    for (path, content) in &files {
        let is_plain = |segment: &str| !segment.is_empty() && !segment.starts_with('.') && segment != "CON";
        assert!(path.split('/').all(is_plain) && !path.contains(['\\', '\u{1b}']), "{path:?}");

        let edited = [content.as_slice(), b"edited"].concat();
        let packed = bytes_of(pack(&archive, &[("all.zip", &zip(&[(path, &edited)]))], json!({})));
        let mut expected = files.clone();
        expected.insert(path.clone(), edited);
        assert_eq!(unpacked(&packed, json!({"all": true})), expected);
    }
}

#[test]
fn a_broken_animation_is_named_and_the_others_are_taken() {
    let sea = binary(&scroll("water", 5));
    let archive = rarc(&[("cut.btk", &sea[..100]), ("sea.btk", &sea)]);
    assert_eq!(codes(unpack(&archive, json!({}))), ["broken_member"]);
    assert_eq!(paths(&archive, json!({"all": true})), ["cut.btk", "sea.btk.json"]);
    assert_refused(unpack(&archive, json!({"strict": true})), &["cut.btk", "cut off"]);
}

#[test]
fn an_archive_within_an_archive_is_never_opened() {
    let mut nested = stage();
    for _ in 0..20 {
        nested = rarc(&[("a.arc", &nested), ("b.arc", &nested), ("sea.btk", &binary(&scroll("water", 5)))]);
    }
    // It claims 4 GiB, and starts as an archive does.
    let bomb = b"Yaz0\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\0\xFFRARC\0\0\0\0";
    let archive = rarc(&[("bomb.szs", bomb), ("deep.arc", &nested), ("sea.btk", &binary(&scroll("water", 5)))]);
    let budget = Budget::new(Limits { max_decoded: 1 << 20, ..Limits::default() });
    let prepared = framekiln::unpack(&source("stage.arc", &archive), &UnpackOptions::default(), &budget);
    assert_eq!(codes(prepared), ["nested_archive", "nested_archive"]);
    assert_past_limit(unpack(bomb, json!({})), Limit::Decoded, &["Yaz0"]);
}

#[test]
fn members_that_share_their_bytes_count_against_the_limits_each() {
    let long = binary(&json!({"type": "bva", "duration": 1, "shapes": vec![json!({}); 500]}));
    let names: Vec<String> = (0..300).map(|index| format!("{index}.bva")).collect();
    let archive = rarc(&Vec::from_iter(names.iter().map(|name| (name.as_str(), long.as_slice()))));
    let budget = Budget::new(Limits { max_decoded: 4 << 20, ..Limits::default() });
    let refusal = framekiln::unpack(&source("stage.arc", &archive), &UnpackOptions::default(), &budget);
    assert_past_limit(refusal, Limit::Decoded, &[".bva"]);
}

#[test]
fn a_damaged_archive_is_refused_with_the_cause() {
    let archive = stage();
    assert_refused(unpack(&archive[..archive.len() - 64], json!({})), &["cut off"]);
    assert_refused(unpack(b"\x89PNG", json!({})), &["PNG", "not a RARC archive"]);

    // The root's third entry is the folder `map`. It is pointed at the root.
    let mut with_loop = archive.clone();
    with_loop[0x20 + u32_at(&archive, 0x2C) + 2 * 20 + 8..][..4].fill(0);
    assert_refused(unpack(&with_loop, json!({})), &["map", "inside itself"]);
}
