//! Spreads a job over the shared rayon pool. The pool's threads only compute; they never wait on a reader.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, mpsc};

use rayon::prelude::*;

use crate::Result;

pub use rayon::join;

/// Maps in parallel. Of several errors the first in order is given, so that a refusal is the same on every run.
pub fn try_map<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    items.par_iter().map(map).collect::<Vec<_>>().into_iter().collect()
}

/// Enough tasks under way to keep every thread busy while results are taken.
pub fn most_ahead() -> usize {
    2 * rayon::current_num_threads() + 2
}

/// Runs `make` on the pool for each task, and hands the results to `take`, in order, on this thread.
///
/// At most `ahead` results exist at a time, so a slow `take` costs no memory and no core.
pub fn in_order<Task: Send, Made: Send, E>(
    tasks: impl Iterator<Item = Task>,
    ahead: usize,
    make: impl Fn(Task) -> Made + Sync,
    take: impl FnMut(Made) -> Result<(), E>,
) -> Result<(), E> {
    let (mut tasks, mut take, make) = (tasks.fuse(), take, &make);
    // A pool thread must not sleep on the pool, as one would if a caller baked from inside its own rayon work.
    if rayon::current_thread_index().is_some() {
        return tasks.map(make).try_for_each(take);
    }
    let ahead = ahead.clamp(2, most_ahead());
    rayon::in_place_scope(|scope| {
        let mut pending = VecDeque::new();
        loop {
            for task in tasks.by_ref().take(ahead - pending.len()) {
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn(move |_| drop(sender.send(make(task))));
                pending.push_back(receiver);
            }
            // A task that panics drops its sender; the scope then passes the panic on.
            let Some(Ok(made)) = pending.pop_front().map(|receiver| receiver.recv()) else { return Ok(()) };
            take(made)?;
        }
    })
}

/// Cuts a range into pieces of at most `size`.
pub fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// Buffers that tasks hand back when they are done, so that later tasks find them allocated and in the cache.
pub struct Spares<T>(Mutex<Vec<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Spares<T> {
    pub fn take(&self) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn put_back(&self, spare: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(spare);
    }
}
