//! The page and its samples, embedded in the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use axum::routing::get;

use super::App;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Each file is served at its path in the project.
macro_rules! embed {
    ($($media_type:literal: $($path:literal),+;)+) => {
        &[$($(($path, $media_type, include_bytes!(concat!("../..", $path)))),+),+]
    };
}

const FILES: &[(&str, &str, &[u8])] = embed! {
    "text/html; charset=utf-8": "/web/index.html";
    "text/css; charset=utf-8": "/web/style.css";
    "image/svg+xml": "/web/icon.svg";
    "text/javascript; charset=utf-8":
        "/web/api.js", "/web/btk.js", "/web/command.js", "/web/dom.js", "/web/files.js", "/web/loop.js", "/web/main.js",
        "/web/model.js", "/web/output.js", "/web/player.js", "/web/plot.js", "/web/texture.js", "/web/viewer.js";
    "model/gltf-binary": "/samples/ember.glb";
    "application/json": "/samples/lava.btk.json";
};

pub fn routes() -> Router<Arc<App>> {
    FILES.iter().fold(Router::new(), |router, &(path, media_type, bytes)| {
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(if path == "/web/index.html" { "/" } else { path }, get(async move || (headers, bytes)))
    })
}
