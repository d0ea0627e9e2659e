//! Bakes a model.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::bake::{ALL_AXES, Attribute, Oven, Plan};
use crate::export::Export;
use crate::warning::refuse_if_strict;
use crate::{BakeOptions, Budget, Error, Prepared, Result, Source, Warning};

/// Bakes the model at `input` to `output`, which appears whole or not at all. Returns the warnings.
///
/// It refuses to replace an input, or a file of another known kind, such as a model or an image.
///
/// ```
/// use framekiln::{BakeOptions, bake_file};
///
/// let folder = tempfile::tempdir()?;
/// let options = BakeOptions { fps: 30.0, ..BakeOptions::default() };
/// let warnings = bake_file("samples/ember.glb", folder.path().join("ember.json"), &options)?;
/// assert!(warnings.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn bake_file(input: impl AsRef<Path>, output: impl AsRef<Path>, options: &BakeOptions) -> Result<Vec<Warning>> {
    let budget = Budget::default();
    let source = Source::from_path(input.as_ref(), None, &budget)?;
    let prepared = Bake::new(&source, options, &budget)?.into_prepared();
    super::Inputs::of(&source).refuse_as_outputs(&prepared.paths(output.as_ref()))?;
    prepared.check_replacing(output.as_ref()).map_err(|conflict| conflict.into_error("remove it first"))?;
    prepared.save(output.as_ref())?;
    Ok(prepared.warnings().to_vec())
}

/// A model that has been loaded and checked. Its frames are made when they are asked for.
///
/// ```
/// use framekiln::{Bake, BakeOptions, Budget, Source};
///
/// let budget = Budget::default();
/// let source = Source::from_bytes("ember.glb", std::fs::read("samples/ember.glb")?, &budget)?;
/// let options = BakeOptions { clip: vec!["Walk".into()], ..BakeOptions::default() };
/// let bake = Bake::new(&source, &options, &budget)?;
///
/// for frame in bake.frames() {
///     assert_eq!(frame.positions.len(), bake.colors().len());
/// }
/// let mut json = Vec::new();
/// bake.into_prepared().write(&mut json)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bake {
    plan: Arc<Plan>,
    export: Export,
}

/// The vertices at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// In output units.
    pub positions: Vec<[i32; 3]>,
    /// Of length 127. Empty without the option `normals`.
    pub normals: Vec<[i32; 3]>,
    /// What `root_motion` took out of the positions.
    pub root_motion: [i32; 3],
}

impl Bake {
    /// Does everything that can be refused.
    pub fn new(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        options.check()?;
        let prepare = || {
            let mut plan = Plan::new(source, options, true, budget)?;
            refuse_if_strict(options.strict, &plan.model.warnings)?;
            let export = Export::new(&plan, source.stem(), budget)?;
            let remedy = "lower `fps`, choose with `clip` or `node`, set `legacy` or `skin` to false, use `weld` or `format` raw";
            budget.check_output(export.expected_size(), remedy)?;
            plan.survey(budget)?;
            Ok(Self { plan: Arc::new(plan), export })
        };
        prepare().map_err(|error: Error| error.in_file(source.name()))
    }

    /// Each clip's name and frames. A model without clips has one frame, the rest pose.
    pub fn clips(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.plan
            .timeline
            .spans
            .iter()
            .filter(|span| span.clip.is_some())
            .map(|span| (span.name.as_str(), span.frames.clone()))
    }

    /// Every frame in order, one at a time.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame> {
        let mut oven = Oven::new(&self.plan);
        (0..self.plan.timeline.frame_count()).map(move |index| frame(&mut oven, index))
    }

    /// Any one frame, or `None` past the last.
    pub fn frame(&self, index: usize) -> Option<Frame> {
        (index < self.plan.timeline.frame_count()).then(|| frame(&mut Oven::new(&self.plan), index))
    }

    /// Each triangle's vertices, anticlockwise from the front.
    pub fn faces(&self) -> &[[u32; 3]] {
        &self.plan.mesh.faces
    }

    /// Each vertex's red, green and blue.
    pub fn colors(&self) -> &[[u8; 3]] {
        &self.plan.mesh.colors
    }

    /// Output units per glTF unit: the document's `qscale`.
    pub fn scale(&self) -> f32 {
        self.plan.scale as f32
    }

    /// What was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        &self.plan.model.warnings
    }

    /// The output in the options' format, ready to be written.
    pub fn into_prepared(self) -> Prepared {
        self.export.into_prepared(&self.plan)
    }
}

fn frame(oven: &mut Oven, index: usize) -> Frame {
    let with_normals = oven.plan().options.normals;
    let mut vectors = |attribute| {
        let integers = oven.integers(attribute, index, ALL_AXES);
        integers.slots.iter().map(|&slot| [0, 1, 2].map(|axis| integers.values.axis(axis)[slot as usize])).collect()
    };
    Frame {
        positions: vectors(Attribute::Position),
        normals: if with_normals { vectors(Attribute::Normal) } else { Vec::new() },
        root_motion: oven.travel(index).to_array().map(|value| value.round_ties_even() as i32),
    }
}
