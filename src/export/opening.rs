//! The start of a bake's first file, made while the textures are still being decoded.
//!
//! Nobody sees it before the job has passed every check: it waits in memory, or under a temporary name.

use std::io::{self, Write};
use std::path::Path;

use bytes::Bytes;

use super::write::script::{self, FirstSection};
use super::{ExportJob, Exporter, Packaging};
use crate::bake::Baked;
use crate::output::{EarlyDraft, Sink};
use crate::{Budget, Result};

/// The most text that an opening keeps in memory.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Opening {
    /// How many items of the script's first section it has.
    items: usize,
    batches: Vec<Bytes>,
    /// If there is one, it has the items in place of `batches`.
    draft: Option<EarlyDraft>,
}

impl Opening {
    /// Works on this thread for as long as `has_time`. `path` is where the output will be saved, if that is known.
    pub fn make(
        exporter: &dyn Exporter,
        baked: &Baked,
        job: &ExportJob,
        path: Option<&Path>,
        has_time: impl Fn() -> bool,
    ) -> Result<Self> {
        let Some(file) = exporter.file_with_the_same_start(&baked.plan, job)? else { return Ok(Self::default()) };
        let script = file.script(&baked.plan);
        let section = script.first_section(baked);
        let mut scratch = job.budget.reservation();
        if !has_time() || !scratch.add_if_spare(section.buffer_bytes as u64) {
            return Ok(Self::default());
        }
        let is_one_file = matches!(exporter.packaging(), Packaging::File { .. });
        Ok(match path.filter(|_| is_one_file).and_then(EarlyDraft::create) {
            // A disk that is full now will be reported when the whole file is written.
            Some(draft) => Self::in_draft(section, draft, has_time).unwrap_or_default(),
            None => Self::in_memory(section, job.budget, has_time),
        })
    }

    fn in_draft(mut section: FirstSection, mut draft: EarlyDraft, has_time: impl Fn() -> bool) -> io::Result<Self> {
        while has_time()
            && let Some(batch) = section.make_next()
        {
            draft.file.write_all(batch)?;
        }
        Ok(Self { items: section.items_made, batches: Vec::new(), draft: Some(draft) })
    }

    /// Each batch is copied, because the buffer that it is made in may be far larger than its text.
    fn in_memory(mut section: FirstSection, budget: &Budget, has_time: impl Fn() -> bool) -> Self {
        let mut opening = Self::default();
        let mut total_bytes = 0;
        while has_time()
            && let Some(batch) = section.make_next()
        {
            total_bytes += batch.len();
            let mut memory = budget.reservation();
            if total_bytes > MOST_BYTES || !memory.add_if_spare(batch.len() as u64) {
                break;
            }
            opening.batches.push(memory.attach(batch.to_vec()));
            opening.items = section.items_made;
        }
        opening
    }

    /// Gives it to a sink that has had nothing yet. Returns how many items that sink then has.
    pub(super) fn hand_to(self, sink: &mut dyn Sink) -> io::Result<usize> {
        if let Some(draft) = self.draft {
            return Ok(if sink.continue_in(draft) { self.items } else { 0 });
        }
        for batch in self.batches {
            script::send(&batch, sink)?;
        }
        Ok(self.items)
    }
}
