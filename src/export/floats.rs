//! Floats as text. A quarter to three quarters of those in a skin block have come up just before, so texts are remembered.

const REMEMBERED_BITS: u32 = 11;

/// A float's shortest text and a comma.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct FloatText {
    pub bytes: [u8; 24],
    pub len: u8,
    bits: u32,
}

const ZERO: FloatText = FloatText { bytes: *b"0.0,                    ", len: 4, bits: 0 };

impl FloatText {
    #[inline(never)]
    fn set(&mut self, bits: u32) {
        let mut room = zmij::Buffer::new();
        let text = room.format_finite(f32::from_bits(bits)).as_bytes();
        // Two overlapping words cover most floats, and cost far less than a call to copy so few bytes.
        if (8..=16).contains(&text.len()) {
            [0, text.len() - 8].into_iter().for_each(|at| self.bytes[at..][..8].copy_from_slice(&text[at..][..8]));
        } else {
            self.bytes[..text.len()].copy_from_slice(text);
        }
        (self.bytes[text.len()], self.len, self.bits) = (b',', text.len() as u8 + 1, bits);
    }
}

/// The last text made for each hash of a float.
#[derive(Default)]
pub struct FloatTexts(Vec<FloatText>);

impl FloatTexts {
    /// `value` must be finite. Minus zero is written as zero.
    #[inline(always)]
    pub fn get(&mut self, value: f32) -> &FloatText {
        if self.0.is_empty() {
            self.0 = vec![ZERO; 1 << REMEMBERED_BITS];
        }
        let bits = (value + 0.0).to_bits();
        let entry = &mut self.0[(bits.wrapping_mul(0x9E37_79B1) >> (32 - REMEMBERED_BITS)) as usize];
        if entry.bits != bits {
            entry.set(bits);
        }
        entry
    }
}
