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
    mut watch: impl FnMut() -> Result<(), E>,
    job: impl Fn(T, GoOn) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let helpers = threads.min(items.size_hint().1.unwrap_or(threads)).saturating_sub(1);
    let (items, first_error) = (Mutex::new(items), Mutex::new(None));
    let succeeds = |result: Result<(), E>| {
        result.map_err(|error| _ = lock(&first_error).get_or_insert(error)).is_ok()
    };
    let take_items = |go_on: GoOn| {
        let next = || lock(&items).next();
        while let Some(item) = next().filter(|_| go_on()) {
            if !succeeds(job(item, go_on)) {
                return false;
            }
        }
        true
    };
    run(helpers, &mut || succeeds(watch()), &take_items);
    lock(&first_error).take().map_or(Ok(()), Err)
}

/// Does `work` on this thread and on `helpers` more. Once it or `watch` returns `false`, the others
/// are no longer wanted. It is compiled once in a program that has threads, and in no other.
#[inline]
fn run(helpers: usize, watch: &mut dyn FnMut() -> bool, work: &(dyn Fn(GoOn) -> bool + Sync)) {
    let (watch, halted, finished) =
        (RefCell::new(watch), AtomicBool::new(false), AtomicUsize::new(0));
    let halt_unless = |has_succeeded: bool| {
        if !has_succeeded {
            halted.store(true, SeqCst);
        }
        has_succeeded
    };
    let is_wanted = || !halted.load(SeqCst);
    let is_still_wanted = || is_wanted() && halt_unless(watch.borrow_mut()());
    let halting_on_panic = |work: &dyn Fn()| {
        panic::catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| halted.store(true, SeqCst))
    };
    if helpers == 0 {
        work(&is_still_wanted);
        return;
    }

    let caller = thread::current();
    let help = || {
        let ending = halting_on_panic(&|| _ = halt_unless(work(&is_wanted)));
        finished.fetch_add(1, SeqCst);
        caller.unpark();
        ending
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
        // A thread that the system refuses leaves its share to the others.
        let helpers: Vec<_> = (0..helpers).map_while(spawn).collect();
        let own = halting_on_panic(&|| {
            halt_unless(work(&is_still_wanted));
            while finished.load(SeqCst) < helpers.len() && is_still_wanted() {
                thread::park_timeout(WATCH_INTERVAL);
            }
        });
        let endings = helpers.into_iter().map(|helper| helper.join().and_then(|ending| ending));
        endings.fold(own, Result::and)
    })
    .unwrap_or_else(|cause| panic::resume_unwind(cause));
}
