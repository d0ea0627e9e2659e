//! A glTF in memory, and the way to it from a file's bytes and back.

use byteorder::{ByteOrder, LittleEndian};
use bytes::Bytes;

use super::lenient;
use super::schema::{Root, to_json, wrong_version};
use crate::budget::Reservation;
use crate::json::ParsedCost;
use crate::{Budget, Error, Kind, Result, Source, input};

const GLB_VERSION: u32 = 2;
/// A GLB starts with its magic number, its version and its length.
const HEADER_BYTES: usize = 12;
/// A chunk starts with its length and its type.
const CHUNK_HEADER_BYTES: usize = 8;
/// Chunks end on a multiple of four bytes.
const MOST_PADDING: usize = 3;
/// What JSON costs when it is parsed straight into our types.
const TYPED_COST: ParsedCost = ParsedCost { per_object: 512, per_list: 0, per_value: 32, per_byte: 1 };
/// What JSON costs in addition as a tree of values, which is slower and is made only for odd files.
const TREE_COST: ParsedCost = ParsedCost { per_object: 1024, per_list: 256, per_value: 64, per_byte: 2 };

/// A glTF's JSON and its binary chunk, parsed from a file or made by a [`Builder`](super::Builder). Nothing is checked.
#[derive(Debug)]
pub struct Gltf {
    pub(super) root: Root,
    pub(crate) binary: Option<Bytes>,
}

impl Gltf {
    /// Parses a `.glb` or a `.gltf`. What the result holds is added to `memory`.
    pub(super) fn parse(source: &Source, budget: &Budget, memory: &mut Reservation) -> Result<Self> {
        let (json, binary) = match source.unpacked_kind() {
            Kind::Glb => split_glb(source.bytes())?,
            Kind::Gltf | Kind::Json => (source.bytes().clone(), None),
            other => return Err(other.refuse("a glTF model")),
        };
        TYPED_COST.reserve(&json, memory)?;
        let text = input::text(&json);
        let text = text.trim_end_matches(['\0', ' ']);
        let root = serde_json::from_str(text).or_else(|_| {
            let mut scratch = budget.reservation();
            TREE_COST.reserve(&json, &mut scratch)?;
            lenient::parse(text)
        })?;
        Ok(Self { root, binary })
    }

    /// The bytes of a GLB file, with compact JSON.
    pub fn to_glb(&self) -> Vec<u8> {
        let mut json = to_json(&self.root).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let mut chunks = vec![(b"JSON", &json[..])];
        chunks.extend(self.binary.as_deref().map(|binary| (b"BIN\0", binary)));
        let size = HEADER_BYTES + chunks.iter().map(|(_, data)| CHUNK_HEADER_BYTES + data.len()).sum::<usize>();
        let mut file = Vec::with_capacity(size);
        file.extend(b"glTF");
        file.extend(GLB_VERSION.to_le_bytes());
        file.extend((size as u32).to_le_bytes());
        for (chunk_type, data) in chunks {
            file.extend((data.len() as u32).to_le_bytes());
            file.extend(chunk_type);
            file.extend(data);
        }
        file
    }
}

/// Finds a GLB's JSON chunk and its binary chunk. Unknown chunks are passed over.
fn split_glb(file: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    let cut_off = |what: &str, end: usize| {
        Error::broken(format_args!("the file is cut off: {what} ends at byte {end}, but there are only {}", file.len()))
    };
    let header = file.get(..HEADER_BYTES).ok_or_else(|| cut_off("its header", HEADER_BYTES))?;
    let version = LittleEndian::read_u32(&header[4..]);
    let stated_length = LittleEndian::read_u32(&header[8..]) as usize;
    if version != GLB_VERSION {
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
    Ok((json.ok_or_else(|| Error::broken("the file has no JSON chunk"))?, binary))
}
