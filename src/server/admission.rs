//! Decides by memory what the service takes on.
//!
//! An eighth of the memory is for uploads alone, so that requests can arrive and queue while jobs run. Six eighths
//! are for jobs, from which uploads may borrow up to half of the whole. The last eighth is never promised: it is for
//! the program itself, its connections, and the gaps in its heap.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Settings;
use super::problem::Problem;

/// One permit stands for this many bytes, so that a u32 of them covers any memory.
const UNIT: u64 = 4096;
const LEAST_MEMORY: u64 = 128 << 20;
/// Preparing runs partly on a job's own thread. Far more of those than cores would only starve the health checks.
const PREPARING_PER_THREAD: usize = 4;

pub struct Admission {
    total: u64,
    for_uploads: Arc<Semaphore>,
    /// How much of `shared` uploads may borrow.
    borrowable: Arc<Semaphore>,
    shared: Arc<Semaphore>,
    preparing: Arc<Semaphore>,
    queue: Semaphore,
    max_waiting: usize,
    wait: Duration,
}

fn units(bytes: u64) -> u32 {
    bytes.div_ceil(UNIT).try_into().unwrap_or(u32::MAX)
}

/// The memory of one upload, which grows as its bytes arrive.
#[derive(Default)]
pub struct UploadRoom {
    bytes: u64,
    permits: [Option<OwnedSemaphorePermit>; 3],
}

/// The memory of one job.
pub struct JobRoom(OwnedSemaphorePermit);

impl Admission {
    pub fn new(settings: &Settings) -> io::Result<Self> {
        if settings.max_memory.as_u64() < LEAST_MEMORY {
            return Err(io::Error::other("--max-memory must be at least 128 MiB"));
        }
        let (eighth, pool) =
            (units(settings.max_memory.as_u64()) as usize / 8, |permits| Arc::new(Semaphore::new(permits)));
        let max_waiting = settings.max_waiting.min(Semaphore::MAX_PERMITS);
        Ok(Self {
            total: 8 * eighth as u64 * UNIT,
            for_uploads: pool(eighth),
            borrowable: pool(3 * eighth),
            shared: pool(6 * eighth),
            preparing: pool(PREPARING_PER_THREAD * rayon::current_num_threads()),
            queue: Semaphore::new(max_waiting),
            max_waiting,
            wait: *settings.wait_timeout,
        })
    }

    /// The most that one job, or one upload, can have.
    pub fn largest(&self) -> u64 {
        self.total / 2
    }

    pub fn reserved(&self) -> u64 {
        self.total / 8 * 7 - (self.for_uploads.available_permits() + self.shared.available_permits()) as u64 * UNIT
    }

    pub fn waiting(&self) -> usize {
        self.max_waiting - self.queue.available_permits()
    }

    /// Charges an upload for `bytes` more. It never waits: the bytes are here already.
    pub fn receive(&self, room: &mut UploadRoom, bytes: usize) -> Result<(), Problem> {
        let more = units(room.bytes + bytes as u64) - units(room.bytes);
        let take = |pool: &Arc<Semaphore>| Arc::clone(pool).try_acquire_many_owned(more).ok();
        let taken = match take(&self.for_uploads) {
            Some(own) => [Some(own), None, None],
            None => {
                let borrowed = take(&self.borrowable).zip(take(&self.shared));
                let (allowance, memory) =
                    borrowed.ok_or_else(|| Problem::busy("there is no room for another upload"))?;
                [None, Some(allowance), Some(memory)]
            }
        };
        for (held, taken) in room.permits.iter_mut().zip(taken) {
            match (held, taken) {
                (Some(held), Some(taken)) => held.merge(taken),
                (held, taken) => *held = held.take().or(taken),
            }
        }
        room.bytes += bytes as u64;
        Ok(())
    }

    /// Waits in line for `bytes`, and for a turn at preparing.
    pub async fn admit(&self, bytes: u64) -> Result<(JobRoom, OwnedSemaphorePermit), Problem> {
        let (shared, preparing, units) =
            (|| Arc::clone(&self.shared), || Arc::clone(&self.preparing), units(bytes.min(self.largest())));
        if let (Ok(turn), Ok(memory)) = (preparing().try_acquire_owned(), shared().try_acquire_many_owned(units)) {
            return Ok((JobRoom(memory), turn));
        }
        let _place = self.queue.try_acquire().map_err(|_| Problem::busy("too many requests are waiting"))?;
        let both = async {
            Some((JobRoom(shared().acquire_many_owned(units).await.ok()?), preparing().acquire_owned().await.ok()?))
        };
        tokio::time::timeout(self.wait, both)
            .await
            .ok()
            .flatten()
            .ok_or_else(|| Problem::busy("no room came free in time"))
    }
}

impl UploadRoom {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl JobRoom {
    /// Gives back all but `bytes`, so that a slow reader holds only what its job really keeps.
    pub fn shrink_to(&mut self, bytes: u64) {
        drop(self.0.split(self.0.num_permits().saturating_sub(units(bytes) as usize)));
    }
}
