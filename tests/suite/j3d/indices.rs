//! The Zelda games fetch a member by the index of its entry, and by its name in lower case.

use std::collections::BTreeMap;

use serde_json::json;

use super::{codes, pack, u16_at, u32_at, unpacked};
use crate::support::archive::rarc;
use crate::support::{assert_mentions, assert_refused, bytes_of};

/// Laid out as The Wind Waker's archives are: a root without files, and a folder for each type.
fn zelda() -> Vec<u8> {
    rarc(&[("bck/a", b"a"), ("bck/b", b"b"), ("bdl/c", b"c"), ("tex/d", b"d")])
}

fn table(archive: &[u8]) -> Vec<&[u8]> {
    archive[0x20 + u32_at(archive, 0x2C)..].chunks(20).take(u32_at(archive, 0x28)).collect()
}

fn is_file(entry: &[u8]) -> bool {
    entry[4] & 0x01 != 0
}

/// The index of each file's entry, by its id.
fn indices(archive: &[u8]) -> BTreeMap<u16, usize> {
    let files = table(archive).into_iter().enumerate().filter(|(_, entry)| is_file(entry));
    files.map(|(index, entry)| (u16_at(entry, 0), index)).collect()
}

/// The ids of the files of `before` that have another index in `after`.
fn moved(before: &[u8], after: &[u8]) -> Vec<u16> {
    let after = indices(after);
    indices(before).into_iter().filter(|(id, index)| after[id] != *index).map(|(id, _)| id).collect()
}

fn adding(archive: &[u8], paths: &[&str], strict: bool) -> framekiln::Result<framekiln::Prepared> {
    let files = Vec::from_iter(paths.iter().map(|&path| (path, path.as_bytes())));
    pack(archive, &files, json!({"add": true, "strict": strict}))
}

#[test]
fn adding_keeps_every_index_where_a_folder_is_new_or_has_room() {
    let cases: [&[&str]; 5] =
        [&["btk/new"], &["./new"], &["tex/new", "tex/sub/new"], &["bck/x", "bck/y"], &["bck/x", "btk/y", "tex/z"]];
    for paths in cases {
        let edited = bytes_of(adding(&zelda(), paths, true));
        assert!(moved(&zelda(), &edited).is_empty(), "{paths:?}");
        let members = unpacked(&edited, json!({"all": true}));
        assert_eq!(members.len(), 4 + paths.len());
        assert!(paths.iter().all(|path| members[path.trim_start_matches("./")] == path.as_bytes()), "{paths:?}");

        // The Wind Waker passes over a folder whose first entry is no file.
        let old_folders = edited[0x40..].chunks(16).skip(1).take(3);
        assert!(old_folders.into_iter().all(|node| is_file(table(&edited)[u32_at(node, 0xC)])), "{paths:?}");

        let packed_again = bytes_of(pack(&edited, &[("bdl/c", b"changed")], json!({})));
        assert_eq!(indices(&packed_again), indices(&edited), "{paths:?}");
    }
}

#[test]
fn a_folder_without_room_moves_alone_and_gives_a_warning() {
    let edited = bytes_of(adding(&zelda(), &["bdl/new"], false));
    // The root has five entries and `bck` four, and an id here is the index that the entry had.
    assert_eq!(moved(&zelda(), &edited), [9]);
    assert_eq!(codes(adding(&zelda(), &["bdl/new"], false)), ["moved_members"]);
    assert_refused(adding(&zelda(), &["bdl/new"], true), &["1 member", "\"bdl/c\"", "by index"]);
}

#[test]
fn an_added_name_is_lowered_unless_the_archive_has_capitals() {
    let lowered = adding(&zelda(), &["BTK/Lava.bin"], true).unwrap();
    assert_mentions(&lowered.notes()[0], &["lower case", "\"btk/lava.bin\""]);
    assert!(unpacked(&bytes_of(Ok(lowered)), json!({"all": true})).contains_key("btk/lava.bin"));

    let kept = adding(&rarc(&[("Mario.bin", b"m")]), &["Lava.bin"], true).unwrap();
    assert!(kept.notes().is_empty());
    assert!(unpacked(&bytes_of(Ok(kept)), json!({"all": true})).contains_key("Lava.bin"));
}
