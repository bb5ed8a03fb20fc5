//! Roughly what tables cost. The rates are those of a slow core, and only steer choices and notes.

use std::time::Duration;

use bytesize::ByteSize;
use fewest::Puzzle;
use fewest::patterns::Pattern;
use fewest::puzzles::tiles::Group;

const BUILDING_SECONDS_PER_BYTE: f64 = 200e-9;

/// The size of the tables, in memory and on disk.
pub fn bytes(groups: &[Group]) -> usize {
    groups.iter().filter_map(|group| group.key(&group.start())).map(|key| key.count).sum()
}

/// How many states building the table visits.
pub fn states(group: &Group) -> usize {
    group.dense_index(&group.start()).map_or(0, |index| index.count)
}

/// A generous guess at the memory that working out the moves of `group` takes, on so many `cells`.
pub fn moves_bytes(group: &Group, cells: usize) -> usize {
    const BYTES_PER_SET: usize = 768;
    // The table has an entry for each way to place the tiles, and there are moves for each set of cells.
    let (mut placements, mut sets, mut tiles) = (bytes(std::slice::from_ref(group)), 1, 0);
    while placements > 1 {
        placements /= cells - tiles;
        sets = sets * (cells - tiles) / (tiles + 1);
        tiles += 1;
    }
    sets * BYTES_PER_SET
}

pub fn building(groups: &[Group], threads: usize) -> Duration {
    let cores = threads.min(crate::threads::count(0));
    Duration::from_secs_f64(bytes(groups) as f64 * BUILDING_SECONDS_PER_BYTE / cores as f64)
}

/// What building the tables takes, in words. `held` is the size of those that are loaded already.
pub fn describe(groups: &[Group], held: usize, threads: usize) -> String {
    let seconds = building(groups, threads).as_secs().max(1).next_multiple_of(10);
    let disk = bytes(groups) as u64;
    let working = groups.iter().map(states).max().unwrap_or(0) as u64 * 3 / 8;
    let (memory, disk) = (ByteSize(held as u64 + disk + working), ByteSize(disk));
    format!("about {seconds} seconds, {memory} of memory and {disk} of disk")
}
