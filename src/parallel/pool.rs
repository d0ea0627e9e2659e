//! Which pool a job's tasks run on: rayon's global one, unless the job's thread has chosen another.

use std::cell::RefCell;
use std::sync::Arc;

use rayon::{Scope, ThreadPool};

thread_local! {
    static CHOSEN: RefCell<Option<Arc<ThreadPool>>> = const { RefCell::new(None) };
}

/// Runs `work` on this thread, with its parallel parts on `pool`, or on the global pool without one.
pub fn with_pool<T>(pool: Option<Arc<ThreadPool>>, work: impl FnOnce() -> T) -> T {
    /// A thread outlives a job that panics, and its next job may want another pool.
    struct Restore(Option<Arc<ThreadPool>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            CHOSEN.set(self.0.take());
        }
    }

    let _restore = Restore(CHOSEN.replace(pool));
    work()
}

/// Makes the rayon calls in `work` use the pool.
pub(super) fn install<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match CHOSEN.with_borrow(Clone::clone) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Runs `work` on this thread, and then waits for the tasks that it spawned on the pool.
pub(super) fn scope<'scope, T>(work: impl FnOnce(&Scope<'scope>) -> T) -> T {
    match CHOSEN.with_borrow(Clone::clone) {
        Some(pool) => pool.in_place_scope(work),
        None => rayon::in_place_scope(work),
    }
}
