//! A growing buffer that writes numbers as fast as they can be copied.

use std::io;

use super::digits::{self, GROUP, Token, Window};
use super::floats::FloatTexts;

/// Like a `Vec<u8>`, but its spare capacity is initialized, so that safe code can write past the end.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
    floats: FloatTexts,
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

    /// At least `bytes` past the end.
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

    /// The same, with no branch for each number.
    ///
    /// Each group is looked up before the one in front of it is stored. On CPUs that let no load pass a store whose
    /// address is still unknown, as on many virtual machines, that is faster. Two larger groups would not fit the
    /// registers.
    #[inline]
    pub fn short_integers<T>(&mut self, items: &[T], integer: impl Fn(&T) -> i16) {
        let token = |item| Token::of(integer(item));
        let mut free = self.spare_for_integers(items.len());
        let free_at_first = free.len();
        let (groups, rest) = items.as_chunks();
        let mut waiting = Default::default();
        for [first, second, third] in groups {
            let next = [token(first), token(second), token(third)];
            free = digits::put_tokens(free, waiting);
            waiting = next;
        }
        let free_at_last = digits::put_tokens(free, waiting).len();
        self.len += free_at_first - free_at_last;
        self.integers(rest, |item| integer(item).into());
    }

    #[inline]
    fn spare_for_integers(&mut self, count: usize) -> &mut [u8] {
        self.spare(digits::LONGEST * count + size_of::<Window>())
    }

    /// Appends a finite float, as the shortest text that reads back the same, and a comma.
    #[inline(always)]
    pub fn float(&mut self, value: f32) {
        let text = *self.floats.get(value);
        self.spare(text.bytes.len())[..text.bytes.len()].copy_from_slice(&text.bytes);
        self.len += usize::from(text.len);
    }

    /// The same for several. All texts are made before any is copied, because reading what was just stored stalls.
    #[inline]
    pub fn floats(&mut self, values: &[f32]) {
        for &value in values {
            self.floats.get(value);
        }
        for &value in values {
            self.float(value);
        }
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

/// Returns the bytes written. `spare` is longer than a window.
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
    use super::Buffer;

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
        let values: Vec<_> = (i16::MIN..=i16::MAX).collect();
        for length in (0..10).chain([values.len()]) {
            let mut buffer = Buffer::default();
            buffer.short_integers(&values[..length], |&value| value);
            let expected: String = values[..length].iter().map(|value| format!("{value},")).collect();
            assert!(buffer.as_bytes() == expected.as_bytes(), "{length}");
        }
    }
}
