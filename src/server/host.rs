//! The `Host` header that RFC 9112, section 3.2, demands. hyper leaves this check to the server.

use std::net::Ipv6Addr;

use axum::extract::Request;
use axum::http::{Version, header};

use super::problem::Problem;

/// What RFC 3986 allows in a host name beside letters, digits and percent escapes.
const NAME_PUNCTUATION: &[u8] = b"-._~!$&'()*+,;=";

/// The middleware that refuses a missing, repeated or invalid `Host`. HTTP/1.0 needs none.
pub async fn check(request: Request) -> Result<Request, Problem> {
    let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
    let detail = match hosts[..] {
        [] if request.version() == Version::HTTP_10 => return Ok(request),
        [host] if host.to_str().is_ok_and(is_valid) => return Ok(request),
        [] => "an HTTP/1.1 request needs a Host header",
        [_] => "the Host header must be a host name or an address, with or without a port",
        _ => "the request has more than one Host header; send one",
    };
    Err(Problem::bad_request(detail))
}

/// Whether `value` is `uri-host [ ":" port ]`, where each part may be empty.
/// `http::uri::Authority` would also take `user@host:word`.
fn is_valid(value: &str) -> bool {
    let host = value.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(value);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => is_name(host.as_bytes()),
    }
}

fn is_name(name: &[u8]) -> bool {
    name.iter().enumerate().all(|(index, byte)| match byte {
        b'%' => name.get(index + 1..index + 3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
        _ => byte.is_ascii_alphanumeric() || NAME_PUNCTUATION.contains(byte),
    })
}
