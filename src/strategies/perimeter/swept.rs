//! Perimeter search with unit costs: each pass is one sweep, from the stored layers around the
//! starts to the table around the goals.

use crate::heuristics::perimeter::{GoalDistances, RunSweep, StoredLayers, memory_for};
use crate::model::{Event, Puzzle};
use crate::run::{Monitor, Outcome, Searched};

pub(super) fn search<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    table: &mut GoalDistances<P::State>,
    run_sweep: RunSweep<P>,
    monitor: &mut Monitor,
) -> Searched<P> {
    let mut layers = StoredLayers::around(puzzle, starts.iter().cloned(), monitor)?;
    layers.is_traced = true;
    // The states that the next pass is expected to generate.
    let (mut threshold, mut work) = (0, 1.0_f64);
    let earlier = table.searched;
    loop {
        let bounds = starts.iter().filter_map(|start| table.bound(puzzle, start, u64::MAX));
        let Some(bound) = bounds.min() else { return Ok(Outcome::Unsolvable) };
        threshold = bound.max(threshold);
        monitor.prove(threshold);
        if threshold > monitor.cost_limit() {
            return Ok(Outcome::NoneWithinBound);
        }
        monitor.begin_pass(threshold)?;
        puzzle.trace(Event::Pass { threshold });

        // A layer more at either end takes a move off every path of the sweep.
        while table.radius() + layers.radius < threshold
            && table.is_worth_growing(work)
            && table.grow(puzzle, run_sweep, monitor)?
        {
            work /= table.growth();
        }
        let (before, so_far) = (monitor.generated(), table.searched - earlier);
        while table.radius() + layers.radius < threshold
            && layers.grow_for(puzzle, work.max(so_far), memory_for(monitor), monitor)?
        {}

        let swept = run_sweep(
            &table.sweep(puzzle, &layers, threshold - layers.radius, work, monitor),
            monitor,
        )?;
        let spent = (monitor.generated() - before) as f64;
        table.searched += spent;
        match swept.path {
            Some(path) => return table.complete(puzzle, path, monitor).map(Outcome::Solved),
            // No path is that long, so there are no longer ones either.
            None if swept.ends == 0 => return Ok(Outcome::Unsolvable),
            None => {
                (threshold, work) = (threshold + 1, spent.max(swept.ends as f64) * table.growth())
            }
        }
    }
}
