//! The terms in which a type of animation is described.

use super::quantity::Quantity;
use crate::AnimationType;
use crate::j3d::container::FileType;
use crate::j3d::model::SLOT_COUNT;
use crate::j3d::track::Sharing;

/// All that sets one type of animation file apart.
pub struct Table {
    pub animation_type: AnimationType,
    /// What messages call one record.
    pub record_noun: &'static str,
    pub dialect: Dialect,
    pub file_type: FileType,
    /// The block's header after the loop mode, in the file's order.
    pub header: &'static [Field],
    pub lists: &'static [List],
    /// What follows the header, in the file's order.
    pub sections: &'static [Section],
    /// Each section starts on a multiple of this many bytes.
    pub alignment: usize,
    /// Whether the last section is padded like the others, before the block is.
    pub pads_last_section: bool,
    /// How the writers of real files fill the pools. The first rule is the default.
    pub pool_rules: &'static [PoolRule],
    /// The tangent type that Nintendo's files give a track without a curve. With `None`, each track has its own.
    pub constant_tangent_type: Option<u8>,
    /// Whether sounds may follow the block.
    pub has_sound: bool,
}

/// The conventions of a type's JSON, which also decide how much of a file's layout is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The JSON names its `type`, has keys as short as the file stores them, and has an object as its `layout`.
    Framekiln,
    /// The JSON of the tool btk-conv. A key has four numbers, and `layout` only names the file's writer.
    BtkConv,
}

/// A field of a block's header. A number in a variant is an index into the lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// A byte that means nothing.
    Filler,
    AngleScale,
    Duration,
    MatrixMode,
    RecordCount(usize),
    /// The number of records times [`AXES_PER_RECORD`].
    AxisCount(usize),
    /// A u16 for each of the list's pools.
    PoolSizes(usize),
    /// A u32 for a section, or one for each pool of a [`Section::Pools`].
    Offset(Section),
}

/// A BTK's header counts a record once for each of U, V and W.
pub const AXES_PER_RECORD: u16 = 3;

/// A part of a block. The number in a variant is an index into the lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    Records(usize),
    Pools(usize),
    MaterialIds(usize),
    Names(usize),
    /// The slot of each texture matrix, as a u8.
    Slots(usize),
    /// The centre of each texture matrix, as three f32s.
    Centers(usize),
}

/// One list of records, which has pools of its own.
pub struct List {
    /// The list's key in the JSON.
    pub key: &'static str,
    /// The list's description in the JSON Schema.
    pub description: &'static str,
    /// A list that games do not play gets no warnings and no sampled frames, and is left out when it is empty.
    pub is_played: bool,
    pub target: Target,
    /// The tracks of each record, in the JSON's order.
    pub channels: &'static [Channel],
}

/// How a record finds what it drives.
#[derive(Clone, Copy)]
pub enum Target {
    /// A material, found by its name. A record with a selector has that after its descriptors.
    Material(Option<Selector>),
    /// A texture matrix, found by its material's name and its slot. The slots have a section of their own.
    TextureMatrix,
    /// The joint at the record's position.
    Joint,
    /// The shape at the record's position.
    Shape,
}

/// A byte that picks one of a material's texture matrices, colours or textures.
#[derive(Clone, Copy)]
pub struct Selector {
    /// The selector's key in the JSON.
    pub key: &'static str,
    /// How many there are to pick from.
    pub count: u8,
}

/// One track of a record.
pub struct Channel {
    /// The track's key in the JSON.
    pub name: &'static str,
    /// The track's description in the JSON Schema.
    pub description: &'static str,
    pub quantity: Quantity,
    /// An index into the list's pools.
    pub pool: usize,
    /// The track's position among the record's descriptors.
    pub descriptor: usize,
    /// The constant value of a track that the JSON leaves out. Without one the track is required.
    pub default: Option<f64>,
    /// Games load all nine tracks of a texture matrix, but evaluate only five.
    pub is_played: bool,
}

/// How a writer fills the pools.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PoolRule {
    pub sharing: Sharing,
    /// Whether each pool starts with its neutral value, used or not.
    pub is_seeded: bool,
}

impl Table {
    pub fn has_angle_scale(&self) -> bool {
        self.header.contains(&Field::AngleScale)
    }
}

impl Section {
    pub fn list_index(self) -> usize {
        use Section::{Centers, MaterialIds, Names, Pools, Records, Slots};
        let (Records(list) | Pools(list) | MaterialIds(list) | Names(list) | Slots(list) | Centers(list)) = self;
        list
    }
}

impl List {
    /// The quantity that each of the list's pools holds.
    pub fn pools(&self) -> Vec<Quantity> {
        let quantity_of =
            |pool| self.channels.iter().find(|channel| channel.pool == pool).map(|channel| channel.quantity);
        (0..).map_while(quantity_of).collect()
    }

    pub fn selector(&self) -> Option<Selector> {
        match self.target {
            Target::Material(selector) => selector,
            Target::TextureMatrix => Some(Selector { key: "material_texture_index", count: SLOT_COUNT }),
            Target::Joint | Target::Shape => None,
        }
    }
}
