//! One span, one log line and one count for each request, made when its last byte is gone.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use tracing::{Instrument, Span};

use super::problem::Problem;
use super::{App, headers};
use crate::parallel::lock;

const JOB_ROUTES: [&str; 6] = ["/bake", "/btk", "/unpack", "/pack", "/inspect", "/preview"];
pub const PROBE_ROUTES: [&str; 3] = ["/healthz", "/readyz", "/metrics"];
/// nginx's status for a client that left before its answer.
const CLIENT_LEFT: u16 = 499;
/// The most bytes of a request id that are logged, since a caller may choose its own id.
const LONGEST_ID: usize = 128;

#[derive(Clone, Copy)]
pub enum Stage {
    Upload,
    Wait,
    Prepare,
    Write,
}

/// One request's measurements, shared by the handler, the job and the body.
/// They are logged and counted when the last owner drops them.
pub struct Record {
    app: Arc<App>,
    span: Span,
    /// The route's label. It comes from a fixed list, so that callers cannot make up labels.
    route: &'static str,
    progress: Mutex<Progress>,
}

struct Progress {
    stage_began: Instant,
    /// The time spent in each [`Stage`].
    stage_times: [Duration; 4],
    status: u16,
    /// The code of a refusal. Its detail is not logged, because that may quote the file.
    problem_code: Option<&'static str>,
    /// The upload's size, or `None` until the whole upload has been read.
    received: Option<u64>,
    sent: u64,
    peak_memory: u64,
    whole: bool,
}

/// The middleware that gives each request its [`Record`].
pub async fn request(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let record = Arc::new(Record::new(app, &request));
    request.extensions_mut().insert(Arc::clone(&record));
    let has_body = !request.body().is_end_stream();

    let mut response = next.run(request).instrument(record.span.clone()).await;
    let mut progress = lock(&record.progress);
    progress.status = response.status().as_u16();
    progress.problem_code = response.extensions().get::<Problem>().map(|problem| problem.code);
    // A connection with an unread body is closed. Without the header, a client's pool would use it again.
    let has_unread_body = has_body && progress.received.is_none();
    if has_unread_body || record.app.draining.is_cancelled() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

impl Record {
    fn new(app: Arc<App>, request: &Request) -> Self {
        let mut known_routes = JOB_ROUTES.into_iter().chain(PROBE_ROUTES);
        let route = known_routes.find(|&route| route == request.uri().path()).unwrap_or("other");
        let id = request.headers().get(headers::REQUEST_ID).map_or(&[][..], HeaderValue::as_bytes);
        let id = String::from_utf8_lossy(&id[..id.len().min(LONGEST_ID)]);
        let span = tracing::info_span!("request", id = &*id, method = %request.method(), route);
        let progress = Progress {
            stage_began: Instant::now(),
            stage_times: Default::default(),
            status: CLIENT_LEFT,
            problem_code: None,
            received: None,
            sent: 0,
            peak_memory: 0,
            whole: true,
        };
        Self { app, span, route, progress: Mutex::new(progress) }
    }

    /// Adds the time since the last stage finished to `stage`.
    pub fn finished(&self, stage: Stage) {
        let mut progress = lock(&self.progress);
        let now = Instant::now();
        let began = std::mem::replace(&mut progress.stage_began, now);
        progress.stage_times[stage as usize] += now - began;
    }

    pub fn received(&self, bytes: u64) {
        self.app.metrics.received.inc_by(bytes);
        lock(&self.progress).received = Some(bytes);
        self.finished(Stage::Upload);
    }

    pub fn prepared(&self, peak_memory: u64) {
        lock(&self.progress).peak_memory = peak_memory;
        self.finished(Stage::Prepare);
    }

    pub fn sent(&self, bytes: usize) {
        self.app.metrics.sent.inc_by(bytes as u64);
        lock(&self.progress).sent += bytes as u64;
    }

    pub fn set_whole(&self, whole: bool) {
        lock(&self.progress).whole = whole;
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let has_upload = lock(&self.progress).received.is_some();
        self.finished(if has_upload { Stage::Write } else { Stage::Upload });
        let progress = lock(&self.progress);
        self.app.metrics.count_request(self.route, progress.status, progress.stage_times.iter().sum());
        if !progress.whole {
            self.app.metrics.broken_off.inc();
        }
        // Probes come every second, and would bury the other lines of the log.
        if PROBE_ROUTES.contains(&self.route) {
            return;
        }
        let [upload_ms, wait_ms, prepare_ms, write_ms] = progress.stage_times.map(|time| time.as_micros() as f64 / 1e3);
        let _entered = self.span.enter();
        tracing::info!(
            status = progress.status,
            code = progress.problem_code,
            whole = progress.whole,
            received = progress.received.unwrap_or(0),
            sent = progress.sent,
            decoded = progress.peak_memory,
            upload_ms,
            wait_ms,
            prepare_ms,
            write_ms,
            "answered"
        );
    }
}
