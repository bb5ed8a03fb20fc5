//! Finds the redundant runs from one state of each context, and tries them on others.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::hash::Hash;

use super::audit;
use super::columns::{Columns, name};
use super::rule::PruningRule;
use super::runs::Runs;
use super::tree::{MOST_MOVES, Tree};
use crate::heuristics::sample::sample;
use crate::messages::messages;
use crate::model::{Cause, Puzzle, StopReason, plain};
use crate::run::{Monitor, Search};
use crate::storage::metered;

/// How many other states the runs are tried on: in all, and more for each context.
const SAMPLES: [usize; 2] = [512, 32];
/// Each of those tries this many of the shortest runs at least.
const LEAST_TRIED: usize = 64;

/// Why no rule was learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LearnError {
    /// A rule sees only moves, so those from one state must differ, in their hashes too. Those of
    /// [`unweighted`](crate::unweighted) do not; [`from_fn`](crate::from_fn) lets you name them.
    AmbiguousMoves,
    /// Two states have the same context but different moves.
    ContextHidesMoves,
    /// A run that was redundant from one state is not from another of its context. That happens
    /// where pieces are alike, or where a move's cost or effect depends on which piece is where.
    ContextHidesEffects,
    /// A rule has a column for each move, so there is a limit to them.
    TooManyMoves,
    /// The puzzle contradicted itself.
    Faulty(Cause),
    /// The budget ran out.
    Stopped(StopReason),
}

messages! {
    LearnError,
    Self::AmbiguousMoves =>
        "two moves from one state are equal or hash alike, so no rule can tell them apart",
    Self::ContextHidesMoves => "two states have the same context but different moves",
    Self::ContextHidesEffects =>
        "runs that meet from one state do not from another of its context: learn from a start \
         whose pieces all differ, or put more of the state in the context",
    Self::TooManyMoves => "a state has more than {MOST_MOVES} moves",
    Self::Faulty(cause) => "the puzzle is faulty: {cause}",
    Self::Stopped(reason) => "learning stopped: {reason}",
}

impl Error for LearnError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Stopped(reason) = self { Some(reason) } else { None }
    }
}

