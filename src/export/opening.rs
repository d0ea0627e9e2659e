//! The start of a bake's first file, made while the textures are still being decoded.
//!
//! Nobody sees it before the job has passed every check: it waits in memory, or under a temporary name.

use std::io::{self, Write};
use std::path::Path;

use bytes::Bytes;

use super::write::buffer::Buffer;
use super::write::script::{self, FirstSection};
use super::{ExportJob, Exporter, Packaging};
use crate::bake::Baked;
use crate::output::{EarlyDraft, Sink};
use crate::{Budget, Result};

/// The most memory that an opening takes.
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
        let is_one_file = matches!(exporter.packaging(), Packaging::File { .. });
        Ok(match path.filter(|_| is_one_file && has_time()).and_then(EarlyDraft::create) {
            // A disk that is full now will be reported when the whole file is written.
            Some(draft) => Self::in_draft(section, draft, job.budget, has_time).unwrap_or_default(),
            None => Self::in_memory(section, job.budget, has_time),
        })
    }

    fn in_draft(
        mut section: FirstSection,
        mut draft: EarlyDraft,
        budget: &Budget,
        has_time: impl Fn() -> bool,
    ) -> Option<Self> {
        let mut memory = budget.reservation();
        if !memory.add_if_spare(section.buffer_bytes as u64) {
            return None;
        }
        let mut buffer = Buffer::default();
        while has_time() && section.make_next(&mut buffer) {
            draft.file.write_all(buffer.as_bytes()).ok()?;
        }
        Some(Self { items: section.items_made, batches: Vec::new(), draft: Some(draft) })
    }

    fn in_memory(mut section: FirstSection, budget: &Budget, has_time: impl Fn() -> bool) -> Self {
        let mut batches = Vec::new();
        while batches.len() < MOST_BYTES / section.buffer_bytes && has_time() {
            let mut memory = budget.reservation();
            let mut buffer = Buffer::default();
            if !memory.add_if_spare(section.buffer_bytes as u64) || !section.make_next(&mut buffer) {
                break;
            }
            batches.push(memory.attach(buffer));
        }
        Self { items: section.items_made, batches, draft: None }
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
