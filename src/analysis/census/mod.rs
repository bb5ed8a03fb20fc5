//! Counting the states at each distance.

mod expansion;
mod sweep;

use self::expansion::ExpandLayer;
use self::sweep::Sweep;
use crate::engine::audit::{Auditor, Sample, Side, WayBack};
use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::model::{Cause, Layering, Puzzle, StopReason};
use crate::run::{Monitor, Search, Stats, Stopped};
use crate::storage::{Id, metered};

/// A layer that has one in so many of all the indexes is worth a sweep: the next two would take
/// about as much memory as its bits.
const SWEPT_SHARE: usize = 2048;

/// How many states lie at each number of moves from the start. See [`Search::census`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Census {
    layers: Vec<u64>,
    is_complete: bool,
    stopped: Option<Stopped>,
    stats: Stats,
}

impl Census {
    /// The number of states at 0, 1, 2, … moves. Each is exact, even if the census stopped early.
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }

    /// The sum of the layers.
    pub fn state_count(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// Whether the layers are known to hold every reachable state.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Why the census gave up, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        Some(self.stopped?.reason)
    }

    /// What the puzzle was caught at, if it was stopped as [faulty](StopReason::FaultyPuzzle).
    pub fn cause(&self) -> Option<Cause> {
        self.stopped?.cause
    }

    /// The work that it took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

impl<P: Puzzle> Search<'_, '_, P> {
    /// Counts the states at each number of moves from the start.
    ///
    /// It goes on through goals, and ignores costs and the lower bound, so
    /// [`max_cost`](Self::max_cost) here limits the moves. With symmetry it counts classes. If the
    /// puzzle has a [`layering`](Puzzle::layering), only the last two or three layers are kept,
    /// and one that proves false stops it as [`FaultyPuzzle`](StopReason::FaultyPuzzle). If it
    /// can [`unrank`](Puzzle::unrank), no states are kept once the layers are wide, but three bits for
    /// each index, provided that those fit the budget.
    ///
    /// ```
    /// use fewest::Search;
    ///
    /// let clock = fewest::from_fn(0, |&n| [((), (n + 1) % 6), ((), (n + 5) % 6)], |_| false);
    /// assert_eq!(Search::new(&clock).census().layers(), [1, 2, 2, 1]);
    /// ```
    pub fn census(&self) -> Census {
        self.census_by(
            &mut |search, monitor| search.advance(self.puzzle, monitor).map(drop),
            &|layer, parts, monitor| layer.alone(parts, monitor),
        )
    }

    /// As [`census`](Self::census), on `threads` threads; 0 means one for each core. The counts are
    /// the same for any number. It needs the feature `parallel`.
    #[cfg(feature = "parallel")]
    pub fn parallel_census(&self, threads: usize) -> Census
    where
        P: Puzzle<State: Send + Sync> + Sync,
    {
        let threads = crate::run::threads::count(threads);
        let mut helping = threads;
        self.census_by(
            &mut |search, monitor| search.advance_on(&mut helping, self.puzzle, monitor).map(drop),
            &|layer, parts, monitor| layer.shared(parts, threads, monitor),
        )
    }

    fn census_by(&self, advance: Advance<P>, expand_layer: ExpandLayer<P>) -> Census {
        let mut layers = Vec::new();
        let (result, stats) = self.monitored(|starts, monitor| {
            let stored =
                |monitor: &mut Monitor| self.count_stored(starts, &mut layers, advance, monitor);
            match monitor.with_scratch_memory(stored)? {
                Counted::Ended { is_complete } => Ok(is_complete),
                Counted::Outgrown(sweep) => {
                    monitor.reserve(layers.capacity() * size_of::<u64>())?;
                    sweep.run(self.puzzle, starts, &mut layers, expand_layer, monitor)
                }
            }
        });

        if result.is_err_and(|stopped| stopped.cause.is_some_and(miscounts)) {
            layers.truncate(1);
        }
        Census { layers, is_complete: result == Ok(true), stopped: result.err(), stats }
    }

