//! Lets the extension of an output's name choose its format, so that `walk.png` is never a JSON file.

use std::fmt::Debug;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::output::has_extension;
use crate::{BakeOptions, Error, Format, Result};

/// The format of a bake to `out`: the one that was `given`, else the one that its extension names, else the default.
pub fn bake_format(out: &Path, given: Option<Format>) -> Result<Format> {
    let named = format_extension(out).and_then(|extension| format_named::<Format>(&extension));
    if out.is_dir() {
        // `-o walk.pc2` makes a folder, and must mean the same on a second run.
        let is_bundle = |&format: &Format| BakeOptions { format, ..BakeOptions::default() }.is_bundle();
        return Ok(given.or(named.filter(is_bundle)).unwrap_or_default());
    }
    Ok(agree(out, given, named)?.unwrap_or_default())
}

/// The format of an animation that is written to `out`: the one that was `given`, else the one that its extension names.
#[cfg(feature = "cli")]
pub fn btk_format(out: &Path, given: Option<crate::BtkFormat>) -> Result<Option<crate::BtkFormat>> {
    use crate::{AnimationType, BtkFormat};

    let named = match format_extension(out).filter(|_| !out.is_dir()).as_deref() {
        Some("json") if given == Some(BtkFormat::Frames) => given,
        Some("glb") => Some(BtkFormat::Gltf),
        Some(extension) if AnimationType::named(extension).is_some() => Some(BtkFormat::Btk),
        extension => extension.and_then(format_named),
    };
    agree(out, given, named)
}

#[cfg(feature = "cli")]
pub fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || ends_in_a_slash(path)
}

fn ends_in_a_slash(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The extension in lower case, looking through `.gz`. `None` if there is none, or if the path ends in a slash.
fn format_extension(path: &Path) -> Option<String> {
    let name = if has_extension(path, "gz") { Path::new(path.file_stem()?) } else { path };
    let extension = name.extension().filter(|_| !ends_in_a_slash(path))?;
    Some(extension.to_string_lossy().to_lowercase())
}

fn format_named<F: DeserializeOwned>(name: &str) -> Option<F> {
    serde_json::from_value(name.into()).ok()
}

fn agree<F: Copy + PartialEq + Debug>(out: &Path, given: Option<F>, named: Option<F>) -> Result<Option<F>> {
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
