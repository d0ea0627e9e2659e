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

/// An open glTF whose meshes have been read, and whose clips and skins have not.
pub struct Loader<'a> {
    pub geometries: Arc<[Geometry]>,
    document: Document<'a>,
    selection: &'a Selection,
    hierarchy: Hierarchy,
    names: Names,
    scene: Option<usize>,
    clip_files: ClipFiles<'a>,
    clips: Vec<usize>,
    materials: MaterialSet,
    parts: Vec<Part>,
    memory: Reservation,
}

impl<'a> Loader<'a> {
    /// Applies the selection, and reads the meshes.
    pub fn new(
        document: Document<'a>,
        selection: &'a Selection,
        attributes: OptionalAttributes,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let Document { source, budget, .. } = document;
        let hierarchy = Hierarchy::read(&document)?;
        let mut names = Names::read(&document);
        let clip_files = ClipFiles::open(source, &names.clips, budget)?;
        names.clips = Catalog::new("clip", clip_files.names.clone());
        let scene = selection.scene(&document, &names.scenes)?;
        let mesh_nodes = selection.mesh_nodes(&document, &hierarchy, &names.nodes, scene)?;
        let clips = selection.clips(&names.clips, budget)?;
        warn_of_extensions(&document, warnings);

        let mut memory = budget.reservation();
        let (parts, primitives) = part::list(&document, &mesh_nodes, warnings, &mut memory)?;
        let geometries: Arc<[_]> = geometry::read_all(&document, &primitives, attributes, warnings)?.into();
        let material_indices = geometries.iter().filter_map(|geometry| geometry.material_index);
        let materials = document.material_set(material_indices.filter(|_| attributes.materials))?;
        Ok(Self {
            geometries,
            document,
            selection,
            hierarchy,
            names,
            scene,
            clip_files,
            clips,
            materials,
            parts,
            memory,
        })
    }

    /// The images of the meshes' materials, still encoded.
    pub fn images(&self) -> Result<Images> {
        let mut images = Images::default();
        for mapped in self.geometries.iter().flat_map(Geometry::textures) {
            images.add_first_usable(&self.document, &mapped.texture.images)?;
        }
        Ok(images)
    }

    /// Reads the selected clips, in the order that they were selected in, and reports on the files of added clips.
    fn clips(&self, warnings: &mut Warnings) -> Result<(Vec<Clip>, Vec<ClipFileInfo>)> {
        let Self { document, hierarchy, .. } = self;
        let own = self.clips.iter().filter(|&&index| index < document.root.animations.len());
        let mut clips =
            own.map(|&index| clip::read(document, index, Some(hierarchy), warnings)).collect::<Result<Vec<_>>>()?;
        let model = Target { document, hierarchy, node_names: &self.names.nodes };
        let (added, files) = self.clip_files.read(model, &self.clips, &self.selection.bone_map, warnings)?;
        clips.extend(added);
        let places: HashMap<_, _> = self.clips.iter().enumerate().map(|(place, &index)| (index, place)).collect();
        clips.sort_by_key(|clip| places[&clip.index]);
        Ok((clips, files))
    }

    /// Reads the clips and the skins.
    pub fn finish(self, warnings: &mut Warnings) -> Result<Model> {
        let (clips, clip_files) = self.clips(warnings)?;
        let mut model = Model {
            grown_scales: grown::grown_scales(&self.document, &self.hierarchy, &clips)?,
            skins: skin::read_used(&self.document, &self.parts, &self.geometries)?,
            skeletons: skin::all_joints(&self.document),
            hierarchy: self.hierarchy,
            names: self.names,
            scene: self.scene,
            geometries: self.geometries,
            materials: self.materials,
            parts: self.parts,
            clips,
            clip_files,
            _memory: self.memory,
        };
        flaws::judge(&mut model, warnings)?;
        Ok(model)
    }
}

fn warn_of_extensions(document: &Document, warnings: &mut Warnings) {
    let root = &document.root;
    if let Some(version) = root.later_version() {
        let message = format_args!("asset.minVersion: it needs glTF {version}, and is baked as 2.0");
        warnings.add(WarningCode::LaterVersion, message);
    }
    for node in (0..root.nodes.len()).filter(|&node| root.nodes[node].has_constraint()) {
        warnings.add_once(WarningCode::NodeConstraints, format_args!("nodes[{node}]: its VRM constraint is not baked"));
    }
    if document.has_spring_bones() {
        warnings.add(WarningCode::SpringBones, "the VRM's spring bones are not simulated, so they stay stiff");
    }
}

#[cfg(test)]
mod tests;
