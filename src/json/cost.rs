//! What a JSON text may take in memory once it is parsed.

use crate::Result;
use crate::budget::Reservation;

/// The bytes of memory that each part of a JSON text may take once it is parsed.
///
/// The text's length alone says little: `{}` is two bytes, but a whole struct.
pub struct ParsedCost {
    pub per_object: usize,
    pub per_list: usize,
    pub per_value: usize,
    pub per_byte: usize,
}

impl ParsedCost {
    /// Adds the cost of `json` to `memory`. Punctuation inside strings counts too, which errs on the safe side.
    pub fn reserve(&self, json: &[u8], memory: &mut Reservation) -> Result<()> {
        let count = |byte| memchr::memchr_iter(byte, json).count();
        let costs = [
            count(b'{').saturating_mul(self.per_object),
            count(b'[').saturating_mul(self.per_list),
            count(b',').saturating_mul(self.per_value),
            json.len().saturating_mul(self.per_byte),
        ];
        let total = costs.into_iter().fold(0, usize::saturating_add);
        memory.add(total, 1, "the JSON")
    }
}
