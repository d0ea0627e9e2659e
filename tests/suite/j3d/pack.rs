//! Putting files into an archive.

use serde_json::json;

use super::{binary, entries, pack, scroll, u16_at, u32_at, unpack, unpacked};
use crate::btk::converted;
use crate::support::archive::{rarc, yaz0};
use crate::support::{assert_refused, bytes_of, parse, zip};

fn btk(duration: u16) -> Vec<u8> {
    binary(&scroll("water", duration))
}

fn json_of(duration: u16) -> Vec<u8> {
    scroll("water", duration).to_string().into_bytes()
}

fn stage() -> Vec<u8> {
    rarc(&[("map/sea.btk", &btk(5)), ("map/twin.btk", &btk(5)), ("a.txt", &[1; 40]), ("b.txt", b"b"), ("empty", b"")])
}

fn packed(archive: &[u8], files: &[(&str, &[u8])]) -> Vec<u8> {
    bytes_of(pack(archive, files, json!({})))
}

#[test]
fn without_a_change_the_output_is_the_input() {
    // No writer leaves this byte as it is, so the JSON of this BTK gives other bytes.
    let mut odd = btk(5);
    *odd.last_mut().unwrap() = 7;
    let archive = yaz0(&rarc(&[("odd.btk", &odd), ("packed.btk", &yaz0(&btk(6))), ("a.txt", b"a")]));
    let everything = bytes_of(unpack(&archive, json!({"all": true})));
    assert_eq!(pack(&archive, &[("all.zip", &everything)], json!({})).unwrap().summary(), "nothing changed");
    assert_eq!(packed(&archive, &[("all.zip", &everything)]), archive);
}

#[test]
fn a_member_that_shares_its_bytes_changes_alone() {
    let mut expected = entries(&stage());
    expected.get_mut("sea.btk").unwrap().bytes = btk(9);
    assert_eq!(entries(&packed(&stage(), &[("sea.btk.json", &json_of(9))])), expected);
}

#[test]
fn a_member_with_bytes_of_its_own_gives_up_their_place() {
    assert_eq!(packed(&stage(), &[("a.txt", b"short")]).len(), stage().len() - 32);
    assert_eq!(packed(&stage(), &[("a.txt", &[2; 65])]).len(), stage().len() + 32);
}

#[test]
fn new_bytes_stay_in_the_part_of_memory_that_the_member_was_in() {
    let mut archive = rarc(&[("main", b"m"), ("twin", b"m"), ("aram", b"a"), ("disc", b"d")]);
    archive[0x14..0x1C].copy_from_slice(&[0, 0, 0, 32, 0, 0, 0, 32]);
    let edited =
        bytes_of(pack(&archive, &[("main", b"M"), ("aram", &[b'A'; 33]), ("new", b"N")], json!({"add": true})));
    assert_eq!([u32_at(&edited, 0x14), u32_at(&edited, 0x18)], [96, 64]);
    let data = &edited[0x20 + u32_at(&edited, 0x0C)..];
    assert_eq!(Vec::from_iter(data.iter().copied().step_by(32)), b"mMNAAd");
}

#[test]
fn an_archive_and_a_member_are_compressed_as_they_came() {
    let archive = rarc(&[("packed.btk", &yaz0(&btk(5))), ("plain.btk", &btk(6))]);
    let edited = entries(&packed(&archive, &[("packed.btk", &btk(7)), ("plain.btk", &yaz0(&btk(8)))]));
    assert!(edited["packed.btk"].bytes.starts_with(b"Yaz0"));
    assert_eq!(parse(&converted(&edited["packed.btk"].bytes))["duration"], 7);
    assert_eq!(edited["plain.btk"].bytes, btk(8));

    let edited = packed(&yaz0(&stage()), &[("b.txt", b"new")]);
    assert!(edited.starts_with(b"Yaz0") && edited.len() < stage().len());
    assert_eq!(unpacked(&edited, json!({"all": true}))["b.txt"], b"new");
}

