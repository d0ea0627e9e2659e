//! Signals and draining.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use super::{HEAVY, LAST_CHUNK, stalled};
use crate::support::program::{Service, answer, eventually, signal};
use crate::support::*;

fn has_exited(service: &mut Service) -> bool {
    service.child.try_wait().unwrap().is_some()
}

#[test]
fn after_sigterm_it_is_not_ready_but_takes_work_and_ctrl_c_skips_the_wait() {
    let mut service = Service::start("--drain-delay 1h --drain-timeout 2h");
    signal(&service.child, "TERM");
    eventually(|| service.ask("GET /readyz", b"").starts_with("HTTP/1.1 503"));
    assert!(service.ask("POST /btk", LAVA).starts_with("HTTP/1.1 200"));
    eventually(|| service.has_metric("jobs_running 0"));
    signal(&service.child, "INT");
    eventually(|| has_exited(&mut service));
    assert!(service.child.wait().unwrap().success());

    let log = io::read_to_string(service.child.stderr.take().unwrap()).unwrap();
    assert_mentions(&log, &["route=\"/btk\"", "status=200", "prepare_ms="]);
    assert!(!log.contains("lava"));
}

#[test]
fn sigterm_ends_it_even_if_nobody_reads_its_log() {
    let mut service = Service::start("--drain-delay 0");
    for _ in 0..1000 {
        service.ask("GET /nowhere", b"");
    }
    signal(&service.child, "TERM");
    eventually(|| has_exited(&mut service));
}

#[test]
fn draining_lets_running_work_end() {
    let mut service = Service::start("--drain-delay 0 --drain-timeout 1h");
    let reader = stalled(&service, "POST /bake?fps=100");
    signal(&service.child, "TERM");
    eventually(|| TcpStream::connect(&service.address).is_err());
    assert!(answer(reader).ends_with(LAST_CHUNK));
    assert!(service.child.wait().unwrap().success());
}

#[test]
fn draining_breaks_off_what_still_runs_at_its_timeout() {
    let mut service = Service::start("--drain-delay 0 --drain-timeout 100ms");
    let reader = stalled(&service, HEAVY);
    signal(&service.child, "TERM");
    assert!(service.child.wait().unwrap().success());
    assert!(!answer(reader).ends_with(LAST_CHUNK));
}

/// HTTP/1.0 has no chunks: a body ends where the connection is closed. Only a reset shows that it was cut off.
#[test]
fn over_http_1_0_a_result_that_is_cut_off_ends_in_a_reset() {
    let start_baking = |service: &Service, request: &str| {
        let mut socket = service.connect();
        write!(socket, "{request} HTTP/1.0\r\nContent-Length: {}\r\n\r\n", EMBER.len()).unwrap();
        socket.write_all(EMBER).unwrap();
        socket.read_exact(&mut [0]).unwrap();
        socket
    };
    for stop in ["TERM", "INT", "KILL"] {
        let mut service = Service::start("--drain-delay 0 --drain-timeout 100ms");
        assert!(io::read_to_string(start_baking(&service, "POST /bake")).unwrap().ends_with("}\n"));

        let reader = start_baking(&service, HEAVY);
        signal(&service.child, stop);
        service.child.wait().unwrap();
        assert_eq!(
            io::read_to_string(reader).map(drop).map_err(|error| error.kind()),
            Err(io::ErrorKind::ConnectionReset)
        );
    }
}
