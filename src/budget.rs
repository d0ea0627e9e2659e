//! What one job may use, checked before it is used.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytesize::ByteSize;

use crate::{Error, ErrorCode, Result};

/// The most that one job may hold and write, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Decoded data: accessors, instances, Draco, zip, Yaz0, pixels, BTK keys. The default is 1 GiB.
    pub max_decoded: u64,
    /// Output, estimated before the first byte. The default is 8 GiB.
    pub max_output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_decoded: 1 << 30, max_output: 8 << 30 }
    }
}

/// One job's running account against its [`Limits`], and the switch that stops it. Clones share both.
#[derive(Clone, Debug, Default)]
pub struct Budget(Arc<Account>);

#[derive(Debug, Default)]
struct Account {
    limits: Limits,
    spent: AtomicU64,
    /// The part that lasts until the output is written.
    held: AtomicU64,
    cancelled: AtomicBool,
}

impl Budget {
    /// A fresh account for one job.
    pub fn new(limits: Limits) -> Self {
        Self(Arc::new(Account { limits, ..Account::default() }))
    }

    /// Makes the job stop soon, with [`ErrorCode::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// About how much memory the prepared job keeps while it is written, its buffers aside.
    #[cfg(feature = "server")]
    pub(crate) fn held(&self) -> u64 {
        self.0.held.load(Relaxed)
    }

    /// Notes memory that is kept, but that has a fixed cap and so needs no limit.
    pub(crate) fn hold(&self, bytes: usize) {
        self.0.held.fetch_add(bytes as u64, Relaxed);
    }

    /// Long loops call this now and then.
    pub(crate) fn keep_going(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::new(ErrorCode::Cancelled, "stopped")) } else { Ok(()) }
    }

    /// Accounts for `count` items of `size` bytes. Call it before allocating them.
    pub(crate) fn charge(&self, count: usize, size: usize, what: impl Display) -> Result<()> {
        self.charge_briefly(count, size, what).map(|()| self.hold(count * size))
    }

    /// [`Budget::charge`], for memory that is free again once the job is prepared.
    pub(crate) fn charge_briefly(&self, count: usize, size: usize, what: impl Display) -> Result<()> {
        let bytes = (count as u64).saturating_mul(size as u64);
        let fitting = |spent: u64| spent.checked_add(bytes).filter(|&sum| sum <= self.0.limits.max_decoded);
        self.keep_going()?;
        self.0
            .spent
            .fetch_update(Relaxed, Relaxed, fitting)
            .map(drop)
            .map_err(|spent| too_much(spent.saturating_add(bytes), what))
    }

    /// Refuses now what later charges are sure to refuse, before any of it has been allocated.
    pub(crate) fn foresee(&self, count: usize, size: usize, what: impl Display) -> Result<()> {
        let wanted = self.0.spent.load(Relaxed).saturating_add((count as u64).saturating_mul(size as u64));
        if wanted <= self.0.limits.max_decoded { Ok(()) } else { Err(too_much(wanted, what)) }
    }

    /// Refuses an output of about `bytes` that passes the limit. `remedy` names the options that shrink it.
    pub(crate) fn allow_output(&self, bytes: u64, remedy: &str) -> Result<()> {
        if bytes <= self.0.limits.max_output {
            return Ok(());
        }
        let (size, limit) = (ByteSize(bytes), ByteSize(self.0.limits.max_output));
        let cause =
            format!("the output would be about {size}, past the limit of {limit}; {remedy}, or raise --max-output");
        Err(Error::new(ErrorCode::LimitExceeded, cause))
    }
}

fn too_much(wanted: u64, what: impl Display) -> Error {
    let size = ByteSize(wanted);
    let cause = format!(
        "{what} would bring the decoded data to {size}, past the limit; use a smaller file, or raise --max-decoded"
    );
    Error::new(ErrorCode::LimitExceeded, cause).wanting_memory(wanted)
}
