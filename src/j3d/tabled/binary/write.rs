//! Writes the binary form.

use byteorder::{BigEndian, ByteOrder};
use foldhash::{HashMap, HashSet};

use super::header::Header;
use super::pools::{FilledPools, Runs};
use super::{FILLER, SOUND_POSITION_OFFSET, descriptor_bytes, record_bytes};
use crate::error::At;
use crate::j3d::container::{self, BlockWriter, FILE_ALIGNMENT, LONG_PADDING, SHORT_PADDING};
use crate::j3d::names;
use crate::j3d::pool::Sharing;
use crate::j3d::tabled::table::{PoolRule, Section};
use crate::j3d::tabled::{Record, TabledAnimation};
use crate::j3d::track::{Descriptor, PoolWriter};
use crate::{Budget, ErrorCode, Result};

const NO_SOUND: u32 = u32::MAX;

pub fn write(animation: &TabledAnimation, budget: &Budget) -> Result<Vec<u8>> {
    let TabledAnimation { table, layout, .. } = animation;
    let mut filled = fill_pools(animation, budget)?;
    set_constant_tangent_types(animation, &mut filled.descriptors);

    let padding = if layout.short_padding { SHORT_PADDING } else { LONG_PADDING };
    let mut block = BlockWriter::new(&table.file_type, padding);
    block.pad_to(FILE_ALIGNMENT);
    let mut offsets = HashMap::default();
    for &section in table.sections {
        let parts = section_parts(animation, section, &filled)?;
        offsets.insert(section, parts.into_iter().map(|part| append_part(&mut block, part, animation)).collect());
    }
    if table.pads_last_section {
        block.pad_to(table.alignment);
    }
    block.pad_to(FILE_ALIGNMENT);
    let block_size = block.size();
    if let Some(sound) = &animation.sound {
        block.append(sound.bytes().iter().copied());
        block.append(vec![0; block.gap_to(FILE_ALIGNMENT)]);
    }

    let header = Header {
        loop_mode: animation.loop_mode,
        filler: layout.filler.map_or(FILLER, |filler| filler.0),
        angle_scale: animation.angle_scale,
        duration: animation.duration,
        record_counts: (0..table.lists.len()).map(|list| animation.list(list).len() as u16).collect(),
        pool_sizes: filled.pools.iter().map(|pools| pools.iter().map(PoolWriter::value_count).collect()).collect(),
        offsets,
    };
    let mut file = block.into_file(block_size, &header.to_bytes(table));
    finish_file_header(&mut file, animation, block_size);
    Ok(file)
}

/// As the layout says, unless a pool then overflows.
fn fill_pools(animation: &TabledAnimation, budget: &Budget) -> Result<FilledPools> {
    let TabledAnimation { table, layout, records, .. } = animation;
    let runs = Runs::new(table, animation.angle_scale, records);
    let starts: HashMap<_, _> =
        layout.starts.iter().map(|[track, start]| (track.0 as usize, start.0 as usize)).collect();
    let order = layout.record_order(records.len());
    match runs.fill(layout.pool_rule(table), &order, |track| starts.get(&track).copied(), budget) {
        Err(error) if error.code() == ErrorCode::DoesNotFit => {
            let smallest = PoolRule { sharing: Sharing::Lowest, is_seeded: false };
            runs.fill(smallest, &Vec::from_iter(0..records.len()), |_| None, budget)
        }
        filled => filled,
    }
}

fn set_constant_tangent_types(animation: &TabledAnimation, descriptors: &mut [Descriptor]) {
    let TabledAnimation { table, layout, .. } = animation;
    let usual_type = layout.constant_tangent_type.map_or(table.constant_tangent_type, |given| given.0);
    let others: HashSet<usize> = layout.other_tangent_type.iter().map(|track| track.0 as usize).collect();
    for (track, descriptor) in descriptors.iter_mut().enumerate().filter(|(_, descriptor)| descriptor.key_count < 2) {
        descriptor.single_tangent = (usual_type == 0) != others.contains(&track);
    }
}

/// The bytes of a section, or of each of its pools.
fn section_parts(animation: &TabledAnimation, section: Section, filled: &FilledPools) -> Result<Vec<Vec<u8>>> {
    Ok(match section {
        Section::Records(list) => vec![record_table(animation, list, &filled.descriptors)],
        Section::Pools(list) => filled.pools[list].iter().map(PoolWriter::to_bytes).collect(),
        Section::MaterialIds(list) => vec![animation.list(list).iter().flat_map(material_id).collect()],
        Section::Names(list) => {
            let materials = animation.list(list).iter().filter_map(|record| record.material.as_ref());
            let encoded = materials.map(|material| material.encoded_name()).collect::<Result<Vec<_>>>()?;
            vec![names::table(&encoded).at(animation.table.lists[list].key)?]
        }
    })
}

fn material_id(record: &Record) -> [u8; 2] {
    let given = record.material.as_ref().and_then(|material| material.id);
    given.unwrap_or(record.index as u16).to_be_bytes()
}

fn record_table(animation: &TabledAnimation, list_index: usize, descriptors: &[Descriptor]) -> Vec<u8> {
    let list = &animation.table.lists[list_index];
    let size = descriptor_bytes(list);
    let with_descriptors = animation.records.iter().zip(descriptors.chunks(list.channels.len()));
    let mut table = Vec::new();
    for (record, descriptors) in with_descriptors.filter(|(record, _)| record.list_index == list_index) {
        let mut bytes = vec![FILLER; record_bytes(list)];
        for (channel, descriptor) in list.channels.iter().zip(descriptors) {
            bytes[channel.descriptor * size..][..size].copy_from_slice(&descriptor.to_bytes()[..size]);
        }
        if let (Some(material), Some(_)) = (&record.material, list.selector()) {
            bytes[list.channels.len() * size] = material.selector;
        }
        table.extend(bytes);
    }
    table
}

/// Returns its offset. The padding comes before it, since the last part's runs on into that of the block.
fn append_part(block: &mut BlockWriter, part: Vec<u8>, animation: &TabledAnimation) -> u32 {
    block.pad_to(animation.table.alignment);
    let offset = if part.is_empty() && !animation.layout.places_empty_sections { 0 } else { block.size() };
    block.append(part);
    offset as u32
}

/// Puts in the layout's filler, but never so that it points at sounds that are not there.
fn finish_file_header(file: &mut [u8], animation: &TabledAnimation, block_size: usize) {
    let filler = container::header_filler_mut(file);
    if let Some(given) = animation.layout.header.as_ref().filter(|given| given.0.len() == filler.len()) {
        filler.copy_from_slice(&given.0);
    }
    if !animation.table.has_sound {
        return;
    }
    let in_filler = BigEndian::read_u32(&file[SOUND_POSITION_OFFSET..]);
    let position = match animation.sound {
        Some(_) => (container::FILE_HEADER_BYTES + block_size) as u32,
        None if (1..file.len()).contains(&(in_filler as usize)) => NO_SOUND,
        None => in_filler,
    };
    BigEndian::write_u32(&mut file[SOUND_POSITION_OFFSET..], position);
}
