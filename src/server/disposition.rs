//! `Content-Disposition`: the names of an upload's parts, and the file name of a result.

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::text::is_display_control;

/// The longest file name in a response, in bytes. A longer name loses its start, and keeps its extension.
const LONGEST_NAME: usize = 200;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// The names in a part's `Content-Disposition`. multer reads them only in lower case and in UTF-8.
pub struct Disposition {
    pub field: String,
    pub file_name: Option<String>,
}

impl Disposition {
    /// Parses a part's header.
    /// If the form states no charset, a header that is not UTF-8 (RFC 7578) is Latin-1 (RFC 6266).
    pub fn parse(header: &[u8], form_charset: Option<&'static Encoding>) -> Self {
        let unstated_charset = if str::from_utf8(header).is_ok() { UTF_8 } else { WINDOWS_1252 };
        // A header cannot be UTF-16, for which `output_encoding` gives UTF-8.
        let charset = form_charset.map_or(unstated_charset, Encoding::output_encoding);
        // Decoding comes first, because the second byte of a Shift-JIS character can look like a backslash.
        let text = charset.decode(header).0;

        // .NET sends a name outside ASCII as a `filename*`, and as a MIME encoded word in `filename`.
        let extended = parameter(&text, "filename*").and_then(|value| extended_name(&value));
        let plain =
            parameter(&text, "filename").map(|name| encoded_word(&name).unwrap_or_else(|| unescape_quotes(&name)));
        Self { field: parameter(&text, "name").unwrap_or_default(), file_name: extended.or(plain) }
    }
}

/// The value of the first parameter that has the name `wanted`, in any letter case (RFC 2183).
fn parameter(header: &str, wanted: &str) -> Option<String> {
    let mut rest = header;
    loop {
        let (before, after) = rest.split_once('=')?;
        let name = before.rsplit(';').next()?.trim();
        let (value, after_value) = split_value(after.trim_start());
        if name.eq_ignore_ascii_case(wanted) {
            return Some(value.replace("\\\"", "\""));
        }
        rest = after_value;
    }
}

/// Splits a parameter's value, without its quotes, from the text after it.
///
/// A backslash escapes only a quote, because clients send Windows paths with single backslashes.
fn split_value(text: &str) -> (&str, &str) {
    let Some(quoted) = text.strip_prefix('"') else {
        let (value, rest) = text.split_once(';').unwrap_or((text, ""));
        return (value.trim_end(), rest);
    };
    let closing_quote = quoted.match_indices('"').find(|&(index, _)| !quoted[..index].ends_with('\\'));
    closing_quote.map_or((quoted, ""), |(index, _)| (&quoted[..index], &quoted[index + 1..]))
}

/// Restores the double quotes in a file name. Browsers and curl escape those, and leave every other `%` as it is.
fn unescape_quotes(name: &str) -> String {
    name.replace("%22", "\"")
}

/// Decodes an extended value (RFC 8187), as in `filename*=utf-8''%E6%A8%A1.glb`.
fn extended_name(value: &str) -> Option<String> {
    let (charset, rest) = value.split_once('\'')?;
    let (_language, encoded) = rest.split_once('\'')?;
    decode(charset, &percent_decode_str(encoded).collect::<Vec<u8>>())
}

/// Decodes a MIME encoded word (RFC 2047), such as `=?utf-8?B?5qihLmdsYg==?=`.
fn encoded_word(text: &str) -> Option<String> {
    let (charset, rest) = text.strip_prefix("=?")?.strip_suffix("?=")?.split_once('?')?;
    let encoded = rest.strip_prefix(['B', 'b'])?.strip_prefix('?')?;
    decode(charset, &BASE64_STANDARD.decode(encoded).ok()?)
}

/// Decodes text. `None` if the charset is unknown, or the bytes are not valid in it.
fn decode(charset: &str, bytes: &[u8]) -> Option<String> {
    let encoding = Encoding::for_label(charset.as_bytes())?;
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
}

/// A result's `Content-Disposition` (RFC 6266):
/// an ASCII name for every client, and the true name for clients that know `filename*`.
pub fn attachment(name: &str) -> String {
    let start = name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME));
    let name = name[start..].replace(is_display_control, "_");
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !" .-_()+".contains(c), "_");
    if plain == name {
        return format!("attachment; filename=\"{plain}\"");
    }
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{}", utf8_percent_encode(&name, ESCAPED_IN_NAMES))
}
