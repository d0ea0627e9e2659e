//! The real router, called without a socket.

use std::io::Read;

use axum::body::Body;
use axum::http::request::Builder;
use axum::http::{HeaderMap, Request};
use framekiln::server::{Settings, router};
use serde_json::json;
use tower::ServiceExt;

use crate::support::model::Model;
use crate::support::*;

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

fn call_with(settings: Settings, request: Builder, body: impl Into<Body>) -> Answer {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (head, body) =
            router(settings).unwrap().oneshot(request.body(body.into()).unwrap()).await.unwrap().into_parts();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            body: axum::body::to_bytes(body, usize::MAX).await.unwrap().into(),
        }
    })
}

fn call(request: Builder, body: &[u8]) -> Answer {
    call_with(Settings::default(), request, body.to_vec())
}

/// A part is its name, or `name@file name`, and its content.
fn form(uri: &str, parts: &[(&str, &[u8])]) -> (Builder, Vec<u8>) {
    let part = |(name, bytes): &(&str, &[u8])| {
        let name = name.replacen('@', "\"; filename=\"", 1);
        [format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n").as_bytes(), bytes, b"\r\n"]
            .concat()
    };
    (
        Request::post(uri).header("content-type", "multipart/form-data; boundary=cut"),
        parts.iter().flat_map(part).chain(*b"--cut--\r\n").collect(),
    )
}

fn upload(uri: &str, parts: &[(&str, &[u8])]) -> Answer {
    let (request, body) = form(uri, parts);
    call(request, &body)
}

impl Answer {
    #[track_caller]
    fn is_problem(&self, status: u16, code: &str, words: &[&str]) {
        let problem = parse(&self.body);
        assert_eq!(
            (self.status, &problem["status"], &problem["code"]),
            (status, &json!(status), &json!(code)),
            "{problem}"
        );
        assert!(
            self.headers["content-type"] == "application/problem+json" && self.headers.contains_key("x-request-id")
        );
        assert_mentions(problem["detail"].as_str().unwrap(), words);
    }
}

#[test]
fn options_come_from_the_query_and_from_fields_before_or_after_the_file() {
    let parts: [(&str, &[u8]); 5] =
        [("clip", b"Run"), ("any@ember.glb", EMBER), ("pretty", b"True"), ("clip", b"Idle"), ("scale", b"")];
    let answer = upload("/bake?fps=5&skin=0", &parts);
    assert!(
        answer.body
            == bytes_of(prepare(EMBER, json!({"fps": 5, "skin": false, "pretty": true, "clip": ["Run", "Idle"]})))
    );
    assert_eq!(answer.headers["content-type"], "application/json");
    assert_eq!(answer.headers["content-disposition"], "attachment; filename=\"ember_baked.json\"");
    assert!(!answer.headers.contains_key("x-warnings"));
}

#[test]
fn a_file_may_be_the_body_a_text_part_or_have_side_files() {
    let btk = call(Request::post("/btk"), LAVA);
    assert!(btk.body.starts_with(b"J3D1btk1") && upload("/btk", &[("file", LAVA)]).body == btk.body);
    let model = Model::triangle();
    let answer =
        upload("/inspect", &[("a@data.bin", &model.binary), ("b@a.gltf", &model.gltf("sub/data.bin")), ("c@", b"")]);
    assert_eq!(parse(&answer.body)["vertices"], 3);
}

#[test]
fn an_upload_may_be_larger_than_axums_own_limit_and_need_more_than_its_first_estimate() {
    let mut padded = Model::triangle();
    padded.view(vec![0; 3 << 20]);
    assert_eq!(upload("/bake", &[("f@a.glb", &padded.glb())]).status, 200);
    let zeros = Model::triangle().set("accessors/0", json!({"count": 90_000, "type": "VEC3", "componentType": 5126}));
    assert_eq!(frames(&parse(&call(Request::post("/bake"), &zeros.glb()).body))[0].len(), 90_000);
}

#[test]
fn every_refusal_is_a_problem() {
    let file = ("f@a.glb", EMBER);
    upload("/bake?fsp=3", &[file]).is_problem(400, "invalid_option", &["\"fsp\"", "`fps`"]);
    upload("/bake", &[file, ("fps", b"29,97")]).is_problem(400, "invalid_option", &["`fps`", "29,97"]);
    upload("/bake?fps=1", &[file, ("fps", b"2")]).is_problem(400, "invalid_option", &["twice"]);
    upload("/bake?clip=Wlak", &[file]).is_problem(400, "no_match", &["\"Walk\""]);
    upload("/bake", &[("fps", b"1")]).is_problem(400, "wrong_files", &["no file"]);
    upload("/bake", &[file, ("f@b.json", LAVA)]).is_problem(400, "wrong_files", &["a.glb", "b.json"]);
    upload("/bake", &[("f@b.json", LAVA)]).is_problem(415, "unsupported_kind", &["b.json", "BTK"]);
    upload("/bake", &[("f@a.glb", &EMBER[..99])]).is_problem(422, "broken_file", &["a.glb", "cut off"]);
    let (request, body) = form("/bake", &[file]);
    call(request, &body[..500]).is_problem(400, "bad_request", &["multipart"]);
    call(Request::get("/nowhere"), b"").is_problem(404, "not_found", &["/docs"]);
    let wrong_method = call(Request::get("/bake"), b"");
    wrong_method.is_problem(405, "method_not_allowed", &[]);
    assert_eq!(wrong_method.headers["allow"], "POST");
}

#[test]
fn the_limits_hold_with_or_without_a_stated_length() {
    let small = Settings { max_upload: bytesize::ByteSize(5000), max_parts: 2, ..Settings::default() };
    let (request, body) = form("/bake", &[("f@a.glb", EMBER)]);
    call_with(small.clone(), request.header("content-length", body.len()), body.clone()).is_problem(
        413,
        "upload_too_large",
        &["--max-upload"],
    );
    let chunks = futures_util::stream::iter(
        body.chunks(1000).map(|chunk| Ok::<_, std::io::Error>(chunk.to_vec())).collect::<Vec<_>>(),
    );
    call_with(small.clone(), form("/bake", &[]).0, Body::from_stream(chunks)).is_problem(413, "upload_too_large", &[]);
    let (request, body) = form("/bake", &[("a@a", b"1"); 3].map(|(name, bytes)| (name, &bytes[..])));
    call_with(small, request, body).is_problem(413, "upload_too_large", &["--max-parts"]);
}

#[test]
fn names_and_warnings_in_headers_are_short_ascii() {
    let mut model = Model::triangle();
    for clip in 0..30 {
        model =
            model.clip("/cameras/0/x", "STEP", &[0.0], &[[0.0]]).set(&format!("animations/{clip}/name"), "歩く\r\n\"");
    }
    let answer = upload("/bake", &[("f@../模型;.glb", &model.glb())]);
    let disposition = "attachment; filename=\"____baked.json\"; filename*=UTF-8''%E6%A8%A1%E5%9E%8B%3B_baked.json";
    assert_eq!(answer.headers["content-disposition"], disposition);
    let warnings = answer.headers["x-warnings"].to_str().unwrap();
    assert!(warnings.len() <= 1024 && parse(warnings.as_bytes())[0] == parse(&answer.body)["warnings"][0]);
    let long = upload("/bake", &[("f@a", &model.set("animations/0/name", "𝄞".repeat(999)).glb())]);
    assert!(
        long.headers["x-warnings"].len() <= 1024
            && parse(long.headers["x-warnings"].as_bytes())[0]["code"] == "empty_clip"
    );
}

#[test]
fn a_file_name_outside_ascii_may_be_sent_as_dotnet_sends_it() {
    let model = Model::triangle();
    let part = |disposition: &str, bytes: &[u8]| {
        [
            format!("--cut\r\nContent-Disposition: form-data; name=file; {disposition}\r\n\r\n").as_bytes(),
            bytes,
            b"\r\n",
        ]
        .concat()
    };
    let body = [
        part(
            "filename=\"=?utf-8?B?5qih5Z6LLmdsdGY=?=\"; filename*=utf-8''%E6%A8%A1%E5%9E%8B.gltf",
            &model.gltf("é.bin"),
        ),
        part("filename=\"=?utf-8?B?w6kuYmlu?=\"", &model.binary),
        part("filename=\"x; filename*=utf-8''%C3%A9.bin;\"", b"not the buffer"),
        b"--cut--\r\n".into(),
    ];
    let answer = call(form("/bake", &[]).0, &body.concat());
    assert_eq!(answer.status, 200);
    assert!(answer.headers["content-disposition"].to_str().unwrap().ends_with("''%E6%A8%A1%E5%9E%8B_baked.json"));
}

#[test]
fn gzip_follows_accept_encoding() {
    let ask = |accepted: &str| {
        call(Request::post("/bake?fps=8").header("accept-encoding", accepted).header("x-request-id", "mine"), EMBER)
    };
    let (plain, packed, mut unpacked) = (ask("br, gzip;q=0, *"), ask("deflate, GZIP;q=0.5"), Vec::new());
    flate2::read::GzDecoder::new(&packed.body[..]).read_to_end(&mut unpacked).unwrap();
    assert!(unpacked == plain.body && packed.body.len() < plain.body.len() * 2 / 3);
    assert!(packed.headers["content-encoding"] == "gzip" && packed.headers["x-request-id"] == "mine");
}

#[test]
fn a_token_guards_the_three_jobs_and_nothing_else() {
    let guarded = Settings { token: Some("secret\n".into()), ..Settings::default() };
    for (uri, given) in [("/bake", "Bearer secre"), ("/btk", "secret"), ("/inspect", "")] {
        call_with(guarded.clone(), Request::post(uri).header("authorization", given), LAVA).is_problem(
            401,
            "unauthorized",
            &["Bearer"],
        );
    }
    assert_eq!(
        call_with(guarded.clone(), Request::post("/btk").header("authorization", "bearer secret"), LAVA).status,
        200
    );
    assert_eq!(call_with(guarded, Request::get("/healthz"), "").status, 200);
    assert!(router(Settings { token: Some(" ".into()), ..Settings::default() }).is_err());
}

#[test]
fn only_listed_origins_may_call() {
    let allowed = |settings: &Settings, origin: &str| {
        let request =
            Request::options("/bake").header("origin", origin).header("access-control-request-method", "POST");
        call_with(settings.clone(), request, "").headers.contains_key("access-control-allow-origin")
    };
    let listed = Settings { cors_origin: vec!["https://a.example/".into()], ..Settings::default() };
    assert!(
        allowed(&listed, "https://a.example")
            && !allowed(&listed, "https://b.example")
            && !allowed(&Settings::default(), "https://a.example")
    );
}

#[test]
fn every_file_of_the_page_is_served_under_a_strict_policy() {
    for entry in std::fs::read_dir("web").unwrap().map(Result::unwrap) {
        let answer =
            call(Request::get(format!("/web/{}", entry.file_name().display()).replace("web/index.html", "")), b"");
        assert!(answer.body == std::fs::read(entry.path()).unwrap(), "{entry:?}");
        assert!(answer.headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
    }
}

#[test]
fn the_published_descriptions_are_the_generated_ones() {
    for name in ["openapi.yaml", "btk.schema.json"] {
        let served = call(Request::get(format!("/{name}")), b"").body;
        if std::env::var_os("UPDATE_DESCRIPTIONS").is_some() {
            std::fs::write(name, &served).unwrap();
        }
        assert!(
            served.len() > 1000 && served == std::fs::read(name).unwrap(),
            "{name} is stale; run with UPDATE_DESCRIPTIONS=1"
        );
    }
}
