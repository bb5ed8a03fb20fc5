//! Tests the moves on the way out from the starts, as far as an allowance goes.

use std::hash::{Hash, Hasher};

use super::{Audited, Auditor, Finding};
use crate::model::{Cost, MoveCost, Puzzle, StopReason, UnitCosts, plain};
use crate::run::Monitor;
use crate::storage::{Id, StateIds, metered};

/// About how many moves a flood lists for a cell of a grid, with those that find its way back.
const MOVES_PER_STATE: usize = 8;

/// How much a flood tests.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// How many moves it may list.
    moves: usize,
    /// One search rests only on the best paths from its starts. A table serves any start.
    tests_every_move: bool,
    /// It expands no state with more [`high_bits`] than this. `None` lets any number through.
    safe_bits: Option<u32>,
}

impl Allowance {
    /// Enough for about 500 cells of a grid.
    pub const SHORT: Self = Self { moves: 1 << 12, tests_every_move: false, safe_bits: Some(0) };
    /// It goes further before it is said that there is no solution.
    pub const LONG: Self = Self { moves: 1 << 16, ..Self::SHORT };
    pub const EVERY_MOVE: Self = Self { tests_every_move: true, ..Self::LONG };

    /// For a table of so many `states`. That is made once for many searches, so it can afford to
    /// cover a map of 500 × 500 cells.
    pub fn for_table(states: usize) -> Self {
        let moves = states.saturating_mul(4 * MOVES_PER_STATE).clamp(Self::LONG.moves, 1 << 22);
        Self { moves, safe_bits: None, ..Self::EVERY_MOVE }
    }

    /// So many `states` with so many `moves` use up at least the allowance for this many cells of a
    /// grid. Where states have few moves, a flood goes further.
    pub fn cells_in(states: usize, moves: usize) -> usize {
        states.min((states + moves) / MOVES_PER_STATE)
    }

    /// Allows numbers as large as those in states that a search has `met`.
    pub(super) fn with_numbers_of(self, met: &[impl Hash]) -> Self {
        let widen = |bits| met.iter().take(self.states()).map(high_bits).fold(bits, u32::max);
        Self { safe_bits: self.safe_bits.map(widen), ..self }
    }

    /// About how many states it covers.
    pub(super) fn states(self) -> usize {
        self.moves / MOVES_PER_STATE
    }
}

/// What a flood has seen, if it found no fault.
pub(crate) struct Flooded<S> {
    /// Whether it has tested every state that it was asked to.
    pub is_whole: bool,
    /// The goal that it reached most cheaply, and that cost.
    pub nearest_goal: Option<(S, u128)>,
}

impl<S> Flooded<S> {
    pub const NOTHING: Self = Self { is_whole: false, nearest_goal: None };
}

