//! What [`inspect`](crate::inspect) reports of a file, without converting it.

mod animation;
mod archive;
mod caveats;
mod j3d_model;
mod model;

use serde::Serialize;

pub use crate::model::added::{BoneMatch, ClipFileInfo, MatchedBy};
pub use animation::{AnimationInfo, BtkInfo, J3dAnimationInfo, RecordInfo};
pub use archive::{ArchiveInfo, MemberInfo};
pub use j3d_model::{J3dModelInfo, MaterialInfo, TextureInfo};
pub(crate) use model::describe_model;
pub use model::{ClipInfo, JointInfo, ModelInfo, NodeInfo};

use crate::output::OutputFile;
use crate::warning::refuse_if_strict;
use crate::{BakeOptions, Budget, Error, Kind, Prepared, Result, Source, Warning};

/// What a file holds.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum Inspection {
    /// A glTF model.
    Model(ModelInfo),
    /// A BTK or its JSON.
    Btk(BtkInfo),
    /// A J3D animation of another type, or its JSON.
    Animation(J3dAnimationInfo),
    /// A BMD, BDL or BMT.
    J3dModel(J3dModelInfo),
    /// A RARC archive.
    Archive(ArchiveInfo),
}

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
        Kind::Rarc => archive::describe(source, budget).map(Inspection::Archive),
        Kind::J3dModel => j3d_model::describe(source, budget).map(Inspection::J3dModel),
        _ => animation::describe(source, budget),
    }
}

impl Inspection {
    /// The description as a JSON file.
    pub fn into_prepared(self) -> Prepared {
        // These types have only text for keys, so they always serialize.
        let json = serde_json::to_string_pretty(&self).unwrap_or_default() + "\n";
        let file = OutputFile::in_memory(format!("{}.info.json", self.name()), json);
        Prepared::file(file, "application/json", String::new(), self.warnings().to_vec())
    }

    fn name(&self) -> &str {
        match self {
            Self::Model(info) => &info.name,
            Self::Btk(info) => &info.name,
            Self::Animation(info) => &info.name,
            Self::J3dModel(info) => &info.name,
            Self::Archive(info) => &info.name,
        }
    }

    /// What was not checked. Unlike a warning, a note is no refusal under `strict`.
    pub fn notes(&self) -> &[String] {
        match self {
            Self::Btk(info) => &info.notes,
            Self::Animation(info) => &info.notes,
            Self::Archive(info) => &info.notes,
            Self::Model(_) | Self::J3dModel(_) => &[],
        }
    }

    /// What converting the file would warn of.
    pub fn warnings(&self) -> &[Warning] {
        match self {
            Self::Model(info) => &info.warnings,
            Self::Btk(info) => &info.warnings,
            Self::Animation(info) => &info.warnings,
            Self::J3dModel(_) => &[],
            Self::Archive(info) => &info.warnings,
        }
    }
}
