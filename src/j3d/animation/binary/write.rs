//! Writes the binary form.

use byteorder::{BigEndian, ByteOrder};
use foldhash::{HashMap, HashSet};

use super::header::Header;
use super::pools::{FilledPools, Runs};
use super::{END_MARKER, FILLER, SOUND_POSITION_OFFSET, descriptor_bytes, has_selector_in_record, record_bytes};
use crate::error::At;
use crate::j3d::animation::table::{List, PoolRule, Section};
use crate::j3d::animation::{AnimationFile, Material, Record};
use crate::j3d::container::{self, BlockWriter, FILE_ALIGNMENT, LONG_PADDING, SHORT_PADDING};
use crate::j3d::names;
use crate::j3d::track::{Descriptor, Pool, Sharing};
use crate::{Budget, ErrorCode, Result};

const NO_SOUND: u32 = u32::MAX;

impl AnimationFile {
    /// The binary form. Refuses a file whose pools or name tables overflow.
    pub fn to_binary(&self, budget: &Budget) -> Result<Vec<u8>> {
        let AnimationFile { table, layout, .. } = self;
        let mut filled = fill_pools(self, budget)?;
        set_constant_tangent_types(self, &mut filled);

        let padding = if layout.short_padding { SHORT_PADDING } else { LONG_PADDING };
        let mut block = BlockWriter::new(&table.file_type, padding);
        block.pad_to(FILE_ALIGNMENT);
        let mut offsets = HashMap::default();
        for &section in table.sections {
            let parts = section_parts(self, section, &filled)?;
            let is_omitted = self.omits_list(section.list_index());
            let place_part = |part| if is_omitted { 0 } else { append_part(&mut block, part, self) };
            offsets.insert(section, parts.into_iter().map(place_part).collect());
        }
        if table.pads_last_section {
            block.pad_to(table.alignment);
        }
        let block_size = append_ending(&mut block, layout.after_end_marker.as_deref());
        if let Some(sound) = &self.sound {
            block.append(sound.bytes().iter().copied());
            block.append(vec![0; block.gap_to(FILE_ALIGNMENT)]);
        }

        let header = Header {
            loop_mode: self.loop_mode,
            filler: layout.filler.map_or(FILLER, |filler| filler.0),
            angle_scale: self.angle_scale,
            duration: self.duration,
            matrix_mode: self.matrix_mode,
            record_counts: (0..table.lists.len()).map(|list| self.list(list).len() as u16).collect(),
            pool_sizes: filled.iter().map(|list| list.pools.iter().map(Pool::value_count).collect()).collect(),
            offsets,
        };
        let mut file = block.into_file(block_size, &header.to_bytes(table));
        finish_file_header(&mut file, self, block_size);
        Ok(file)
    }
}

/// Fills each list's pools as the layout says. If one then overflows, that list shares all the values that it can.
fn fill_pools(animation: &AnimationFile, budget: &Budget) -> Result<Vec<FilledPools>> {
    let AnimationFile { table, layout, records, .. } = animation;
    let runs = Runs::new(table, animation.angle_scale, records);
    let starts: HashMap<_, _> =
        layout.starts.iter().map(|[track, start]| (track.0 as usize, start.0 as usize)).collect();
    let order = layout.record_order(records.len());
    let as_laid_out = |list_index| {
        runs.fill(list_index, layout.pool_rule(table), &order, |track| starts.get(&track).copied(), budget)
    };
    let fill_list = |list_index| match as_laid_out(list_index) {
        Err(error) if error.code() == ErrorCode::DoesNotFit => {
            let smallest = PoolRule { sharing: Sharing::Lowest, is_seeded: false };
            runs.fill(list_index, smallest, &Vec::from_iter(0..records.len()), |_| None, budget)
        }
        filled => filled,
    };
    (0..table.lists.len()).map(fill_list).collect()
}

