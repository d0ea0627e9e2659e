//! The table of each type of animation.

use super::quantity::Quantity;
use super::table::Field::{AngleScale, AxisCount, Duration, Filler, MatrixMode, Offset, PoolSizes, RecordCount};
use super::table::Section::{Centers, MaterialIds, Names, Pools, Records, Slots};
use super::table::{Channel, Dialect, List, PoolRule, Selector, Table, Target};
use crate::AnimationType;
use crate::j3d::container::{FileType, SVR1_FILLER};
use crate::j3d::model::SLOT_COUNT;
use crate::j3d::track::Sharing;
use crate::j3d::uv_matrix::{U, V, W};

pub fn table_of(animation_type: AnimationType) -> &'static Table {
    match animation_type {
        AnimationType::Btk => &BTK,
        AnimationType::Brk => &BRK,
        AnimationType::Bpk => &BPK,
        AnimationType::Btp => &BTP,
        AnimationType::Bva => &BVA,
        AnimationType::Bck => &BCK,
    }
}

const PLAIN_FILLER: &[u8; 16] = &[0xFF; 16];
const COLOR_RULES: &[PoolRule] = &[unseeded(Sharing::Nintendo), unseeded(Sharing::BtkConv)];

const REGISTER_HELP: &str = "A whole number; 255 is full, and games play -1024 to 1023.";
const COLOR_HELP: &str = "A whole number from 0 to 255.";
const TEXTURE_HELP: &str = "The index of one of the model's textures. It holds until the next key.";
const VISIBILITY_HELP: &str = "0 hides the shape, and 1 shows it. It holds until the next key.";
const SCALE_HELP: &str = "The scale along this axis.";
const ROTATION_HELP: &str = "The turn about this axis, in degrees, at whole frames.";
const TRANSLATION_HELP: &str = "The position along this axis, relative to the parent joint.";
const UNPLAYED_HELP: &str = "Stored, but not played.";

const fn unseeded(sharing: Sharing) -> PoolRule {
    PoolRule { sharing, is_seeded: false }
}

/// A played channel with the first pool and the first descriptor, whose default is neutral.
const fn channel(name: &'static str, quantity: Quantity, description: &'static str) -> Channel {
    Channel { name, description, quantity, pool: 0, descriptor: 0, default: Some(quantity.neutral()), is_played: true }
}

const fn color_channels(quantity: Quantity, description: &'static str) -> [Channel; 4] {
    [
        channel("red", quantity, description),
        Channel { pool: 1, descriptor: 1, ..channel("green", quantity, description) },
        Channel { pool: 2, descriptor: 2, ..channel("blue", quantity, description) },
        Channel { pool: 3, descriptor: 3, default: Some(255.0), ..channel("alpha", quantity, description) },
    ]
}

// A joint or a texture matrix has a pool each for scale, rotation and translation. Its descriptors go axis by axis.

const fn scale(name: &'static str, axis: usize, description: &'static str) -> Channel {
    Channel { pool: 0, descriptor: 3 * axis, ..channel(name, Quantity::Scale, description) }
}

const fn rotation(name: &'static str, axis: usize, description: &'static str) -> Channel {
    Channel { pool: 1, descriptor: 3 * axis + 1, ..channel(name, Quantity::Rotation, description) }
}

const fn translation(name: &'static str, axis: usize, description: &'static str) -> Channel {
    Channel { pool: 2, descriptor: 3 * axis + 2, ..channel(name, Quantity::Translation, description) }
}

const TEXTURE_MATRIX_CHANNELS: &[Channel] = &[
    scale("scale_u", U, "How often the texture repeats along U."),
    scale("scale_v", V, "How often the texture repeats along V."),
    Channel { is_played: false, ..scale("scale_w", W, UNPLAYED_HELP) },
    Channel { is_played: false, ..rotation("rotation_u", U, UNPLAYED_HELP) },
    Channel { is_played: false, ..rotation("rotation_v", V, UNPLAYED_HELP) },
    rotation("rotation_w", W, "The turn about `center`, in degrees, at whole frames."),
    translation("translation_u", U, "The scroll along U. 1 is one width of the texture."),
    translation("translation_v", V, "The scroll along V. 1 is one height of the texture."),
    Channel { is_played: false, ..translation("translation_w", W, UNPLAYED_HELP) },
];

