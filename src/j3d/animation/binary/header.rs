//! The header of a block, read and written as the table's fields say.

use bytes::{Buf, BufMut};
use foldhash::HashMap;

use super::FILLER;
use crate::Result;
use crate::error::At;
use crate::j3d::animation::table::{AXES_PER_RECORD, Field, Section, Table};
use crate::j3d::container::Block;

pub struct Header {
    pub loop_mode: u8,
    pub filler: u8,
    pub angle_scale: i8,
    pub duration: u16,
    pub matrix_mode: u32,
    /// The number of records in each list.
    pub record_counts: Vec<u16>,
    /// The number of values in each pool of each list.
    pub pool_sizes: Vec<Vec<u16>>,
    /// The offset of each section. A section of pools has an offset for each pool.
    pub offsets: HashMap<Section, Vec<u32>>,
}

impl Header {
    pub fn read(table: &Table, block: Block) -> Result<Self> {
        let fields = block.header_fields(table.file_type.block_header_bytes);
        let mut fields = fields.at(format_args!("the {} header", table.file_type.block_tag))?;
        let mut header = Self {
            loop_mode: fields.get_u8(),
            filler: FILLER,
            angle_scale: 0,
            duration: 0,
            matrix_mode: 0,
            record_counts: Vec::new(),
            pool_sizes: Vec::new(),
            offsets: HashMap::default(),
        };
        let pools = |list: usize| 0..table.lists[list].pools().len();
        for &field in table.header {
            match field {
                Field::Filler => header.filler = fields.get_u8(),
                Field::AngleScale => header.angle_scale = fields.get_i8(),
                Field::Duration => header.duration = fields.get_u16(),
                Field::MatrixMode => header.matrix_mode = fields.get_u32(),
                Field::AxisCount(_) => header.record_counts.push(fields.get_u16() / AXES_PER_RECORD),
                Field::RecordCount(_) => header.record_counts.push(fields.get_u16()),
                Field::PoolSizes(list) => header.pool_sizes.push(pools(list).map(|_| fields.get_u16()).collect()),
                Field::Offset(section) => {
                    let parts = if let Section::Pools(list) = section { pools(list) } else { 0..1 };
                    header.offsets.insert(section, parts.map(|_| fields.get_u32()).collect());
                }
            }
        }
        Ok(header)
    }

    /// The offset of a section that is not pools.
    pub fn offset(&self, section: Section) -> u32 {
        self.offsets[&section][0]
    }

    pub fn to_bytes(&self, table: &Table) -> Vec<u8> {
        let mut fields = vec![self.loop_mode];
        for &field in table.header {
            match field {
                Field::Filler => fields.put_u8(self.filler),
                Field::AngleScale => fields.put_i8(self.angle_scale),
                Field::Duration => fields.put_u16(self.duration),
                Field::MatrixMode => fields.put_u32(self.matrix_mode),
                Field::AxisCount(list) => fields.put_u16(self.record_counts[list] * AXES_PER_RECORD),
                Field::RecordCount(list) => fields.put_u16(self.record_counts[list]),
                Field::PoolSizes(list) => {
                    fields.extend(self.pool_sizes[list].iter().flat_map(|size| size.to_be_bytes()))
                }
                Field::Offset(section) => fields.extend(self.offsets[&section].iter().flat_map(|at| at.to_be_bytes())),
            }
        }
        fields
    }
}
