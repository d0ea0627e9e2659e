//! The bytes of the binary form.

use framekiln::Limit;
use serde_json::json;

use super::{animation_with, convert, converted, file_with, json_with, round_trip};
use crate::support::{assert_past_limit, assert_refused};

// Positions in the file that `neutral_file` gives.
const BLOCK_START: usize = 0x20;
const BLOCK_SIZE: usize = 0x24;
const AXIS_RECORD_COUNT: usize = 0x2C;
const SCALE_POOL_SIZE: usize = 0x2E;
const TABLE_OFFSETS: usize = 0x34;
const POST_SCALE_POOL_SIZE: usize = 0x56;
const NAME_ENTRY: usize = 0xC0;
const NAME: usize = 0xC4;
const SCALE_POOL: usize = 0xD8;
const FILE_LENGTH: usize = 0x100;

/// One neutral animation of `mat`, laid out from the format's description. `ending` follows its last pool, at 0xE4.
fn neutral_file(block_size: u32, ending: &[u8]) -> Vec<u8> {
    let table_offsets = [0x60_u32, 0x98, 0x9C, 0xA8, 0xAC, 0xB8, 0xBC, 0xC0];
    let parts: &[&[u8]] = &[
        b"J3D1btk1",
        b"\0\0\x01\0", // The file's length.
        b"\0\0\0\x01", // One block.
        b"SVR1",
        &[0xFF; 12],
        b"TTK1",
        &block_size.to_be_bytes(),
        b"\x02\x01\0\x3c",           // The loop mode, the angle scale and the duration.
        b"\0\x03\0\x01\0\x01\0\x01", // Three axis records, and one value in each pool.
        &table_offsets.map(u32::to_be_bytes).concat(),
        &[0; 0x2C],                     // No post-matrix set, and the basic matrix.
        &b"\0\x01\0\0\0\x01".repeat(9), // Nine constants, each at the start of its pool.
        b"Th",
        b"\0\0Th",                            // The material's id.
        b"\0\x01\xff\xff\x05\x6c\0\x08mat\0", // The name table.
        b"\0Thi",                             // The slot.
        &0.5_f32.to_be_bytes().repeat(3),     // The centre.
        &1_f32.to_be_bytes(),                 // The scale pool.
        b"\0\0Th",                            // The rotation pool.
        &0_f32.to_be_bytes(),                 // The translation pool.
        ending,
    ];
    parts.concat()
}

/// The neutral file as btk-conv ends it.
fn plain() -> Vec<u8> {
    neutral_file(0xE0, b"This is padding data to alig")
}

fn patch(file: &mut [u8], position: usize, bytes: &[u8]) {
    file[position..position + bytes.len()].copy_from_slice(bytes);
}

fn patched(position: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = plain();
    patch(&mut file, position, bytes);
    file
}

#[test]
fn each_layout_ends_the_file_its_own_way() {
    assert_eq!(converted(&file_with(json!({}))), plain());

    let mut ending = b"\0\0\xff\xff\xab\0\xcd".to_vec();
    ending.resize(28, 0);
    let nintendo = neutral_file(0xC8, &ending);
    assert_eq!(converted(&file_with(json!({"layout": "nintendo", "padding": "ab00cd"}))), nintendo);
    assert_eq!(round_trip(&nintendo), nintendo);
}

#[test]
fn a_nintendo_block_overruns_a_file_that_ends_with_its_pool() {
    // The name grows the file by 28 bytes, to end on a multiple of 32.
    let json = json_with(json!({"layout": "nintendo", "padding": "ff"}), json!({"material_name": "m".repeat(31)}));
    let file = converted(&json);
    assert_eq!(file.len(), FILE_LENGTH);
    assert_eq!(file[BLOCK_SIZE..][..4], 0xE4_u32.to_be_bytes());
    assert_eq!(round_trip(&file), file);
}

/// An animation whose `scale_v` is the end of its `scale_u`, at a place that btk-conv's search misses.
fn animation_with_a_missed_match(key_count: i32) -> serde_json::Value {
    let mut scale_u = vec![[-1, 2, 2, 0], [0, 0, 0, 5]];
    scale_u.extend((1..key_count).map(|frame| [frame, 1, 1, 1]));
    json!({"material_name": "mat", "scale_u": scale_u, "scale_v": scale_u[1..]})
}

