//! A checked, flat model. From here on every index is in range and every number is finite.

mod choice;
mod clip;
mod color;
mod geometry;
mod hierarchy;
mod influences;
mod morphs;
mod names;
mod normals;
mod part;
mod pattern;
mod skin;

use std::collections::BTreeMap;

pub use choice::Choice;
pub use clip::{Clip, Track};
pub use color::{Colors, from_srgb_byte, to_srgb_byte};
pub use geometry::{Geometry, Morphable};
pub use hierarchy::{Hierarchy, Trs, unit_rotation};
pub use influences::Influences;
pub use morphs::Morphs;
pub use names::Names;
pub use part::Part;
pub use pattern::Catalog;
pub use skin::Skin;

use crate::budget::Reservation;
use crate::gltf::Document;
use crate::warning::Warnings;
use crate::{Budget, Error, Result, Source, Warning, WarningCode, parallel};

/// The data to read beside positions, faces and vertex colours.
#[derive(Clone, Copy)]
pub struct Detail {
    pub normals: bool,
    pub uvs: bool,
    pub face_colors: bool,
    /// Without this, textures are checked as far as their headers, and count as white.
    pub texels: bool,
}

pub struct Model {
    pub hierarchy: Hierarchy,
    pub scene_names: Vec<String>,
    pub scene: Option<usize>,
    /// The names of all the file's clips, chosen or not.
    pub clip_names: Vec<String>,
    /// The primitives that the parts use, each once.
    pub geometries: Vec<Geometry>,
    /// One for each geometry.
    pub colors: Vec<Colors>,
    pub parts: Vec<Part>,
    /// The skins that the parts use, by their index in the file; with no parts, the first skin.
    pub skins: BTreeMap<usize, Skin>,
    /// The joints of every skin in the file.
    pub skeletons: Vec<Vec<usize>>,
    pub clips: Vec<Clip>,
    pub warnings: Vec<Warning>,
    _memory: Reservation,
}

impl Model {
    pub fn load(source: &Source, choice: &Choice, detail: Detail, budget: &Budget) -> Result<Self> {
        let document = Document::open(source, budget)?;
        let root = &document.root;
        if root.meshes.is_empty() && root.skins.is_empty() && root.animations.is_empty() {
            return Err(Error::broken("it has no mesh, skin or clip, so there is nothing to bake"));
        }
        let hierarchy = Hierarchy::read(&document)?;
        let names = Names::read(&document);
        let scene_names = names.scenes.into_names();
        let clip_names = names.clips.into_names();
        let scene = choice.scene(&document, &scene_names)?;
        let (nodes, chosen_clips) =
            (choice.mesh_nodes(&document, &hierarchy, &names.nodes, scene)?, choice.clips(&clip_names, budget)?);

        let (mut warnings, mut clip_warnings) = (Warnings::default(), Warnings::default());
        if let Some(version) = root.later_version() {
            warnings.add(
                WarningCode::LaterVersion,
                format_args!("asset.minVersion: it needs glTF {version}, and is baked as 2.0"),
            );
        }
        let mut memory = budget.reservation();
        let read_meshes = || {
            let (parts, primitives) = part::list(&document, &nodes, &mut warnings, &mut memory)?;
            let geometries = geometry::read_all(&document, &primitives, detail, &mut warnings)?;
            let colors = color::paint(&document, &geometries, detail, &mut warnings, &mut memory)?;
            Ok::<_, Error>((parts, geometries, colors))
        };
        let read_clips = || clip::read_all(&document, &hierarchy, &chosen_clips, &clip_names, &mut clip_warnings);
        let (meshes, clips) = parallel::join(read_meshes, read_clips);
        let ((parts, geometries, colors), clips) = (meshes?, clips?);

        let skins = skin::read_used(&document, &parts, &geometries)?;
        let skeletons = root
            .skins
            .iter()
            .map(|skin| skin.joints.iter().copied().filter(|&node| node < root.nodes.len()).collect())
            .collect();
        let warnings = [warnings.finish(), clip_warnings.finish()].concat();
        Ok(Self {
            hierarchy,
            scene_names,
            scene,
            clip_names,
            geometries,
            colors,
            parts,
            skins,
            skeletons,
            clips,
            warnings,
            _memory: memory,
        })
    }
}
