//! Spreads a job over a rayon pool. The pool's threads only compute; they never wait on a reader.

mod pool;
mod queue;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

pub use pool::with_pool;
pub use queue::{LEAST_AHEAD, OrderedQueue, ahead_for, in_order};

use crate::Result;

pub fn thread_count() -> usize {
    rayon::current_num_threads()
}

/// Runs `background` on the pool, and `work` on this thread, from where its own parts can spread over the pool.
pub fn beside<A: Send, B>(background: impl FnOnce() -> A + Send, work: impl FnOnce() -> B) -> (A, B) {
    if thread_count() == 1 {
        return (background(), work());
    }
    let mut of_background = None;
    let of_work = pool::scope(|scope| {
        scope.spawn(|_| of_background = Some(background()));
        work()
    });
    (of_background.expect("a scope waits for its tasks"), of_work)
}

/// Maps in parallel. Of several errors the first in order is given, so that a refusal is the same on every run.
pub fn try_map<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    let results: Vec<_> = pool::install(|| items.par_iter().map(map).collect());
    results.into_iter().collect()
}

/// [`try_map`], with no more than `at_once` items under way.
pub fn try_map_at_most<T: Sync, U: Send>(
    at_once: usize,
    items: &[T],
    map: impl Fn(&T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    if at_once >= thread_count() {
        return try_map(items, map);
    }
    let mut results = Vec::new();
    for group in items.chunks(at_once) {
        results.extend(try_map(group, &map)?);
    }
    Ok(results)
}

/// Locks a mutex whose data stays sound through a panic, as all of ours does.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Cuts a range into pieces of at most `size`.
pub fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// Buffers that tasks hand back when they are done, so that later tasks find them allocated and in the cache.
pub struct FreeList<T>(Mutex<Vec<T>>);

impl<T> Default for FreeList<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> FreeList<T> {
    pub fn take(&self) -> Option<T> {
        lock(&self.0).pop()
    }

    /// Lends a free buffer to `work`, or a `new` one if none is free.
    pub fn with<R>(&self, new: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let mut buffer = self.take().unwrap_or_else(new);
        let result = work(&mut buffer);
        self.put_back(buffer);
        result
    }

    pub fn put_back(&self, buffer: T) {
        lock(&self.0).push(buffer);
    }
}
