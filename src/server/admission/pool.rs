//! A fixed amount of memory, and the queue of the requests that wait for some of it.

use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::parallel::lock;
use crate::server::problem::Problem;

/// Requests that fit may overtake the oldest in the queue, until they have had this part of the pool.
const OVERTAKING_DIVISOR: u64 = 4;

#[derive(Clone, Copy)]
pub struct QueueLimits {
    pub max_waiting: usize,
    /// Requests give up once no memory has been taken or given back for this long.
    pub patience: Duration,
}

pub struct Pool {
    capacity: u64,
    limits: QueueLimits,
    state: Mutex<State>,
    /// Memory was given back, or a request left the queue.
    opportunity: Notify,
}

struct State {
    free: u64,
    /// The tickets of those who wait. The lowest is the oldest.
    queue: BTreeSet<u64>,
    next_ticket: u64,
    /// What has been promised to requests that overtook the oldest in the queue.
    overtaken_by: u64,
    last_progress: Instant,
}

/// What a request asks of a pool.
#[derive(Clone, Copy)]
pub struct Claim {
    /// What it takes now.
    pub bytes: u64,
    /// All that it may still take, `bytes` included. So much must be free, although only `bytes` are taken.
    pub still_needed: u64,
    /// Whether it holds some of the pool already. Then it must not wait for the queue, which may be waiting for it.
    pub is_holder: bool,
}

impl Pool {
    pub fn new(capacity: u64, limits: QueueLimits) -> Arc<Self> {
        let state = State {
            free: capacity,
            queue: BTreeSet::new(),
            next_ticket: 0,
            overtaken_by: 0,
            last_progress: Instant::now(),
        };
        Arc::new(Self { capacity, limits, state: Mutex::new(state), opportunity: Notify::new() })
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn reserved(&self) -> u64 {
        self.capacity - lock(&self.state).free
    }

    pub fn is_half_full(&self) -> bool {
        self.reserved() > self.capacity / 2
    }

    pub fn waiting(&self) -> usize {
        lock(&self.state).queue.len()
    }

    /// A permit that holds nothing yet.
    pub fn permit(self: &Arc<Self>) -> Permit {
        Permit { pool: Arc::clone(self), bytes: 0 }
    }

    /// `ticket` is the request's place in the queue, if it has one.
    fn try_take(&self, claim: Claim, ticket: Option<u64>) -> bool {
        let mut state = lock(&self.state);
        if claim.still_needed > state.free {
            return false;
        }
        let is_first = state.queue.first().is_none_or(|&oldest| Some(oldest) == ticket);
        if !is_first && !claim.is_holder {
            if state.overtaken_by + claim.still_needed > self.capacity / OVERTAKING_DIVISOR {
                return false;
            }
            state.overtaken_by += claim.still_needed;
        }
        state.free -= claim.bytes;
        state.last_progress = Instant::now();
        true
    }

    async fn wait_and_take(&self, claim: Claim) -> Result<(), Problem> {
        let place = self.join_queue(claim)?;
        let joined = Instant::now();
        loop {
            // Listening starts before looking, so that nothing between the two is missed.
            let opportunity = pin!(self.opportunity.notified());
            if self.try_take(claim, Some(place.ticket)) {
                return Ok(());
            }
            let deadline = lock(&self.state).last_progress.max(joined) + self.limits.patience;
            if Instant::now() >= deadline {
                return Err(Problem::busy("no memory came free in time"));
            }
            timeout_at(deadline, opportunity).await.unwrap_or(());
        }
    }

    fn join_queue(&self, claim: Claim) -> Result<PlaceInQueue<'_>, Problem> {
        let mut state = lock(&self.state);
        if !claim.is_holder && state.queue.len() >= self.limits.max_waiting {
            return Err(Problem::busy("too many requests are waiting"));
        }
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.queue.insert(ticket);
        Ok(PlaceInQueue { pool: self, ticket })
    }
}

/// Leaves the queue when it is dropped, as it also is when the client goes away.
struct PlaceInQueue<'a> {
    pool: &'a Pool,
    ticket: u64,
}

impl Drop for PlaceInQueue<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        if state.queue.first() == Some(&self.ticket) {
            state.overtaken_by = 0;
        }
        state.queue.remove(&self.ticket);
        self.pool.opportunity.notify_waiters();
    }
}

/// Some of a pool's memory, which is given back when this is dropped.
pub struct Permit {
    pool: Arc<Pool>,
    bytes: u64,
}

impl Permit {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Takes more, waiting in the queue if need be.
    pub async fn take(&mut self, claim: Claim) -> Result<(), Problem> {
        if !self.pool.try_take(claim, None) {
            self.pool.wait_and_take(claim).await?;
        }
        self.bytes += claim.bytes;
        Ok(())
    }

    /// Grows or shrinks to `total`, if that needs no waiting.
    pub fn try_resize(&mut self, total: u64) -> bool {
        let Some(more) = total.checked_sub(self.bytes) else {
            self.give_back(self.bytes - total);
            return true;
        };
        let claim = Claim { bytes: more, still_needed: more, is_holder: self.bytes > 0 };
        let is_taken = self.pool.try_take(claim, None);
        if is_taken {
            self.bytes = total;
        }
        is_taken
    }

    fn give_back(&mut self, bytes: u64) {
        let mut state = lock(&self.pool.state);
        self.bytes -= bytes;
        state.free += bytes;
        state.last_progress = Instant::now();
        self.pool.opportunity.notify_waiters();
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.give_back(self.bytes);
        }
    }
}
