//! What the three POST routes share: from an upload, through admission, to a job that streams its result.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::time::{Instant, timeout_at};
use utoipa::openapi::schema::Object;

use super::admission::JobRoom;
use super::observe::{Record, Stage};
use super::problem::Problem;
use super::upload::Upload;
use super::{App, auth, gzip, headers, options, stream, upload};
use crate::{Budget, Limits, Prepared, Result, Source, job};

/// A job's first estimate of its decoded data is this, and so many times its upload. Few real files need more.
const LEAST_DECODED: u64 = 16 << 20;
const DECODED_PER_UPLOADED: u64 = 12;
/// The caches that have a fixed cap, and so are not charged as decoded data.
const CACHES: u64 = 20 << 20;

pub type Prepare<O> = fn(&Source, &O, &Budget) -> Result<Prepared>;

/// One request's job, which may be tried more than once.
struct Job<O> {
    app: Arc<App>,
    record: Arc<Record>,
    upload: Upload,
    options: O,
    prepare: Prepare<O>,
    accepts_gzip: bool,
    deadline: Instant,
}

/// A handler is dropped when its client goes, but a blocking task has to be told.
struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub async fn serve<O>(
    app: Arc<App>,
    request: Request,
    described: &Object,
    prepare: Prepare<O>,
) -> Result<Response, Problem>
where
    O: DeserializeOwned + Send + Sync + 'static,
{
    auth::check(app.token.as_deref(), request.headers())?;
    let record = request.extensions().get::<Arc<Record>>().cloned().ok_or_else(Problem::internal)?;
    let (limit, accepts_gzip) = (app.settings.request_timeout, gzip::is_accepted(request.headers()));
    let deadline = Instant::now() + *limit;
    let answer = async {
        let upload = upload::read(&app, request).await?;
        record.received(upload.room.bytes());
        let options = options::parse(&upload.fields, described)?;
        Arc::new(Job { app, record, upload, options, prepare, accepts_gzip, deadline }).answer().await
    };
    timeout_at(deadline, answer).await.map_err(|_| {
        Problem::timeout(format_args!("the request took over {limit}; ask for less, or raise --request-timeout"))
    })?
}

impl<O: Send + Sync + 'static> Job<O> {
    /// The job is held to what it reserved. If that is too little, it gives it all back and queues for more,
    /// so that no job ever waits while it holds memory.
    async fn answer(self: Arc<Self>) -> Result<Response, Problem> {
        let (limits, overhead) = (self.app.settings.limits, CACHES + buffer_bytes(self.accepts_gzip));
        let most = limits.max_decoded.min(self.app.admission.largest());
        let mut decoded = LEAST_DECODED + DECODED_PER_UPLOADED * self.upload.room.bytes();
        loop {
            let (room, turn) = self.app.admission.admit(decoded.min(most) + overhead).await?;
            self.record.finished(Stage::Wait);
            let budget = Budget::new(Limits { max_decoded: decoded.min(most), ..limits });
            let (_cancel, (reply, replied), job) =
                (CancelOnDrop(budget.clone()), oneshot::channel(), Arc::clone(&self));
            tokio::task::spawn_blocking(move || job.run(&budget, room, turn, reply));
            let error = match replied.await.map_err(|_| Problem::internal())? {
                Ok(response) => return Ok(response),
                Err(error) => error,
            };
            match error.memory_wanted() {
                Some(wanted) if wanted <= most => decoded = 3 * wanted,
                Some(wanted) if wanted <= limits.max_decoded => {
                    let mut problem = Problem::from(error);
                    problem.detail += "; here the limit is half of --max-memory";
                    return Err(problem);
                }
                _ => return Err(error.into()),
            }
        }
    }

    /// The blocking part: prepares, replies with the response, and then fills its body.
    fn run(
        &self,
        budget: &Budget,
        mut room: JobRoom,
        turn: OwnedSemaphorePermit,
        reply: oneshot::Sender<Result<Response>>,
    ) {
        let _running = self.app.metrics.job_running();
        let prepared = Source::from_files(self.upload.files.clone(), budget)
            .and_then(|source| (self.prepare)(&source, &self.options, budget));
        drop(turn);
        self.record.finished(Stage::Prepare);
        let prepared = match prepared {
            Ok(prepared) => prepared,
            Err(error) => return drop(reply.send(Err(error))),
        };
        // The floats in a bundle shrink too little to repay the time.
        let compress = self.accepts_gzip && !prepared.is_bundle();
        room.shrink_to(budget.held() + buffer_bytes(compress).min(2 * prepared.expected_size() + (1 << 20)));
        let (mut sender, body) = stream::channel(self.deadline, Arc::clone(&self.record), room);
        if reply.send(Ok((headers::of(&prepared, compress), body).into_response())).is_err() {
            return;
        }
        let written = if compress { gzip::write(&prepared, &mut sender) } else { prepared.write_to_sink(&mut sender) };
        if written.is_ok() {
            sender.finish();
        }
    }
}

fn buffer_bytes(compress: bool) -> u64 {
    job::batch_memory(stream::CHUNKS_HELD + if compress { 2 * gzip::chunks_held() } else { 0 }) as u64
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use axum::extract::State;
    use axum::routing::post;

    use super::*;
    use crate::BtkOptions;
    use crate::output::OutputFile;
    use crate::server::{Server, Settings, routes};

    fn panics_while_writing(_: &Source, _: &BtkOptions, _: &Budget) -> Result<Prepared> {
        let file = OutputFile::streamed("half.json", 2, |sink| sink.write_all(b"[").map(|()| panic!("on purpose")));
        Ok(Prepared::file(file, "application/json", String::new(), Vec::new()))
    }

    #[test]
    fn a_job_that_panics_never_looks_whole_and_the_next_request_works() {
        let route = |prepare: Prepare<BtkOptions>| {
            post(move |State(app), request| serve(app, request, &routes::BTK_OPTIONS, prepare))
        };
        let routes = routes::all()
            .route("/early", route(|_, _, _| panic!("on purpose")))
            .route("/late", route(panics_while_writing));
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let server = runtime
            .block_on(Server::with_routes(Settings { address: "127.0.0.1:0".into(), ..Settings::default() }, routes))
            .unwrap();
        let address = server.address().unwrap();
        runtime.spawn(server.run_until(std::future::pending()));

        let answer = |path: &str| {
            let (mut socket, mut answer, body) =
                (std::net::TcpStream::connect(address).unwrap(), Vec::new(), r#"{"duration":1,"animations":[]}"#);
            write!(
                socket,
                "POST {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
            let _ = socket.read_to_end(&mut answer);
            String::from_utf8_lossy(&answer).into_owned()
        };
        let last_chunk = "\r\n0\r\n\r\n";
        assert!(answer("/early").starts_with("HTTP/1.1 500"));
        assert!(!answer("/late").ends_with(last_chunk));
        let next = answer("/btk");
        assert!(next.starts_with("HTTP/1.1 200") && next.ends_with(last_chunk));
    }
}
