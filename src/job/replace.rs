//! Decides whether an output may replace the file that is at its path.
//!
//! An output may replace an empty file, or a file that framekiln wrote. [`MayReplace`] lists the exceptions.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use foldhash::HashSet;

use crate::input::Head;
use crate::j3d::btk;
use crate::j3d::rarc::Rarc;
use crate::output::old_file::{self, OldFile, OldZip};
use crate::output::{MayReplace, replaces_a_file};
use crate::{AnimationType, Budget, Error, ErrorCode, Kind, Prepared, Result, compression, export};

/// One output that is about to be saved.
pub struct Replacing<'a> {
    pub prepared: &'a Prepared,
    pub path: &'a Path,
    /// Whether the user gave `path` itself, and not only its folder.
    pub is_typed: bool,
    /// The end of a refusal's message, which tells the user how to replace the file anyway.
    pub remedy: &'a str,
    pub budget: &'a Budget,
}

/// A file that is not empty, and that no format knows as its own.
struct ForeignFile<'a> {
    path: &'a Path,
    is_gzipped: bool,
    /// The start of the file, or of its content if it is gzipped.
    head: Head,
}

impl Replacing<'_> {
    /// Refuses an output that would destroy an existing file.
    /// Returns the files that it replaces and that need a backup first.
    pub fn check(&self) -> Result<HashSet<PathBuf>> {
        let mut to_back_up = HashSet::default();
        for path in self.prepared.paths(self.path).into_iter().filter(|path| replaces_a_file(path)) {
            let foreign = match ForeignFile::at(&path) {
                Ok(Some(foreign)) => foreign,
                Ok(None) => continue,
                Err(error) => return Err(self.refuse(&path, &format!("cannot be read to tell its kind: {error}"))),
            };
            let is_typed = self.is_typed && path == self.path;
            let is_allowed = (is_typed && foreign.is_of_no_known_kind()) || self.is_exception(&foreign);
            if !is_allowed {
                return Err(self.refuse(&path, &format!("is {}", foreign.describe())));
            }
            if self.prepared.may_replace().keeps_backups() {
                to_back_up.insert(path);
            }
        }
        Ok(to_back_up)
    }

    fn is_exception(&self, old: &ForeignFile) -> bool {
        match self.prepared.may_replace() {
            MayReplace::OwnFiles => false,
            MayReplace::Animation(animation_type) => old.kind().binary_animation_type() == Some(*animation_type),
            MayReplace::AnimationJson => old.is_animation_json(),
            MayReplace::UnpackedFiles if old.path == self.path => self.is_unpacked_zip(old),
            MayReplace::UnpackedFiles => true,
            MayReplace::ArchiveWith(paths) => old.is_archive_with(paths, self.budget),
        }
    }

    /// Whether `old` is a zip with an animation's JSON in it, or with a file that `unpack` is about to write.
    fn is_unpacked_zip(&self, old: &ForeignFile) -> bool {
        let new_paths: HashSet<_> = self.prepared.file_names().collect();
        let is_unpacked = |path: &String| AnimationType::of_json_name(path).is_some() || new_paths.contains(&**path);
        old.kind() == Kind::Zip && OldZip::open(old.path).is_ok_and(|zip| zip.paths.iter().any(is_unpacked))
    }

    fn refuse(&self, path: &Path, finding: &str) -> Error {
        let cause = format!("this output exists and {finding}; choose another output, or {}", self.remedy);
        Error::new(ErrorCode::WrongFiles, cause).in_file(path.display())
    }
}

impl<'a> ForeignFile<'a> {
    /// Reads the start of the file at `path`. `None` if the file is empty, or if framekiln wrote it.
    fn at(path: &'a Path) -> io::Result<Option<Self>> {
        let head = Head::at(path)?;
        if head.bytes().trim_ascii().is_empty() || old_file::is_own_at(path, is_own)? {
            return Ok(None);
        }
        let file = Self { path, is_gzipped: false, head };
        Ok(match file.kind() {
            Kind::Zip if OldZip::open(path).is_ok_and(|zip| zip.is_own(is_own)) => None,
            Kind::GZIP if old_file::is_own_content(GzDecoder::new(File::open(path)?), is_own) => None,
            Kind::GZIP => match Head::read(GzDecoder::new(File::open(path)?)) {
                Ok(head) => Some(Self { path, is_gzipped: true, head }),
                Err(_) => Some(file),
            },
            _ => Some(file),
        })
    }

    fn kind(&self) -> Kind {
        self.head.unpacked_kind()
    }

    fn is_of_no_known_kind(&self) -> bool {
        !self.is_gzipped && self.kind() == Kind::UNKNOWN && !self.is_animation_json()
    }

    /// Whether the file is an animation's JSON.
    /// Its name counts too, since JSON that is being edited may be broken in any way.
    fn is_animation_json(&self) -> bool {
        // A gzipped tar may have an animation's keys anywhere in it.
        if self.is_gzipped {
            return self.kind().json_animation_type().is_some();
        }
        let has_its_name = AnimationType::of_json_name(&self.path.to_string_lossy()).is_some();
        let is_text = Kind::by_signature(self.head.bytes()).is_none() && !self.kind().is_model();
        self.head.is_animation_json() || (has_its_name && is_text)
    }

    fn is_archive_with(&self, paths: &[String], budget: &Budget) -> bool {
        let may_be_archive = self.kind() == Kind::Rarc || self.kind().is_compressed();
        let has_all_paths = |archive: Rarc| {
            let old_paths: HashSet<_> = archive.members.iter().map(|member| &member.path).collect();
            paths.iter().all(|path| old_paths.contains(path))
        };
        may_be_archive && self.read_archive(budget).is_ok_and(has_all_paths)
    }

    fn read_archive(&self, budget: &Budget) -> Result<Rarc> {
        let file = File::open(self.path)?;
        let content: Box<dyn Read> = if self.is_gzipped { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        let mut bytes = Vec::new();
        content.take(budget.limits().max_decoded).read_to_end(&mut bytes)?;
        Rarc::read(&compression::unpack(&bytes.into(), budget)?, budget)
    }

    /// What the file is, in words that follow "this is".
    fn describe(&self) -> String {
        let kind = match self.kind() {
            _ if self.is_animation_json() => return "an animation's JSON, which may have been edited".into(),
            _ if self.is_gzipped => "a gzip file".into(),
            Kind::Json => "a JSON file".into(),
            kind if kind.is_j3d_or_archive() => return format!("{kind}, and not an earlier version of this output"),
            kind => kind.to_string(),
        };
        // What follows in brackets is advice on using the file as an input.
        let kind = kind.split(" (").next().unwrap_or_default();
        format!("{kind} that framekiln did not write")
    }
}

/// Whether the file is an output that can be made again: a bake's, sampled frames, a BTK's GLB or a report.
fn is_own(file: &OldFile) -> bool {
    export::is_own(file) || is_sampled_frames(file) || is_btk_glb(file) || is_report(file)
}

fn is_sampled_frames(file: &OldFile) -> bool {
    file.head().kind().json_animation_type().is_some() && file.head().is_sampled_frames()
}

pub fn is_btk_glb(file: &OldFile) -> bool {
    file.own_gltf().is_some_and(btk::gltf::is_preview)
}

fn is_report(file: &OldFile) -> bool {
    let without_counts = file.opening_text().replace(char::is_numeric, "");
    without_counts.starts_with("{ok:,warning:,failed:,")
}
