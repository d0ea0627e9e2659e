//! Describes a file without converting it.

mod j3d;
mod model;

pub(super) use model::describe_model;

use super::inspection::Inspection;
use crate::warning::refuse_if_strict;
use crate::{BakeOptions, Budget, Error, Kind, Result, Source};

/// Describes a model as `options` would bake it, or a J3D animation, a J3D model or an archive.
///
/// It evaluates no frame and decodes no texture, unless `max_faces` is given.
///
/// ```
/// use framekiln::{BakeOptions, Budget, Inspection, Source, inspect};
///
/// let budget = Budget::default();
/// let source = Source::from_path("samples/ember.glb".as_ref(), None, &budget)?;
/// let Inspection::Model(model) = inspect(&source, &BakeOptions::default(), &budget)? else { panic!() };
/// assert!(model.clips.iter().any(|clip| clip.name == "Walk" && clip.loops));
/// # Ok::<(), framekiln::Error>(())
/// ```
pub fn inspect(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Inspection> {
    options.check()?;
    let inspection = describe(source, options, budget).and_then(|inspection| {
        refuse_if_strict(options.strict, inspection.warnings())?;
        Ok(inspection)
    });
    inspection.map_err(|error| super::btk::in_source(error, source))
}

fn describe(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<Inspection> {
    let kind = source.unpacked_kind();
    let takes_a_model = kind.animation_type().is_some() || kind.is_compressed() || kind == Kind::Rarc;
    if source.j3d_model().is_some() && !takes_a_model {
        return Err(Error::in_option("model", "goes with a J3D animation or an archive"));
    }
    if kind.is_model() || kind == Kind::Json {
        return describe_model(source, options, budget).map(Inspection::Model);
    }
    if !takes_a_model && kind != Kind::J3dModel {
        return Err(kind.refuse("a model, a J3D animation or an archive"));
    }
    if *options != (BakeOptions { strict: options.strict, ..BakeOptions::default() }) {
        return Err(Error::option(format_args!(
            "of the options, only `strict` goes with {kind}; the others describe a bake"
        )));
    }
    match kind {
        Kind::Rarc => j3d::describe_archive(source, budget).map(Inspection::Archive),
        Kind::J3dModel => j3d::describe_model(source, budget).map(Inspection::J3dModel),
        _ => j3d::describe_animation(source, budget),
    }
}
