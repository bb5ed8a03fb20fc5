//! Vector operations that ask the budget first, and fail instead of aborting.

use super::Id;
use crate::model::StopReason;
use crate::run::Monitor;
use crate::run::hardware::prefer_huge_pages;

/// An array begins at about this size, which a tiny search never outgrows.
const FIRST_BYTES: usize = 768;
/// Up to this much is allocated the plain way, which is quicker; a tiny search does little else.
const TINY_BYTES: usize = 1024;

#[inline]
pub(crate) fn push<T>(vec: &mut Vec<T>, item: T, monitor: &mut Monitor) -> Result<(), StopReason> {
    make_room(vec, monitor)?;
    vec.push(item);
    Ok(())
}

/// Sets the item for `id`, which may be the next after the last.
#[inline(always)]
pub(crate) fn put<T>(
    vec: &mut Vec<T>,
    id: Id,
    item: T,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    match vec.get_mut(id as usize) {
        Some(slot) => *slot = item,
        None => push(vec, item, monitor)?,
    }
    Ok(())
}

/// Ensures that one more push will not allocate.
#[inline]
pub(crate) fn make_room<T>(vec: &mut Vec<T>, monitor: &mut Monitor) -> Result<(), StopReason> {
    if vec.len() == vec.capacity() { grow(vec, monitor) } else { Ok(()) }
}

/// Ensures that `count` more pushes will not allocate.
#[inline]
pub(crate) fn make_room_for<T>(
    count: usize,
    vec: &mut Vec<T>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    while vec.capacity() - vec.len() < count {
        grow(vec, monitor)?;
    }
    Ok(())
}

/// Doubles the capacity, or adds what the budget still allows. The old array counts until the
/// new one exists, because the allocator may have to copy it.
// This is compiled for every type of item, so its arithmetic is in a function that is not.
#[cold]
#[inline(never)]
fn grow<T>(vec: &mut Vec<T>, monitor: &mut Monitor) -> Result<(), StopReason> {
    let (old, item) = (vec.capacity(), size_of::<T>().max(1));
    let new = reserve_growth(old, (FIRST_BYTES / item).max(2), item, monitor)?;
    if old == 0 && new * item <= TINY_BYTES {
        *vec = Vec::with_capacity(new);
        return Ok(());
    }
    if vec.try_reserve_exact(new - vec.len()).is_err() {
        return Err(refused(new * item, monitor));
    }
    monitor.release(old * item);
    // The last huge page of a growing array is mostly empty, which only a large one can afford.
    if new * item >= 32 << 20 {
        prefer_huge_pages(vec);
    }
    Ok(())
}

/// Chooses the capacity that follows `old`, or the `first`, for items of `item` bytes, and reserves
/// it.
fn reserve_growth(
    old: usize,
    first: usize,
    item: usize,
    monitor: &mut Monitor,
) -> Result<usize, StopReason> {
    let (left, mut new) = (monitor.memory_left(), old.saturating_mul(2).max(first));
    // Dividing is slow enough to show in a tiny search, so it waits until memory is short.
    if new.saturating_mul(item) > left / 32 {
        let first = first.min(left / 32 / item).max(2);
        new = old.saturating_mul(2).max(first).min(left / item);
    }
    // Growing by less than this would take quadratic time.
    if new <= old + old / 16 {
        return Err(StopReason::Memory);
    }
    monitor.reserve(new * item).map(|()| new)
}

/// Gives back what was reserved for an array that the system has refused.
#[cold]
fn refused(bytes: usize, monitor: &mut Monitor) -> StopReason {
    monitor.release(bytes);
    StopReason::Memory
}

/// An empty vector with room for exactly `capacity` items.
#[inline]
pub(crate) fn with_capacity<T>(
    capacity: usize,
    monitor: &mut Monitor,
) -> Result<Vec<T>, StopReason> {
    let bytes = capacity.checked_mul(size_of::<T>()).ok_or(StopReason::Memory)?;
    monitor.reserve(bytes)?;
    if bytes <= TINY_BYTES {
        return Ok(Vec::with_capacity(capacity));
    }
    let mut vec = Vec::new();
    if vec.try_reserve_exact(capacity).is_err() {
        return Err(refused(bytes, monitor));
    }
    prefer_huge_pages(&vec);
    Ok(vec)
}

/// `len` items, each made by `item`.
pub(crate) fn filled<T>(
    len: usize,
    item: impl Fn() -> T,
    monitor: &mut Monitor,
) -> Result<Vec<T>, StopReason> {
    let mut vec = with_capacity(len, monitor)?;
    while vec.len() < len {
        vec.resize_with(len.min(vec.len() + (1 << 20)), &item);
        monitor.poll()?;
    }
    Ok(vec)
}

/// `len` zeros, which cost no time until they are touched.
#[inline]
pub(crate) fn zeroed<T: bytemuck::Zeroable>(
    len: usize,
    monitor: &mut Monitor,
) -> Result<Vec<T>, StopReason> {
    let bytes = len.checked_mul(size_of::<T>()).ok_or(StopReason::Memory)?;
    if bytes <= TINY_BYTES {
        let mut vec = with_capacity(len, monitor)?;
        vec.resize_with(len, T::zeroed);
        return Ok(vec);
    }
    monitor.reserve(bytes)?;
    let vec = bytemuck::try_zeroed_vec(len).map_err(|()| refused(bytes, monitor))?;
    prefer_huge_pages(&vec);
    Ok(vec)
}

#[inline]
pub(crate) fn free<T>(vec: Vec<T>, monitor: &mut Monitor) {
    monitor.release(vec.capacity() * size_of::<T>());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_that_is_not_full_grows_by_what_is_counted() {
        let (monitor, mut vec) = (&mut Monitor::unlimited(), Vec::<u8>::new());
        make_room_for(10_000, &mut vec, monitor).unwrap();
        assert!(vec.capacity() >= 10_000);
        assert_eq!(usize::MAX - monitor.memory_left(), vec.capacity());
    }

    #[test]
    fn a_refused_allocation_is_an_error_and_counts_for_nothing() {
        let monitor = &mut Monitor::unlimited();
        let huge = isize::MAX as usize;
        assert_eq!(zeroed::<u8>(huge, monitor), Err(StopReason::Memory));
        assert_eq!(with_capacity::<u8>(huge, monitor), Err(StopReason::Memory));
        assert_eq!(with_capacity::<u64>(huge, monitor), Err(StopReason::Memory));
        assert_eq!(monitor.memory_left(), usize::MAX);
    }
}
