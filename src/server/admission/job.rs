//! The memory of a job. Its size is not known in advance, so a job may take several attempts.

use std::sync::{Arc, Mutex};

use rayon::ThreadPool;
use tokio::sync::OwnedSemaphorePermit;

use super::ledger::Claim;
use super::pool::Permit;
use super::{Admission, SMALL_OUTPUT, SMALL_UPLOAD, SMALL_WORK};
use crate::budget::SharedMemory;
use crate::parallel::lock;
use crate::server::problem::Problem;
use crate::{Error, Limit, Limits, Remedy};

/// A job's first attempt asks for this much memory, plus `ESTIMATE_PER_UPLOADED` times its upload.
/// It takes more later, if more is free.
const FIRST_ESTIMATE: u64 = 2 << 20;
const ESTIMATE_PER_UPLOADED: u64 = 4;
/// One small job may have its pool's capacity divided by this.
const SMALL_JOB_DIVISOR: u64 = 2;

/// One try at running a job: its lane, and the memory that it queues for.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    is_small: bool,
    memory: u64,
    /// The memory that the job's upload holds in the large jobs' pool, and that the job therefore cannot have.
    taken_by_upload: u64,
    /// The part of `taken_by_upload` that the job would have had if there had been no other uploads.
    lost_to_other_uploads: u64,
}

impl Attempt {
    /// A job's first attempt. `overflow` is the memory that its upload holds in the large jobs' pool, and
    /// `overflow_if_alone` is how much that would be without other uploads.
    pub(super) fn first(uploaded: u64, overflow: u64, overflow_if_alone: u64) -> Self {
        Self {
            is_small: uploaded <= SMALL_UPLOAD,
            memory: FIRST_ESTIMATE + ESTIMATE_PER_UPLOADED * uploaded,
            taken_by_upload: overflow,
            lost_to_other_uploads: overflow - overflow_if_alone,
        }
    }

    /// The next attempt, if more memory or the large lane may avoid `error`.
    /// `limits` are the limits that this attempt had.
    pub fn after(self, error: &Error, limits: Limits) -> Option<Self> {
        match (error.memory_wanted(), error.remedy()) {
            (Some(wanted), _) if wanted <= limits.max_decoded => Some(self.needing(wanted)),
            (Some(wanted), _) if self.is_small => Some(Self { is_small: false, ..self.needing(wanted) }),
            (_, Some(Remedy::RaiseLimit(Limit::Work))) if self.is_small => Some(Self { is_small: false, ..self }),
            _ => None,
        }
    }

    /// An attempt that asks for at least twice `bytes`. Doubling keeps the attempts few.
    fn needing(self, bytes: u64) -> Self {
        Self { memory: bytes.max(self.memory).saturating_mul(2), ..self }
    }
}

/// A running job's memory. The job's [`Budget`](crate::Budget) grows the permit.
pub struct JobPermit {
    attempt: Attempt,
    permit: Mutex<Permit>,
}

impl SharedMemory for JobPermit {
    fn try_hold(&self, total: u64) -> bool {
        let mut permit = lock(&self.permit);
        total <= permit.bytes() || permit.try_resize(total)
    }

    fn is_scarce(&self) -> bool {
        lock(&self.permit).pool().is_half_full()
    }
}

impl Admission {
    /// The most memory that an attempt can ever get.
    fn most_memory(&self, attempt: Attempt) -> u64 {
        match attempt.is_small {
            true => self.small.jobs.capacity() / SMALL_JOB_DIVISOR,
            false => self.large.jobs.capacity() - attempt.taken_by_upload,
        }
    }

    /// The limits of an attempt. `buffers` is the most memory that writing the output needs beside the decoded data.
    pub fn limits(&self, attempt: Attempt, buffers: u64) -> Limits {
        let memory = self.most_memory(attempt);
        let (max_decoded, max_work) = match attempt.is_small {
            true => (memory, SMALL_WORK),
            false => {
                let memory_if_alone = memory + attempt.lost_to_other_uploads;
                (memory.saturating_sub(buffers.min(memory_if_alone / 2)), u64::MAX)
            }
        };
        Limits {
            max_decoded: self.limits.max_decoded.min(max_decoded),
            max_work: self.limits.max_work.min(max_work),
            ..self.limits
        }
    }

    /// The response to an `error` that no further attempt can avoid. A job that may fit at a quieter time gets 503.
    pub fn refusal(&self, attempt: Attempt, buffers: u64, error: Error) -> Problem {
        let taken_if_alone = attempt.taken_by_upload - attempt.lost_to_other_uploads;
        let alone = Attempt { taken_by_upload: taken_if_alone, lost_to_other_uploads: 0, ..attempt };
        match error.memory_wanted() {
            Some(wanted) if wanted <= self.limits(alone, buffers).max_decoded => {
                Problem::busy("other uploads left too little memory for this job")
            }
            _ => error.into(),
        }
    }

    /// Waits for an attempt's memory, and then, holding that memory, for a turn at preparing.
    pub async fn admit(&self, attempt: Attempt) -> Result<(JobPermit, OwnedSemaphorePermit), Problem> {
        let lane = self.lane(attempt.is_small);
        let bytes = attempt.memory.min(self.most_memory(attempt));
        let mut permit = lane.jobs.permit();
        permit.take(Claim { bytes, still_needed: Some(bytes), is_holder: attempt.taken_by_upload > 0 }).await?;
        let turn = Arc::clone(&lane.turns).acquire_owned().await.map_err(|_| Problem::internal())?;
        Ok((JobPermit { attempt, permit: Mutex::new(permit) }, turn))
    }

    /// The threads on which an attempt is prepared.
    pub fn threads(&self, attempt: Attempt) -> Option<Arc<ThreadPool>> {
        self.lane(attempt.is_small).threads.clone()
    }

    /// Leaves a prepared job with only the `memory` that writing needs, and returns the threads to write on.
    ///
    /// Slow readers of large outputs would fill the small lane, so such jobs move to the large one. If the memory is
    /// not free, the error is the next attempt.
    pub fn start_writing(&self, job: &JobPermit, memory: u64, output: u64) -> Result<Option<Arc<ThreadPool>>, Attempt> {
        let was_small = job.attempt.is_small;
        let is_small = was_small && output <= SMALL_OUTPUT && memory <= self.most_memory(job.attempt);
        let attempt = Attempt { is_small, ..job.attempt };
        let mut permit = lock(&job.permit);
        let held_so_far = permit.bytes();
        if is_small != was_small {
            *permit = self.large.jobs.permit();
        }
        match permit.try_resize(memory.min(self.most_memory(attempt))) {
            true => Ok(self.threads(attempt)),
            false => Err(attempt.needing(memory.max(held_so_far))),
        }
    }
}
