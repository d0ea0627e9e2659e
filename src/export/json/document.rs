//! The members of the JSON document, in their order. The `raw` format writes it too.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::entries::{self, ClipEntry, LongestNames, PartEntry};
use super::kept_frames::KeptFrames;
use super::skin_block;
use crate::bake::{ALL_AXES, Bounds, ClipRange, ColorList, Deformed, FrameSampler, Plan};
use crate::export::Needs;
use crate::export::files::ScriptedFile;
use crate::export::motion::{self, FrameList};
use crate::export::write::buffer::Buffer;
use crate::export::write::json::{self, Object, PlainNumber};
use crate::export::write::script::Script;
use crate::export::write::{FLOAT_BYTES, integer_bytes};
use crate::model::Attribute;
use crate::{BakeOptions, Warning};

/// The length of a normal in integers, so that it fits a signed byte.
pub const NORMAL_LENGTH: f64 = 127.0;

// About how many bytes a colour channel, a normal's component and an axis's key take, each with its comma.
const COLOR_BYTES: f64 = 3.7;
const NORMAL_BYTES: f64 = 3.5;
const AXIS_KEY_BYTES: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct DocumentOptions {
    pub needs: Needs,
    pub bounds: bool,
    pretty: bool,
    pub legacy: bool,
    skin: bool,
}

impl DocumentOptions {
    pub fn new(options: &BakeOptions) -> Self {
        let &BakeOptions { bounds, pretty, legacy, skin, .. } = options;
        Self { needs: Needs::given_by(options), bounds, pretty, legacy, skin }
    }

    pub fn has_skin_block(&self, plan: &Plan) -> bool {
        self.skin && !plan.model.skins.is_empty()
    }
}

/// What all the documents of one bake share.
pub struct Content {
    options: DocumentOptions,
    scale: f64,
    /// Each clip's bounds, if the option `bounds` is on.
    bounds: Option<Vec<Bounds>>,
    kept_frames: Option<KeptFrames>,
    warnings: Arc<[Warning]>,
    longest_names: LongestNames,
}

impl Content {
    pub fn new(
        plan: &Plan,
        options: DocumentOptions,
        scale: f64,
        bounds: Option<Vec<Bounds>>,
        kept_frames: Option<KeptFrames>,
        warnings: &Arc<[Warning]>,
    ) -> Self {
        Self {
            options,
            scale,
            bounds,
            kept_frames,
            warnings: Arc::clone(warnings),
            longest_names: LongestNames::of(plan),
        }
    }
}

pub struct Document {
    pub content: Arc<Content>,
    pub clips: ClipRange,
    /// In `raw`, the binary files that hold the frames, by the key that each stands for.
    pub binary_files: Option<BTreeMap<&'static str, BinaryFile>>,
}

#[derive(Serialize)]
pub struct BinaryFile {
    pub name: String,
    /// The type of the numbers, as numpy spells it.
    pub r#type: &'static str,
    pub shape: [usize; 3],
}

impl ScriptedFile for Document {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        json::document(self.content.options.pretty, |document| self.members(document, plan))
    }
}

