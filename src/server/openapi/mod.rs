//! The OpenAPI description, and the animations' JSON Schemas.

mod parameters;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa::openapi::Ref;
use yaml_serde::to_value as to_yaml;

use super::options::RouteOptions;
use super::problem::{self, Problem};
use super::{App, routes};
use crate::job::PreviewOptions;
use crate::{AnimationType, BakeOptions, BtkOptions, PackOptions, UnpackOptions};
use parameters::{ANIMATION, ANY_FILE, ARCHIVE, ARCHIVE_AND_FILES, CLIPS, FileField, GLTF, J3D_MODEL};

/// The name of the schema for the sampled frames of the types other than BTK.
pub const OTHER_FRAMES: &str = "OtherSampledFrames";

/// The status and the description of each refusal that any job can give.
const REFUSALS: [(&str, &str); 7] = [
    ("400", "A wrong option, a pattern that matches nothing, or not the files that the route takes."),
    ("401", "The service has a token, and it was not sent."),
    ("408", "The upload stalled, or the request took too long."),
    ("413", "The upload is too large, or has too many parts."),
    ("415", "The file is not of a kind that this route takes."),
    ("422", "The file is broken, does not fit the output, passes a limit, or has a warning under `strict`."),
    ("503", "The service is busy. Try again after `Retry-After` seconds."),
];

#[derive(OpenApi)]
#[openapi(
    info(title = "framekiln", license(name = "MIT", identifier = "MIT")),
    tags(
        (name = "convert", description = "Send one model, animation or archive. Each option may also be a field of the form."),
        (name = "operate", description = "For balancers and monitoring."),
    ),
    components(schemas(Problem))
)]
struct Overview;

static DESCRIPTION: LazyLock<yaml_serde::Value> = LazyLock::new(|| describe().unwrap_or_default());

pub fn routes() -> Router<Arc<App>> {
    let mut router = Router::new().route("/openapi.yaml", get(openapi_yaml)).route("/openapi.json", get(openapi_json));
    for animation_type in AnimationType::ALL {
        let path = format!("/{}.schema.json", animation_type.name());
        router = router.route(&path, get(async move || json_schema(animation_type)));
    }
    router
}

async fn openapi_yaml() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/yaml")], yaml_serde::to_string(&*DESCRIPTION).unwrap_or_default())
}

async fn openapi_json() -> impl IntoResponse {
    axum::Json(&*DESCRIPTION)
}

fn json_schema(animation_type: AnimationType) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/schema+json")], format!("{:#}\n", animation_type.json_schema()))
}

/// `BtkJson`.
pub fn json_schema_name(animation_type: AnimationType) -> String {
    let (first, rest) = animation_type.name().split_at(1);
    format!("{}{rest}Json", first.to_uppercase())
}

/// The schema of a BTK's `format=frames`.
fn btk_frames_schema() -> serde_json::Value {
    let whole = json!({"type": "integer", "minimum": 0});
    let numbers = json!({"type": "array", "items": {"type": "number"}});
    let matrices_help = "The 2 × 3 UV matrix of each frame, row by row.";
    let animation = object_with_all(json!({
        "material_name": {"type": "string"},
        "material_texture_index": whole,
        "scale_u": numbers,
        "scale_v": numbers,
        "rotation_w": {"description": "In degrees, from -180 up to 180.", "type": "array", "items": {"type": "number"}},
        "translation_u": numbers,
        "translation_v": numbers,
        "matrices": {"description": matrices_help, "type": "array", "items": numbers},
    }));
    let animations = json!({"type": "array", "items": animation});
    let mut schema = object_with_all(json!({"loop_mode": whole, "duration": whole, "animations": animations}));
    schema["description"] = "A texture animation, sampled at every frame from 0 to `duration`.".into();
    schema
}

/// The schema of an object that requires all of its `properties`.
fn object_with_all(properties: serde_json::Value) -> serde_json::Value {
    let required = Vec::from_iter(properties.as_object().into_iter().flat_map(|properties| properties.keys()));
    json!({"type": "object", "required": required, "properties": properties})
}

/// Unlike a JSON value, a YAML value keeps its keys in the order in which they were added.
fn describe() -> Result<yaml_serde::Value, yaml_serde::Error> {
    let from_handlers = Overview::openapi().merge_from(routes::api().into_openapi());
    let mut api = to_yaml(from_handlers)?;
    let paths = &mut api["paths"];
    describe_job::<BakeOptions>(&mut paths["/bake"]["post"], &[GLTF, CLIPS])?;
    describe_job::<BtkOptions>(&mut paths["/btk"]["post"], &[ANIMATION, J3D_MODEL])?;
    describe_job::<UnpackOptions>(&mut paths["/unpack"]["post"], &[ARCHIVE])?;
    describe_job::<PackOptions>(&mut paths["/pack"]["post"], &[ARCHIVE_AND_FILES, J3D_MODEL])?;
    describe_job::<BakeOptions>(&mut paths["/inspect"]["post"], &[ANY_FILE, CLIPS, J3D_MODEL])?;
    describe_job::<PreviewOptions>(&mut paths["/preview"]["post"], &[ANY_FILE, CLIPS, J3D_MODEL])?;
    let schemas = &mut api["components"]["schemas"];
    for animation_type in AnimationType::ALL {
        schemas[json_schema_name(animation_type)] = to_yaml(animation_type.json_schema())?;
    }
    schemas["SampledFrames"] = to_yaml(btk_frames_schema())?;
    schemas[OTHER_FRAMES] = to_yaml(json!({
        "description": "A BRK, BPK, BTP, BVA or BCK, shaped like its JSON, with a number for each frame in each track.",
        "type": "object",
        "properties": {"type": Ref::from_schema_name("AnimationType"), "format": {"const": "frames"}},
        "required": ["type", "format"],
    }))?;
    api["components"]["securitySchemes"]["token"] = to_yaml(json!({"type": "http", "scheme": "bearer"}))?;
    Ok(api)
}

/// Adds what the jobs have in common. Each handler describes only its own result.
fn describe_job<O: RouteOptions>(
    operation: &mut yaml_serde::Value,
    files: &[FileField],
) -> Result<(), yaml_serde::Error> {
    operation["parameters"] = to_yaml(parameters::query_parameters::<O>())?;
    operation["requestBody"] = to_yaml(parameters::request_body(files))?;
    // The empty alternative says that a service may have no token.
    operation["security"] = to_yaml(json!([{}, {"token": []}]))?;

    let responses = &mut operation["responses"];
    responses["200"]["headers"] = to_yaml(result_headers())?;
    let problem = json!({problem::MEDIA_TYPE: {"schema": Ref::from_schema_name("Problem")}});
    for (status, description) in REFUSALS {
        responses[status] = to_yaml(json!({"description": description, "content": problem}))?;
    }
    responses["503"]["headers"] = to_yaml(json!({"Retry-After": {"required": true, "schema": {"type": "integer"}}}))?;
    Ok(())
}

fn result_headers() -> Value {
    let header = |required: bool, description: &str| {
        let schema = json!({"type": "string"});
        json!({"required": required, "description": description, "schema": schema})
    };
    json!({
        "Content-Disposition": header(true, "A file name for the result."),
        "X-Request-Id": header(true, "The caller's own, if it sent one."),
        "X-Warnings": header(false, "A JSON array of warnings, in ASCII, cut to 1 KiB."),
        "X-Notes": header(false, "A JSON array of texts on what was not checked or was renamed, cut likewise."),
    })
}
