//! Compresses a response inside its job, chunk by chunk on the pool, into one gzip member.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use axum::http::{HeaderMap, header};
use bytes::Bytes;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use crate::Prepared;
use crate::output::Sink;

/// Deflate, no name, no time, an unknown system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
/// An empty block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [3, 0];
/// The fastest level is the only one that outruns a 1 Gbit/s link on few cores.
const LEVEL: Compression = Compression::new(1);
/// Smaller chunks are compressed on the job's own thread, sooner than the pool could wake.
const LEAST_FOR_THE_POOL: usize = 64 << 10;

pub fn is_accepted(headers: &HeaderMap) -> bool {
    let offers = || {
        headers
            .get_all(header::ACCEPT_ENCODING)
            .iter()
            .filter_map(|value| value.to_str().ok())
            .flat_map(|list| list.split(','))
    };
    let weight = |coding: &str| {
        let mut parts = offers().map(|offer| offer.split_once(';').unwrap_or((offer, "q=1")));
        let (_, weight) = parts.find(|(name, _)| name.trim().eq_ignore_ascii_case(coding))?;
        weight.split_once('=')?.1.trim().parse::<f32>().ok()
    };
    weight("gzip").or_else(|| weight("*")).is_some_and(|weight| weight > 0.0)
}

/// How many chunks are being compressed at most.
pub fn chunks_held() -> usize {
    (rayon::current_num_threads() + 1).min(16)
}

pub fn write(prepared: &Prepared, sink: &mut dyn Sink) -> io::Result<()> {
    sink.write_all(&HEADER)?;
    let mut gzip = Gzip { sink, pending: VecDeque::new(), checksum: Crc::new() };
    prepared.write_to_sink(&mut gzip)?;
    gzip.sink.write_all(
        &[&LAST_BLOCK[..], &gzip.checksum.sum().to_le_bytes(), &gzip.checksum.amount().to_le_bytes()].concat(),
    )
}

struct Gzip<'a> {
    sink: &'a mut dyn Sink,
    pending: VecDeque<Receiver<io::Result<(Bytes, Crc)>>>,
    checksum: Crc,
}

/// A flush ends on a byte boundary without ending the stream, so the pieces can follow each other.
fn deflate(chunk: &[u8]) -> io::Result<(Bytes, Crc)> {
    let (mut encoder, mut checksum) = (DeflateEncoder::new(Vec::with_capacity(chunk.len() * 3 / 4), LEVEL), Crc::new());
    checksum.update(chunk);
    encoder.write_all(chunk)?;
    encoder.flush()?;
    Ok((std::mem::take(encoder.get_mut()).into(), checksum))
}

impl Gzip<'_> {
    fn pass_on_all_but(&mut self, kept: usize) -> io::Result<()> {
        for receiver in self.pending.drain(..self.pending.len().saturating_sub(kept)) {
            let (piece, checksum) = receiver.recv().map_err(io::Error::other)??;
            self.checksum.combine(&checksum);
            self.sink.send(piece)?;
        }
        Ok(())
    }
}

impl Sink for Gzip<'_> {
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        let ((sender, receiver), is_small) = (sync_channel(1), chunk.len() < LEAST_FOR_THE_POOL);
        let compress = move || drop(sender.send(deflate(&chunk)));
        if is_small {
            compress()
        } else {
            rayon::spawn(compress)
        }
        self.pending.push_back(receiver);
        self.pass_on_all_but(chunks_held())
    }
}

impl Write for Gzip<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Bytes::copy_from_slice(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on_all_but(0)
    }
}
