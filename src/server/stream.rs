//! Carries a job's bytes from its blocking thread to the response body.

use std::io::{self, Write};
use std::sync::Arc;
use std::task::Poll;

use axum::body::Body;
use bytes::Bytes;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use super::admission::JobRoom;
use super::observe::Record;
use crate::output::Sink;

const CHANNEL_CHUNKS: usize = 2;
/// In the channel, waiting to enter it, and in hyper's buffer.
pub const CHUNKS_HELD: usize = CHANNEL_CHUNKS + 3;

enum Piece {
    Bytes(Bytes),
    /// Without this, a producer that panicked or timed out would look like one that had finished.
    End,
}

pub struct Sender {
    pieces: mpsc::Sender<Piece>,
    deadline: Instant,
    _room: Arc<JobRoom>,
}

/// `room` stays reserved until both ends are gone.
pub fn channel(deadline: Instant, record: Arc<Record>, room: JobRoom) -> (Sender, Body) {
    let ((pieces, mut receiver), room, mut ended) = (mpsc::channel(CHANNEL_CHUNKS), Arc::new(room), false);
    let sender = Sender { pieces, deadline, _room: Arc::clone(&room) };
    record.set_whole(false);
    let body = futures_util::stream::poll_fn(move |context| {
        let _held = &room;
        if ended {
            return Poll::Ready(None);
        }
        receiver.poll_recv(context).map(|piece| match piece {
            Some(Piece::Bytes(bytes)) => {
                record.sent(bytes.len());
                Some(Ok(bytes))
            }
            Some(Piece::End) => {
                ended = true;
                record.set_whole(true);
                None
            }
            None => Some(Err(io::Error::other("the job ended before its output did"))),
        })
    });
    (sender, Body::from_stream(body))
}

impl Sender {
    pub fn finish(self) {
        let _ = self.pass(Piece::End);
    }

    /// A reader that stalls is cut off at the socket, which closes the channel. One that crawls meets the deadline.
    fn pass(&self, piece: Piece) -> io::Result<()> {
        match Handle::current().block_on(timeout_at(self.deadline, self.pieces.send(piece))) {
            Ok(Ok(())) if Instant::now() < self.deadline => Ok(()),
            Ok(Err(_)) => Err(io::ErrorKind::BrokenPipe.into()),
            _ => Err(io::ErrorKind::TimedOut.into()),
        }
    }
}

impl Write for Sender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Bytes::copy_from_slice(bytes)).map(|()| bytes.len())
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
