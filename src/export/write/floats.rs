//! Floats as text. A quarter to three quarters of those in a skin block have come up just before, so texts are cached.

/// The cache has 2 to this power entries.
const CACHE_BITS: u32 = 11;
/// 2³² divided by the golden ratio. Multiplying by it spreads a float's bits over the top ones.
const HASH_FACTOR: u32 = 0x9E37_79B1;
const WORD: usize = size_of::<u64>();

/// A float's shortest text and a comma.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct FloatText {
    pub bytes: [u8; Self::BYTES],
    pub len: u8,
    /// The bits of the float that this is the text of.
    bits: u32,
}

const ZERO: FloatText = FloatText { bytes: *b"0.0,                    ", len: 4, bits: 0 };

impl FloatText {
    /// The size of a text's buffer, which is more than the longest text needs.
    pub const BYTES: usize = 24;

    #[inline(never)]
    fn set(&mut self, bits: u32) {
        let mut formatter = zmij::Buffer::new();
        let text = formatter.format_finite(f32::from_bits(bits)).as_bytes();
        // Two overlapping words cover most floats, and cost far less than a call to copy so few bytes.
        if (WORD..=2 * WORD).contains(&text.len()) {
            for start in [0, text.len() - WORD] {
                self.bytes[start..][..WORD].copy_from_slice(&text[start..][..WORD]);
            }
        } else {
            self.bytes[..text.len()].copy_from_slice(text);
        }
        self.bytes[text.len()] = b',';
        self.len = text.len() as u8 + 1;
        self.bits = bits;
    }
}

/// The last text made for each hash of a float. It is allocated when it is first used.
#[derive(Default)]
pub struct FloatTexts(Vec<FloatText>);

impl FloatTexts {
    /// The text of `value`, which must be finite. Minus zero is written as zero.
    #[inline(always)]
    pub fn get(&mut self, value: f32) -> &FloatText {
        if self.0.is_empty() {
            self.0 = vec![ZERO; 1 << CACHE_BITS];
        }
        let bits = (value + 0.0).to_bits();
        let hash = bits.wrapping_mul(HASH_FACTOR) >> (u32::BITS - CACHE_BITS);
        let entry = &mut self.0[hash as usize];
        if entry.bits != bits {
            entry.set(bits);
        }
        entry
    }
}
