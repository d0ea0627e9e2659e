//! The bytes of the binary form.

use framekiln::Limit;
use serde_json::json;

use super::*;
use crate::support::*;

/// One neutral animation, laid out by hand, up to the end of its last pool at 0xE4.
fn neutral_file(block_size: u32, ending: &[u8]) -> Vec<u8> {
    let offsets = [0x60_u32, 0x98, 0x9C, 0xA8, 0xAC, 0xB8, 0xBC, 0xC0].map(u32::to_be_bytes).concat();
    let block =
        [&b"TTK1"[..], &block_size.to_be_bytes(), b"\x02\x01\0\x3c\0\x03\0\x01\0\x01\0\x01", &offsets, &[0; 0x2C]]
            .concat();
    let tables = [
        &b"\0\x01\0\0\0\x01".repeat(9)[..],
        b"Th\0\0Th",
        b"\0\x01\xff\xff\x05\x6c\0\x08mat\0",
        b"\0Thi",
        &b"\x3f\0\0\0".repeat(3),
    ]
    .concat();
    [&b"J3D1btk1\0\0\x01\0\0\0\0\x01SVR1"[..], &[0xFF; 12], &block, &tables, b"\x3f\x80\0\0\0\0Th\0\0\0\0", ending]
        .concat()
}

fn plain() -> Vec<u8> {
    neutral_file(0xE0, b"This is padding data to alig")
}

fn patched(at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = plain();
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

fn round_trip(file: &[u8]) -> Vec<u8> {
    bytes_of(convert(&bytes_of(convert(file, json!({}))), json!({})))
}

#[test]
fn each_layout_ends_the_file_its_own_way() {
    assert_eq!(bytes_of(convert(&typed(json!({}), json!({})), json!({}))), plain());
    let nintendo = neutral_file(0xC8, &[&b"\0\0\xff\xff\xab\0\xcd"[..], &[0; 21]].concat());
    assert_eq!(
        bytes_of(convert(&typed(json!({"layout": "nintendo", "padding": "ab00cd"}), json!({})), json!({}))),
        nintendo
    );
    assert_eq!(round_trip(&nintendo), nintendo);
}

#[test]
fn a_nintendo_block_overruns_a_file_that_ends_with_its_pool() {
    // The name grows the file by 28 bytes, to end on a multiple of 32.
    let file = bytes_of(convert(
        &typed(json!({"layout": "nintendo", "padding": "ff"}), json!({"material_name": "m".repeat(31)})),
        json!({}),
    ));
    assert_eq!((file.len(), &file[0x24..0x28]), (0x100, &[0, 0, 0, 0xE4][..]));
    assert_eq!(round_trip(&file), file);
}

#[test]
fn a_name_is_shift_jis_and_hashed_with_signed_bytes() {
    let file = bytes_of(convert(&typed(json!({}), json!({"material_name": "水"})), json!({})));
    assert_eq!(file[0xC0..0xC7], [0xFE, 0x35, 0, 8, 0x90, 0x85, 0]);
}

#[test]
fn a_name_that_shift_jis_would_change_keeps_its_bytes() {
    // 87 90 reads as ≒, which is written as 81 E0; FF is no character at all.
    for name in [b"\x87\x90a", b"a\xffb"] {
        assert_eq!(round_trip(&patched(0xC4, name))[0xC4..0xC7], name[..]);
    }
}

#[test]
fn yaz0_is_unpacked() {
    let file = plain();
    let literals = |bytes: &[u8]| bytes.chunks(8).flat_map(|eight| [&[0xFF], eight].concat()).collect::<Vec<_>>();
    // The twelve FF bytes at 0x14 are one literal and a copy of eleven from one back.
    let packed = [
        &b"Yaz0\0\0\x01\0\0\0\0\0\0\0\0\0"[..],
        &literals(&file[..16]),
        b"\xfbSVR1\xff\x90\x00TT",
        &literals(&file[34..]),
    ]
    .concat();
    assert_eq!(round_trip(&packed), file);
    assert_refused(convert(&packed[..100], json!({})), &["Yaz0", "cut off"]);
    assert_past_limit(convert(b"Yaz0\xff\xff\xff\xff\0\0\0\0\0\0\0\0", json!({})), Limit::Decoded, &[]);
}

#[test]
fn other_files_are_refused_as_what_they_are() {
    for (start, what) in
        [("J3D1bck1", "BCK"), ("J3D1brk1", "BRK"), ("J3D1btp1", "BTP"), ("J3D2bmd3", "BMD"), ("RARC", "RARC")]
    {
        assert_refused(convert(&patched(0, start.as_bytes()), json!({})), &[what]);
    }
    assert_refused(convert(&patched(0xD8, b"\x7f\xc0"), json!({})), &["animations[0].scale_u", "NaN"]);
    (8..0x100).for_each(|length| assert_refused(convert(&plain()[..length], json!({})), &["cut off"]));
}

#[test]
fn tracks_that_share_keys_cannot_claim_unbounded_memory() {
    // Each of 2,000 animations has nine tracks of the same 16,000 keys. The names are absent.
    let mut file = patched(0x2C, &6000_u16.to_be_bytes());
    let (tracks, zeros) = (0xE0_u32, 0xE0 + 54 * 2000);
    file[0x34..0x54]
        .copy_from_slice(&[tracks, zeros, 0, zeros, zeros, zeros, zeros, zeros].map(u32::to_be_bytes).concat());
    file.extend([16_000_u16, 0, 1].map(u16::to_be_bytes).concat().repeat(9 * 2000));
    file.resize(file.len() + 256_000, 0);
    assert_past_limit(convert(&file, json!({})), Limit::Decoded, &["keys"]);
}
