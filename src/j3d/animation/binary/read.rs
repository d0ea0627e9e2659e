//! Reads the binary form.

use byteorder::{BigEndian, ByteOrder};
use bytes::Buf;

use super::header::Header;
use super::{SOUND_POSITION_OFFSET, descriptor_bytes, infer, record_bytes};
use crate::budget::Reservation;
use crate::error::At;
use crate::j3d::animation::sound::Sound;
use crate::j3d::animation::table::{Dialect, List, Section, Table, Target};
use crate::j3d::animation::{AnimationFile, Material, Record};
use crate::j3d::container::Block;
use crate::j3d::track::{BYTES_PER_KEY, Descriptor, not_finite, read_track};
use crate::j3d::{Place, names};
use crate::{Budget, Result};

/// What a track costs in memory without its keys, both as data and as JSON.
const BYTES_PER_TRACK: usize = 256;
/// The sounds are kept as bytes, and written as twice as many digits.
const COPIES_OF_THE_SOUND: usize = 3;
const CENTER_BYTES: usize = size_of::<[f32; 3]>();

/// Reads a file that is not compressed. What the result holds is added to `memory`.
pub fn read(table: &'static Table, file: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<AnimationFile> {
    let block = Block::find(file, table.file_type.block_tag)?;
    let header = Header::read(table, block)?;
    let mut records = Vec::new();
    let mut descriptors = Vec::new();
    for (list_index, list) in table.lists.iter().enumerate() {
        let reader = ListReader { block, header: &header, list_index, list };
        let count = usize::from(header.record_counts[list_index]);
        memory.add(count * list.channels.len(), BYTES_PER_TRACK, "the tracks")?;
        memory.add(reader.key_count(count), BYTES_PER_KEY, "the keys")?;
        for index in 0..count {
            records.push(reader.record(index, &mut descriptors, memory)?);
        }
    }
    let sound = if table.has_sound { read_sound(file, block, memory).at("sound")? } else { None };
    let stored = infer::Stored { table, file, header: &header, descriptors: &descriptors, has_sound: sound.is_some() };
    let layout = match table.dialect {
        Dialect::Framekiln => stored.layout(&records, budget)?,
        Dialect::BtkConv => infer::btk_layout(block, &header),
    };
    let Header { loop_mode, duration, angle_scale, matrix_mode, .. } = header;
    Ok(AnimationFile { table, loop_mode, duration, angle_scale, matrix_mode, records, sound, layout })
}

/// Some files have text in place of the sounds' position, so only a position after the block and in the file counts.
fn read_sound(file: &[u8], block: Block, memory: &mut Reservation) -> Result<Option<Sound>> {
    let position = BigEndian::read_u32(&file[SOUND_POSITION_OFFSET..]) as usize;
    if !(block.end_in(file)..file.len()).contains(&position) {
        return Ok(None);
    }
    memory.add(file.len() - position, COPIES_OF_THE_SOUND, "it")?;
    Sound::new(file[position..].to_vec()).map(Some)
}

struct ListReader<'a> {
    block: Block<'a>,
    header: &'a Header,
    list_index: usize,
    list: &'static List,
}

impl ListReader<'_> {
    /// How many keys the descriptors of `record_count` records claim, as far as the records are in the file.
    fn key_count(&self, record_count: usize) -> usize {
        let table = self.block.rest(self.header.offset(Section::Records(self.list_index)) as usize);
        let records = table.chunks_exact(record_bytes(self.list)).take(record_count);
        let descriptors =
            records.flat_map(|record| record.chunks(descriptor_bytes(self.list)).take(self.list.channels.len()));
        descriptors.map(|stored| usize::from(Descriptor::from_bytes(stored).key_count)).fold(0, usize::saturating_add)
    }

    /// Reads one record, and adds the descriptors of its tracks to `descriptors`.
    ///
    /// A BTK has its names before its pools, and the other types after. Reading in that order shows where a file ends.
    fn record(&self, index: usize, descriptors: &mut Vec<Descriptor>, memory: &mut Reservation) -> Result<Record> {
        let Self { block, header, list_index, list } = *self;
        let place = Place { list: list.key, index };
        let texture_matrix = match list.target {
            Target::TextureMatrix => Some(self.texture_matrix(place, memory)?),
            _ => None,
        };
        let offset = header.offset(Section::Records(list_index)) as usize + index * record_bytes(list);
        let bytes = block.bytes(offset, record_bytes(list)).at(place)?;
        let (descriptor_table, after_descriptors) = bytes.split_at(list.channels.len() * descriptor_bytes(list));

        let pool_offsets = &header.offsets[&Section::Pools(list_index)];
        let size = descriptor_bytes(list);
        let mut tracks = Vec::with_capacity(list.channels.len());
        for channel in list.channels {
            let descriptor = Descriptor::from_bytes(&descriptor_table[channel.descriptor * size..][..size]);
            let encoding = channel.quantity.encoding(header.angle_scale);
            let track = read_track(block, pool_offsets[channel.pool], encoding, descriptor);
            tracks.push(track.at(format_args!("{place}.{}", channel.name))?);
            descriptors.push(descriptor);
        }
        let material = match list.target {
            Target::Material(_) => Some(self.material(place, after_descriptors.first().copied(), memory)?),
            Target::TextureMatrix => texture_matrix,
            Target::Joint | Target::Shape => None,
        };
        Ok(Record { list_index, list, index, material, tracks })
    }

    fn material(&self, place: Place, selector: Option<u8>, memory: &mut Reservation) -> Result<Material> {
        let name_table = self.header.offset(Section::Names(self.list_index));
        let id_table = self.header.offset(Section::MaterialIds(self.list_index));
        let stored_name = names::read(self.block, name_table, place.index, memory);
        let (name, name_bytes) = names::decode_exactly(stored_name.at(format_args!("{place}.material_name"))?);
        let stored_id = self.block.entry(id_table, place.index).at(format_args!("{place}.material_id"))?;
        let id = Some(u16::from_be_bytes(stored_id)).filter(|&id| usize::from(id) != place.index);
        Ok(Material { name, name_bytes, id, selector: selector.unwrap_or(0), center: None })
    }

    fn texture_matrix(&self, place: Place, memory: &mut Reservation) -> Result<Material> {
        let material = self.material(place, None, memory)?;
        let slot_table = self.header.offset(Section::Slots(self.list_index));
        let [slot] = self.block.entry(slot_table, place.index).at(format_args!("{place}.material_texture_index"))?;
        let center = self.center(place.index).at(format_args!("{place}.center"))?;
        Ok(Material { selector: slot, center: Some(center), ..material })
    }

    fn center(&self, index: usize) -> Result<[f32; 3]> {
        let entry: [u8; CENTER_BYTES] =
            self.block.entry(self.header.offset(Section::Centers(self.list_index)), index)?;
        let mut fields = entry.as_slice();
        let center = [fields.get_f32(), fields.get_f32(), fields.get_f32()];
        if center.into_iter().all(f32::is_finite) { Ok(center) } else { Err(not_finite()) }
    }
}
