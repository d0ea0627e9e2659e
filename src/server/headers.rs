//! The headers of a result. Users' text in them is escaped down to plain ASCII.

use axum::http::{HeaderMap, HeaderName, HeaderValue, Request, header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tower_http::request_id::{MakeRequestId, RequestId};

use crate::{Prepared, Warning};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
pub const WARNINGS: HeaderName = HeaderName::from_static("x-warnings");
/// What proxies pass without being told to.
const LONGEST_WARNINGS: usize = 1024;
const LONGEST_NAME: usize = 200;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// tower-http's own ids need /dev/urandom in a static binary, and an empty image has none.
#[derive(Clone)]
pub struct RandomId;

impl MakeRequestId for RandomId {
    fn make_request_id<B>(&mut self, _: &Request<B>) -> Option<RequestId> {
        HeaderValue::try_from(format!("{:032x}", fastrand::u128(..))).ok().map(RequestId::new)
    }
}

pub fn of(prepared: &Prepared, compressed: bool) -> HeaderMap {
    let headers = [
        (header::CONTENT_TYPE, Some(prepared.media_type().into())),
        (header::CONTENT_DISPOSITION, Some(disposition(prepared.name()))),
        (header::CONTENT_ENCODING, compressed.then(|| "gzip".into())),
        (header::VARY, Some("accept-encoding".into())),
        (WARNINGS, (!prepared.warnings().is_empty()).then(|| warnings(prepared.warnings()))),
    ];
    headers.into_iter().filter_map(|(name, value)| Some((name, HeaderValue::try_from(value?).ok()?))).collect()
}

/// RFC 6266: a plain name for every client, and the true one for those that know `filename*`.
fn disposition(name: &str) -> String {
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..].replace(char::is_control, "_");
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !" .-_()+".contains(c), "_");
    if plain == name {
        return format!("attachment; filename=\"{plain}\"");
    }
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{}", utf8_percent_encode(&name, ESCAPED_IN_NAMES))
}

/// As many warnings as fit, the first of them shortened if it alone does not.
fn warnings(all: &[Warning]) -> String {
    let fits = |text: &String| text.len() <= LONGEST_WARNINGS;
    let whole = (1..=all.len()).map(|count| ascii_json(&all[..count])).take_while(fits).last();
    whole.unwrap_or_else(|| {
        let shortened = |length| {
            Warning::new(all[0].code, all[0].message.chars().take(length).chain("...".chars()).collect::<String>())
        };
        [800, 400, 150, 70].map(|length| ascii_json(&[shortened(length)])).into_iter().find(fits).unwrap_or_default()
    })
}

fn ascii_json(warnings: &[Warning]) -> String {
    let escape = |unit: u16| if unit < 0x7F { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    serde_json::to_string(warnings).unwrap_or_default().encode_utf16().map(escape).collect()
}
