//! Builds a minimal KTX2 image in UASTC.

/// Where the header states the width.
pub const PIXEL_WIDTH_OFFSET: usize = 20;
/// Where the level index has the high half of the first level's uncompressed length.
pub const UNCOMPRESSED_LENGTH_HIGH_OFFSET: usize = 100;

const IDENTIFIER: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
const DESCRIPTOR_OFFSET: u32 = 104;
const DESCRIPTOR_LENGTH: u32 = 44;
const LEVEL_OFFSET: u32 = 160;
const BLOCK_BYTES: u8 = 16;

/// An image of 8 × 4 texels: two blocks, each of one colour.
pub fn two_blocks(left: [u8; 3], right: [u8; 3]) -> Vec<u8> {
    let mut file = IDENTIFIER.to_vec();
    file.extend(header().into_iter().flat_map(u32::to_le_bytes));
    file.extend(data_format_descriptor());
    file.resize(LEVEL_OFFSET as usize, 0);
    file.extend(solid_block(left));
    file.extend(solid_block(right));
    file
}

/// The header, the index and the level index. A field of 64 bits is two words.
fn header() -> Vec<u32> {
    let level_length = 2 * u32::from(BLOCK_BYTES);
    let mut words = Vec::new();
    words.extend([0, 1]); // vkFormat (undefined), typeSize
    words.extend([8, 4, 0]); // width, height, depth
    words.extend([0, 1, 1]); // layers, faces, levels
    words.push(0); // no supercompression
    words.extend([DESCRIPTOR_OFFSET, DESCRIPTOR_LENGTH]);
    words.extend([0; 2]); // no key/value data
    words.extend([0; 4]); // no supercompression data
    words.extend([LEVEL_OFFSET, 0]);
    words.extend([level_length, 0]); // as stored
    words.extend([level_length, 0]); // uncompressed
    words
}

fn data_format_descriptor() -> Vec<u8> {
    const VERSION: u8 = 2;
    const MODEL_UASTC: u8 = 166;
    const PRIMARIES_BT709: u8 = 1;
    const TRANSFER_SRGB: u8 = 2;

    let mut bytes = DESCRIPTOR_LENGTH.to_le_bytes().to_vec();
    bytes.extend([0; 4]); // vendor (Khronos), type (basic)
    bytes.extend([VERSION, 0, DESCRIPTOR_LENGTH as u8 - 4, 0]); // version, size of this block
    bytes.extend([MODEL_UASTC, PRIMARIES_BT709, TRANSFER_SRGB, 0]);
    bytes.extend([3, 3, 0, 0]); // a block's dimensions, each less 1
    bytes.extend([BLOCK_BYTES, 0, 0, 0, 0, 0, 0, 0]); // bytes in each plane
    bytes.extend([0, 0, 8 * BLOCK_BYTES - 1, 0]); // the one sample: bit offset, bit length less 1, channel
    bytes.extend([0; 4]); // its position
    bytes.extend(u32::MIN.to_le_bytes());
    bytes.extend(u32::MAX.to_le_bytes());
    bytes
}

/// UASTC's mode 8 stores a block as one RGBA colour, after the mode's code.
fn solid_block([r, g, b]: [u8; 3]) -> [u8; BLOCK_BYTES as usize] {
    const MODE_8_CODE: u128 = 0x17;
    const MODE_8_CODE_BITS: u32 = 5;

    let color = u128::from(u32::from_le_bytes([r, g, b, u8::MAX]));
    (MODE_8_CODE | (color << MODE_8_CODE_BITS)).to_le_bytes()
}
