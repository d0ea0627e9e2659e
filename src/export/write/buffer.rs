//! A growing buffer that writes numbers as fast as they can be copied.

use std::io;

use super::digits::{self, GROUP, Token, Window};
use super::floats::{FloatText, FloatTexts};

/// More tokens than this would not stay in a core's cache.
const MOST_SHARED_TOKENS: usize = 32 << 10;

/// Like a `Vec<u8>`, but its spare capacity is initialized, so that safe code can write past the end.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
    floats: FloatTexts,
    /// Scratch for [`Buffer::short_integers`].
    tokens: Vec<Token>,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Empties the buffer, and makes space for `bytes`.
    pub fn reset(&mut self, bytes: usize) {
        self.len = 0;
        self.spare(bytes);
    }

    /// The free space past the end, which is made at least `bytes` long.
    #[inline]
    fn spare(&mut self, bytes: usize) -> &mut [u8] {
        if self.bytes.len() - self.len < bytes {
            self.grow(bytes);
        }
        &mut self.bytes[self.len..]
    }

    /// A fresh zeroed allocation, unlike `resize`, touches no page before it is used.
    #[cold]
    fn grow(&mut self, bytes: usize) {
        let mut larger = vec![0; (self.len + bytes).max(2 * self.bytes.len())];
        larger[..self.len].copy_from_slice(self.as_bytes());
        self.bytes = larger;
    }

    /// Lengthens the buffer by `bytes`, which the caller must fill.
    #[inline]
    pub fn extend_by(&mut self, bytes: usize) -> &mut [u8] {
        self.spare(bytes);
        self.len += bytes;
        &mut self.bytes[self.len - bytes..self.len]
    }

    #[inline]
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) {
        self.extend_by(bytes.as_ref().len()).copy_from_slice(bytes.as_ref());
    }

    /// Appends `N` bytes for each item.
    #[inline]
    pub fn binary<T, const N: usize>(&mut self, items: &[T], bytes: impl Fn(&T) -> [u8; N]) {
        let (places, _) = self.extend_by(N * items.len()).as_chunks_mut();
        for (place, item) in places.iter_mut().zip(items) {
            *place = bytes(item);
        }
    }

    /// Appends `N` little-endian floats for each item.
    #[inline]
    pub fn little_endian<T, const N: usize>(&mut self, items: &[T], floats: impl Fn(&T) -> [f32; N]) {
        let (words, _) = self.extend_by(size_of::<[f32; N]>() * items.len()).as_chunks_mut();
        let (places, _) = words.as_chunks_mut::<N>();
        for (place, item) in places.iter_mut().zip(items) {
            *place = floats(item).map(f32::to_le_bytes);
        }
    }

    /// Appends an integer and a comma for each item.
    #[inline]
    pub fn integers<T>(&mut self, items: &[T], integer: impl Fn(&T) -> i32) {
        let spare = self.spare_for_integers(items.len());
        let (groups, rest) = items.as_chunks::<GROUP>();
        let mut written = 0;
        for group in groups {
            written += put_group(&mut spare[written..], group, &integer);
        }
        written += put_group(&mut spare[written..], rest, &integer);
        self.len += written;
    }

    /// Appends the value at each of `indices`, which must fit an i16, with no branch for each number.
    #[inline]
    pub fn short_integers<T: Copy + Into<i32>>(&mut self, values: &[T], indices: &[u32]) {
        let token_of = |value: T| Token::of(value.into() as i16);
        if values.len() > MOST_SHARED_TOKENS {
            return self.tokens_at(indices, |index| token_of(values[index]));
        }
        // A value is usually written several times, so its token is looked up once for all of them.
        let mut tokens = std::mem::take(&mut self.tokens);
        tokens.clear();
        tokens.extend(values.iter().copied().map(token_of));
        self.tokens_at(indices, |index| tokens[index]);
        self.tokens = tokens;
    }

    /// Each group is looked up before the one in front of it is stored. On CPUs that let no load pass a store whose
    /// address is still unknown, as on many virtual machines, that is faster. Two larger groups would not fit the
    /// registers.
    #[inline(always)]
    fn tokens_at(&mut self, indices: &[u32], token_at: impl Fn(usize) -> Token) {
        let token = |&index: &u32| token_at(index as usize);
        let mut free = self.spare_for_integers(indices.len());
        let free_at_first = free.len();
        let (groups, rest) = indices.as_chunks();
        let mut waiting = [Token::default(); 4];
        for [first, second, third, fourth] in groups {
            let next = [token(first), token(second), token(third), token(fourth)];
            free = digits::put_tokens(free, waiting);
            waiting = next;
        }
        free = digits::put_tokens(free, waiting);
        for index in rest {
            free = digits::put_tokens(free, [token(index)]);
        }
        let free_at_last = free.len();
        self.len += free_at_first - free_at_last;
    }

    #[inline]
    fn spare_for_integers(&mut self, count: usize) -> &mut [u8] {
        self.spare(digits::LONGEST * count + size_of::<Window>())
    }

    /// Appends a finite float, as the shortest text that reads back the same, and a comma.
    #[inline]
    pub fn float(&mut self, value: f32) {
        self.floats(&[value]);
    }

    /// Appends several floats, each as [`Buffer::float`] does.
    #[inline]
    pub fn floats(&mut self, values: &[f32]) {
        self.spare(values.len() * FloatText::BYTES);
        let mut end = self.len;
        for &value in values {
            let text = self.floats.get(value);
            self.bytes[end..][..FloatText::BYTES].copy_from_slice(&text.bytes);
            end += usize::from(text.len);
        }
        self.len = end;
    }

    pub fn replace_last(&mut self, byte: u8) {
        if let Some(last) = self.bytes[..self.len].last_mut() {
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

/// Writes a group of integers into `spare`, which is longer than a window. Returns how many bytes were written.
#[inline(always)]
fn put_group<T>(spare: &mut [u8], group: &[T], integer: &impl Fn(&T) -> i32) -> usize {
    let put_all = |window: &mut Window| group.iter().fold(0, |at, item| digits::put(window, at, integer(item)));
    spare.first_chunk_mut().map_or(0, put_all)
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
    use super::{Buffer, MOST_SHARED_TOKENS};

    #[test]
    fn integers_read_as_the_standard_library_writes_them() {
        let near_powers = (0..10).flat_map(|power| (-2..=2).map(move |step| 10_i32.pow(power) + step));
        let spread = (0..50_000_i32).map(|k| k.wrapping_mul(-1_640_531_527) >> (k % 24));
        let values: Vec<_> = (-40_000..40_000)
            .chain(near_powers.flat_map(|v| [v, -v]))
            .chain(spread)
            .chain([i32::MAX])
            .chain([i32::MIN; 40])
            .collect();
        let mut buffer = Buffer::default();
        buffer.integers(&values, |&value| value);
        assert!(buffer.as_bytes() == values.iter().map(|value| format!("{value},")).collect::<String>().as_bytes());
    }

    #[test]
    fn short_integers_read_the_same_in_lists_of_any_length() {
        let every_short: Vec<_> = (i16::MIN..=i16::MAX).map(i32::from).collect();
        for values in [&every_short[..], &every_short[..MOST_SHARED_TOKENS]] {
            let backwards: Vec<_> = (0..values.len() as u32).rev().collect();
            for length in (0..10).chain([values.len()]) {
                let indices = &backwards[..length];
                let mut buffer = Buffer::default();
                buffer.short_integers(values, indices);
                let expected: String = indices.iter().map(|&index| format!("{},", values[index as usize])).collect();
                assert!(buffer.as_bytes() == expected.as_bytes(), "{length}");
            }
        }
    }
}
