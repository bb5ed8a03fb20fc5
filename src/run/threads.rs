//! The one way that the crate runs threads. It needs only `std`, so the command shares this file.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// How often the calling thread looks up while it waits for the others.
const WATCH_INTERVAL: Duration = Duration::from_millis(1);

/// Says whether the work is still wanted. A long job asks now and then.
pub(crate) type GoOn<'a> = &'a dyn Fn() -> bool;

/// How many threads a setting asks for: 0 means one for each core.
pub(crate) fn count(setting: usize) -> usize {
    match setting {
        0 => thread::available_parallelism().map_or(1, usize::from),
        count => count,
    }
}

/// A lock that a panic has poisoned is still taken: that panic is on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `job` for each of `items`, handing them out in order to `threads` threads.
///
/// The calling thread is one of them, so threads that the system refuses cost only time. It alone
/// calls `watch`. The first error from either ends the work. So does a panic, which goes on to the
/// caller.
pub(crate) fn for_each<T, E: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    watch: impl FnMut() -> Result<(), E>,
    job: impl Fn(T, GoOn) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let helpers = threads.min(items.size_hint().1.unwrap_or(threads)).saturating_sub(1);
    let (items, watch, first_error) = (Mutex::new(items), RefCell::new(watch), Mutex::new(None));
    let (halted, finished) = (AtomicBool::new(false), AtomicUsize::new(0));
    let halt = |error| {
        lock(&first_error).get_or_insert(error);
        halted.store(true, SeqCst);
    };
    let is_wanted = || !halted.load(SeqCst);
    let is_still_wanted = || is_wanted() && watch.borrow_mut()().map_err(halt).is_ok();
    let halting_on_panic = |work: &dyn Fn()| {
        panic::catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| halted.store(true, SeqCst))
    };
    let take_items = |go_on: GoOn| {
        let next = || lock(&items).next();
        while let Some(item) = next().filter(|_| go_on()) {
            job(item, go_on).unwrap_or_else(halt);
        }
    };
    if helpers == 0 {
        take_items(&is_still_wanted);
        return lock(&first_error).take().map_or(Ok(()), Err);
    }

    let caller = thread::current();
    let help = || {
        let ending = halting_on_panic(&|| take_items(&is_wanted));
        finished.fetch_add(1, SeqCst);
        caller.unpark();
        ending
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
        let helpers: Vec<_> = (0..helpers).map_while(spawn).collect();
        let own = halting_on_panic(&|| {
            take_items(&is_still_wanted);
            while finished.load(SeqCst) < helpers.len() && is_still_wanted() {
                thread::park_timeout(WATCH_INTERVAL);
            }
        });
        let endings = helpers.into_iter().map(|helper| helper.join().and_then(|ending| ending));
        endings.fold(own, Result::and)
    })
    .unwrap_or_else(|cause| panic::resume_unwind(cause));
    lock(&first_error).take().map_or(Ok(()), Err)
}
