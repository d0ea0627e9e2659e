//! Streams a bundle as a zip. Nothing is compressed, so writing the zip is as fast as writing the files alone.
//!
//! A streamed entry's size follows its data. Readers that cannot seek, such as Java's `ZipInputStream`, then cannot
//! find the end of a *stored* entry. So each entry is a deflate stream of uncompressed blocks, which marks its own end.

use std::io::{self, BufWriter, Write};

use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

use super::{OutputFile, Sink};

/// The most that one uncompressed deflate block holds.
const BLOCK_BYTES: usize = u16::MAX as usize;
/// The sink gets pieces of this size.
const PIECE_BYTES: usize = 512 << 10;
/// Every entry has this date, so that a bundle has the same bytes every time. It is 1980-01-02, in Unix time.
const FIXED_DATE: i64 = 315_619_200;

pub fn write(files: &[OutputFile], sink: &mut dyn Sink) -> io::Result<()> {
    let mut zip = ZipArchiveWriter::new(BufWriter::with_capacity(PIECE_BYTES, sink));
    for file in files {
        let header = zip
            .new_file(file.name.as_str())
            .compression_method(CompressionMethod::DEFLATE)
            .last_modified(UtcDateTime::from_unix(FIXED_DATE))
            .unix_permissions(0o644);
        let (mut entry, _) = header.start().map_err(to_io_error)?;
        let mut blocks = UncompressedBlocks::new(&mut entry);
        (file.write)(&mut blocks)?;
        let descriptor = blocks.finish()?;
        entry.finish(descriptor).map_err(to_io_error)?;
    }
    zip.finish().map_err(to_io_error)?.flush()
}

/// Converts the zip writer's error, keeping a failure of the sink, such as a full disk, as it is.
fn to_io_error(error: rawzip::Error) -> io::Error {
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) => error,
        other => io::Error::other(other.to_string()),
    }
}

/// Cuts a file into deflate blocks. All but the last are full, however the bytes arrive.
struct UncompressedBlocks<W> {
    out: W,
    /// The start of the next block.
    pending: Vec<u8>,
    checksum: crc32fast::Hasher,
    size: u64,
}

impl<W: Write> UncompressedBlocks<W> {
    fn new(out: W) -> Self {
        Self { out, pending: Vec::new(), checksum: crc32fast::Hasher::new(), size: 0 }
    }

    /// Writes what is pending, and then `rest`, as one block.
    fn write_block(&mut self, rest: &[u8], is_last: bool) -> io::Result<()> {
        let length = (self.pending.len() + rest.len()) as u16;
        self.out.write_all(&[is_last.into()])?;
        self.out.write_all(&length.to_le_bytes())?;
        self.out.write_all(&(!length).to_le_bytes())?;
        self.out.write_all(&self.pending)?;
        self.pending.clear();
        self.out.write_all(rest)
    }

    fn finish(mut self) -> io::Result<DataDescriptorOutput> {
        self.write_block(&[], true)?;
        Ok(DataDescriptorOutput::new(self.checksum.finalize(), self.size))
    }
}

impl<W: Write> Write for UncompressedBlocks<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.checksum.update(bytes);
        self.size += bytes.len() as u64;
        let mut rest = bytes;
        while let Some((filling, after)) = rest.split_at_checked(BLOCK_BYTES - self.pending.len()) {
            self.write_block(filling, false)?;
            rest = after;
        }
        self.pending.extend_from_slice(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<W: Write> Sink for UncompressedBlocks<W> {}
