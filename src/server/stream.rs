//! Carries a job's bytes from its blocking thread to the response body.

use std::io::{self, Write};
use std::sync::Arc;

use axum::body::Body;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use super::admission::JobPermit;
use super::observe::Record;
use crate::output::Sink;

const CHANNEL_CHUNKS: usize = 2;
/// The most chunks that a response holds: in the channel, waiting to enter it, and in hyper's buffer.
pub const CHUNKS_HELD: usize = CHANNEL_CHUNKS + 3;

enum Piece {
    Bytes(Bytes),
    /// Marks the end of the output.
    /// Without it, a producer that panicked or timed out would look like one that had finished.
    End,
}

pub struct Sender {
    pieces: mpsc::Sender<Piece>,
    deadline: Instant,
}

struct Receiver {
    pieces: mpsc::Receiver<Piece>,
    record: Arc<Record>,
    /// The last chunks outlive the job, and its memory includes them.
    _permit: Arc<JobPermit>,
}

pub fn channel(deadline: Instant, record: Arc<Record>, permit: Arc<JobPermit>) -> (Sender, Body) {
    let (sending, receiving) = mpsc::channel(CHANNEL_CHUNKS);
    record.set_whole(false);
    let receiver = Receiver { pieces: receiving, record, _permit: permit };
    let body = Body::from_stream(stream::try_unfold(receiver, Receiver::next_chunk).fuse());
    (Sender { pieces: sending, deadline }, body)
}

impl Receiver {
    async fn next_chunk(mut self) -> io::Result<Option<(Bytes, Self)>> {
        match self.pieces.recv().await {
            Some(Piece::Bytes(chunk)) => {
                self.record.sent(chunk.len());
                Ok(Some((chunk, self)))
            }
            Some(Piece::End) => {
                self.record.set_whole(true);
                Ok(None)
            }
            None => Err(io::Error::other("the job ended before its output did")),
        }
    }
}

impl Sender {
    /// Ends the body. If the end marker cannot be passed on, the body breaks off, as it should.
    pub fn finish(self) {
        self.pass(Piece::End).unwrap_or(());
    }

    /// Passes a piece to the body. A reader that stalls is cut off at the socket, which closes the channel; a very slow
    /// reader meets the deadline.
    fn pass(&self, piece: Piece) -> io::Result<()> {
        if Instant::now() >= self.deadline {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let sent = Handle::current().block_on(timeout_at(self.deadline, self.pieces.send(piece)))?;
        sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Write for Sender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Bytes::copy_from_slice(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Sender {
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        self.pass(Piece::Bytes(chunk))
    }
}
