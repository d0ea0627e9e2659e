//! Finds the member that a file given to `pack` stands for.

use foldhash::HashMap;

use super::unpacked_paths;
use crate::input::{Replacement, Replacements, folded};
use crate::j3d::rarc::{Member, Rarc, Target};
use crate::names::split_name;
use crate::text::{nearest, quoted_list};
use crate::{AnimationType, Error, ErrorCode, Kind, Result};

/// How editors, merges and this program end the name of an older copy, and the name of sampled frames.
const IGNORED_ENDINGS: [&str; 6] = ["~", ".bak", ".orig", ".swp", ".tmp", ".frames.json"];
/// What Windows and macOS leave in folders and zips, in lower case.
const SYSTEM_NAMES: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];
const NEAREST_PATHS: usize = 3;

/// A file, and where it goes.
pub struct Placed<'a> {
    pub file: &'a Replacement,
    pub target: Target,
    /// The type of animation that it is the JSON of. `None` for a file that goes in as it is.
    pub json_type: Option<AnimationType>,
    /// Whether it is added under its name in lower case.
    pub is_lowered: bool,
}

/// An archive's members, indexed for the ways in which a file can name one.
pub struct Matcher<'a> {
    archive: &'a Rarc,
    may_add: bool,
    has_capitals: bool,
    by_unpacked_path: HashMap<String, usize>,
    /// The indices of the members, by [`folded`] path and by folded name.
    by_path: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    pub fn new(archive: &'a Rarc, may_add: bool) -> Self {
        let mut by_unpacked_path = HashMap::default();
        let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for (index, (member, paths)) in archive.members.iter().zip(unpacked_paths(archive)).enumerate() {
            by_unpacked_path.extend(paths.json.into_iter().chain([paths.stored]).map(|path| (path, index)));
            by_path.entry(folded(&member.path)).or_default().push(index);
            by_name.entry(folded(&member.name)).or_default().push(index);
        }
        Self { archive, may_add, has_capitals: archive.has_capitals(), by_unpacked_path, by_path, by_name }
    }

    /// Finds the place of each file that is not passed over.
    pub fn place_all<'f>(&self, given: &'f Replacements) -> Result<Vec<Placed<'f>>> {
        let wrapper = if given.is_tree { self.wrapping_folder(&given.files) } else { "" };
        let mut placed = Vec::new();
        for file in &given.files {
            let path = file.path.strip_prefix(wrapper).unwrap_or(&file.path);
            let found = if given.is_tree { self.place_by_path(file, path) } else { self.place_by_name(file) };
            placed.extend(found.map_err(|error| error.in_file(&file.name))?);
        }
        Ok(placed)
    }

    /// The folder that all the files are in, with its slash, if it is not the archive's but only wraps them, as in a zip.
    fn wrapping_folder<'f>(&self, files: &'f [Replacement]) -> &'f str {
        let paths = || files.iter().map(|file| file.path.as_str()).filter(|path| !is_passed_over(path));
        let Some(folder) = paths().next().and_then(|path| Some(&path[..=path.find('/')?])) else { return "" };
        let is_known =
            |path: &str| self.by_unpacked_path.contains_key(path) || self.by_path.contains_key(&folded(path));
        let is_shared = paths().all(|path| path.starts_with(folder));
        let is_the_archives = self.archive.folders.iter().any(|own| folded(&own.path) == folded(folder));
        if is_shared && !is_the_archives && paths().any(|path| is_known(&path[folder.len()..])) { folder } else { "" }
    }

    fn place_by_path<'f>(&self, file: &'f Replacement, path: &str) -> Result<Option<Placed<'f>>> {
        if path.split('/').any(|segment| segment == "..") {
            return Err(Error::new(ErrorCode::WrongFiles, "a path in an archive cannot have `..`"));
        }
        if let Some(&index) = self.by_unpacked_path.get(path) {
            return Ok(Some(self.placed_on(file, index)));
        }
        if is_passed_over(path) {
            return Ok(None);
        }
        let candidates = |path: &str| self.by_path.get(&folded(path)).cloned().unwrap_or_default();
        self.place(file, path, candidates).map(Some)
    }

    fn place_by_name<'f>(&self, file: &'f Replacement) -> Result<Option<Placed<'f>>> {
        let (folders, name) = split_name(&file.path);
        if is_passed_over(name) {
            return Ok(None);
        }
        self.place(file, name, |name| self.members_named(folders, name)).map(Some)
    }

    /// The members called `name`. Where there are several, the `folders` that a file lies in may tell which it is.
    fn members_named(&self, folders: &str, name: &str) -> Vec<usize> {
        let own_folders = folded(&format!("/{folders}"));
        let folder_of = |index: usize| &self.archive.folders[self.archive.members[index].folder].path;
        let lies_as = |&index: &usize| {
            !folder_of(index).is_empty() && own_folders.ends_with(&folded(&format!("/{}", folder_of(index))))
        };
        let named = self.by_name.get(&folded(name)).cloned().unwrap_or_default();
        let alike = Vec::from_iter(named.iter().copied().filter(lies_as));
        if alike.len() == 1 { alike } else { named }
    }

    /// Tries `path` as it is, and then under the name that the game would load.
    fn place<'f>(
        &self,
        file: &'f Replacement,
        path: &str,
        candidates: impl Fn(&str) -> Vec<usize>,
    ) -> Result<Placed<'f>> {
        let json_type = json_type(file);
        let animation_type = json_type.or_else(|| super::animation_type(&file.bytes));
        let (folders, name) = split_name(path);
        let game_path = animation_type.map_or(path.into(), |found| format!("{folders}{}", found.binary_name(name)));
        let without_json = path.strip_suffix(".json").filter(|_| json_type.is_some());

        let spellings = [Some(path), without_json, Some(&game_path)].into_iter().flatten();
        let found = spellings.map(candidates).find(|found| !found.is_empty());
        match found.as_deref() {
            Some(&[index]) => Ok(self.placed_on(file, index)),
            Some(several) => Err(self.ambiguous(several)),
            None if self.may_add => Ok(self.added(file, game_path, json_type)),
            None => Err(self.no_match(&game_path)),
        }
    }

    /// Places a file as a new member. Games lower the name that they ask for, unless their archives have capitals.
    fn added<'f>(&self, file: &'f Replacement, path: String, json_type: Option<AnimationType>) -> Placed<'f> {
        let stored_path = if self.has_capitals { path.clone() } else { path.to_ascii_lowercase() };
        let is_lowered = stored_path != path;
        Placed { file, target: Target::New(stored_path), json_type, is_lowered }
    }

    /// Places a file on a member. A member that is JSON itself is replaced by JSON as it is.
    fn placed_on<'f>(&self, file: &'f Replacement, index: usize) -> Placed<'f> {
        let member = &self.archive.members[index];
        let own_type = super::animation_type(&member.bytes);
        let is_json_itself = own_type.is_none() && folded(&member.name).ends_with(".json");
        // JSON that is broken at its start shows no type, and its reader must say what is wrong.
        let by_name =
            own_type.filter(|_| folded(&file.path).ends_with(".json") && Kind::by_signature(&file.bytes).is_none());
        let json_type = json_type(file).or(by_name).filter(|_| !is_json_itself);
        Placed { file, target: Target::Member(index), json_type, is_lowered: false }
    }

    fn ambiguous(&self, members: &[usize]) -> Error {
        let paths = quoted_list(members.iter().map(|&index| self.archive.members[index].path.as_str()));
        let cause = format!("several members have this name: {paths}; give it at its path, in a folder or a zip");
        Error::new(ErrorCode::WrongFiles, cause)
    }

    fn no_match(&self, path: &str) -> Error {
        let (_, name) = split_name(path);
        let members = self.archive.members.iter();
        let nearest_names = nearest(name, members.clone().map(|member| member.name.as_str()), NEAREST_PATHS);
        let named = |name: &'a str| members.clone().filter(move |member| member.name == name);
        let paths = nearest_names.into_iter().flat_map(named).map(|member| member.path.as_str());
        let hint = match quoted_list(paths) {
            none if none.is_empty() => "it has none".into(),
            some => format!("the nearest are {some}"),
        };
        Error::new(ErrorCode::NoMatch, format_args!("the archive has no member {path:?}; {hint}; `add` would add it"))
    }
}

/// The one member that a file at `path` on disk stands for, going by its name and the folders that it lies in.
pub fn member_for_loose_file<'a>(archive: &'a Rarc, path: &str) -> Option<&'a Member> {
    let (folders, name) = split_name(path);
    match Matcher::new(archive, false).members_named(folders, name)[..] {
        [index] => Some(&archive.members[index]),
        _ => None,
    }
}

/// The type of animation that a file is the JSON of, by its content or else by a name such as `sea.btk.json`.
fn json_type(file: &Replacement) -> Option<AnimationType> {
    match Kind::by_signature(&file.bytes) {
        Some(_) => None,
        None => Kind::of(&file.bytes).json_animation_type().or(AnimationType::of_json_name(&file.path)),
    }
}

/// Whether a file is hidden, a backup or something that a system left behind.
fn is_passed_over(path: &str) -> bool {
    let path = path.to_lowercase();
    let is_hidden = path.split('/').any(|segment| segment.starts_with('.') || SYSTEM_NAMES.contains(&segment));
    let (_, name) = split_name(&path);
    let is_autosave = name.starts_with('#') && name.ends_with('#');
    is_hidden || is_autosave || IGNORED_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
