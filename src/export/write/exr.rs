//! The framing of an uncompressed half-float RGB OpenEXR file.
//!
//! The `exr` crate seeks back to fill in the table of rows. Without compression that table is known in advance,
//! so the file can be streamed.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::buffer::Buffer;

const MAGIC_AND_VERSION: [u8; 8] = [0x76, 0x2f, 0x31, 0x01, 2, 0, 0, 0];
const HALF: u32 = 1;

/// A row's number, its size, and its three channels.
pub fn row_bytes(width: usize) -> usize {
    8 + 3 * size_of::<f16>() * width
}

/// The header and the table of rows.
pub fn header(width: usize, height: usize) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let channel = |name: u8| [vec![name, 0], words(&[HALF, 0, 1, 1])].concat();
    let window = words(&[0, 0, width as u32 - 1, height as u32 - 1]);
    let one = words(&[1.0_f32.to_bits()]);
    let attributes = [
        ("channels", "chlist", [channel(b'B'), channel(b'G'), channel(b'R'), vec![0]].concat()),
        ("compression", "compression", vec![0]),
        ("dataWindow", "box2i", window.clone()),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", vec![0]),
        ("pixelAspectRatio", "float", one.clone()),
        ("screenWindowCenter", "v2f", words(&[0, 0])),
        ("screenWindowWidth", "float", one),
    ];
    let mut bytes = MAGIC_AND_VERSION.to_vec();
    for (name, kind, value) in attributes {
        bytes.extend([name.as_bytes(), b"\0", kind.as_bytes(), b"\0", &words(&[value.len() as u32]), &value].concat());
    }
    bytes.push(0);
    let first_row = bytes.len() + 8 * height;
    bytes.extend((0..height).flat_map(|row| ((first_row + row * row_bytes(width)) as u64).to_le_bytes()));
    bytes
}

/// Appends one row, counted from the top. `channel` gives red, green or blue by slot, and `columns` each texel's slot.
pub fn row(out: &mut Buffer, number: usize, width: usize, columns: &[u32], channel: impl Fn(usize) -> Vec<f32>) {
    out.binary(&[number, row_bytes(width) - 8], |&word| (word as u32).to_le_bytes());
    for values in [2, 1, 0].map(channel) {
        let mut halves = vec![f16::ZERO; values.len()];
        halves.convert_from_f32_slice(&values);
        out.binary(columns, |&slot| halves[slot as usize].to_le_bytes());
        out.extend_by(size_of::<f16>() * (width - columns.len())).fill(0);
    }
}
