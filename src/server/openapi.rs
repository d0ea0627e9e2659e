//! The OpenAPI description, the BTK's JSON Schema, and the offline reference at `/docs`.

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

use super::problem::{self, Problem};
use super::{App, options, routes};
use crate::job::{self, SampledFrames};

/// The status and the description of each refusal that any job can give.
const REFUSALS: [(&str, &str); 7] = [
    ("400", "A wrong option, a pattern that matches nothing, or not exactly one model or BTK."),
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
        (name = "convert", description = "Send one model or BTK, with any side files. Options are form fields or query parameters."),
        (name = "operate", description = "For balancers and monitoring."),
    ),
    components(schemas(Problem, SampledFrames))
)]
struct Overview;

static DESCRIPTION: LazyLock<String> = LazyLock::new(|| describe().unwrap_or_default());

pub fn routes() -> Router<Arc<App>> {
    let config = Config::from("../openapi.yaml").validator_url("none").use_base_layout();
    Router::new()
        .route("/openapi.yaml", get(openapi_yaml))
        .route("/btk.schema.json", get(btk_schema))
        .merge(SwaggerUi::new("/docs").config(config))
}

async fn openapi_yaml() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/yaml")], DESCRIPTION.as_str())
}

async fn btk_schema() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/schema+json")], format!("{:#}\n", job::btk_schema()))
}

/// The description as YAML. Unlike a JSON value, a YAML value keeps its keys in the order in which they were added.
fn describe() -> Result<String, yaml_serde::Error> {
    let from_handlers = Overview::openapi().merge_from(routes::api().into_openapi());
    let mut api = to_yaml(from_handlers)?;
    describe_job(&mut api["paths"]["/bake"]["post"], &options::BAKE)?;
    describe_job(&mut api["paths"]["/btk"]["post"], &options::BTK)?;
    describe_job(&mut api["paths"]["/inspect"]["post"], &options::BAKE)?;
    api["components"]["schemas"]["BtkJson"] = to_yaml(job::btk_schema())?;
    api["components"]["securitySchemes"]["token"] = to_yaml(json!({"type": "http", "scheme": "bearer"}))?;
    yaml_serde::to_string(&api)
}

/// Adds what the three jobs have in common. Each handler describes only its own result.
fn describe_job(operation: &mut yaml_serde::Value, options: &Object) -> Result<(), yaml_serde::Error> {
    operation["parameters"] = to_yaml(query_parameters(options))?;
    operation["requestBody"] = to_yaml(request_body(options))?;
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

fn request_body(options: &Object) -> Value {
    let binary = json!({"type": "string", "format": "binary"});
    let mut fields = json!(options.properties);
    fields["file"] = json!({
        "description": "The model or BTK, and any side files; or a zip of them.",
        "type": "array",
        "items": binary,
        "minItems": 1,
    });
    if options.properties.contains_key("bone_map") {
        fields[super::upload::CLIPS_FIELD] = json!({
            "description": "glTFs or .vrma files whose clips are added, with any side files; or zips of them.",
            "type": "array",
            "items": binary,
        });
    }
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