const BTK: Table = Table {
    animation_type: AnimationType::Btk,
    record_noun: "animation",
    dialect: Dialect::BtkConv,
    file_type: FileType { magic: b"J3D1btk1", header_filler: SVR1_FILLER, block_tag: "TTK1", block_header_bytes: 0x60 },
    header: &[
        AngleScale,
        Duration,
        AxisCount(0),
        PoolSizes(0),
        Offset(Records(0)),
        Offset(MaterialIds(0)),
        Offset(Names(0)),
        Offset(Slots(0)),
        Offset(Centers(0)),
        Offset(Pools(0)),
        AxisCount(1),
        PoolSizes(1),
        Offset(Records(1)),
        Offset(MaterialIds(1)),
        Offset(Names(1)),
        Offset(Slots(1)),
        Offset(Centers(1)),
        Offset(Pools(1)),
        MatrixMode,
    ],
    lists: &[
        List {
            key: "animations",
            description: "One for each texture matrix that moves.",
            is_played: true,
            target: Target::TextureMatrix,
            channels: TEXTURE_MATRIX_CHANNELS,
        },
        List {
            key: "post_animations",
            description: "The post-matrix set, which games load but do not play.",
            is_played: false,
            target: Target::TextureMatrix,
            channels: TEXTURE_MATRIX_CHANNELS,
        },
    ],
    sections: &[
        Records(0),
        MaterialIds(0),
        Names(0),
        Slots(0),
        Centers(0),
        Pools(0),
        Records(1),
        MaterialIds(1),
        Names(1),
        Slots(1),
        Centers(1),
        Pools(1),
    ],
    alignment: 4,
    pads_last_section: true,
    pool_rules: &[unseeded(Sharing::BtkConv)],
    constant_tangent_type: None,
    has_sound: false,
};

const BRK: Table = Table {
    animation_type: AnimationType::Brk,
    record_noun: "colour",
    dialect: Dialect::Framekiln,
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
            is_played: true,
            target: Target::Material(Some(Selector { key: "color_index", count: 3 })),
            channels: &color_channels(Quantity::RegisterColor, REGISTER_HELP),
        },
        List {
            key: "constant_colors",
            description: "One for each constant (konst) colour that changes.",
            is_played: true,
            target: Target::Material(Some(Selector { key: "color_index", count: 4 })),
            channels: &color_channels(Quantity::Color, COLOR_HELP),
        },
    ],
    sections: &[Records(0), Records(1), Pools(0), Pools(1), MaterialIds(0), MaterialIds(1), Names(0), Names(1)],
    alignment: 4,
    pads_last_section: false,
    pool_rules: COLOR_RULES,
    constant_tangent_type: Some(1),
    has_sound: false,
};

const BPK: Table = Table {
    animation_type: AnimationType::Bpk,
    record_noun: "colour",
    dialect: Dialect::Framekiln,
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
        is_played: true,
        target: Target::Material(None),
        channels: &color_channels(Quantity::Color, COLOR_HELP),
    }],
    sections: &[Records(0), Pools(0), MaterialIds(0), Names(0)],
    alignment: 4,
    pads_last_section: false,
    pool_rules: COLOR_RULES,
    constant_tangent_type: Some(1),
    has_sound: false,
};

const BTP: Table = Table {
    animation_type: AnimationType::Btp,
    record_noun: "texture swap",
    dialect: Dialect::Framekiln,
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
        is_played: true,
        target: Target::Material(Some(Selector { key: "texture_slot", count: SLOT_COUNT })),
        channels: &[Channel { default: None, ..channel("texture_index", Quantity::TextureIndex, TEXTURE_HELP) }],
    }],
    sections: &[Records(0), Pools(0), MaterialIds(0), Names(0)],
    alignment: 4,
    pads_last_section: false,
    pool_rules: &[unseeded(Sharing::Never), unseeded(Sharing::Lowest)],
    constant_tangent_type: Some(0),
    has_sound: false,
};

const BVA: Table = Table {
    animation_type: AnimationType::Bva,
    record_noun: "shape",
    dialect: Dialect::Framekiln,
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
        is_played: true,
        target: Target::Shape,
        channels: &[Channel { default: Some(1.0), ..channel("visible", Quantity::Visibility, VISIBILITY_HELP) }],
    }],
    sections: &[Records(0), Pools(0)],
    alignment: 4,
    pads_last_section: true,
    pool_rules: &[unseeded(Sharing::Lowest)],
    constant_tangent_type: Some(0),
    has_sound: false,
};

const BCK: Table = Table {
    animation_type: AnimationType::Bck,
    record_noun: "joint",
    dialect: Dialect::Framekiln,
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
        is_played: true,
        target: Target::Joint,
        channels: &[
            scale("scale_x", 0, SCALE_HELP),
            scale("scale_y", 1, SCALE_HELP),
            scale("scale_z", 2, SCALE_HELP),
            rotation("rotation_x", 0, ROTATION_HELP),
            rotation("rotation_y", 1, ROTATION_HELP),
            rotation("rotation_z", 2, ROTATION_HELP),
            translation("translation_x", 0, TRANSLATION_HELP),
            translation("translation_y", 1, TRANSLATION_HELP),
            translation("translation_z", 2, TRANSLATION_HELP),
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
    constant_tangent_type: Some(0),
    has_sound: true,
};
