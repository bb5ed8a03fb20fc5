//! The best runs from one state, and those that they beat.

use std::hash::Hash;

use super::columns::Columns;
use super::runs::Runs;
use crate::model::{Cost, Distance, MoveCost, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, StateIds, metered};

pub(super) const MOST_MOVES: usize = 1 << 16;

/// Each node is a run that was the best to its state when it was met. The root is the empty run.
pub(super) struct Tree {
    /// The moves from each node that was expanded, in order.
    edges: Vec<Edge>,
    /// Where each of those nodes' edges end.
    ends: Vec<usize>,
    columns: Columns,
}

struct Edge {
    column: u32,
    /// The node that the move makes, or the earlier one that beats it.
    to: Id,
    is_beaten: bool,
}

fn after(so_far: Cost, step: impl MoveCost, monitor: &mut Monitor) -> Result<Cost, StopReason> {
    let sum =
        monitor.add_move(Distance::ZERO, step)?.and_then(|step| step.cost.checked_add(so_far));
    sum.ok_or(StopReason::CostOverflow)
}

impl Tree {
    /// Notes in `runs` which runs from `root` are the best to their states. It meets them by length
    /// and then in move order, so a run is beaten by any earlier one to its state that costs no
    /// more. `None` if a state has too many moves.
    pub fn grow<P: Puzzle<Move: Hash>>(
        puzzle: &P,
        root: P::State,
        longest: usize,
        (runs, columns): (&mut Runs, Columns),
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, StopReason> {
        let (mut states, mut tree) =
            (StateIds::default(), Self { edges: Vec::new(), ends: Vec::new(), columns });
        states.insert(puzzle, root, monitor)?;
        // By node: its state, run, length and cost. By state: its cheapest node.
        let mut nodes = metered::filled(1, || (0, Runs::EMPTY, 0, 0), monitor)?;
        let mut cheapest: Vec<Id> = metered::zeroed(1, monitor)?;
        while let Some(&(id, run, length, cost)) =
            nodes.get(tree.len()).filter(|node| node.2 < longest)
        {
            monitor.expand()?;
            let state = states[id].clone();
            for (place, (mv, next)) in puzzle.successors(&state).into_iter().enumerate() {
                if place == MOST_MOVES {
                    return Ok(None);
                }
                monitor.poll_round(place)?;
                let (key, column) = (states.key(puzzle, &next), columns.of(&mv));
                let cost = after(cost, puzzle.cost(&state, &mv, &next), monitor)?;
                let known = states.find(puzzle, &next, &key);
                let (to, is_beaten) = match known.map(|id| cheapest[id as usize]) {
                    Some(better) if nodes[better as usize].3 <= cost => {
                        runs.note_beaten(run, column);
                        (better, true)
                    }
                    _ => {
                        let id = known
                            .map_or_else(|| states.adder().push(puzzle, next, &key, monitor), Ok)?;
                        let node = Id::try_from(nodes.len()).or(Err(StopReason::Memory))?;
                        let run = runs.note_best(run, column, monitor)?;
                        metered::push(&mut nodes, (id, run, length + 1, cost), monitor)?;
                        metered::put(&mut cheapest, id, node, monitor)?;
                        (node, false)
                    }
                };
                metered::push(
                    &mut tree.edges,
                    Edge { column: column as u32, to, is_beaten },
                    monitor,
                )?;
            }
            metered::push(&mut tree.ends, tree.edges.len(), monitor)?;
        }
        states.free(puzzle, monitor);
        metered::free(nodes, monitor);
        metered::free(cheapest, monitor);
        Ok(Some(tree))
    }

    /// How many nodes were expanded.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether the runs that were beaten at the first `len` nodes are beaten from `root` too, by
    /// the same runs. One that is not legal from there needs no beating.
    pub fn holds_from<P: Puzzle<Move: Hash>>(
        &self,
        puzzle: &P,
        root: P::State,
        len: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        // By node: where its run leads from here, and at what cost, if it is legal.
        let (mut reached, mut begin) =
            (metered::filled(1, || Some((root.clone(), 0)), monitor)?, 0);
        for (node, &end) in self.ends.iter().enumerate().take(len) {
            if node % 16 == 0 {
                monitor.poll()?;
            }
            let mut edges = &self.edges[std::mem::replace(&mut begin, end)..end];
            let mut made = edges.iter().filter(|edge| !edge.is_beaten);
            made.try_for_each(|_| metered::push(&mut reached, None, monitor))?;
            let Some((state, cost)) = reached[node].clone() else { continue };
            for (mv, next) in puzzle.successors(&state).into_iter().take(MOST_MOVES) {
                let column = self.columns.of(&mv) as u32;
                let Some(place) = edges.iter().position(|edge| edge.column == column) else {
                    continue;
                };
                let cost = after(cost, puzzle.cost(&state, &mv, &next), monitor)?;
                let to = &mut reached[edges[place].to as usize];
                if !edges[place].is_beaten {
                    monitor.reserve(puzzle.heap_bytes(&next))?;
                    *to = Some((next, cost));
                } else if to.as_ref().is_none_or(|better| better.0 != next || better.1 > cost) {
                    return Ok(false);
                }
                edges = &edges[place + 1..];
            }
        }
        Ok(true)
    }

    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.edges, monitor);
        metered::free(self.ends, monitor);
    }
}
