//! Standard output and standard error. A closed pipe is an error here, where `println!` would panic.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::text::{Printable, is_display_control};
use crate::{Error, Result};

/// Writes a line to standard error in one piece, so that threads do not mix their lines.
pub fn say(line: impl Display) {
    // If standard error is closed, there is nowhere to report that.
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

/// Prints the help, the version or a mistake in usage, and exits.
pub fn exit_with_usage(usage: &clap::Error) -> ! {
    // clap repeats a word that it does not understand, which may be any file's name.
    let text = usage.to_string();
    if !text.lines().any(|line| line.contains(is_display_control)) {
        usage.exit();
    }
    for line in text.lines() {
        say(Printable(line));
    }
    std::process::exit(usage.exit_code())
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

/// A progress bar, or `None` if standard error is not a terminal.
/// `counts` is the part of the template that follows the bar.
pub fn progress_bar(length: u64, counts: &str) -> Option<ProgressBar> {
    if !io::stderr().is_terminal() {
        return None;
    }
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {counts}")).ok()?;
    Some(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}
