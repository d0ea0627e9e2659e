//! The real server over sockets: timeouts, admission, cancellation and draining. No test asserts how long anything takes.

use std::io::Read;
use std::net::TcpStream;

use crate::support::model::Model;
use crate::support::program::{Folder, Service, answer, eventually};
use crate::support::*;

const LAST_CHUNK: &str = "\r\n0\r\n\r\n";
/// Far more output than the sockets can buffer.
const HEAVY: &str = "POST /bake?fps=1000";

/// A heavy bake whose first byte has arrived, and whose reader then stops.
fn stalled(service: &Service, request: &str) -> TcpStream {
    let mut socket = service.send(request, EMBER.len(), EMBER);
    socket.read_exact(&mut [0]).unwrap();
    socket
}

#[test]
fn slow_headers_a_stalled_upload_and_a_stalled_reader_are_cut_off() {
    let service = Service::start("--header-timeout 500ms --stall-timeout 500ms");
    assert_eq!(answer(TcpStream::connect(&service.address).unwrap()), "");
    assert_mentions(answer(service.send("POST /bake", 1000, b"glTF")), &["HTTP/1.1 408", "stalled"]);
    let reader = stalled(&service, HEAVY);
    eventually(|| service.has_metric("memory_reserved_bytes 0") && service.has_metric("responses_broken_off_total 1"));
    assert!(!answer(reader).ends_with(LAST_CHUNK));
}

#[test]
fn a_request_past_its_time_never_looks_whole() {
    let service = Service::start("--request-timeout 1s");
    assert_mentions(answer(service.send("POST /bake", 1000, b"glTF")), &["HTTP/1.1 408", "--request-timeout"]);
    let reader = stalled(&service, HEAVY);
    eventually(|| service.has_metric("jobs_running 0"));
    let rest = answer(reader);
    assert!(rest.starts_with("TTP/1.1 408") || !rest.ends_with(LAST_CHUNK));
}

#[test]
fn a_client_that_leaves_stops_its_job_while_it_prepares_or_writes() {
    let service = Service::start("--max-output 100TB");
    let endless = Model::triangle().slide(&[0.0, 2e6], &[0.0, 1.0]).glb();
    for socket in [
        |service: &Service, model: &[u8]| service.send(HEAVY, model.len(), model),
        |service: &Service, _: &[u8]| stalled(service, HEAVY),
    ] {
        let socket = socket(&service, &endless);
        eventually(|| service.has_metric("jobs_running 1"));
        drop(socket);
        eventually(|| service.has_metric("jobs_running 0") && service.has_metric("memory_reserved_bytes 0"));
    }
}

#[test]
fn with_no_room_a_request_gets_503_until_room_comes_free() {
    let (service, mut readers) = (Service::start("--max-memory 128MiB --wait-timeout 100ms --threads 2"), Vec::new());
    let refusal = loop {
        let (mut reader, mut status) = (service.send(HEAVY, EMBER.len(), EMBER), [0; 12]);
        reader.read_exact(&mut status).unwrap();
        if status.ends_with(b"503") {
            break answer(reader);
        }
        readers.push(reader);
        assert!(readers.len() < 30, "memory never ran out");
    };
    assert_mentions(refusal, &["retry-after: ", "\"busy\""]);
    drop(readers);
    eventually(|| service.ask("POST /bake?fps=1", EMBER).starts_with("HTTP/1.1 200"));
}

#[test]
fn a_client_that_sends_all_before_it_reads_still_gets_its_413() {
    assert_mentions(
        Service::start("--max-upload 1MB").ask("POST /bake", &vec![0; 40 << 20]),
        &["HTTP/1.1 413", "upload_too_large"],
    );
}

#[test]
fn the_health_check_tells_a_live_service_from_none() {
    let (service, folder) = (Service::start(""), Folder::with(&[]));
    let words = format!("healthcheck --address {}", service.address);
    folder.run(&words, 0);
    assert_mentions(folder.run(&format!("serve --address {}", service.address), 1), &["cannot listen"]);
    drop(service);
    folder.run(&words, 1);
}

#[cfg(unix)]
#[test]
fn after_sigterm_it_is_not_ready_but_takes_work_and_ctrl_c_skips_the_wait() {
    let mut service = Service::start("--drain-delay 1h --drain-timeout 2h");
    program::signal(&service.child, "TERM");
    eventually(|| service.ask("GET /readyz", b"").starts_with("HTTP/1.1 503"));
    assert!(service.ask("POST /btk", LAVA).starts_with("HTTP/1.1 200"));
    program::signal(&service.child, "INT");
    eventually(|| service.child.try_wait().unwrap().is_some_and(|status| status.success()));
    let mut log = String::new();
    service.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert_mentions(&log, &["route=\"/btk\"", "status=200", "prepare_ms="]);
    assert!(!log.contains("lava"));
}

#[cfg(unix)]
#[test]
fn draining_lets_running_work_end_and_then_breaks_off_the_rest() {
    for (timeout, request, ends_whole) in [("1h", "POST /bake?fps=100", true), ("100ms", HEAVY, false)] {
        let mut service = Service::start(&format!("--drain-delay 0 --drain-timeout {timeout}"));
        let reader = stalled(&service, request);
        program::signal(&service.child, "TERM");
        eventually(|| {
            if ends_whole {
                TcpStream::connect(&service.address).is_err()
            } else {
                service.child.try_wait().unwrap().is_some()
            }
        });
        assert_eq!(answer(reader).ends_with(LAST_CHUNK), ends_whole);
        assert!(service.child.wait().unwrap().success());
    }
}
