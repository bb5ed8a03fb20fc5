//! Learning which runs of moves are redundant (Taylor and Korf 1993; Burch and Holte 2011).

mod runs;

use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use self::runs::{PRUNED, Runs};
use crate::model::{Cost, MoveCost, Puzzle, StopReason, forward_puzzle, plain};
use crate::run::{Monitor, Search};
use crate::storage::{StateIds, metered};

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// An automaton that knows a puzzle's redundant runs of moves. Clones share one table. See
/// [`Search::learn_pruning`].
pub struct PruningRule<M> {
    /// A row for each state of the automaton. An entry is where the next row begins.
    table: Arc<[u32]>,
    columns: Columns,
    moves: PhantomData<fn(&M)>,
}

/// A puzzle with a [`PruningRule`] in place of its own, and otherwise unchanged.
#[derive(Clone, Debug)]
pub struct Pruned<P: Puzzle> {
    puzzle: P,
    rule: PruningRule<P::Move>,
}

/// Why no rule was learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// A rule sees only moves, so those from one state must differ, in their hashes too. Those of
    /// [`unweighted`](crate::unweighted) do not; [`from_fn`](crate::from_fn) lets you name them.
    #[error("two moves from one state are equal or hash alike, so no rule can tell them apart")]
    AmbiguousMoves,
    /// Two states have the same context but different moves.
    #[error("two states have the same context but different moves")]
    ContextHidesMoves,
    /// The budget ran out.
    #[error("learning stopped: {0}")]
    Stopped(#[from] StopReason),
}

impl<P: Puzzle<Move: Hash>> Search<'_, '_, P> {
    /// Learns which runs of up to `longest` moves are redundant, for a puzzle in which what a move
    /// does is independent of which piece is where.
    ///
    /// `context` gives the part of a state that decides which moves it has: the blank's cell for
    /// sliding tiles, or `()` for a cube or pancakes. Two runs that meet from one state must meet
    /// from every state of its context, so the start's pieces must all differ.
    /// [`check`](crate::check) tests the result.
    ///
    /// The work is that of a breadth-first search of `longest` moves from each context.
    ///
    /// ```
    /// use fewest::{IdaStar, Search};
    ///
    /// // North then east is as good as east then north.
    /// let city = fewest::from_fn((0, 0), |&(x, y)| [('E', (x + 1, y)), ('N', (x, y + 1))], |&at| at == (9, 9));
    /// let rule = Search::new(&city).learn_pruning(2, |_| ())?;
    /// let report = Search::new(&rule.apply_to(&city)).run(IdaStar::default().table_size(0));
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
        let (learned, _) =
            self.monitored(|starts, monitor| Ok(learn(puzzle, starts, longest, context, monitor)));
        learned.map_err(|stopped| stopped.reason)?
    }
}

fn learn<P: Puzzle<Move: Hash>, C: Eq + Hash>(
    puzzle: &P,
    starts: &[P::State],
    longest: usize,
    context: impl Fn(&P::State) -> C,
    monitor: &mut Monitor,
) -> Result<PruningRule<P::Move>, LearnError> {
    let (samples, names) = sample_contexts(puzzle, starts, context, monitor)?;
    let columns = Columns::for_names(&names).ok_or(LearnError::AmbiguousMoves)?;
    let mut runs = Runs::new(columns.count(), monitor)?;
    for sample in samples {
        try_runs(puzzle, sample, longest, (&mut runs, columns), monitor)?;
    }
    Ok(PruningRule { table: runs.into_automaton(monitor)?.into(), columns, moves: PhantomData })
}

