//! A fixed amount of memory, with a queue of the requests that wait for it. The rules are in [`Ledger`].

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::ledger::{Claim, Ledger, PermitId, SLOW_UPLOAD, Ticket, Waiter};
use crate::parallel::lock;
use crate::server::problem::Problem;

#[derive(Clone, Copy)]
pub struct QueueLimits {
    pub max_waiting: usize,
    /// Requests give up once no memory has been taken or given back for this long.
    pub wait_timeout: Duration,
}

pub struct Pool {
    capacity: u64,
    limits: QueueLimits,
    ledger: Mutex<Ledger>,
    next_permit: AtomicU64,
    /// Wakes the waiters when memory is given back or the queue changes.
    changed: Notify,
}

/// How a pool answers a claim.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grant {
    Taken,
    /// Nothing was taken: unfinished uploads fill the pool, and this upload must put the rest of its bytes elsewhere.
    /// Only a pool that has uploads of unknown length gives this answer, and to one permit at a time.
    Overflow,
}

impl Pool {
    pub fn new(capacity: u64, limits: QueueLimits) -> Arc<Self> {
        let ledger = Mutex::new(Ledger::new(capacity));
        Arc::new(Self { capacity, limits, ledger, next_permit: AtomicU64::new(0), changed: Notify::new() })
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn reserved(&self) -> u64 {
        lock(&self.ledger).reserved()
    }

    pub fn is_half_full(&self) -> bool {
        self.reserved() > self.capacity / 2
    }

    pub fn waiting(&self) -> usize {
        lock(&self.ledger).waiting()
    }

    /// A permit that holds nothing yet.
    pub fn permit(self: &Arc<Self>) -> Permit {
        Permit { pool: Arc::clone(self), id: self.next_permit.fetch_add(1, Ordering::Relaxed), bytes: 0 }
    }

    /// Restarts the timeout of the waiting requests.
    pub fn note_progress(&self) {
        lock(&self.ledger).last_progress = Instant::now();
    }

    async fn wait_and_take(&self, permit: PermitId, waiter: Waiter) -> Result<Grant, Problem> {
        let claim = waiter.claim;
        let place = self.join_queue(waiter)?;
        let joined = Instant::now();
        loop {
            // Subscribe before reading the ledger, so that no change between the two is missed.
            let changed = pin!(self.changed.notified());
            if lock(&self.ledger).try_take(claim, Some(place.ticket)) {
                return Ok(Grant::Taken);
            }
            if lock(&self.ledger).try_overflow(permit, place.ticket) {
                return Ok(Grant::Overflow);
            }
            let deadline = lock(&self.ledger).last_progress.max(joined) + self.limits.wait_timeout;
            if Instant::now() >= deadline {
                return Err(Problem::busy("no memory came free in time"));
            }
            // An upload becomes slow with time alone, and that can let this request overtake.
            let next_look = deadline.min(Instant::now() + SLOW_UPLOAD);
            timeout_at(next_look, changed).await.unwrap_or(());
        }
    }

    fn join_queue(&self, waiter: Waiter) -> Result<PlaceInQueue<'_>, Problem> {
        let mut ledger = lock(&self.ledger);
        if !waiter.claim.is_holder && ledger.waiting() >= self.limits.max_waiting {
            return Err(Problem::busy("too many requests are waiting"));
        }
        if waiter.held > 0 {
            // Another upload may have to overflow because this one waits too.
            self.changed.notify_waiters();
        }
        Ok(PlaceInQueue { pool: self, ticket: ledger.join_queue(waiter) })
    }
}

/// A request's place in the queue. Dropping it, as happens when the client goes away, leaves the queue.
struct PlaceInQueue<'a> {
    pool: &'a Pool,
    ticket: Ticket,
}

impl Drop for PlaceInQueue<'_> {
    fn drop(&mut self) {
        lock(&self.pool.ledger).leave_queue(self.ticket);
        self.pool.changed.notify_waiters();
    }
}

/// Some of a pool's memory, which is given back when this is dropped.
pub struct Permit {
    pool: Arc<Pool>,
    id: PermitId,
    bytes: u64,
}

impl Permit {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Takes more memory, waiting in the queue if need be.
    pub async fn take(&mut self, claim: Claim) -> Result<Grant, Problem> {
        let is_taken = lock(&self.pool.ledger).try_take(claim, None);
        let grant = match is_taken {
            true => Grant::Taken,
            false => self.pool.wait_and_take(self.id, Waiter { claim, held: self.bytes }).await?,
        };
        if grant == Grant::Taken {
            self.bytes += claim.bytes;
        }
        Ok(grant)
    }

    /// Takes more memory for an upload, which counts as arriving until [`Self::finish_upload`].
    pub async fn take_for_upload(&mut self, claim: Claim) -> Result<Grant, Problem> {
        let grant = self.take(claim).await?;
        lock(&self.pool.ledger).note_arriving(self.id, self.bytes);
        Ok(grant)
    }

    pub fn finish_upload(&self) {
        lock(&self.pool.ledger).note_arrived(self.id);
    }

    /// Grows or shrinks the permit to `total` bytes, if that needs no waiting. Returns whether it did.
    pub fn try_resize(&mut self, total: u64) -> bool {
        let Some(more) = total.checked_sub(self.bytes) else {
            self.give_back(self.bytes - total);
            return true;
        };
        let claim = Claim { bytes: more, still_needed: Some(more), is_holder: self.bytes > 0 };
        let is_taken = lock(&self.pool.ledger).try_take(claim, None);
        if is_taken {
            self.bytes = total;
        }
        is_taken
    }

    fn give_back(&mut self, bytes: u64) {
        self.bytes -= bytes;
        lock(&self.pool.ledger).give_back(bytes);
        self.pool.changed.notify_waiters();
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        lock(&self.pool.ledger).remove(self.id);
        if self.bytes > 0 {
            self.give_back(self.bytes);
        }
    }
}