impl From<StopReason> for LearnError {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl<P: Puzzle<Move: Hash>> Search<'_, '_, P> {
    /// Learns which runs of up to `longest` moves are redundant, for a puzzle in which what a move
    /// does is independent of which piece is where.
    ///
    /// `context` gives the part of a state that decides which moves it has: the blank's cell for
    /// sliding tiles, or `()` for a cube or pancakes. Two runs that meet from one state must meet
    /// from every state of its context, so the start's pieces should all differ. For a puzzle
    /// with pieces that are alike, learn from one whose pieces are numbered, and
    /// [apply](PruningRule::apply_to) its rule. What is learned is tried on a sample of other
    /// states and, in a space of up to about a million, from every one. It is
    /// [refused](LearnError::ContextHidesEffects) if it fails on any.
    ///
    /// The work is that of a breadth-first search of `longest` moves from each context, and about
    /// as much again for the sample. A node budget counts neither that nor the test of the whole space.
    ///
    /// ```
    /// use fewest::{IdaStar, Search};
    ///
    /// // North then east is as good as east then north.
    /// let city = fewest::from_fn((0, 0), |&(x, y)| [('E', (x + 1, y)), ('N', (x, y + 1))], |&at| at == (9, 9));
    /// let rule = Search::new(&city).learn_pruning(2, |_| ())?;
    /// let report = Search::new(&rule.apply_to(&city)).run(IdaStar.table_size(0));
    /// assert_eq!(report.solution(), fewest::solve(&city).solution());
    /// assert!(report.stats().expanded < 2000);
    /// # Ok::<(), fewest::analysis::LearnError>(())
    /// ```
    pub fn learn_pruning<C: Eq + Hash>(
        &self,
        longest: usize,
        context: impl Fn(&P::State) -> C,
    ) -> Result<PruningRule<P::Move>, LearnError> {
        let puzzle = &plain(self.puzzle);
        let (learned, _) = self.monitored(|starts, monitor| {
            match learn(puzzle, starts, longest, context, monitor) {
                Err(LearnError::Stopped(reason)) => Err(reason),
                learned => Ok(learned),
            }
        });
        learned
            .map_err(|stopped| stopped.cause.map_or(stopped.reason.into(), LearnError::Faulty))?
    }
}

fn learn<P: Puzzle<Move: Hash>, C: Eq + Hash>(
    puzzle: &P,
    starts: &[P::State],
    longest: usize,
    context: impl Fn(&P::State) -> C,
    monitor: &mut Monitor,
) -> Result<PruningRule<P::Move>, LearnError> {
    let (roots, names) = find_contexts(puzzle, starts, &context, monitor)?;
    let columns = Columns::for_names(&names, monitor)?.ok_or(LearnError::AmbiguousMoves)?;
    let count = SAMPLES[0] + SAMPLES[1] * roots.len();
    let mut others: HashMap<C, Vec<P::State>> = HashMap::new();
    let mut has_unknown_moves = false;
    // The farthest come first, since they differ most.
    for other in sample(puzzle, roots.iter().cloned(), count, monitor)?.into_iter().rev() {
        let mut moves = puzzle.successors(&other).into_iter().take(MOST_MOVES);
        has_unknown_moves |= moves.any(|(mv, _)| !names.contains(&name(&mv)));
        drop(moves);
        others.entry(context(&other)).or_default().push(other);
    }

    let mut runs = Runs::new(columns.count(), monitor)?;
    for root in roots {
        let others = others.remove(&context(&root)).unwrap_or_default();
        let tree = Tree::grow(puzzle, root.clone(), longest, (&mut runs, columns), monitor)?;
        let tree = tree.ok_or(LearnError::TooManyMoves)?;
        // The first state tries all the runs, and each after it the shortest half of the last one's.
        let mut tried = tree.len();
        for other in others.into_iter().filter(|other| *other != root) {
            if !monitor
                .with_scratch_memory(|monitor| tree.holds_from(puzzle, other, tried, monitor))?
            {
                return Err(LearnError::ContextHidesEffects);
            }
            tried = LEAST_TRIED.max(tried / 2);
        }
        tree.free(monitor);
    }
    // The rule would take a move that it has no column for as another.
    if has_unknown_moves {
        return Err(LearnError::ContextHidesMoves);
    }
    let rule = PruningRule::new(runs.into_automaton(monitor)?, columns);
    if monitor.terms.audits && !audit::holds(&rule, puzzle, starts, longest, monitor)? {
        return Err(LearnError::ContextHidesEffects);
    }
    Ok(rule)
}

/// One state of each context, and the names of all their moves.
fn find_contexts<P: Puzzle<Move: Hash>, C: Eq + Hash>(
    puzzle: &P,
    starts: &[P::State],
    context: impl Fn(&P::State) -> C,
    monitor: &mut Monitor,
) -> Result<(Vec<P::State>, HashSet<u64>), LearnError> {
    let (mut roots, mut names, mut moves_by_context) = (Vec::new(), HashSet::new(), HashMap::new());
    let mut unseen = starts.to_vec();
    while let Some(state) = unseen.pop() {
        monitor.expand()?;
        let (context, mut moves) = (context(&state), Vec::new());
        let known = moves_by_context.get(&context);
        for (place, (mv, next)) in puzzle.successors(&state).into_iter().enumerate() {
            if place == MOST_MOVES {
                return Err(LearnError::TooManyMoves);
            }
            monitor.poll_round(place)?;
            moves.push(name(&mv));
            if known.is_none() {
                monitor.reserve(size_of::<u64>() + puzzle.heap_bytes(&next))?;
                metered::push(&mut unseen, next, monitor)?;
            }
        }
        if HashSet::<_>::from_iter(&moves).len() < moves.len() {
            return Err(LearnError::AmbiguousMoves);
        }
        match known {
            Some(known) if *known != moves => return Err(LearnError::ContextHidesMoves),
            Some(_) => monitor.release(puzzle.heap_bytes(&state)),
            None => {
                monitor.reserve(size_of::<C>())?;
                names.extend(&moves);
                moves_by_context.insert(context, moves);
                metered::push(&mut roots, state, monitor)?;
            }
        }
    }
    Ok((roots, names))
}
