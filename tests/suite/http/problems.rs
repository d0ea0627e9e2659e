//! Every refusal is a problem document with a status and a code.

use axum::body::Body;
use bytesize::ByteSize;
use framekiln::server::Settings;

use super::{Part, call, call_with, form_body, form_request, get, upload};
use crate::support::{EMBER, LAVA, parse};

fn ember() -> Part {
    Part::file("a.glb", EMBER)
}

#[test]
fn a_wrong_option_is_refused() {
    upload("/bake?fsp=3", &[ember()]).assert_problem(400, "invalid_option", &["\"fsp\"", "`fps`"]);
    upload("/bake", &[ember(), Part::field("fps", "29,97")]).assert_problem(400, "invalid_option", &["`fps`", "29,97"]);
    upload("/bake?fps=1", &[ember(), Part::field("fps", "2")]).assert_problem(400, "invalid_option", &["twice"]);
    upload("/bake?clip=Wlak", &[ember()]).assert_problem(400, "no_match", &["\"Walk\""]);
}

#[test]
fn anything_but_one_sound_model_is_refused() {
    let btk = || Part::file("b.json", LAVA);
    upload("/bake", &[Part::field("fps", "1")]).assert_problem(400, "wrong_files", &["no file"]);
    upload("/bake", &[ember(), btk()]).assert_problem(400, "wrong_files", &["a.glb", "b.json"]);
    upload("/bake", &[btk()]).assert_problem(415, "unsupported_kind", &["b.json", "BTK"]);
    upload("/bake", &[Part::file("a.glb", &EMBER[..99])]).assert_problem(422, "broken_file", &["a.glb", "cut off"]);
}

#[test]
fn a_form_that_is_cut_off_is_refused() {
    let body = form_body(&[ember()]);
    call(form_request("/bake"), &body[..500]).assert_problem(400, "bad_request", &["multipart"]);
}

#[test]
fn a_wrong_path_or_method_is_refused() {
    get("/nowhere").assert_problem(404, "not_found", &["/docs"]);
    let wrong_method = get("/bake");
    wrong_method.assert_problem(405, "method_not_allowed", &[]);
    assert_eq!(wrong_method.headers["allow"], "POST");
}

fn small_limits() -> Settings {
    Settings { max_upload: ByteSize(5000), max_parts: 2, ..Settings::default() }
}

#[test]
fn an_upload_that_states_too_large_a_length_is_refused() {
    let body = form_body(&[ember()]);
    let request = form_request("/bake").header("content-length", body.len());
    call_with(&small_limits(), request, body).assert_problem(413, "upload_too_large", &["--max-upload"]);
}

#[test]
fn a_chunked_upload_that_grows_too_large_is_refused() {
    let bytes = form_body(&[ember()]);
    let chunks: Vec<std::io::Result<_>> = bytes.chunks(1000).map(|chunk| Ok(chunk.to_vec())).collect();
    let body = Body::from_stream(futures_util::stream::iter(chunks));
    call_with(&small_limits(), form_request("/bake"), body).assert_problem(413, "upload_too_large", &[]);
}

#[test]
fn a_form_with_too_many_parts_is_refused() {
    let body = form_body(&vec![Part::file("a", b"1"); 3]);
    call_with(&small_limits(), form_request("/bake"), body).assert_problem(413, "upload_too_large", &["--max-parts"]);
}

#[test]
fn a_problem_names_its_option_or_its_line_and_column() {
    let problem = |uri: &str, file: &[u8]| parse(&upload(uri, &[Part::file("a.json", file)]).body);
    for (query, option) in
        [("fps=30-", "fps"), ("axes=x", "axes"), ("clip=Swim", "clip"), ("format=pc2&pretty=1", "pretty")]
    {
        assert_eq!(problem(&format!("/bake?{query}"), EMBER)["option"], option);
    }
    let mistake = problem("/btk", "{\"é\": 1,\n \"é2\": 2, \"duration\": -1}".as_bytes());
    assert_eq!(mistake["file"], "a.json");
    assert_eq!([&mistake["line"], &mistake["column"]], [2, 23]);
}
