//! Tells a connection that is idle from one that is slow to send its headers. hyper has one timeout for both.

use std::future::pending;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::sleep;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// No byte of the next request has arrived.
    Idle,
    ReadingHeaders,
    Answering,
}

/// The phase that one connection is in. Clones share the phase.
#[derive(Clone)]
pub struct Activity(watch::Sender<Phase>);

/// A request is being answered until this is dropped.
pub struct Answering(Activity);

impl Activity {
    /// The activity of a connection whose first bytes have arrived.
    pub fn new() -> Self {
        Self(watch::Sender::new(Phase::ReadingHeaders))
    }

    pub fn bytes_arrived(&self) {
        if *self.0.borrow() == Phase::Idle {
            self.0.send_replace(Phase::ReadingHeaders);
        }
    }

    pub fn start_answering(&self) -> Answering {
        self.0.send_replace(Phase::Answering);
        Answering(self.clone())
    }

    /// Completes once the connection has been idle, or reading one request's headers, for too long. Returns that phase.
    pub async fn expired(&self, idle_timeout: Duration, header_timeout: Duration) -> Phase {
        let mut phases = self.0.subscribe();
        loop {
            let phase = *phases.borrow_and_update();
            let timer = async {
                match phase {
                    Phase::Idle => sleep(idle_timeout).await,
                    Phase::ReadingHeaders => sleep(header_timeout).await,
                    Phase::Answering => pending().await,
                }
            };
            tokio::select! {
                biased;
                _ = phases.changed() => {}
                () = timer => return phase,
            }
        }
    }
}

impl Drop for Answering {
    fn drop(&mut self) {
        self.0.0.send_replace(Phase::Idle);
    }
}
