//! What changes a file's bytes but never its meaning. For all types but BTK, this is the JSON's `layout`.
//!
//! Each field is honoured only as far as the file then still holds the same animation, so no value can corrupt it.

use serde::{Deserialize, Serialize};

use super::json::{Hex, Whole};
use super::table::{PoolRule, Table};
use crate::j3d::track::Sharing;

/// Records are numbered through all lists, and tracks through all records. The default is what Nintendo wrote most.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// How tracks share the values of a pool.
    pub sharing: Option<Sharing>,
    /// Whether each pool starts with its neutral value.
    pub seeded: Option<bool>,
    /// The records, in the order in which they fill the pools. Records that are left out follow.
    pub order: Vec<Whole<u32>>,
    /// Pairs of a track and its index in the pool, where `sharing` would give another.
    pub starts: Vec<[Whole<u32>; 2]>,
    /// The tangent type of the tracks without a curve, which games do not read.
    pub constant_tangent_type: Option<Whole<u8>>,
    /// The tracks without a curve whose tangent type is not `constant_tangent_type`.
    pub other_tangent_type: Vec<Whole<u32>>,
    /// Whether an empty section has the offset at which it would be, and not 0.
    pub places_empty_sections: bool,
    /// Whether the text of the padding starts again before its last word is whole.
    pub short_padding: bool,
    /// The unused bytes of the block's header.
    pub filler: Option<Whole<u8>>,
    /// The second half of the file's header.
    pub header: Option<Hex>,
    /// The leftover bytes after the end marker, in a BTK that has the marker. They are cut or zero-filled to fit.
    #[serde(skip)]
    pub after_end_marker: Option<Vec<u8>>,
}

impl Layout {
    /// The layout of a BTK: that of Nintendo's exporter if the file has an end marker, and otherwise btk-conv's.
    pub fn of_btk(after_end_marker: Option<Vec<u8>>) -> Self {
        Self {
            sharing: after_end_marker.is_some().then_some(Sharing::Nintendo),
            places_empty_sections: true,
            short_padding: true,
            after_end_marker,
            ..Self::default()
        }
    }

    pub fn pool_rule(&self, table: &Table) -> PoolRule {
        let usual = table.pool_rules[0];
        PoolRule { sharing: self.sharing.unwrap_or(usual.sharing), is_seeded: self.seeded.unwrap_or(usual.is_seeded) }
    }

    /// The order in which `count` records fill the pools. It lists each record once.
    pub fn record_order(&self, count: usize) -> Vec<usize> {
        let given = self.order.iter().map(|number| number.0 as usize).filter(|&number| number < count);
        let mut is_listed = vec![false; count];
        given.chain(0..count).filter(|&number| !std::mem::replace(&mut is_listed[number], true)).collect()
    }
}
