//! Errors as RFC 9457 problems.

use std::fmt;
use std::ops::RangeInclusive;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::{Error, ErrorCode, flags};

pub const MEDIA_TYPE: &str = "application/problem+json";
/// The range of `Retry-After`.
/// The value is random, so that clients who were turned away together do not come back together.
const RETRY_SECONDS: RangeInclusive<u16> = 1..=5;

/// Why a request was refused.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Problem {
    /// The status's usual name.
    title: &'static str,
    status: u16,
    /// A stable name for the kind of problem.
    pub code: &'static str,
    /// The file, the place and the cause, and what to do.
    detail: String,
    #[serde(flatten)]
    subject: Box<Subject>,
}

/// What a problem is about, for a program that wants to point at it. Each field is there only if it is known.
#[derive(Clone, Debug, Default, Serialize, utoipa::ToSchema)]
struct Subject {
    /// The option that is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    option: Option<String>,
    /// The name of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    file: Option<String>,
    /// The line in the file's JSON, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    line: Option<usize>,
    /// The column in the file's JSON, in characters, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    column: Option<usize>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl ToString) -> Self {
        Self {
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.to_string(),
            subject: Box::default(),
        }
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", detail)
    }

    pub fn too_large(detail: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "upload_too_large", detail)
    }

    pub fn timeout(detail: impl ToString) -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "timeout", detail)
    }

    pub fn busy(cause: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "busy", format_args!("{cause}; try again after Retry-After"))
    }

    pub fn internal() -> Self {
        let detail = "framekiln has a fault; please report it with the file";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail)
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
        let mut detail = flags::explain(&error);
        if error.memory_wanted().is_some() {
            detail += "; a job can have about half of --max-memory";
        }
        let subject = Subject {
            option: error.option_name().map(String::from),
            file: error.file().map(String::from),
            line: error.position().map(|position| position.line),
            column: error.position().map(|position| position.column),
        };
        Self { subject: Box::new(subject), ..Self::new(status, error.code().name(), detail) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Problem {}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = serde_json::to_string(&self).unwrap_or_default() + "\n";
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], body).into_response();
        if status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(header::RETRY_AFTER, fastrand::u16(RETRY_SECONDS).into());
        }
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

/// Turns the plain refusals of axum and tower-http into problems.
pub async fn from_framework(response: Response) -> Response {
    let status = response.status();
    if status.as_u16() < 400 || response.extensions().get::<Problem>().is_some() {
        return response;
    }
    let problem = match status {
        StatusCode::NOT_FOUND => Problem::new(status, "not_found", "there is no such route; /docs lists them"),
        StatusCode::METHOD_NOT_ALLOWED => {
            Problem::new(status, "method_not_allowed", "this route takes only the methods in Allow")
        }
        _ if status.is_server_error() => Problem::internal(),
        _ => Problem::bad_request("the request cannot be understood"),
    };
    let mut replacement = problem.into_response();
    if let Some(methods) = response.headers().get(header::ALLOW) {
        replacement.headers_mut().insert(header::ALLOW, methods.clone());
    }
    replacement
}
