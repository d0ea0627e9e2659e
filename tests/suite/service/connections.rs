//! Timeouts, connections that are used again, and the process around them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use super::{HEAVY, LAST_CHUNK, stalled};
use crate::support::program::{Folder, Service, answer, eventually};
use crate::support::*;

/// Sends a request without asking to close, and reads until the answer ends with `end`.
fn exchange(socket: &mut TcpStream, request: &str, body: &[u8], end: &str) -> String {
    write!(socket, "{request} HTTP/1.1\r\nHost: test\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    socket.write_all(body).unwrap();
    let mut received = Vec::new();
    while !received.ends_with(end.as_bytes()) {
        let mut byte = [0];
        socket.read_exact(&mut byte).unwrap();
        received.extend(byte);
    }
    String::from_utf8_lossy(&received).into_owned()
}

#[test]
fn slow_headers_a_stalled_upload_and_a_stalled_reader_are_cut_off() {
    let service = Service::start("--header-timeout 500ms --stall-timeout 500ms");
    assert_eq!(answer(service.connect()), "");
    assert_mentions(answer(service.send("POST /bake", 1000, b"glTF")), &["HTTP/1.1 408", "stalled"]);
    let reader = stalled(&service, HEAVY);
    eventually(|| service.has_metric("memory_reserved_bytes 0") && service.has_metric("responses_broken_off_total 1"));
    assert!(!answer(reader).ends_with(LAST_CHUNK));
}

#[test]
fn an_idle_connection_outlasts_the_header_timeout_but_slow_headers_on_it_do_not() {
    let service = Service::start("--header-timeout 300ms --idle-timeout 1h");
    let mut socket = service.connect();
    exchange(&mut socket, "GET /healthz", b"", "ok\n");
    std::thread::sleep(Duration::from_secs(1));
    assert!(exchange(&mut socket, "POST /btk", LAVA, LAST_CHUNK).starts_with("HTTP/1.1 200"));
    std::thread::sleep(Duration::from_secs(1));
    exchange(&mut socket, "GET /healthz", b"", "ok\n");
    socket.write_all(b"GET /hea").unwrap();
    assert_eq!(answer(socket), "");
}

#[test]
fn an_idle_connection_is_closed_at_its_own_timeout() {
    let service = Service::start("--header-timeout 1h --idle-timeout 100ms");
    let mut socket = service.connect();
    exchange(&mut socket, "POST /btk", LAVA, LAST_CHUNK);
    assert_eq!(socket.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_refusal_says_that_it_closes_if_and_only_if_the_upload_is_unread() {
    let service = Service::start("--max-upload 1kB");
    for (request, length) in [("POST /bake", 2000), ("POST /nowhere", 10), ("PUT /btk", 10)] {
        let refusal = exchange(&mut service.connect(), request, &vec![0; length], "}\n");
        assert_mentions(refusal, &["HTTP/1.1 4", "connection: close"]);
    }
    let mut socket = service.connect();
    for (request, body) in [("POST /bake", &b"not a model"[..]), ("GET /nowhere", b""), ("POST /bake?x=1", b"-")] {
        let refusal = exchange(&mut socket, request, body, "}\n");
        assert!(refusal.starts_with("HTTP/1.1 4") && !refusal.contains("connection: close"), "{refusal}");
    }
}

#[test]
fn a_request_needs_one_valid_host_but_http_1_0_may_have_none() {
    let service = Service::start("--cors-origin *");
    let ask = |request_line: &str, hosts: &[&str]| {
        let host_lines: String = hosts.iter().map(|host| format!("Host: {host}\r\n")).collect();
        let mut socket = service.connect();
        write!(socket, "{request_line}\r\n{host_lines}Connection: close\r\n\r\n").unwrap();
        answer(socket)
    };
    let refusal = [" 400 Bad Request", "\"bad_request\"", "Host header", "x-request-id"];
    for request in ["GET /healthz", "POST /btk", "GET /nowhere", "OPTIONS /bake"] {
        assert_mentions(ask(&format!("{request} HTTP/1.1"), &[]), &refusal);
    }
    // HAProxy's health check.
    assert_mentions(ask("GET /readyz HTTP/1.0", &[]), &[" 200 OK"]);
    for request_line in ["GET /readyz HTTP/1.0", "GET /readyz HTTP/1.1"] {
        assert_mentions(ask(request_line, &["a", "a"]), &refusal);
        for host in ["a b", "a, b", "user@a", "a/b", "a:b", "a:1:2", "::1", "[::1", "[::1]80", "[a]", "a%2", "é"] {
            assert_mentions(ask(request_line, &[host]), &refusal);
        }
        for host in ["", "a", "a:", "my_pool1", "A.example.:80", "127.0.0.1:8080", "[::1]", "[::1]:80", "%2Frun"] {
            assert_mentions(ask(request_line, &[host]), &[" 200 OK"]);
        }
    }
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
fn a_client_that_sends_all_before_it_reads_still_gets_its_413() {
    let service = Service::start("--max-upload 1MB");
    assert_mentions(service.ask("POST /bake", &vec![0; 40 << 20]), &["HTTP/1.1 413", "upload_too_large"]);
}

#[test]
fn a_log_that_nobody_reads_holds_up_no_request_and_its_lost_lines_are_counted() {
    let service = Service::start("");
    for _ in 0..6000 {
        assert!(service.ask("GET /nowhere", b"").starts_with("HTTP/1.1 404"));
    }
    assert!(service.ask("POST /btk", LAVA).ends_with(LAST_CHUNK));
    assert!(service.metric("log_lines_dropped_total") > 0);
}

#[cfg(unix)]
#[test]
fn a_full_log_on_the_same_pipe_as_standard_output_does_not_keep_the_service_from_ending() {
    use std::io::{BufRead, BufReader};

    use crate::support::program::signal;

    let (reader, writer) = std::io::pipe().unwrap();
    let folder = Folder::with(&[]);
    let mut command = folder.command("serve --address 127.0.0.1:0");
    let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let mut announcement = String::new();
    BufReader::new(&reader).read_line(&mut announcement).unwrap();
    let mut service = Service { child, address: announcement.split('/').nth(2).unwrap().into() };
    for _ in 0..6000 {
        service.ask("GET /nowhere", b"");
    }
    assert!(service.metric("log_lines_dropped_total") > 0);

    signal(&service.child, "INT");
    eventually(|| service.child.try_wait().unwrap().is_some());
    assert!(service.child.wait().unwrap().success());
}

#[test]
fn the_health_check_tells_a_live_service_from_none() {
    let service = Service::start("");
    let folder = Folder::with(&[]);
    let words = format!("healthcheck --address {}", service.address);
    folder.run(&words, 0);
    assert_mentions(folder.run(&format!("serve --address {}", service.address), 1), &["cannot listen"]);
    drop(service);
    folder.run(&words, 1);
}

#[cfg(unix)]
#[test]
fn a_low_soft_limit_on_open_files_is_raised() {
    let mut command = std::process::Command::new("sh");
    let script = "ulimit -S -n 64; exec \"$0\" serve --address 127.0.0.1:0 --header-timeout 1h";
    command.args(["-c", script, program::PROGRAM]);
    let service = Service::from_command(command);
    let _idle: Vec<_> = (0..100).map(|_| service.connect()).collect();
    assert!(service.ask("POST /btk", LAVA).ends_with(LAST_CHUNK));
}
