//! `framekiln serve` and `framekiln healthcheck`.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use super::arguments::{Log, Serve};
use super::terminal;
use crate::server::{Server, Settings};
use crate::{Error, Limits, Result};

/// An idle thread's cached allocations keep their pages from being given back.
const IDLE_THREAD: Duration = Duration::from_secs(1);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(2);

pub fn run(Serve { open, log, settings }: Serve, limits: Limits) -> Result<()> {
    let logger = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    match log {
        Log::Text => logger.with_ansi(io::IsTerminal::is_terminal(&io::stderr())).init(),
        Log::Json => logger.json().flatten_event(true).with_span_list(false).init(),
        Log::Off => {}
    }
    let mut work = Builder::new_multi_thread();
    let work = work.worker_threads(rayon::current_num_threads()).thread_keep_alive(IDLE_THREAD).enable_all().build()?;
    let probes = Builder::new_current_thread().enable_all().build()?;
    let served = probes.block_on(async {
        let server = Server::bind(Settings { limits, ..settings }).await?.with_work_on(work.handle().clone());
        let (page, running) = (format!("http://{}/", reachable(server.address()?)), server.run());
        match log {
            Log::Json => tracing::info!(page, "listening"),
            _ => drop(terminal::print(format!("framekiln is at {page}\n").as_bytes())),
        }
        if let Some(error) = open.then(|| open::that_detached(&page)).and_then(io::Result::err) {
            tracing::warn!(%error, "cannot open a browser");
        }
        running.await
    });
    [work, probes].into_iter().for_each(Runtime::shutdown_background);
    Ok(served?)
}

/// A service that listens everywhere is reached on loopback.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V4(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        SocketAddr::V6(any) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
        other => other,
    }
}

pub fn check_health(address: &str) -> Result<()> {
    let ask = || {
        let first = address.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        let (mut socket, mut status) = (TcpStream::connect_timeout(&reachable(first), HEALTH_TIMEOUT)?, [0; 12]);
        socket.set_read_timeout(Some(HEALTH_TIMEOUT))?;
        socket.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
        socket.read_exact(&mut status)?;
        if &status == b"HTTP/1.1 200" { Ok(()) } else { Err(io::Error::other("the answer is not 200")) }
    };
    ask().map_err(|error| Error::from(error).at(format_args!("{address} is not healthy")))
}
