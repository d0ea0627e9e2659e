//! File names in `Content-Disposition`: those of an upload's parts, and that of a result.

use axum::http::header;
use base64::prelude::{BASE64_STANDARD, Engine};
use multer::Field;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::text::is_display_control;

/// A longer name loses its start, and keeps its extension.
const LONGEST_NAME: usize = 200;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// A part's file name. .NET sends one outside ASCII as a `filename*`, and as a MIME encoded word in `filename`.
pub fn file_name(part: &Field) -> Option<String> {
    let header = part.headers().get(header::CONTENT_DISPOSITION)?;
    let extended = header.to_str().ok().and_then(extended_name);
    extended.or_else(|| part.file_name().map(|plain| encoded_word(plain).unwrap_or_else(|| with_quotes(plain))))
}

/// Browsers and curl escape the double quote, and leave every other `%` as it is.
fn with_quotes(name: &str) -> String {
    name.replace("%22", "\"")
}

/// RFC 8187: `filename*=utf-8''%E6%A8%A1.glb`.
fn extended_name(header: &str) -> Option<String> {
    let mut is_quoted = false;
    let parameters = header.split(|character| {
        is_quoted ^= character == '"';
        character == ';' && !is_quoted
    });
    let mut pairs = parameters.filter_map(|parameter| parameter.split_once('='));
    let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("filename*"))?;
    let (_language, encoded) = strip_prefix_in_any_case(value.trim().trim_matches('"'), "utf-8'")?.split_once('\'')?;
    Some(percent_decode_str(encoded).decode_utf8().ok()?.into_owned())
}

/// RFC 2047: `=?utf-8?B?5qihLmdsYg==?=`.
fn encoded_word(text: &str) -> Option<String> {
    let encoded = strip_prefix_in_any_case(text, "=?utf-8?B?")?.strip_suffix("?=")?;
    String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// RFC 6266: a plain name for every client, and the true one for those that know `filename*`.
pub fn attachment(name: &str) -> String {
    let start = name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME));
    let name = name[start..].replace(is_display_control, "_");
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !" .-_()+".contains(c), "_");
    if plain == name {
        return format!("attachment; filename=\"{plain}\"");
    }
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{}", utf8_percent_encode(&name, ESCAPED_IN_NAMES))
}
