//! File names made from users' text.

use foldhash::{HashMap, HashSet};

/// Leaves room, within the usual 255 bytes, for a number, a suffix and an extension.
const LONGEST_STEM: usize = 120;

/// Hands out stems that are safe, and distinct from each other, on Windows, macOS and Linux.
#[derive(Default)]
pub struct FileNames {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl FileNames {
    pub fn stem_for(&mut self, name: &str) -> String {
        let options = sanitize_filename::Options { windows: true, truncate: false, replacement: "_" };
        let name = name[..name.floor_char_boundary(LONGEST_STEM)].trim_start_matches(['.', '-', ' ']);
        let safe =
            sanitize_filename::sanitize_with_options(if name.is_empty() { "_" } else { name }, options).to_string();
        self.distinct(&safe)
    }

    /// `name`, with `_2` or the next free number after it if it is taken.
    pub fn distinct(&mut self, name: &str) -> String {
        let mut free = name.to_owned();
        while !self.taken.insert(as_file_systems_compare(&free)) {
            let repeat = self.repeats.entry(as_file_systems_compare(name)).or_insert(1);
            *repeat += 1;
            free = format!("{name}_{repeat}");
        }
        free
    }
}

/// Windows and macOS ignore letter case, and macOS how an accent is composed.
fn as_file_systems_compare(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfd(name).collect::<String>().to_uppercase().to_lowercase()
}
