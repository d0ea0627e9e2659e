//! Who holds a pool's memory and who waits for it, and the rules for who may take some.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

/// Requests that fit may overtake the oldest waiter, until they have had the pool's capacity divided by this.
const OVERTAKING_DIVISOR: u64 = 4;
/// An upload that is still arriving this long after its first byte counts as slow.
pub const SLOW_UPLOAD: Duration = Duration::from_secs(1);

/// Tells the permits of one pool apart.
pub type PermitId = u64;
/// A place in the queue. The lowest ticket is the oldest.
pub type Ticket = u64;

/// What a request asks of a pool.
#[derive(Clone, Copy)]
pub struct Claim {
    /// The bytes that the request takes at once.
    pub bytes: u64,
    /// All that the request may still take, `bytes` included. This much must be free, although only `bytes` are taken.
    /// `None` for an upload of unknown length, for which only `bytes` must be free.
    pub still_needed: Option<u64>,
    /// Whether the request holds some of the pool already.
    /// A holder must not wait for the queue, which may be waiting for the holder.
    pub is_holder: bool,
}

impl Claim {
    fn must_be_free(self) -> u64 {
        self.still_needed.unwrap_or(self.bytes)
    }
}

pub struct Waiter {
    pub claim: Claim,
    /// The bytes that the waiter's permit already holds in this pool.
    pub held: u64,
}

struct ArrivingUpload {
    first_byte: Instant,
    held: u64,
}

pub struct Ledger {
    capacity: u64,
    free: u64,
    queue: BTreeMap<Ticket, Waiter>,
    next_ticket: Ticket,
    /// The bytes that have been promised to requests that overtook the oldest waiter.
    overtaken_by: u64,
    arriving: BTreeMap<PermitId, ArrivingUpload>,
    /// The one upload that was told to put the rest of its bytes into another pool.
    overflowing: Option<PermitId>,
    pub last_progress: Instant,
}

impl Ledger {
    pub fn new(capacity: u64) -> Self {
        Self {
            capacity,
            free: capacity,
            queue: BTreeMap::new(),
            next_ticket: 0,
            overtaken_by: 0,
            arriving: BTreeMap::new(),
            overflowing: None,
            last_progress: Instant::now(),
        }
    }

    pub fn reserved(&self) -> u64 {
        self.capacity - self.free
    }

    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    /// Takes the claimed bytes if the rules allow that now.
    /// `ticket` is the request's place in the queue, if it has one.
    pub fn try_take(&mut self, claim: Claim, ticket: Option<Ticket>) -> bool {
        if claim.must_be_free() > self.free {
            return false;
        }
        let is_first = self.queue.keys().next().is_none_or(|&oldest| Some(oldest) == ticket);
        if !is_first && !claim.is_holder {
            let overtaken_by = self.overtaken_by + claim.must_be_free();
            if overtaken_by > self.capacity / OVERTAKING_DIVISOR && !self.oldest_waits_for_slow_uploads() {
                return false;
            }
            self.overtaken_by = overtaken_by;
        }
        self.free -= claim.bytes;
        self.last_progress = Instant::now();
        true
    }

    /// Whether the oldest waiter needs memory that slow uploads hold. Requests that were kept behind that waiter would
    /// then wait for those slow clients too.
    fn oldest_waits_for_slow_uploads(&self) -> bool {
        let slow_uploads = self.arriving.values().filter(|upload| upload.first_byte.elapsed() >= SLOW_UPLOAD);
        let held_by_slow: u64 = slow_uploads.map(|upload| upload.held).sum();
        self.queue.values().next().is_some_and(|oldest| oldest.claim.must_be_free() > self.capacity - held_by_slow)
    }

    /// Lets the upload with `ticket` overflow if a chunked upload has run out of room, the waiting uploads hold most of
    /// the memory in use, and this one is the largest of them.
    ///
    /// Waiting until they hold all of the memory in use would mean waiting for any slow client.
    /// The largest is chosen so
    /// that a client that barely sends does not keep the others from overflowing.
    pub fn try_overflow(&mut self, permit: PermitId, ticket: Ticket) -> bool {
        let is_chunked_holder = |waiter: &&Waiter| waiter.held > 0 && waiter.claim.still_needed.is_none();
        let is_full = self.queue.values().filter(is_chunked_holder).any(|waiter| waiter.claim.bytes > self.free);
        if !is_full || self.overflowing.is_some() {
            return false;
        }
        let held_by_waiters: u64 = self.queue.values().map(|waiter| waiter.held).sum();
        let largest = self.queue.iter().max_by_key(|(_, waiter)| waiter.held).map(|(&ticket, _)| ticket);
        let may_overflow = held_by_waiters > self.reserved() / 2 && largest == Some(ticket);
        if may_overflow {
            self.overflowing = Some(permit);
        }
        may_overflow
    }

    pub fn give_back(&mut self, bytes: u64) {
        self.free += bytes;
        self.last_progress = Instant::now();
    }

    pub fn join_queue(&mut self, waiter: Waiter) -> Ticket {
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        self.queue.insert(ticket, waiter);
        ticket
    }

    pub fn leave_queue(&mut self, ticket: Ticket) {
        if self.queue.keys().next() == Some(&ticket) {
            self.overtaken_by = 0;
        }
        self.queue.remove(&ticket);
    }

    /// Notes that an upload holds `held` bytes, and expects more from its client.
    pub fn note_arriving(&mut self, permit: PermitId, held: u64) {
        let upload = self.arriving.entry(permit).or_insert(ArrivingUpload { first_byte: Instant::now(), held });
        upload.held = held;
    }

    pub fn note_arrived(&mut self, permit: PermitId) {
        self.arriving.remove(&permit);
    }

    /// Forgets a permit that is being dropped.
    pub fn remove(&mut self, permit: PermitId) {
        self.arriving.remove(&permit);
        self.overflowing.take_if(|overflowing| *overflowing == permit);
    }
}
