//! The OpenAPI description, the BTK's JSON Schema, and the offline reference at `/docs`.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header;
use axum::routing::get;
use serde_json::{Value, json};
use utoipa::openapi::schema::{AnyOfBuilder, Object};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{OpenApi, PartialSchema, ToSchema};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::problem::{self, Problem};
use super::{App, options, routes};
use crate::job::{self, SampledFrames};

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

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes")]
pub struct Binary(Vec<u8>);

/// A BTK's JSON, or its sampled frames.
pub struct BtkResult;

impl ToSchema for BtkResult {}

impl PartialSchema for BtkResult {
    fn schema() -> RefOr<Schema> {
        AnyOfBuilder::new().item(Ref::from_schema_name("BtkJson")).item(Ref::from_schema_name("SampledFrames")).into()
    }
}

static DESCRIPTION: LazyLock<String> = LazyLock::new(|| describe().unwrap_or_default());

pub fn routes() -> Router<Arc<App>> {
    let reference =
        SwaggerUi::new("/docs").config(Config::from("../openapi.yaml").validator_url("none").use_base_layout());
    Router::new()
        .route("/openapi.yaml", get(async || ([(header::CONTENT_TYPE, "application/yaml")], DESCRIPTION.as_str())))
        .route(
            "/btk.schema.json",
            get(async || ([(header::CONTENT_TYPE, "application/schema+json")], format!("{:#}\n", job::btk_schema()))),
        )
        .merge(reference)
}

/// The handlers give their own results. What the three jobs have in common is added here, once.
fn describe() -> Result<String, yaml_serde::Error> {
    let mut api = yaml_serde::to_value(Overview::openapi().merge_from(routes::described().into_openapi()))?;
    for (path, options) in [("/bake", &options::BAKE), ("/btk", &options::BTK), ("/inspect", &options::BAKE)] {
        let operation = &mut api["paths"][path]["post"];
        operation["parameters"] = yaml_serde::to_value(query_parameters(options))?;
        operation["requestBody"] = yaml_serde::to_value(request_body(options))?;
        operation["security"] = yaml_serde::to_value(json!([{}, {"token": []}]))?;
        operation["responses"]["200"]["headers"] = yaml_serde::to_value(result_headers())?;
        for (status, description) in REFUSALS {
            let content = json!({problem::MEDIA_TYPE: {"schema": Ref::from_schema_name("Problem")}});
            operation["responses"][status] =
                yaml_serde::to_value(json!({"description": description, "content": content}))?;
        }
        operation["responses"]["503"]["headers"] =
            yaml_serde::to_value(json!({"Retry-After": {"required": true, "schema": {"type": "integer"}}}))?;
    }
    api["components"]["schemas"]["BtkJson"] = yaml_serde::to_value(job::btk_schema())?;
    api["components"]["securitySchemes"]["token"] = yaml_serde::to_value(json!({"type": "http", "scheme": "bearer"}))?;
    yaml_serde::to_string(&api)
}

fn query_parameters(options: &Object) -> Vec<Value> {
    let parameter = |(name, schema)| {
        let mut schema = json!(schema);
        let description =
            schema.as_object_mut().and_then(|schema| schema.remove("description")).unwrap_or_else(|| "".into());
        json!({"name": name, "in": "query", "description": description, "schema": schema})
    };
    options.properties.iter().map(parameter).collect()
}

fn request_body(options: &Object) -> Value {
    let (binary, mut fields) = (json!({"type": "string", "format": "binary"}), json!(options.properties));
    fields["file"] = json!({"description": "The model or BTK, and any side files; or a zip of them.", "type": "array", "items": binary, "minItems": 1});
    json!({"required": true, "content": {
        "multipart/form-data": {"schema": {"type": "object", "required": ["file"], "properties": fields}},
        "application/octet-stream": {"schema": binary},
    }})
}

fn result_headers() -> Value {
    let header = |required: bool, description: &str| json!({"required": required, "description": description, "schema": {"type": "string"}});
    json!({
        "Content-Disposition": header(true, "A file name for the result."),
        "X-Request-Id": header(true, "The caller's own, if it sent one."),
        "X-Warnings": header(false, "A JSON array of warnings, in ASCII, cut to 1 KiB."),
    })
}
