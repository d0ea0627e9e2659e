//! Writes the binary form of a checked [`Btk`].

use super::header::{Header, SetHeader};
use super::{END_MARKER, FILE_TYPE};
use crate::error::At;
use crate::j3d::btk::channel::{Channel, Component};
use crate::j3d::btk::{Animation, Btk, Layout, Set};
use crate::j3d::container::{BlockWriter, FILE_ALIGNMENT, SHORT_PADDING};
use crate::j3d::names;
use crate::j3d::pool::Sharing;
use crate::j3d::track::PoolWriter;
use crate::{Budget, Result};

pub fn write(btk: &Btk, budget: &Budget) -> Result<Vec<u8>> {
    let mut block = BlockWriter::new(&FILE_TYPE, SHORT_PADDING);
    let main_set = append_set(&mut block, btk, btk.main_set(), budget)?;
    let post_set = if btk.post_animations.is_empty() {
        SetHeader::default()
    } else {
        append_set(&mut block, btk, btk.post_set(), budget)?
    };
    let stated_size = append_ending(&mut block, &btk.layout);
    let header = Header {
        loop_mode: btk.loop_mode,
        angle_scale: btk.angle_scale,
        duration: btk.duration,
        main_set,
        post_set,
        matrix_mode: btk.matrix_mode,
    };
    Ok(block.into_file(stated_size, &header.to_bytes()))
}

/// Appends the tables of one of `btk`'s sets, and returns where they are.
fn append_set(block: &mut BlockWriter, btk: &Btk, set: Set, budget: &Budget) -> Result<SetHeader> {
    let PooledTracks { descriptors, pools } = pool_tracks(btk, set, budget)?;
    let names = name_table(set.animations).at(set.name)?;
    let material_ids = set.iter().map(|(place, animation)| animation.material_id.unwrap_or(place.index as u16));
    let slots = set.animations.iter().map(|animation| animation.slot);
    let centers = set.animations.iter().flat_map(|animation| animation.center);

    // The tables go into the file in the order of these lines.
    Ok(SetHeader {
        animation_count: set.animations.len() as u16,
        pool_sizes: pools.each_ref().map(PoolWriter::value_count),
        descriptors: block.append_table(descriptors),
        material_ids: block.append_table(material_ids.flat_map(u16::to_be_bytes)),
        names: block.append_table(names),
        slots: block.append_table(slots),
        centers: block.append_table(centers.flat_map(f32::to_be_bytes)),
        pools: pools.map(|pool| block.append_table(pool.to_bytes())),
    })
}

fn name_table(animations: &[Animation]) -> Result<Vec<u8>> {
    let encoded = animations.iter().map(Animation::encoded_name).collect::<Result<Vec<_>>>()?;
    names::table(&encoded)
}

/// Shares values as the layout's writer does, unless a pool then overflows.
fn pool_tracks(btk: &Btk, set: Set, budget: &Budget) -> Result<PooledTracks> {
    let sharing = match btk.layout {
        Layout::BtkConv => Sharing::BtkConv,
        Layout::Nintendo { .. } => Sharing::Nintendo,
    };
    let pooled = PooledTracks::new(set, btk.angle_scale, sharing, budget);
    pooled.or_else(|_| PooledTracks::new(set, btk.angle_scale, Sharing::Lowest, budget))
}

/// A set's tracks, with their values put into pools.
struct PooledTracks {
    /// The bytes of their table.
    descriptors: Vec<u8>,
    /// One for each [`Component`].
    pools: [PoolWriter; 3],
}

impl PooledTracks {
    fn new(set: Set, angle_scale: i8, sharing: Sharing, budget: &Budget) -> Result<Self> {
        let mut descriptors = Vec::new();
        let mut pools = Component::ALL.map(|component| PoolWriter::new(component.encoding(angle_scale), sharing));
        for (place, animation) in set.iter() {
            for channel in Channel::in_descriptor_order() {
                let pool = &mut pools[channel.component as usize];
                let descriptor =
                    pool.add(animation.track(channel), budget).at(format_args!("{place}.{}", channel.name))?;
                descriptors.extend(descriptor.to_bytes());
            }
        }
        Ok(Self { descriptors, pools })
    }
}

/// Fills the block up to the end of the file, and returns the size that its header is to state.
fn append_ending(block: &mut BlockWriter, layout: &Layout) -> usize {
    match layout {
        Layout::BtkConv => {
            block.pad_to(FILE_ALIGNMENT);
            block.size()
        }
        Layout::Nintendo { padding } => {
            // The marker counts in the size even when the file ends before it.
            let stated_size = block.size() + END_MARKER.len();
            let mut ending = [&END_MARKER, padding.as_slice()].concat();
            ending.resize(block.gap_to(FILE_ALIGNMENT), 0);
            block.append(ending);
            stated_size
        }
    }
}
