//! Compresses an output as it is made, chunk by chunk on the pool, into one gzip member.

use std::io::{self, Write};

use bytes::Bytes;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use super::{Prepared, Sink};
use crate::parallel::{self, OrderedQueue};

/// The gzip header: deflate, no name, no time, an unknown system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
/// An empty deflate block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [3, 0];
/// Level 2 leaves 30% of a bake. Level 1 leaves 45%, and on two cores is no faster over a 1 Gbit/s link.
const LEVEL: Compression = Compression::new(2);
/// Chunks below this size are compressed on the job's own thread, sooner than the pool could wake.
const LEAST_FOR_THE_POOL: usize = 64 << 10;
const MOST_CHUNKS_HELD: usize = 16;

/// The most chunks that are being compressed at once.
pub fn chunks_held() -> usize {
    (parallel::thread_count() + 1).min(MOST_CHUNKS_HELD)
}

pub fn write(prepared: &Prepared, sink: &mut dyn Sink) -> io::Result<()> {
    sink.write_all(&HEADER)?;
    let checksum = OrderedQueue::scope(|queue| {
        let mut gzip = Gzip { sink, queue, checksum: Crc::new() };
        prepared.write_to_sink(&mut gzip).map(|()| gzip.checksum)
    })?;
    let trailer = [&LAST_BLOCK[..], &checksum.sum().to_le_bytes(), &checksum.amount().to_le_bytes()];
    sink.write_all(&trailer.concat())
}

struct Deflated {
    bytes: Bytes,
    /// The checksum of the chunk before it was compressed.
    checksum: Crc,
}

/// Compresses one chunk. A flush ends on a byte boundary without ending the stream, so the results can be joined.
fn deflate(chunk: &[u8]) -> io::Result<Deflated> {
    let mut checksum = Crc::new();
    checksum.update(chunk);
    let mut encoder = DeflateEncoder::new(Vec::with_capacity(chunk.len() / 2), LEVEL);
    encoder.write_all(chunk)?;
    encoder.flush()?;
    Ok(Deflated { bytes: std::mem::take(encoder.get_mut()).into(), checksum })
}

struct Gzip<'a, 'scope> {
    sink: &'a mut dyn Sink,
    queue: OrderedQueue<'a, 'scope, io::Result<Deflated>>,
    checksum: Crc,
}

impl Gzip<'_, '_> {
    fn send_until_queue_has(&mut self, kept: usize) -> io::Result<()> {
        while self.queue.len() > kept {
            let deflated = self.queue.pop().ok_or_else(|| io::Error::other("compressing failed"))??;
            self.checksum.combine(&deflated.checksum);
            self.sink.send(deflated.bytes)?;
        }
        Ok(())
    }
}

impl Sink for Gzip<'_, '_> {
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        if chunk.len() < LEAST_FOR_THE_POOL {
            self.queue.push_result(deflate(&chunk));
        } else {
            self.queue.push(move || deflate(&chunk));
        }
        self.send_until_queue_has(chunks_held())
    }
}

impl Write for Gzip<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Bytes::copy_from_slice(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send_until_queue_has(0)
    }
}
