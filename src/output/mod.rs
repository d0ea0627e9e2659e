//! A job's output: one file or a bundle of them, ready to be streamed anywhere.

mod names;
mod save;

use std::io::{self, Write};

use bytes::Bytes;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(crate) use names::FileNames;
#[cfg(feature = "cli")]
pub(crate) use save::discard_unfinished;

use crate::Warning;

/// Where one file's bytes go.
pub(crate) trait Sink: Write {
    /// Takes a large chunk, which a sink may keep instead of copying.
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        self.write_all(&chunk)
    }
}

/// Any writer as a [`Sink`].
struct Plain<W>(W);

impl<W: Write> Write for Plain<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W: Write> Sink for Plain<W> {}

type Writer = dyn Fn(&mut dyn Sink) -> io::Result<()> + Send + Sync;

/// A file that is made while it is written. Only its sink can make it fail.
pub(crate) struct OutputFile {
    name: String,
    /// Exact for a file in memory, and otherwise an estimate.
    size: u64,
    write: Box<Writer>,
}

impl OutputFile {
    pub fn streamed(
        name: impl Into<String>,
        expected_size: u64,
        write: impl Fn(&mut dyn Sink) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), size: expected_size, write: Box::new(write) }
    }

    pub fn in_memory(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self::streamed(name, bytes.len() as u64, move |sink| sink.send(bytes.clone()))
    }
}

/// A job that has passed every check and knows all its warnings. What is left is to write it.
pub struct Prepared {
    name: String,
    media_type: &'static str,
    content: Content,
    summary: String,
    warnings: Vec<Warning>,
}

enum Content {
    File(OutputFile),
    Bundle(Vec<OutputFile>),
}

impl Prepared {
    pub(crate) fn file(file: OutputFile, media_type: &'static str, summary: String, warnings: Vec<Warning>) -> Self {
        Self { name: file.name.clone(), media_type, content: Content::File(file), summary, warnings }
    }

    pub(crate) fn bundle(stem: &str, files: Vec<OutputFile>, summary: String, warnings: Vec<Warning>) -> Self {
        let name = format!("{stem}.zip");
        Self { name, media_type: "application/zip", content: Content::Bundle(files), summary, warnings }
    }

    /// The file name to suggest, such as `fox_baked.json`. It comes from the input's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The media type of what [`Prepared::write`] writes.
    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// What the output holds, in a few words: `3 clips, 108 frames, 1728 vertices`.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// What was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether the output is several files.
    pub fn is_bundle(&self) -> bool {
        matches!(self.content, Content::Bundle(_))
    }

    /// About how many bytes will be written.
    pub fn expected_size(&self) -> u64 {
        match &self.content {
            Content::File(file) => file.size,
            Content::Bundle(files) => files.iter().fold(0, |sum, file| sum.saturating_add(file.size)),
        }
    }

    /// Streams the file, or a bundle as a zip. It comes in large pieces, so `out` needs no buffer.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        self.write_to_sink(&mut Plain(out))
    }

    pub(crate) fn write_to_sink(&self, sink: &mut dyn Sink) -> io::Result<()> {
        match &self.content {
            Content::File(file) => (file.write)(sink)?,
            Content::Bundle(files) => write_zip(files, sink)?,
        }
        sink.flush()
    }
}

/// Entries are stored, with a fixed date: as fast as the files alone, and the same bytes every time.
fn write_zip(files: &[OutputFile], sink: &mut dyn Sink) -> io::Result<()> {
    // The 64-bit form must be chosen before the true size is known, so leave room for a poor estimate.
    const SURELY_SMALL: u64 = 1 << 29;
    let mut zip = ZipWriter::new_stream(io::BufWriter::new(sink));
    for file in files {
        let options =
            SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).system(zip::System::Unix);
        zip.start_file(&file.name, options.large_file(file.size > SURELY_SMALL))?;
        (file.write)(&mut Plain(&mut zip))?;
    }
    zip.finish()?.flush()
}
