//! The token, and CORS.

use axum::http::Request;
use framekiln::server::{Settings, router};

use super::call_with;
use crate::support::LAVA;

fn with_token(token: &str) -> Settings {
    Settings { token: Some(token.into()), ..Settings::default() }
}

#[test]
fn a_token_guards_the_three_jobs_and_nothing_else() {
    let settings = with_token("secret\n");
    let post =
        |uri, authorization| call_with(&settings, Request::post(uri).header("authorization", authorization), LAVA);
    for (uri, authorization) in [("/bake", "Bearer secre"), ("/btk", "secret"), ("/inspect", "")] {
        post(uri, authorization).assert_problem(401, "unauthorized", &["Bearer"]);
    }
    assert_eq!(post("/btk", "bearer secret").status, 200);
    assert_eq!(call_with(&settings, Request::get("/healthz"), "").status, 200);
}

#[test]
fn a_blank_token_is_refused() {
    assert!(router(with_token(" ")).is_err());
}

#[test]
fn only_listed_origins_may_call() {
    let is_allowed = |settings: &Settings, origin: &str| {
        let preflight =
            Request::options("/bake").header("origin", origin).header("access-control-request-method", "POST");
        call_with(settings, preflight, "").headers.contains_key("access-control-allow-origin")
    };
    let listed = Settings { cors_origin: vec!["https://a.example/".into()], ..Settings::default() };
    assert!(is_allowed(&listed, "https://a.example"));
    assert!(!is_allowed(&listed, "https://b.example"));
    assert!(!is_allowed(&Settings::default(), "https://a.example"));
}
