//! The API reference at `/docs`: Swagger UI's files, under a page of our own.

use std::io::{Cursor, Read};
use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header;
use axum::response::{Html, Redirect};
use axum::routing::get;
use zip::ZipArchive;
use zip::result::{ZipError, ZipResult};

use super::App;

static SCRIPT: LazyLock<Vec<u8>> = LazyLock::new(|| swagger_file("swagger-ui-bundle.js").unwrap_or_default());
static STYLE: LazyLock<Vec<u8>> = LazyLock::new(|| swagger_file("swagger-ui.css").unwrap_or_default());

pub fn routes() -> Router<Arc<App>> {
    let typed = |media_type, bytes: &'static [u8]| ([(header::CONTENT_TYPE, media_type)], bytes);
    Router::new()
        // The redirect is relative, so that it works behind a proxy that adds a prefix.
        .route("/docs", get(async || Redirect::to("docs/")))
        .route("/docs/", get(async || Html(include_str!("../../web/reference/index.html"))))
        .route("/docs/swagger-ui-bundle.js", get(async move || typed("text/javascript", &SCRIPT)))
        .route("/docs/swagger-ui.css", get(async move || typed("text/css", &STYLE)))
}

/// One of the built files in the zip of Swagger UI's release.
fn swagger_file(name: &str) -> ZipResult<Vec<u8>> {
    let mut release = ZipArchive::new(Cursor::new(utoipa_swagger_ui_vendored::SWAGGER_UI_VENDORED))?;
    let ending = format!("/dist/{name}");
    let index = release.file_names().position(|path| path.is_ok_and(|path| path.ends_with(&ending)));
    let mut bytes = Vec::new();
    release.by_index(index.ok_or(ZipError::FileNotFound)?)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
