//! Counts the memory that a job holds at once.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use bytesize::ByteSize;

use super::Limit;
use crate::parallel::lock;
use crate::{Error, Result};

/// Memory that a job shares with other jobs, as it does in the service.
pub trait SharedMemory: Send + Sync {
    /// Whether the job may hold `total` bytes from now on. It never waits.
    fn try_hold(&self, total: u64) -> bool;

    /// Whether other jobs are likely to need what is left.
    fn is_scarce(&self) -> bool;
}

/// What all the reservations of one job add up to.
pub(super) struct Ledger {
    limit: u64,
    shared: Option<Arc<dyn SharedMemory>>,
    usage: Mutex<Usage>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub held: u64,
    pub peak: u64,
}

impl Ledger {
    pub fn new(limit: u64, shared: Option<Arc<dyn SharedMemory>>) -> Self {
        Self { limit, shared, usage: Mutex::default() }
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.usage)
    }

    /// Refuses unless `bytes` more would be within the limit. It reserves nothing.
    pub fn check(&self, bytes: u64, what: impl Display) -> Result<()> {
        let wanted = self.usage().held.saturating_add(bytes);
        if wanted > self.limit { Err(self.refusal(wanted, what)) } else { Ok(()) }
    }

    /// The total up to which memory may be taken that would only make the job faster.
    ///
    /// That is half of the limit, so that it seldom takes what the job turns out to need.
    fn spare_ceiling(&self) -> u64 {
        let is_scarce = self.shared.as_ref().is_some_and(|shared| shared.is_scarce());
        if is_scarce { 0 } else { self.limit / 2 }
    }

    /// Adds `bytes`, if the total stays within `ceiling`. Otherwise the error is that total.
    fn add(&self, bytes: u64, ceiling: u64) -> Result<(), u64> {
        let mut usage = lock(&self.usage);
        let wanted = usage.held.saturating_add(bytes);
        if wanted > ceiling {
            return Err(wanted);
        }
        if wanted > usage.peak {
            if self.shared.as_ref().is_some_and(|shared| !shared.try_hold(wanted)) {
                return Err(wanted);
            }
            usage.peak = wanted;
        }
        usage.held = wanted;
        Ok(())
    }

    fn refusal(&self, wanted: u64, what: impl Display) -> Error {
        let cause = format!(
            "{what} would bring the decoded data to {}, past the limit of {}; use a smaller file",
            ByteSize(wanted),
            ByteSize(self.limit)
        );
        Error::past_limit(Limit::Decoded, cause).wanting_memory(wanted)
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.usage().fmt(f)
    }
}

/// Some of a job's memory, which is given back when this is dropped. Keep it beside the data that it stands for.
#[derive(Debug)]
pub struct Reservation {
    ledger: Arc<Ledger>,
    bytes: u64,
}

impl Reservation {
    pub(super) fn empty(ledger: Arc<Ledger>) -> Self {
        Self { ledger, bytes: 0 }
    }

    /// Adds `count` items of `size` bytes. Call it before allocating them. `what` names them in a refusal.
    pub fn add(&mut self, count: usize, size: usize, what: impl Display) -> Result<()> {
        let bytes = total_bytes(count, size);
        self.ledger.add(bytes, self.ledger.limit).map_err(|wanted| self.ledger.refusal(wanted, what))?;
        self.bytes += bytes;
        Ok(())
    }

    /// Adds memory that would only make the job faster, and returns whether it did.
    pub fn add_if_spare(&mut self, bytes: u64) -> bool {
        let added = self.ledger.add(bytes, self.ledger.spare_ceiling()).is_ok();
        if added {
            self.bytes += bytes;
        }
        added
    }

    /// Gives back `count` items of `size` bytes, which were added but have been freed or were not needed.
    pub fn release(&mut self, count: usize, size: usize) {
        let bytes = total_bytes(count, size).min(self.bytes);
        self.bytes -= bytes;
        lock(&self.ledger.usage).held -= bytes;
    }

    /// Ties this reservation to `content`, so that it lasts until the last clone of the result is dropped.
    pub fn attach(self, content: impl AsRef<[u8]> + Send + 'static) -> Bytes {
        Bytes::from_owner(ReservedBytes { content, _memory: self })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        lock(&self.ledger.usage).held -= self.bytes;
    }
}

struct ReservedBytes<T> {
    content: T,
    _memory: Reservation,
}

impl<T: AsRef<[u8]>> AsRef<[u8]> for ReservedBytes<T> {
    fn as_ref(&self) -> &[u8] {
        self.content.as_ref()
    }
}

/// Multiplies without overflow, since a count comes from the file and the product may not fit.
pub(super) fn total_bytes(count: usize, size: usize) -> u64 {
    (count as u64).saturating_mul(size as u64)
}
