//! Lets the extension of an output's name choose its format, so that `walk.png` is never a JSON file.

use std::fmt::Debug;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::output::has_extension;
use crate::{BakeOptions, Error, Format, Result};

/// The format of a bake to `out`: the `given` format, or else the one that the extension names, or else the default.
pub fn bake_format(out: &Path, given: Option<Format>) -> Result<Format> {
    let named = format_extension(out).and_then(|extension| format_named::<Format>(&extension));
    if out.is_dir() {
        // `-o walk.pc2` makes a folder, and must mean the same on a second run.
        let is_bundle = |&format: &Format| BakeOptions { format, ..BakeOptions::default() }.is_bundle();
        return Ok(given.or(named.filter(is_bundle)).unwrap_or_default());
    }
    Ok(given_or_named(out, given, named)?.unwrap_or_default())
}

pub fn ends_in_a_slash(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The extension in lower case, looking through `.gz`. `None` if there is none, or if the path ends in a slash.
pub fn format_extension(path: &Path) -> Option<String> {
    let name = if has_extension(path, "gz") { Path::new(path.file_stem()?) } else { path };
    let extension = name.extension().filter(|_| !ends_in_a_slash(path))?;
    Some(extension.to_string_lossy().to_lowercase())
}

pub fn format_named<F: DeserializeOwned>(name: &str) -> Option<F> {
    serde_json::from_value(name.into()).ok()
}

/// Returns the `given` format, or else the format `named` by the extension of `out`. Refuses two that differ.
pub fn given_or_named<F: Copy + PartialEq + Debug>(
    out: &Path,
    given: Option<F>,
    named: Option<F>,
) -> Result<Option<F>> {
    match given.zip(named) {
        Some((given, named)) if given != named => {
            let [given, named] = [given, named].map(|format| format!("{format:?}").to_lowercase());
            let complaint =
                format_args!("is {given}, but the extension of this output means {named}; change one of them");
            Err(Error::in_option("format", complaint).in_file(out.display()))
        }
        _ => Ok(given.or(named)),
    }
}
