//! From a file's bytes to its JSON and its binary chunk.

use byteorder::{ByteOrder, LittleEndian};
use bytes::Bytes;
use serde::Deserialize;

use super::schema::{Asset, Root};
use crate::{Budget, Error, ErrorCode, Result, input};

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
/// What parsed JSON can take in memory: `{}` is two bytes of text, but a whole struct.
const BYTES_PER_OBJECT: usize = 512;
const BYTES_PER_VALUE: usize = 32;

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

pub fn parse(json: &[u8], budget: &Budget) -> Result<Root> {
    let count = |byte| memchr::memchr_iter(byte, json).count();
    budget.charge_briefly(
        count(b'{') * BYTES_PER_OBJECT + count(b',') * BYTES_PER_VALUE + json.len(),
        1,
        "the JSON",
    )?;
    let text = input::text(json);
    let text = text.trim_end_matches(['\0', ' ']);
    // glTF 1.0 fails to parse, but its version is the better reason to give.
    let version_refusal =
        || serde_json::from_str(text).ok().and_then(|OnlyAsset { asset }| check_version(&asset).err());
    let root: Root = crate::json::parse(text).map_err(|error| version_refusal().unwrap_or(error))?;
    check_version(&root.asset)?;
    Ok(root)
}

#[derive(Deserialize)]
struct OnlyAsset {
    asset: Asset,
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
