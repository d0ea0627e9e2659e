//! Who gets memory, and who waits.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use serde_json::json;

use super::{HEAVY, LAST_CHUNK, stalled};
use crate::support::model::Model;
use crate::support::program::{Service, answer, eventually};
use crate::support::*;

const MIB: usize = 1 << 20;

/// A model with so many bytes that nothing uses.
fn padded(mut model: Model, bytes: usize) -> Vec<u8> {
    model.view([]);
    model.binary.extend(vec![0; bytes]);
    model.glb()
}

/// A small file whose vertices, all at the origin, need about 100 bytes each.
fn with_vertices(count: usize) -> Model {
    let accessor = json!({"count": count, "type": "VEC3", "componentType": 5126});
    Model::triangle().set("accessors/0", accessor).set("~/mode", 0)
}

#[track_caller]
fn assert_whole(answer: &str) {
    assert!(answer.starts_with("HTTP/1.1 200") && answer.ends_with(LAST_CHUNK), "{answer:.300}");
}

#[test]
fn uploads_that_do_not_fit_together_take_turns() {
    let service = Service::start("--max-memory 128MiB");
    thread::scope(|scope| {
        for mebibytes in [20, 20, 20, 20, 30, 30, 60, 60] {
            let service = &service;
            scope.spawn(move || assert_whole(&service.ask("POST /bake", &padded(Model::triangle(), mebibytes * MIB))));
        }
    });
    eventually(|| service.has_metric("memory_reserved_bytes 0"));
}

/// Starts a bake whose upload has no stated length, and sends `start`.
fn send_chunked(service: &Service, start: &[u8]) -> TcpStream {
    let mut socket = service.connect();
    let head = "POST /bake HTTP/1.1\r\nHost: test\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    write!(socket, "{head}{:x}\r\n", start.len()).unwrap();
    socket.write_all(start).unwrap();
    socket
}

#[test]
fn chunked_uploads_of_any_size_are_served_while_slow_clients_still_send() {
    let service = Service::start("--max-memory 128MiB --stall-timeout 1h");
    let start = vec![0; 2 * MIB];
    let _slow = [service.send("POST /bake", 10 * MIB, &start), send_chunked(&service, &start)];
    eventually(|| service.metric("memory_reserved_bytes") == 4 * MIB as u64);
    let bake = |mebibytes| {
        let mut socket = send_chunked(&service, &padded(Model::triangle(), mebibytes * MIB));
        socket.write_all(LAST_CHUNK.as_bytes()).unwrap();
        assert_whole(&answer(socket));
    };
    bake(2);
    thread::scope(|scope| {
        for mebibytes in [2, 20, 20, 20, 40, 40] {
            scope.spawn(move || bake(mebibytes));
        }
    });
    eventually(|| service.metric("memory_reserved_bytes") == 4 * MIB as u64);
}

#[test]
fn what_can_never_fit_is_refused_and_not_told_to_come_back() {
    let service = Service::start("--max-memory 128MiB");
    assert_mentions(answer(service.send("POST /bake", 65 * MIB, b"")), &["HTTP/1.1 413", "64.0 MiB"]);
    let too_large = with_vertices(1_000_000).glb();
    assert_mentions(service.ask("POST /bake", &too_large), &["HTTP/1.1 422", "--max-decoded", "--max-memory"]);
    // This job fits alone, but not beside an upload that takes half of the jobs' memory.
    assert_whole(&service.ask("POST /bake", &with_vertices(350_000).glb()));
    assert_mentions(service.ask("POST /bake", &padded(with_vertices(350_000), 63 * MIB)), &["HTTP/1.1 422"]);
}

#[test]
fn while_large_jobs_fill_the_memory_a_small_one_is_served_and_a_large_one_gets_503() {
    let service = Service::start("--max-memory 128MiB --wait-timeout 100ms --threads 2");
    let mut readers = Vec::new();
    let refusal = loop {
        let mut reader = service.send(HEAVY, EMBER.len(), EMBER);
        let mut status = [0; "HTTP/1.1 200".len()];
        reader.read_exact(&mut status).unwrap();
        if status.ends_with(b"503") {
            break answer(reader);
        }
        readers.push(reader);
        assert!(readers.len() < 30, "memory never ran out");
    };
    assert_mentions(refusal, &["retry-after: ", "\"busy\""]);
    assert_whole(&service.ask("POST /btk", LAVA));
    assert_whole(&service.ask("POST /bake?fps=1", EMBER));
    drop(readers);
    eventually(|| service.ask("POST /bake?fps=100", EMBER).starts_with("HTTP/1.1 200"));
}

#[test]
fn a_slow_reader_does_not_keep_its_upload() {
    let service = Service::start("--threads 2");
    let upload = padded(Model::of(&[[1.0; 3]; 3000]).slide(&[0.0, 10.0], &[0.0, 1.0]), 60 * MIB);
    let mut reader = service.send(HEAVY, upload.len(), &upload);
    reader.read_exact(&mut [0]).unwrap();
    eventually(|| service.metric("memory_reserved_bytes") < 20 * MIB as u64);
    assert_eq!(service.metric("jobs_running"), 1);
}

#[test]
fn a_client_that_leaves_stops_its_job_while_it_prepares_or_writes() {
    let service = Service::start("--max-output 100TB --max-work 1e14");
    let endless = Model::triangle().slide(&[0.0, 2e6], &[0.0, 1.0]).glb();
    let assert_stops = |socket| {
        eventually(|| service.has_metric("jobs_running 1"));
        drop(socket);
        eventually(|| service.has_metric("jobs_running 0") && service.has_metric("memory_reserved_bytes 0"));
    };
    assert_stops(service.send(HEAVY, endless.len(), &endless));
    assert_stops(stalled(&service, HEAVY));
}

#[test]
fn a_seeded_mix_of_sizes_and_departures_ends_and_gives_everything_back() {
    let service = Service::start("--max-memory 128MiB");
    let client = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..4 {
            let upload = padded(with_vertices(3 << rng.u32(..17)), (48 * MIB) >> rng.u32(..12));
            let (start, rest) = upload.split_at(rng.usize(..upload.len()));
            let mut socket = service.send("POST /bake", upload.len(), start);
            match rng.u8(..6) {
                0 => continue,
                1 => socket.write_all(rest).unwrap(),
                _ => {
                    thread::sleep(std::time::Duration::from_millis(rng.u64(..100)));
                    socket.write_all(rest).unwrap();
                    assert_whole(&answer(socket));
                }
            }
        }
    };
    thread::scope(|scope| {
        for seed in 0..10 {
            scope.spawn(move || client(seed));
        }
    });
    for gauge in ["memory_reserved_bytes", "jobs_running", "jobs_waiting"] {
        eventually(|| service.metric(gauge) == 0);
    }
}
