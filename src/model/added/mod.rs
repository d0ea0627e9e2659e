//! Clips from other files, made to move the model's nodes.
//!
//! Each file's bones are matched with the model's. On the same rig its channels are used as they are, and on another
//! they are retargeted.

mod keys;
mod matching;
mod morphs;
mod report;
mod retarget;
mod rig;
mod roles;
mod same_rig;

use foldhash::HashSet;

pub use report::{BoneMatch, ClipFileInfo, MatchedBy};

use super::clip::{self, Clip};
use super::{Catalog, Hierarchy, Names, flaws};
use crate::gltf::{Document, Property};
use crate::names::DistinctNames;
use crate::text::{nearest, quoted_list};
use crate::warning::Warnings;
use crate::{Budget, Error, ErrorCode, Result, Source, WarningCode, parallel};
use matching::{BoneMap, Matching};
use rig::Rig;

/// The files whose clips are added to a model.
pub struct ClipFiles<'a> {
    files: Vec<ClipFile<'a>>,
    /// The names of the model's own clips, and then of the added ones.
    pub names: Vec<String>,
}

struct ClipFile<'a> {
    source: &'a Source,
    document: Document<'a>,
    /// The index of the file's first clip among all clips.
    first_clip: usize,
}

/// The clips that were read from one file, with its report and its warnings.
struct Added {
    clips: Vec<Clip>,
    info: ClipFileInfo,
    warnings: Vec<crate::Warning>,
}

impl<'a> ClipFiles<'a> {
    /// Opens the source's files of clips, and names their clips. `own` are the names of the model's own clips.
    pub fn open(source: &'a Source, own: &Catalog, budget: &'a Budget) -> Result<Self> {
        let mut names = own.names().to_vec();
        let mut distinct = DistinctNames::new(str::to_owned, &names);
        let mut files = Vec::new();
        for source in source.clip_sources() {
            let document = Document::open(source, budget).map_err(|error| error.in_file(source.name()))?;
            let first_clip = names.len();
            let is_filled: Vec<_> = document.root.animations.iter().map(|clip| !clip.channels.is_empty()).collect();
            let has_lone_clip = is_filled.iter().filter(|&&is_filled| is_filled).count() == 1;
            for (name, is_filled) in Names::read(&document).clips.names().iter().zip(is_filled) {
                // Exporters give every lone clip the same name, and some leave an empty one beside it.
                names.push(distinct.take(if has_lone_clip && is_filled { source.stem() } else { name }));
            }
            files.push(ClipFile { source, document, first_clip });
        }
        if !files.is_empty() && names.len() == own.len() {
            let files = quoted_list(files.iter().map(|file| file.source.name()));
            return Err(Error::new(ErrorCode::WrongFiles, format_args!("`clips_from` has no clip in {files}")));
        }
        Ok(Self { files, names })
    }

    /// Reads the `selected` clips that are in these files, and reports how each file was matched.
    pub fn read(
        &self,
        model: Target,
        selected: &[usize],
        bone_map: &[String],
        warnings: &mut Warnings,
    ) -> Result<(Vec<Clip>, Vec<ClipFileInfo>)> {
        if self.files.is_empty() && bone_map.is_empty() {
            return Ok(Default::default());
        }
        let documents = self.files.iter().map(|file| &file.document);
        let bone_map = BoneMap::new(bone_map, model.node_names, documents, model.document.budget)?;
        let rig = Rig::read(model.document, model.hierarchy, model.node_names)?;
        let selected: HashSet<_> = selected.iter().copied().collect();
        let added = parallel::try_map(&self.files, |file| {
            self.read_file(file, &rig, &selected, &bone_map).map_err(|error| error.in_file(file.source.name()))
        })?;

        let mut clips = Vec::new();
        let mut infos = Vec::new();
        for (file, added) in self.files.iter().zip(added) {
            let name = file.source.file_name();
            for warning in added.warnings {
                warnings.add(warning.kind, format_args!("{name}: {}", warning.message));
            }
            if added.clips.is_empty() {
                continue;
            }
            if !added.info.unmatched.is_empty() {
                let bones = quoted_list(added.info.unmatched.iter().map(String::as_str));
                let message = format!("{name} moves bones that the model lacks: {bones}; `bone_map` can match them");
                warnings.add_once(WarningCode::UnmatchedBones, message);
            }
            clips.extend(added.clips);
            infos.push(added.info);
        }
        Ok((clips, infos))
    }

