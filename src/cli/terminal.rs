//! Standard output and standard error. A closed pipe is an error here, where `println!` would panic.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Error, Result};

pub fn say(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn print(bytes: &[u8]) -> Result<()> {
    io::stdout().write_all(bytes).map_err(not_printed)
}

pub fn not_printed(error: io::Error) -> Error {
    Error::from(error).at("cannot be written").in_file("standard output")
}

/// Standard output without its line buffer, which would search every chunk for a line end.
pub fn unbuffered_output() -> io::Result<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    #[cfg(windows)]
    return std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned().map(File::from);
}

/// A bar on a terminal, and nothing elsewhere. `counts` is the part of its template that follows the bar.
pub fn progress_bar(length: u64, counts: &str) -> Option<ProgressBar> {
    let style =
        io::stderr().is_terminal().then(|| ProgressStyle::with_template(&format!("{{wide_bar}} {counts}")))?.ok()?;
    Some(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}
