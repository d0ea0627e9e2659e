//! The real server over sockets. No test asserts how long anything takes.

mod admission;
mod connections;
#[cfg(unix)]
mod stopping;

use std::io::Read;
use std::net::TcpStream;

use crate::support::EMBER;
use crate::support::program::Service;

/// The end of a whole answer.
const LAST_CHUNK: &str = "\r\n0\r\n\r\n";
/// On the sample, far more output than the sockets can buffer.
const HEAVY: &str = "POST /bake?fps=1000";

/// A bake of the sample whose first byte has arrived, and whose reader then stops.
fn stalled(service: &Service, request: &str) -> TcpStream {
    let mut socket = service.send(request, EMBER.len(), EMBER);
    socket.read_exact(&mut [0]).unwrap();
    socket
}
