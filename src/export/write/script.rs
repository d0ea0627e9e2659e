//! A file as a list of sections, which are made in parallel batches and written in order.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::buffer::Buffer;
use crate::bake::{Baked, FrameSampler};
use crate::output::Sink;
use crate::parallel::{self, FreeList};

/// The size of a batch: large enough that handing it over costs little, and small enough to stay in a core's cache.
const BATCH_BYTES: usize = 512 << 10;
/// The size of a batch's buffer. It is larger since a batch's size is an estimate, and integers are written past the
/// end.
const BUFFER_BYTES: usize = BATCH_BYTES * 3 / 2;

/// The most memory that a running script has in batches of the usual size, if its sink keeps up to `kept` of them.
pub fn batch_memory(kept: usize) -> usize {
    (parallel::ahead_for(BATCH_BYTES) + kept) * BUFFER_BYTES
}

/// Appends a range of a section's items. It is called from any thread.
pub trait WriteItems: Fn(&mut FrameSampler, &mut Buffer, Range<usize>) + Sync {}

impl<F: Fn(&mut FrameSampler, &mut Buffer, Range<usize>) + Sync> WriteItems for F {}

/// Describes a file without making it, so that its size can be estimated first.
#[derive(Default)]
pub struct Script<'a> {
    sections: Vec<Section<'a>>,
    /// The fixed bytes after the last section so far.
    pub tail: Buffer,
}

/// Some fixed bytes, then one or more items.
struct Section<'a> {
    lead: Buffer,
    count: usize,
    item_bytes: f64,
    write: Box<dyn WriteItems + 'a>,
}

/// Some items of one section. A batch is a list of these.
struct Slice<'s, 'a> {
    section: &'s Section<'a>,
    items: Range<usize>,
}

impl<'a> Script<'a> {
    /// Adds `count` items of about `item_bytes` each.
    pub fn items(&mut self, count: usize, item_bytes: f64, write: impl WriteItems + 'a) {
        if count > 0 {
            let lead = std::mem::take(&mut self.tail);
            self.sections.push(Section { lead, count, item_bytes, write: Box::new(write) });
        }
    }

    /// Adds one item for each of `frames`.
    pub fn frames(
        &mut self,
        frames: Range<usize>,
        frame_bytes: usize,
        write: impl Fn(&mut FrameSampler, &mut Buffer, usize) + Sync + 'a,
    ) {
        self.items(frames.len(), frame_bytes as f64, move |sampler, out, items| {
            for item in items {
                write(sampler, out, frames.start + item);
            }
        });
    }

    /// About how many bytes [`Script::run`] writes.
    pub fn size(&self) -> u64 {
        let size_of = |section: &Section| section.lead.len() as f64 + section.count as f64 * section.item_bytes;
        (self.sections.iter().map(size_of).sum::<f64>() + self.tail.len() as f64) as u64
    }

    /// About how many bytes the largest item has. An item is never cut, so a batch is at least as large.
    pub fn largest_item(&self) -> usize {
        self.sections.iter().map(|section| section.item_bytes as usize).max().unwrap_or(0)
    }

    /// Writes the file to `sink`. The files of a bundle share their `buffers`.
    pub fn run(&self, baked: &Baked, buffers: &Arc<FreeList<Buffer>>, sink: &mut dyn Sink) -> io::Result<()> {
        let samplers = FreeList::default();
        let make = |batch: Vec<Slice>| {
            let mut buffer = buffers.take().unwrap_or_default();
            samplers.with(|| FrameSampler::new(baked), |sampler| fill(&mut buffer, batch, sampler));
            Bytes::from_owner(PooledBuffer { buffer, free_list: Arc::clone(buffers) })
        };
        let ahead = parallel::ahead_for(self.largest_item().max(BATCH_BYTES) + baked.plan.scratch_bytes::<i32>());
        let batches = Batches { sections: &self.sections, next_item: 0 };
        parallel::in_order(batches, ahead, make, |batch| send(&batch, sink))?;
        sink.write_all(self.tail.as_bytes())
    }
}

fn fill(buffer: &mut Buffer, batch: Vec<Slice>, sampler: &mut FrameSampler) {
    buffer.reset(BUFFER_BYTES);
    for Slice { section, items } in batch {
        if items.start == 0 {
            buffer.push(section.lead.as_bytes());
        }
        (section.write)(sampler, buffer, items);
    }
}

/// Sends a batch in pieces, so that a sink that keeps a few chunks keeps at most the end of one large batch.
fn send(batch: &Bytes, sink: &mut dyn Sink) -> io::Result<()> {
    parallel::pieces(0..batch.len(), BUFFER_BYTES).try_for_each(|piece| sink.send(batch.slice(piece)))
}

/// Batches run on across the ends of sections, so that many small sections cost no more than a large one.
struct Batches<'s, 'a> {
    /// The sections that have items left.
    sections: &'s [Section<'a>],
    /// The next item of the first of `sections`.
    next_item: usize,
}

impl<'s, 'a> Iterator for Batches<'s, 'a> {
    type Item = Vec<Slice<'s, 'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut batch = Vec::new();
        let mut bytes_left = BATCH_BYTES as f64;
        while let Some(section) = self.sections.first() {
            let item_bytes = section.item_bytes.max(1.0);
            if !batch.is_empty() && item_bytes > bytes_left {
                break;
            }
            let taken = ((bytes_left / item_bytes) as usize).clamp(1, section.count - self.next_item);
            batch.push(Slice { section, items: self.next_item..self.next_item + taken });
            bytes_left -= taken as f64 * item_bytes;
            self.next_item += taken;
            if self.next_item == section.count {
                *self = Self { sections: &self.sections[1..], next_item: 0 };
            }
        }
        (!batch.is_empty()).then_some(batch)
    }
}

/// A finished batch. Its buffer goes back to be filled again when the sink lets go of it.
struct PooledBuffer {
    buffer: Buffer,
    free_list: Arc<FreeList<Buffer>>,
}

impl AsRef<[u8]> for PooledBuffer {
    fn as_ref(&self) -> &[u8] {
        self.buffer.as_bytes()
    }
}

impl Drop for PooledBuffer {
    fn drop(&mut self) {
        self.free_list.put_back(std::mem::take(&mut self.buffer));
    }
}
