//! Writes the binary form of a checked [`Btk`].

use byteorder::{BigEndian, ByteOrder};

use super::pool::{Pool, Sharing};
use super::{BLOCK_HEADER, Descriptor, END_MARKER, FILE_ALIGNMENT, FILE_HEADER, MATRIX_MODE, SET_HEADERS, SetHeader};
use super::{encode_name, names};
use crate::btk::check::does_not_fit;
use crate::btk::{Animation, Btk, Key, Layout, Motion, Track, degrees_per_step};
use crate::error::At;
use crate::{Budget, Result};

const FILLER: &[u8] = b"This is padding data to align";

pub fn write(btk: &Btk, budget: &Budget) -> Result<Vec<u8>> {
    let sharing = if btk.layout == Layout::BtkConv { Sharing::BtkConv } else { Sharing::Nintendo };
    let mut block = vec![0; BLOCK_HEADER];
    for (at, (set, animations)) in SET_HEADERS.into_iter().zip(btk.sets()) {
        if at == SET_HEADERS[0] || !animations.is_empty() {
            let pooled = |sharing| Pooled::new(set, animations, degrees_per_step(btk.angle_scale), sharing, budget);
            let header =
                append_set(&mut block, animations, &pooled(sharing).or_else(|_| pooled(Sharing::Thorough))?).at(set)?;
            header.write(&mut block[at..]);
        }
    }
    let block_size = finish(&mut block, &btk.layout);
    block[..4].copy_from_slice(b"TTK1");
    BigEndian::write_u32(&mut block[4..], block_size as u32);
    (block[0x08], block[0x09]) = (btk.loop_mode, btk.angle_scale as u8);
    BigEndian::write_u16(&mut block[0x0A..], btk.duration);
    BigEndian::write_u32(&mut block[MATRIX_MODE..], btk.matrix_mode);

    let (length, block_count) = ((FILE_HEADER + block.len()) as u32, 1_u32);
    Ok([&b"J3D1btk1"[..], &length.to_be_bytes(), &block_count.to_be_bytes(), b"SVR1", &[0xFF; 12], &block].concat())
}

/// Pads the block out, and returns the size that it states.
fn finish(block: &mut Vec<u8>, layout: &Layout) -> usize {
    let Layout::Nintendo { padding } = layout else {
        pad(block, FILE_ALIGNMENT);
        return block.len();
    };
    // The marker counts in the size even when the file ends before it.
    let end = block.len();
    block.extend(END_MARKER.iter().chain(padding));
    block.resize(end.next_multiple_of(FILE_ALIGNMENT), 0);
    end + END_MARKER.len()
}

fn pad(block: &mut Vec<u8>, alignment: usize) {
    let missing = block.len().next_multiple_of(alignment) - block.len();
    block.extend(FILLER.iter().cycle().take(missing));
}

/// A set's tracks, with their values put into pools.
struct Pooled {
    descriptors: Vec<Descriptor>,
    pools: [Pool; 3],
}

impl Pooled {
    fn new(set: &str, animations: &[Animation], step: f64, sharing: Sharing, budget: &Budget) -> Result<Self> {
        let mut pooled = Self { descriptors: Vec::new(), pools: [(); 3].map(|()| Pool::new(sharing)) };
        for (index, animation) in animations.iter().enumerate() {
            budget.check_cancelled()?;
            for (axis, motion) in (0..3).flat_map(|axis| Motion::ALL.map(|motion| (axis, motion))) {
                let name = crate::btk::TRACK_NAMES[3 * motion as usize + axis];
                pooled.add(&animation.of(motion)[axis], motion, step).at(format_args!("{set}[{index}].{name}"))?;
            }
        }
        Ok(pooled)
    }

    fn add(&mut self, track: &Track, motion: Motion, step: f64) -> Result<()> {
        let keys: Vec<Key> = track.keys.iter().map(|key| key.stored(motion, step)).collect();
        let single_tangent =
            track.single_tangent && (keys.len() == 1 || keys.iter().all(|key| key.tangent_in == key.tangent_out));
        let run: Vec<f32> = match keys[..] {
            [lone] => vec![lone.value as f32],
            _ => keys
                .iter()
                .flat_map(|key| key.numbers().into_iter().take(4 - usize::from(single_tangent)))
                .map(|number| number as f32)
                .collect(),
        };
        let pool = &mut self.pools[motion as usize];
        let first_value = pool.place(&run);
        if pool.values.len() > u16::MAX.into() {
            return Err(does_not_fit(
                "its keys bring the pool past 65,535 values; use fewer keys, or split the animations over several files",
            ));
        }
        self.descriptors.push(Descriptor {
            key_count: keys.len() as u16,
            first_value: first_value as u16,
            tangent_type: (!single_tangent).into(),
        });
        Ok(())
    }
}

fn append_set(block: &mut Vec<u8>, animations: &[Animation], pooled: &Pooled) -> Result<SetHeader> {
    let mut table = |bytes: Vec<u8>| {
        let start = block.len() as u32;
        block.extend(bytes);
        pad(block, 4);
        start
    };
    let fields = pooled.descriptors.iter().flat_map(|track| [track.key_count, track.first_value, track.tangent_type]);
    let ids = animations.iter().zip(0..).map(|(animation, position)| animation.material_id.unwrap_or(position));
    Ok(SetHeader {
        axis_records: 3 * animations.len() as u16,
        pool_sizes: pooled.pools.each_ref().map(|pool| pool.values.len() as u16),
        tracks: table(fields.flat_map(u16::to_be_bytes).collect()),
        material_ids: table(ids.flat_map(u16::to_be_bytes).collect()),
        names: table(name_table(animations)?),
        slots: table(animations.iter().map(|animation| animation.slot).collect()),
        centers: table(animations.iter().flat_map(|animation| animation.center).flat_map(f32::to_be_bytes).collect()),
        pools: Motion::ALL.map(|motion| {
            let values = pooled.pools[motion as usize].values.iter();
            table(match motion {
                Motion::Rotation => values.flat_map(|&value| (value as i16).to_be_bytes()).collect(),
                _ => values.flat_map(|value| value.to_be_bytes()).collect(),
            })
        }),
    })
}

fn name_table(animations: &[Animation]) -> Result<Vec<u8>> {
    let (mut fields, mut texts) = (vec![animations.len() as u16, 0xFFFF], Vec::new());
    for animation in animations {
        let offset = u16::try_from(4 + 4 * animations.len() + texts.len());
        let offset = offset.map_err(|_| {
            does_not_fit("the names pass the 65,535 bytes of the name table; shorten them, or split the file")
        })?;
        let name = encode_name(animation)?;
        fields.extend([names::hash(&name), offset]);
        texts.extend(name.into_iter().chain([0]));
    }
    Ok(fields.into_iter().flat_map(u16::to_be_bytes).chain(texts).collect())
}

impl SetHeader {
    fn write(&self, out: &mut [u8]) {
        BigEndian::write_u16(out, self.axis_records);
        BigEndian::write_u16_into(&self.pool_sizes, &mut out[2..8]);
        BigEndian::write_u32_into(
            &[self.tracks, self.material_ids, self.names, self.slots, self.centers],
            &mut out[8..28],
        );
        BigEndian::write_u32_into(&self.pools, &mut out[28..40]);
    }
}
