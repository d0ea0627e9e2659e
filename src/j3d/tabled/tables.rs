//! The five types.

use super::quantity::Quantity;
use super::table::Field::{AngleScale, Duration, Filler, Offset, PoolSizes, RecordCount};
use super::table::Section::{MaterialIds, Names, Pools, Records};
use super::table::{Channel, List, PoolRule, Selector, Table, Target};
use crate::AnimationType;
use crate::j3d::container::{FileType, SVR1_FILLER};
use crate::j3d::model::SLOT_COUNT;
use crate::j3d::pool::Sharing;

static TABLES: [Table; 5] = [BRK, BPK, BTP, BVA, BCK];

/// `None` for BTK, which has a module of its own.
pub fn table_of(animation_type: AnimationType) -> Option<&'static Table> {
    TABLES.iter().find(|table| table.animation_type == animation_type)
}

const PLAIN_FILLER: &[u8; 16] = &[0xFF; 16];
const COLOR_RULES: &[PoolRule] = &[unseeded(Sharing::Nintendo), unseeded(Sharing::BtkConv)];

const fn unseeded(sharing: Sharing) -> PoolRule {
    PoolRule { sharing, is_seeded: false }
}

const fn color_channels(quantity: Quantity) -> [Channel; 4] {
    [
        Channel { name: "red", quantity, pool: 0, descriptor: 0, default: Some(0.0) },
        Channel { name: "green", quantity, pool: 1, descriptor: 1, default: Some(0.0) },
        Channel { name: "blue", quantity, pool: 2, descriptor: 2, default: Some(0.0) },
        Channel { name: "alpha", quantity, pool: 3, descriptor: 3, default: Some(255.0) },
    ]
}

const BRK: Table = Table {
    animation_type: AnimationType::Brk,
    record_noun: "colour",
    file_type: FileType { magic: b"J3D1brk1", header_filler: SVR1_FILLER, block_tag: "TRK1", block_header_bytes: 0x58 },
    header: &[
        Filler,
        Duration,
        RecordCount(0),
        RecordCount(1),
        PoolSizes(0),
        PoolSizes(1),
        Offset(Records(0)),
        Offset(Records(1)),
        Offset(MaterialIds(0)),
        Offset(MaterialIds(1)),
        Offset(Names(0)),
        Offset(Names(1)),
        Offset(Pools(0)),
        Offset(Pools(1)),
    ],
    lists: &[
        List {
            key: "register_colors",
            description: "One for each colour register that changes.",
            target: Target::Material(Some(Selector { key: "color_index", count: 3 })),
            channels: &color_channels(Quantity::RegisterColor),
        },
        List {
            key: "constant_colors",
            description: "One for each constant (konst) colour that changes.",
            target: Target::Material(Some(Selector { key: "color_index", count: 4 })),
            channels: &color_channels(Quantity::Color),
        },
    ],
    sections: &[Records(0), Records(1), Pools(0), Pools(1), MaterialIds(0), MaterialIds(1), Names(0), Names(1)],
    alignment: 4,
    pads_last_section: false,
    pool_rules: COLOR_RULES,
    constant_tangent_type: 1,
    has_sound: false,
};

const BPK: Table = Table {
    animation_type: AnimationType::Bpk,
    record_noun: "colour",
    file_type: FileType { magic: b"J3D1bpk1", header_filler: SVR1_FILLER, block_tag: "PAK1", block_header_bytes: 0x34 },
    header: &[
        Filler,
        Filler,
        Filler,
        Duration,
        RecordCount(0),
        PoolSizes(0),
        Offset(Records(0)),
        Offset(MaterialIds(0)),
        Offset(Names(0)),
        Offset(Pools(0)),
    ],
    lists: &[List {
        key: "material_colors",
        description: "One for each material whose own colour changes.",
        target: Target::Material(None),
        channels: &color_channels(Quantity::Color),
    }],
    sections: &[Records(0), Pools(0), MaterialIds(0), Names(0)],
    alignment: 4,
    pads_last_section: false,
    pool_rules: COLOR_RULES,
    constant_tangent_type: 1,
    has_sound: false,
};

