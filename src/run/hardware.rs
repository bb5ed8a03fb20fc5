//! Hints that make memory faster and change nothing else. All of the crate's `unsafe` is here.
//!
//! Both do nothing on platforms that lack them. `docs/performance.md` has what they gain.

/// Starts to load an item into the cache, so that several misses can overlap. `place` may be out of
/// range.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], place: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes memory,
    // whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, place);
}

/// Asks for huge pages behind a large array, which makes random access to it cheaper.
#[inline]
pub(crate) fn prefer_huge_pages<T>(array: &Vec<T>) {
    const WORTHWHILE_BYTES: usize = 4 << 20;
    let bytes = array.capacity() * size_of::<T>();
    if bytes >= WORTHWHILE_BYTES {
        #[cfg(target_os = "linux")]
        {
            // Covering the first page too keeps the mapping in one piece, so that the allocator
            // can still grow it without a copy.
            // SAFETY: `sysconf` only reads a setting.
            let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.max(1) as usize;
            let offset = array.as_ptr().addr() % page;
            let first_page = array.as_ptr().cast::<u8>().wrapping_sub(offset).cast_mut();
            // SAFETY: this advice changes neither the contents nor the permissions of any page,
            // and each page in the range holds part of `array`. A refusal is harmless.
            unsafe { libc::madvise(first_page.cast(), offset + bytes, libc::MADV_HUGEPAGE) };
        }
    }
}
