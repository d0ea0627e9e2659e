//! The API reference at `/docs`: Swagger UI's files, under a page of our own.

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use utoipa_swagger_ui::Config;

use super::App;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        // It is relative, so that it holds behind a proxy that adds a prefix.
        .route("/docs", get(async || Redirect::to("docs/")))
        .route("/docs/", get(async || Html(include_str!("../../web/reference/index.html"))))
        .route("/docs/{*name}", get(swagger_file))
}

async fn swagger_file(Path(name): Path<String>) -> Response {
    match utoipa_swagger_ui::serve(&name, Arc::new(Config::from("../openapi.json"))) {
        Ok(Some(file)) => ([(header::CONTENT_TYPE, file.content_type)], file.bytes).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}
