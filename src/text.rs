//! Users' text inside messages.

use std::fmt::{self, Write};

/// How many characters of a name are compared. Comparing is quadratic, and a name's start is enough to rank it.
const COMPARED_CHARACTERS: usize = 64;
/// How many names a list in a message shows.
const LISTED_NAMES: usize = 8;

/// Whether `character` changes how the text around it is shown, and so belongs in no message and no file name.
///
/// These are the control characters, the line and paragraph separators, and Unicode's bidirectional controls.
pub fn is_display_control(character: char) -> bool {
    let is_separator = matches!(character, '\u{2028}' | '\u{2029}');
    let is_direction_mark = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}');
    let is_embedding_or_isolate = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_separator || is_direction_mark || is_embedding_or_isolate
}

/// Shows text with its display controls escaped, so that it cannot steer a terminal or forge a log line.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for character in self.0.chars() {
            if is_display_control(character) {
                write!(f, "{}", character.escape_debug())?;
            } else {
                f.write_char(character)?;
            }
        }
        Ok(())
    }
}

/// Up to `count` distinct `names`, those most like `wanted` first.
pub fn nearest<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>, count: usize) -> Vec<&'a str> {
    let wanted = lowercase_start(wanted);
    let mut ranked = Vec::new();
    for name in names {
        ranked.push((similarity(&wanted, &lowercase_start(name)), name));
    }
    ranked.sort_by(|(score, name), (other_score, other_name)| other_score.total_cmp(score).then(name.cmp(other_name)));
    ranked.dedup();
    ranked.into_iter().take(count).map(|(_, name)| name).collect()
}

fn lowercase_start(name: &str) -> String {
    name.chars().take(COMPARED_CHARACTERS).flat_map(char::to_lowercase).collect()
}

/// How alike two names are. Jaro-Winkler favours a shared start, and Damerau-Levenshtein forgives swapped letters.
fn similarity(a: &str, b: &str) -> f64 {
    strsim::jaro_winkler(a, b) + strsim::normalized_damerau_levenshtein(a, b)
}

/// `"a", "b" and 3 more`: a list that stays short in a message.
pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let quoted: Vec<_> = names.by_ref().take(LISTED_NAMES).map(|name| format!("{name:?}")).collect();
    let shown = quoted.join(", ");
    match names.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// A count with its noun: `1 frame`, `2 frames`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{count} vertices"),
        _ => format!("{count} {noun}s"),
    }
}
