//! The OpenAPI description, the animations' JSON Schemas, and the offline reference at `/docs`.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa::openapi::Ref;
use utoipa::openapi::schema::Object;
use utoipa_swagger_ui::{Config, SwaggerUi};
use yaml_serde::to_value as to_yaml;

use super::files::{CLIPS_FIELD, MODEL_FIELD};
use super::problem::{self, Problem};
use super::{App, options, routes};
use crate::AnimationType;
use crate::job::{self, SampledFrames};

/// The name of the schema for the sampled frames of the types other than BTK.
pub const OTHER_FRAMES: &str = "OtherSampledFrames";

/// A field of the form that takes files.
struct FileField {
    name: &'static str,
    description: &'static str,
}

const GLTF: FileField = FileField { name: "file", description: "The model, and any side files; or a zip of them." };
const ANIMATION: FileField =
    FileField { name: "file", description: "The animation, its JSON, or a glTF with any side files." };
const ARCHIVE: FileField = FileField { name: "file", description: "The RARC archive." };
const ARCHIVE_AND_FILES: FileField = FileField {
    name: "file",
    description: "The RARC archive, and then the JSON or binary files to put into it, or a zip of them.",
};
const ANY_FILE: FileField =
    FileField { name: "file", description: "The model, animation or archive, and any side files." };
const CLIPS: FileField = FileField {
    name: CLIPS_FIELD,
    description: "glTFs or .vrma files whose clips are added, with any side files; or zips of them.",
};
const J3D_MODEL: FileField = FileField {
    name: MODEL_FIELD,
    description: "A BMD, BDL or BMT, or an archive with some, to check J3D animations against.",
};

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
        (name = "convert", description = "Send one model, animation or archive. Options are form fields or query parameters."),
        (name = "operate", description = "For balancers and monitoring."),
    ),
    components(schemas(Problem, SampledFrames))
)]
struct Overview;

static DESCRIPTION: LazyLock<String> = LazyLock::new(|| describe().unwrap_or_default());

pub fn routes() -> Router<Arc<App>> {
    let config = Config::from("../openapi.yaml").validator_url("none").use_base_layout();
    let mut router = Router::new().route("/openapi.yaml", get(openapi_yaml));
    for animation_type in AnimationType::ALL {
        let path = format!("/{}.schema.json", animation_type.name());
        router = router.route(&path, get(async move || json_schema(animation_type)));
    }
    router.merge(SwaggerUi::new("/docs").config(config))
}

async fn openapi_yaml() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/yaml")], DESCRIPTION.as_str())
}

fn json_schema(animation_type: AnimationType) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/schema+json")], format!("{:#}\n", job::json_schema(animation_type)))
}

/// `BtkJson`.
pub fn json_schema_name(animation_type: AnimationType) -> String {
    let (first, rest) = animation_type.name().split_at(1);
    format!("{}{rest}Json", first.to_uppercase())
}

/// The description as YAML. Unlike a JSON value, a YAML value keeps its keys in the order in which they were added.
fn describe() -> Result<String, yaml_serde::Error> {
    let from_handlers = Overview::openapi().merge_from(routes::api().into_openapi());
    let mut api = to_yaml(from_handlers)?;
    describe_job(&mut api["paths"]["/bake"]["post"], &options::BAKE, &[GLTF, CLIPS])?;
    describe_job(&mut api["paths"]["/btk"]["post"], &options::BTK, &[ANIMATION, J3D_MODEL])?;
    describe_job(&mut api["paths"]["/unpack"]["post"], &options::UNPACK, &[ARCHIVE])?;
    describe_job(&mut api["paths"]["/pack"]["post"], &options::PACK, &[ARCHIVE_AND_FILES, J3D_MODEL])?;
    describe_job(&mut api["paths"]["/inspect"]["post"], &options::BAKE, &[ANY_FILE, CLIPS, J3D_MODEL])?;
    let schemas = &mut api["components"]["schemas"];
    for animation_type in AnimationType::ALL {
        schemas[json_schema_name(animation_type)] = to_yaml(job::json_schema(animation_type))?;
    }
    schemas[OTHER_FRAMES] = to_yaml(json!({
        "description": "A BRK, BPK, BTP, BVA or BCK, shaped like its JSON, with a number for each frame in each track.",
        "type": "object",
        "properties": {"type": Ref::from_schema_name("AnimationType"), "format": {"const": "frames"}},
        "required": ["type", "format"],
    }))?;
    api["components"]["securitySchemes"]["token"] = to_yaml(json!({"type": "http", "scheme": "bearer"}))?;
    yaml_serde::to_string(&api)
}

/// Adds what the jobs have in common. Each handler describes only its own result.
fn describe_job(
    operation: &mut yaml_serde::Value,
    options: &Object,
    files: &[FileField],
) -> Result<(), yaml_serde::Error> {
    operation["parameters"] = to_yaml(query_parameters(options))?;
    operation["requestBody"] = to_yaml(request_body(options, files))?;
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

fn query_parameters(options: &Object) -> Vec<Value> {
    let mut parameters = Vec::new();
    for (name, schema) in &options.properties {
        // The description moves from the schema to the parameter.
        let mut schema = json!(schema);
        let description = schema.as_object_mut().and_then(|schema| schema.remove("description"));
        let description = description.unwrap_or_else(|| "".into());
        parameters.push(json!({"name": name, "in": "query", "description": description, "schema": schema}));
    }
    parameters
}

fn request_body(options: &Object, files: &[FileField]) -> Value {
    let binary = json!({"type": "string", "format": "binary"});
    let mut fields = json!(options.properties);
    for FileField { name, description } in files {
        fields[name] = json!({"description": description, "type": "array", "items": binary});
    }
    fields["file"]["minItems"] = 1.into();
    json!({"required": true, "content": {
        "multipart/form-data": {"schema": {"type": "object", "required": ["file"], "properties": fields}},
        "application/octet-stream": {"schema": binary},
    }})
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
    })
}
