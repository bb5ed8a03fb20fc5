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

/// As [`prefetch`], but only into the second-level cache, which can wait for more misses at once.
#[inline(always)]
pub(crate) fn prefetch_far<T>(items: &[T], place: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as in `prefetch`.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().wrapping_add(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, place);
}

/// Proof that the processor has AVX2 and BMI2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WideVectors(());

impl WideVectors {
    #[inline]
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        let is_there = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
        #[cfg(not(target_arch = "x86_64"))]
        let is_there = false;
        is_there.then_some(Self(()))
    }
}

/// Does `work`. What is inlined into it is compiled a second time, for [`WideVectors`].
#[inline(always)]
pub(crate) fn with_wide_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if WideVectors::detect().is_some() {
        #[target_feature(enable = "avx2,bmi2")]
        fn widely<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has both features.
        return unsafe { widely(work) };
    }
    work()
}

/// `bytes[from[i]]` for each `i`. It is right for `N` up to 128, and each `from[i]` below that.
#[inline(always)]
pub(crate) fn shuffle<const N: usize>(
    bytes: &[u8; N],
    from: &[u8; N],
    vectors: Option<WideVectors>,
) -> [u8; N] {
    #[cold]
    fn bytewise<const N: usize>(bytes: [u8; N], from: &[u8; N]) -> [u8; N] {
        std::array::from_fn(|place| bytes[usize::from(from[place]) % N])
    }
    match vectors {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `WideVectors` exists only where the processor has AVX2.
        Some(_) => unsafe { shuffle_lanes(bytes, from) },
        _ => bytewise(*bytes, from),
    }
}

/// One instruction picks from only 16 bytes, and gives 0 for a negative index. So each lane of 16
/// adds its difference from the lane before, for the indices that reach that far.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn shuffle_lanes<const N: usize>(bytes: &[u8; N], from: &[u8; N]) -> [u8; N] {
    use std::arch::x86_64::*;
    // These copies are of arrays: one of slices may be left as a call, which doubles the time.
    let padded = |bytes: &[u8; N]| {
        let mut padded = [0; 128];
        *padded.first_chunk_mut().expect("N is at most 128") = *bytes;
        padded
    };
    let lanes: [__m128i; 8] = bytemuck::cast(padded(bytes));
    let mut vectors: [__m256i; 4] = bytemuck::cast(padded(from));
    for vector in &mut vectors[..N.div_ceil(32)] {
        let (mut indices, mut picked, mut last) =
            (*vector, _mm256_setzero_si256(), _mm256_setzero_si256());
        for &lane in &lanes[..N.div_ceil(16)] {
            let lane = _mm256_broadcastsi128_si256(lane);
            picked = _mm256_xor_si256(
                picked,
                _mm256_shuffle_epi8(_mm256_xor_si256(lane, last), indices),
            );
            (indices, last) = (_mm256_sub_epi8(indices, _mm256_set1_epi8(16)), lane);
        }
        *vector = picked;
    }
    *bytemuck::bytes_of(&vectors).first_chunk().expect("N is at most 128")
}

/// Asks for huge pages behind a large array, which makes random access to it cheaper.
#[inline]
pub(crate) fn prefer_huge_pages<T>(array: &Vec<T>) {
    const WORTHWHILE_BYTES: usize = 4 << 20;
    fn advise(start: *const u8, bytes: usize) {
        #[cfg(target_os = "linux")]
        {
            // Covering the first page too keeps the mapping in one piece, so that the allocator
            // can still grow it without a copy.
            // SAFETY: `sysconf` only reads a setting.
            let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.max(1) as usize;
            let offset = start.addr() % page;
            let first_page = start.wrapping_sub(offset).cast_mut();
            // SAFETY: this advice changes neither the contents nor the permissions of any page,
            // and each page in the range holds part of `array`. A refusal is harmless.
            unsafe { libc::madvise(first_page.cast(), offset + bytes, libc::MADV_HUGEPAGE) };
        }
        #[cfg(not(target_os = "linux"))]
        let _ = (start, bytes);
    }
    let bytes = array.capacity() * size_of::<T>();
    if bytes >= WORTHWHILE_BYTES {
        advise(array.as_ptr().cast(), bytes);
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
            let top = lowest.addr() + size;
            #[cfg(target_env = "musl")]
            let size = size.max(main_stack_limit().unwrap_or(0));
            return Some(top.saturating_sub(size)..top);
        }
    }
    None
}

/// How far the stack may grow, if this is the main thread. Of that one, musl reports only the part
/// that has been used so far.
#[cfg(all(target_os = "linux", target_env = "musl", not(miri)))]
fn main_stack_limit() -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: two of the calls only give an id, and the third writes to a local of the right type.
    let is_known = unsafe {
        libc::gettid() == libc::getpid() && libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0
    };
    // The arguments and the environment lie above it, and may take a quarter of the limit.
    is_known.then(|| limit.rlim_cur.min(1 << 30) as usize / 4 * 3)
}
