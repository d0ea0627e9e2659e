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

/// Embeds files in the binary. It takes lines of `media type: path, path;`.
macro_rules! embed {
    ($($media_type:literal: $($path:literal),+;)+) => {
        &[$($(
            EmbeddedFile { path: $path, media_type: $media_type, bytes: include_bytes!(concat!("../..", $path)) }
        ),+),+]
    };
}

const FILES: &[EmbeddedFile] = embed! {
    "text/html; charset=utf-8": "/web/index.html";
    "text/css; charset=utf-8": "/web/style.css", "/web/reference/style.css";
    "image/svg+xml": "/web/icon.svg";
    "text/javascript; charset=utf-8":
        "/web/api.js", "/web/calls.js", "/web/command.js", "/web/dom.js", "/web/download.js", "/web/files.js",
        "/web/load.js", "/web/main.js", "/web/opening.js", "/web/state.js", "/web/storage.js", "/web/work.js",
        "/web/stage/camera.js", "/web/stage/loop.js", "/web/stage/mesh.js", "/web/stage/plot.js",
        "/web/stage/texture.js", "/web/stage/tiles.js", "/web/stage/transport.js", "/web/stage/viewer.js",
        "/web/views/choices.js", "/web/views/editor.js", "/web/views/members.js", "/web/views/options.js",
        "/web/views/output.js", "/web/views/shell.js", "/web/views/stage.js", "/web/views/view.js",
        "/web/reference/main.js", "/web/three/player.js";
    "application/octet-stream": "/samples/pond.szs";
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
