//! What the POST routes share: from an upload, through admission, to a job that streams its result.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::time::{Instant, timeout_at};

use super::admission::{Attempt, JobPermit};
use super::encoding::{Accepted, Compressed};
use super::files::Files;
use super::observe::{Record, Stage};
use super::options::RouteOptions;
use super::problem::Problem;
use super::{App, auth, headers, stream, upload};
use crate::output::gzip;
use crate::{Budget, Error, Limits, Prepared, Result, export, parallel};

/// The buffer memory that writing needs, however short the output is.
const LEAST_BUFFER_BYTES: u64 = 1 << 20;

pub type Prepare<O> = fn(Files, &O, &Budget) -> Result<Prepared>;

/// What a request asks for. All attempts at the request share it.
struct Job<O> {
    app: Arc<App>,
    record: Arc<Record>,
    options: O,
    prepare: Prepare<O>,
    compressed: Compressed,
    deadline: Instant,
}

/// An attempt that has been admitted.
struct Admitted {
    attempt: Attempt,
    limits: Limits,
    budget: Budget,
    permit: Arc<JobPermit>,
    turn: OwnedSemaphorePermit,
}

enum Outcome {
    Answered(Response),
    Refused(Error),
    TryAgain(Attempt),
}

pub async fn serve<O: RouteOptions>(app: Arc<App>, request: Request, prepare: Prepare<O>) -> Result<Response, Problem> {
    auth::check(app.token.as_deref(), request.headers())?;
    let record = request.extensions().get::<Arc<Record>>().cloned().ok_or_else(Problem::internal)?;
    let accepted = Accepted::of(request.headers());
    let time_limit = app.settings.request_timeout;
    let deadline = Instant::now() + *time_limit;
    let answer = async {
        let upload = upload::read(&app, request).await?;
        record.received(upload.size);
        let options = O::from_fields(&upload.fields)?;
        let compressed = accepted.choose(app.settings.gzip, upload.size, upload.waited);
        let job = Arc::new(Job { app, record, options, prepare, compressed, deadline });
        job.answer(upload.files, upload.first_attempt).await
    };
    timeout_at(deadline, answer).await.map_err(|_| {
        Problem::timeout(format!("the request took over {time_limit}; ask for less, or raise --request-timeout"))
    })?
}

impl<O: Send + Sync + 'static> Job<O> {
    async fn answer(self: Arc<Self>, files: Files, mut attempt: Attempt) -> Result<Response, Problem> {
        loop {
            let admitted = self.admit(attempt).await?;
            let cancel_if_the_client_leaves = CancelOnDrop(Some(admitted.budget.clone()));
            let (reply, replied) = oneshot::channel();
            let job = Arc::clone(&self);
            let files = files.clone();
            tokio::task::spawn_blocking(move || job.run(files, admitted, reply));
            let outcome = replied.await.map_err(|_| Problem::internal())?;
            // From here on, a client that leaves is noticed by the writing, which fails.
            cancel_if_the_client_leaves.disarm();
            match outcome {
                Outcome::Answered(response) => return Ok(response),
                Outcome::Refused(error) => {
                    return Err(self.app.admission.refusal(attempt, self.most_buffer_bytes(), error));
                }
                Outcome::TryAgain(next) => attempt = next,
            }
        }
    }

    async fn admit(&self, attempt: Attempt) -> Result<Admitted, Problem> {
        let (permit, turn) = self.app.admission.admit(attempt).await?;
        self.record.finished(Stage::Wait);
        let permit = Arc::new(permit);
        let limits = self.app.admission.limits(attempt, self.most_buffer_bytes());
        let budget = Budget::sharing(limits, Some(permit.clone()));
        Ok(Admitted { attempt, limits, budget, permit, turn })
    }

    /// The most buffer memory that writing may need, before it is known whether the result is compressed.
    fn most_buffer_bytes(&self) -> u64 {
        most_buffer_bytes(self.compressed != Compressed::Nothing)
    }

    /// The blocking part: prepares, replies with the response, and then fills its body.
    ///
    /// A reply can fail only if the client has left, and then there is nobody to tell.
    fn run(&self, files: Files, admitted: Admitted, reply: oneshot::Sender<Outcome>) {
        let _running = self.app.metrics.job_running();
        let Admitted { attempt, limits, budget, permit, turn } = admitted;
        let admission = &self.app.admission;
        let prepared =
            parallel::with_pool(admission.threads(attempt), || (self.prepare)(files, &self.options, &budget));
        drop(turn);
        self.record.prepared(budget.memory_peak());
        let prepared = match prepared {
            Ok(prepared) => prepared,
            Err(error) => {
                let outcome = attempt.after(&error, limits).map_or(Outcome::Refused(error), Outcome::TryAgain);
                return reply.send(outcome).unwrap_or(());
            }
        };

        let compress = self.compressed.includes(&prepared);
        let size = prepared.expected_size();
        let buffers = most_buffer_bytes(compress).min(size.saturating_mul(2).saturating_add(LEAST_BUFFER_BYTES));
        let threads = match admission.start_writing(&permit, budget.memory_held() + buffers, size) {
            Ok(threads) => threads,
            Err(next) => return reply.send(Outcome::TryAgain(next)).unwrap_or(()),
        };
        let (mut sender, body) = stream::channel(self.deadline, Arc::clone(&self.record), permit);
        let response = (headers::of(&prepared, compress), body).into_response();
        if reply.send(Outcome::Answered(response)).is_err() {
            return;
        }
        let written = parallel::with_pool(threads, || match compress {
            true => gzip::write(&prepared, &mut sender),
            false => prepared.write_to_sink(&mut sender),
        });
        if written.is_ok() {
            sender.finish();
        }
    }
}

