//! The allocator's tuning takes much address space, which `ulimit -v` or a batch scheduler may limit.

use std::process::Command;

use super::*;
use crate::support::program::PROGRAM;

#[test]
fn a_small_bake_works_under_any_ample_limit() {
    let folder = Folder::with(&[("a.glb", &triangle())]);
    // The threads' stacks are larger than a step, so no limit at which they would not fit is passed over.
    for mebibytes in (384..1024).step_by(12) {
        let script = format!("ulimit -v {}; exec \"$0\" bake a.glb -o - --threads 8", mebibytes * 1024);
        let mut command = Command::new("sh");
        command.args(["-c", &script, PROGRAM]);
        let output = command.current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{mebibytes} MiB: {}", String::from_utf8_lossy(&output.stderr));
    }
}
