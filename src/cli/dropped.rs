//! Keeps a failure on screen when files were dropped on the program.
//!
//! Windows opens a console for a drop, and closes that console as soon as the program ends.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::terminal;

/// The longest wait for Enter. A script may pass the same arguments as a drop, and must not wait for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub fn keep_console_open() {
    let is_on_console = io::stdin().is_terminal() && io::stderr().is_terminal();
    if !(cfg!(windows) && is_on_console && looks_like_a_drop(env::args_os())) {
        return;
    }
    terminal::say(format_args!("Press Enter to close, or wait {} seconds.", LONGEST_WAIT.as_secs()));
    let (sender, entered) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().read_line(&mut String::new())));
    entered.recv_timeout(LONGEST_WAIT).ok();
}

/// Whether the arguments are like those from Explorer:
/// the absolute paths of the program and the files, and nothing else.
fn looks_like_a_drop(words: impl IntoIterator<Item = OsString>) -> bool {
    words.into_iter().all(|word| Path::new(&word).is_absolute())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_a_flag_or_a_relative_path_is_no_drop() {
        let whole = |name: &str| env::temp_dir().join(name).into_os_string();
        assert!(looks_like_a_drop([whole("framekiln"), whole("sea.btk"), whole("a b.glb")]));
        for typed in ["btk", "--force", "sea.btk"] {
            assert!(!looks_like_a_drop([whole("framekiln"), typed.into(), whole("sea.btk")]), "{typed}");
        }
    }
}
