//! A write that is stopped half-way.

use std::process::{Child, Command, Stdio};

use super::*;
use crate::support::program::{PROGRAM, eventually, signal};
use crate::support::*;

const SLOW_BAKE: &str = "bake a.glb -o out.json --fps 1000 --normals --threads 1";

fn with_old_output() -> Folder {
    Folder::with(&[("a.glb", EMBER), ("out.json", b"old")])
}

/// Returns once the bake has its temporary file.
fn start_writing(folder: &Folder, mut command: Command) -> Child {
    let child = command.current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| folder.list("").len() == 3);
    child
}

#[track_caller]
fn assert_is_as_it_was(folder: &Folder) {
    assert_eq!(folder.list(""), ["a.glb", "out.json"]);
    assert_eq!(folder.read("out.json"), b"old");
}

#[test]
fn ctrl_c_or_sigterm_leaves_the_old_output_and_nothing_else() {
    for (name, exit_code) in [("INT", 130), ("TERM", 143)] {
        let folder = with_old_output();
        let mut child = start_writing(&folder, folder.command(SLOW_BAKE));
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(exit_code));
        assert_is_as_it_was(&folder);
    }
}

/// `env` sets how SIGHUP is handled, which would otherwise depend on how the tests were started.
#[cfg(target_os = "linux")]
fn slow_bake_under_env(option: &str) -> Command {
    let mut command = Command::new("env");
    command.args([option, PROGRAM]).args(SLOW_BAKE.split(' '));
    command
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_terminal_leaves_the_old_output_and_nothing_else() {
    let folder = with_old_output();
    let mut child = start_writing(&folder, slow_bake_under_env("--default-signal=HUP"));
    signal(&child, "HUP");
    assert_eq!(child.wait().unwrap().code(), Some(129));
    assert_is_as_it_was(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_sighup_stays_ignored() {
    let written_bytes = |folder: &Folder| {
        let temporary = folder.path(&folder.list("")[0]);
        temporary.metadata().unwrap().len()
    };
    let folder = with_old_output();
    let mut child = start_writing(&folder, slow_bake_under_env("--ignore-signal=HUP"));
    signal(&child, "HUP");
    let at_signal = written_bytes(&folder);
    eventually(|| written_bytes(&folder) > at_signal + (2 << 20));
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_output_and_nothing_else() {
    let folder = with_old_output();
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" bake a.glb -o out.json";
    let output = Command::new("sh").args(["-c", script, PROGRAM]).current_dir(folder.path("")).output().unwrap();
    assert_mentions(String::from_utf8_lossy(&output.stderr), &["out.json: cannot be written"]);
    assert_eq!(output.status.code(), Some(1));
    assert_is_as_it_was(&folder);
}
