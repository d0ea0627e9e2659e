//! Reads the service's bearer token, and checks requests against it.

use std::io;
use std::path::Path;

use axum::http::{HeaderMap, StatusCode, header};
use subtle::ConstantTimeEq;

use super::Settings;
use super::problem::Problem;

/// The start of the `Authorization` header, in any case.
const SCHEME: &[u8] = b"Bearer ";

/// The token that the settings give, if any.
///
/// An empty token is refused: it is probably a secret that failed to arrive, and must not leave the service open.
pub fn token(settings: &Settings) -> io::Result<Option<String>> {
    let text = match (&settings.token_file, &settings.token) {
        (Some(path), _) => read_token_file(path)?,
        (None, Some(token)) => token.clone(),
        (None, None) => return Ok(None),
    };
    match text.trim() {
        "" => Err(io::Error::other("the token is empty; give one, or leave the setting out")),
        token => Ok(Some(token.into())),
    }
}

fn read_token_file(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path).map_err(|error| io::Error::other(format!("the token file {path:?}: {error}")))?;
    Ok(crate::input::text(&bytes).into_owned())
}

/// Refuses a request that lacks the service's token. Without a token, every request passes.
pub fn check(token: Option<&str>, headers: &HeaderMap) -> Result<(), Problem> {
    let Some(token) = token else { return Ok(()) };
    if bearer_token(headers).is_some_and(|given| given.ct_eq(token.as_bytes()).into()) {
        return Ok(());
    }
    let detail = "send the service's token as `Authorization: Bearer TOKEN`";
    Err(Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail))
}

fn bearer_token(headers: &HeaderMap) -> Option<&[u8]> {
    let authorization = headers.get(header::AUTHORIZATION)?.as_bytes();
    let (scheme, token) = authorization.split_at_checked(SCHEME.len())?;
    scheme.eq_ignore_ascii_case(SCHEME).then(|| token.trim_ascii())
}
