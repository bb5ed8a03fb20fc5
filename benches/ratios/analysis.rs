//! The k shortest paths, and what an experiment adds to its searches.

use fewest::{Search, weighted};

use crate::harness::{Options, Timed, timed};

/// The 100 cheapest paths across a 100×100 grid whose cells cost up to a million to enter. Where
/// paths tie, `yen` skips some, and the answers would differ.
pub fn hundred_paths<const OURS: bool>(options: &Options) -> Timed {
    let (side, mut random) = (options.scaled(100).max(6) as usize, fastrand::Rng::with_seed(1));
    let prices = Vec::from_iter((0..side * side).map(|_| random.u32(1..1_000_000)));
    let steps = |&(x, y): &(usize, usize)| {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let inside = around.into_iter().filter(move |&(x, y)| x < side && y < side);
        inside.map(|(x, y)| ((x, y), prices[y * side + x]))
    };
    let is_goal = |&at: &(usize, usize)| at == (side - 1, side - 1);
    timed(|| {
        if OURS {
            let grid = weighted((0, 0), steps, is_goal);
            Search::new(&grid).solutions().take(100).map(|path| path.cost()).sum()
        } else {
            let paths = pathfinding::prelude::yen(&(0, 0), steps, is_goal, 100);
            paths.iter().map(|path| u64::from(path.1)).sum()
        }
    })
}

/// 10,000 jump lines of seven numbers, each solved by BFS.
#[cfg(feature = "experiment")]
pub fn tiny_instances<const IN_AN_EXPERIMENT: bool>(options: &Options) -> Timed {
    use fewest::Bfs;
    use fewest::analysis::experiment::Experiment;
    use fewest::puzzles::jump::JumpLine;

    let mut random = fastrand::Rng::with_seed(1);
    let line = |_| JumpLine::new([(); 7].map(|()| random.u64(1..4)));
    let lines = Vec::from_iter((0..options.scaled(10_000)).map(line));
    timed(|| {
        if IN_AN_EXPERIMENT {
            let results = Experiment::on_puzzles(&lines).strategy(Bfs).run();
            results.runs().iter().map(|run| run.stats.generated).sum()
        } else {
            lines.iter().map(|line| Search::new(line).run(Bfs).stats().generated).sum()
        }
    })
}
