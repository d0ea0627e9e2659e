//! Nintendo's Yaz0 compression.

use byteorder::{BigEndian, ByteOrder};
use bytes::Bytes;

use crate::{Budget, Error, Result};

const HEADER: usize = 16;

pub fn decompress(file: &[u8], budget: &Budget) -> Result<Bytes> {
    let cut_off = || Error::broken("the Yaz0 data is cut off");
    let (header, stream) = file.split_at_checked(HEADER).ok_or_else(cut_off)?;
    let size = BigEndian::read_u32(&header[4..]) as usize;
    let memory = budget.reserve(size, 1, "the Yaz0 data")?;
    let (mut out, mut stream) = (Vec::new(), stream.iter().copied());
    let mut next = || stream.next().ok_or_else(cut_off);
    while out.len() < size {
        let literals = next()?;
        for bit in (0..8).rev() {
            if out.len() >= size {
                break;
            }
            if literals >> bit & 1 == 1 {
                out.push(next()?);
                continue;
            }
            let code = usize::from(u16::from_be_bytes([next()?, next()?]));
            let length = if code >> 12 == 0 { usize::from(next()?) + 18 } else { (code >> 12) + 2 };
            let start = out
                .len()
                .checked_sub((code & 0xFFF) + 1)
                .ok_or_else(|| Error::broken("the Yaz0 data refers to bytes before its start"))?;
            // Byte by byte, because a copy may run into its own output.
            (start..start + length.min(size - out.len())).for_each(|from| out.push(out[from]));
        }
    }
    Ok(memory.attach(out))
}
