//! `framekiln serve` and `framekiln healthcheck`.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use tokio::runtime::Builder;

use super::arguments::{Log, Serve};
use super::{log, terminal};
use crate::server::{Server, Settings};
use crate::{Error, Limits, Result, parallel};

/// How long an idle blocking thread lives. Its cached allocations keep their pages from being given back.
const IDLE_THREAD: Duration = Duration::from_secs(1);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(2);

pub fn run(arguments: Serve, limits: Limits) -> Result<()> {
    let (log_guard, dropped_lines) = log::start(arguments.log);
    // Each connection is an open file, and the usual soft limit of 1,024 is there only for programs that use `select`.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
    let work = Builder::new_multi_thread()
        .worker_threads(parallel::thread_count())
        .thread_keep_alive(IDLE_THREAD)
        .enable_all()
        .build()?;
    let probes = Builder::new_current_thread().enable_all().build()?;
    let served = probes.block_on(async {
        let settings = Settings { limits, ..arguments.settings };
        let server = Server::bind(settings).await?.with_work_on(work.handle().clone());
        server.report_dropped_log_lines(move || dropped_lines.dropped_lines());
        let page = format!("http://{}/", reachable(server.address()?));
        // `run` listens for signals at once, so a script may send one as soon as it has read the address.
        let running = server.run();
        announce(&page, arguments.log, arguments.open);
        running.await
    });
    work.shutdown_background();
    probes.shutdown_background();
    log::finish(log_guard);
    Ok(served?)
}

fn announce(page: &str, log: Log, open_browser: bool) {
    match log {
        Log::Json => tracing::info!(page, "listening"),
        // A service runs on without its standard output.
        Log::Text | Log::Off => terminal::print(format!("framekiln is at {page}\n").as_bytes()).unwrap_or(()),
    }
    if open_browser && let Err(error) = open::that_detached(page) {
        tracing::warn!(%error, "cannot open a browser");
    }
}

/// The address to connect to: loopback, if the service listens on every interface.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V4(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        SocketAddr::V6(any) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
        other => other,
    }
}

pub fn check_health(address: &str) -> Result<()> {
    ask_healthz(address).map_err(|error| Error::from(error).at(format_args!("{address} is not healthy")))
}

fn ask_healthz(address: &str) -> io::Result<()> {
    const HEALTHY: &[u8] = b"HTTP/1.1 200";
    let resolved = address.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let mut socket = TcpStream::connect_timeout(&reachable(resolved), HEALTH_TIMEOUT)?;
    socket.set_read_timeout(Some(HEALTH_TIMEOUT))?;
    socket.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
    let mut status_line = [0; HEALTHY.len()];
    socket.read_exact(&mut status_line)?;
    if status_line == HEALTHY { Ok(()) } else { Err(io::Error::other("the answer is not 200")) }
}
