//! Integers as text, from a table: one load and one store for each that fits an i16.

/// The length of the longest integer with its comma: `-2147483648,`.
pub const LONGEST: usize = 12;
/// Integers are written so many at a time, into a window whose size the compiler can see is enough.
pub const GROUP: usize = 16;
pub type Window = [u8; GROUP * LONGEST + size_of::<Token>()];

/// Up to seven bytes of text that end in a comma, the first in the lowest byte. The top three bits hold the text's
/// length.
#[derive(Clone, Copy, Default)]
pub struct Token(u64);

const LENGTH_SHIFT: u32 = 61;
/// Longer integers are written in groups of four digits.
const FOUR_DIGITS: u32 = 10_000;

/// The token of each i16, indexed by its bits as a u16.
static TOKENS: [Token; 1 << u16::BITS] = {
    let mut tokens = [Token(0); _];
    let mut bits = 0;
    while bits < tokens.len() {
        tokens[bits] = Token::spell(bits as i16);
        bits += 1;
    }
    tokens
};

impl Token {
    /// Builds the text from its last byte to its first.
    const fn spell(value: i16) -> Self {
        let mut text = b',' as u64;
        let mut length = 1;
        let mut rest = value.unsigned_abs() as u64;
        while length == 1 || rest > 0 {
            text = text << u8::BITS | (b'0' as u64 + rest % 10);
            length += 1;
            rest /= 10;
        }
        if value < 0 {
            text = text << u8::BITS | b'-' as u64;
            length += 1;
        }
        Self(text | length << LENGTH_SHIFT)
    }

    fn len(self) -> u64 {
        self.0 >> LENGTH_SHIFT
    }

    fn without_first(self) -> Self {
        let text = self.0 & ((1 << LENGTH_SHIFT) - 1);
        Self(text >> u8::BITS | (self.len() - 1) << LENGTH_SHIFT)
    }

    #[inline(always)]
    pub fn of(value: i16) -> Self {
        TOKENS[usize::from(value as u16)]
    }

    /// The last four digits, with leading zeros: those of 1xxxx, without the 1.
    #[inline(always)]
    fn last_four(value: u32) -> Self {
        Self::of((FOUR_DIGITS + value % FOUR_DIGITS) as i16).without_first()
    }

    /// Stores all eight bytes, and returns where the text ends. What lies past it is overwritten by the next.
    #[inline(always)]
    fn put(self, window: &mut Window, at: usize) -> usize {
        window[at..][..size_of::<Self>()].copy_from_slice(&self.0.to_le_bytes());
        at + self.len() as usize
    }

    /// Continues the number that ends at `end`, by starting on its comma.
    #[inline(always)]
    fn append(self, window: &mut Window, end: usize) -> usize {
        self.put(window, end - 1)
    }
}

/// Writes tokens at the start of `free`, which is longer than a window. Returns what is still free.
#[inline(always)]
pub fn put_tokens<const N: usize>(free: &mut [u8], tokens: [Token; N]) -> &mut [u8] {
    let put_all = |window: &mut Window| tokens.iter().fold(0, |at, token| token.put(window, at));
    let end = free.first_chunk_mut().map_or(0, put_all);
    &mut free[end..]
}

/// Writes an integer and a comma at `at`, and returns where they end.
#[inline(always)]
pub fn put(window: &mut Window, at: usize, value: i32) -> usize {
    if let Ok(short) = value.try_into() {
        return Token::of(short).put(window, at);
    }
    let magnitude = value.unsigned_abs();
    let leading = value / FOUR_DIGITS as i32;
    let end = match leading.try_into() {
        Ok(short) => Token::of(short).put(window, at),
        Err(_) => {
            let end = Token::of((leading / FOUR_DIGITS as i32) as i16).put(window, at);
            Token::last_four(magnitude / FOUR_DIGITS).append(window, end)
        }
    };
    Token::last_four(magnitude).append(window, end)
}
