//! Reads a model. Its meshes and its clips are read apart, so that the two can be done side by side.

use super::{Clip, Geometry, Hierarchy, Images, Model, Names, OptionalAttributes, Part, Selection};
use super::{clip, geometry, part, skin};
use crate::budget::Reservation;
use crate::gltf::Document;
use crate::warning::Warnings;
use crate::{Budget, Error, Result, Source, WarningCode};

/// A parsed file, and what is selected of it.
pub struct Loader<'a> {
    document: Document<'a>,
    hierarchy: Hierarchy,
    names: Names,
    scene: Option<usize>,
    mesh_nodes: Vec<usize>,
    clips: Vec<usize>,
}

pub struct Meshes {
    pub geometries: Vec<Geometry>,
    parts: Vec<Part>,
    memory: Reservation,
}

impl<'a> Loader<'a> {
    pub fn open(source: &'a Source, selection: &Selection, budget: &'a Budget) -> Result<Self> {
        let document = Document::open(source, budget)?;
        let root = &document.root;
        if root.meshes.is_empty() && root.skins.is_empty() && root.animations.is_empty() {
            return Err(Error::broken("it has no mesh, skin or clip, so there is nothing to bake"));
        }
        let hierarchy = Hierarchy::read(&document)?;
        let names = Names::read(&document);
        let scene = selection.scene(&document, &names.scenes)?;
        let mesh_nodes = selection.mesh_nodes(&document, &hierarchy, &names.nodes, scene)?;
        let clips = selection.clips(&names.clips, budget)?;
        Ok(Self { document, hierarchy, names, scene, mesh_nodes, clips })
    }

    pub fn meshes(&self, attributes: OptionalAttributes, warnings: &mut Warnings) -> Result<Meshes> {
        if let Some(version) = self.document.root.later_version() {
            let message = format_args!("asset.minVersion: it needs glTF {version}, and is baked as 2.0");
            warnings.add(WarningCode::LaterVersion, message);
        }
        let mut memory = self.document.budget.reservation();
        let (parts, primitives) = part::list(&self.document, &self.mesh_nodes, warnings, &mut memory)?;
        let geometries = geometry::read_all(&self.document, &primitives, attributes, warnings)?;
        Ok(Meshes { geometries, parts, memory })
    }

    /// The images of the meshes' materials, still encoded.
    pub fn images(&self, meshes: &Meshes) -> Result<Images> {
        Images::read(&self.document, meshes.geometries.iter().filter_map(Geometry::texture))
    }

    pub fn clips(&self, warnings: &mut Warnings) -> Result<Vec<Clip>> {
        clip::read_all(&self.document, &self.hierarchy, &self.clips, &self.names.clips, warnings)
    }

    pub fn finish(self, meshes: Meshes, clips: Vec<Clip>) -> Result<Model> {
        let Meshes { geometries, parts, memory } = meshes;
        Ok(Model {
            skins: skin::read_used(&self.document, &parts, &geometries)?,
            skeletons: skin::all_joints(&self.document),
            hierarchy: self.hierarchy,
            names: self.names,
            scene: self.scene,
            geometries,
            parts,
            clips,
            _memory: memory,
        })
    }
}
