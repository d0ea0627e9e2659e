//! Errors as RFC 9457 problems.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::{App, Settings};
use crate::{Error, ErrorCode};

pub const MEDIA_TYPE: &str = "application/problem+json";

/// Why a request was refused.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Problem {
    /// The status's usual name.
    title: &'static str,
    status: u16,
    /// A stable name for the kind of problem.
    pub code: &'static str,
    /// The file, the place and the cause, and what to do.
    pub detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl ToString) -> Self {
        Self {
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.to_string(),
        }
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", detail)
    }

    pub fn too_large(settings: &Settings) -> Self {
        let limit = settings.max_upload.min(bytesize::ByteSize(settings.max_memory.as_u64() / 2));
        let detail = format!(
            "the upload is past the limit of {limit}; send less, or raise --max-upload (and --max-memory to twice that)"
        );
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "upload_too_large", detail)
    }

    pub fn timeout(detail: impl ToString) -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "timeout", detail)
    }

    pub fn busy(cause: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "busy", format_args!("{cause}; try again after Retry-After"))
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "framekiln has a fault; please report it with the file",
        )
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error.code() {
            ErrorCode::InvalidOption | ErrorCode::NoMatch | ErrorCode::WrongFiles => StatusCode::BAD_REQUEST,
            ErrorCode::UnsupportedKind => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            ErrorCode::Cancelled => StatusCode::REQUEST_TIMEOUT,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error.code().name(), error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = serde_json::to_string(&self).unwrap_or_default() + "\n";
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], body).into_response();
        match status {
            // From 1 to 5 s, at random, so that clients who were turned away together do not come back together.
            StatusCode::SERVICE_UNAVAILABLE => {
                response.headers_mut().insert(header::RETRY_AFTER, fastrand::u16(1..=5).into())
            }
            StatusCode::UNAUTHORIZED => {
                response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            _ => None,
        };
        response.extensions_mut().insert(self);
        response
    }
}

/// Turns the plain refusals of axum and tower-http into problems.
pub async fn from_framework(State(app): State<Arc<App>>, response: Response) -> Response {
    let status = response.status();
    if status.as_u16() < 400 || response.extensions().get::<Problem>().is_some() {
        return response;
    }
    let problem = match status {
        StatusCode::NOT_FOUND => Problem::new(status, "not_found", "there is no such route; /docs lists them"),
        StatusCode::METHOD_NOT_ALLOWED => {
            Problem::new(status, "method_not_allowed", "this route takes only the methods in Allow")
        }
        StatusCode::PAYLOAD_TOO_LARGE => Problem::too_large(&app.settings),
        _ if status.is_server_error() => Problem::internal(),
        _ => Problem::bad_request("the request cannot be understood"),
    };
    let mut replacement = problem.into_response();
    replacement
        .headers_mut()
        .extend(response.headers().get(header::ALLOW).map(|methods| (header::ALLOW, methods.clone())));
    replacement
}
