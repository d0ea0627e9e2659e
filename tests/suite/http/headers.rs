//! The headers of a result.

use std::io::Read;

use axum::http::Request;
use flate2::read::GzDecoder;
use serde_json::Value;

use super::{Answer, Part, call, upload};
use crate::support::model::Model;
use crate::support::*;

const LONGEST_WARNINGS_HEADER: usize = 1024;

/// Thirty clips that move no node, each of which gives a warning with its name.
fn model_with_many_warnings() -> Model {
    let mut model = Model::triangle();
    for clip in 0..30 {
        model = model.clip("/cameras/0/x", "STEP", &[0.0], &[[0.0]]);
        model = model.set(&format!("animations/{clip}/name"), "歩く\r\n\"");
    }
    model
}

/// Checks that the header is short ASCII, and parses it.
#[track_caller]
fn warnings_header(answer: &Answer) -> Value {
    let text = answer.headers["x-warnings"].to_str().unwrap();
    assert!(text.len() <= LONGEST_WARNINGS_HEADER);
    parse(text.as_bytes())
}

#[test]
fn a_file_name_is_escaped_to_ascii() {
    let answer = upload("/bake", &[Part::file("../模型;.glb", &Model::triangle().glb())]);
    let disposition = "attachment; filename=\"____baked.json\"; filename*=UTF-8''%E6%A8%A1%E5%9E%8B%3B_baked.json";
    assert_eq!(answer.headers["content-disposition"], disposition);
}

#[test]
fn of_many_warnings_the_first_are_sent() {
    let answer = upload("/bake", &[Part::file("a", &model_with_many_warnings().glb())]);
    let warnings = warnings_header(&answer);
    assert_eq!(warnings[0]["code"], "empty_clip");
    assert_eq!(warnings[0], parse(&answer.body)["warnings"][0]);
}

#[test]
fn a_long_warning_is_shortened() {
    let model = model_with_many_warnings().set("animations/0/name", "𝄞".repeat(999));
    let answer = upload("/bake", &[Part::file("a", &model.glb())]);
    assert_eq!(warnings_header(&answer)[0]["code"], "empty_clip");
}

#[test]
fn a_client_on_a_fast_link_gets_gzip_only_if_it_insists() {
    let accepting = |encodings: &str| call(Request::post("/bake?fps=8").header("accept-encoding", encodings), EMBER);
    let plain = accepting("gzip, deflate");
    assert!(!plain.headers.contains_key("content-encoding"));
    let compressed = accepting("deflate, GZIP;q=0.5, identity;q=0");
    assert_eq!(compressed.headers["content-encoding"], "gzip");
    assert!(compressed.body.len() < plain.body.len() / 2);

    let mut decompressed = Vec::new();
    GzDecoder::new(&compressed.body[..]).read_to_end(&mut decompressed).unwrap();
    assert!(decompressed == plain.body);
}

#[test]
fn the_callers_request_id_is_sent_back() {
    let answer = call(Request::post("/bake").header("x-request-id", "mine"), &Model::triangle().glb());
    assert_eq!(answer.headers["x-request-id"], "mine");
}