const BTP: Table = Table {
    animation_type: AnimationType::Btp,
    record_noun: "texture swap",
    file_type: FileType {
        magic: b"J3D1btp1",
        header_filler: PLAIN_FILLER,
        block_tag: "TPT1",
        block_header_bytes: 0x20,
    },
    header: &[
        Filler,
        Duration,
        RecordCount(0),
        PoolSizes(0),
        Offset(Records(0)),
        Offset(Pools(0)),
        Offset(MaterialIds(0)),
        Offset(Names(0)),
    ],
    lists: &[List {
        key: "texture_swaps",
        description: "One for each texture slot whose texture changes.",
        target: Target::Material(Some(Selector { key: "texture_slot", count: SLOT_COUNT })),
        channels: &[Channel {
            name: "texture_index",
            quantity: Quantity::TextureIndex,
            pool: 0,
            descriptor: 0,
            default: None,
        }],
    }],
    sections: &[Records(0), Pools(0), MaterialIds(0), Names(0)],
    alignment: 4,
    pads_last_section: false,
    pool_rules: &[unseeded(Sharing::Never), unseeded(Sharing::Lowest)],
    constant_tangent_type: 0,
    has_sound: false,
};

const BVA: Table = Table {
    animation_type: AnimationType::Bva,
    record_noun: "shape",
    file_type: FileType {
        magic: b"J3D1bva1",
        header_filler: PLAIN_FILLER,
        block_tag: "VAF1",
        block_header_bytes: 0x18,
    },
    header: &[Filler, Duration, RecordCount(0), PoolSizes(0), Offset(Records(0)), Offset(Pools(0))],
    lists: &[List {
        key: "shapes",
        description: "One for each of the model's shapes, in their order.",
        target: Target::Shape,
        channels: &[Channel {
            name: "visible",
            quantity: Quantity::Visibility,
            pool: 0,
            descriptor: 0,
            default: Some(1.0),
        }],
    }],
    sections: &[Records(0), Pools(0)],
    alignment: 4,
    pads_last_section: true,
    pool_rules: &[unseeded(Sharing::Lowest)],
    constant_tangent_type: 0,
    has_sound: false,
};

/// A joint's descriptors go axis by axis, and its pools are those of scale, rotation and translation.
const fn joint_channel(name: &'static str, quantity: Quantity, pool: usize, axis: usize) -> Channel {
    Channel { name, quantity, pool, descriptor: 3 * axis + pool, default: Some(quantity.neutral()) }
}

const BCK: Table = Table {
    animation_type: AnimationType::Bck,
    record_noun: "joint",
    file_type: FileType {
        magic: b"J3D1bck1",
        header_filler: PLAIN_FILLER,
        block_tag: "ANK1",
        block_header_bytes: 0x24,
    },
    header: &[AngleScale, Duration, RecordCount(0), PoolSizes(0), Offset(Records(0)), Offset(Pools(0))],
    lists: &[List {
        key: "joints",
        description: "One for each of the model's joints, in their order. Its tracks replace the joint's rest pose.",
        target: Target::Joint,
        channels: &[
            joint_channel("scale_x", Quantity::Scale, 0, 0),
            joint_channel("scale_y", Quantity::Scale, 0, 1),
            joint_channel("scale_z", Quantity::Scale, 0, 2),
            joint_channel("rotation_x", Quantity::Rotation, 1, 0),
            joint_channel("rotation_y", Quantity::Rotation, 1, 1),
            joint_channel("rotation_z", Quantity::Rotation, 1, 2),
            joint_channel("translation_x", Quantity::Translation, 2, 0),
            joint_channel("translation_y", Quantity::Translation, 2, 1),
            joint_channel("translation_z", Quantity::Translation, 2, 2),
        ],
    }],
    sections: &[Records(0), Pools(0)],
    alignment: 32,
    pads_last_section: false,
    pool_rules: &[
        PoolRule { sharing: Sharing::WholeTracks, is_seeded: true },
        unseeded(Sharing::KeyValues),
        unseeded(Sharing::WholeTracks),
        unseeded(Sharing::BtkConv),
    ],
    constant_tangent_type: 0,
    has_sound: true,
};
