//! Writes the service's log from a thread of its own, so that a request never waits for whoever reads the log.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};

use super::arguments::Log;

/// The most lines that may wait to be written: about 1 MB. Further lines are dropped, and counted.
const QUEUED_LINES: usize = 4096;
/// How long the program waits at its end for the last lines to be read.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// Sends `tracing`'s events, and panics, to standard error in the given format.
///
/// Returns the guard to pass to [`finish`], and the count of dropped lines.
pub fn start(format: Log) -> (WorkerGuard, ErrorCounter) {
    let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).finish(io::stderr());
    let dropped_lines = writer.error_counter();
    let logger = tracing_subscriber::fmt().with_writer(writer).with_target(false);
    match format {
        Log::Text => logger.with_ansi(io::stderr().is_terminal()).init(),
        Log::Json => logger.json().flatten_event(true).with_span_list(false).init(),
        Log::Off => return (guard, dropped_lines),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "a thread panicked")));
    (guard, dropped_lines)
}

/// Waits until every line has been written, but for no longer than [`FLUSH_TIMEOUT`].
pub fn finish(guard: WorkerGuard) {
    // A guard that finds the queue full prints a complaint to standard output. That would block for ever if standard
    // output is the same unread pipe as the log, so another thread drops the guard.
    let (sender, flushed) = mpsc::channel();
    thread::spawn(move || {
        drop(guard);
        sender.send(())
    });
    flushed.recv_timeout(FLUSH_TIMEOUT).ok();
}
