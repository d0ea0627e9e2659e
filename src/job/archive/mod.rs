//! The jobs on RARC archives, and what they share.

mod change;
mod check;
mod matching;
mod pack;
mod unpack;

pub use matching::member_for_loose_file;
pub use pack::{PackOptions, pack};
pub use unpack::{UnpackOptions, unpack};

use crate::j3d::rarc::{Member, Rarc};
use crate::output::FileNames;
use crate::{AnimationType, Budget, Error, ErrorCode, Kind, Result, Source, Warning, WarningCode, compression};

/// Reads a source that must be an archive, compressed or not.
pub fn open(source: &Source, budget: &Budget) -> Result<Rarc> {
    if !source.clip_sources().is_empty() {
        return Err(Error::in_option("clips_from", "goes with a model that is baked, and not with an archive"));
    }
    match source.unpacked_kind() {
        Kind::Rarc | Kind::Yaz0 | Kind::Yay0 => Rarc::read(&compression::unpack(source.bytes(), budget)?, budget),
        other => Err(other.refuse("a RARC archive")),
    }
}

/// A member's type of animation, by its content, compressed or not. A member named `.bck` may be a mere placeholder.
pub fn animation_type(bytes: &[u8]) -> Option<AnimationType> {
    Kind::by_unpacked_signature(bytes)?.binary_animation_type()
}

/// The kind of a J3D file or an archive, compressed or not.
fn j3d_kind(bytes: &[u8]) -> Option<Kind> {
    Kind::by_unpacked_signature(bytes).filter(|kind| kind.is_j3d_or_archive())
}

/// Where `unpack` puts a member, and so where `pack` looks for it first.
pub struct UnpackedPaths {
    /// The path for the member's bytes as they are.
    pub stored: String,
    /// The path for the member's JSON, if it is an animation.
    pub json: Option<String>,
}

/// The paths at which the members are unpacked. They stay inside the output folder, and are distinct on every system.
pub fn unpacked_paths(archive: &Rarc) -> Vec<UnpackedPaths> {
    let mut names_by_folder: Vec<FileNames> = archive.folders.iter().map(|_| FileNames::default()).collect();
    let mut folder_paths: Vec<String> = Vec::new();
    for folder in &archive.folders {
        folder_paths.push(match folder.parent {
            Some(parent) => format!("{}{}/", folder_paths[parent], names_by_folder[parent].stem_for(&folder.name)),
            None => String::new(),
        });
    }
    let paths_of = |member: &Member| {
        let names = &mut names_by_folder[member.folder];
        let folder = &folder_paths[member.folder];
        let stored = names.stem_for(&member.name);
        let json = animation_type(&member.bytes).map(|_| names.distinct(&format!("{stored}.json")));
        UnpackedPaths { stored: format!("{folder}{stored}"), json: json.map(|name| format!("{folder}{name}")) }
    };
    archive.members.iter().map(paths_of).collect()
}

/// Turns the error of a broken member into a warning. Any other error, such as a limit, ends the job.
pub fn warning_for_broken(error: Error) -> Result<Warning> {
    match error.code() {
        ErrorCode::BrokenFile => Ok(Warning::new(WarningCode::BrokenMember, error)),
        _ => Err(error),
    }
}

/// The warning for a member that is an archive itself. `None` for any other member.
pub fn warning_for_nested(member: &Member) -> Option<Warning> {
    let message = "it is an archive itself, and is not opened; take it out with `all`, and unpack it";
    let is_archive = Kind::by_unpacked_signature(&member.bytes) == Some(Kind::Rarc);
    is_archive.then(|| Warning::new(WarningCode::NestedArchive, message))
}
