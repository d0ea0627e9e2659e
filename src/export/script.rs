//! A file as a list of sections, which are made in parallel batches and written in order.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::buffer::Buffer;
use crate::bake::{Oven, Plan};
use crate::output::Sink;
use crate::parallel::{self, FreeList};

/// Large enough that handing a batch over costs little, and small enough to stay in a core's cache.
const BATCH_BYTES: usize = 512 << 10;
/// A batch's size is an estimate, and writing integers needs room past its end.
const BUFFER_BYTES: usize = BATCH_BYTES * 3 / 2;

/// The most memory that a running script has in batches of the usual size, if its sink keeps up to `kept` of them.
#[cfg(feature = "server")]
pub fn batch_memory(kept: usize) -> usize {
    (parallel::ahead_for(BATCH_BYTES) + kept) * BUFFER_BYTES
}

type WriteItems<'a> = dyn Fn(&mut Oven<'a>, &mut Buffer, Range<usize>) + Sync + 'a;

#[derive(Default)]
pub struct Script<'a> {
    sections: Vec<Section<'a>>,
    /// What follows the last section.
    pub tail: Buffer,
}

/// Some fixed bytes, then one or more items.
struct Section<'a> {
    lead: Buffer,
    count: usize,
    item_bytes: f64,
    write: Box<WriteItems<'a>>,
}

/// A finished batch, which goes back to be filled again when the sink lets go of it.
struct Lent(Buffer, Arc<FreeList<Buffer>>);

impl AsRef<[u8]> for Lent {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.1.put_back(std::mem::take(&mut self.0));
    }
}

impl<'a> Script<'a> {
    /// Adds `count` items of about `item_bytes` each. `write` is called with ranges of them, from any thread.
    pub fn items(
        &mut self,
        count: usize,
        item_bytes: f64,
        write: impl Fn(&mut Oven<'a>, &mut Buffer, Range<usize>) + Sync + 'a,
    ) {
        if count > 0 {
            self.sections.push(Section {
                lead: std::mem::take(&mut self.tail),
                count,
                item_bytes,
                write: Box::new(write),
            });
        }
    }

    /// Adds one item for each of `frames`.
    pub fn frames(
        &mut self,
        frames: Range<usize>,
        frame_bytes: usize,
        write: impl Fn(&mut Oven<'a>, &mut Buffer, usize) + Sync + 'a,
    ) {
        self.items(frames.len(), frame_bytes as f64, move |oven, out, items| {
            items.for_each(|item| write(oven, out, frames.start + item))
        });
    }

    /// About how many bytes [`Script::run`] writes.
    pub fn size(&self) -> u64 {
        let sizes =
            self.sections.iter().map(|section| section.lead.len() as f64 + section.count as f64 * section.item_bytes);
        (sizes.sum::<f64>() + self.tail.len() as f64) as u64
    }

    /// About how many bytes the largest item has. An item is never cut, so a batch is at least as large.
    pub fn largest_item(&self) -> usize {
        self.sections.iter().map(|section| section.item_bytes as usize).max().unwrap_or(0)
    }

    /// The files of a bundle share their `buffers`.
    pub fn run(&self, plan: &'a Plan, buffers: &Arc<FreeList<Buffer>>, sink: &mut dyn Sink) -> io::Result<()> {
        let ovens = FreeList::default();
        let make = |batch: Vec<(&Section<'a>, Range<usize>)>| {
            let (mut oven, mut out) =
                (ovens.take().unwrap_or_else(|| Oven::new(plan)), buffers.take().unwrap_or_default());
            out.clear_with_room(BUFFER_BYTES);
            for (section, items) in batch {
                if items.start == 0 {
                    out.push(section.lead.as_bytes());
                }
                (section.write)(&mut oven, &mut out, items);
            }
            ovens.put_back(oven);
            Bytes::from_owner(Lent(out, Arc::clone(buffers)))
        };
        let ahead = parallel::ahead_for(self.largest_item().max(BATCH_BYTES) + plan.scratch_bytes());
        // A sink may keep several chunks. In pieces, those are never more than the end of one large batch.
        parallel::in_order(self.batches(), ahead, make, |batch| {
            parallel::pieces(0..batch.len(), BUFFER_BYTES).try_for_each(|piece| sink.send(batch.slice(piece)))
        })?;
        sink.write_all(self.tail.as_bytes())
    }

    /// Batches run on across the ends of sections, so that many small sections cost no more than a large one.
    fn batches(&self) -> impl Iterator<Item = Vec<(&Section<'a>, Range<usize>)>> {
        let (mut sections, mut next_item) = (self.sections.iter().peekable(), 0);
        std::iter::from_fn(move || {
            let (mut batch, mut room) = (Vec::new(), BATCH_BYTES as f64);
            while let Some(&section) = sections.peek().filter(|section| batch.is_empty() || section.item_bytes <= room)
            {
                let taken = ((room / section.item_bytes.max(1.0)) as usize).clamp(1, section.count - next_item);
                batch.push((section, next_item..next_item + taken));
                room -= taken as f64 * section.item_bytes.max(1.0);
                next_item = (next_item + taken) % section.count;
                sections.next_if(|_| next_item == 0);
            }
            Some(batch).filter(|batch| !batch.is_empty())
        })
    }
}
