//! Writes the service's log from a thread of its own, so that a request never waits for whoever reads it.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use super::arguments::Log;
use crate::server::DROPPED_LOG_LINES;

/// The lines that may wait to be written: about 1 MB. Further ones are dropped, and counted.
const QUEUED_LINES: usize = 4096;
/// How long the program waits at its end for the last lines to be read.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// Takes whole lines, and never blocks.
#[derive(Clone)]
pub struct LogQueue {
    lines: SyncSender<Vec<u8>>,
    unwritten: Arc<AtomicUsize>,
}

/// Sends `tracing`'s events, and panics, to standard error in the given format.
pub fn start(format: Log) -> io::Result<LogQueue> {
    let queue = LogQueue::to_standard_error()?;
    let writer = queue.clone();
    let logger = tracing_subscriber::fmt().with_writer(move || writer.clone()).with_target(false);
    match format {
        Log::Text => logger.with_ansi(io::stderr().is_terminal()).init(),
        Log::Json => logger.json().flatten_event(true).with_span_list(false).init(),
        Log::Off => return Ok(queue),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "a thread panicked")));
    Ok(queue)
}

impl LogQueue {
    fn to_standard_error() -> io::Result<Self> {
        let (lines, queued) = sync_channel::<Vec<u8>>(QUEUED_LINES);
        let queue = Self { lines, unwritten: Arc::default() };
        let unwritten = Arc::clone(&queue.unwritten);
        std::thread::Builder::new().spawn(move || {
            for line in queued {
                if io::stderr().write_all(&line).is_err() {
                    DROPPED_LOG_LINES.inc();
                }
                unwritten.fetch_sub(1, Relaxed);
            }
        })?;
        Ok(queue)
    }

    /// Waits until every line has been written, but not for ever.
    pub fn finish(&self) {
        let start = Instant::now();
        while self.unwritten.load(Relaxed) > 0 && start.elapsed() < FLUSH_TIMEOUT {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Write for LogQueue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.unwritten.fetch_add(1, Relaxed);
        if self.lines.try_send(line.to_vec()).is_err() {
            self.unwritten.fetch_sub(1, Relaxed);
            DROPPED_LOG_LINES.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
