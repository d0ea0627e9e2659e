//! The OpenAPI description, and the animations' JSON Schemas.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use serde_json::{Map, Value, json};
use utoipa::openapi::request_body::RequestBodyBuilder;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, HeaderBuilder, Object, Ref, Required, ResponseBuilder, Type};
use utoipa::{OpenApi, PartialSchema};
use yaml_serde::to_value as to_yaml;

use super::options::RouteOptions;
use super::preview::PreviewOptions;
use super::problem::{self, Problem};
use super::schemas::forms::{BakeForm, BtkForm, InspectForm, PackForm, UnpackForm};
use super::schemas::{Binary, OtherSampledFrames, SampledFrames, json_schema_name};
use super::{App, routes};
use crate::{AnimationType, BakeOptions, BtkOptions, PackOptions, UnpackOptions};

/// The name of each header of a result, whether it is always there, and its description.
const RESULT_HEADERS: [(&str, bool, &str); 4] = [
    ("Content-Disposition", true, "A file name for the result."),
    ("X-Notes", false, "A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB."),
    ("X-Request-Id", true, "The caller's own id, if it sent one."),
    ("X-Warnings", false, "A JSON array of warnings, in ASCII, cut to 1 KiB."),
];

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
    components(schemas(Problem, SampledFrames, OtherSampledFrames))
)]
struct Overview;

static DESCRIPTION: LazyLock<yaml_serde::Value> = LazyLock::new(|| describe().unwrap_or_default());

pub fn routes() -> Router<Arc<App>> {
    let openapi_json = async || axum::Json(&*DESCRIPTION);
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

fn json_schema(animation_type: AnimationType) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/schema+json")], format!("{:#}\n", animation_type.json_schema()))
}

/// Builds the description as a YAML value, which keeps the order of its keys and can hold what utoipa's types cannot:
/// the animations' JSON Schemas, and a header's `required`.
fn describe() -> Result<yaml_serde::Value, yaml_serde::Error> {
    let from_handlers = Overview::openapi().merge_from(routes::api().into_openapi());
    let mut api = to_yaml(from_handlers)?;
    let paths = &mut api["paths"];
    describe_job::<BakeOptions>(&mut paths["/bake"]["post"], form_or_file::<BakeForm>())?;
    describe_job::<BtkOptions>(&mut paths["/btk"]["post"], form_or_file::<BtkForm>())?;
    describe_job::<UnpackOptions>(&mut paths["/unpack"]["post"], form_or_file::<UnpackForm>())?;
    describe_job::<PackOptions>(&mut paths["/pack"]["post"], form::<PackForm>())?;
    describe_job::<BakeOptions>(&mut paths["/inspect"]["post"], form_or_file::<InspectForm>())?;
    describe_job::<PreviewOptions>(&mut paths["/preview"]["post"], form_or_file::<InspectForm>())?;
    let components = &mut api["components"];
    for animation_type in AnimationType::ALL {
        components["schemas"][json_schema_name(animation_type)] = to_yaml(animation_type.json_schema())?;
    }
    components["securitySchemes"]["token"] = to_yaml(SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)))?;
    Ok(api)
}

fn form<F: PartialSchema>() -> RequestBodyBuilder {
    let body = RequestBodyBuilder::new().required(Some(Required::True));
    body.content("multipart/form-data", Content::new(Some(F::schema())))
}

/// The body of a route that needs only one file, which may then be sent without a form.
fn form_or_file<F: PartialSchema>() -> RequestBodyBuilder {
    form::<F>().content("application/octet-stream", Content::new(Some(Binary::schema())))
}

/// Adds what the jobs have in common to a job's operation. Each handler describes only its own result.
fn describe_job<O: RouteOptions>(
    operation: &mut yaml_serde::Value,
    body: RequestBodyBuilder,
) -> Result<(), yaml_serde::Error> {
    operation["parameters"] = to_yaml(query_parameters::<O>())?;
    operation["requestBody"] = to_yaml(body.build())?;
    // The empty alternative says that a service may have no token.
    operation["security"] = to_yaml([SecurityRequirement::default(), SecurityRequirement::new("token", [""; 0])])?;

    let responses = &mut operation["responses"];
    for (name, is_required, description) in RESULT_HEADERS {
        let header = &mut responses["200"]["headers"][name];
        *header = to_yaml(HeaderBuilder::new().description(Some(description)).build())?;
        header["required"] = is_required.into();
    }
    for (status, description) in REFUSALS {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(description).content(problem::MEDIA_TYPE, content);
        responses[status] = to_yaml(response.build())?;
    }
    let retry_after = &mut responses["503"]["headers"]["Retry-After"];
    retry_after["required"] = true.into();
    retry_after["schema"] = to_yaml(Object::with_type(Type::Integer))?;
    Ok(())
}

/// A route's options as query parameters. An option that only some formats take lists those formats in `x-formats`.
fn query_parameters<O: RouteOptions>() -> Vec<Value> {
    let mut parameters = Vec::new();
    for (name, schema) in &O::described().properties {
        let mut schema = plain_schema(json!(schema));
        // The description moves from the schema to the parameter.
        let description = schema.remove("description").unwrap_or_else(|| "".into());
        let mut parameter = json!({"name": name, "in": "query", "description": description, "schema": schema});
        if let Some(formats) = O::formats_with(name) {
            parameter["x-formats"] = formats.into();
        }
        parameters.push(parameter);
    }
    parameters
}

/// Simplifies an option's derived schema so that a form can be built from it: one type, and no empty default.
fn plain_schema(generated: Value) -> Map<String, Value> {
    let Value::Object(mut schema) = generated else { return Map::new() };
    // An enum comes as its own schema, and then an object with the option's description and default.
    if let Some(Value::Array(parts)) = schema.remove("allOf") {
        schema.extend(parts.into_iter().flat_map(plain_schema));
        schema.insert("type".into(), "string".into());
    }
    schema.retain(|_, value| !value.is_null() && *value != json!([]));
    schema
}
