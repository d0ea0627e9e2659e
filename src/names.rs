//! Names and paths, as clips, files and members of archives all need them.

use foldhash::{HashMap, HashSet};

/// Hands out names that differ from each other.
pub struct DistinctNames {
    /// Two names with the same key count as equal.
    key_of: fn(&str) -> String,
    taken: HashSet<String>,
    /// The last number that each repeated name was given.
    last_numbers: HashMap<String, usize>,
}

impl DistinctNames {
    pub fn new(key_of: fn(&str) -> String, taken: &[String]) -> Self {
        Self { key_of, taken: taken.iter().map(|name| key_of(name)).collect(), last_numbers: HashMap::default() }
    }

    /// `name`, with `_2` or the next free number after it if it is taken.
    pub fn take(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while !self.taken.insert((self.key_of)(&candidate)) {
            let number = self.last_numbers.entry((self.key_of)(name)).or_insert(1);
            *number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    }
}

/// A path's folders, with their last slash, and its name.
pub fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
