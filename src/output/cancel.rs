//! Lets a job be cancelled while it is written.

use std::io::{self, Write};

use bytes::Bytes;

use super::Sink;
use crate::Budget;

/// A sink that fails once its job is cancelled. The I/O error holds an [`Error`](crate::Error).
pub struct Cancellable<'a> {
    pub sink: &'a mut dyn Sink,
    pub budget: &'a Budget,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check_cancelled().map_err(io::Error::other)?;
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl Sink for Cancellable<'_> {
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        self.budget.check_cancelled().map_err(io::Error::other)?;
        self.sink.send(chunk)
    }
}
