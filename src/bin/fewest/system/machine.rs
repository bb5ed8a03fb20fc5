//! How much the system lets this process have.

use std::path::Path;

/// For a system that does not say how much is free.
const ASSUMED_SPARE_BYTES: u64 = 2 << 30;
/// The address space that a thread may take up: its stack, and an arena of the allocator.
const THREAD_BYTES: u64 = 80 << 20;

/// What searches may use. The rest is left to the puzzle itself, the allocator and other programs.
pub fn spare_memory() -> u64 {
    let root = Path::new("/");
    let limits = free_memory(root).into_iter().chain(cgroup_room(root));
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
    // What macOS calls available includes the pages in use.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    Some(unused.min(system.available_memory())).filter(|&bytes| bytes > 0)
}

/// The least memory that is left in this process's control group and in those above it.
///
/// `sysinfo` reads only the topmost group, and no `memory.high`.
fn cgroup_room(root: &Path) -> Option<u64> {
    let read = |file| std::fs::read_to_string(root.join(file)).unwrap_or_default();
    let (groups, mounts) = (read("proc/self/cgroup"), read("proc/self/mountinfo"));
    let has_memory = |list: &str| list.split(',').any(|name| name == "memory");
    let room = |mount: &str| {
        let fields = Vec::from_iter(mount.split(' '));
        let [_, _, _, top, folder, .., kind, _, options] = fields[..] else { return None };
        let is_this_hierarchy = |controllers: &str| match kind {
            "cgroup2" => controllers.is_empty(),
            _ => kind == "cgroup" && has_memory(options) && has_memory(controllers),
        };
        let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, group) = groups.find(|(controllers, _)| is_this_hierarchy(controllers))?;
        let group = Path::new(group).strip_prefix(top).unwrap_or(Path::new(""));
        let folder = root.join(folder.trim_start_matches('/'));
        group.ancestors().filter_map(|group| room_in(&folder.join(group))).min()
    };
    mounts.lines().filter_map(room).min()
}

/// A group's limit, less what it holds but for cached files, which the system can drop.
fn room_in(group: &Path) -> Option<u64> {
    let least =
        |files: &[&str]| files.iter().filter_map(|f| number_after("", &group.join(f))).min();
    let limit = least(&["memory.max", "memory.high", "memory.limit_in_bytes"])?;
    let used = least(&["memory.current", "memory.usage_in_bytes"]).unwrap_or(0);
    let stat = |name: String| number_after(&name, &group.join("memory.stat"));
    let cached = ["active_file ", "inactive_file "]
        .map(|name| stat(format!("total_{name}")).or_else(|| stat(name.into())).unwrap_or(0));
    Some(limit.saturating_sub(used.saturating_sub(cached.iter().sum())))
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
        let room = |more: &[_]| {
            let files = [
                ("proc/self/cgroup", "0::/user/job/step\n"),
                ("proc/self/mountinfo", "4 3 0:9 / /cg rw shared:4 - cgroup2 cgroup2 rw\n"),
                ("cg/user/job/step/memory.max", "max\n"),
                ("cg/user/job/memory.max", "5000\n"),
                ("cg/user/memory.max", "9000\n"),
                ("cg/other/memory.max", "10\n"),
            ];
            cgroup_room(system(&[&files[..], more].concat()).path())
        };
        assert_eq!(room(&[]), Some(5000));
        assert_eq!(room(&[("cg/user/job/step/memory.high", "4000\n")]), Some(4000));
        let used = ("cg/user/memory.current", "8000\n");
        assert_eq!(room(&[used]), Some(1000));
        let cached = ("cg/user/memory.stat", "anon 7700\ninactive_file 200\nactive_file 100\n");
        assert_eq!(room(&[used, cached]), Some(1300));
    }

    #[test]
    fn an_old_memory_controller_may_be_mounted_with_others() {
        // A container sees its own group at the top, under a path that only the host has.
        let mount = "4 3 0:9 /docker/1f /cg/cpu,memory rw - cgroup cgroup rw,cpu,memory\n";
        let container = system(&[
            ("proc/self/cgroup", "5:pids:/a\n4:cpu,memory:/docker/1f/job\n0::/\n"),
            ("proc/self/mountinfo", mount),
            ("cg/cpu,memory/memory.limit_in_bytes", "9000\n"),
            ("cg/cpu,memory/job/memory.limit_in_bytes", "7000\n"),
            ("cg/cpu,memory/job/memory.usage_in_bytes", "3000\n"),
            ("cg/cpu,memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n"),
        ]);
        assert_eq!(cgroup_room(container.path()), Some(4500));
    }

    #[test]
    fn free_memory_is_read_if_it_is_stated() {
        let stated = system(&[("proc/meminfo", "MemFree: 1 kB\nMemAvailable:    3 kB\n")]);
        assert_eq!(free_memory(stated.path()), Some(3072));
        let bare = system(&[]);
        assert_eq!((free_memory(bare.path()), cgroup_room(bare.path())), (None, None));
    }
}
