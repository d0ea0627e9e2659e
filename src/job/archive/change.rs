//! Turns a file given to `pack` into a member's new bytes, unless it would change nothing.

use bytes::Bytes;

use super::j3d_kind;
use super::matching::Placed;
use crate::j3d::AnimationFile;
use crate::j3d::rarc::{Rarc, Target};
use crate::{AnimationType, Budget, Error, ErrorCode, Kind, Result, Warning, compression, json};

/// A file given to `pack`, in the form in which it is to be stored.
pub struct Converted<'a> {
    pub placed: &'a Placed<'a>,
    /// The member's bytes as they are to be stored. `None` if it stays as it is.
    pub change: Option<Bytes>,
    /// The warnings about keys of its JSON that mean nothing.
    pub warnings: Vec<Warning>,
}

pub fn convert<'a>(placed: &'a Placed, archive: &Rarc, budget: &Budget) -> Result<Converted<'a>> {
    let given = &placed.file.bytes;
    let (binary, warnings) = match placed.json_type {
        Some(animation_type) => {
            from_json(animation_type, given, budget).map_err(|error| json::with_position(error, given))?
        }
        None => (given.clone(), Vec::new()),
    };
    let change = match placed.target {
        Target::Member(index) => change_of(&archive.members[index].bytes, &binary, budget)?,
        Target::New(_) => Some(binary),
    };
    Ok(Converted { placed, change, warnings })
}

fn from_json(animation_type: AnimationType, text: &[u8], budget: &Budget) -> Result<(Bytes, Vec<Warning>)> {
    let mut memory = budget.reservation();
    let (animation, warnings) = AnimationFile::from_json(animation_type, text, budget, &mut memory)?;
    let binary = animation.to_binary(budget)?;
    Ok((budget.reserve(binary.len(), 1, "its binary form")?.attach(binary), warnings))
}

/// Compresses `new` as `stored` is, since the member's flags stay. `None` if the two have the same content.
fn change_of(stored: &Bytes, new: &Bytes, budget: &Budget) -> Result<Option<Bytes>> {
    if new == stored {
        return Ok(None);
    }
    let content = compression::unpack(new, budget)?;
    check_same_kind(stored, &content)?;
    if holds_the_same(stored, &content, budget)? {
        return Ok(None);
    }
    compression::pack_like(stored, content, budget).map(Some)
}

/// Refuses a file of another kind than the member, since a game would load it as that. Mods have placeholders of no
/// kind.
fn check_same_kind(stored: &[u8], content: &[u8]) -> Result<()> {
    let Some(old_kind) = j3d_kind(stored) else { return Ok(()) };
    let Some(new_kind) = Kind::by_signature(content).filter(|&new_kind| new_kind != old_kind) else { return Ok(()) };
    let cause = format!("this is {new_kind}, but the member that it would replace is {old_kind}");
    Err(Error::new(ErrorCode::UnsupportedKind, cause))
}

/// Whether `content` changes nothing. A few animations do not come back from JSON byte for byte, so their unedited JSON
/// counts.
fn holds_the_same(stored: &Bytes, content: &[u8], budget: &Budget) -> Result<bool> {
    let compare = || {
        let old_content = compression::unpack(stored, budget)?;
        if old_content == content || super::animation_type(stored).is_none() {
            return Ok(old_content == content);
        }
        let mut memory = budget.reservation();
        Ok(AnimationFile::from_binary(&old_content, budget, &mut memory)?.to_binary(budget)? == content)
    };
    compare().or_else(|error: Error| match error.code() {
        ErrorCode::BrokenFile | ErrorCode::DoesNotFit => Ok(false),
        _ => Err(error),
    })
}
