//! The files of an export: how their clips are grouped, how large they are, and how they become a job's output.

use std::io::{self, Write};
use std::sync::Arc;

use super::write::script::Script;
use super::{ExportJob, Exporter, Outline, Packaging};
use crate::bake::{Baked, ClipRange, Plan};
use crate::budget::Reservation;
use crate::output::{FileNames, OutputFile, names};
use crate::text::counted;
use crate::{Budget, Prepared, Result, parallel};

/// An estimate of the memory that describes one file until it is written.
const BYTES_PER_FILE: usize = 512;

/// A file that is made while it is written.
pub trait ScriptedFile: Send + Sync {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a>;
}

/// One file of an export.
pub struct ExportFile {
    /// The file's path in a bundle. An export of one file is named after its model instead.
    path: String,
    content: Box<dyn ScriptedFile>,
}

impl ExportFile {
    pub fn new(path: impl Into<String>, content: impl ScriptedFile + 'static) -> Self {
        Self { path: path.into(), content: Box::new(content) }
    }
}

/// A file that was made before it is written, because its format needs more than one part at a time.
pub struct FinishedFile {
    bytes: Vec<u8>,
    memory: Reservation,
}

impl FinishedFile {
    pub fn empty(budget: &Budget) -> Self {
        Self { bytes: Vec::new(), memory: budget.reservation() }
    }
}

impl Write for FinishedFile {
    /// A refusal for memory comes out as an error that holds it.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.memory.add(bytes.len(), 1, "the output").map_err(io::Error::other)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl ScriptedFile for FinishedFile {
    fn script<'a>(&'a self, _: &'a Plan) -> Script<'a> {
        let mut script = Script::default();
        script.items(self.bytes.len(), 1.0, |_, out, range| out.push(&self.bytes[range]));
        script
    }
}

/// Clips that are written together, and the stem of their files.
#[derive(Clone)]
pub struct ClipGroup {
    pub range: ClipRange,
    pub stem: String,
}

/// One group for each clip, named after it; or, without `split`, one for all, named after the model.
pub fn group_clips(plan: &Plan, split: bool, model_stem: &str) -> Vec<ClipGroup> {
    let timeline = &plan.timeline;
    let mut names = FileNames::default();
    if !split {
        return vec![ClipGroup { range: timeline.all(), stem: names.stem_for(model_stem) }];
    }
    let clips = timeline.clips.iter().enumerate();
    clips.map(|(index, clip)| ClipGroup { range: timeline.only(index), stem: names.stem_for(&clip.name) }).collect()
}

pub fn total_size(files: &[ExportFile], plan: &Plan, budget: &Budget) -> Result<u64> {
    let mut total: u64 = 0;
    for file in files {
        budget.check_cancelled()?;
        total = total.saturating_add(file.content.script(plan).size());
    }
    Ok(total)
}

/// Makes the files of an outline, and reserves what writing them needs.
pub fn into_prepared(
    exporter: &dyn Exporter,
    outline: Outline,
    baked: &Arc<Baked>,
    job: &ExportJob,
) -> Result<Prepared> {
    let plan = &baked.plan;
    let packaging = exporter.packaging();
    let output_name = names::with_suffix(job.stem, packaging.suffix());
    let buffers = Arc::default();
    let mut largest_item = 0;
    let mut outputs = Vec::new();
    for ExportFile { path, content: file } in (outline.files)(baked)? {
        job.budget.check_cancelled()?;
        let script = file.script(plan);
        let size = script.size();
        largest_item = largest_item.max(script.largest_item());
        drop(script);

        let name = if matches!(packaging, Packaging::File { .. }) { output_name.clone() } else { path };
        let baked = Arc::clone(baked);
        let buffers = Arc::clone(&buffers);
        outputs
            .push(OutputFile::streamed(name, size, move |sink| file.script(&baked.plan).run(&baked, &buffers, sink)));
    }
    let mut memory = job.budget.reserve(outputs.len(), BYTES_PER_FILE, "the files")?;
    // An item's buffer grows by doubling.
    let task_bytes = largest_item.saturating_mul(2).saturating_add(exporter.sampler_bytes(plan));
    memory.add(parallel::LEAST_AHEAD, task_bytes, "writing the frames")?;

    let warnings = job.warnings.to_vec();
    let prepared = match packaging {
        Packaging::File { media_type, .. } => {
            Prepared::file(outputs.swap_remove(0), media_type, summary(plan), warnings)
        }
        Packaging::Bundle { is_leftover } => {
            Prepared::bundle(&output_name, outputs, is_leftover, summary(plan), warnings)
        }
    };
    Ok(prepared.within(job.budget, memory))
}

fn summary(plan: &Plan) -> String {
    let clips = counted(plan.model.clips.len(), "clip");
    let frames = counted(plan.timeline.frame_count(), "frame");
    let counts = format!("{clips}, {frames}, {}", counted(plan.mesh.vertex_count(), "vertex"));
    let Some(error) = super::relative_error(plan) else { return counts };
    let faces = counted(plan.mesh.faces.len(), "face");
    format!("{counts}, simplified to {faces} with an error of {:.2}% of the height", error * 100.0)
}
