//! Dijkstra's algorithm from the starts and from the goals, until no better meeting can come.
//!
//! Each side has expanded all that is nearer than the state that it has chosen. So on a path that
//! is shorter than those two distances together, every state has been expanded by one side or the
//! other, and the sides have met on it.

use std::hash::Hash;

use crate::engine::best_first::{BestFirst, Kept, NodeStatus, Optimal};
use crate::engine::path::{begin_at, complete, retrace};
use crate::model::{Cause, Distance, Over, Reversed, Solution, StopReason, blind};
use crate::run::{Monitor, Outcome, Stepped};
use crate::storage::{Id, metered};

pub(super) const FORWARD: usize = 0;
const BACKWARD: usize = 1;
/// A side's turn is a small part of its work so far, and no more expansions than this.
const LONGEST_TURN: usize = 256;

pub(super) struct ByCosts<S, M> {
    pub sides: [BestFirst<S, M>; 2],
    /// Whose turn it is, and how many more states it may choose.
    pub side: usize,
    turn_left: usize,
    /// The length of the best path yet, and the states at which the sides have met on such paths.
    best: Option<Distance>,
    meetings: Vec<[Id; 2]>,
}

/// What paths are compared by.
fn rank(length: Distance, monitor: &Monitor) -> Distance {
    if monitor.any_optimal() { Distance { moves: 0, ..length } } else { length }
}

