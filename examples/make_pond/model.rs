//! Builds a BMD with only what animations bind to: names, slots and counts. No game could draw it.

use bytes::BufMut;

/// The tables of a block start here.
const BLOCK_HEADER_BYTES: usize = 0x20;
const MATERIAL_BYTES: usize = 0x14C;
const MATRIX_INDICES_OFFSET: usize = 0x48;
const TEXTURE_SIDE: u16 = 64;

pub struct Model<'a> {
    /// Each name, with the slots that have a texture matrix. Each material has a shape.
    pub materials: &'a [(&'a str, &'a [usize])],
    pub textures: &'a [&'a str],
    pub joints: &'a [&'a str],
}

impl Model<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let joint_tables = [Vec::new(), Vec::new(), name_table(self.joints)];
        let blocks = [
            block(b"JNT1", self.joints.len(), &joint_tables),
            block(b"SHP1", self.materials.len(), &[]),
            block(b"MAT3", self.materials.len(), &self.material_tables()),
            block(b"TEX1", self.textures.len(), &[self.texture_headers(), name_table(self.textures)]),
        ];
        let body = blocks.concat();
        let mut file = b"J3D2bmd3".to_vec();
        file.put_u32(0x20 + body.len() as u32);
        file.put_u32(blocks.len() as u32);
        file.put_bytes(0xFF, 16);
        file.extend(body);
        file
    }

    /// The records, the record of each material, and the names.
    fn material_tables(&self) -> [Vec<u8>; 3] {
        let mut records = Vec::new();
        for (_, slots) in self.materials {
            let mut record = [0xFF; MATERIAL_BYTES];
            for slot in *slots {
                record[MATRIX_INDICES_OFFSET + 2 * slot..][..2].fill(0);
            }
            records.extend(record);
        }
        let indices = (0..self.materials.len() as u16).flat_map(u16::to_be_bytes).collect();
        let names: Vec<&str> = self.materials.iter().map(|&(name, _)| name).collect();
        [records, indices, name_table(&names)]
    }

    fn texture_headers(&self) -> Vec<u8> {
        let mut header = vec![0, 0];
        header.put_u16(TEXTURE_SIDE);
        header.put_u16(TEXTURE_SIDE);
        header.resize(32, 0);
        header.repeat(self.textures.len())
    }
}

/// The header has the count, and then the offset of each table.
fn block(tag: &[u8; 4], count: usize, tables: &[Vec<u8>]) -> Vec<u8> {
    let mut body = Vec::new();
    let mut offsets = Vec::new();
    for table in tables {
        offsets.put_u32((BLOCK_HEADER_BYTES + body.len()) as u32);
        body.extend(table);
        body.resize(body.len().next_multiple_of(32), 0);
    }
    let mut block = tag.to_vec();
    block.put_u32((BLOCK_HEADER_BYTES + body.len()) as u32);
    block.put_u16(count as u16);
    block.put_u16(0xFFFF);
    block.extend(offsets);
    block.resize(BLOCK_HEADER_BYTES, 0);
    block.extend(body);
    block
}

fn name_table(names: &[&str]) -> Vec<u8> {
    let mut table = Vec::new();
    table.put_u16(names.len() as u16);
    table.put_u16(0xFFFF);
    let mut offset = 4 + 4 * names.len();
    for name in names {
        table.put_u16(super::archive::hash(name));
        table.put_u16(offset as u16);
        offset += name.len() + 1;
    }
    table.extend(names.iter().flat_map(|name| name.bytes().chain([0])));
    table
}
