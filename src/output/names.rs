//! File names made from users' text.

use unicode_normalization::UnicodeNormalization;

use crate::names::DistinctNames;
use crate::text::is_display_control;

/// The suffix after a model's stem in the name of a bake that is one file.
pub const DOCUMENT_SUFFIX: &str = "_baked.json";
/// The suffix after a model's stem in the name of a bundle's folder or zip.
pub const BUNDLE_SUFFIX: &str = "_baked";

/// The longest stem, in bytes. It leaves space, within the usual 255, for a number, a suffix and an extension.
const LONGEST_STEM: usize = 120;
/// Stands for a character that a file name cannot have.
const REPLACEMENT: &str = "_";

/// The name of an output, from its input's name or stem.
pub fn with_suffix(input_name: &str, suffix: &str) -> String {
    input_name.replace(is_display_control, REPLACEMENT) + suffix
}

/// Hands out stems that are safe, and distinct from each other, on Windows, macOS and Linux.
pub struct FileNames(DistinctNames);

impl Default for FileNames {
    fn default() -> Self {
        Self(DistinctNames::new(comparison_key, &[]))
    }
}

impl FileNames {
    pub fn stem_for(&mut self, name: &str) -> String {
        self.distinct(&safe_stem(name))
    }

    /// `name`, with `_2` or the next free number after it if it is taken.
    pub fn distinct(&mut self, name: &str) -> String {
        self.0.take(name)
    }
}

/// `name` as a stem that every system allows, that is not hidden, and that no program takes for a flag.
fn safe_stem(name: &str) -> String {
    let shortened = &name[..name.floor_char_boundary(LONGEST_STEM)];
    let trimmed = shortened.trim_start_matches(['.', '-', ' ']);
    if trimmed.is_empty() {
        return REPLACEMENT.into();
    }
    let printable = trimmed.replace(is_display_control, REPLACEMENT);
    let options = sanitize_filename::Options { windows: true, truncate: false, replacement: REPLACEMENT };
    sanitize_filename::sanitize_with_options(&printable, options).to_string()
}

/// A key that is equal for names that clash: Windows and macOS ignore letter case, and macOS how an accent is composed.
fn comparison_key(name: &str) -> String {
    name.nfd().collect::<String>().to_uppercase().to_lowercase()
}
