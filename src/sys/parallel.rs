//! Work on many tasks at once, with the results in order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn map<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Fewer inputs than this are done before a thread has started.
    const PER_THREAD: usize = 16;
    if inputs.len() < 2 * PER_THREAD {
        return inputs.iter().map(work).collect();
    }
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8)
        .min(inputs.len() / PER_THREAD);
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < inputs.len());
        std::iter::from_fn(claim)
            .map(|index| (index, work(&inputs[index])))
            .collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        // A thread that cannot start, as under a memory cap, leaves its share to the others.
        let helpers: Vec<_> = (1..threads)
            .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, take_turns).ok())
            .collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// A panic in one worker ends the run anyway, so a poisoned lock needs no care.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
