//! The handlers. The OpenAPI description is generated from them.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use utoipa::openapi::schema::AnyOfBuilder;
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::Problem;
use super::{App, options, work};
use crate::job::BakedDocument;
use crate::{Bake, Inspection};

const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The routes that the description covers.
pub fn api() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(bake))
        .routes(routes!(btk))
        .routes(routes!(inspect))
        .routes(routes!(healthz))
        .routes(routes!(readyz))
        .routes(routes!(metrics))
}

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it exists only for its schema")]
struct Binary(Vec<u8>);

/// A BTK's JSON, or its sampled frames.
struct BtkResult;

impl ToSchema for BtkResult {}

impl PartialSchema for BtkResult {
    fn schema() -> RefOr<Schema> {
        AnyOfBuilder::new().item(Ref::from_schema_name("BtkJson")).item(Ref::from_schema_name("SampledFrames")).into()
    }
}

/// Bake an animated glTF model into integer vertex frames
#[utoipa::path(post, path = "/bake", tag = "convert", responses(
    (status = OK, description = "The document, a picture, or a zip of a bundle.", content(
        (BakedDocument = "application/json"), (Binary = "application/zip"),
        (Binary = "image/png"), (Binary = "image/gif"))),
))]
async fn bake(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, &options::BAKE, |source, options, budget| {
        Bake::new(source, options, budget).map(Bake::into_prepared)
    })
    .await
}

/// Convert a BTK to JSON or glTF, or either to a BTK
#[utoipa::path(post, path = "/btk", tag = "convert", responses(
    (status = OK, description = "The other form of the file, or the `format` asked for.", content(
        (BtkResult = "application/json"), (Binary = "application/octet-stream"), (Binary = "model/gltf-binary"))),
))]
async fn btk(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, &options::BTK, crate::convert_btk).await
}

/// Describe a model or a BTK without converting it
#[utoipa::path(post, path = "/inspect", tag = "convert", responses(
    (status = OK, description = "What the file holds; for a model, as the options would bake it.", body = Inspection),
))]
async fn inspect(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, &options::BAKE, |source, options, budget| {
        crate::inspect(source, options, budget).map(Inspection::into_prepared)
    })
    .await
}

/// Whether the process is alive
#[utoipa::path(get, path = "/healthz", tag = "operate", responses((status = OK, description = "It is.", body = String)))]
async fn healthz() -> &'static str {
    "ok\n"
}

/// Whether a balancer should send work here
#[utoipa::path(get, path = "/readyz", tag = "operate", responses(
    (status = OK, description = "It should.", body = String),
    (status = SERVICE_UNAVAILABLE, description = "The service is draining.", body = Problem, content_type = "application/problem+json"),
))]
async fn readyz(State(app): State<Arc<App>>) -> Result<&'static str, Problem> {
    if app.draining.is_cancelled() {
        return Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "draining", "this replica is stopping; use another"));
    }
    Ok("ready\n")
}

/// Counters and gauges for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "operate", responses(
    (status = OK, description = "In the text format.", body = String, content_type = "application/openmetrics-text"),
))]
async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, OPENMETRICS)], app.metrics.text(&app.admission))
}
