//! Integers as text, from a table: one load and one store for each that fits an i16.

/// `-2147483648,`
pub const LONGEST: usize = 12;
/// Integers are written so many at a time, into a window whose size the compiler can see is enough.
pub const GROUP: usize = 16;
pub type Window = [u8; GROUP * LONGEST + 8];

/// Up to seven bytes of text that end in a comma, with their number in the top three bits.
#[derive(Clone, Copy)]
struct Token(u64);

/// The token of each i16, at its bits.
static TOKENS: [Token; 1 << 16] = {
    let (mut tokens, mut bits) = ([Token(0); _], 0);
    while bits < tokens.len() {
        let value = bits as i16;
        let (mut text, mut length, mut rest) = (b',' as u64, 1, value.unsigned_abs() as u64);
        while length == 1 || rest > 0 {
            (text, length, rest) = (text << 8 | (b'0' as u64 + rest % 10), length + 1, rest / 10);
        }
        if value < 0 {
            (text, length) = (text << 8 | b'-' as u64, length + 1);
        }
        tokens[bits] = Token(text | length << 61);
        bits += 1;
    }
    tokens
};

impl Token {
    #[inline(always)]
    fn of(value: i16) -> Self {
        TOKENS[usize::from(value as u16)]
    }

    /// The last four digits, with leading zeros: those of 1xxxx, without the 1.
    #[inline(always)]
    fn last_four(value: u32) -> Self {
        Self(Self::of((10_000 + value % 10_000) as i16).0 << 16 >> 24 | 5 << 61)
    }

    /// Stores all eight bytes; whatever lies past the text is overwritten by the next.
    #[inline(always)]
    fn put(self, window: &mut Window, at: usize) -> usize {
        window[at..][..8].copy_from_slice(&self.0.to_le_bytes());
        at + (self.0 >> 61) as usize
    }
}

/// Writes an integer and a comma at `at`, and returns where they end.
#[inline(always)]
pub fn put_short(window: &mut Window, at: usize, value: i16) -> usize {
    Token::of(value).put(window, at)
}

/// The same for any size. Each further four digits start on the comma of those before.
#[inline(always)]
pub fn put(window: &mut Window, at: usize, value: i32) -> usize {
    if let Ok(short) = value.try_into() {
        return put_short(window, at, short);
    }
    let (upper, size) = (value / 10_000, value.unsigned_abs());
    let at = match upper.try_into() {
        Ok(short) => put_short(window, at, short),
        Err(_) => {
            let at = put_short(window, at, (upper / 10_000) as i16);
            Token::last_four(size / 10_000).put(window, at - 1)
        }
    };
    Token::last_four(size).put(window, at - 1)
}
