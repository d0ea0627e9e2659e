//! From a file's bytes to its JSON and its binary chunk.

use byteorder::{ByteOrder, LittleEndian};
use bytes::Bytes;

use super::lenient;
use super::schema::{Root, wrong_version};
use crate::budget::Reservation;
use crate::json::ParsedCost;
use crate::{Budget, Error, Result, input};

/// The magic number, the version and the file's length.
const HEADER_BYTES: usize = 12;
/// The chunk's length and its type.
const CHUNK_HEADER_BYTES: usize = 8;
/// Chunks end on a multiple of four bytes.
const MOST_PADDING: usize = 3;
/// What JSON costs when it is parsed straight into our types.
const TYPED_COST: ParsedCost = ParsedCost { per_object: 512, per_list: 0, per_value: 32, per_byte: 1 };
/// What it costs beside that as a tree of values, which is slower and is made only for odd files.
const TREE_COST: ParsedCost = ParsedCost { per_object: 1024, per_list: 256, per_value: 64, per_byte: 2 };

pub struct Chunks {
    pub json: Bytes,
    pub binary: Option<Bytes>,
}

/// Unknown chunks are passed over.
pub fn split_glb(file: &Bytes) -> Result<Chunks> {
    let cut_off = |what: &str, end: usize| {
        Error::broken(format_args!("the file is cut off: {what} ends at byte {end}, but there are only {}", file.len()))
    };
    let header = file.get(..HEADER_BYTES).ok_or_else(|| cut_off("its header", HEADER_BYTES))?;
    let version = LittleEndian::read_u32(&header[4..]);
    let stated_length = LittleEndian::read_u32(&header[8..]) as usize;
    if version != 2 {
        return Err(wrong_version(&format!("{version}.0")));
    }

    let mut json = None;
    let mut binary = None;
    let mut end = HEADER_BYTES;
    while json.is_none() || binary.is_none() {
        let start = end.saturating_add(CHUNK_HEADER_BYTES);
        let Some(chunk_header) = file.get(end..start) else { break };
        let (length, chunk_type) = chunk_header.split_at(4);
        end = start.saturating_add(LittleEndian::read_u32(length) as usize);
        let (chunk, what) = match chunk_type {
            b"JSON" => (&mut json, "its JSON chunk"),
            b"BIN\0" => (&mut binary, "its binary chunk"),
            _ => continue,
        };
        // Some writers count the last chunk's padding, and then do not write it.
        if end > file.len() + MOST_PADDING || (end > file.len() && chunk_type == b"JSON") {
            return Err(cut_off(what, end));
        }
        chunk.get_or_insert(file.slice(start..end.min(file.len())));
    }
    // Some writers state a false length, so it only counts when a chunk is missing.
    if binary.is_none() && stated_length > file.len() + CHUNK_HEADER_BYTES {
        return Err(cut_off("by its header it", stated_length));
    }
    Ok(Chunks { json: json.ok_or_else(|| Error::broken("the file has no JSON chunk"))?, binary })
}

/// What the result holds is added to `memory`.
pub fn parse(json: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<Root> {
    TYPED_COST.reserve(json, memory)?;
    let text = input::text(json);
    let text = text.trim_end_matches(['\0', ' ']);
    let mut root: Root = serde_json::from_str(text).or_else(|_| {
        let mut scratch = budget.reservation();
        TREE_COST.reserve(json, &mut scratch)?;
        lenient::parse(text)
    })?;
    root.asset.check_version()?;
    root.materials.iter_mut().for_each(lenient::normalize);
    Ok(root)
}
