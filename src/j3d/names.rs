//! Names, which are Shift-JIS text that games treat as bytes, and the tables that hold them.
//!
//! A table has a count and a filler, then a hash and an offset for each name, all u16s. The names follow, each ended by
//! a NUL. Their offsets count from the table's start.

use std::borrow::Cow;

use bytes::BufMut;
use encoding_rs::SHIFT_JIS;
use unicode_normalization::UnicodeNormalization;

use super::container::Block;
use super::does_not_fit;
use crate::budget::Reservation;
use crate::{Error, Result};

const TABLE_HEADER_BYTES: usize = 4;
const TABLE_FILLER: u16 = 0xFFFF;
const ENTRY_BYTES: usize = 4;
const HASH_BYTES: usize = 2;
/// What a byte of a name costs in memory, as text and as JSON. Entries may share a name, so the file's size says little.
const MEMORY_PER_BYTE: usize = 16;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _had_errors) = SHIFT_JIS.decode_without_bom_handling(bytes);
    text
}

/// Decodes a name, and returns its bytes too if the text alone would not give them back.
///
/// That happens when the bytes are invalid, or use a character's second code.
pub fn decode_exactly(bytes: &[u8]) -> (String, Option<Vec<u8>>) {
    let text = decode(bytes).into_owned();
    let is_exact = encode(&text, None).is_ok_and(|encoded| encoded == bytes);
    (text, (!is_exact).then(|| bytes.to_vec()))
}

/// The bytes to store for `text`. They are the `original` ones for as long as those read as `text`.
pub fn encode<'a>(text: &'a str, original: Option<&'a [u8]>) -> Result<Cow<'a, [u8]>> {
    if text.contains('\0') {
        return Err(does_not_fit("a name cannot hold a NUL character"));
    }
    if let Some(original) = original
        && decode(original) == text
        && !original.contains(&0)
    {
        return Ok(original.into());
    }
    if text.is_ascii() {
        return Ok(text.as_bytes().into());
    }
    if let Some(bytes) = to_shift_jis(text) {
        return Ok(bytes.into());
    }
    // Text from macOS may have a kana and its voicing mark apart.
    let composed: String = text.nfc().collect();
    match to_shift_jis(&composed) {
        Some(bytes) => Ok(bytes.into()),
        None => Err(not_shift_jis(text, &composed)),
    }
}

fn to_shift_jis(text: &str) -> Option<Vec<u8>> {
    let text: String = text.chars().map(windows_equivalent).collect();
    let (bytes, _encoding, had_errors) = SHIFT_JIS.encode(&text);
    (!had_errors).then(|| bytes.into_owned())
}

/// Python, and so btk-conv, reads five Shift-JIS codes as other characters than Windows and `encoding_rs` do.
fn windows_equivalent(character: char) -> char {
    match character {
        '〜' => '～',
        '‖' => '∥',
        '¢' => '￠',
        '£' => '￡',
        '¬' => '￢',
        other => other,
    }
}

fn not_shift_jis(text: &str, composed: &str) -> Error {
    let lacking = composed.chars().find(|character| to_shift_jis(&character.to_string()).is_none());
    does_not_fit(match lacking {
        Some(char::REPLACEMENT_CHARACTER) | None => {
            format!("{text:?} has bytes that are not UTF-8; save the file as UTF-8")
        }
        Some(lacking) => format!("Shift-JIS lacks the {lacking:?} in {composed:?}; rename it"),
    })
}

/// Name `index` of the table at offset `table`. An offset of 0 stands for no table, and every name is then empty.
pub fn read<'a>(block: Block<'a>, table: u32, index: usize, memory: &mut Reservation) -> Result<&'a [u8]> {
    let table = table as usize;
    if table == 0 {
        return Ok(&[]);
    }
    let count = usize::from(block.u16(table)?);
    if index >= count {
        return Err(Error::broken("the name table has no entry for it"));
    }
    let entry = table + TABLE_HEADER_BYTES + index * ENTRY_BYTES;
    let offset = usize::from(block.u16(entry + HASH_BYTES)?);
    let name = block.string(table + offset)?;
    memory.add(name.len(), MEMORY_PER_BYTE, "its text")?;
    Ok(name)
}

/// The table of these encoded names. Equal names are each stored, as in Nintendo's files.
pub fn table(names: &[Cow<[u8]>]) -> Result<Vec<u8>> {
    let mut table = Vec::new();
    table.put_u16(names.len() as u16);
    table.put_u16(TABLE_FILLER);

    let mut offset = TABLE_HEADER_BYTES + names.len() * ENTRY_BYTES;
    for name in names {
        let Ok(stored_offset) = u16::try_from(offset) else {
            let cause = "the names pass the 65,535 bytes of the name table; shorten them, or split the file";
            return Err(does_not_fit(cause));
        };
        table.put_u16(hash(name));
        table.put_u16(stored_offset);
        offset += name.len() + 1;
    }
    for name in names {
        table.put_slice(name);
        table.put_u8(0);
    }
    Ok(table)
}

pub fn hash(name: &[u8]) -> u16 {
    let mut hash: u16 = 0;
    for byte in name {
        // Games add each byte as a signed value.
        hash = hash.wrapping_mul(3).wrapping_add_signed(byte.cast_signed().into());
    }
    hash
}
