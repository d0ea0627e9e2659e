//! The headers of a result. Users' text in them is escaped down to plain ASCII.

use axum::http::{HeaderMap, HeaderName, HeaderValue, Request, header};
use serde::Serialize;
use tower_http::request_id::{MakeRequestId, RequestId};

use super::disposition;
use crate::{Prepared, Warning};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
pub const WARNINGS: HeaderName = HeaderName::from_static("x-warnings");
pub const NOTES: HeaderName = HeaderName::from_static("x-notes");
/// The longest `X-Warnings` or `X-Notes`. Proxies pass headers of this size with their default settings.
const MAX_LIST_BYTES: usize = 1024;
/// The lengths in characters that are tried for a message that is too long. Escaped, a character takes up to 12 bytes.
const SHORTENED_LENGTHS: [usize; 4] = [800, 400, 150, 70];

/// Makes request ids. tower-http's own generator needs /dev/urandom in a static binary, and an empty image has none.
#[derive(Clone)]
pub struct RandomId;

impl MakeRequestId for RandomId {
    fn make_request_id<B>(&mut self, _: &Request<B>) -> Option<RequestId> {
        let id = format!("{:032x}", fastrand::u128(..));
        HeaderValue::try_from(id).ok().map(RequestId::new)
    }
}

/// The headers that go before the bytes of `prepared`.
pub fn of(prepared: &Prepared, compressed: bool) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let mut set = |name: HeaderName, value: &str| {
        if let Ok(value) = HeaderValue::from_str(value) {
            headers.insert(name, value);
        }
    };
    set(header::CONTENT_TYPE, prepared.media_type());
    set(header::CONTENT_DISPOSITION, &disposition::attachment(prepared.name()));
    if compressed {
        set(header::CONTENT_ENCODING, "gzip");
    }
    set(header::VARY, "accept-encoding");
    let shorten_warning =
        |warning: &Warning, length| Warning { message: shortened(&warning.message, length), ..warning.clone() };
    if let Some(warnings) = json_list(prepared.warnings(), shorten_warning) {
        set(WARNINGS, &warnings);
    }
    if let Some(notes) = json_list(prepared.notes(), |note, length| shortened(note, length)) {
        set(NOTES, &notes);
    }
    headers
}

/// A JSON array of as many items as fit in a header.
/// A first item that is too long by itself is shortened. `None` if there are no items.
fn json_list<T: Serialize>(items: &[T], shorten: impl Fn(&T, usize) -> T) -> Option<String> {
    let first = items.first()?;
    let fits = |json: &String| json.len() <= MAX_LIST_BYTES;
    let prefixes = (1..=items.len()).map(|count| ascii_json(&items[..count]));
    if let Some(longest) = prefixes.take_while(fits).last() {
        return Some(longest);
    }
    SHORTENED_LENGTHS.into_iter().map(|length| ascii_json(&[shorten(first, length)])).find(fits)
}

fn shortened(message: &str, length: usize) -> String {
    message.chars().take(length).chain("...".chars()).collect()
}

/// JSON in which everything outside printable ASCII is a `\u` escape.
fn ascii_json(items: &[impl Serialize]) -> String {
    let json = serde_json::to_string(items).unwrap_or_default();
    let mut ascii = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => ascii.push(char::from(byte)),
            _ => ascii.push_str(&format!("\\u{unit:04x}")),
        }
    }
    ascii
}