    /// Counts by breadth-first search, until the end or until a sweep would be better.
    fn count_stored(
        &self,
        starts: &[P::State],
        layers: &mut Vec<u64>,
        advance: Advance<P>,
        monitor: &mut Monitor,
    ) -> Result<Counted, StopReason> {
        let puzzle = self.puzzle;
        let mut search =
            BreadthFirst::<_, _>::new(puzzle, starts.iter().cloned(), Purpose::AllStates, monitor)?;
        let has_symmetry = starts.iter().any(|start| puzzle.representative(start).is_some());
        let mut numbered = starts.first().and_then(|start| count_of_ranks(puzzle, start));
        let (mut previous, mut sample, mut landmark) = (0, Sample::new(Side::Forward), None);
        while let width @ 1.. = search.frontier.len() as Id {
            monitor.confirm()?;
            metered::push(layers, width.into(), monitor)?;
            if layers.len() as u64 > monitor.cost_limit() {
                return Ok(Counted::Ended { is_complete: false });
            }
            // A sweep takes time and memory by the indexes, which thinner layers would not repay. So
            // few states have come before that it loses little by beginning again.
            let is_wide = |count: &mut usize| width as usize >= *count / SWEPT_SHARE;
            if let Some(sweep) = numbered.take_if(is_wide).and_then(|all| Sweep::new(all, monitor))
            {
                return Ok(Counted::Outgrown(sweep));
            }
            let kept = match puzzle.layering() {
                // A move that can be undone leads at most one layer back, so older ones can
                // hold no duplicate.
                Layering::Reversible => Some(previous),
                Layering::Unknown => None,
                _ if self.starts.is_some() => None,
                Layering::Forward if has_symmetry => None,
                Layering::Forward | Layering::Graded => Some(0),
            };
            if let Some(kept) = kept {
                let layer = &search.states.states()[search.frontier.start as usize..];
                audit_layer(puzzle, layer, layers.len(), &mut sample, &mut landmark, monitor)?;
                search.forget_all_but(puzzle, kept, monitor)?;
            }
            previous = width;
            advance(&mut search, monitor)?;
        }
        Ok(Counted::Ended { is_complete: true })
    }
}

/// Stores the next layer, on one thread or several.
type Advance<'c, P> = &'c mut dyn FnMut(
    &mut BreadthFirst<<P as Puzzle>::State, <P as Puzzle>::Move>,
    &mut Monitor,
) -> Result<(), StopReason>;

enum Counted {
    Ended { is_complete: bool },
    Outgrown(Sweep),
}

/// How many indexes there are, if the puzzle can turn them back into states.
fn count_of_ranks<P: Puzzle>(puzzle: &P, start: &P::State) -> Option<usize> {
    let dense = puzzle.dense_index(puzzle.representative(start).as_ref().unwrap_or(start))?;
    (dense.index < dense.count && puzzle.unrank(dense.index).is_some()).then_some(dense.count)
}

/// Whether any layer but the starts may then have counted a state twice, or missed one.
fn miscounts(cause: Cause) -> bool {
    matches!(cause, Cause::FalseLayering | Cause::SharedIndex | Cause::FalseStateAt)
}

/// Tests the puzzle's `layering` on its `nth` layer, before older ones are forgotten.
///
/// If that is false, a census may go round the same states for ever. One `landmark`, chosen anew
/// whenever the depth has doubled, is then sure to come again, as in Brent's algorithm.
fn audit_layer<P: Puzzle>(
    puzzle: &P,
    layer: &[P::State],
    nth: usize,
    sample: &mut Sample,
    landmark: &mut Option<P::State>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    if !monitor.terms.audits {
        return Ok(());
    } else if landmark.as_ref().is_some_and(|landmark| layer.contains(landmark)) {
        return Err(monitor.blame(Cause::FalseLayering));
    } else if nth.is_power_of_two() {
        *landmark = layer.first().cloned();
    }
    if puzzle.layering() != Layering::Reversible {
        return Ok(());
    }
    let audited = Auditor::new(puzzle, WayBack::Reversible, None).test_new(sample, layer, monitor);
    audited.map_err(|finding| finding.reason(monitor))
}