#[test]
fn a_file_finds_its_member_under_any_of_its_usual_names() {
    let expected = packed(&stage(), &[("map/sea.btk", &btk(9))]);
    for name in ["map/sea.btk.json", "MAP\\Sea.BTK.json", "./map/sea.json", "sea.btk.json", "sea.json"] {
        assert_eq!(packed(&stage(), &[(name, &json_of(9))]), expected, "{name}");
    }
    assert_eq!(packed(&stage(), &[("sea.btk.json.btk", &btk(9))]), expected);

    let from_a_mac = zip(&[
        ("stage/map/sea.btk.json", &json_of(9)),
        ("stage/map/sea.btk.json.~1~", &json_of(1)),
        ("stage/map/sea.btk.json.bak", &json_of(2)),
        ("stage/.DS_Store", b"?"),
        ("stage/Thumbs.db", b"?"),
        ("__MACOSX/stage/map/._sea.btk.json", b"?"),
    ]);
    assert_eq!(packed(&stage(), &[("stage.zip", &from_a_mac)]), expected);

    let backup = zip(&[("map/sea.btk.json", &json_of(1))]);
    assert_eq!(packed(&stage(), &[("map/sea.btk.json", &json_of(9)), (".backup/stage.zip", &backup)]), expected);
}

#[test]
fn a_file_that_is_not_clearly_one_members_is_refused() {
    let refusal = |files: &[(&str, &[u8])]| pack(&stage(), files, json!({}));
    assert_refused(refusal(&[("see.btk.json", &json_of(9))]), &["no member \"see.btk\"", "\"map/sea.btk\"", "`add`"]);
    assert_refused(refusal(&[("sky/sea.btk", &btk(9))]), &["no member \"sky/sea.btk\"", "\"map/sea.btk\""]);
    assert_refused(refusal(&[("sea.btk", &btk(5)), ("sea.btk.json", &json_of(9))]), &["same member"]);
    assert_refused(refusal(&[("sea.btk.json~", &json_of(9))]), &["no file"]);
    assert_refused(pack(&stage(), &[("../up", b"x")], json!({"add": true})), &["`..`"]);

    let twice = rarc(&[("sea.btk", &btk(1)), ("map/sea.btk", &btk(2))]);
    assert_refused(pack(&twice, &[("sea.btk", &btk(9))], json!({})), &["several members", "\"map/sea.btk\""]);
}

#[test]
fn a_broken_file_or_one_of_another_kind_never_replaces_an_animation() {
    let refusal = |name, bytes: &[u8]| pack(&stage(), &[(name, bytes)], json!({}));
    assert_refused(refusal("sea.btk.json", b"// mine\n{}"), &["sea.btk.json", "no comments"]);
    assert_refused(refusal("sea.btk.json", b""), &["sea.btk.json", "cut off"]);
    assert_refused(refusal("sea.btk", &btk(9)[..100]), &["sea.btk", "cut off"]);
    assert_refused(refusal("sea.btk", b"\x89PNG"), &["PNG", "is a BTK"]);
    assert_refused(refusal("sea.btk.json", br#"{"type": "bva", "duration": 1, "shapes": []}"#), &["BVA", "is a BTK"]);
}

#[test]
fn adding_changes_no_id_and_makes_the_folders() {
    let compressed = yaz0(b"abc");
    let files: [(&str, &[u8]); 3] =
        [("mat", b"x"), ("Map/lake.btk.json", &json_of(9)), ("new/deep/z.szs", &compressed)];
    let edited = bytes_of(pack(&stage(), &files, json!({"add": true})));
    let mut after = entries(&edited);
    let added = ["lake.btk", "mat", "z.szs"].map(|name| after.remove(name).unwrap());
    assert_eq!(after, entries(&stage()));

    let first_free = u16_at(&stage(), 0x38);
    assert_eq!(added.each_ref().map(|entry| entry.id - first_free), [0, 1, 2]);
    assert_eq!(u16_at(&edited, 0x38), first_free + 3);
    assert_eq!(added.each_ref().map(|entry| entry.flags), [0x11, 0x11, 0x95]);
    assert_eq!(added[1].hash, 0x056C);
    assert_eq!(edited[0x3A], 0, "the ids are no longer the indices");
    let paths = unpacked(&edited, json!({"all": true}));
    assert!(["mat", "map/lake.btk.json", "new/deep/z.szs"].iter().all(|path| paths.contains_key(*path)));

    assert_refused(pack(&stage(), &[("a.txt/b", b"x")], json!({"add": true})), &["\"a.txt\" is a file"]);
    assert_refused(pack(&stage(), &[("map", b"x")], json!({"add": true})), &["has a folder"]);
}
