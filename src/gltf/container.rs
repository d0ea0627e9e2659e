//! From a file's bytes to its JSON and its binary chunk.

use byteorder::{ByteOrder, LittleEndian};
use bytes::Bytes;
use serde::Deserialize;
use serde_json::Value;

use super::schema::{Asset, Root};
use crate::budget::Reservation;
use crate::json::ParsedCost;
use crate::{Budget, Error, ErrorCode, Result, input};

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
/// What JSON costs when it is parsed straight into our types.
const TYPED_COST: ParsedCost = ParsedCost { per_object: 512, per_list: 0, per_value: 32, per_byte: 1 };
/// What it costs beside that as a tree of values, which is slower and is made only for odd files.
const TREE_COST: ParsedCost = ParsedCost { per_object: 1024, per_list: 256, per_value: 64, per_byte: 2 };

/// The JSON chunk and the binary chunk. Unknown chunks are passed over.
pub fn split_glb(file: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    let cut_off = |what: &str, end: usize| {
        Error::broken(format_args!("the file is cut off: {what} ends at byte {end}, but there are only {}", file.len()))
    };
    let header = file.get(..HEADER).ok_or_else(|| cut_off("its header", HEADER))?;
    match LittleEndian::read_u32(&header[4..]) {
        2 => {}
        version => return Err(wrong_version(&format!("{version}.0"))),
    }
    let (mut json, mut binary, mut at) = (None, None, HEADER);
    while let Some(chunk) = file.get(at..at + CHUNK_HEADER).filter(|_| json.is_none() || binary.is_none()) {
        let start = at + CHUNK_HEADER;
        at = start.saturating_add(LittleEndian::read_u32(chunk) as usize);
        let (slot, what) = match &chunk[4..] {
            b"JSON" => (&mut json, "its JSON chunk"),
            b"BIN\0" => (&mut binary, "its binary chunk"),
            _ if at > file.len() => break,
            _ => continue,
        };
        if at > file.len() {
            return Err(cut_off(what, at));
        }
        slot.get_or_insert(file.slice(start..at));
    }
    // Some writers state a false length, so it only counts when a chunk is missing.
    let stated = LittleEndian::read_u32(&header[8..]) as usize;
    if binary.is_none() && stated > file.len() + CHUNK_HEADER {
        return Err(cut_off("by its header it", stated));
    }
    Ok((json.ok_or_else(|| Error::broken("the file has no JSON chunk"))?, binary))
}

/// What the result holds is added to `memory`.
pub fn parse(json: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<Root> {
    TYPED_COST.reserve(json, memory)?;
    let text = input::text(json);
    let text = text.trim_end_matches(['\0', ' ']);
    let root: Root = serde_json::from_str(text).or_else(|_| {
        let mut scratch = budget.reservation();
        TREE_COST.reserve(json, &mut scratch)?;
        parse_leniently(text)
    })?;
    check_version(&root.asset)?;
    Ok(root)
}

/// Slower, for what glTF allows and serde does not: a repeated key, of which the last holds, and `3.0` for an integer.
fn parse_leniently(text: &str) -> Result<Root> {
    let mut value: Value = crate::json::parse(text)?;
    // glTF 1.0 would fail to parse, but its version is the better reason to give.
    Asset::deserialize(&value["asset"]).map_or(Ok(()), |asset| check_version(&asset))?;
    tidy(&mut value);
    value.get_mut("materials").and_then(Value::as_array_mut).into_iter().flatten().for_each(super::material::tidy);
    serde_path_to_error::deserialize(value).map_err(|error| Error::broken(error.inner()).at(error.path()))
}

/// Whole numbers become integers. A null, which some exporters write for what they leave out, is left out.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(tidy);
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (whole as u32).into();
            }
        }
    }
}

fn check_version(asset: &Asset) -> Result<()> {
    match asset.version.as_ref().map(|version| version.to_string().replace('"', "")) {
        Some(version) if version.split('.').next() != Some("2") => Err(wrong_version(&version)),
        _ => Ok(()),
    }
}

fn wrong_version(version: &str) -> Error {
    Error::new(ErrorCode::UnsupportedKind, format_args!("this is glTF {version}; export or convert it as glTF 2.0"))
}
