//! One span, one log line and one count for each request, made when its last byte is gone.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use tracing::{Instrument, Span};

use super::problem::Problem;
use super::{App, headers};
use crate::parallel::lock;

const JOB_ROUTES: [&str; 3] = ["/bake", "/btk", "/inspect"];
pub const PROBE_ROUTES: [&str; 3] = ["/healthz", "/readyz", "/metrics"];
/// nginx's status for a client that left before its answer.
const CLIENT_LEFT: u16 = 499;

#[derive(Clone, Copy)]
pub enum Stage {
    Upload,
    Wait,
    Prepare,
    Write,
}

/// Shared by the handler, the job and the body. It reports when the last of them lets go.
pub struct Record {
    app: Arc<App>,
    span: Span,
    /// From a fixed list, so that callers cannot make up labels.
    route: &'static str,
    progress: Mutex<Progress>,
}

struct Progress {
    stage_began: Instant,
    stages: [Duration; 4],
    status: u16,
    code: Option<&'static str>,
    received: u64,
    sent: u64,
    whole: bool,
}

pub async fn request(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let route =
        JOB_ROUTES.into_iter().chain(PROBE_ROUTES).find(|&route| route == request.uri().path()).unwrap_or("other");
    let id = request.headers().get(headers::REQUEST_ID).map_or(&[][..], HeaderValue::as_bytes);
    let span = tracing::info_span!("request", id = &*String::from_utf8_lossy(&id[..id.len().min(128)]), method = %request.method(), route);
    let progress = Progress {
        stage_began: Instant::now(),
        stages: Default::default(),
        status: CLIENT_LEFT,
        code: None,
        received: 0,
        sent: 0,
        whole: true,
    };
    let record = Arc::new(Record { app, span: span.clone(), route, progress: Mutex::new(progress) });
    request.extensions_mut().insert(Arc::clone(&record));

    let mut response = next.run(request).instrument(span).await;
    let mut progress = record.progress();
    // Only the code: a problem's detail may quote the file.
    (progress.status, progress.code) =
        (response.status().as_u16(), response.extensions().get::<Problem>().map(|problem| problem.code));
    if record.app.draining.is_cancelled() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

impl Record {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }

    pub fn finished(&self, stage: Stage) {
        let (mut progress, now) = (self.progress(), Instant::now());
        let began = std::mem::replace(&mut progress.stage_began, now);
        progress.stages[stage as usize] += now - began;
    }

    pub fn received(&self, bytes: u64) {
        self.app.metrics.received.inc_by(bytes);
        self.progress().received = bytes;
        self.finished(Stage::Upload);
    }

    pub fn sent(&self, bytes: usize) {
        self.app.metrics.sent.inc_by(bytes as u64);
        self.progress().sent += bytes as u64;
    }

    pub fn set_whole(&self, whole: bool) {
        self.progress().whole = whole;
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        self.finished(Stage::Write);
        let Progress { stages, status, code, received, sent, whole, .. } = *self.progress();
        self.app.metrics.count_request(self.route, status, stages.iter().sum());
        self.app.metrics.broken_off.inc_by((!whole).into());
        // Probes come every second, and would bury the rest.
        if !PROBE_ROUTES.contains(&self.route) {
            let [upload_ms, wait_ms, prepare_ms, write_ms] = stages.map(|time| time.as_micros() as f64 / 1000.0);
            self.span.in_scope(|| {
                tracing::info!(
                    status, code, whole, received, sent, upload_ms, wait_ms, prepare_ms, write_ms, "answered"
                )
            });
        }
    }
}
