//! Keeps a failure on screen when files were dropped on the program.
//!
//! Windows opens a console for them, and closes it as soon as the program ends.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::terminal;

/// A script may give the same words as a drop, and must not wait for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub fn wait_for_the_reader() {
    let is_on_console = io::stdin().is_terminal() && io::stderr().is_terminal();
    if !(cfg!(windows) && is_on_console && is_as_explorer_gives_it(env::args_os())) {
        return;
    }
    terminal::say(format_args!("Press Enter to close, or wait {} seconds.", LONGEST_WAIT.as_secs()));
    let (sender, entered) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().read_line(&mut String::new())));
    entered.recv_timeout(LONGEST_WAIT).ok();
}

/// Explorer gives the whole paths of the program and of the files, and nothing else.
fn is_as_explorer_gives_it(words: impl IntoIterator<Item = OsString>) -> bool {
    words.into_iter().all(|word| Path::new(&word).is_absolute())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_a_flag_or_a_relative_path_is_no_drop() {
        let whole = |name: &str| env::temp_dir().join(name).into_os_string();
        assert!(is_as_explorer_gives_it([whole("framekiln"), whole("sea.btk"), whole("a b.glb")]));
        for typed in ["btk", "--force", "sea.btk"] {
            assert!(!is_as_explorer_gives_it([whole("framekiln"), typed.into(), whole("sea.btk")]), "{typed}");
        }
    }
}
