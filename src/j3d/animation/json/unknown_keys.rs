//! Keys of the JSON that mean nothing. Such a key is harmless, unless it is a misspelling of a key that is left out.

/// Comparing keys is quadratic in their length, so only this many letters count.
const COMPARED_LETTERS: usize = 64;
/// A misspelling has at most one wrong letter in this many.
const LETTERS_PER_MISTAKE: usize = 3;
const SHORTEST_ABBREVIATION: usize = 4;

/// A key that an object may have.
pub struct KnownKey {
    pub name: &'static str,
    pub is_left_out: bool,
    /// Whether only another letter case or punctuation counts as a misspelling of this key.
    pub needs_exact_letters: bool,
}

/// Of the keys that are left out, the nearest that `unknown` may stand for. Of equally near ones, the first.
pub fn likely_meant(unknown: &str, known: &[KnownKey]) -> Option<&'static str> {
    let unknown = letters(unknown);
    let mut nearest = None;
    let mut least_distance = usize::MAX;
    for key in known.iter().filter(|key| key.is_left_out) {
        let name = letters(key.name);
        let distance = strsim::osa_distance(&unknown, &name);
        let is_misspelling = distance <= name.len() / LETTERS_PER_MISTAKE;
        let is_near =
            if key.needs_exact_letters { distance == 0 } else { is_misspelling || is_abbreviation(&unknown, &name) };
        if is_near && distance < least_distance {
            nearest = Some(key.name);
            least_distance = distance;
        }
    }
    nearest
}

/// A key without its case and punctuation, so that `loopMode` equals `loop_mode`.
fn letters(key: &str) -> String {
    let letters: String = key.chars().filter(|character| character.is_alphanumeric()).take(COMPARED_LETTERS).collect();
    letters.to_lowercase()
}

/// Whether `short` is the start of `name`, or at least its second half.
fn is_abbreviation(short: &str, name: &str) -> bool {
    let is_long_ending = name.ends_with(short) && 2 * short.len() >= name.len();
    short.len() >= SHORTEST_ABBREVIATION && (name.starts_with(short) || is_long_ending)
}
