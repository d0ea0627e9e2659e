//! `json`: one document with every frame in integers; under `split`, one for each clip.

mod document;
pub mod entries;
mod kept_frames;
mod skin_block;

use std::sync::Arc;

pub use document::NORMAL_LENGTH;
pub(super) use document::{BinaryFile, Content, Document, DocumentOptions};

use super::files::{self, ExportFile};
use super::{ExportJob, Exporter, FormatInfo, Needs, Outline, Packaging, Scale, fit};
use crate::bake::{Bounds, Plan};
use crate::output::OldFile;
use crate::output::names::DOCUMENT_SUFFIX;
use crate::{BakeOptions, Format, Result};
use kept_frames::KeptFrames;

/// The options that shape the document, which `raw` writes too.
pub(super) const DOCUMENT_OPTIONS: &[&str] = &[
    "target",
    "scale",
    "face_colors",
    "bounds",
    "color_space",
    "legacy",
    "skin",
    "split",
    "root_motion",
    "normals",
    "pretty",
    "uvs",
    "axes",
    "socket",
];

pub(super) const FORMAT: FormatInfo = FormatInfo {
    format: Format::Json,
    name: "json",
    options: &[DOCUMENT_OPTIONS],
    exporter: |options| Box::new(Json::new(options)),
    is_own,
};

fn is_own(file: &OldFile) -> bool {
    file.starts_with_text("{frames:[{vx:[")
}

struct Json {
    document: DocumentOptions,
    scale: Scale,
    split: bool,
}

impl Json {
    fn new(options: &BakeOptions) -> Self {
        Self { document: DocumentOptions::new(options), scale: Scale::of(options), split: options.split }
    }

    fn kept_frame_count(&self, plan: &Plan) -> usize {
        match self.scale(plan) {
            Ok(scale) if self.document.legacy => KeptFrames::best_count(plan, scale),
            _ => 0,
        }
    }

    fn documents(
        &self,
        plan: &Plan,
        bounds: Option<Vec<Bounds>>,
        kept_frames: Option<KeptFrames>,
        job: &ExportJob,
    ) -> Result<Vec<ExportFile>> {
        let content =
            Arc::new(Content::new(plan, self.document, self.scale(plan)?, bounds, kept_frames, &job.warnings));
        let mut files = Vec::new();
        for group in files::group_clips(plan, self.split, job.stem) {
            let document = Document { content: Arc::clone(&content), clips: group.range, binary_files: None };
            files.push(ExportFile::new(group.stem + ".json", document));
        }
        Ok(files)
    }
}

impl Exporter for Json {
    fn needs(&self) -> Needs {
        self.document.needs
    }

    fn packaging(&self) -> Packaging {
        match self.split {
            true => Packaging::Bundle { is_leftover: Some(is_own) },
            false => Packaging::File { suffix: DOCUMENT_SUFFIX, media_type: "application/json" },
        }
    }

    fn has_skin_block(&self, plan: &Plan) -> bool {
        self.document.has_skin_block(plan)
    }

    fn sampler_bytes(&self, plan: &Plan) -> usize {
        plan.scratch_bytes::<i32>()
    }

    fn pose_cache_bytes(&self, plan: &Plan) -> usize {
        plan.cache_bytes() - self.kept_frame_count(plan) * KeptFrames::frame_bytes(plan)
    }

    fn scale(&self, plan: &Plan) -> Result<f64> {
        self.scale.resolve(plan)
    }

    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>> {
        let size = files::total_size(&self.documents(plan, None, None, job)?, plan, job.budget)?;
        let scale = self.scale(plan)?;
        Ok(Outline::new(size, move |baked| {
            let bounds = fit::check_integers(baked, scale, i32::BITS, self.document.bounds, job.budget)?;
            let kept_frames = KeptFrames::new(&baked.plan, self.kept_frame_count(&baked.plan), job.budget);
            self.documents(&baked.plan, bounds, kept_frames, job)
        }))
    }
}
