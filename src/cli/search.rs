//! Finds the inputs in the folders that were given.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

use super::backup::is_backup;
use super::outcome::Outcome;
use super::request::{Destination, Request};
use super::task::Task;
use crate::input::walk::is_hidden;
use crate::output::names::BUNDLE_SUFFIX;
use crate::{Error, ErrorCode};

/// One line of a command's results.
pub enum Entry {
    Pending(Input),
    /// An input that was skipped, or that failed before it could be converted.
    Settled(Outcome),
}

pub struct Input {
    pub path: PathBuf,
    /// The file's folder, relative to the folder that was given. `None` for a file that was given itself.
    pub subfolder: Option<PathBuf>,
}

/// Lists the files that were given, and the task's inputs in the folders that were given, in a fixed order.
pub fn find_inputs(request: &Request) -> Vec<Entry> {
    let given_folders = request.inputs.iter().filter(|path| path.is_dir());
    let given_folders: HashSet<_> = given_folders.filter_map(|path| path.canonicalize().ok()).collect();
    let output_folder = match &request.destination {
        Destination::Folder(folder) => folder.canonicalize().ok(),
        _ => None,
    };
    let mut entries = Vec::new();
    for path in &request.inputs {
        if path.is_dir() {
            entries.extend(Search::new(&request.task, path, &given_folders, output_folder.as_deref()).run());
        } else if request.is_batch && is_backup(path) {
            entries.push(Entry::Settled(Outcome::skipped(path, "it is a backup")));
        } else {
            entries.push(Entry::Pending(Input { path: path.clone(), subfolder: None }));
        }
    }
    entries
}

/// The search of one given folder.
///
/// Links to folders are followed last, so that a folder which can be reached both ways is searched under its own name.
struct Search<'a> {
    task: &'a Task,
    top: &'a Path,
    /// The real paths of all the folders that were given, each of which has a search of its own.
    given_folders: &'a HashSet<PathBuf>,
    /// The real path of `--out`.
    output_folder: Option<&'a Path>,
    /// The real paths of the folders that this search has entered.
    visited: HashSet<PathBuf>,
    links: VecDeque<PathBuf>,
    entries: Vec<Entry>,
}

impl<'a> Search<'a> {
    fn new(
        task: &'a Task,
        top: &'a Path,
        given_folders: &'a HashSet<PathBuf>,
        output_folder: Option<&'a Path>,
    ) -> Self {
        let visited = HashSet::from_iter(top.canonicalize().ok());
        Self { task, top, given_folders, output_folder, visited, links: VecDeque::new(), entries: Vec::new() }
    }

    fn run(mut self) -> Vec<Entry> {
        self.walk(self.top);
        while let Some(link) = self.links.pop_front() {
            self.follow(&link);
        }
        let is_skipped = |entry: &Entry| matches!(entry, Entry::Settled(outcome) if !outcome.has_failed());
        if self.entries.iter().all(is_skipped) {
            self.fail(self.top, Error::new(ErrorCode::WrongFiles, "this folder has nothing to convert"));
        }
        self.entries
    }

    fn walk(&mut self, folder: &Path) {
        let mut walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        while let Some(step) = walk.next() {
            match step {
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) if entry.file_type().is_dir() => {
                    if !self.enter(&entry) {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) => self.visit(&entry),
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.fail_to_read(&path, error.into_io_error().unwrap_or(io::ErrorKind::Other.into()));
                }
            }
        }
    }

    /// Whether to search a folder. A folder that is to be searched is marked as visited.
    fn enter(&mut self, folder: &DirEntry) -> bool {
        if is_hidden(folder.file_name()) || is_named_like_a_bundle(folder) {
            return false;
        }
        match folder.path().canonicalize() {
            Ok(real) => self.output_folder != Some(&real) && self.visited.insert(real),
            // The walk will report why the folder cannot be read.
            Err(_) => true,
        }
    }

    /// Adds a file to the entries if the task takes it, or queues a link to a folder.
    fn visit(&mut self, entry: &DirEntry) {
        let path = entry.path();
        if is_hidden(entry.file_name()) {
            return;
        }
        if entry.path_is_symlink() && path.is_dir() {
            if !is_named_like_a_bundle(entry) {
                self.links.push_back(path.into());
            }
        } else if self.task.takes(path) {
            let subfolder = path.parent().and_then(|folder| folder.strip_prefix(self.top).ok());
            self.entries.push(Entry::Pending(Input { path: path.into(), subfolder: subfolder.map(Path::to_owned) }));
        }
    }

    fn follow(&mut self, link: &Path) {
        let real = match link.canonicalize() {
            Ok(real) => real,
            Err(error) => return self.fail_to_read(link, error),
        };
        if self.output_folder == Some(&real) {
            return;
        }
        // Following a link to an ancestor would also take in everything beside the folder that was given.
        let leads_up = link.ancestors().skip(1).any(|folder| lies_under(folder, &real));
        if leads_up {
            self.skip(link, "it is a link to a folder that contains it");
        } else if self.given_folders.contains(&real) || !self.visited.insert(real) {
            self.skip(link, "it is a link to a folder that is searched under another name");
        } else {
            self.walk(link);
        }
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.entries.push(Entry::Settled(Outcome::skipped(path, reason)));
    }

    fn fail_to_read(&mut self, folder: &Path, error: io::Error) {
        self.fail(folder, Error::from(error).at("cannot be searched"));
    }

    fn fail(&mut self, path: &Path, error: Error) {
        self.entries.push(Entry::Settled(Outcome::failed(path, &error.in_file(path.display()))));
    }
}

fn lies_under(folder: &Path, real_ancestor: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.starts_with(real_ancestor))
}

fn is_named_like_a_bundle(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().ends_with(BUNDLE_SUFFIX.as_bytes())
}