impl<P: Puzzle> Auditor<'_, P> {
    /// Tests the states that `starts` reach for up to `most_cost`, the fewest moves first, until its
    /// `allowance` or the memory is spent.
    pub fn flood(
        &self,
        starts: &[P::State],
        most_cost: Option<Cost>,
        allowance: Allowance,
        monitor: &mut Monitor,
    ) -> Audited<P::State, Flooded<P::State>> {
        let most_cost = most_cost.map_or(u128::MAX, u128::from);
        let flood = |monitor: &mut Monitor| self.try_flood(starts, most_cost, allowance, monitor);
        match monitor.with_scratch_memory(flood) {
            Err(Finding::Stopped(StopReason::Memory)) => Ok(Flooded::NOTHING),
            audited => audited,
        }
    }

    #[inline(never)]
    fn try_flood(
        &self,
        starts: &[P::State],
        most_cost: u128,
        allowance: Allowance,
        monitor: &mut Monitor,
    ) -> Audited<P::State, Flooded<P::State>> {
        // A mistake need not be made in every mirror image, so symmetry is not used. The search may
        // have taken any image of a best path, though.
        let (puzzle, mut flood) = (&plain(self.puzzle), Flood::default());
        let tests_every_move = allowance.tests_every_move
            || starts.first().is_some_and(|start| self.puzzle.representative(start).is_some());
        let safe_bits = allowance.with_numbers_of(starts).safe_bits;
        let mut is_whole = starts.len() <= allowance.states();
        for start in starts.iter().take(allowance.states()) {
            flood.reach(puzzle, start.clone(), 0, monitor)?;
        }
        let (mut place, mut listed, mut nearest_goal) = (0, 0, None);
        while let Some(&id) = flood.queue.get(place).filter(|_| listed < allowance.moves) {
            monitor.poll()?;
            let (state, cost) = (flood.states[id].clone(), flood.costs[id as usize]);
            if puzzle.is_goal(&state) {
                self.test_goal(&state)?;
                if nearest_goal.as_ref().is_none_or(|&(_, least)| cost < least) {
                    nearest_goal = Some((state.clone(), cost));
                }
            }
            (place, listed) = (place + 1, listed + 1);
            if P::UNIT_COSTS && cost >= most_cost {
                continue;
            }
            // No search need come to such a state, so the puzzle's moves may not be ready for it.
            let is_hopeless = |bound: Cost| cost + u128::from(bound) > most_cost;
            if safe_bits.is_some_and(|bits| high_bits(&state) > bits)
                || self.puzzle.lower_bound(&state).is_none_or(is_hopeless)
            {
                is_whole = false;
                continue;
            }
            for (mv, next) in puzzle.successors(&state) {
                let further = cost + u128::from(puzzle.cost(&state, &mv, &next).get());
                listed += 1;
                if listed >= allowance.moves {
                    break;
                } else if further <= most_cost {
                    let (id, is_best) = flood.reach(puzzle, next, further, monitor)?;
                    if is_best || tests_every_move {
                        listed += self.test_move(&state, &mv, &flood.states[id])?;
                    }
                }
            }
        }
        Ok(Flooded { is_whole: is_whole && listed < allowance.moves, nearest_goal })
    }
}

/// The states that a flood has reached, each with its least cost yet.
struct Flood<S> {
    states: StateIds<S>,
    costs: Vec<u128>,
    /// A state is queued again if a cheaper path turns up.
    queue: Vec<Id>,
}

impl<S> Default for Flood<S> {
    fn default() -> Self {
        Self { states: StateIds::default(), costs: Vec::new(), queue: Vec::new() }
    }
}

impl<S: Clone + Eq + Hash> Flood<S> {
    /// Gives the state's id, and says whether a path of this `cost` may be its canonical one.
    #[inline(always)]
    fn reach<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        state: S,
        cost: u128,
        monitor: &mut Monitor,
    ) -> Result<(Id, bool), StopReason> {
        let key = self.states.key(puzzle, &state);
        let id = match self.states.find(puzzle, &state, &key) {
            // With unit costs the paths come in canonical order, so the first is the best.
            Some(id) if P::UNIT_COSTS => return Ok((id, false)),
            Some(id) if self.costs[id as usize] <= cost => {
                return Ok((id, self.costs[id as usize] == cost));
            }
            Some(id) => id,
            None => self.states.adder().push(puzzle, state, &key, monitor)?,
        };
        metered::put(&mut self.costs, id, cost, monitor)?;
        metered::push(&mut self.queue, id, monitor).map(|()| (id, true))
    }
}

/// How far the largest number in `state` reaches into the upper half of its type, where moves that
/// multiply soon overflow. Bytes and arrays do not count.
fn high_bits(state: &impl Hash) -> u32 {
    struct HighBits(u32);

    macro_rules! numbers {
        ($($method:ident: $integer:ty),*) => {$(
            fn $method(&mut self, number: $integer) {
                let bits = u128::BITS - (number.abs_diff(0) as u128).leading_zeros();
                self.0 = self.0.max(bits.saturating_sub(<$integer>::BITS / 2 - 1));
            }
        )*};
    }

    impl Hasher for HighBits {
        numbers!(write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_usize: usize);
        numbers!(write_i16: i16, write_i32: i32, write_i64: i64, write_i128: i128, write_isize: isize);

        fn write(&mut self, _: &[u8]) {}

        fn finish(&self) -> u64 {
            self.0.into()
        }
    }

    let mut hasher = HighBits(0);
    state.hash(&mut hasher);
    hasher.0
}
