//! The handlers. The OpenAPI description is generated from them.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::preview::{self, Preview};
use super::problem::Problem;
use super::schemas::{BakedDocument, Binary, BtkResult};
use super::{App, work};
use crate::Inspection;

const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The routes that the description covers.
pub fn api() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(bake))
        .routes(routes!(btk))
        .routes(routes!(unpack))
        .routes(routes!(pack))
        .routes(routes!(inspect))
        .routes(routes!(preview))
        .routes(routes!(healthz))
        .routes(routes!(readyz))
        .routes(routes!(metrics))
}

/// Bake an animated glTF model into integer vertex frames
#[utoipa::path(post, path = "/bake", tag = "convert", responses(
    (status = OK, description = "The document, a picture, or a zip of a bundle.", content(
        (BakedDocument = "application/json"), (Binary = "application/zip"),
        (Binary = "image/png"), (Binary = "image/gif"))),
))]
async fn bake(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, |files, options, budget| crate::bake(&files.into_source(budget)?, options, budget)).await
}

/// Convert a J3D animation to JSON and back, or a BTK to glTF and back
#[utoipa::path(post, path = "/btk", tag = "convert", responses(
    (status = OK, description = "The other form of the file, or the `format` asked for.", content(
        (BtkResult = "application/json"), (Binary = "application/octet-stream"), (Binary = "model/gltf-binary"))),
))]
async fn btk(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, |files, options, budget| crate::convert_btk(&files.into_source(budget)?, options, budget))
        .await
}

/// Take the animations out of an archive, as JSON
#[utoipa::path(post, path = "/unpack", tag = "convert", responses(
    (status = OK, description = "A zip with each file at its path.", body = Binary, content_type = "application/zip"),
))]
async fn unpack(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, |files, options, budget| crate::unpack(&files.into_source(budget)?, options, budget))
        .await
}

/// Put files into an archive
#[utoipa::path(post, path = "/pack", tag = "convert", responses(
    (status = OK, description = "The new archive.", body = Binary, content_type = "application/octet-stream"),
))]
async fn pack(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, |files, options, budget| {
        crate::pack(&files.into_archive_with_replacements(budget)?, options, budget)
    })
    .await
}

/// Describe a model, an animation or an archive without converting it
#[utoipa::path(post, path = "/inspect", tag = "convert", responses(
    (status = OK, description = "What the file holds; for a model, as the options would bake it.", body = Inspection),
))]
async fn inspect(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, |files, options, budget| {
        crate::inspect(&files.into_source(budget)?, options, budget).map(Inspection::into_prepared)
    })
    .await
}

/// Describe a file and give the part of it that the page shows
#[utoipa::path(post, path = "/preview", tag = "convert", responses(
    (status = OK, description = "What `/inspect` gives, with one clip's frames or one animation's JSON.", body = Preview),
))]
async fn preview(State(app): State<Arc<App>>, request: Request) -> Result<Response, Problem> {
    work::serve(app, request, |files, options, budget| preview::prepare(&files.into_source(budget)?, options, budget))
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
