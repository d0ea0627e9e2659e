//! ZIP-compressed OpenEXR files.
//!
//! Such a file starts with a table of where its chunks lie, which the `exr` crate fills in by seeking back. To stream
//! one, every chunk is compressed beforehand. The first ones are kept, and the others are made again when written.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::script::Script;
use crate::bake::{Baked, FrameSampler, Plan};
use crate::budget::Reservation;
use crate::export::files::ScriptedFile;
use crate::parallel::{self, FreeList};
use crate::{Budget, Error, Result};

const MAGIC_AND_VERSION: [u8; 8] = [0x76, 0x2f, 0x31, 0x01, 2, 0, 0, 0];
const ZIP_COMPRESSION: u8 = 3;
const ROWS_PER_CHUNK: usize = 16;
/// A chunk starts with the number of its first row and its size.
const CHUNK_HEADER_BYTES: usize = 8;
/// zlib's usual level takes over twice as long, for a file 7% smaller.
const DEFLATE_LEVEL: u32 = 2;
/// The most compressed bytes that are kept in memory, over all the textures of one job.
const MOST_KEPT_BYTES: usize = 64 << 20;

/// The type of a texture's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Half,
    Float,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub has_alpha: bool,
    pub precision: Precision,
}

/// What a texture shows.
pub trait Texels: Send + Sync {
    /// Gives `line` each channel of a row, counted from the top, in the file's order: alpha, blue, green, red.
    fn row(&self, sampler: &mut FrameSampler, row: usize, line: &mut Line);
}

/// Takes the channels of rows, one after the other.
pub struct Line {
    shape: Shape,
    bytes: Vec<u8>,
    halves: Vec<f16>,
}

pub struct ExrFile {
    shape: Shape,
    texels: Box<dyn Texels>,
    chunks: Vec<Chunk>,
    _memory: Reservation,
}

struct Chunk {
    size: usize,
    kept: Option<Vec<u8>>,
}

/// Compresses the textures of one job.
pub struct Compressor<'a> {
    baked: &'a Baked,
    budget: &'a Budget,
    kept_bytes: usize,
}

impl Precision {
    fn bytes(self) -> usize {
        match self {
            Self::Half => size_of::<f16>(),
            Self::Float => size_of::<f32>(),
        }
    }
}

impl Shape {
    fn channel_names(self) -> &'static [u8] {
        if self.has_alpha { b"ABGR" } else { b"BGR" }
    }

    fn row_bytes(self) -> usize {
        self.width * self.channel_names().len() * self.precision.bytes()
    }

    /// The size of the file if nothing in it could be compressed.
    pub fn largest_size(self) -> usize {
        let chunks = self.height.div_ceil(ROWS_PER_CHUNK);
        self.header().len() + chunks * (size_of::<u64>() + CHUNK_HEADER_BYTES) + self.height * self.row_bytes()
    }

    fn header(self) -> Vec<u8> {
        let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
        let pixel_type = if self.precision == Precision::Half { 1 } else { 2 };
        let channel = |&name: &u8| [vec![name, 0], words(&[pixel_type, 0, 1, 1])].concat();
        let window = words(&[0, 0, self.width as u32 - 1, self.height as u32 - 1]);
        let one = words(&[1.0_f32.to_bits()]);
        let attributes = [
            ("channels", "chlist", self.channel_names().iter().flat_map(channel).chain([0]).collect()),
            ("compression", "compression", vec![ZIP_COMPRESSION]),
            ("dataWindow", "box2i", window.clone()),
            ("displayWindow", "box2i", window),
            ("lineOrder", "lineOrder", vec![0]),
            ("pixelAspectRatio", "float", one.clone()),
            ("screenWindowCenter", "v2f", words(&[0, 0])),
            ("screenWindowWidth", "float", one),
        ];
        let mut bytes = MAGIC_AND_VERSION.to_vec();
        for (name, kind, value) in attributes {
            let size = words(&[value.len() as u32]);
            bytes.extend([name.as_bytes(), b"\0", kind.as_bytes(), b"\0", &size, &value].concat());
        }
        bytes.push(0);
        bytes
    }
}