#[test]
fn only_the_set_whose_pool_would_overflow_shares_more_than_btk_conv() {
    let file = converted(&file_with(json!({
        "animations": [animation_with_a_missed_match(10_000)],
        "post_animations": [animation_with_a_missed_match(2)],
    })));
    // A key has four values. The main set stores only `scale_u`, and the post-matrix set both tracks.
    assert_eq!(file[SCALE_POOL_SIZE..][..2], (4 * 10_001_u16).to_be_bytes());
    assert_eq!(file[POST_SCALE_POOL_SIZE..][..2], (4 * (3 + 2_u16)).to_be_bytes());
}

#[test]
fn a_name_is_shift_jis_and_hashed_with_signed_bytes() {
    let file = converted(&animation_with(json!({"material_name": "水"})));
    assert_eq!(file[NAME_ENTRY..][..7], [0xFE, 0x35, 0, 8, 0x90, 0x85, 0]);
}

#[test]
fn a_name_that_shift_jis_would_change_keeps_its_bytes() {
    // 87 90 reads as ≒, which is written as 81 E0; FF is no character at all.
    for name in [b"\x87\x90a", b"a\xffb"] {
        let file = round_trip(&patched(NAME, name));
        assert_eq!(&file[NAME..][..3], name);
    }
}

/// `bytes` as groups of Yaz0 literals.
fn literal_groups(bytes: &[u8]) -> Vec<u8> {
    bytes.chunks(8).flat_map(|group| [&[0xFF], group].concat()).collect()
}

#[test]
fn yaz0_is_unpacked() {
    let file = plain();
    let parts: &[&[u8]] = &[
        b"Yaz0\0\0\x01\0\0\0\0\0\0\0\0\0",
        &literal_groups(&file[..16]),
        // The twelve FF bytes at 0x14 are one literal and a copy of eleven from one back.
        b"\xfbSVR1\xff\x90\x00TT",
        &literal_groups(&file[34..]),
    ];
    let packed = parts.concat();
    assert_eq!(round_trip(&packed), file);
    assert_refused(convert(&packed[..100]), &["Yaz0", "cut off"]);
}

#[test]
fn yaz0_cannot_claim_unbounded_memory() {
    assert_past_limit(convert(b"Yaz0\xff\xff\xff\xff\0\0\0\0\0\0\0\0"), Limit::Decoded, &[]);
}

#[test]
fn other_files_are_refused_as_what_they_are() {
    let kinds = [("J3D1bca1", "of another type"), ("J3D2bmd3", "a J3D model"), ("RARC", "RARC")];
    for (magic, name) in kinds {
        assert_refused(convert(&patched(0, magic.as_bytes())), &[name]);
    }
}

#[test]
fn a_nan_is_refused_with_its_place() {
    let file = patched(SCALE_POOL, &f32::NAN.to_be_bytes());
    assert_refused(convert(&file), &["animations[0].scale_u", "NaN"]);
}

#[test]
fn a_file_that_is_cut_off_anywhere_after_its_magic_is_refused() {
    let file = plain();
    for length in 8..file.len() {
        assert_refused(convert(&file[..length]), &["cut off"]);
    }
}

#[test]
fn tracks_that_share_keys_cannot_claim_unbounded_memory() {
    const ANIMATIONS: u16 = 2000;
    const KEYS: u16 = 16_000;
    const BYTES_PER_KEY: usize = 16;

    // Every track is the same keys. They and the other tables are one run of zeros, and the names are absent.
    let mut file = patched(AXIS_RECORD_COUNT, &(3 * ANIMATIONS).to_be_bytes());
    let descriptors = (file.len() - BLOCK_START) as u32;
    let descriptor = [KEYS, 0, 1].map(u16::to_be_bytes).concat();
    file.extend(descriptor.repeat(9 * usize::from(ANIMATIONS)));
    let zeros = (file.len() - BLOCK_START) as u32;
    file.resize(file.len() + usize::from(KEYS) * BYTES_PER_KEY, 0);
    let offsets = [descriptors, zeros, 0, zeros, zeros, zeros, zeros, zeros];
    patch(&mut file, TABLE_OFFSETS, &offsets.map(u32::to_be_bytes).concat());

    assert_past_limit(convert(&file), Limit::Decoded, &["keys"]);
}
