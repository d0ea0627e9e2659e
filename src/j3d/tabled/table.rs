//! The terms in which a type of animation is described.

use super::quantity::Quantity;
use crate::AnimationType;
use crate::j3d::container::FileType;
use crate::j3d::pool::Sharing;

/// All that sets one type of animation file apart.
pub struct Table {
    pub animation_type: AnimationType,
    /// What one record drives.
    pub record_noun: &'static str,
    pub(super) file_type: FileType,
    /// The block's header after the loop mode, in the file's order.
    pub(super) header: &'static [Field],
    pub(super) lists: &'static [List],
    /// What follows the header, in the file's order.
    pub(super) sections: &'static [Section],
    /// Each section starts on a multiple of this.
    pub(super) alignment: usize,
    /// Whether the last section is padded like the others, before the block is.
    pub(super) pads_last_section: bool,
    /// How the writers of real files fill the pools. The first is the default.
    pub(super) pool_rules: &'static [PoolRule],
    /// What Nintendo's files have as the tangent type of a track without a curve.
    pub(super) constant_tangent_type: u8,
    /// Whether sounds may follow the block.
    pub(super) has_sound: bool,
}

/// A field of a block's header. A number in a variant is an index into the lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// A byte that means nothing.
    Filler,
    AngleScale,
    Duration,
    RecordCount(usize),
    /// A u16 for each of the list's pools.
    PoolSizes(usize),
    /// A u32, or for pools one for each.
    Offset(Section),
}

/// A part of a block. Its number is an index into the lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    Records(usize),
    Pools(usize),
    MaterialIds(usize),
    Names(usize),
}

/// One list of records, which has pools of its own.
pub struct List {
    /// Its key in the JSON.
    pub key: &'static str,
    #[cfg_attr(not(feature = "server"), expect(dead_code, reason = "it is for the schema, which the server has"))]
    pub description: &'static str,
    pub target: Target,
    /// In the JSON's order.
    pub channels: &'static [Channel],
}

/// How a record finds what it drives.
#[derive(Clone, Copy)]
pub enum Target {
    /// By a name. A record with a selector has it after its descriptors.
    Material(Option<Selector>),
    /// By its position.
    Joint,
    /// By its position.
    Shape,
}

/// A byte that picks one of a material's colours or textures.
#[derive(Clone, Copy)]
pub struct Selector {
    /// Its key in the JSON.
    pub key: &'static str,
    /// How many a material has.
    pub count: u8,
}

/// One track of a record.
pub struct Channel {
    /// Its key in the JSON.
    pub name: &'static str,
    pub quantity: Quantity,
    /// An index into the list's pools.
    pub pool: usize,
    /// Its position among the record's descriptors.
    pub descriptor: usize,
    /// Its constant value where the JSON leaves it out. Without one it is required.
    pub default: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PoolRule {
    pub sharing: Sharing,
    /// Whether each pool starts with its neutral value, used or not.
    pub is_seeded: bool,
}

impl Table {
    pub(super) fn has_angle_scale(&self) -> bool {
        self.header.contains(&Field::AngleScale)
    }
}

impl List {
    /// What each pool holds.
    pub fn pools(&self) -> Vec<Quantity> {
        let quantity_of =
            |pool| self.channels.iter().find(|channel| channel.pool == pool).map(|channel| channel.quantity);
        (0..).map_while(quantity_of).collect()
    }

    pub fn selector(&self) -> Option<Selector> {
        match self.target {
            Target::Material(selector) => selector,
            Target::Joint | Target::Shape => None,
        }
    }
}