/// A number for a move. For a plain enum or integer it takes no work at all.
#[inline(always)]
fn name(mv: &impl Hash) -> u64 {
    struct Name(u64);

    impl Hasher for Name {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            for chunk in bytes.chunks(8) {
                let mut word = [0; 8];
                word[..chunk.len()].copy_from_slice(chunk);
                self.0 =
                    self.0.wrapping_mul(GOLDEN_RATIO).rotate_left(29) ^ u64::from_le_bytes(word);
            }
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut name = Name(0);
    mv.hash(&mut name);
    name.0
}

/// One state of each context, and the names of all their moves.
fn sample_contexts<P: Puzzle<Move: Hash>, C: Eq + Hash>(
    puzzle: &P,
    starts: &[P::State],
    context: impl Fn(&P::State) -> C,
    monitor: &mut Monitor,
) -> Result<(Vec<P::State>, HashSet<u64>), LearnError> {
    let (mut samples, mut names) = (Vec::new(), HashSet::new());
    let mut moves_by_context = std::collections::HashMap::new();
    let mut unseen = starts.to_vec();
    while let Some(state) = unseen.pop() {
        monitor.expand()?;
        let (moves, successors): (Vec<_>, Vec<_>) =
            puzzle.successors(&state).into_iter().map(|(mv, next)| (name(&mv), next)).unzip();
        if HashSet::<_>::from_iter(&moves).len() < moves.len() {
            return Err(LearnError::AmbiguousMoves);
        }
        match moves_by_context.insert(context(&state), moves.clone()) {
            Some(known) if known != moves => return Err(LearnError::ContextHidesMoves),
            Some(_) => {}
            None => {
                monitor.reserve(size_of::<C>() + size_of_val(&moves[..]))?;
                names.extend(moves);
                successors
                    .into_iter()
                    .try_for_each(|next| metered::push(&mut unseen, next, monitor))?;
                metered::push(&mut samples, state, monitor)?;
            }
        }
    }
    Ok((samples, names))
}

/// Notes which runs from `sample` are the best to their states. It meets them by length and then in
/// move order, so a run is beaten by any earlier one to its state that costs no more.
fn try_runs<P: Puzzle<Move: Hash>>(
    puzzle: &P,
    sample: P::State,
    longest: usize,
    (runs, columns): (&mut Runs, Columns),
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let (mut states, mut costs) = (StateIds::default(), Vec::new());
    states.insert(puzzle, sample, monitor)?;
    metered::push(&mut costs, 0, monitor)?;
    let mut layer = metered::filled(1, || (0, Runs::EMPTY, 0), monitor)?;
    for _ in 0..longest {
        let mut next_layer = Vec::new();
        for &(id, run, cost) in &layer {
            monitor.expand()?;
            let state = states[id].clone();
            for (mv, next) in puzzle.successors(&state) {
                let (key, column) = (states.key(puzzle, &next), columns.of(&mv));
                let cost = Cost::checked_add(cost, puzzle.cost(&state, &mv, &next).get())
                    .ok_or(StopReason::CostOverflow)?;
                let id = match states.find(puzzle, &next, &key) {
                    Some(id) if costs[id as usize] <= cost => {
                        runs.note_beaten(run, column);
                        continue;
                    }
                    Some(id) => id,
                    None => states.adder().push(puzzle, next, &key, monitor)?,
                };
                metered::put(&mut costs, id, cost, monitor)?;
                metered::push(
                    &mut next_layer,
                    (id, runs.note_best(run, column, monitor)?, cost),
                    monitor,
                )?;
            }
        }
        metered::free(std::mem::replace(&mut layer, next_layer), monitor);
        if layer.is_empty() {
            break;
        }
    }
    states.free(puzzle, monitor);
    metered::free(costs, monitor);
    metered::free(layer, monitor);
    Ok(())
}

/// A perfect hash from moves to the columns of a table.
#[derive(Clone, Copy)]
struct Columns {
    multiplier: u64,
    /// One less than the number of columns.
    mask: usize,
}

impl Columns {
    fn for_names(names: &HashSet<u64>) -> Option<Self> {
        let fewest_bits = names.len().next_power_of_two().ilog2().max(1);
        let multipliers = || {
            (1..2000_u64)
                .map(|trial| fxhash::hash64(&trial.wrapping_mul(GOLDEN_RATIO).swap_bytes()) | 1)
        };
        let mut trials = (fewest_bits..24).flat_map(|bits| {
            multipliers().map(move |multiplier| Self { multiplier, mask: (1 << bits) - 1 })
        });
        trials.find(|columns| {
            let mut taken = HashSet::new();
            names.iter().all(|&name| taken.insert(columns.of_name(name)))
        })
    }

    fn count(self) -> usize {
        self.mask + 1
    }

    #[inline(always)]
    fn of(self, mv: &impl Hash) -> usize {
        self.of_name(name(mv))
    }

    #[inline(always)]
    fn of_name(self, name: u64) -> usize {
        (name.wrapping_mul(self.multiplier) >> 40) as usize & self.mask
    }
}

impl<M: Hash> PruningRule<M> {
    /// `puzzle` with this rule. It must have the moves and contexts of the one that the rule was
    /// learned from, but may have another start, goal or lower bound.
    pub fn apply_to<P: Puzzle<Move = M>>(&self, puzzle: P) -> Pruned<P> {
        Pruned { puzzle, rule: self.clone() }
    }

    /// One step of the automaton, as [`Puzzle::move_pruning`] describes it. `run` is 0, or
    /// what an earlier step gave.
    #[inline(always)]
    pub fn after(&self, run: u32, mv: &M) -> Option<u32> {
        let next = self.table.get(run as usize + self.columns.of(mv)).map_or(PRUNED, |&next| next);
        (next != PRUNED).then_some(next)
    }
}

impl<M> Clone for PruningRule<M> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), ..*self }
    }
}

impl<M> fmt::Debug for PruningRule<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PruningRule")
            .field("states", &(self.table.len() / self.columns.count()))
            .finish()
    }
}

impl<P: Puzzle<Move: Hash>> Puzzle for Pruned<P> {
    forward_puzzle!(self => self.puzzle; successors, lower_bound, guess, trace);

    #[inline(always)]
    fn move_pruning(&self) -> Option<impl Fn(u32, &P::Move) -> Option<u32>> {
        Some(|run, mv: &P::Move| self.rule.after(run, mv))
    }
}
