//! The real router, called without a socket.

mod access;
mod archives;
mod embedded;
mod headers;
mod preview;
mod problems;
mod uploads;

use axum::body::Body;
use axum::http::request::Builder;
use axum::http::{HeaderMap, Request};
use framekiln::server::{Settings, router};
use tower::ServiceExt;

use crate::support::{assert_mentions, parse};

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    fn assert_problem(&self, status: u16, code: &str, words: &[&str]) {
        let problem = parse(&self.body);
        assert_eq!(self.status, status, "{problem}");
        assert_eq!(problem["status"], status, "{problem}");
        assert_eq!(problem["code"], code, "{problem}");
        assert_mentions(problem["detail"].as_str().unwrap(), words);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert!(self.headers.contains_key("x-request-id"));
    }
}

fn call_with(settings: &Settings, request: Builder, body: impl Into<Body>) -> Answer {
    let request = request.body(body.into()).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let response = router(settings.clone()).unwrap().oneshot(request).await.unwrap();
        let (head, body) = response.into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        Answer { status: head.status.as_u16(), headers: head.headers, body: body.into() }
    })
}

fn call(request: Builder, body: &[u8]) -> Answer {
    call_with(&Settings::default(), request, body.to_vec())
}

fn get(uri: &str) -> Answer {
    call(Request::get(uri), b"")
}

/// One part of a multipart form.
#[derive(Clone)]
struct Part {
    /// What follows `form-data;` in its Content-Disposition.
    parameters: Vec<u8>,
    content: Vec<u8>,
}

impl Part {
    fn new(parameters: impl AsRef<[u8]>, content: &[u8]) -> Self {
        Self { parameters: parameters.as_ref().into(), content: content.into() }
    }

    fn field(name: &str, value: &str) -> Self {
        Self::new(format!(r#"name="{name}""#), value.as_bytes())
    }

    /// The service takes a file under any field name, so this is not the usual `file`.
    fn file(file_name: &str, content: &[u8]) -> Self {
        Self::new(format!(r#"name="any"; filename="{file_name}""#), content)
    }
}

fn form_request(uri: &str) -> Builder {
    Request::post(uri).header("content-type", "multipart/form-data; boundary=cut")
}

fn form_body(parts: &[Part]) -> Vec<u8> {
    let mut body = Vec::new();
    for part in parts {
        body.extend(b"--cut\r\nContent-Disposition: form-data; ");
        body.extend(&part.parameters);
        body.extend(b"\r\n\r\n");
        body.extend(&part.content);
        body.extend(b"\r\n");
    }
    body.extend(b"--cut--\r\n");
    body
}

fn upload(uri: &str, parts: &[Part]) -> Answer {
    call(form_request(uri), &form_body(parts))
}
