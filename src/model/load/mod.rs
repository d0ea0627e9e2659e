//! Reads a model. Its meshes come first, so that their textures can be decoded while the rest is read.

use std::sync::Arc;

use foldhash::HashMap;

use super::added::{ClipFileInfo, ClipFiles, Target};
use super::{Catalog, Clip, Geometry, Hierarchy, Model, Names, OptionalAttributes, Part, Selection};
use super::{clip, flaws, geometry, grown, part, skin};
use crate::budget::Reservation;
use crate::gltf::{Document, Images, MaterialSet};
use crate::warning::Warnings;
use crate::{Result, WarningCode};

/// An open glTF, and what is selected of it.
pub struct Loader<'a> {
    document: Document<'a>,
    hierarchy: Hierarchy,
    names: Names,
    scene: Option<usize>,
    mesh_nodes: Vec<usize>,
    clip_files: ClipFiles<'a>,
    clips: Vec<usize>,
    bone_map: Vec<String>,
}

struct Clips {
    clips: Vec<Clip>,
    files: Vec<ClipFileInfo>,
}

pub struct Meshes {
    pub geometries: Arc<[Geometry]>,
    materials: MaterialSet,
    parts: Vec<Part>,
    memory: Reservation,
}

impl<'a> Loader<'a> {
    pub fn new(document: Document<'a>, selection: &Selection) -> Result<Self> {
        let Document { source, budget, .. } = document;
        let hierarchy = Hierarchy::read(&document)?;
        let mut names = Names::read(&document);
        let clip_files = ClipFiles::open(source, &names.clips, budget)?;
        names.clips = Catalog::new("clip", clip_files.names.clone());
        let scene = selection.scene(&document, &names.scenes)?;
        let mesh_nodes = selection.mesh_nodes(&document, &hierarchy, &names.nodes, scene)?;
        let clips = selection.clips(&names.clips, budget)?;
        Ok(Self {
            document,
            hierarchy,
            names,
            scene,
            mesh_nodes,
            clip_files,
            clips,
            bone_map: selection.bone_map.clone(),
        })
    }

    pub fn meshes(&self, attributes: OptionalAttributes, warnings: &mut Warnings) -> Result<Meshes> {
        self.warn_of_extensions(warnings);
        let mut memory = self.document.budget.reservation();
        let (parts, primitives) = part::list(&self.document, &self.mesh_nodes, warnings, &mut memory)?;
        let geometries = geometry::read_all(&self.document, &primitives, attributes, warnings)?;
        let material_indices = geometries.iter().filter_map(|geometry| geometry.material_index);
        let materials = self.document.material_set(material_indices.filter(|_| attributes.materials))?;
        Ok(Meshes { geometries: geometries.into(), materials, parts, memory })
    }

    fn warn_of_extensions(&self, warnings: &mut Warnings) {
        let root = &self.document.root;
        if let Some(version) = root.later_version() {
            let message = format_args!("asset.minVersion: it needs glTF {version}, and is baked as 2.0");
            warnings.add(WarningCode::LaterVersion, message);
        }
        for node in (0..root.nodes.len()).filter(|&node| root.nodes[node].has_constraint()) {
            warnings
                .add_once(WarningCode::NodeConstraints, format_args!("nodes[{node}]: its VRM constraint is not baked"));
        }
        if self.document.has_spring_bones() {
            warnings.add(WarningCode::SpringBones, "the VRM's spring bones are not simulated, so they stay stiff");
        }
    }

    /// The images of the meshes' materials, still encoded.
    pub fn images(&self, meshes: &Meshes) -> Result<Images> {
        let mut images = Images::default();
        for mapped in meshes.geometries.iter().flat_map(Geometry::textures) {
            images.add_first_usable(&self.document, &mapped.texture.images)?;
        }
        Ok(images)
    }

    /// Reads the selected clips, in the order that they were selected in.
    fn clips(&self, warnings: &mut Warnings) -> Result<Clips> {
        let Self { document, hierarchy, .. } = self;
        let own = self.clips.iter().filter(|&&index| index < document.root.animations.len());
        let mut clips =
            own.map(|&index| clip::read_own(document, hierarchy, index, warnings)).collect::<Result<Vec<_>>>()?;
        let model = Target { document, hierarchy, node_names: &self.names.nodes };
        let (added, files) = self.clip_files.read(model, &self.clips, &self.bone_map, warnings)?;
        clips.extend(added);
        let places: HashMap<_, _> = self.clips.iter().enumerate().map(|(place, &index)| (index, place)).collect();
        clips.sort_by_key(|clip| places[&clip.index]);
        Ok(Clips { clips, files })
    }

    /// Reads the clips and the skins.
    pub fn finish(self, meshes: Meshes, warnings: &mut Warnings) -> Result<Model> {
        let Clips { clips, files: clip_files } = self.clips(warnings)?;
        let Meshes { geometries, materials, parts, memory } = meshes;
        let mut model = Model {
            grown_scales: grown::grown_scales(&self.document, &self.hierarchy, &clips)?,
            skins: skin::read_used(&self.document, &parts, &geometries)?,
            skeletons: skin::all_joints(&self.document),
            hierarchy: self.hierarchy,
            names: self.names,
            scene: self.scene,
            geometries,
            materials,
            parts,
            clips,
            clip_files,
            _memory: memory,
        };
        flaws::judge(&mut model, warnings)?;
        Ok(model)
    }
}

#[cfg(test)]
mod tests;
