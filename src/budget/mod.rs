//! Holds one job to its limits on memory, work and output, and lets it be cancelled.

mod limits;
mod memory;

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytesize::ByteSize;

pub use limits::{Limit, Limits};
pub(crate) use memory::{Reservation, SharedMemory};

use crate::{Error, ErrorCode, Result};
use memory::Ledger;

/// What one job has used of its [`Limits`], and the switch that cancels it. Clones share both.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    limits: Limits,
    memory: Arc<Ledger>,
    work_done: AtomicU64,
    cancelled: AtomicBool,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl Budget {
    /// A fresh budget for one job.
    pub fn new(limits: Limits) -> Self {
        Self::sharing(limits, None)
    }

    /// A budget whose memory must also be granted by `shared`.
    pub(crate) fn sharing(limits: Limits, shared: Option<Arc<dyn SharedMemory>>) -> Self {
        Self(Arc::new(Account {
            limits,
            memory: Arc::new(Ledger::new(limits.max_decoded, shared)),
            work_done: AtomicU64::new(0),
            cancelled: AtomicBool::new(false),
        }))
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    /// Makes the job stop soon with [`ErrorCode::Cancelled`], whether it is being prepared or written.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The bytes of decoded data that the job holds now.
    pub fn memory_held(&self) -> u64 {
        self.0.memory.usage().held
    }

    /// The most bytes of decoded data that the job has held at once.
    pub fn memory_peak(&self) -> u64 {
        self.0.memory.usage().peak
    }

    /// Fails if the job has been cancelled. Every long loop calls this now and then.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::new(ErrorCode::Cancelled, "stopped")) } else { Ok(()) }
    }

    /// An empty reservation, to which memory can be added.
    pub(crate) fn reservation(&self) -> Reservation {
        Reservation::empty(Arc::clone(&self.0.memory))
    }

    /// Reserves `count` items of `size` bytes. Call it before allocating them. `what` names them in a refusal.
    pub(crate) fn reserve(&self, count: usize, size: usize, what: impl Display) -> Result<Reservation> {
        self.check_cancelled()?;
        let mut memory = self.reservation();
        memory.add(count, size, what)?;
        Ok(memory)
    }

    /// Refuses now what later reservations are sure to refuse, before any of it has been allocated.
    pub(crate) fn check_memory(&self, count: usize, size: usize, what: impl Display) -> Result<()> {
        self.0.memory.check(memory::total_bytes(count, size), what)
    }

    /// Counts `steps` of work. Call it before doing them. `remedy` says how to ask for less.
    pub(crate) fn spend(&self, steps: u64, what: impl Display, remedy: &str) -> Result<()> {
        self.check_cancelled()?;
        let limit = self.0.limits.max_work;
        let within_limit = |done: u64| Some(done.saturating_add(steps)).filter(|&total| total <= limit);
        let Err(done) = self.0.work_done.fetch_update(Relaxed, Relaxed, within_limit) else {
            return Ok(());
        };
        let total = done.saturating_add(steps) as f64;
        let cause = format!("{what} would bring the work to {total:.1e} steps, past the limit of {limit:e}; {remedy}");
        Err(Error::past_limit(Limit::Work, cause))
    }

    /// Refuses an output of about `bytes` that passes the limit. `remedy` names the options that shrink it.
    pub(crate) fn check_output(&self, bytes: u64, remedy: &str) -> Result<()> {
        let limit = self.0.limits.max_output;
        if bytes <= limit {
            return Ok(());
        }
        let cause =
            format!("the output would be about {}, past the limit of {}; {remedy}", ByteSize(bytes), ByteSize(limit));
        Err(Error::past_limit(Limit::Output, cause))
    }
}
