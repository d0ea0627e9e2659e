//! Admission control: decides by memory which requests run, wait or are refused.
//!
//! There are two lanes, for small requests and for large ones. Each has a pool of memory for uploads, a pool for jobs,
//! and threads. A request starts as small unless its upload is known to be large, and moves over if it outgrows that.
//!
//! Admission cannot deadlock. A request waits in one order: for its upload's memory, its job's memory, and a turn at
//! preparing; and small before large. So no cycle of waiting spans two of these resources, and none forms within one:
//!
//! - A job that has a turn waits for no memory. If it needs more than is free, it gives back its turn and its memory,
//!   and queues again for more. So every turn comes back, and so does the memory of the jobs that wait for one.
//! - An upload with a length takes memory as its bytes arrive, but only while all that it still needs is free. So
//!   among such uploads, the one that took last can finish. In the small pool, a chunked upload counts as 1 MiB long.
//! - A large chunked upload takes whatever is free, so unfinished uploads can fill their pool. Then one of them
//!   overflows: it takes the rest from the large jobs' pool, which has room for any upload. So does an upload that holds
//!   the whole of its own pool. Only one overflows at a time, and it and its job pass the jobs that wait for its memory.
//!
//! So what a queue waits for is always held by requests that can finish if their clients do, and clients have timeouts.

mod job;
mod ledger;
mod pool;
#[cfg(test)]
mod tests;
mod upload;

use std::io;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::Semaphore;

pub use job::{Attempt, JobPermit};
pub use upload::UploadPermit;

use super::Settings;
use crate::{Limits, parallel};
use pool::{Pool, QueueLimits};

const LEAST_MEMORY: u64 = 128 << 20;
/// A small request's limits on its upload, work and output. Such a request is prepared in a fraction of a second.
const SMALL_UPLOAD: u64 = 1 << 20;
const SMALL_WORK: u64 = 20_000_000;
const SMALL_OUTPUT: u64 = 16 << 20;
/// How many jobs a lane prepares at once, per pool thread. Each has a thread of its own, and far more threads than cores
/// would starve the health checks.
const PREPARING_PER_THREAD: usize = 4;

pub struct Admission {
    small: Lane,
    large: Lane,
    limits: Limits,
    largest_upload: u64,
}

struct Lane {
    uploads: Arc<Pool>,
    jobs: Arc<Pool>,
    /// A job holds one of this semaphore's permits while it is prepared.
    turns: Arc<Semaphore>,
    /// The lane's thread pool, or `None` for rayon's global pool.
    threads: Option<Arc<ThreadPool>>,
}

impl Admission {
    /// Divides `max_memory` among the pools.
    /// Two sixteenths are left for the program, its connections and the gaps in its heap.
    pub fn new(settings: &Settings) -> io::Result<Self> {
        let memory = settings.max_memory.as_u64();
        if memory < LEAST_MEMORY {
            return Err(io::Error::other("--max-memory must be at least 128 MiB"));
        }
        let queue = QueueLimits { max_waiting: settings.max_waiting, wait_timeout: *settings.wait_timeout };
        let pool_of = |sixteenths: u64| Pool::new(memory / 16 * sixteenths, queue);
        let turns = || Arc::new(Semaphore::new(PREPARING_PER_THREAD * parallel::thread_count()));
        // Decoding one large image can keep a thread for seconds, so small jobs must not queue for the same threads.
        let threads = ThreadPoolBuilder::new().num_threads(parallel::thread_count()).build();
        let threads = Arc::new(threads.map_err(io::Error::other)?);
        Ok(Self {
            small: Lane { uploads: pool_of(1), jobs: pool_of(1), turns: turns(), threads: Some(threads) },
            large: Lane { uploads: pool_of(4), jobs: pool_of(8), turns: turns(), threads: None },
            limits: settings.limits,
            largest_upload: settings.max_upload.as_u64().min(memory / 2),
        })
    }

    fn lane(&self, is_small: bool) -> &Lane {
        if is_small { &self.small } else { &self.large }
    }

    fn pools(&self) -> [&Pool; 4] {
        [&self.small.uploads, &self.small.jobs, &self.large.uploads, &self.large.jobs]
    }

    pub fn reserved(&self) -> u64 {
        self.pools().into_iter().map(Pool::reserved).sum()
    }

    pub fn waiting(&self) -> usize {
        self.pools().into_iter().map(Pool::waiting).sum()
    }
}