impl Document {
    fn members<'a>(&'a self, document: &mut Object<'a>, plan: &'a Plan) {
        let Content { options, scale, warnings, longest_names, .. } = &*self.content;
        match &self.binary_files {
            Some(files) => document.value("files", files),
            None => self.frames(document, plan),
        }
        document.object("faces", |object| faces(object, plan, ["a", "b", "c"]));
        document.object("vcol", |object| colors(object, &plan.mesh.colors));
        if options.needs.face_colors {
            document.object("fcol", |object| colors(object, &plan.mesh.face_colors));
        }
        if options.needs.uvs {
            document.object("uv", |object| uvs(object, plan));
        }
        if options.legacy {
            self.legacy_arrays(document, plan);
        }
        document.value("fps", &PlainNumber(plan.sampling.fps));
        self.clips(document, plan);
        document.value("qscale", &(*scale as f32));
        let frames = FrameList::of(&self.clips.frames);
        motion::root_motion(document, plan, frames, move |out, travel| {
            out.integers(&[travel * scale], |travel| travel.round_ties_even() as i32);
        });
        if options.has_skin_block(plan) {
            document.object("skin", |skin| skin_block::members(skin, plan, self.inline_frames(), longest_names.joint));
        }
        motion::sockets(document, plan, frames, 1.0, None);
        let part_bytes = entries::entry_bytes(document.layout, PartEntry::MEMBERS, longest_names.part);
        document.lines("parts", 0..plan.model.parts.len(), part_bytes, |_, out, part, layout| {
            layout.value(out, &PartEntry::new(plan, part));
        });
        if !warnings.is_empty() {
            document.value("warnings", &&warnings[..]);
        }
    }

    fn frame_range(&self) -> Range<usize> {
        self.clips.frames.clone()
    }

    /// The frames that the document itself holds. `None` if the frames are in binary files.
    fn inline_frames(&self) -> Option<Range<usize>> {
        self.binary_files.is_none().then(|| self.frame_range())
    }

    /// About how long one axis of a frame is, going by the rest pose.
    fn axis_bytes(&self, plan: &Plan, axis: usize) -> f64 {
        let Bounds { min, max } = plan.bounds.or_origin();
        let scale = self.content.scale;
        "[]".len() as f64 + plan.mesh.vertex_count() as f64 * integer_bytes(min[axis] * scale, max[axis] * scale)
    }

    fn frames<'a>(&'a self, document: &mut Object<'a>, plan: &'a Plan) {
        let mut attributes = vec![(&plan.positions, self.content.scale, ["vx", "vy", "vz"])];
        let mut bytes: f64 = ALL_AXES.map(|axis| self.axis_bytes(plan, axis)).sum();
        if self.content.options.needs.normals {
            attributes.push((&plan.normals, NORMAL_LENGTH, ["nx", "ny", "nz"]));
            bytes += 3.0 * NORMAL_BYTES * plan.mesh.vertex_count() as f64;
        }
        bytes += 3.0 * attributes.len() as f64 * (AXIS_KEY_BYTES + document.layout.inner().inner().break_bytes());
        document.lines("frames", self.frame_range(), bytes, move |sampler, out, frame, layout| {
            out.push("{");
            for &(deformer, scale, keys) in &attributes {
                let deformed = sampler.integers(deformer, frame, ALL_AXES, scale);
                if let Some(kept) = &self.content.kept_frames
                    && deformer.attribute() == Attribute::Position
                {
                    kept.offer(frame, &deformed);
                }
                for (axis, key) in keys.into_iter().enumerate() {
                    layout.inner().key(out, key);
                    write_axis(out, &deformed, axis);
                    out.push(",");
                }
            }
            layout.close(out, "}");
        });
    }

    /// Adds the legacy arrays. Writing an axis again is cheaper than keeping its text, which is much larger than its
    /// integers.
    fn legacy_arrays<'a>(&'a self, document: &mut Object<'a>, plan: &'a Plan) {
        let write = move |sampler: &mut FrameSampler, out: &mut Buffer, frame, axis| {
            let Content { kept_frames, scale, .. } = &*self.content;
            match kept_frames.as_ref().and_then(|kept| kept.axis(frame, axis)) {
                Some(values) => write_short_axis(out, values, &plan.positions.slots),
                None => write_axis(out, &sampler.integers(&plan.positions, frame, axis..axis + 1, *scale), axis),
            }
        };
        let first_frame = self.frame_range().start;
        for (axis, key) in ["baseX", "baseY", "baseZ"].into_iter().enumerate() {
            document
                .deferred(key, self.axis_bytes(plan, axis), move |sampler, out| write(sampler, out, first_frame, axis));
        }
        if let Some(frames) = self.inline_frames() {
            for (axis, key) in ["framesX", "framesY", "framesZ"].into_iter().enumerate() {
                let bytes = self.axis_bytes(plan, axis);
                document
                    .lines(key, frames.clone(), bytes, move |sampler, out, frame, _| write(sampler, out, frame, axis));
            }
        }
        faces(document, plan, ["faceA", "faceB", "faceC"]);
        channels(document, &plan.mesh.colors.rgb, ["vR", "vG", "vB"]);
    }

    fn clips<'a>(&'a self, document: &mut Object<'a>, plan: &'a Plan) {
        // The rest pose of a model without clips is not listed as one.
        let clips = if plan.model.clips.is_empty() { 0..0 } else { self.clips.clips.clone() };
        let longest_name = plan.timeline.clips[clips.clone()].iter().map(|clip| clip.name.len()).max().unwrap_or(0);
        let bytes = entries::entry_bytes(document.layout, ClipEntry::MEMBERS, longest_name);
        document.lines("animationClips", clips, bytes, move |_, out, clip, layout| {
            let bounds = self.content.bounds.as_ref().map(|by_clip| by_clip[clip]);
            layout.value(out, &ClipEntry::new(plan, clip, self.frame_range().start, bounds));
        });
    }
}

fn write_axis(out: &mut Buffer, frame: &Deformed<i32>, axis: usize) {
    let values = frame.vectors.axis(axis);
    if frame.vectors.fits_i16(axis) {
        return write_short_axis(out, values, frame.slots);
    }
    out.push("[");
    out.integers(frame.slots, |&slot| values[slot as usize]);
    out.close("]");
}

/// Writes an axis whose values fit an i16. It is not inlined, so that a bake's hottest loop has all the registers to
/// itself.
#[inline(never)]
fn write_short_axis(out: &mut Buffer, values: &[impl Copy + Into<i32>], slots: &[u32]) {
    out.push("[");
    out.short_integers(values, slots);
    out.close("]");
}

fn faces<'a>(object: &mut Object<'a>, plan: &'a Plan, keys: [&str; 3]) {
    let bytes = integer_bytes(0.0, plan.mesh.vertex_count() as f64);
    for (corner, key) in keys.into_iter().enumerate() {
        object.integers(key, &plan.mesh.faces, bytes, move |face| face[corner] as i32);
    }
}

fn colors<'a>(object: &mut Object<'a>, colors: &'a ColorList) {
    channels(object, &colors.rgb, ["r", "g", "b"]);
    if let Some(alphas) = &colors.alphas {
        object.integers("a", alphas, COLOR_BYTES, |&alpha| alpha.into());
    }
}

fn channels<'a>(object: &mut Object<'a>, colors: &'a [[u8; 3]], keys: [&str; 3]) {
    for (channel, key) in keys.into_iter().enumerate() {
        object.integers(key, colors, COLOR_BYTES, move |color| color[channel].into());
    }
}

fn uvs<'a>(object: &mut Object<'a>, plan: &'a Plan) {
    for (axis, key) in ["u", "v"].into_iter().enumerate() {
        object.list(key, plan.mesh.vertex_count(), FLOAT_BYTES, move |_, out, vertices| {
            for vertex in vertices {
                out.float(plan.uv(vertex)[axis]);
            }
        });
    }
}
