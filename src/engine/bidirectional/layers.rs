//! Breadth-first search from the starts and from the goals, until the two sides meet.

use std::hash::Hash;

use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::engine::path::{complete, retrace};
use crate::model::{Adapter, Distance, Event, Over, Puzzle, Reversed, StopReason, With};
use crate::run::{Monitor, Outcome, Stepped};
use crate::storage::{Id, StateIds, metered};

pub(super) struct ByLayers<S, M> {
    pub forward: BreadthFirst<S, M, true>,
    pub backward: BreadthFirst<S, M, true>,
    /// Where each layer of the backward side ends.
    layer_ends: Vec<Id>,
    /// Of the states that both sides have, the one that the forward side met first.
    meeting: Option<Id>,
}

impl<S: Clone + Eq + Hash, M: Clone> ByLayers<S, M> {
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        goals: impl Iterator<Item = S>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let backward = BreadthFirst::new(puzzle, goals, Purpose::AllPaths, monitor)?;
        let forward =
            BreadthFirst::new(puzzle, starts.iter().cloned(), Purpose::FirstGoal, monitor)?;
        let is_goal = |&id: &Id| backward.states.id_of(puzzle, &forward.states[id]).is_some();
        let (meeting, layer_ends) =
            (forward.frontier.clone().find(is_goal), vec![backward.frontier.end]);
        monitor.reserve(size_of::<Id>())?;
        Ok(Self { forward, backward, layer_ends, meeting })
    }

    /// Grows the smaller side, up to the end of one layer.
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let Self { forward, backward, layer_ends, meeting } = self;
        if !forward.is_in_layer && !backward.is_in_layer {
            // Unless the sides have a state in common, any solution is longer than both together.
            let threshold = forward.depth + backward.depth + 1;
            if let Some(id) = *meeting {
                return self.join(puzzle, id, None, monitor);
            } else if forward.frontier.is_empty() || backward.frontier.is_empty() {
                return Ok(Some(Outcome::Unsolvable));
            } else if threshold > monitor.cost_limit() {
                return Ok(Some(Outcome::NoneWithinBound));
            }
            monitor.prove(threshold);
            monitor.begin_layer(threshold)?;
            puzzle.trace(Event::Pass { threshold });
        }
        if forward.frontier.len() <= backward.frontier.len() {
            let found = forward
                .advance(&With::<_, _>::adapt(puzzle, GoalsAmong(&backward.states)), monitor)?;
            return found
                .map_or(Ok(None), |at| self.join(puzzle, at.parent, Some(at.state), monitor));
        }
        let note_meetings = |new: &[S]| {
            // The forward side is in canonical order, so its lowest id has the earliest path.
            let met = new.iter().filter_map(|state| forward.states.id_of(puzzle, state));
            *meeting = met.chain(*meeting).min();
        };
        let reversed = Reversed::new(puzzle);
        let advanced = backward.advance_showing(&reversed, note_meetings, monitor);
        reversed.confirm().map_err(|lack| monitor.lacks(lack))?;
        advanced?;
        if !backward.is_in_layer {
            metered::push(layer_ends, backward.frontier.end, monitor)?;
        }
        Ok(None)
    }

    /// The solution through a state of the forward side, and perhaps one `beyond` it.
    fn join(
        &self,
        puzzle: &impl Over<S, M>,
        id: Id,
        beyond: Option<S>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let capacity = (self.forward.depth + self.backward.depth) as usize + 2;
        let mut path = self.forward.states_to(puzzle, id, capacity, monitor)?;
        path.extend(beyond);
        // The sides meet in the last whole layer of the backward one.
        let moves = (path.len() - 1 + self.layer_ends.len() - 1) as u32;
        let is_on_the_way = |state: &S, so_far: Distance| {
            let id = self.backward.states.id_of(puzzle, state);
            let depth = id.map(|id| self.layer_ends.partition_point(|&end| end <= id));
            depth == Some((moves - so_far.moves) as usize)
        };
        let path = retrace(puzzle, path, None, monitor)?;
        let solution = complete(puzzle, path, Distance::of_moves(moves), is_on_the_way, monitor)?;
        Ok(Some(Outcome::Solved(solution)))
    }
}

/// Makes a goal of each state that the backward side has.
struct GoalsAmong<'s, S>(&'s StateIds<S>);

impl<P: Puzzle> Adapter<P> for GoalsAmong<'_, P::State> {
    #[inline]
    fn is_goal(&self, puzzle: &P, state: &P::State) -> bool {
        self.0.id_of(puzzle, state).is_some()
    }
}
