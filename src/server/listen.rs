//! Accepts connections, and drains on SIGTERM.
//!
//! `axum::serve` has no header timeout, and would wait for ever on a stalled client.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use axum::Router;
use axum::middleware::map_request;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::connections::Connections;
use super::{App, Settings, host};
use crate::signals::{Signals, Stop};

/// The pause after a failed accept, as when file descriptors run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// The service, bound to its address.
pub struct Server {
    listener: TcpListener,
    router: Router,
    app: Arc<App>,
    work: Handle,
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Server").field("listener", &self.listener).finish_non_exhaustive()
    }
}

impl Server {
    /// Checks the settings and binds the address.
    pub async fn bind(settings: Settings) -> io::Result<Self> {
        Self::with_routes(settings, super::all_routes()).await
    }

    pub(super) async fn with_routes(settings: Settings, routes: Router<Arc<App>>) -> io::Result<Self> {
        let app = App::new(settings)?;
        let router = super::with_problems_and_cors(routes, &app)?.layer(map_request(host::check));
        let router = super::with_observation(router, &app);
        let address = &app.settings.address;
        let listener = TcpListener::bind(address).await.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {address:?}: {error}; choose another --address"))
        })?;
        Ok(Self { listener, router, app, work: Handle::current() })
    }

    /// Moves every connection but the probes' to another runtime, so that no load makes a health check queue.
    pub fn with_work_on(self, work: Handle) -> Self {
        Self { work, ..self }
    }

    /// Makes `/metrics` report the result of `count` as `log_lines_dropped_total`.
    pub(crate) fn report_dropped_log_lines(&self, count: impl Fn() -> usize + Send + Sync + 'static) {
        self.app.metrics.count_dropped_log_lines.get_or_init(|| Box::new(count));
    }

    /// The address that the server listens on.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until Ctrl-C, or until it has drained after SIGTERM. It listens for both signals from this call on.
    pub fn run(self) -> impl Future<Output = io::Result<()>> {
        let signals = Signals::listen();
        let terminated = CancellationToken::new();
        async move {
            let mut signals = signals?;
            let interrupted = async {
                while signals.next().await == Stop::Terminate {
                    terminated.cancel();
                }
            };
            tokio::select! {
                () = self.run_until(terminated.cancelled()) => Ok(()),
                () = interrupted => Ok(()),
            }
        }
    }

    /// Serves until `stop` completes, and then drains.
    pub async fn run_until(self, stop: impl Future<Output = ()>) {
        let Self { listener, router, app, work } = self;
        let connections = Arc::new(Connections {
            router,
            app: Arc::clone(&app),
            work,
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
            broken_off: CancellationToken::new(),
        });
        let _break_off_on_leaving = connections.broken_off.clone().drop_guard();
        let mut taking_work = pin!(async {
            stop.await;
            tracing::info!("draining");
            app.draining.cancel();
            sleep(*app.settings.drain_delay).await;
        });
        loop {
            tokio::select! {
                () = &mut taking_work => break,
                accepted = listener.accept() => match accepted {
                    Ok((socket, _)) => connections.accept(socket),
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        sleep(ACCEPT_PAUSE).await;
                    }
                },
            }
        }
        drop(listener);
        connections.closing.cancel();
        connections.tasks.close();
        let time_left = app.settings.drain_timeout.saturating_sub(*app.settings.drain_delay);
        if timeout(time_left, connections.tasks.wait()).await.is_err() {
            tracing::warn!(connections = connections.tasks.len(), "breaking off what still runs");
        }
    }
}
