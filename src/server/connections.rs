//! Serves each connection within its timeouts.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::App;
use super::observe::PROBE_ROUTES;

/// How long a closing connection waits for more of an upload that was refused.
const LINGER: Duration = Duration::from_millis(500);
/// What hyper may buffer for a connection, which admission does not see.
const BUFFER_BYTES: usize = 128 << 10;

pub struct Connections {
    pub router: Router,
    pub app: Arc<App>,
    pub work: Handle,
    pub tasks: TaskTracker,
    /// Idle connections close, and the others once they have answered.
    pub closing: CancellationToken,
    pub broken_off: CancellationToken,
}

impl Connections {
    pub fn take(self: &Arc<Self>, socket: TcpStream) {
        self.spawn(&Handle::current(), Arc::clone(self).sort(socket));
    }

    fn spawn(&self, runtime: &Handle, task: impl Future<Output = Option<()>> + Send + 'static) {
        self.tasks.spawn_on(self.broken_off.clone().run_until_cancelled_owned(task), runtime);
    }

    /// A probe is answered here, and all else goes to the runtime for work.
    async fn sort(self: Arc<Self>, socket: TcpStream) -> Option<()> {
        let mut start = [0; 16];
        self.closing
            .run_until_cancelled(timeout(*self.app.settings.header_timeout, socket.peek(&mut start)))
            .await?
            .ok()?
            .ok()?;
        if start
            .strip_prefix(b"GET ")
            .is_some_and(|path| PROBE_ROUTES.iter().any(|route| path.starts_with(route.as_bytes())))
        {
            return self.serve(socket).await;
        }
        let (socket, this) = (socket.into_std().ok()?, Arc::clone(&self));
        self.spawn(&self.work, async move { this.serve(TcpStream::from_std(socket).ok()?).await });
        Some(())
    }

    async fn serve(&self, mut socket: TcpStream) -> Option<()> {
        let settings = &self.app.settings;
        socket.set_nodelay(true).ok()?;
        let served = {
            let (mut timed, mut builder) = (TimeoutStream::new(&mut socket), http1::Builder::new());
            timed.set_write_timeout(Some(*settings.stall_timeout));
            builder.timer(TokioTimer::new()).header_read_timeout(*settings.header_timeout).max_buf_size(BUFFER_BYTES);
            let mut served = pin!(
                builder.serve_connection(TokioIo::new(Box::pin(timed)), TowerToHyperService::new(self.router.clone()))
            );
            tokio::select! {
                biased;
                outcome = &mut served => outcome,
                () = self.closing.cancelled() => {
                    served.as_mut().graceful_shutdown();
                    served.await
                }
            }
        };
        match served {
            Ok(()) => timeout(*settings.stall_timeout, linger(socket)).await.ok(),
            // A reset, unlike a plain close, tells even an HTTP/1.0 client that the body was not whole.
            Err(error) if !error.is_parse() && !error.is_timeout() => socket.set_zero_linger().ok(),
            Err(_) => None,
        }
    }
}

/// A client that sends its whole upload before it reads would get a broken pipe in place of an early refusal.
async fn linger(mut socket: TcpStream) {
    let (_, mut discarded) = (socket.shutdown().await, vec![0; 64 << 10]);
    while let Ok(Ok(1..)) = timeout(LINGER, socket.read(&mut discarded)).await {}
}
