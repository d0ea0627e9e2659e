//! Standard input and output.

use std::io::{Read, Write};
use std::process::Stdio;

use flate2::read::GzDecoder;
use serde_json::json;

use super::*;
use crate::support::*;

#[test]
fn the_bytes_are_the_librarys_with_any_threads_and_any_simd() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    let expected = bytes_of(prepare(EMBER, json!({"normals": true, "legacy": false})));
    for (threads, simd) in [(1, "baseline"), (2, "sse4.2"), (3, "avx2"), (8, "best")] {
        let mut command = folder.command(&format!("bake a.glb -o - --normals --legacy=false --threads {threads}"));
        let output = command.env("FRAMEKILN_SIMD", simd).output().unwrap();
        assert!(output.stdout == expected, "{threads} threads, {simd}");
    }
}

#[test]
fn an_output_named_gz_is_compressed_and_can_be_baked_again() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    for fps in [8, 9] {
        let output = folder.command(&format!("bake a.glb -o a.json.gz --fps {fps}")).output().unwrap();
        assert!(output.status.success());
        let mut decompressed = Vec::new();
        GzDecoder::new(&folder.read("a.json.gz")[..]).read_to_end(&mut decompressed).unwrap();
        assert!(decompressed == bytes_of(prepare(EMBER, json!({"fps": fps}))));
    }
}

#[test]
fn a_dash_is_standard_input_and_output() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("btk -");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(LAVA).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, lava_btk());
}

#[test]
fn a_closed_pipe_is_a_message_and_not_a_panic() {
    let folder = Folder::with(&[("a.glb", EMBER)]);
    let mut child = folder.command("bake a.glb -o -").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout = None;
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["standard output: cannot be written"]);
}

#[cfg(unix)]
#[test]
fn a_device_is_written_in_place() {
    let folder = Folder::with(&[("a.json", LAVA)]);
    assert_eq!(folder.output("btk a.json /dev/stdout"), lava_btk());
}