impl Line {
    /// Appends one channel. `columns` gives the index in `values` of each texel; those past its end are 0.
    pub fn channel(&mut self, values: &[f32], columns: &[u32]) {
        let end = self.bytes.len() + self.shape.width * self.shape.precision.bytes();
        match self.shape.precision {
            Precision::Float => self.bytes.extend(columns.iter().flat_map(|&at| values[at as usize].to_le_bytes())),
            Precision::Half => {
                self.halves.resize(values.len(), f16::ZERO);
                self.halves.convert_from_f32_slice(values);
                self.bytes.extend(columns.iter().flat_map(|&at| self.halves[at as usize].to_le_bytes()));
            }
        }
        self.bytes.resize(end, 0);
    }
}

impl<'a> Compressor<'a> {
    pub fn new(baked: &'a Baked, budget: &'a Budget) -> Self {
        Self { baked, budget, kept_bytes: 0 }
    }

    pub fn file(&mut self, shape: Shape, texels: Box<dyn Texels>) -> Result<ExrFile> {
        // A task holds a chunk three times: as it is, reordered, and compressed.
        let task_bytes = 3 * ROWS_PER_CHUNK * shape.row_bytes() + self.baked.plan.scratch_bytes::<f64>();
        let _scratch = self.budget.reserve(parallel::LEAST_AHEAD, task_bytes, "compressing the texture")?;
        let count = shape.height.div_ceil(ROWS_PER_CHUNK);
        let mut memory = self.budget.reserve(count, size_of::<Chunk>(), "the texture")?;
        let mut chunks = Vec::new();
        let samplers = FreeList::default();
        let baked = self.baked;
        let make = |index| samplers.with(|| FrameSampler::new(baked), |sampler| chunk(shape, &*texels, sampler, index));
        parallel::in_order(0..count, parallel::ahead_for(task_bytes), make, |bytes| {
            let size = bytes.len();
            self.kept_bytes += size;
            let is_kept = self.kept_bytes <= MOST_KEPT_BYTES && memory.add_if_spare(size as u64);
            chunks.push(Chunk { size, kept: is_kept.then_some(bytes) });
            self.budget.check_cancelled()?;
            Ok::<_, Error>(())
        })?;
        drop(samplers);
        Ok(ExrFile { shape, texels, chunks, _memory: memory })
    }
}

impl ScriptedFile for ExrFile {
    fn script<'a>(&'a self, _: &'a Plan) -> Script<'a> {
        let mut script = Script::default();
        script.tail.push(self.shape.header());
        let mut offset = script.tail.len() + self.chunks.len() * size_of::<u64>();
        for chunk in &self.chunks {
            script.tail.push((offset as u64).to_le_bytes());
            offset += chunk.size;
        }
        for (index, Chunk { size, kept }) in self.chunks.iter().enumerate() {
            script.items(1, *size as f64, move |sampler, out, _| match kept {
                Some(bytes) => out.push(bytes),
                None => out.push(chunk(self.shape, &*self.texels, sampler, index)),
            });
        }
        script
    }
}

/// Makes and compresses one chunk, with its header.
fn chunk(shape: Shape, texels: &dyn Texels, sampler: &mut FrameSampler, index: usize) -> Vec<u8> {
    let first_row = index * ROWS_PER_CHUNK;
    let rows = first_row..shape.height.min(first_row + ROWS_PER_CHUNK);
    let mut line = Line { shape, bytes: Vec::with_capacity(rows.len() * shape.row_bytes()), halves: Vec::new() };
    for row in rows {
        texels.row(sampler, row, &mut line);
    }
    // A reader takes a chunk that is not smaller than its rows for the rows themselves.
    let data = deflate(&predict(&line.bytes)).filter(|packed| packed.len() < line.bytes.len()).unwrap_or(line.bytes);
    [&(first_row as u32).to_le_bytes()[..], &(data.len() as u32).to_le_bytes(), &data].concat()
}

/// The even bytes and then the odd ones, each as its difference from the one before, plus 128.
fn predict(bytes: &[u8]) -> Vec<u8> {
    let (pairs, _) = bytes.as_chunks::<2>();
    let mut sorted = Vec::with_capacity(bytes.len());
    sorted.extend(pairs.iter().map(|[even, _]| *even));
    sorted.extend(pairs.iter().map(|[_, odd]| *odd));
    let differences = sorted.array_windows().map(|[before, byte]| byte.wrapping_sub(*before).wrapping_add(128));
    sorted.iter().take(1).copied().chain(differences).collect()
}

fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::with_capacity(bytes.len() / 2), Compression::new(DEFLATE_LEVEL));
    encoder.write_all(bytes).ok()?;
    encoder.finish().ok()
}
