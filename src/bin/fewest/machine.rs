//! How much the system lets this process have.

use std::path::Path;

/// For a system that does not say how much is free.
const ASSUMED_SPARE_BYTES: u64 = 2 << 30;
/// The address space that a thread may take up: its stack, and an arena of the allocator.
const THREAD_BYTES: u64 = 80 << 20;

/// What searches may use. The rest is left to the puzzle itself, the allocator and other programs.
pub fn spare_memory() -> u64 {
    let root = Path::new("/");
    let limits = free_memory(root).into_iter().chain(cgroup_limit(root));
    // A group with no limit of its own may state a huge one, which alone says nothing.
    limits.filter(|&bytes| bytes < 1 << 60).min().map_or(ASSUMED_SPARE_BYTES, |bytes| bytes / 4 * 3)
}

/// More threads than this would leave no address space for their work, under `ulimit -v`.
pub fn max_threads() -> usize {
    let limit = number_after("Max address space", Path::new("/proc/self/limits"));
    limit.and_then(|bytes| (bytes / THREAD_BYTES).max(1).try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn free_memory(root: &Path) -> Option<u64> {
    number_after("MemAvailable:", &root.join("proc/meminfo"))?.checked_mul(1024)
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn free_memory(_: &Path) -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The lowest memory limit of this process's control group and of those above it.
fn cgroup_limit(root: &Path) -> Option<u64> {
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let files =
            Path::new(group).ancestors().map(|group| root.join(mount).join(group).join(file));
        files.filter_map(|file| number_after("", &file)).min()
    };
    groups.lines().filter_map(limit).min()
}

/// The number on the first line of `file` that starts with `label`.
fn number_after(label: &str, file: &Path) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn system(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = root.path().join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, text).unwrap();
        }
        root
    }

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let unified = system(&[
            ("proc/self/cgroup", "0::/user/job/step\n"),
            ("sys/fs/cgroup/user/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/user/job/memory.max", "5000\n"),
            ("sys/fs/cgroup/user/memory.max", "9000\n"),
            ("sys/fs/cgroup/other/memory.max", "10\n"),
        ]);
        assert_eq!(cgroup_limit(unified.path()), Some(5000));
        // A container sees its own group at the top, under a path that only the host has.
        let legacy = system(&[
            ("proc/self/cgroup", "5:cpu,cpuacct:/a\n4:memory:/docker/1f\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
        ]);
        assert_eq!(cgroup_limit(legacy.path()), Some(7000));
    }

    #[test]
    fn free_memory_is_read_if_it_is_stated() {
        let stated = system(&[("proc/meminfo", "MemFree: 1 kB\nMemAvailable:    3 kB\n")]);
        assert_eq!(free_memory(stated.path()), Some(3072));
        let bare = system(&[]);
        assert_eq!((free_memory(bare.path()), cgroup_limit(bare.path())), (None, None));
    }
}
