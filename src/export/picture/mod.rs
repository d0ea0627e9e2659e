//! `png` and `gif`: pictures of the baked integers and colours, drawn on the CPU.

mod animation;
mod canvas;
mod framing;
mod palette;
mod scene;
mod sheet;

use std::ops::RangeInclusive;

use super::files::ExportFile;
use super::{ExportJob, Exporter, FormatInfo, Needs, Outline, Packaging, Scale, fit};
use crate::bake::Plan;
use crate::output::OldFile;
use crate::{BakeOptions, Error, ErrorCode, Format, Result, View};
use scene::Shot;

const OPTIONS: &[&str] = &["size", "view", "target", "scale", "face_colors", "root_motion"];

pub(super) const PNG: FormatInfo = FormatInfo {
    format: Format::Png,
    name: "png",
    options: &[OPTIONS],
    exporter: |options| Box::new(Picture::new(Kind::Sheet, options)),
    is_own: |file| is_signed(file, b"\x89PNG"),
};

pub(super) const GIF: FormatInfo = FormatInfo {
    format: Format::Gif,
    name: "gif",
    options: &[OPTIONS],
    exporter: |options| Box::new(Picture::new(Kind::Animation, options)),
    is_own: |file| is_signed(file, b"GIF8"),
};

/// The comment near the start of every picture. A picture without it may be a texture.
const SIGNATURE: &str = "drawn by framekiln";
/// The most pixels in all the frames of one picture.
const MOST_PIXELS: usize = 250_000_000;
/// Most of a picture is background, so a pixel usually takes less than this.
const BYTES_PER_PIXEL: f64 = 0.3;

fn is_signed(file: &OldFile, magic: &[u8]) -> bool {
    let head = file.head().bytes();
    head.starts_with(magic) && memchr::memmem::find(head, SIGNATURE.as_bytes()).is_some()
}

#[derive(Clone, Copy)]
enum Kind {
    Sheet,
    Animation,
}

struct Picture {
    kind: Kind,
    size: Option<usize>,
    view: View,
    scale: Scale,
    face_colors: bool,
}

impl Picture {
    fn new(kind: Kind, options: &BakeOptions) -> Self {
        Self {
            kind,
            size: options.size.map(|size| size as usize),
            view: options.view.unwrap_or_default(),
            scale: Scale::of(options),
            face_colors: options.face_colors,
        }
    }

    /// The side of a frame, for a picture of `count` frames. Refuses a picture with too many pixels.
    fn side(&self, count: usize) -> Result<usize> {
        let side = self.size.unwrap_or_else(|| match self.kind {
            Kind::Sheet => default_side(count, sheet::USUAL_PIXELS, sheet::USUAL_SIDES),
            Kind::Animation => default_side(count, animation::USUAL_PIXELS, animation::USUAL_SIDES),
        });
        if count.saturating_mul(side * (side + canvas::LABEL_HEIGHT)) > MOST_PIXELS {
            let cause = format!(
                "{count} frames of `size` {side} are past the {} million pixels of a picture; \
                 lower `size` or `fps`, or choose with `clip`",
                MOST_PIXELS / 1_000_000
            );
            return Err(Error::new(ErrorCode::LimitExceeded, cause));
        }
        Ok(side)
    }

    fn frame_count(&self, plan: &Plan) -> usize {
        match self.kind {
            Kind::Sheet => sheet::column_count(plan) * plan.timeline.clips.len(),
            Kind::Animation => animation::frame_count(plan),
        }
    }
}

/// The largest of `sides`, in steps of 16, at which `count` frames have no more than `pixels`.
fn default_side(count: usize, pixels: usize, sides: RangeInclusive<usize>) -> usize {
    ((pixels / count).isqrt() / 16 * 16).clamp(*sides.start(), *sides.end())
}

impl Exporter for Picture {
    fn needs(&self) -> Needs {
        Needs { face_colors: self.face_colors, ..Needs::default() }
    }

    fn packaging(&self) -> Packaging {
        match self.kind {
            Kind::Sheet => Packaging::File { suffix: "_baked.png", media_type: "image/png" },
            Kind::Animation => Packaging::File { suffix: "_baked.gif", media_type: "image/gif" },
        }
    }

    fn scale(&self, plan: &Plan) -> Result<f64> {
        self.scale.resolve(plan)
    }

    fn outline<'a>(&'a self, plan: &Plan, job: &'a ExportJob) -> Result<Outline<'a>> {
        if plan.mesh.faces.is_empty() {
            return Err(Error::new(
                ErrorCode::DoesNotFit,
                "a picture needs faces, and there are none; use `format` json",
            ));
        }
        let count = self.frame_count(plan);
        let side = self.side(count)?;
        let size = ((count * side.pow(2)) as f64 * BYTES_PER_PIXEL) as u64;
        Ok(Outline::new(size, move |baked| {
            let shot = Shot { scale: self.scale(&baked.plan)?, view: self.view, side };
            fit::check_integers(baked, shot.scale, i32::BITS, false, job.budget)?;
            let picture = match self.kind {
                Kind::Sheet => sheet::draw(baked, shot, job.budget)?,
                Kind::Animation => animation::draw(baked, shot, job.budget)?,
            };
            Ok(vec![ExportFile::new(job.stem, picture)])
        }))
    }
}
