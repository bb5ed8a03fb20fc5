//! Peak memory, as the system saw it.

/// The most memory that this process has had resident, where Linux says.
pub fn resident() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<u64>().ok());
    kib.map_or("unknown".into(), |kib| format!("{} MiB", kib.div_ceil(1024)))
}
