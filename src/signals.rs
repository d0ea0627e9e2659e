//! Listens for the signals that ask a process to stop.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal as Interrupt, Signal as Terminate, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak as Terminate, CtrlC as Interrupt, ctrl_break, ctrl_c};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM; on Windows, Ctrl-Break.
    Terminate,
}

/// Listens for Ctrl-C and SIGTERM.
/// SIGHUP is left alone, so that it ends the service at once, or not at all under `nohup`.
pub struct Signals {
    interrupt: Interrupt,
    terminate: Terminate,
}

impl Signals {
    /// Starts listening. It must be called inside a tokio runtime.
    pub fn listen() -> io::Result<Self> {
        #[cfg(unix)]
        return Ok(Self { interrupt: signal(SignalKind::interrupt())?, terminate: signal(SignalKind::terminate())? });
        #[cfg(windows)]
        return Ok(Self { interrupt: ctrl_c()?, terminate: ctrl_break()? });
    }

    pub async fn next(&mut self) -> Stop {
        tokio::select! {
            _ = self.interrupt.recv() => Stop::Interrupt,
            _ = self.terminate.recv() => Stop::Terminate,
        }
    }
}
