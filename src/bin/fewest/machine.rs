//! How much memory, and how many threads, the system lets searches have.

use sysinfo::System;

/// For a system that does not say how much is free.
const ASSUMED_FREE_BYTES: u64 = 2 << 30;
/// The address space that a thread may take up: its stack, and an arena of the allocator.
const THREAD_BYTES: usize = 80 << 20;

pub struct Resources {
    pub memory: usize,
    pub threads: usize,
}

/// Three quarters of the free memory. The rest is left to the puzzle itself, the allocator and
/// other programs.
pub fn spare_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        return ASSUMED_FREE_BYTES;
    }
    // What macOS calls available includes the pages in use.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    // A container counts cached files as used, though the system drops them on demand. So it has
    // at least what its processes do not hold.
    let in_container = system
        .cgroup_limits()
        .map(|group| group.free_memory.max(group.total_memory.saturating_sub(group.rss)));
    unused.min(system.available_memory()).min(in_container.unwrap_or(u64::MAX)) / 4 * 3
}

/// As much of what is `wanted` as the system grants, which is less under a limit such as
/// `ulimit -v`. A budget that is known to be there stops a search before an allocation can fail.
pub fn granted(wanted: Resources) -> Resources {
    // Windows has no such limit, and would take a reservation out of what other programs can have.
    if cfg!(windows) {
        return wanted;
    }
    // The threads may take half of the room, and a quarter of the rest is for what no budget
    // counts.
    let helpers = wanted.threads - 1;
    let for_helpers = helpers.saturating_mul(THREAD_BYTES);
    let room = reservable(
        wanted.memory.div_ceil(3).saturating_mul(4).max(for_helpers).saturating_add(for_helpers),
    );
    let helpers = helpers.min(room / 2 / THREAD_BYTES);
    let memory = wanted.memory.min((room - helpers * THREAD_BYTES) / 4 * 3);
    Resources { memory, threads: helpers + 1 }
}

/// How many of `bytes` can be reserved at once. None is touched, so this takes no real memory.
pub fn reservable(bytes: usize) -> usize {
    const SMALLEST_BLOCK: usize = 1 << 18;
    /// A system with no limit grants blocks almost without end.
    const MOST_BLOCKS: usize = 64;
    let (mut blocks, mut size, mut total) = (Vec::new(), bytes, 0);
    while total < bytes && blocks.len() < MOST_BLOCKS {
        let mut block = Vec::<u8>::new();
        if block.try_reserve_exact(size).is_ok() {
            blocks.push(block);
            total += size;
        } else if size > SMALLEST_BLOCK {
            size /= 2;
        } else {
            break;
        }
    }
    // The compiler may otherwise remove allocations that are never used.
    std::hint::black_box(blocks);
    total
}
