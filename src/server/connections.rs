//! Serves each connection within its timeouts, on the runtime that suits it.

use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::io::InspectReader;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use super::App;
use super::keep_alive::{Activity, Phase};
use super::observe::PROBE_ROUTES;

/// How long a closing connection waits for more of an upload that was refused.
const LINGER: Duration = Duration::from_millis(500);
/// The most that hyper may buffer for a connection. Admission does not count this memory.
const BUFFER_BYTES: usize = 128 << 10;

pub struct Connections {
    pub router: Router,
    pub app: Arc<App>,
    /// The runtime for everything but probes.
    pub work: Handle,
    pub tasks: TaskTracker,
    /// When this is cancelled, idle connections close, and the others close once they have answered.
    pub closing: CancellationToken,
    /// When this is cancelled, every connection is reset.
    pub broken_off: CancellationToken,
}

impl Connections {
    pub fn accept(self: &Arc<Self>, socket: TcpStream) {
        self.spawn(&Handle::current(), Arc::clone(self).dispatch(socket));
    }

    /// Runs a connection's task and ignores its result:
    /// a failure concerns only that client, whose request has been logged.
    fn spawn(&self, runtime: &Handle, task: impl Future<Output = io::Result<()>> + Send + 'static) {
        self.tasks.spawn_on(self.broken_off.clone().run_until_cancelled_owned(task), runtime);
    }

    /// Serves a connection that starts with a probe on the current runtime, and any other on the runtime for work.
    async fn dispatch(self: Arc<Self>, socket: TcpStream) -> io::Result<()> {
        let mut start = [0; 16];
        let first_bytes = timeout(*self.app.settings.header_timeout, socket.peek(&mut start));
        let Some(peeked) = self.closing.run_until_cancelled(first_bytes).await else { return Ok(()) };
        peeked??;

        let asked_for_work = CancellationToken::new();
        let connections = Arc::clone(&self);
        if !is_probe(&start) {
            // This moves the socket's events to the other runtime too.
            let socket = socket.into_std()?;
            self.spawn(&self.work, async { connections.serve(TcpStream::from_std(socket)?, asked_for_work).await });
            return Ok(());
        }
        // A client's pool may check a connection with a probe, and then use it for work.
        let mut serving = Box::pin(connections.serve(socket, asked_for_work.clone()));
        tokio::select! {
            outcome = &mut serving => return outcome,
            () = asked_for_work.cancelled() => self.spawn(&self.work, serving),
        }
        Ok(())
    }

    async fn serve(self: Arc<Self>, mut socket: TcpStream, asked_for_work: CancellationToken) -> io::Result<()> {
        socket.set_nodelay(true)?;
        // To an HTTP/1.0 client, a plain close marks the end of a whole body. So until the connection has ended well,
        // closing it must reset it, even if the whole process is killed.
        socket.set_zero_linger()?;
        match self.exchange(&mut socket, &asked_for_work).await {
            Err(error) if !error.is_parse() => return Err(io::Error::other(error)),
            _ => SockRef::from(&socket).set_linger(None)?,
        }
        timeout(*self.app.settings.stall_timeout, discard_the_rest(socket)).await?
    }

    /// Answers requests until the connection ends or should be closed.
    async fn exchange(&self, socket: &mut TcpStream, asked_for_work: &CancellationToken) -> hyper::Result<()> {
        let settings = &self.app.settings;
        let activity = Activity::new();
        let mut stream = TimeoutWriter::new(InspectReader::new(socket, |_| activity.bytes_arrived()));
        stream.set_timeout(Some(*settings.stall_timeout));

        let service = service_fn(|request: Request<Incoming>| {
            if !PROBE_ROUTES.contains(&request.uri().path()) {
                asked_for_work.cancel();
            }
            let answering = activity.start_answering();
            let response = self.router.clone().oneshot(request);
            async move {
                // The body keeps `answering` until its last byte has gone. `map_err` keeps its length known.
                let keep_answering = move |error| {
                    let _until_the_body_is_dropped = &answering;
                    error
                };
                Ok::<_, Infallible>(response.await?.map(|body| body.map_err(keep_answering)))
            }
        });
        let mut builder = http1::Builder::new();
        builder.header_read_timeout(None).max_buf_size(BUFFER_BYTES);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(Box::pin(stream)), service));
        tokio::select! {
            biased;
            outcome = &mut connection => return outcome,
            () = self.closing.cancelled() => {}
            phase = activity.expired(*settings.idle_timeout, *settings.header_timeout) => {
                if phase == Phase::ReadingHeaders {
                    return Ok(());
                }
            }
        }
        // The end of the last answer may still be in hyper's buffer.
        connection.as_mut().graceful_shutdown();
        connection.await
    }
}

fn is_probe(request_start: &[u8]) -> bool {
    let Some(path) = request_start.strip_prefix(b"GET ") else { return false };
    PROBE_ROUTES.iter().any(|route| path.starts_with(route.as_bytes()))
}

/// Reads and discards what the client still sends. A client that sends its whole upload before it reads would otherwise
/// get a broken pipe in place of an early refusal.
async fn discard_the_rest(mut socket: TcpStream) -> io::Result<()> {
    socket.shutdown().await?;
    let mut discarded = vec![0; 64 << 10];
    while timeout(LINGER, socket.read(&mut discarded)).await?? > 0 {}
    Ok(())
}