/// The most bytes that are buffered between a job and the socket.
fn most_buffer_bytes(compress: bool) -> u64 {
    let in_gzip = if compress { 2 * gzip::chunks_held() } else { 0 };
    export::batch_memory(stream::CHUNKS_HELD + in_gzip) as u64
}

/// Cancels a job when dropped. A handler is dropped when its client goes, but a blocking task has to be told.
struct CancelOnDrop(Option<Budget>);

impl CancelOnDrop {
    fn disarm(mut self) {
        self.0 = None;
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(budget) = &self.0 {
            budget.cancel();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{SocketAddr, TcpStream};

    use axum::extract::State;
    use axum::routing::post;

    use super::*;
    use crate::BtkOptions;
    use crate::output::OutputFile;
    use crate::server::{Server, Settings, all_routes};

    const LAST_CHUNK: &str = "\r\n0\r\n\r\n";

    fn panics_while_writing(_: Files, _: &BtkOptions, _: &Budget) -> Result<Prepared> {
        let file = OutputFile::streamed("half.json", 2, |sink| sink.write_all(b"[").map(|()| panic!("on purpose")));
        Ok(Prepared::file(file, "application/json", String::new(), Vec::new()))
    }

    /// Posts a small BTK, and returns all that arrives until the connection ends or breaks.
    fn post_a_btk(address: SocketAddr, path: &str) -> String {
        let body = r#"{"duration":1,"animations":[]}"#;
        let mut socket = TcpStream::connect(address).unwrap();
        let length = body.len();
        write!(
            socket,
            "POST {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let mut answer = Vec::new();
        socket.read_to_end(&mut answer).ok();
        String::from_utf8_lossy(&answer).into_owned()
    }

    #[test]
    fn a_job_that_panics_never_looks_whole_and_the_next_request_works() {
        let route = |prepare: Prepare<BtkOptions>| post(move |State(app), request| serve(app, request, prepare));
        let routes = all_routes()
            .route("/early", route(|_, _, _| panic!("on purpose")))
            .route("/late", route(panics_while_writing));
        let settings = Settings { address: "127.0.0.1:0".into(), ..Settings::default() };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let server = runtime.block_on(Server::with_routes(settings, routes)).unwrap();
        let address = server.address().unwrap();
        runtime.spawn(server.run_until(std::future::pending()));

        assert!(post_a_btk(address, "/early").starts_with("HTTP/1.1 500"));
        assert!(!post_a_btk(address, "/late").ends_with(LAST_CHUNK));
        let next = post_a_btk(address, "/btk");
        assert!(next.starts_with("HTTP/1.1 200") && next.ends_with(LAST_CHUNK));
    }
}
