//! The inputs as they are typed: paths, `-` for standard input, and on Windows wildcards.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

use crate::{Budget, Result, Source};

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The further files that a command gives to each input.
#[derive(Default)]
pub struct Attachments {
    /// Files and folders with clips.
    pub clips_from: Vec<PathBuf>,
    /// The J3D model or archive that animations are checked against.
    pub model: Option<PathBuf>,
    /// Files, folders and zips to put into an archive.
    pub replacements: Vec<PathBuf>,
}

pub fn open(path: &Path, attachments: &Attachments, root: Option<&Path>, budget: &Budget) -> Result<Source> {
    let mut source = match is_dash(path) {
        true => Source::from_stream("stdin", std::io::stdin().lock(), root, budget)?,
        false => Source::from_path(path, root, budget)?,
    };
    for clips in expand_wildcards(attachments.clips_from.clone()) {
        source.add_clips_from_path(&clips, root, budget)?;
    }
    if let Some(model) = &attachments.model {
        source.set_model(Source::from_path(model, None, budget)?);
    }
    for replacements in expand_wildcards(attachments.replacements.clone()) {
        source.add_replacements_from_path(&replacements, budget)?;
    }
    Ok(source)
}

/// Expands `*` and `?` on Windows, whose shells leave that to the program.
///
/// Only the inputs are expanded. Expanding the whole command line would also expand `--loop *`.
pub fn expand_wildcards(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    if cfg!(windows) { paths.into_iter().flat_map(matching_paths).collect() } else { paths }
}

/// The paths that a wildcard pattern matches. As in a Unix shell, a pattern that matches nothing stands for itself.
fn matching_paths(path: PathBuf) -> Vec<PathBuf> {
    let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?'])) else { return vec![path] };
    // On Windows a bracket is an ordinary character of a name.
    let pattern = pattern.replace('[', "[[]");
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let matches: Vec<_> = match glob::glob_with(&pattern, options) {
        Ok(paths) => paths.flatten().collect(),
        Err(_) => Vec::new(),
    };
    if matches.is_empty() { vec![path] } else { matches }
}

#[cfg(test)]
mod tests {
    use super::matching_paths;

    #[test]
    fn wildcards_ignore_letter_case_and_take_brackets_as_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["a.glb", "b.GLB", "c[1].gltf", "c1.gltf"] {
            std::fs::write(path(name), b"").unwrap();
        }
        assert_eq!(matching_paths(path("*.glb")), [path("a.glb"), path("b.GLB")]);
        assert_eq!(matching_paths(path("?[1].gltf")), [path("c[1].gltf")]);
        assert_eq!(matching_paths(path("*.btk")), [path("*.btk")]);
    }
}