    fn read_file(&self, file: &ClipFile, model: &Rig, selected: &HashSet<usize>, bone_map: &BoneMap) -> Result<Added> {
        let ClipFile { document, first_clip, .. } = file;
        let hierarchy = Hierarchy::read(document)?;
        let names = Names::read(document).nodes;
        let rig = Rig::read(document, &hierarchy, &names)?;
        let matching = Matching::new(&rig, model, bone_map);

        let mut warnings = Warnings::default();
        let mut originals = Vec::new();
        for index in (0..document.root.animations.len()).filter(|index| selected.contains(&(first_clip + index))) {
            let original = clip::read(document, index, None, &mut warnings)?;
            judge_flaws(&original, &matching, &mut warnings)?;
            if original.tracks.is_empty() {
                flaws::warn_of_empty_clip(index, &self.names[first_clip + index], &mut warnings);
            } else {
                originals.push(original);
            }
        }
        let is_same_rig = same_rig::is_same(&matching, &originals);
        let mut clips = Vec::new();
        for original in &originals {
            let index = first_clip + original.index;
            let clip = convert(original, index, &matching, is_same_rig)?;
            if clip.tracks.is_empty() {
                return Err(moves_nothing(&self.names[index], original, &matching));
            }
            clips.push(clip);
        }
        let clip_names = clips.iter().map(|clip| self.names[clip.index].clone()).collect();
        let info = ClipFileInfo::new(file.source.file_name(), clip_names, !is_same_rig, &matching, &originals);
        Ok(Added { clips, info, warnings: warnings.finish() })
    }
}

/// The model that gets the clips.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub document: &'a Document<'a>,
    pub hierarchy: &'a Hierarchy,
    pub node_names: &'a Catalog,
}

/// Refuses a flaw in a node or a channel that drives the model, and warns of the clip's other flaws.
fn judge_flaws(original: &Clip, matching: &Matching, warnings: &mut Warnings) -> Result<()> {
    let is_matched = |node: Option<usize>| node.is_some_and(|node| matching.target_of(node).is_some());
    if let Some(flaw) = matching.source.hierarchy.flaws.iter().chain(&original.flaws).find(|flaw| is_matched(flaw.node))
    {
        return Err(flaw.error.clone());
    }
    for flaw in &original.flaws {
        warnings.add(WarningCode::ChannelSkipped, format_args!("{}; it moves no vertex, and is skipped", flaw.error));
    }
    Ok(())
}

fn convert(original: &Clip, index: usize, matching: &Matching, is_same_rig: bool) -> Result<Clip> {
    let mut clip = Clip::empty(index, matching.source.document.budget);
    if is_same_rig {
        same_rig::add_tracks(original, matching, &mut clip)?;
    } else if original.tracks.iter().any(|track| track.moves_its_node() && matching.target_of(track.node).is_some()) {
        retarget::add_tracks(original, matching, &mut clip)?;
    }
    morphs::add_tracks(original, matching, &mut clip)?;
    if !clip.tracks.is_empty() {
        keys::keep_duration(original, &mut clip);
    }
    Ok(clip)
}

fn moves_nothing(name: &str, original: &Clip, matching: &Matching) -> Error {
    let refusal = Error::new(ErrorCode::NoMatch, format_args!("the clip {name:?} moves nothing of the model"));
    let rotated = original.tracks.iter().find(|track| track.property == Property::Rotation);
    let Some(track) = rotated.or(original.tracks.first()) else { return refusal };
    let bone = matching.source.names.name(track.node);
    let nearest = quoted_list(nearest(bone, matching.target.names.names().iter().map(String::as_str), 5));
    refusal.with_hint(format_args!("for its {bone:?}, the nearest names are {nearest}; match them with `bone_map`"))
}
