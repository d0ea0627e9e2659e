//! The page, its samples and the player for three.js, embedded in the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use axum::routing::get;

use super::App;

/// The Content-Security-Policy.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct EmbeddedFile {
    path: &'static str,
    media_type: &'static str,
    bytes: &'static [u8],
}

/// Takes lines of `media type: path, path;`.
macro_rules! embed {
    ($($media_type:literal: $($path:literal),+;)+) => {
        &[$($(
            EmbeddedFile { path: $path, media_type: $media_type, bytes: include_bytes!(concat!("../..", $path)) }
        ),+),+]
    };
}

const FILES: &[EmbeddedFile] = embed! {
    "text/html; charset=utf-8": "/web/index.html";
    "text/css; charset=utf-8": "/web/style.css";
    "image/svg+xml": "/web/icon.svg";
    "text/javascript; charset=utf-8":
        "/web/api.js", "/web/btk.js", "/web/command.js", "/web/dom.js", "/web/files.js", "/web/loop.js", "/web/main.js",
        "/web/model.js", "/web/output.js", "/web/player.js", "/web/plot.js", "/web/texture.js", "/web/viewer.js",
        "/web/three/player.js";
    "model/gltf-binary": "/samples/ember.glb";
    "application/json": "/samples/lava.btk.json";
};

pub fn routes() -> Router<Arc<App>> {
    let mut router = Router::new();
    for file in FILES {
        let headers = [
            (header::CONTENT_TYPE, file.media_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        let path = match file.path {
            "/web/index.html" => "/",
            "/web/three/player.js" => "/player.js",
            in_the_project => in_the_project,
        };
        router = router.route(path, get(async move || (headers, file.bytes)));
    }
    router
}