fn set_constant_tangent_types(animation: &AnimationFile, filled: &mut [FilledPools]) {
    let AnimationFile { table, layout, .. } = animation;
    let Some(default_type) = table.constant_tangent_type else { return };
    let usual_type = layout.constant_tangent_type.map_or(default_type, |given| given.0);
    let others: HashSet<usize> = layout.other_tangent_type.iter().map(|track| track.0 as usize).collect();
    let descriptors = filled.iter_mut().flat_map(|list| &mut list.descriptors);
    for (track, descriptor) in descriptors.enumerate().filter(|(_, descriptor)| descriptor.key_count < 2) {
        descriptor.single_tangent = (usual_type == 0) != others.contains(&track);
    }
}

/// The bytes of a section, or of each of its pools.
fn section_parts(animation: &AnimationFile, section: Section, filled: &[FilledPools]) -> Result<Vec<Vec<u8>>> {
    let list_index = section.list_index();
    let list = &animation.table.lists[list_index];
    let records = animation.list(list_index);
    let materials = records.iter().filter_map(|record| record.material.as_ref());
    let bytes = match section {
        Section::Pools(_) => return Ok(filled[list_index].pools.iter().map(Pool::to_bytes).collect()),
        Section::Records(_) => record_table(list, records, &filled[list_index].descriptors),
        Section::MaterialIds(_) => records.iter().flat_map(material_id).collect(),
        Section::Names(_) => {
            let encoded = materials.map(Material::encoded_name).collect::<Result<Vec<_>>>()?;
            names::table(&encoded).at(list.key)?
        }
        Section::Slots(_) => materials.map(|material| material.selector).collect(),
        Section::Centers(_) => {
            let centers = materials.filter_map(|material| material.center);
            centers.flatten().flat_map(f32::to_be_bytes).collect()
        }
    };
    Ok(vec![bytes])
}

fn material_id(record: &Record) -> [u8; 2] {
    let given = record.material.as_ref().and_then(|material| material.id);
    given.unwrap_or(record.index as u16).to_be_bytes()
}

fn record_table(list: &List, records: &[Record], descriptors: &[Descriptor]) -> Vec<u8> {
    let size = descriptor_bytes(list);
    let mut table = Vec::new();
    for (record, descriptors) in records.iter().zip(descriptors.chunks(list.channels.len())) {
        let mut bytes = vec![FILLER; record_bytes(list)];
        for (channel, descriptor) in list.channels.iter().zip(descriptors) {
            bytes[channel.descriptor * size..][..size].copy_from_slice(&descriptor.to_bytes()[..size]);
        }
        if let Some(material) = record.material.as_ref().filter(|_| has_selector_in_record(list)) {
            bytes[list.channels.len() * size] = material.selector;
        }
        table.extend(bytes);
    }
    table
}

/// Appends a part and returns its offset. The padding goes first, since the block's own padding follows the last part.
fn append_part(block: &mut BlockWriter, part: Vec<u8>, animation: &AnimationFile) -> u32 {
    block.pad_to(animation.table.alignment);
    let offset = if part.is_empty() && !animation.layout.places_empty_sections { 0 } else { block.size() };
    block.append(part);
    offset as u32
}

/// Fills the block up to a multiple of the file's alignment, and returns the size that its header is to state.
fn append_ending(block: &mut BlockWriter, after_end_marker: Option<&[u8]>) -> usize {
    let Some(after_end_marker) = after_end_marker else {
        block.pad_to(FILE_ALIGNMENT);
        return block.size();
    };
    // The marker counts in the size even when the file ends before it.
    let stated_size = block.size() + END_MARKER.len();
    let mut ending = [&END_MARKER, after_end_marker].concat();
    ending.resize(block.gap_to(FILE_ALIGNMENT), 0);
    block.append(ending);
    stated_size
}

/// Puts the layout's filler into the file's header, but never so that it points at sounds that are not there.
fn finish_file_header(file: &mut [u8], animation: &AnimationFile, block_size: usize) {
    let filler = &mut file[container::HEADER_FILLER];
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
