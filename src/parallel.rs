//! Spreads a job over the shared rayon pool. The pool's threads only compute; they never wait on a reader.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};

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
    mut take: impl FnMut(Made) -> Result<(), E>,
) -> Result<(), E> {
    // A pool thread must not sleep on the pool, as one would if a caller baked from inside its own rayon work.
    if rayon::current_thread_index().is_some() {
        return tasks.map(make).try_for_each(take);
    }
    let (mut tasks, ahead) = (tasks.fuse(), ahead.clamp(2, most_ahead()));
    let unstarted = Mutex::new(VecDeque::<(Task, mpsc::SyncSender<Made>)>::new());
    let run_one = || {
        let next = lock(&unstarted).pop_front();
        next.map(|(task, sender)| _ = sender.send(make(task))).is_some()
    };
    rayon::in_place_scope(|scope| {
        let mut pending = VecDeque::new();
        loop {
            for task in tasks.by_ref().take(ahead - pending.len()) {
                let (sender, receiver) = mpsc::sync_channel(1);
                lock(&unstarted).push_back((task, sender));
                scope.spawn(|_| _ = run_one());
                pending.push_back(receiver);
            }
            // A task that panics drops its sender; the scope then passes the panic on.
            let Some(made) = pending.pop_front().and_then(|receiver| wait_for(&receiver, run_one)) else {
                return Ok(());
            };
            take(made).inspect_err(|_| lock(&unstarted).clear())?;
        }
    })
}

/// Working while waiting saves a lone job its sleeps and wake-ups. Only one job may, or many would swamp the cores.
fn wait_for<T>(result: &mpsc::Receiver<T>, work: impl Fn() -> bool) -> Option<T> {
    static HELPER: Mutex<()> = Mutex::new(());
    if let (2.., Ok(_only_one)) = (rayon::current_num_threads(), HELPER.try_lock()) {
        loop {
            match result.try_recv() {
                Ok(made) => return Some(made),
                Err(_) if work() => {}
                Err(_) => break,
            }
        }
    }
    result.recv().ok()
}

/// The data behind these locks stays sound through a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
        lock(&self.0).pop()
    }

    pub fn put_back(&self, spare: T) {
        lock(&self.0).push(spare);
    }
}
