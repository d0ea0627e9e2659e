//! What an animation needs to know of a BMD, BDL or BMT: its materials, textures, joints and shapes.

use bytes::Bytes;
use foldhash::HashMap;

use super::container::Block;
use super::names;
use crate::budget::Reservation;
use crate::error::At;
use crate::{Budget, Kind, Result, compression};

/// A material has this many texture matrices at most, and as many textures.
pub const SLOT_COUNT: u8 = 8;
/// In a material's list of indices, a slot that is not used.
const NO_INDEX: u16 = 0xFFFF;

/// Every block that is read has its number of items at this offset.
const COUNT_OFFSET: usize = 0x08;
const MATERIAL_RECORDS_OFFSET: usize = 0x0C;
const MATERIAL_INDICES_OFFSET: usize = 0x10;
const MATERIAL_NAMES_OFFSET: usize = 0x14;
const JOINT_NAMES_OFFSET: usize = 0x14;
const TEXTURE_HEADERS_OFFSET: usize = 0x0C;
const TEXTURE_NAMES_OFFSET: usize = 0x10;
const TEXTURE_HEADER_BYTES: usize = 32;
const TEXTURE_WIDTH_OFFSET: usize = 0x02;
const TEXTURE_HEIGHT_OFFSET: usize = 0x04;

/// What an item costs in memory, also in a report, without its name.
const BYTES_PER_ITEM: usize = 256;

/// A version of the block of materials.
struct MaterialBlock {
    tag: &'static str,
    record_bytes: usize,
    /// Where a record has the indices of its texture matrices.
    matrices_offset: usize,
}

const MATERIAL_BLOCKS: [MaterialBlock; 2] = [
    MaterialBlock { tag: "MAT3", record_bytes: 0x14C, matrices_offset: 0x48 },
    MaterialBlock { tag: "MAT2", record_bytes: 0x138, matrices_offset: 0x34 },
];

/// A BMD, BDL or BMT. A part is `None` if the file has no block for it: a BMT has only materials or textures.
pub struct J3dModel {
    pub materials: Option<Vec<Material>>,
    pub textures: Option<Vec<Texture>>,
    pub joint_names: Option<Vec<String>>,
    pub shape_count: Option<usize>,
    /// The first material of each name, which is the one that games find.
    materials_by_name: HashMap<String, usize>,
    _memory: Reservation,
}

pub struct Material {
    pub name: String,
    /// The slots that have a texture matrix.
    pub matrix_slots: Vec<u8>,
}

pub struct Texture {
    pub name: String,
    pub width: u16,
    pub height: u16,
}

impl J3dModel {
    /// The type of a file that has only materials or textures, to replace those of a model.
    pub const MATERIAL_TABLE: &str = "bmt";

    /// `bmd`, `bdl` or `bmt`, for a model that is compressed or not.
    pub fn type_of(file: &[u8]) -> Option<&'static str> {
        let literals = compression::leading_literals(file);
        let after_magic = literals.as_deref().unwrap_or(file).strip_prefix(b"J3D2")?;
        ["bmd", "bdl", Self::MATERIAL_TABLE].into_iter().find(|name| after_magic.starts_with(name.as_bytes()))
    }

    /// Reads a model, compressed or not.
    pub fn read(file: &Bytes, budget: &Budget) -> Result<Self> {
        let file = compression::unpack(file, budget)?;
        let kind = Kind::of(&file);
        if kind != Kind::J3dModel {
            return Err(kind.refuse("a BMD, BDL or BMT"));
        }
        Block::check_whole(&file)?;
        let mut memory = budget.reservation();
        let materials = read_materials(&file, &mut memory)?;
        let textures = read_items(&file, &mut memory, "TEX1", TEXTURE_NAMES_OFFSET, read_texture)?;
        let joint_names = read_items(&file, &mut memory, "JNT1", JOINT_NAMES_OFFSET, |_, _, name| Ok(name))?;
        let shape_count = Block::first(&file, "SHP1").map(|block| block.u16(COUNT_OFFSET)).transpose().at("SHP1")?;

        let mut materials_by_name = HashMap::default();
        for (index, material) in materials.iter().flatten().enumerate() {
            materials_by_name.entry(material.name.clone()).or_insert(index);
        }
        let shape_count = shape_count.map(usize::from);
        Ok(Self { materials, textures, joint_names, shape_count, materials_by_name, _memory: memory })
    }

    pub fn material(&self, name: &str) -> Option<&Material> {
        self.materials.as_ref()?.get(*self.materials_by_name.get(name)?)
    }
}

fn read_materials(file: &[u8], memory: &mut Reservation) -> Result<Option<Vec<Material>>> {
    for version in &MATERIAL_BLOCKS {
        let read = |block: Block, index, name| read_material(block, version, index, name);
        if let Some(materials) = read_items(file, memory, version.tag, MATERIAL_NAMES_OFFSET, read)? {
            return Ok(Some(materials));
        }
    }
    Ok(None)
}

/// Each item of the block `tag`, made by `read` from its index and its name.
fn read_items<T>(
    file: &[u8],
    memory: &mut Reservation,
    tag: &str,
    names_offset: usize,
    read: impl Fn(Block, usize, String) -> Result<T>,
) -> Result<Option<Vec<T>>> {
    let Some(block) = Block::first(file, tag) else { return Ok(None) };
    let count = usize::from(block.u16(COUNT_OFFSET).at(tag)?);
    let name_table = block.u32(names_offset).at(tag)?;
    memory.add(count, BYTES_PER_ITEM, "the model")?;
    let mut items = Vec::with_capacity(count);
    for index in 0..count {
        let name = names::read(block, name_table, index, memory);
        let item = name.and_then(|name| read(block, index, names::decode(name).into_owned()));
        items.push(item.at(format_args!("{tag}[{index}]"))?);
    }
    Ok(Some(items))
}

fn read_material(block: Block, version: &MaterialBlock, index: usize, name: String) -> Result<Material> {
    // Materials that are equal may share a record.
    let record_index = u16::from_be_bytes(block.entry(block.u32(MATERIAL_INDICES_OFFSET)?, index)?);
    let records = block.u32(MATERIAL_RECORDS_OFFSET)? as usize;
    let matrices = records + usize::from(record_index) * version.record_bytes + version.matrices_offset;
    let mut matrix_slots = Vec::new();
    for slot in 0..SLOT_COUNT {
        if block.u16(matrices + usize::from(slot) * size_of::<u16>())? != NO_INDEX {
            matrix_slots.push(slot);
        }
    }
    Ok(Material { name, matrix_slots })
}

fn read_texture(block: Block, index: usize, name: String) -> Result<Texture> {
    let header = block.u32(TEXTURE_HEADERS_OFFSET)? as usize + index * TEXTURE_HEADER_BYTES;
    let width = block.u16(header + TEXTURE_WIDTH_OFFSET)?;
    let height = block.u16(header + TEXTURE_HEIGHT_OFFSET)?;
    Ok(Texture { name, width, height })
}
