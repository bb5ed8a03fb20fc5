//! The path of the greatest reward.

mod objective;
mod result;

use std::fmt;
use std::hash::Hash;

use objective::{Absent, Maximizing, Optional};
pub use result::{RewardedPath, Unfinished};

use crate::engine::backtracking::{Backtracking, Worth};
use crate::model::{Cause, Integer, Over, StopReason, weighted};
use crate::run::{Budget, Monitor, Settings, Tunings};

type OnImprovement<'c, S> = Box<dyn FnMut(&RewardedPath<S>) + 'c>;

/// A search for the greatest reward, ready to [`run`](Self::run). See [`maximize`].
#[must_use = "it searches only when it is run"]
pub struct Maximizer<'c, S, N, B = Absent<i64>, G = Absent<bool>> {
    start: S,
    successors: N,
    bound: B,
    is_goal: G,
    settings: Settings,
    on_improvement: Option<OnImprovement<'c, S>>,
}

/// Sets up a search for the path with the greatest total reward, from a start and each state's
/// `(successor, reward)` pairs. A reward may be any integer, and negative.
///
/// A path meets no state twice, and may end anywhere, even at the start. Of equally good paths the one
/// with the earlier moves wins, and a path wins over any that goes on from it. Where paths meet and none
/// loops, each state is solved once, unless there is a [bound](Maximizer::at_most). With cycles, every path
/// may have to be tried. In an endless space, give it a [`budget`](Maximizer::budget).
///
/// ```
/// // A state is the next item and the room that is left. Pack the item, or leave it.
/// let items = [(4, 5), (3, 4), (2, 3), (5, 8)]; // Each weight and value.
/// let choices = |&(next, room): &(usize, u32)| match items.get(next) {
///     Some(&(weight, value)) if weight <= room => vec![((next + 1, room - weight), value), ((next + 1, room), 0)],
///     Some(_) => vec![((next + 1, room), 0)],
///     None => vec![],
/// };
/// let best = fewest::maximize((0, 8), choices).run()?.unwrap();
/// assert_eq!(best.reward(), 12);
/// assert_eq!(best.states(), [(0, 8), (1, 8), (2, 5), (3, 5), (4, 0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn maximize<'c, S, R, I, N>(start: S, successors: N) -> Maximizer<'c, S, N>
where
    S: Clone + Eq + Hash,
    R: Integer,
    I: IntoIterator<Item = (S, R)>,
    N: FnMut(&S) -> I,
{
    let (bound, is_goal, settings) = (Absent(i64::MAX), Absent(false), Settings::default());
    Maximizer { start, successors, bound, is_goal, settings, on_improvement: None }
}

impl<'c, S, N, B, G> Maximizer<'c, S, N, B, G> {
    /// Gives it a bound: an integer that is never below what a path can still gain from a state. Paths
    /// that cannot beat the best yet are then cut off. A state is searched again whenever a better path
    /// reaches it, so where all the states fit in memory, no bound is often quicker.
    ///
    /// Where a path may end, it can gain 0, so the bound is never negative there. One that is seen to be
    /// too low stops the search as [`FaultyPuzzle`](StopReason::FaultyPuzzle). One that is not seen
    /// can hide the best path.
    pub fn at_most<E: Integer, F: FnMut(&S) -> E>(self, bound: F) -> Maximizer<'c, S, N, F, G> {
        let Self { start, successors, is_goal, settings, on_improvement, .. } = self;
        Maximizer { start, successors, bound, is_goal, settings, on_improvement }
    }

    /// Takes only paths that reach a goal. Each ends at its first.
    pub fn ending_at<F: FnMut(&S) -> bool>(self, is_goal: F) -> Maximizer<'c, S, N, B, F> {
        let Self { start, successors, bound, settings, on_improvement, .. } = self;
        Maximizer { start, successors, bound, is_goal, settings, on_improvement }
    }

    /// Limits the work. A search that is stopped has its best path in [`Unfinished::best`].
    pub fn budget(mut self, budget: Budget) -> Self {
        self.settings.budget = budget;
        self
    }

    /// Calls `callback` with each path that it walks that is better than all before it. The last is
    /// the result.
    pub fn on_improvement(mut self, callback: impl FnMut(&RewardedPath<S>) + 'c) -> Self {
        self.on_improvement = Some(Box::new(callback));
        self
    }

    #[doc(hidden)]
    pub fn tuned(mut self, tunings: &'static Tunings) -> Self {
        self.settings.terms.tunings = tunings;
        self
    }
}

impl<S, R, I, N, B, G> Maximizer<'_, S, N, B, G>
where
    S: Clone + Eq + Hash,
    R: Integer,
    I: IntoIterator<Item = (S, R)>,
    N: FnMut(&S) -> I,
    B: Optional<S, Output: Integer>,
    G: Optional<S, Output = bool>,
{
    /// The path that is proved best, or `None` if no goal can be reached.
    pub fn run(self) -> Result<Option<RewardedPath<S>>, Unfinished<S>> {
        let Self { start, successors, bound, is_goal, settings, mut on_improvement } = self;
        let objective = Maximizing::new(bound, is_goal);
        let (puzzle, monitor) =
            (weighted(start, successors, |_| false), &mut settings.monitor(None));
        let mut best = None;
        let ended = search(&puzzle, objective, &mut best, &mut on_improvement, monitor);
        match monitor.confirm().and(ended) {
            Ok(()) => Ok(best),
            Err(reason) => Err(Unfinished { reason, cause: monitor.stopped(reason).cause, best }),
        }
    }
}

/// Keeps `best` up to date, until it is proved or the search is stopped.
fn search<S: Clone + Eq + Hash, R: Integer>(
    puzzle: &impl Over<S, R>,
    objective: Maximizing<impl Optional<S, Output: Integer>, impl Optional<S, Output = bool>>,
    best: &mut Option<RewardedPath<S>>,
    on_improvement: &mut Option<OnImprovement<S>>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let mut search = Backtracking::new(puzzle, &[puzzle.start()], objective, monitor)?;
    // The greatest total, once every path has been tried.
    let mut proved = None;
    while proved != Some(best.as_ref().map_or(i64::NOTHING, RewardedPath::reward)) {
        match monitor.until_done(|monitor| search.step(puzzle, monitor))? {
            Some(earned) => {
                search.objective.reach(earned.total);
                let kept = search.take_unchanged();
                let tail = search.path_from(kept).map(|(_, state)| state);
                let path = RewardedPath::rewrite(best, puzzle, kept, tail, earned.total, monitor)?;
                on_improvement.iter_mut().for_each(|tell| tell(path));
                if earned.total > earned.most {
                    return Err(monitor.blame(Cause::LowBound));
                }
            }
            None if proved.is_some() => return Err(monitor.blame(Cause::LostPath)),
            // The best path may be one that was only worked out, and has yet to be walked.
            None => {
                proved = Some(search.objective.to_beat);
                search.objective.descend_to(search.objective.to_beat);
                search.restart();
            }
        }
    }
    Ok(())
}

impl<S: fmt::Debug, N, B, G> fmt::Debug for Maximizer<'_, S, N, B, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Maximizer").field("start", &self.start).finish_non_exhaustive()
    }
}
