//! The header of the TTK1 block. Fields are declared, read and written in the file's order.

use bytes::{Buf, BufMut};

use super::FILE_TYPE;
use crate::Result;
use crate::error::At;
use crate::j3d::container::Block;

/// The file counts a record for each of an animation's axes.
const RECORDS_PER_ANIMATION: u16 = 3;

pub struct Header {
    pub loop_mode: u8,
    pub angle_scale: i8,
    pub duration: u16,
    pub main_set: SetHeader,
    pub post_set: SetHeader,
    pub matrix_mode: u32,
}

/// The sizes and offsets of one set's tables. An absent set has the default, all zeros.
#[derive(Default)]
pub struct SetHeader {
    pub animation_count: u16,
    /// The number of values in the scale, rotation and translation pools.
    pub pool_sizes: [u16; 3],
    /// Nine for each animation.
    pub descriptors: u32,
    /// A u16 for each animation.
    pub material_ids: u32,
    pub names: u32,
    /// A u8 for each animation.
    pub slots: u32,
    /// Three f32s for each animation.
    pub centers: u32,
    /// The scale, rotation and translation pools.
    pub pools: [u32; 3],
}

impl Header {
    pub fn read(block: Block) -> Result<Self> {
        let mut fields = block.header_fields(FILE_TYPE.block_header_bytes).at("the TTK1 header")?;
        Ok(Self {
            loop_mode: fields.get_u8(),
            angle_scale: fields.get_i8(),
            duration: fields.get_u16(),
            main_set: SetHeader::read(&mut fields),
            post_set: SetHeader::read(&mut fields),
            matrix_mode: fields.get_u32(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut fields = Vec::with_capacity(FILE_TYPE.block_header_bytes);
        fields.put_u8(self.loop_mode);
        fields.put_i8(self.angle_scale);
        fields.put_u16(self.duration);
        self.main_set.write(&mut fields);
        self.post_set.write(&mut fields);
        fields.put_u32(self.matrix_mode);
        fields
    }
}

impl SetHeader {
    fn read(fields: &mut &[u8]) -> Self {
        Self {
            animation_count: fields.get_u16() / RECORDS_PER_ANIMATION,
            pool_sizes: std::array::from_fn(|_| fields.get_u16()),
            descriptors: fields.get_u32(),
            material_ids: fields.get_u32(),
            names: fields.get_u32(),
            slots: fields.get_u32(),
            centers: fields.get_u32(),
            pools: std::array::from_fn(|_| fields.get_u32()),
        }
    }

    fn write(&self, fields: &mut Vec<u8>) {
        fields.put_u16(self.animation_count * RECORDS_PER_ANIMATION);
        for size in self.pool_sizes {
            fields.put_u16(size);
        }
        fields.put_u32(self.descriptors);
        fields.put_u32(self.material_ids);
        fields.put_u32(self.names);
        fields.put_u32(self.slots);
        fields.put_u32(self.centers);
        for offset in self.pools {
            fields.put_u32(offset);
        }
    }
}