impl<S: Clone + Eq + Hash, M: Clone> ByCosts<S, M> {
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        goals: impl Iterator<Item = S>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let (order, starts) = (Optimal::as_asked(monitor), starts.iter().cloned());
        let kept = if monitor.any_optimal() { Kept::FirstParent } else { Kept::AllParents };
        let sides = [
            BestFirst::new(&blind(puzzle), starts, order, kept, monitor)?,
            BestFirst::new(&Reversed::new(puzzle), goals, order, Kept::FirstParent, monitor)?,
        ];
        Ok(Self { sides, side: FORWARD, turn_left: 0, best: None, meetings: Vec::new() })
    }

    /// Gives the smaller side a turn, and sees whether that settles it.
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if self.turn_left == 0 {
            let sizes = self.sides.each_ref().map(|side| side.states.len());
            self.side = if sizes[BACKWARD] < sizes[FORWARD] { BACKWARD } else { FORWARD };
            self.turn_left = LONGEST_TURN.min(sizes[self.side] / 32 + 1);
        }
        let Some(chosen) = self.take_turn(puzzle, monitor)? else { return Ok(None) };
        self.turn_left = 0;
        // The next turn may be either side's, and begins by expanding its choice.
        self.note_meeting(puzzle, FORWARD, monitor)?;
        self.note_meeting(puzzle, BACKWARD, monitor)?;

        let [ahead, behind] = [FORWARD, BACKWARD].map(|side| {
            self.sides[side].chosen.map_or(Distance::ZERO, |id| self.distance(puzzle, side, id))
        });
        let covered = ahead
            .plus(behind)
            .filter(|covered| chosen.is_some() && covered.cost <= monitor.cost_limit());
        // The canonical path may be any of those that tie, so all of them must be covered.
        let is_beaten = |best: Distance, covered| match monitor.any_optimal() || best.moves == 0 {
            true => rank(covered, monitor) >= rank(best, monitor),
            false => covered > best,
        };
        match (self.best, covered) {
            (_, Some(covered)) if self.best.is_none_or(|best| !is_beaten(best, covered)) => {
                monitor.prove(covered.cost);
                Ok(None)
            }
            (Some(best), _) => {
                self.solution(puzzle, best, monitor).map(|found| Some(Outcome::Solved(found)))
            }
            (None, _) if chosen.is_none() => {
                self.sides[self.side].frontier.cutoffs.conclude(monitor).map(Some)
            }
            (None, _) if monitor.max_cost().is_some() => Ok(Some(Outcome::NoneWithinBound)),
            (None, _) => Err(StopReason::CostOverflow),
        }
    }

    /// Lets one side go on for a while, or until it chooses a state that the other side has.
    fn take_turn(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Option<Id>> {
        let (side, left, [forward, backward]) = (self.side, &mut self.turn_left, &mut self.sides);
        let (own, other) = if side == FORWARD { (forward, backward) } else { (backward, forward) };
        let ends_turn = |state: &S| {
            *left -= 1;
            *left == 0 || other.states.id_of(puzzle, state).is_some()
        };
        // One side's distances prove nothing, once they are past a meeting.
        monitor.on_subproblem(monitor.max_cost(), |monitor| {
            if side == FORWARD {
                return own.step(&blind(puzzle), ends_turn, monitor);
            }
            let reversed = Reversed::new(puzzle);
            let stepped = own.step(&reversed, ends_turn, monitor);
            reversed.confirm().map_err(|lack| monitor.lacks(lack)).and(stepped)
        })
    }

    fn distance(&self, puzzle: &impl Over<S, M>, side: usize, id: Id) -> Distance {
        self.sides[side].frontier.graph.distance(puzzle, id)
    }

    /// Notes the path through the choice of `side`, if the other side has that state too.
    fn note_meeting(
        &mut self,
        puzzle: &impl Over<S, M>,
        side: usize,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Some(own) = self.sides[side].chosen else { return Ok(()) };
        let Some(other) = self.sides[1 - side].states.id_of(puzzle, &self.sides[side].states[own])
        else {
            return Ok(());
        };
        let length = self.distance(puzzle, side, own).plus(self.distance(puzzle, 1 - side, other));
        let Some(length) = length.filter(|length| length.cost <= monitor.cost_limit()) else {
            return Ok(());
        };
        if self.best.is_none_or(|best| rank(length, monitor) < rank(best, monitor)) {
            self.best = Some(length);
            self.meetings.clear();
        }
        if self.best == Some(length) {
            metered::push(
                &mut self.meetings,
                if side == FORWARD { [own, other] } else { [other, own] },
                monitor,
            )?;
        }
        Ok(())
    }

    fn solution(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: Distance,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        if !monitor.any_optimal() {
            return self.earliest_path(puzzle, best, monitor);
        }
        let solution = retrace(puzzle, self.first_path(puzzle, monitor)?, None, monitor)?;
        let is_real = solution.cost() == best.cost
            && solution.states().last().is_some_and(|end| puzzle.is_goal(end));
        if is_real { Ok(solution) } else { Err(monitor.blame(Cause::LostPath)) }
    }

    /// The states on the way to the first meeting, and on from it.
    fn first_path(
        &self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Vec<S>, StopReason> {
        let mut trail =
            |side: usize| self.sides[side].trail_to(puzzle, self.meetings[0][side], monitor);
        let ((mut path, _), (rest, _)) = (trail(FORWARD)?, trail(BACKWARD)?);
        metered::make_room_for(rest.len(), &mut path, monitor)?;
        path.extend(rest.into_iter().rev().skip(1));
        Ok(path)
    }

    /// The canonical solution. A state is on some `best` path if it leads to a meeting
    /// on the forward side, or has the right distance on the backward side.
    fn earliest_path(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: Distance,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let meetings = Vec::from_iter(self.meetings.iter().map(|ids| ids[FORWARD]));
        self.sides[FORWARD].frontier.graph.mark_useful(&meetings, monitor)?;
        let [forward, backward] = &self.sides;
        let is_on_the_way = |state: &S, so_far: Distance| {
            let is_marked = |id| {
                forward.frontier.graph.status(id) == NodeStatus::Marked
                    && self.distance(puzzle, FORWARD, id) == so_far
            };
            let is_as_near = |id| so_far.plus(self.distance(puzzle, BACKWARD, id)) == Some(best);
            forward.states.id_of(puzzle, state).is_some_and(is_marked)
                || backward.states.id_of(puzzle, state).is_some_and(is_as_near)
        };
        let starts = &forward.states.states()[..forward.frontier.graph.start_count as usize];
        let start = starts.iter().find(|start| is_on_the_way(start, Distance::ZERO));
        let path =
            begin_at(puzzle, start.ok_or_else(|| monitor.blame(Cause::LostPath))?, best, monitor)?;
        complete(puzzle, path, best, is_on_the_way, monitor)
    }
}
