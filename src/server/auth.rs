//! The bearer token.

use std::io;

use axum::http::{HeaderMap, StatusCode, header};
use subtle::ConstantTimeEq;

use super::Settings;
use super::problem::Problem;

/// An empty token is a secret that failed to arrive, and must not leave the service open.
pub fn token(settings: &Settings) -> io::Result<Option<String>> {
    let read =
        |path| std::fs::read(path).map_err(|error| io::Error::other(format!("the token file {path:?}: {error}")));
    let from_file =
        settings.token_file.as_ref().map(read).transpose()?.map(|bytes| crate::input::text(&bytes).into_owned());
    match from_file.as_ref().or(settings.token.as_ref()).map(|token| token.trim()) {
        Some("") => Err(io::Error::other("the token is empty; give one, or leave the setting out")),
        token => Ok(token.map(String::from)),
    }
}

pub fn check(token: Option<&str>, headers: &HeaderMap) -> Result<(), Problem> {
    let Some(token) = token else { return Ok(()) };
    match headers.get(header::AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked("Bearer ".len())) {
        Some((scheme, given))
            if scheme.eq_ignore_ascii_case(b"Bearer ") && given.trim_ascii().ct_eq(token.as_bytes()).into() =>
        {
            Ok(())
        }
        _ => Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send the service's token as `Authorization: Bearer TOKEN`",
        )),
    }
}
