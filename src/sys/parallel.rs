//! Work on many tasks at once, with the results in order.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Fewer inputs than this are done before a thread has started.
const MIN_INPUTS: usize = 32;
const MAX_THREADS: usize = 8;

/// `None` where no thread can start, as under a memory cap.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new()
        .num_threads(cores.min(MAX_THREADS))
        .build()
        .ok()
});

pub fn map<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if inputs.len() >= MIN_INPUTS
        && let Some(pool) = &*POOL
    {
        return pool.install(|| inputs.par_iter().map(&work).collect());
    }
    inputs.iter().map(work).collect()
}

/// Locks a cache that threads share. A cache stays usable after another thread has panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
