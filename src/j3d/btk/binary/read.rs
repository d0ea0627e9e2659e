//! Reads the binary form.

use byteorder::{BigEndian, ByteOrder};

use super::{BLOCK_HEADER, Descriptor, END_MARKER, FILE_ALIGNMENT, FILE_HEADER, MATRIX_MODE, SET_HEADERS, SetHeader};
use super::{decode_name, encode_name};
use crate::btk::{Animation, Btk, Key, Layout, Motion, TRACK_NAMES, Track, degrees_per_step};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Budget, Error, Kind, Result, yaz0};

/// What a key costs in memory, and as a line of JSON. Tracks may share keys, so the file's size says little.
const BYTES_PER_KEY: usize = size_of::<Key>() + 96;
const BYTES_PER_ANIMATION: usize = 1024;

pub fn read(file: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<Btk> {
    let unpacked = (Kind::of(file) == Kind::Yaz0).then(|| yaz0::decompress(file, budget)).transpose()?;
    let file = unpacked.as_deref().unwrap_or(file);
    match Kind::of(file) {
        Kind::Btk => {}
        other => return Err(other.refuse("a binary BTK")),
    }
    let block = Block::find(file)?;
    let header = block.bytes(0, BLOCK_HEADER).at("the TTK1 header")?;
    let (angle_scale, sets) = (header[0x09] as i8, SET_HEADERS.map(|at| SetHeader::read(&header[at..])));
    let mut read_set = |set: &SetHeader, name: &str| -> Result<Vec<Animation>> {
        let count = usize::from(set.axis_records / 3);
        memory.add(count, BYTES_PER_ANIMATION, "the animations")?;
        let descriptors = block.0.get(set.tracks as usize..).unwrap_or_default().chunks_exact(6).take(9 * count);
        memory.add(
            descriptors.map(|fields| usize::from(BigEndian::read_u16(fields))).sum(),
            BYTES_PER_KEY,
            "the keys",
        )?;
        let reader = SetReader { block, set, step: degrees_per_step(angle_scale) };
        (0..count).map(|index| reader.animation(name, index, memory)).collect()
    };
    Ok(Btk {
        loop_mode: header[0x08],
        angle_scale,
        duration: BigEndian::read_u16(&header[0x0A..]),
        matrix_mode: BigEndian::read_u32(&header[MATRIX_MODE..]),
        animations: read_set(&sets[0], "animations")?,
        post_animations: read_set(&sets[1], "post_animations")?,
        layout: block.layout(&sets),
    })
}

/// The file from the start of its TTK1 block. Like the games, it does not hold reads to the block's stated size.
#[derive(Clone, Copy)]
struct Block<'a>(&'a [u8]);

impl<'a> Block<'a> {
    fn find(file: &'a [u8]) -> Result<Self> {
        let stated =
            file.get(8..12).map_or(FILE_HEADER, |length| BigEndian::read_u32(length) as usize).max(FILE_HEADER);
        if file.len() < stated {
            return Err(Error::broken(format_args!("the file is cut off: it has {} bytes of {stated}", file.len())));
        }
        let mut rest = &file[FILE_HEADER..];
        for _ in 0..BigEndian::read_u32(&file[0x0C..]) {
            if rest.starts_with(b"TTK1") {
                return Ok(Self(rest));
            }
            let size = rest.get(4..8).map(|size| BigEndian::read_u32(size) as usize).filter(|&size| size >= 8);
            let Some(next) = size.and_then(|size| rest.get(size..)) else { break };
            rest = next;
        }
        Err(Error::broken("the file has no TTK1 block"))
    }

    fn bytes(self, offset: usize, length: usize) -> Result<&'a [u8]> {
        let past_end = || Error::broken("it lies past the end of the file, which is cut off or damaged");
        self.0.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(past_end)
    }

    /// Entry `index` of the table at `table`, whose entries have `size` bytes.
    fn entry(self, table: u32, index: usize, size: usize) -> Result<&'a [u8]> {
        self.bytes((table as usize).saturating_add(index * size), size)
    }

    fn layout(self, sets: &[SetHeader; 2]) -> Layout {
        let end_of = |set: &SetHeader| (set.pools[2] as usize).saturating_add(4 * usize::from(set.pool_sizes[2]));
        let after_pools = self.0.get(end_of(&sets[0]).max(end_of(&sets[1]))..).unwrap_or_default();
        match after_pools.strip_prefix(&END_MARKER) {
            Some(rest) => {
                let used = rest.iter().take(FILE_ALIGNMENT).rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                Layout::Nintendo { padding: rest[..used].to_vec() }
            }
            None if BigEndian::read_u32(&self.0[4..]) as usize > self.0.len() => {
                Layout::Nintendo { padding: Vec::new() }
            }
            None => Layout::BtkConv,
        }
    }
}

