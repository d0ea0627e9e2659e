//! `raw`: little-endian arrays that an engine maps straight into memory, and a document that describes them.

use std::array;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::files::{self, ClipGroup, ExportFile, ScriptedFile};
use super::json::entries::full_matrix;
use super::json::{BinaryFile, Content, DOCUMENT_OPTIONS, Document, DocumentOptions, NORMAL_LENGTH};
use super::write::script::Script;
use super::{ExportJob, Exporter, FormatInfo, Needs, Outline, Packaging, Scale, fit};
use crate::bake::{ALL_AXES, Bounds, Deformer, Plan};
use crate::output::OldFile;
use crate::{BakeOptions, Format, Result};

pub(super) const FORMAT: FormatInfo = FormatInfo {
    format: Format::Raw,
    name: "raw",
    options: &[DOCUMENT_OPTIONS, &["bits"]],
    exporter: |options| Box::new(Raw::new(options)),
    is_own,
};

/// The stem of the document, unless each clip has its own.
const DOCUMENT_STEM: &str = "model";
const POSITIONS_NAME: &str = "frames.bin";
const NORMALS_NAME: &str = "normals.bin";
const JOINT_MATRICES_NAME: &str = "joint_matrices.bin";

/// An array has no header, so it is known by the document beside it.
fn is_own(file: &OldFile) -> bool {
    let array_names = [POSITIONS_NAME, NORMALS_NAME, JOINT_MATRICES_NAME];
    match array_names.iter().find_map(|name| file.name().strip_suffix(name)) {
        Some("") => file.is_beside(&format!("{DOCUMENT_STEM}.json"), is_document),
        Some(clip_prefix) => file.is_beside(&format!("{clip_prefix}json"), is_document),
        None => is_document(file),
    }
}

fn is_document(file: &OldFile) -> bool {
    file.starts_with_text("{files:{frames:{name:")
}

struct Raw {
    document: DocumentOptions,
    scale: Scale,
    /// The size of a coordinate: 16 or 32 bits.
    bits: u32,
    split: bool,
}

impl Raw {
    fn new(options: &BakeOptions) -> Self {
        let bits = options.bits.map_or(i16::BITS, u32::from);
        Self { document: DocumentOptions::new(options), scale: Scale::of(options), bits, split: options.split }
    }

    fn all_files(&self, plan: &Plan, bounds: Option<Vec<Bounds>>, job: &ExportJob) -> Result<Vec<ExportFile>> {
        let scale = self.scale(plan)?;
        let content = Arc::new(Content::new(plan, self.document, scale, bounds, None, &job.warnings));
        let mut files = Vec::new();
        for group in files::group_clips(plan, self.split, DOCUMENT_STEM) {
            let arrays = self.arrays(plan, scale, &group);
            let binary_files: BTreeMap<_, _> = arrays.iter().map(|array| array.describe(plan)).collect();
            let document =
                Document { content: Arc::clone(&content), clips: group.range, binary_files: Some(binary_files) };
            files.push(ExportFile::new(group.stem + ".json", document));
            files.extend(arrays.into_iter().map(|array| ExportFile::new(array.name.clone(), array)));
        }
        Ok(files)
    }

    fn arrays(&self, plan: &Plan, scale: f64, group: &ClipGroup) -> Vec<ArrayFile> {
        let mut arrays = vec![Array::Positions { scale, is_short: self.bits == i16::BITS }];
        if self.document.needs.normals {
            arrays.push(Array::Normals);
        }
        if self.document.has_skin_block(plan) {
            arrays.push(Array::JointMatrices);
        }
        let prefix = if self.split { format!("{}.", group.stem) } else { String::new() };
        let file =
            |array: Array| ArrayFile { array, name: prefix.clone() + array.name(), frames: group.range.frames.clone() };
        arrays.into_iter().map(file).collect()
    }
}

impl Exporter for Raw {
    fn needs(&self) -> Needs {
        self.document.needs
    }

    fn packaging(&self) -> Packaging {
        Packaging::Bundle { is_leftover: Some(is_own) }
    }

    fn has_skin_block(&self, plan: &Plan) -> bool {
        self.document.has_skin_block(plan)
    }

    fn sampler_bytes(&self, plan: &Plan) -> usize {
        plan.scratch_bytes::<i32>()
    }

    fn scale(&self, plan: &Plan) -> Result<f64> {
        self.scale.resolve(plan)
    }

    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>> {
        let size = files::total_size(&self.all_files(plan, None, job)?, plan, job.budget)?;
        let scale = self.scale(plan)?;
        Ok(Outline::new(size, move |baked| {
            let bounds = fit::check_integers(baked, scale, self.bits, self.document.bounds, job.budget)?;
            self.all_files(&baked.plan, bounds, job)
        }))
    }
}

#[derive(Clone, Copy)]
enum Array {
    Positions { scale: f64, is_short: bool },
    Normals,
    JointMatrices,
}

impl Array {
    fn name(self) -> &'static str {
        match self {
            Self::Positions { .. } => POSITIONS_NAME,
            Self::Normals => NORMALS_NAME,
            Self::JointMatrices => JOINT_MATRICES_NAME,
        }
    }
}

struct ArrayFile {
    array: Array,
    name: String,
    frames: Range<usize>,
}

impl ArrayFile {
    /// The file's key and entry in the document's `files`.
    fn describe(&self, plan: &Plan) -> (&'static str, BinaryFile) {
        let by_vertex = [self.frames.len(), 3, plan.mesh.vertex_count()];
        let (key, r#type, shape) = match self.array {
            Array::Positions { is_short: true, .. } => ("frames", "int16", by_vertex),
            Array::Positions { is_short: false, .. } => ("frames", "int32", by_vertex),
            Array::Normals => ("normals", "int8", by_vertex),
            Array::JointMatrices => ("jointMatrices", "float32", [self.frames.len(), plan.rig.joints.len(), 16]),
        };
        (key, BinaryFile { name: self.name.clone(), r#type, shape })
    }
}

impl ScriptedFile for ArrayFile {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        let frames = self.frames.clone();
        match self.array {
            Array::Positions { scale, is_short: true } => integers::<2>(&plan.positions, scale, frames),
            Array::Positions { scale, is_short: false } => integers::<4>(&plan.positions, scale, frames),
            Array::Normals => integers::<1>(&plan.normals, NORMAL_LENGTH, frames),
            Array::JointMatrices => joint_matrices(plan, frames),
        }
    }
}

/// Writes integers of `N` bytes by frame, axis and vertex. The caller has checked that they fit.
fn integers<const N: usize>(deformer: &Deformer, scale: f64, frames: Range<usize>) -> Script<'_> {
    let low_bytes = |value: i32| -> [u8; N] { array::from_fn(|byte| value.to_le_bytes()[byte]) };
    let mut script = Script::default();
    script.frames(frames, 3 * N * deformer.slots.len(), move |sampler, out, frame| {
        let deformed = sampler.integers(deformer, frame, ALL_AXES, scale);
        for values in ALL_AXES.map(|axis| deformed.vectors.axis(axis)) {
            out.binary(deformed.slots, |&slot| low_bytes(values[slot as usize]));
        }
    });
    script
}

fn joint_matrices(plan: &Plan, frames: Range<usize>) -> Script<'_> {
    let mut script = Script::default();
    script.frames(frames, size_of::<[f32; 16]>() * plan.rig.joints.len(), |sampler, out, frame| {
        out.little_endian(sampler.pose(frame).joints, full_matrix);
    });
    script
}
