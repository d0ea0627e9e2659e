//! Chooses the one model, animation or archive among the files of an upload or a zip.

use super::{Head, Kind, Names};
use crate::text::quoted_list;
use crate::{Error, ErrorCode, Result};

/// The index of the main file. `read_head` is called only if there are several candidates.
pub fn choose(names: &Names, kinds: &[Kind], mut read_head: impl FnMut(usize) -> Result<Head>) -> Result<usize> {
    let mut candidates = indices_where(kinds, may_be_main);
    if candidates.is_empty() {
        candidates = indices_where(kinds, Kind::is_j3d_or_archive);
    }
    if candidates.len() > 1 {
        let mut confirmed = Vec::new();
        for &index in &candidates {
            if matches!(kinds[index], Kind::Glb | Kind::Btk | Kind::Zip)
                || read_head(index)?.may_be_model_or_animation()
            {
                confirmed.push(index);
            }
        }
        if !confirmed.is_empty() {
            candidates = confirmed;
        }
    }
    match candidates[..] {
        [] => lone_json(names, kinds),
        [main] => Ok(main),
        _ => {
            let several = list(names, candidates);
            Err(wrong_files(&format!(
                "there is more than one model, animation or archive: {several}; give one at a time"
            )))
        }
    }
}

/// Whether a file of this kind is a first choice for the main file.
/// A J3D model or an archive is chosen only if no file is.
fn may_be_main(kind: Kind) -> bool {
    kind.is_model() || kind.animation_type().is_some() || kind.is_compressed() || kind == Kind::Zip
}

/// Falls back on the only JSON file, which may be a model that is broken before its first known key.
/// Its reader will say where.
fn lone_json(names: &Names, kinds: &[Kind]) -> Result<usize> {
    match indices_where(kinds, |kind| kind == Kind::Json)[..] {
        [main] => Ok(main),
        _ if kinds.is_empty() => Err(wrong_files("there is no file; give one model, animation or archive")),
        _ => {
            let visible = list(names, indices_where(kinds, |kind| kind != Kind::HIDDEN));
            let refusal = wrong_files(&format!("there is no model, animation or archive among {visible}"));
            Err(if kinds.contains(&Kind::HIDDEN) { refusal.with_hint("hidden files are passed over") } else { refusal })
        }
    }
}

fn indices_where(kinds: &[Kind], test: impl Fn(Kind) -> bool) -> Vec<usize> {
    (0..kinds.len()).filter(|&index| test(kinds[index])).collect()
}

fn list(names: &Names, indices: impl IntoIterator<Item = usize>) -> String {
    quoted_list(indices.into_iter().map(|index| names.get(index)))
}

fn wrong_files(cause: &str) -> Error {
    Error::new(ErrorCode::WrongFiles, cause)
}
