//! The headers of a result. Users' text in them is escaped down to plain ASCII.

use axum::http::{HeaderMap, HeaderName, HeaderValue, Request, header};
use tower_http::request_id::{MakeRequestId, RequestId};

use super::disposition;
use crate::{Prepared, Warning};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
pub const WARNINGS: HeaderName = HeaderName::from_static("x-warnings");
/// What proxies pass without being told to.
const LONGEST_WARNINGS: usize = 1024;
/// The numbers of characters to which a lone warning is cut, in turn, until it fits. One may need 12 bytes.
const SHORTENED_LENGTHS: [usize; 4] = [800, 400, 150, 70];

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
        (header::CONTENT_DISPOSITION, Some(disposition::attachment(prepared.name()))),
        (header::CONTENT_ENCODING, compressed.then(|| "gzip".into())),
        (header::VARY, Some("accept-encoding".into())),
        (WARNINGS, warnings(prepared.warnings())),
    ];
    headers.into_iter().filter_map(|(name, value)| Some((name, HeaderValue::try_from(value?).ok()?))).collect()
}

/// As many warnings as fit, the first of them shortened if it alone does not. `None` if there are none.
fn warnings(all: &[Warning]) -> Option<String> {
    let fits = |text: &String| text.len() <= LONGEST_WARNINGS;
    let whole = (1..=all.len()).map(|count| ascii_json(&all[..count])).take_while(fits).last();
    whole.or_else(|| {
        let first = all.first()?;
        let shortened = |length| first.message.chars().take(length).chain("...".chars()).collect();
        let as_json = |message| ascii_json(&[Warning { message, ..first.clone() }]);
        SHORTENED_LENGTHS.into_iter().map(shortened).map(as_json).find(fits)
    })
}

fn ascii_json(warnings: &[Warning]) -> String {
    let escape = |unit: u16| if unit < 0x7F { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    serde_json::to_string(warnings).unwrap_or_default().encode_utf16().map(escape).collect()
}
