//! Reads the binary form.

use bytes::Buf;

use super::header::{Header, SetHeader};
use super::{END_MARKER, FILE_TYPE};
use crate::budget::Reservation;
use crate::error::At;
use crate::j3d::btk::channel::{CHANNELS, Channel, Component, U, V, W};
use crate::j3d::btk::{Animation, Btk, Layout, MAIN_SET, POST_SET};
use crate::j3d::container::{Block, FILE_ALIGNMENT};
use crate::j3d::track::{BYTES_PER_KEY, Descriptor, PoolReader, Track, not_finite};
use crate::j3d::{Place, names};
use crate::{Kind, Result};

/// What an animation costs in memory without its keys, both as data and as JSON.
const BYTES_PER_ANIMATION: usize = 1024;

/// The size of one animation's descriptors.
const RECORD_BYTES: usize = CHANNELS.len() * Descriptor::BYTES;
const CENTER_BYTES: usize = size_of::<[f32; 3]>();

/// Reads a BTK that is not compressed. What the result holds is added to `memory`.
pub fn read(file: &[u8], memory: &mut Reservation) -> Result<Btk> {
    if !file.starts_with(FILE_TYPE.magic) {
        return Err(Kind::of(file).refuse("a binary BTK"));
    }
    let block = Block::find(file, FILE_TYPE.block_tag)?;
    let header = Header::read(block)?;
    let main_set = SetReader { block, tables: &header.main_set, angle_scale: header.angle_scale };
    let post_set = SetReader { block, tables: &header.post_set, angle_scale: header.angle_scale };
    let end_of_pools = main_set.end_of_pools().max(post_set.end_of_pools());
    Ok(Btk {
        loop_mode: header.loop_mode,
        angle_scale: header.angle_scale,
        duration: header.duration,
        matrix_mode: header.matrix_mode,
        animations: main_set.animations(MAIN_SET, memory)?,
        post_animations: post_set.animations(POST_SET, memory)?,
        layout: detect_layout(block, end_of_pools),
    })
}

/// Tells the writer from how the block ends.
fn detect_layout(block: Block, end_of_pools: usize) -> Layout {
    if let Some(after_marker) = block.rest(end_of_pools).strip_prefix(&END_MARKER) {
        let mut padding = &after_marker[..after_marker.len().min(FILE_ALIGNMENT)];
        while let Some(shorter) = padding.strip_suffix(&[0]) {
            padding = shorter;
        }
        return Layout::Nintendo { padding: padding.to_vec() };
    }
    // Nintendo's exporter counts the marker in the block's size even when the file ends before it.
    if block.overruns_file() { Layout::Nintendo { padding: Vec::new() } } else { Layout::BtkConv }
}

/// Reads one set of animations. Its tables are parallel: an animation is the same entry of each.
struct SetReader<'a> {
    block: Block<'a>,
    tables: &'a SetHeader,
    angle_scale: i8,
}

impl SetReader<'_> {
    /// `list` is the set's key in the JSON.
    fn animations(&self, list: &'static str, memory: &mut Reservation) -> Result<Vec<Animation>> {
        let count = usize::from(self.tables.animation_count);
        memory.add(count, BYTES_PER_ANIMATION, "the animations")?;
        memory.add(self.key_count(), BYTES_PER_KEY, "the keys")?;
        (0..count).map(|index| self.animation(Place { list, index }, memory)).collect()
    }

    /// How many keys the descriptors claim, as far as those are in the file.
    fn key_count(&self) -> usize {
        let descriptor_count = usize::from(self.tables.animation_count) * CHANNELS.len();
        let entries = self.block.rest(self.tables.descriptors as usize).chunks_exact(Descriptor::BYTES);
        let descriptors = entries.take(descriptor_count).map(Descriptor::from_bytes);
        descriptors.map(|descriptor| usize::from(descriptor.key_count)).fold(0, usize::saturating_add)
    }

    fn animation(&self, place: Place, memory: &mut Reservation) -> Result<Animation> {
        let index = place.index;
        let name_bytes =
            names::read(self.block, self.tables.names, index, memory).at(format_args!("{place}.material_name"))?;
        let material_id =
            self.block.material_id(self.tables.material_ids, index).at(format_args!("{place}.material_id"))?;
        let [slot] = self.block.entry(self.tables.slots, index).at(format_args!("{place}.material_texture_index"))?;
        let center = self.center(index).at(format_args!("{place}.center"))?;
        let record = self.block.entry(self.tables.descriptors, index).at(place)?;

        let (material_name, material_name_bytes) = names::decode_exactly(name_bytes);
        Ok(Animation {
            material_name,
            material_name_bytes,
            material_id,
            slot,
            center,
            scale: self.tracks(&record, Component::Scale, place)?,
            rotation: self.tracks(&record, Component::Rotation, place)?,
            translation: self.tracks(&record, Component::Translation, place)?,
        })
    }

    fn center(&self, index: usize) -> Result<[f32; 3]> {
        let entry: [u8; CENTER_BYTES] = self.block.entry(self.tables.centers, index)?;
        let mut fields = entry.as_slice();
        let center = [fields.get_f32(), fields.get_f32(), fields.get_f32()];
        if center.into_iter().all(f32::is_finite) { Ok(center) } else { Err(not_finite()) }
    }

    fn tracks(&self, record: &[u8; RECORD_BYTES], component: Component, place: Place) -> Result<[Track; 3]> {
        let (descriptors, _) = record.as_chunks::<{ Descriptor::BYTES }>();
        let pool = self.pool(component);
        let read = |axis| {
            let channel = Channel::of(component, axis);
            let descriptor = Descriptor::from_bytes(&descriptors[channel.descriptor_index()]);
            pool.read(descriptor).at(format_args!("{place}.{}", channel.name))
        };
        Ok([read(U)?, read(V)?, read(W)?])
    }

    fn pool(&self, component: Component) -> PoolReader<'_> {
        let offset = self.tables.pools[component as usize];
        PoolReader { block: self.block, offset, encoding: component.encoding(self.angle_scale) }
    }

    /// The offset after the translation pool, which writers put last.
    fn end_of_pools(&self) -> usize {
        let pool = self.pool(Component::Translation);
        let value_count = usize::from(self.tables.pool_sizes[Component::Translation as usize]);
        (pool.offset as usize).saturating_add(value_count * pool.encoding.value_bytes())
    }
}