impl SetHeader {
    fn read(bytes: &[u8]) -> Self {
        let [axis_records, pool_sizes @ ..] = [0, 2, 4, 6].map(|at| BigEndian::read_u16(&bytes[at..]));
        let [tracks, material_ids, names, slots, centers, pools @ ..]: [u32; 8] =
            std::array::from_fn(|k| BigEndian::read_u32(&bytes[8 + 4 * k..]));
        Self { axis_records, pool_sizes, tracks, material_ids, names, slots, centers, pools }
    }
}

struct SetReader<'a> {
    block: Block<'a>,
    set: &'a SetHeader,
    step: f64,
}

impl SetReader<'_> {
    fn animation(&self, set: &str, index: usize, memory: &mut Reservation) -> Result<Animation> {
        let entry = |table, size, field| self.block.entry(table, index, size).at(format_args!("{set}[{index}]{field}"));
        let name = self.name(index, memory).at(format_args!("{set}[{index}].material_name"))?;
        let mut animation = Animation::new(decode_name(name));
        animation.material_name_bytes =
            encode_name(&animation).ok().is_none_or(|again| again != name).then(|| name.to_vec());
        animation.material_id = Some(BigEndian::read_u16(entry(self.set.material_ids, 2, ".material_id")?))
            .filter(|&id| usize::from(id) != index);
        animation.slot = entry(self.set.slots, 1, ".material_texture_index")?[0];
        BigEndian::read_f32_into(entry(self.set.centers, 12, ".center")?, &mut animation.center);
        if !animation.center.iter().all(|number| number.is_finite()) {
            return Err(not_finite().at(format_args!("{set}[{index}].center")));
        }
        let descriptors = entry(self.set.tracks, 54, "")?;
        for (k, (motion, track)) in animation.tracks_mut().enumerate() {
            // The table goes axis by axis.
            let fields = &descriptors[6 * (3 * (k % 3) + motion as usize)..];
            let [key_count, first_value, tangent_type] = [0, 2, 4].map(|at| BigEndian::read_u16(&fields[at..]));
            let read = self.track(Descriptor { key_count, first_value, tangent_type }, motion);
            *track = read.at(format_args!("{set}[{index}].{}", TRACK_NAMES[k]))?;
        }
        Ok(animation)
    }

    fn name(&self, index: usize, memory: &mut Reservation) -> Result<&[u8]> {
        let table = self.set.names as usize;
        if table == 0 {
            return Ok(&[]);
        }
        if index >= BigEndian::read_u16(self.block.bytes(table, 2)?).into() {
            return Err(Error::broken("the name table has no entry for it"));
        }
        let start = table + usize::from(BigEndian::read_u16(self.block.bytes(table + 6 + 4 * index, 2)?));
        let rest = self.block.0.get(start..).unwrap_or_default();
        let length = memchr::memchr(0, rest).unwrap_or(usize::MAX);
        let name = self.block.bytes(start, length)?;
        memory.add(length, 16, "its text").map(|()| name)
    }

    fn track(&self, descriptor: Descriptor, motion: Motion) -> Result<Track> {
        let (count, single_tangent) = (usize::from(descriptor.key_count), descriptor.tangent_type == 0);
        if count == 0 {
            return Ok(Track { keys: Vec::new(), single_tangent });
        }
        let (size, unit) = if motion == Motion::Rotation { (2, self.step) } else { (4, 1.0) };
        let width = if count == 1 { 1 } else { 4 - usize::from(single_tangent) };
        let start =
            (self.set.pools[motion as usize] as usize).saturating_add(size * usize::from(descriptor.first_value));
        let values = self.block.bytes(start, size * width * count)?;
        let key = |stored: &[u8]| {
            let number = |k: usize| {
                if size == 2 {
                    f64::from(BigEndian::read_i16(&stored[2 * k..]))
                } else {
                    BigEndian::read_f32(&stored[4 * k..]).into()
                }
            };
            let key = match width {
                1 => Key::new(0.0, number(0), 0.0),
                _ => Key { frame: number(0), value: number(1), tangent_in: number(2), tangent_out: number(width - 1) },
            };
            key.map(|number| number * unit)
        };
        let keys: Vec<_> = values.chunks_exact(size * width).map(key).collect();
        match keys.iter().position(|key| !key.numbers().iter().all(|number| number.is_finite())) {
            Some(k) => Err(not_finite().at(format_args!("key {k}"))),
            None => Ok(Track { keys, single_tangent }),
        }
    }
}

fn not_finite() -> Error {
    Error::broken("a number is NaN or infinite")
}
