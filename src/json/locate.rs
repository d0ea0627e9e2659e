//! Finds a place such as `animations[2].rotation_w[1]` in a JSON text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::Position;

/// Where the value at `place` starts; or, if there is none, the nearest value around it. `None` if the text is broken.
pub fn locate(text: &str, place: &str) -> Option<Position> {
    let mut value: &RawValue = serde_json::from_str(text).ok()?;
    for step in place.split(['.', '[']) {
        let Some(inner) = descend(value, step) else { break };
        value = inner;
    }
    let offset = value.get().as_ptr().addr() - text.as_ptr().addr();
    Some(position_at(text, offset))
}

/// `step` is a key, or an index with its closing bracket.
fn descend<'a>(value: &'a RawValue, step: &str) -> Option<&'a RawValue> {
    match step.strip_suffix(']') {
        Some(index) => {
            serde_json::from_str::<Vec<&RawValue>>(value.get()).ok()?.get(index.parse::<usize>().ok()?).copied()
        }
        None => serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()).ok()?.remove(step),
    }
}

/// The position of the character that has the byte at `offset`.
pub fn position_at(text: &str, offset: usize) -> Position {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |line_feed| line_feed + 1);
    Position { line: before.matches('\n').count() + 1, column: before[line_start..].chars().count() + 1 }
}
