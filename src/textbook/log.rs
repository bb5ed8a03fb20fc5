//! The bookkeeping that the five searches share: counts, the trace, and what a result proves.

use crate::{
    Cost, Cut, Distance, Event, Incumbent, Monitor, Outcome, Puzzle, Solution, StopReason,
    has_unit_costs,
};

pub(super) type Searched<P> =
    Result<Outcome<<P as Puzzle>::State, <P as Puzzle>::Move>, StopReason>;

/// A state, as one path reaches it.
#[derive(Clone)]
pub(super) struct Node<S> {
    pub state: S,
    /// The length of the path: `g` in the literature.
    pub distance: Distance,
    /// The least that the rest can cost, `h`, if the search asks.
    pub bound: Option<Cost>,
}

impl<S> Node<S> {
    /// The least that a solution by this path can cost: `f = g + h`. A [`Log`] gives out no node
    /// for which that overflows.
    pub fn estimate(&self) -> Cost {
        self.distance.cost + self.bound.unwrap_or(0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guidance {
    Blind,
    LowerBound,
}

pub(super) struct Log<'l, 'm, P> {
    pub puzzle: &'l P,
    pub monitor: &'l mut Monitor<'m>,
    guidance: Guidance,
    proved: Cost,
    /// Whether a path has been given up for its length since the last pass began.
    has_cut_off: bool,
}

impl<'l, 'm, P: Puzzle> Log<'l, 'm, P> {
    pub fn new(puzzle: &'l P, guidance: Guidance, monitor: &'l mut Monitor<'m>) -> Self {
        Self { puzzle, monitor, guidance, proved: 0, has_cut_off: false }
    }

    /// The least that a solution from any of `starts` can cost, or 0 if there is none.
    pub fn least_estimate(&self, starts: &[P::State]) -> Cost {
        starts.iter().filter_map(|start| self.bound(start)?).min().unwrap_or(0)
    }

    /// The node for a start, unless it is a dead end.
    pub fn start(&mut self, state: &P::State) -> Option<Node<P::State>> {
        self.node(state.clone(), Distance::ZERO, self.bound(state))
    }

    /// Counts the expansion of `node`, or fails if the budget is spent.
    pub fn expand(&mut self, node: &Node<P::State>) -> Result<(), StopReason> {
        self.monitor.expand()?;
        let Node { state, distance, bound } = node;
        self.puzzle.trace(Event::Expand { state, distance: Some(*distance), bound: *bound });
        Ok(())
    }

    /// The node that a move leads to, unless it goes straight back to `parent`, or to a dead end.
    #[inline(always)]
    pub fn generate(
        &mut self,
        parent: &P::State,
        from: &Node<P::State>,
        mv: &P::Move,
        state: P::State,
    ) -> Result<Option<Node<P::State>>, StopReason> {
        let distance =
            self.monitor.add_move(from.distance, self.puzzle.cost(&from.state, mv, &state))?;
        if state == *parent {
            return Ok(None);
        }
        self.monitor.generate();
        let Some(distance) = distance else {
            self.cut_off(&state, Cut::OverLimit);
            return Ok(None);
        };
        let (from, bound) = (&from.state, self.bound(&state));
        self.puzzle.trace(Event::Generate {
            from,
            mv,
            state: &state,
            distance,
            bound: bound.flatten(),
        });
        Ok(self.node(state, distance, bound))
    }

    /// `None` for a dead end.
    #[inline]
    fn bound(&self, state: &P::State) -> Option<Option<Cost>> {
        match self.guidance {
            Guidance::Blind => Some(None),
            Guidance::LowerBound => self.puzzle.lower_bound(state).map(Some),
        }
    }

    #[inline]
    fn node(
        &mut self,
        state: P::State,
        distance: Distance,
        bound: Option<Option<Cost>>,
    ) -> Option<Node<P::State>> {
        match bound {
            None => self.cut_off(&state, Cut::DeadEnd),
            Some(Some(rest)) if rest > Cost::MAX - distance.cost => {
                self.cut_off(&state, Cut::OverLimit)
            }
            Some(bound) => return Some(Node { state, distance, bound }),
        }
        None
    }

    #[inline]
    pub fn cut_off(&mut self, state: &P::State, why: Cut) {
        self.has_cut_off |= why == Cut::OverLimit;
        self.puzzle.trace(Event::CutOff { state, why });
    }

    pub fn begin_pass(&mut self, threshold: Cost) -> Result<(), StopReason> {
        self.has_cut_off = false;
        self.puzzle.trace(Event::Pass { threshold });
        self.monitor.begin_pass(threshold)
    }

    /// Records that no solution costs less than `cost`.
    pub fn prove(&mut self, cost: Cost) {
        self.proved = self.proved.max(cost);
        self.monitor.prove(cost);
    }

    /// Whether no solution that is met later can be better than one of this `length`.
    pub fn is_unbeatable(&self, length: Distance) -> bool {
        let ranks_by_cost = has_unit_costs(self.puzzle) || self.monitor.any_optimal();
        length.moves == 0 || ranks_by_cost && length.cost <= self.proved
    }

    /// Counts `copies` of a state against the memory budget, and `bytes` that go with them.
    pub fn reserve(
        &mut self,
        state: &P::State,
        copies: usize,
        bytes: usize,
    ) -> Result<(), StopReason> {
        self.monitor.reserve(self.size(state, copies, bytes))
    }

    pub fn release(&mut self, state: &P::State, copies: usize, bytes: usize) {
        self.monitor.release(self.size(state, copies, bytes));
    }

    fn size(&self, state: &P::State, copies: usize, bytes: usize) -> usize {
        // While a vector or a map doubles, it takes three times what it holds, or a little more.
        const SLACK: usize = 4;
        SLACK * (copies * size_of::<P::State>() + bytes) + copies * self.puzzle.heap_bytes(state)
    }

    /// The outcome of a search that has run to its end, and `found` this or nothing.
    pub fn conclude(
        self,
        found: Option<Solution<P::State, P::Move>>,
        best: &mut Incumbent<P::State, P::Move>,
    ) -> Searched<P> {
        match found {
            Some(solution) if solution.cost() >= self.proved => Ok(Outcome::Solved(solution)),
            // The lower bound was too high, so nothing is proved.
            Some(solution) => {
                best.offer(solution, self.monitor);
                Err(StopReason::FaultyPuzzle)
            }
            None if !self.has_cut_off => Ok(Outcome::Unsolvable),
            None if self.monitor.max_cost().is_some() => Ok(Outcome::NoneWithinBound),
            None => Err(StopReason::CostOverflow),
        }
    }
}
