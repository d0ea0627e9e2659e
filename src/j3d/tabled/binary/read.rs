//! Reads the binary form.

use byteorder::{BigEndian, ByteOrder};

use super::header::Header;
use super::{SOUND_POSITION_OFFSET, descriptor_bytes, infer, record_bytes};
use crate::budget::Reservation;
use crate::error::At;
use crate::j3d::container::Block;
use crate::j3d::tabled::sound::Sound;
use crate::j3d::tabled::table::{List, Section, Table, Target};
use crate::j3d::tabled::{Material, Record, TabledAnimation};
use crate::j3d::track::{BYTES_PER_KEY, Descriptor, PoolReader};
use crate::j3d::{Place, names};
use crate::{Budget, Result};

/// What a track costs in memory without its keys, both as data and as JSON.
const BYTES_PER_TRACK: usize = 256;
/// The sounds are kept as bytes, and written as twice as many digits.
const COPIES_OF_THE_SOUND: usize = 3;

pub fn read(table: &'static Table, file: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<TabledAnimation> {
    let block = Block::find(file, table.file_type.block_tag)?;
    let header = Header::read(table, block)?;
    let mut records = Vec::new();
    let mut descriptors = Vec::new();
    for (list_index, list) in table.lists.iter().enumerate() {
        let reader = ListReader { block, header: &header, list_index, list };
        let count = usize::from(header.record_counts[list_index]);
        memory.add(count * list.channels.len(), BYTES_PER_TRACK, "the tracks")?;
        for index in 0..count {
            records.push(reader.record(index, &mut descriptors, memory)?);
        }
    }
    let sound = if table.has_sound { read_sound(file, block, memory).at("sound")? } else { None };
    let stored = infer::Stored { table, file, header: &header, descriptors: &descriptors, has_sound: sound.is_some() };
    let layout = stored.layout(&records, budget)?;
    let Header { loop_mode, duration, angle_scale, .. } = header;
    Ok(TabledAnimation { table, loop_mode, duration, angle_scale, records, sound, layout })
}

/// Some files have text where the position belongs, so one that is not after the block and in the file means none.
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
    /// The descriptor of each of its tracks is added to `descriptors`.
    fn record(&self, index: usize, descriptors: &mut Vec<Descriptor>, memory: &mut Reservation) -> Result<Record> {
        let Self { block, header, list_index, list } = *self;
        let place = Place { list: list.key, index };
        let offset = header.offset(Section::Records(list_index)) as usize + index * record_bytes(list);
        let bytes = block.bytes(offset, record_bytes(list)).at(place)?;
        let (descriptor_table, after_descriptors) = bytes.split_at(list.channels.len() * descriptor_bytes(list));

        let mut tracks = Vec::with_capacity(list.channels.len());
        for channel in list.channels {
            let stored = &descriptor_table[channel.descriptor * descriptor_bytes(list)..][..descriptor_bytes(list)];
            let descriptor = Descriptor::from_bytes(stored);
            memory.add(descriptor.key_count.into(), BYTES_PER_KEY, "the keys")?;
            let offset = header.offsets[&Section::Pools(list_index)][channel.pool];
            let pool = PoolReader { block, offset, encoding: channel.quantity.encoding(header.angle_scale) };
            tracks.push(pool.read(descriptor).at(format_args!("{place}.{}", channel.name))?);
            descriptors.push(descriptor);
        }
        let material = match list.target {
            Target::Material(_) => Some(self.material(place, after_descriptors.first().copied(), memory)?),
            Target::Joint | Target::Shape => None,
        };
        Ok(Record { list_index, list, index, material, tracks })
    }

    fn material(&self, place: Place, selector: Option<u8>, memory: &mut Reservation) -> Result<Material> {
        let name_table = self.header.offset(Section::Names(self.list_index));
        let id_table = self.header.offset(Section::MaterialIds(self.list_index));
        let stored_name = names::read(self.block, name_table, place.index, memory);
        let (name, name_bytes) = names::decode_exactly(stored_name.at(format_args!("{place}.material_name"))?);
        let id = self.block.material_id(id_table, place.index).at(format_args!("{place}.material_id"))?;
        Ok(Material { name, name_bytes, id, selector: selector.unwrap_or(0) })
    }
}
