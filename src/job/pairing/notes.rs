//! Says which animations were not checked against a model. That is no fault of theirs, so it is no warning.

use super::Against;
use crate::text::{counted, quoted_list};

/// How many animations have their unchecked needs listed, and how many needs each.
const MOST_LISTED: usize = 8;

/// The notes for these paths of animations, each with what it was checked against.
pub fn notes_on<'a>(checks: impl IntoIterator<Item = (&'a str, &'a Against)>) -> Vec<String> {
    let mut not_checked = Vec::new();
    let mut compared = Vec::new();
    let mut new_needs = Vec::new();
    for (path, against) in checks {
        match against {
            Against::Model(_) => {}
            Against::Nothing => not_checked.push(path),
            Against::Original { unchecked } => {
                compared.push(path);
                if !unchecked.is_empty() && new_needs.len() < MOST_LISTED {
                    new_needs.push(describe_new_needs(path, unchecked));
                }
            }
        }
    }

    let mut notes = Vec::new();
    if !not_checked.is_empty() {
        let count = counted(not_checked.len(), "animation");
        let paths = quoted_list(not_checked);
        notes.push(format!("no model was found to check {count} against: {paths}; `model` can name one"));
    }
    if !compared.is_empty() {
        let count = counted(compared.len(), "animation");
        let paths = quoted_list(compared);
        notes.push(format!("no model was found for {count}, so each was only compared with its original: {paths}"));
    }
    [notes, new_needs].concat()
}

fn describe_new_needs(path: &str, needs: &[String]) -> String {
    let listed = needs[..needs.len().min(MOST_LISTED)].join(", ");
    let more = if needs.len() > MOST_LISTED { " and more" } else { "" };
    format!("{path:?} uses what its original does not, which is not checked: {listed}{more}")
}
