//! What safe Rust cannot ask of the machine. All of the crate's `unsafe` is here.
//!
//! Each function falls back on platforms that lack it. `docs/performance.md` has what they gain.

use std::ops::Range;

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

/// Where the stack has grown down to. A local's address would not do where a sanitizer moves locals
/// to the heap.
#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    let pointer;
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
    // SAFETY: it only copies one register to another.
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    #[cfg(all(target_arch = "aarch64", target_pointer_width = "64", not(miri)))]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    #[cfg(not(all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        target_pointer_width = "64",
        not(miri)
    )))]
    {
        let local = std::mem::MaybeUninit::<u8>::uninit();
        pointer = local.as_ptr().addr();
    }
    pointer
}

/// The addresses that this thread's stack may take, where the system says.
pub(crate) fn stack_range() -> Option<Range<usize>> {
    #[cfg(all(target_os = "linux", not(miri)))]
    // SAFETY: the attributes are read and destroyed only once `pthread_getattr_np` has filled them
    // in, and the other two pointers are to locals of the right types.
    unsafe {
        let mut attributes = std::mem::MaybeUninit::uninit();
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            let (mut lowest, mut size) = (std::ptr::null_mut(), 0);
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
            return Some(lowest.addr()..lowest.addr() + size);
        }
    }
    None
}
