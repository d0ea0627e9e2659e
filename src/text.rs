//! Users' text inside messages.

use std::fmt::{self, Write};

/// Shows text with its control characters escaped, so that it cannot steer a terminal or forge a log line.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| if c.is_control() { c.escape_debug().fmt(f) } else { f.write_char(c) })
    }
}

/// Up to `count` distinct `names`, those most like `wanted` first.
pub fn nearest<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>, count: usize) -> Vec<&'a str> {
    // Comparing is quadratic in the length, and a name's start is enough to rank it.
    let folded = |name: &str| name.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let wanted = folded(wanted);
    // The first measure favours a shared start, and the second forgives swapped letters in a short name.
    let likeness =
        |name: String| strsim::jaro_winkler(&wanted, &name) + strsim::normalized_damerau_levenshtein(&wanted, &name);
    let mut ranked: Vec<_> = names.into_iter().map(|name| (likeness(folded(name)), name)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.dedup();
    ranked.into_iter().take(count).map(|(_, name)| name).collect()
}

/// `"a", "b" and 3 more`: a list that stays short in a message.
pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(8).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// `1 frame`, `2 frames`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{count} vertices"),
        _ => format!("{count} {noun}s"),
    }
}
