//! The HTTP service.
//!
//! ```no_run
//! use framekiln::server::{Server, Settings};
//!
//! # async fn run() -> std::io::Result<()> {
//! let server = Server::bind(Settings::default()).await?;
//! println!("listening on {}", server.address()?);
//! server.run().await
//! # }
//! ```

mod admission;
mod auth;
mod connections;
mod disposition;
mod encoding;
mod files;
mod form;
mod headers;
mod host;
mod keep_alive;
mod listen;
mod metrics;
mod observe;
mod openapi;
mod options;
mod page;
mod preview;
mod problem;
mod reference;
mod routes;
mod schemas;
mod settings;
mod stream;
mod upload;
mod work;

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, Method, header};
use axum::middleware::{from_fn_with_state, map_response};
use tokio_util::sync::CancellationToken;
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::{AllowOrigin, CorsLayer};
use tower_http::request_id::{PropagateRequestIdLayer, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;

pub use encoding::Gzip;
pub use listen::Server;
pub use settings::Settings;

use admission::Admission;
use metrics::Metrics;

/// What all requests share.
struct App {
    settings: Settings,
    token: Option<String>,
    admission: Admission,
    metrics: Metrics,
    /// Cancelled by SIGTERM.
    draining: CancellationToken,
}

impl App {
    fn new(settings: Settings) -> io::Result<Arc<Self>> {
        let token = auth::token(&settings)?;
        let admission = Admission::new(&settings)?;
        Ok(Arc::new(Self { settings, token, admission, metrics: Metrics::new(), draining: CancellationToken::new() }))
    }
}

/// Every route with its middleware, to mount in a service of your own. Only [`Server`] has the timeouts on sockets,
/// and checks the `Host` header.
pub fn router(settings: Settings) -> io::Result<Router> {
    let app = App::new(settings)?;
    Ok(with_observation(with_problems_and_cors(all_routes(), &app)?, &app))
}

/// The API, its descriptions and the page.
fn all_routes() -> Router<Arc<App>> {
    Router::from(routes::api()).merge(openapi::routes()).merge(reference::routes()).merge(page::routes())
}

fn with_problems_and_cors(routes: Router<Arc<App>>, app: &Arc<App>) -> io::Result<Router> {
    let routes = routes.layer(CatchPanicLayer::new()).with_state(Arc::clone(app));
    // axum adds `Allow` to a 405 outside a router's layers. An outer router lets `from_framework` see that header.
    let mut router = Router::new().fallback_service(routes).layer(map_response(problem::from_framework));
    if !app.settings.cors_origin.is_empty() {
        router = router.layer(cors(&app.settings.cors_origin)?);
    }
    Ok(router)
}

/// The outermost middleware, which gives every answer a request id, `nosniff`, a log line and a count.
fn with_observation(router: Router, app: &Arc<App>) -> Router {
    // From the outermost to the innermost.
    let layers = ServiceBuilder::new()
        .layer(SetRequestIdLayer::x_request_id(headers::RandomId))
        .layer(PropagateRequestIdLayer::x_request_id())
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")))
        .layer(from_fn_with_state(Arc::clone(app), observe::request));
    router.layer(layers)
}

fn cors(origins: &[String]) -> io::Result<CorsLayer> {
    let origins = origins.iter().map(|origin| parse_origin(origin)).collect::<io::Result<Vec<_>>>()?;
    let allows_any = origins.iter().any(|origin| origin == "*");
    let allowed = if allows_any { AllowOrigin::any() } else { AllowOrigin::list(origins) };
    Ok(CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, headers::REQUEST_ID])
        .expose_headers([
            header::CONTENT_DISPOSITION,
            header::RETRY_AFTER,
            headers::REQUEST_ID,
            headers::WARNINGS,
            headers::NOTES,
        ]))
}

/// Reads a configured origin. A browser sends an origin without the final slash that people often write.
fn parse_origin(origin: &str) -> io::Result<HeaderValue> {
    let bare = origin.trim().trim_end_matches('/');
    HeaderValue::from_str(bare).map_err(|_| io::Error::other(format!("{origin:?} is not an origin")))
}
