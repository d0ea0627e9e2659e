//! Removes unfinished temporary files when a signal stops the program. The old output is intact in any case.

use std::io;
use std::sync::Once;

use super::terminal;
use crate::output::discard_unfinished;
use crate::signals::{Signals, Stop};

// Shells report a death by a signal as 128 plus the signal's number.
const HANGUP_EXIT_CODE: i32 = 129;
const INTERRUPT_EXIT_CODE: i32 = 130;
const TERMINATE_EXIT_CODE: i32 = 143;

/// After this call, Ctrl-C, SIGTERM or a closed terminal removes the temporary files before the process exits.
pub fn clean_up_when_stopped() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        if let Err(error) = watch() {
            terminal::say(format_args!("warning: Ctrl-C may leave a temporary file: {error}"));
        }
    });
}

fn watch() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = runtime.block_on(async { Signals::listen() })?;
    let mut hangup = runtime.block_on(async { hangup::listen() })?;
    let next_exit_code = async move {
        let hung_up = async { hangup.as_mut()?.recv().await };
        tokio::select! {
            stop = signals.next() => match stop {
                Stop::Interrupt => INTERRUPT_EXIT_CODE,
                Stop::Terminate => TERMINATE_EXIT_CODE,
            },
            Some(()) = hung_up => HANGUP_EXIT_CODE,
        }
    };
    std::thread::Builder::new().spawn(move || clean_up_and_exit(runtime.block_on(next_exit_code)))?;
    Ok(())
}

fn clean_up_and_exit(code: i32) {
    let _lock_until_exit = discard_unfinished();
    terminal::say("stopped; unfinished outputs are as they were");
    std::process::exit(code);
}

#[cfg(unix)]
mod hangup {
    use std::io::{self, IsTerminal};

    use tokio::signal::unix::{Signal, SignalKind, signal};

    /// SIGHUP is signal 1, and so has the lowest bit of a mask of signals.
    const HANGUP_BIT: u128 = 1;

    /// Listens for SIGHUP. `None` if the signal is ignored, as under `nohup`, since listening would undo that.
    pub fn listen() -> io::Result<Option<Signal>> {
        let is_ignored = match ignored_signals() {
            Some(mask) => mask & HANGUP_BIT != 0,
            // Outside Linux, asking needs an unsafe call. But `nohup` never leaves standard error on a terminal.
            None => !io::stderr().is_terminal(),
        };
        if is_ignored { Ok(None) } else { signal(SignalKind::hangup()).map(Some) }
    }

    /// The mask of the signals that this process ignores, as Linux gives it.
    fn ignored_signals() -> Option<u128> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    }
}

#[cfg(windows)]
mod hangup {
    use std::io;

    use tokio::signal::windows::{CtrlClose, ctrl_close};

    /// Listens for the console's window being closed.
    pub fn listen() -> io::Result<Option<CtrlClose>> {
        ctrl_close().map(Some)
    }
}
