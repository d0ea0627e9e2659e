//! Finds scenes, clips and nodes by pattern: an exact name, else an index, else a glob. Never a substring.

use foldhash::{HashMap, HashSet};
use globset::{GlobBuilder, GlobSet};

use crate::text::{nearest, quoted_list};
use crate::{Budget, Error, ErrorCode, Result};

/// The names of one kind of thing, by index.
pub struct Catalog {
    noun: &'static str,
    names: Vec<String>,
}

impl Catalog {
    pub fn new(noun: &'static str, names: Vec<String>) -> Self {
        Self { noun, names }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The indices that `pattern` matches. No match is an error that names `option`.
    pub fn find(&self, option: &str, pattern: &str, budget: &Budget) -> Result<Vec<usize>> {
        let found = self.matches(pattern, budget)?;
        if !found.is_empty() {
            return Ok(found);
        }
        let hint = match nearest(pattern, self.names.iter().map(String::as_str), 5) {
            none if none.is_empty() => "the file has none".into(),
            names => format!("the nearest names are {}", quoted_list(names)),
        };
        let cause = format!("`{option}` {pattern:?} matches no {}; {hint}", self.noun);
        Err(Error::new(ErrorCode::NoMatch, cause).about_option(option))
    }

    /// The indices that `pattern` matches, if any: in the order of its alternatives, and else in the file's order.
    pub fn matches(&self, pattern: &str, budget: &Budget) -> Result<Vec<usize>> {
        let spend = |steps| budget.spend(steps, "matching the patterns", "give fewer or shorter ones");
        spend(self.names.len() as u64)?;
        let exact: Vec<_> = (0..self.names.len()).filter(|&index| self.names[index] == pattern).collect();
        if !exact.is_empty() {
            return Ok(exact);
        }
        if let Some(index) = pattern.parse().ok().filter(|&index| index < self.names.len()) {
            return Ok(vec![index]);
        }
        // At worst, a glob compares each of its letters with each letter of each name. So does finding the nearest.
        let letters: usize = self.names.iter().map(String::len).sum();
        let mut found = Vec::new();
        let mut is_found = vec![false; self.names.len()];
        spend(pattern.len().saturating_pow(2) as u64)?;
        for alternative in alternatives(pattern) {
            spend((letters as u64).saturating_mul(alternative.len() as u64 + 1))?;
            let Some(glob) = compile_glob(&alternative) else { continue };
            for (index, name) in self.names.iter().enumerate() {
                budget.check_cancelled()?;
                if !is_found[index] && glob.is_match(name) {
                    is_found[index] = true;
                    found.push(index);
                }
            }
        }
        Ok(found)
    }

    /// For each thing, a pattern that matches it alone: its name, or its index if others have that name too.
    pub fn exact_patterns(&self) -> Vec<String> {
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for name in &self.names {
            *counts.entry(name).or_default() += 1;
        }
        let exact_pattern = |(index, name): (usize, &String)| {
            if counts[name.as_str()] == 1 {
                return name.clone();
            }
            // Zeros in front keep an index from being taken for a name.
            let mut pattern = index.to_string();
            while counts.contains_key(pattern.as_str()) {
                pattern.insert(0, '0');
            }
            pattern
        };
        self.names.iter().enumerate().map(exact_pattern).collect()
    }

    /// The one thing that `pattern` matches.
    pub fn find_one(&self, option: &str, pattern: &str, budget: &Budget) -> Result<usize> {
        match self.find(option, pattern, budget)?[..] {
            [index] => Ok(index),
            ref several => Err(Error::in_option(
                option,
                format_args!(
                    "{pattern:?} matches more than one {}: {}; give one name, or an index such as {}",
                    self.noun,
                    quoted_list(several.iter().map(|&index| self.names[index].as_str())),
                    several[0],
                ),
            )),
        }
    }

    /// The indices that any of `patterns` matches, each once, in the order of the patterns.
    pub fn find_all(&self, option: &str, patterns: &[String], budget: &Budget) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        let mut seen = HashSet::default();
        for pattern in patterns {
            found.extend(self.find(option, pattern, budget)?.into_iter().filter(|&index| seen.insert(index)));
        }
        Ok(found)
    }
}

/// Compiles a glob as a set, which reports a pattern that is too large where a lone matcher would panic.
fn compile_glob(pattern: &str) -> Option<GlobSet> {
    let glob = GlobBuilder::new(pattern).backslash_escape(true).build().ok()?;
    GlobSet::new([glob]).ok()
}

/// A glob for each alternative of the first braces: `{Run,Walk}_*` is `Run_*` and then `Walk_*`.
fn alternatives(glob: &str) -> Vec<String> {
    // Where the opening brace is, and each comma of its own.
    let mut separators = Vec::new();
    let mut depth = 0;
    let mut characters = glob.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            // In a class such as `[{,]`, these are plain characters.
            '[' => while characters.next().is_some_and(|(_, inside)| inside != ']') {},
            '{' | ',' if depth == usize::from(character == ',') => {
                separators.push(at);
                depth = 1;
            }
            '{' => depth += 1,
            '}' if depth == 1 => {
                separators.push(at);
                let before = &glob[..separators[0]];
                let after = &glob[at + 1..];
                let alternative = |&[start, end]: &[usize; 2]| format!("{before}{}{after}", &glob[start + 1..end]);
                return separators.array_windows().map(alternative).collect();
            }
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    vec![glob.into()]
}
