//! A growing buffer that writes numbers as fast as they can be copied.

use std::io;

/// Integers smaller than this in size take one look-up; each further four digits take another.
const SMALL: i32 = 10_000;
/// `-2147483648,`
const LONGEST_INTEGER: usize = 12;
/// So many integers fit in 256 bytes, where a `u8` as the index needs no bounds check.
const GROUP: usize = 16;
type Window = [u8; 256 + 8];

/// For each small integer: its text and a comma in the low bytes, and their length in the top byte.
static SMALL_TEXTS: [u64; 2 * SMALL as usize - 1] = {
    let (mut texts, mut index) = ([0; _], 0);
    while index < texts.len() {
        let value = index as i32 + 1 - SMALL;
        let (mut text, mut length, mut rest) = (b',' as u64, 1, value.unsigned_abs() as u64);
        while length == 1 || rest > 0 {
            (text, length, rest) = (text << 8 | (b'0' as u64 + rest % 10), length + 1, rest / 10);
        }
        if value < 0 {
            (text, length) = (text << 8 | b'-' as u64, length + 1);
        }
        texts[index] = text | length << 56;
        index += 1;
    }
    texts
};

#[inline(always)]
fn small_text(value: i32) -> Option<u64> {
    SMALL_TEXTS.get(value.wrapping_add(SMALL - 1) as u32 as usize).copied()
}

/// Four digits with leading zeros, and a comma, in the form of [`SMALL_TEXTS`].
#[inline(always)]
fn four_digits(value: u32) -> u64 {
    let text = SMALL_TEXTS[(value % SMALL as u32 + SMALL as u32 - 1) as usize];
    let zeros = 8 * (5 - (text >> 56));
    (text << 8 >> 8) << zeros | u64::from(u32::from_le_bytes(*b"0000")) >> (32 - zeros) | 5 << 56
}

/// Stores all eight bytes; whatever lies past the text is overwritten by the next.
#[inline(always)]
fn put(window: &mut Window, at: u8, text: u64) -> u8 {
    window[usize::from(at)..][..8].copy_from_slice(&text.to_le_bytes());
    at.wrapping_add((text >> 56) as u8)
}

#[inline(always)]
fn put_integer(window: &mut Window, at: u8, value: i32) -> u8 {
    if let Some(text) = small_text(value) {
        return put(window, at, text);
    }
    // Each further group of digits starts on the comma of the one before.
    let (upper, size) = (value / SMALL, value.unsigned_abs());
    let at = match small_text(upper) {
        Some(text) => put(window, at, text),
        None => {
            let at = put(window, at, small_text(upper / SMALL).unwrap_or(0));
            put(window, at.wrapping_sub(1), four_digits(size / SMALL as u32))
        }
    };
    put(window, at.wrapping_sub(1), four_digits(size))
}

/// Like a `Vec<u8>`, but its spare room is initialized, so that safe code can write past the end.
#[derive(Default)]
pub struct Buffer {
    room: Vec<u8>,
    len: usize,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.room[..self.len]
    }

    pub fn clear_with_room(&mut self, bytes: usize) {
        self.len = 0;
        self.spare(bytes);
    }

    #[inline]
    fn spare(&mut self, bytes: usize) -> &mut [u8] {
        if self.room.len() - self.len < bytes {
            self.grow(bytes);
        }
        &mut self.room[self.len..]
    }

    /// A fresh zeroed allocation, unlike `resize`, touches no page before it is used.
    #[cold]
    fn grow(&mut self, bytes: usize) {
        let mut larger = vec![0; (self.len + bytes).max(2 * self.room.len())];
        larger[..self.len].copy_from_slice(self.as_bytes());
        self.room = larger;
    }

    /// Lengthens the buffer by `bytes`, which the caller must fill.
    #[inline]
    pub fn extend_by(&mut self, bytes: usize) -> &mut [u8] {
        self.spare(bytes);
        self.len += bytes;
        &mut self.room[self.len - bytes..self.len]
    }

    #[inline]
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) {
        self.extend_by(bytes.as_ref().len()).copy_from_slice(bytes.as_ref());
    }

    /// Appends `N` bytes for each item.
    #[inline]
    pub fn binary<T, const N: usize>(&mut self, items: &[T], bytes: impl Fn(&T) -> [u8; N]) {
        let places = self.extend_by(N * items.len()).as_chunks_mut().0;
        places.iter_mut().zip(items).for_each(|(place, item)| *place = bytes(item));
    }

    /// Appends an integer and a comma for each item.
    #[inline]
    pub fn integers<T>(&mut self, items: &[T], integer: impl Fn(&T) -> i32) {
        let (spare, mut written) = (self.spare(LONGEST_INTEGER * items.len() + size_of::<Window>()), 0);
        let mut write = |group: &[T]| {
            if let Some(window) = spare[written..].first_chunk_mut() {
                written += usize::from(group.iter().fold(0, |at, item| put_integer(window, at, integer(item))));
            }
        };
        let (groups, rest) = items.as_chunks::<GROUP>();
        groups.iter().for_each(|group| write(group));
        write(rest);
        self.len += written;
    }

    /// Appends a finite float, as the shortest text that reads back the same, and a comma.
    #[inline]
    pub fn float(&mut self, value: f32) {
        if value == 0.0 {
            self.push("0.0,");
        } else {
            self.push(zmij::Buffer::new().format_finite(value));
            self.push(",");
        }
    }

    pub fn replace_last(&mut self, byte: u8) {
        if let Some(last) = self.room[..self.len].last_mut() {
            *last = byte;
        }
    }

    /// Ends a list: takes its last comma back, if it had any items, and appends `end`.
    #[inline]
    pub fn close(&mut self, end: impl AsRef<[u8]>) {
        self.len -= usize::from(self.as_bytes().ends_with(b","));
        self.push(end);
    }
}

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Buffer;

    #[test]
    fn integers_read_as_the_standard_library_writes_them() {
        let near_powers = (0..10).flat_map(|power| (-2..=2).map(move |step| 10_i32.pow(power) + step));
        let spread = (0..50_000_i32).map(|k| k.wrapping_mul(-1_640_531_527) >> (k % 24));
        let values: Vec<_> = (-30_000..30_000)
            .chain(near_powers.flat_map(|v| [v, -v]))
            .chain(spread)
            .chain([i32::MAX])
            .chain([i32::MIN; 40])
            .collect();
        let mut buffer = Buffer::default();
        buffer.integers(&values, |&value| value);
        assert!(buffer.as_bytes() == values.iter().map(|value| format!("{value},")).collect::<String>().as_bytes());
    }
}
