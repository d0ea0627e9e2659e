//! Material names: Shift-JIS text, which games treat as bytes.

use std::borrow::Cow;

use encoding_rs::SHIFT_JIS;
use unicode_normalization::UnicodeNormalization;

use crate::Result;
use crate::btk::Animation;
use crate::btk::check::does_not_fit;

/// Characters that Python's Shift-JIS, and so btk-conv, gives for codes that Windows reads as others.
const TWINS: [(char, char); 5] = [('〜', '～'), ('‖', '∥'), ('¢', '￠'), ('£', '￡'), ('¬', '￢')];

pub fn decode_name(bytes: &[u8]) -> Cow<'_, str> {
    SHIFT_JIS.decode_without_bom_handling(bytes).0
}

pub fn encode_name(animation: &Animation) -> Result<Vec<u8>> {
    let name = &animation.material_name;
    if name.contains('\0') {
        return Err(does_not_fit("a name cannot hold a NUL character"));
    }
    if let Some(bytes) =
        animation.material_name_bytes.as_ref().filter(|bytes| decode_name(bytes) == *name && !bytes.contains(&0))
    {
        return Ok(bytes.clone());
    }
    let encode = |text: &str| {
        let text: String =
            text.chars().map(|c| TWINS.iter().find(|twins| twins.0 == c).map_or(c, |twins| twins.1)).collect();
        let (bytes, _, lossy) = SHIFT_JIS.encode(&text);
        (!lossy).then(|| bytes.into_owned())
    };
    // Text from macOS may have a kana and its voicing mark apart.
    let composed: String = name.nfc().collect();
    encode(name).or_else(|| encode(&composed)).ok_or_else(|| {
        match composed.chars().find(|c| encode(&c.to_string()).is_none()) {
            Some(char::REPLACEMENT_CHARACTER) | None => {
                does_not_fit(format_args!("{name:?} has bytes that are not UTF-8; save the file as UTF-8"))
            }
            Some(lacking) => {
                does_not_fit(format_args!("Shift-JIS lacks the {lacking:?} in {composed:?}; rename the material"))
            }
        }
    })
}

/// Games add each byte as a signed value.
pub fn hash(name: &[u8]) -> u16 {
    name.iter().fold(0, |total: u16, &byte| total.wrapping_mul(3).wrapping_add_signed((byte as i8).into()))
}
