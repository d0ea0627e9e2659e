//! The ways in which files and options can be sent.

use axum::http::Request;
use serde_json::json;

use super::{Part, call, upload};
use crate::support::model::{Model, zero_vectors};
use crate::support::*;

#[test]
fn options_come_from_the_query_and_from_fields_before_or_after_the_file() {
    let parts = [
        Part::field("clip", "Run"),
        Part::file("ember.glb", EMBER),
        Part::field("pretty", "True"),
        Part::field("clip", "Idle"),
        Part::field("scale", ""),
    ];
    let answer = upload("/bake?fps=5&skin=0", &parts);
    let options = json!({"fps": 5, "skin": false, "pretty": true, "clip": ["Run", "Idle"]});
    assert!(answer.body == bytes_of(prepare(EMBER, options)));
    assert_eq!(answer.headers["content-type"], "application/json");
    assert_eq!(answer.headers["content-disposition"], "attachment; filename=\"ember_baked.json\"");
    assert!(!answer.headers.contains_key("x-warnings"));
}

#[test]
fn a_file_may_be_the_body_or_a_text_field() {
    let from_body = call(Request::post("/btk"), LAVA).body;
    assert!(from_body.starts_with(b"J3D1btk1"));
    let from_field = upload("/btk", &[Part::field("file", str::from_utf8(LAVA).unwrap())]).body;
    assert!(from_field == from_body);
}

#[test]
fn a_model_may_come_with_side_files_and_an_empty_file_input() {
    let model = Model::triangle();
    let parts =
        [Part::file("data.bin", &model.binary), Part::file("a.gltf", &model.gltf("sub/data.bin")), Part::file("", b"")];
    assert_eq!(parse(&upload("/inspect", &parts).body)["vertices"], 3);
}

#[test]
fn an_upload_may_be_larger_than_axums_own_limit() {
    const AXUM_LIMIT: usize = 2 << 20;
    let mut padded = Model::triangle();
    padded.view(vec![0; AXUM_LIMIT * 3 / 2]);
    assert_eq!(upload("/bake", &[Part::file("a.glb", &padded.glb())]).status, 200);
}

#[test]
fn a_job_may_need_more_memory_than_its_upload_suggests() {
    let model = Model::triangle().set("accessors/0", zero_vectors(90_000));
    let document = parse(&call(Request::post("/bake"), &model.glb()).body);
    assert_eq!(frames(&document)[0].len(), 90_000);
}

#[test]
fn a_file_name_outside_ascii_may_be_sent_as_dotnet_sends_it() {
    let model = Model::triangle();
    // 模型.gltf, both as an encoded word and as an extended parameter.
    let both_forms = r#"name=file; filename="=?utf-8?B?5qih5Z6LLmdsdGY=?="; filename*=utf-8''%E6%A8%A1%E5%9E%8B.gltf"#;
    // é.bin
    let encoded_word = r#"name=file; filename="=?utf-8?B?w6kuYmlu?=""#;
    let parameter_inside_quotes = r#"name=file; filename="x; filename*=utf-8''%C3%A9.bin;""#;
    let parts = [
        Part::new(both_forms, &model.gltf("é.bin")),
        Part::new(encoded_word, &model.binary),
        Part::new(parameter_inside_quotes, b"not the buffer"),
    ];
    let answer = upload("/bake", &parts);
    assert_eq!(answer.status, 200);
    assert!(answer.headers["content-disposition"].to_str().unwrap().ends_with("''%E6%A8%A1%E5%9E%8B_baked.json"));
}

/// The file name of the result, percent-encoded if it is not plain, for a model in a part with these `parameters`.
#[track_caller]
fn result_name(parameters: &[u8], other_parts: &[Part]) -> String {
    let answer = upload("/bake", &[&[Part::new(parameters, &Model::triangle().glb())], other_parts].concat());
    assert_eq!(answer.status, 200, "{}", String::from_utf8_lossy(&answer.body));
    let disposition = answer.headers["content-disposition"].to_str().unwrap();
    disposition.trim_end_matches('"').rsplit(['"', '\'']).next().unwrap().into()
}

#[test]
fn the_parameters_of_a_part_may_have_any_letter_case_order_and_spacing() {
    for parameters in [
        r#"Name="any"; FileName="a.glb""#,
        "FILENAME = a.glb ;NAME=any",
        r#"name="x; filename=b.glb"; filename="a.glb""#,
        r#"name="x\"; filename=b.glb"; flag; filename="a.glb""#,
        r#"name=any; filename="b.glb"; FileName*=UTF-8'en'a.glb"#,
    ] {
        assert_eq!(result_name(parameters.as_bytes(), &[]), "a_baked.json", "{parameters}");
    }
    let parts = [Part::file("a.glb", EMBER), Part::new("Name=clip", b"Swim")];
    upload("/bake", &parts).assert_problem(400, "no_match", &["Swim"]);
}

#[test]
fn a_file_name_may_be_latin_1() {
    for parameters in [
        &b"name=any; filename=\"caf\xE9.glb\""[..],
        b"name=any; filename*=ISO-8859-1''caf%E9.glb",
        b"name=any; filename=\"=?iso-8859-1?B?Y2Fm6S5nbGI=?=\"",
        b"name=any; filename=\"\xFC.glb\"; filename*=utf-8''caf%C3%A9.glb",
    ] {
        assert_eq!(result_name(parameters, &[]), "caf%C3%A9_baked.json");
    }
}

#[test]
fn the_charset_field_gives_the_encoding_of_file_names() {
    let charset = |label| [Part::field("_charset_", label)];
    for label in ["UTF-8", ""] {
        assert_eq!(result_name("name=any; filename=é.glb".as_bytes(), &charset(label)), "%C3%A9_baked.json");
    }
    // 表, whose second byte is that of a backslash.
    let shift_jis = b"name=\"\x95\x5C\"; filename=\"\x95\x5C.glb\"";
    assert_eq!(result_name(shift_jis, &charset("Shift_JIS")), "%E8%A1%A8_baked.json");
    upload("/bake", &charset("no-such-encoding")).assert_problem(400, "bad_request", &["`_charset_`"]);
}

#[test]
fn an_option_has_the_charset_of_its_part_or_else_that_of_the_form() {
    let cyrillic_form = Part::field("_charset_", "windows-1251");
    for (parameters, clip) in
        [("name=clip", "\"й\""), ("name=clip\r\nContent-Type: text/plain; charset=ISO-8859-1", "\"é\"")]
    {
        let parts = [cyrillic_form.clone(), Part::file("a.glb", EMBER), Part::new(parameters, b"\xE9")];
        upload("/bake", &parts).assert_problem(400, "no_match", &[clip]);
    }
}

#[test]
fn a_part_with_an_endless_name_is_refused() {
    let part = Part::file(&"a".repeat(30_000), EMBER);
    upload("/bake", &[part]).assert_problem(400, "bad_request", &["Content-Disposition", "longer"]);
}
