//! The bytes of each type, put together by hand.

use serde_json::{Value, json};

use super::{binary, frames, through_binary, u16_at, u32_at};
use crate::btk::{convert, converted};
use crate::support::{assert_refused, parse};

const PADDING: &[u8] = b"This is padding data to alignment";

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u16).to_be_bytes()).collect()
}

fn offsets(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// A file of one block, from the parts that follow the block's tag and size.
fn file(magic: &str, filler: &str, tag: &str, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let size = body.len() as u32 + 8;
    let mut file = [b"J3D1", magic.as_bytes(), &offsets(&[size + 0x20, 1]), filler.as_bytes()].concat();
    file.resize(0x20, 0xFF);
    [&file, tag.as_bytes(), &offsets(&[size]), &body].concat()
}

/// The table of the one name `mat`, whose hash is 0x056C.
fn names() -> Vec<u8> {
    [&words(&[1, -1, 0x056C, 8]), b"mat\0".as_slice()].concat()
}

#[track_caller]
fn assert_both_ways(json: &Value, bytes: &[u8]) {
    assert_eq!(binary(json), bytes);
    assert_eq!(converted(&converted(bytes)), bytes);
}

#[test]
fn a_brk_has_an_empty_name_table_and_no_offsets_for_the_list_that_it_lacks() {
    let json = json!({"type": "brk", "duration": 10, "constant_colors": [
        {"material_name": "mat", "color_index": 2, "red": [[0, 5, 1, 2], [10, 25, 3, 4]], "green": 7},
    ]});
    let expected = file(
        "brk1",
        "SVR1",
        "TRK1",
        &[
            &[2, 0xFF],
            &words(&[10, 0, 1, 0, 0, 0, 0, 8, 1, 1, 1]),
            &offsets(&[0, 0x60, 0, 0x98, 0x9C, 0xA0, 0, 0, 0, 0, 0x7C, 0x8C, 0x90, 0x94]),
            &PADDING[..8],
            &words(&[2, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1]),
            &[2, 0xFF, 0xFF, 0xFF],
            &words(&[0, 5, 1, 2, 10, 25, 3, 4]),
            b"\0\x07Th\0\0Th\0\xFFTh",
            b"\0\0Th",
            &words(&[0, -1]),
            &names(),
            &PADDING[..20],
        ],
    );
    assert_both_ways(&json, &expected);
}

#[test]
fn a_bpk_has_its_duration_two_bytes_later_than_the_others() {
    let json =
        json!({"type": "bpk", "loop_mode": 0, "duration": 9, "material_colors": [{"material_name": "mat", "blue": 3}]});
    let expected = file(
        "bpk1",
        "SVR1",
        "PAK1",
        &[
            &[0, 0xFF, 0xFF, 0xFF],
            &words(&[9, 1, 1, 1, 1, 1]),
            &offsets(&[0x40, 0x68, 0x6C, 0x58, 0x5C, 0x60, 0x64]),
            &PADDING[..12],
            &words(&[1, 0, 1]).repeat(4),
            b"\0\0Th\0\0Th\0\x03Th\0\xFFTh",
            b"\0\0Th",
            &names(),
            &PADDING[..8],
        ],
    );
    assert_both_ways(&json, &expected);
}

#[test]
fn a_btp_has_a_value_for_each_frame_and_keeps_its_material_ids() {
    let json = json!({"type": "btp", "duration": 3, "texture_swaps": [
        {"material_name": "mat", "material_id": 9, "texture_slot": 1, "texture_index": [[0, 4], [2, 300], [3, 300]]},
    ]});
    let expected = file(
        "btp1",
        "",
        "TPT1",
        &[
            &[2, 0xFF],
            &words(&[3, 1, 4]),
            &offsets(&[0x20, 0x28, 0x30, 0x34]),
            &words(&[4, 0]),
            &[1, 0xFF, 0xFF, 0xFF],
            &words(&[4, 4, 300, 300]),
            b"\0\x09Th",
            &names(),
        ],
    );
    assert_both_ways(&json, &expected);
    assert_eq!(parse(&converted(&expected))["texture_swaps"], json["texture_swaps"]);
}

#[test]
fn a_bva_shares_values_and_is_padded_twice() {
    let json = json!({"type": "bva", "duration": 2, "shapes": [{"visible": [[0, false], [2, true]]}, {}]});
    let expected = file(
        "bva1",
        "",
        "VAF1",
        &[
            &[2, 0xFF],
            &words(&[2, 2, 3]),
            &offsets(&[0x20, 0x28]),
            &PADDING[..8],
            &words(&[3, 0, 1, 2]),
            b"\0\0\x01T",
            &PADDING[..20],
        ],
    );
    assert_both_ways(&json, &expected);
}

fn one_joint() -> Value {
    json!({"type": "bck", "duration": 4, "joints": [{"rotation_y": [[0, 0, 0], [4, 90, 0]], "translation_z": 2}]})
}

#[test]
fn a_bck_goes_axis_by_axis_and_its_pools_start_with_their_neutral_values() {
    let expected = file(
        "bck1",
        "",
        "ANK1",
        &[
            &[2, 0],
            &words(&[4, 1, 1, 7, 2]),
            &offsets(&[0x40, 0x80, 0xA0, 0xC0]),
            &PADDING[..28],
            &words(&[1, 0, 0, 1, 0, 0, 1, 0, 0]),
            &words(&[1, 0, 0, 2, 1, 0, 1, 0, 0]),
            &words(&[1, 0, 0, 1, 0, 0, 1, 1, 0]),
            &PADDING[..10],
            &1_f32.to_be_bytes(),
            &PADDING[..28],
            &words(&[0, 0, 0, 0, 4, 16384, 0]),
            &PADDING[..18],
            &[0_f32.to_be_bytes(), 2_f32.to_be_bytes()].concat(),
            &PADDING[..24],
        ],
    );
    assert_both_ways(&one_joint(), &expected);
}

#[test]
fn sounds_follow_the_block_and_text_in_their_position_means_none() {
    let mut json = one_joint();
    let silent = binary(&json);
    json["sound"] = format!("00010c0000000000{}", "ab".repeat(32)).into();
    let with_sound = binary(&json);
    assert_eq!(u32_at(&with_sound, 0x1C), silent.len());
    assert_eq!(u32_at(&with_sound, 0x08), silent.len() + 64);
    assert_eq!(u32_at(&with_sound, 0x24), silent.len() - 0x20);
    assert_eq!(converted(&converted(&with_sound)), with_sound);

    let mut with_text = silent;
    with_text[0x10..0x20].copy_from_slice(b"made by a person");
    assert_eq!(converted(&converted(&with_text)), with_text);
    assert_eq!(parse(&converted(&with_text))["sound"], Value::Null);

    json["sound"] = "00020c0000000000".into();
    assert_refused(convert(json.to_string().as_bytes()), &["sound", "8 bytes of 72"]);
}

#[test]
fn joints_out_of_order_and_tracks_stored_twice_come_back_as_they_were() {
    let joint = |x: i32| json!({"translation_x": x, "translation_y": 7});
    let mut json = json!({"type": "bck", "duration": 0, "joints": [joint(5), joint(6)]});
    // Track 7 is the first joint's translation_y. Index 4 is the end of the pool by then.
    json["layout"] = json!({"order": [1, 0], "starts": [[7, 4]]});
    let bytes = binary(&json);
    let pool = 0x20 + u32_at(&bytes, 0x40);
    assert_eq!(u16_at(&bytes, 0x32), 5);
    assert_eq!(bytes[pool..pool + 20], [0_f32, 6.0, 7.0, 5.0, 7.0].map(f32::to_be_bytes).concat());
    assert_eq!(converted(&converted(&bytes)), bytes);
    assert_eq!(through_binary(&json)["layout"], json["layout"]);
}

#[test]
fn colours_are_sampled_as_games_hold_them() {
    let rising = json!([[0, -2000, 1000, 1000], [4, 2000, 1000, 1000]]);
    let record =
        json!({"material_name": "mat", "red": rising, "green": 300, "blue": [[0, 0, 0], [4, 3, 0]], "alpha": []});
    let json = json!({"type": "brk", "duration": 4, "register_colors": [record], "constant_colors": [record]});
    let sampled = frames(&binary(&json));
    let register = &sampled["register_colors"][0];
    let constant = &sampled["constant_colors"][0];
    assert_eq!(register["red"], json!([-1024, -1000, 0, 1000, 1023]));
    assert_eq!(constant["red"], json!([0, 0, 0, 255, 255]));
    assert_eq!(register["green"][0], 300);
    assert_eq!(constant["green"][0], 300 - 256);
    // 0.47, 1.5 and 2.53 lose their fractions.
    assert_eq!(constant["blue"], json!([0, 0, 1, 2, 3]));
    assert_eq!(constant["alpha"][0], 0);
}

#[test]
fn a_stepped_track_holds_its_first_and_last_values() {
    let json = json!({"type": "btp", "duration": 5, "texture_swaps": [{"material_name": "mat", "texture_index": [[1, 7], [3, 8]]}]});
    assert_eq!(frames(&binary(&json))["texture_swaps"][0]["texture_index"], json!([7, 7, 7, 8, 8, 8]));
}
