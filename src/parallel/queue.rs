//! Runs tasks on the pool, and gives their results back in the order of the tasks.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};

use rayon::Scope;

use super::{lock, pool, thread_count};

/// The fewest tasks under way, so that one result can be made while the one before it is used.
pub const LEAST_AHEAD: usize = 2;
/// The most memory that the tasks under way take together, unless [`LEAST_AHEAD`] of them alone take more.
const AHEAD_BYTES: usize = 16 << 20;

/// How many tasks of `task_bytes` each should be under way: enough to keep every thread busy, memory allowing.
pub fn ahead_for(task_bytes: usize) -> usize {
    (AHEAD_BYTES / task_bytes.max(1)).clamp(LEAST_AHEAD, 2 * thread_count() + 2)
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
    let make = &make;
    let mut tasks = tasks.fuse();
    OrderedQueue::scope(|mut queue| {
        loop {
            for task in tasks.by_ref().take(ahead - queue.len()) {
                queue.push(move || make(task));
            }
            match queue.pop() {
                Some(made) => take(made)?,
                None => return Ok(()),
            }
        }
    })
}

type Tasks<'scope> = Mutex<VecDeque<Box<dyn FnOnce() + Send + 'scope>>>;

/// Tasks that have been started or are waiting to be. Dropping it drops those that have not started.
pub struct OrderedQueue<'a, 'scope, T> {
    scope: &'a Scope<'scope>,
    /// The tasks that have not started. Any thread may take the next, the one that waits for a result included.
    unstarted: Arc<Tasks<'scope>>,
    results: VecDeque<Receiver<T>>,
    /// Whether the job runs inside its caller's own rayon work. A pool thread must not sleep on the pool.
    is_on_pool_thread: bool,
}

impl<'scope, T: Send + 'scope> OrderedQueue<'_, 'scope, T> {
    /// Gives `work` a queue. If a task panics, so does this, once `work` has returned.
    pub fn scope<R>(work: impl FnOnce(OrderedQueue<'_, 'scope, T>) -> R) -> R {
        let is_on_pool_thread = rayon::current_thread_index().is_some();
        pool::scope(|scope| {
            work(OrderedQueue { scope, unstarted: Arc::default(), results: VecDeque::new(), is_on_pool_thread })
        })
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    pub fn push(&mut self, task: impl FnOnce() -> T + Send + 'scope) {
        if self.is_on_pool_thread {
            return self.push_result(task());
        }
        let (sender, receiver) = sync_channel(1);
        self.results.push_back(receiver);
        // Sending fails only if the queue has been dropped, and then nobody wants the result.
        lock(&self.unstarted).push_back(Box::new(move || sender.send(task()).unwrap_or(())));
        let unstarted = Arc::clone(&self.unstarted);
        self.scope.spawn(move |_| {
            run_next(&unstarted);
        });
    }

    /// Adds a result that was made on this thread, sooner than the pool could have woken.
    pub fn push_result(&mut self, result: T) {
        let (sender, receiver) = sync_channel(1);
        self.results.push_back(receiver);
        sender.send(result).unwrap_or(());
    }

    /// Waits for the oldest result. `None` if the queue is empty, or if that task panicked.
    pub fn pop(&mut self) -> Option<T> {
        // Working while waiting saves a lone job its sleeps and wake-ups. Only one job may, or many would swamp the cores.
        static WORKING_WHILE_WAITING: Mutex<()> = Mutex::new(());
        let receiver = self.results.pop_front()?;
        if thread_count() > 1
            && let Ok(_only_one) = WORKING_WHILE_WAITING.try_lock()
        {
            loop {
                if let Ok(result) = receiver.try_recv() {
                    return Some(result);
                }
                if !run_next(&self.unstarted) {
                    break;
                }
            }
        }
        receiver.recv().ok()
    }
}

impl<T> Drop for OrderedQueue<'_, '_, T> {
    fn drop(&mut self) {
        lock(&self.unstarted).clear();
    }
}

/// Runs the next task that has not started, and returns whether there was one.
fn run_next(unstarted: &Tasks) -> bool {
    let Some(task) = lock(unstarted).pop_front() else { return false };
    task();
    true
}
