//! Accepts connections, holds each to its timeouts, and drains on SIGTERM.
//!
//! `axum::serve` has no header timeout, and would wait for ever on a stalled client.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{App, Settings, routes};
use crate::signals::{Signals, Stop};

/// How long a closing connection waits for more of an upload that was refused.
const LINGER: Duration = Duration::from_millis(500);
/// The pause after a failed accept, as when file descriptors run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// The service, bound to its address.
pub struct Server {
    listener: TcpListener,
    router: Router,
    app: Arc<App>,
}

impl Server {
    /// Checks the settings and takes the address.
    pub async fn bind(settings: Settings) -> io::Result<Self> {
        Self::with_routes(settings, routes::all()).await
    }

    pub(super) async fn with_routes(settings: Settings, routes: Router<Arc<App>>) -> io::Result<Self> {
        let app = App::new(settings)?;
        let (router, address) = (super::with_middleware(routes, Arc::clone(&app))?, &app.settings.address);
        let refused = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot listen on {address:?}: {error}; choose another --address"))
        };
        Ok(Self { listener: TcpListener::bind(address).await.map_err(refused)?, router, app })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until Ctrl-C, or until it has drained after SIGTERM. It listens for both from this call on.
    pub fn run(self) -> impl Future<Output = io::Result<()>> {
        let (signals, terminated) = (Signals::listen(), CancellationToken::new());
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
        let Self { listener, router, app } = self;
        let (connections, closing, broken_off) =
            (TaskTracker::new(), CancellationToken::new(), CancellationToken::new());
        let _break_off_on_leaving = broken_off.clone().drop_guard();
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
                    Ok((socket, _)) => {
                        let served = connection(socket, router.clone(), Arc::clone(&app), closing.clone());
                        connections.spawn(broken_off.clone().run_until_cancelled_owned(served));
                    }
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        sleep(ACCEPT_PAUSE).await;
                    }
                },
            }
        }
        drop(listener);
        closing.cancel();
        connections.close();
        if timeout(app.settings.drain_timeout.saturating_sub(*app.settings.drain_delay), connections.wait())
            .await
            .is_err()
        {
            tracing::warn!(connections = connections.len(), "breaking off what still runs");
        }
    }
}

async fn connection(mut socket: TcpStream, router: Router, app: Arc<App>, closing: CancellationToken) {
    let _ = socket.set_nodelay(true);
    let served = {
        let mut timed = TimeoutStream::new(&mut socket);
        timed.set_write_timeout(Some(*app.settings.stall_timeout));
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(*app.settings.header_timeout);
        let mut served =
            pin!(builder.serve_connection(TokioIo::new(Box::pin(timed)), TowerToHyperService::new(router)));
        tokio::select! {
            outcome = &mut served => outcome,
            () = closing.cancelled() => {
                served.as_mut().graceful_shutdown();
                served.await
            }
        }
    };
    match served {
        Ok(()) => drop(timeout(*app.settings.stall_timeout, linger(socket)).await),
        // A reset, unlike a plain close, tells even an HTTP/1.0 client that the body was not whole.
        Err(error) if !error.is_parse() && !error.is_timeout() => drop(socket.set_zero_linger()),
        Err(_) => {}
    }
}

/// A client that sends its whole upload before it reads would get a broken pipe in place of an early refusal.
async fn linger(mut socket: TcpStream) {
    let (_, mut discarded) = (socket.shutdown().await, vec![0; 64 << 10]);
    while let Ok(Ok(1..)) = timeout(LINGER, socket.read(&mut discarded)).await {}
}
