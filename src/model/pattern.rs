//! Finds scenes, clips and nodes by pattern: an exact name, else an index, else a glob. Never a substring.

use globset::GlobBuilder;

use crate::text::{nearest, quoted_list};
use crate::{Error, ErrorCode, Result};

/// The names of one kind of thing, by index.
pub struct Catalog {
    noun: &'static str,
    names: Vec<String>,
}

impl Catalog {
    pub fn new(noun: &'static str, names: Vec<String>) -> Self {
        Self { noun, names }
    }

    /// What the `pattern` given for `option` matches, in file order. It must match something.
    pub fn find(&self, option: &str, pattern: &str) -> Result<Vec<usize>> {
        let those = |test: &dyn Fn(&str) -> bool| {
            Some((0..self.names.len()).filter(|&index| test(&self.names[index])).collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
        };
        let by_index =
            || pattern.parse().ok().filter(|&index: &usize| index < self.names.len()).map(|index| vec![index]);
        let by_glob = || {
            // A set, unlike a lone matcher, reports a pattern that is too large instead of panicking.
            let glob = GlobBuilder::new(pattern).backslash_escape(true).build().ok()?;
            let set = globset::GlobSet::new([glob]).ok()?;
            those(&|name| set.is_match(name))
        };
        those(&|name| name == pattern).or_else(by_index).or_else(by_glob).ok_or_else(|| {
            let hint = match nearest(pattern, self.names.iter().map(String::as_str), 5) {
                none if none.is_empty() => "the file has none".into(),
                names => format!("the nearest names are {}", quoted_list(names)),
            };
            Error::new(ErrorCode::NoMatch, format_args!("`{option}` {pattern:?} matches no {}; {hint}", self.noun))
        })
    }

    /// For each thing, a pattern that matches it alone: its name, or its index if others have that name too.
    pub fn exact_patterns(&self) -> Vec<String> {
        let mut counts = foldhash::HashMap::default();
        self.names.iter().for_each(|name| *counts.entry(name).or_insert(0) += 1);
        // Zeros in front keep an index from being taken for a name.
        let by_index = |index: usize| {
            (1..=u16::MAX.into()).map(|width| format!("{index:0width$}")).find(|text| !counts.contains_key(text))
        };
        let pattern =
            |(index, name): (usize, &String)| if counts[name] == 1 { Some(name.clone()) } else { by_index(index) };
        self.names.iter().enumerate().map(|thing| pattern(thing).unwrap_or_default()).collect()
    }

    /// The one thing that `pattern` matches.
    pub fn find_one(&self, option: &str, pattern: &str) -> Result<usize> {
        match self.find(option, pattern)?[..] {
            [index] => Ok(index),
            ref several => Err(Error::option(format_args!(
                "`{option}` {pattern:?} matches more than one {}: {}; give one name, or an index such as {}",
                self.noun,
                quoted_list(several.iter().map(|&index| self.names[index].as_str())),
                several[0],
            ))),
        }
    }

    /// What any of `patterns` matches, each once, in the order asked.
    pub fn find_all(&self, option: &str, patterns: &[String]) -> Result<Vec<usize>> {
        let (mut found, mut seen) = (Vec::new(), vec![false; self.names.len()]);
        for pattern in patterns {
            found.extend(
                self.find(option, pattern)?.into_iter().filter(|&index| !std::mem::replace(&mut seen[index], true)),
            );
        }
        Ok(found)
    }
}
