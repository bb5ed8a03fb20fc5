//! Follows every path of some length from its roots, to fill a filter or to find a goal.
//!
//! It is a depth-first search whose steps are batches of states, so that their cache misses
//! overlap. Batches keep their order, and so the first path that it finds is the canonical one.

use std::ops::Range;

use super::filter::{BloomFilter, OuterLayers, hash_of};
use super::layers::StoredLayers;
use super::roots::Roots;
use crate::model::{Cost, Event, Puzzle, Reversed, StopReason};
use crate::run::Monitor;
use crate::run::hardware::with_wide_vectors;
use crate::storage::metered;

/// A batch stays in the first-level cache.
const BATCH_BYTES: usize = 16 << 10;

/// For unit costs.
pub(crate) struct Sweep<'a, P: Puzzle> {
    pub(super) puzzle: &'a P,
    /// To follow in place of the puzzle's own moves.
    pub(super) reversed: Option<&'a Reversed<'a, P>>,
    pub(super) roots: Roots<'a, P::State>,
    /// The length of the paths, beyond the roots.
    pub(super) moves: Cost,
    pub(super) aim: Aim<'a, P::State>,
    pub(super) batch: usize,
    /// About how many states it will generate.
    #[cfg_attr(not(feature = "parallel"), expect(dead_code))]
    pub work: f64,
    /// A thread that has generated more gives up, as [`TooDeep`](StopReason::TooDeep).
    pub allowance: u64,
}

pub(super) enum Aim<'a, S> {
    /// Insert where each path ends.
    Fill(&'a BloomFilter),
    /// Find the first path that can reach a goal in time. A search knows that none can do so sooner.
    /// A listing has a `slack`, and knows that none can do so more than that many moves sooner.
    Find { inner: &'a StoredLayers<S>, outer: &'a OuterLayers, slack: Option<Cost> },
}

pub(crate) struct Swept<S> {
    /// How many states were inserted, looked up, or cut off for being too far from a goal.
    pub ends: u64,
    generated: u64,
    /// From a source into the inner layers of the table.
    pub path: Option<Vec<S>>,
}

struct SweepNode<S> {
    state: S,
    /// Only where a filter needs it.
    hash: u64,
    /// Its place in the batch above, or a root's among the roots.
    parent: u32,
    run: u32,
}

/// The states at one depth.
pub(crate) struct Batch<S> {
    nodes: Vec<SweepNode<S>>,
    expanded: usize,
    /// The most that its states have owned.
    bytes: usize,
}

impl<S> Default for Swept<S> {
    fn default() -> Self {
        Self { ends: 0, generated: 0, path: None }
    }
}

impl<P: Puzzle> Sweep<'_, P> {
    /// The states in a batch. Each depth has one, so a small budget gets small ones.
    pub(super) fn batch_for(monitor: &Monitor) -> usize {
        BATCH_BYTES.min(monitor.memory_limit() / 256) / size_of::<SweepNode<P::State>>() + 1
    }

    /// The `nth` stretch of the frontier, if it is cut into about `count` or more.
    pub fn part(&self, nth: usize, count: usize) -> Option<Range<usize>> {
        let Range { start, end } = self.roots.frontier;
        let len = ((end - start) / count).clamp(1, self.batch);
        Some(start + nth * len..end.min(start + (nth + 1) * len)).filter(|part| !part.is_empty())
    }

    /// Does it all on this thread.
    pub fn alone(&self, monitor: &mut Monitor) -> Result<Swept<P::State>, StopReason> {
        self.over((0..).map_while(|nth| self.part(nth, 1)), monitor)
    }

    pub(super) fn over(
        &self,
        parts: impl Iterator<Item = Range<usize>>,
        monitor: &mut Monitor,
    ) -> Result<Swept<P::State>, StopReason> {
        monitor.with_scratch_memory(|monitor| {
            let (mut batches, mut swept) = (Vec::new(), Swept::default());
            for part in parts {
                self.below(part, true, &mut batches, &mut swept, monitor)?;
                if swept.path.is_some() {
                    break;
                }
            }
            Ok(swept)
        })
    }

    /// Sweeps from one part of the frontier, and adds to `swept`.
    pub fn below(
        &self,
        part: Range<usize>,
        is_alone: bool,
        batches: &mut Vec<Batch<P::State>>,
        swept: &mut Swept<P::State>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let mut depth = 0;
        loop {
            if depth == batches.len() {
                metered::push(
                    batches,
                    Batch { nodes: Vec::new(), expanded: 0, bytes: 0 },
                    monitor,
                )?;
            }
            let (above, [batch, ..]) = batches.split_at_mut(depth) else { unreachable!() };
            let left = self.moves - depth as Cost;
            let filter = match self.aim {
                Aim::Fill(filter) => (left == 0).then_some(filter),
                Aim::Find { outer, .. } => outer.at(left),
            };
            batch.nodes.clear();
            match self.reversed {
                _ if depth == 0 => part.clone().try_for_each(|id| {
                    metered::push(&mut batch.nodes, self.root(id, filter), monitor)
                })?,
                Some(reversed) => {
                    self.expand(reversed, above, &mut batch.nodes, filter, monitor)?
                }
                None => self.expand(self.puzzle, above, &mut batch.nodes, filter, monitor)?,
            }
            self.charge(batch, monitor)?;
            batch.expanded = 0;
            swept.generated += batch.nodes.len() as u64;
            if swept.generated > self.allowance {
                return Err(StopReason::TooDeep);
            }
            if let Some(found) =
                self.sift(&mut batch.nodes, left, filter, is_alone, &mut swept.ends)
            {
                swept.path = Some(self.path_to(found, &batches[..=depth]));
                return Ok(());
            }
            // Going on from the deepest unfinished batch keeps one batch for each depth, and no
            // more.
            match batches[..=depth].iter().rposition(|batch| batch.expanded < batch.nodes.len()) {
                Some(deepest) => depth = deepest + 1,
                None => return monitor.poll(),
            }
        }
    }

    fn root(&self, id: usize, filter: Option<&BloomFilter>) -> SweepNode<P::State> {
        let state = self.roots.states[id].clone();
        let hash = filter.map_or(0, |_| hash_of(self.puzzle, &state));
        SweepNode { state, hash, parent: id as u32, run: self.roots.links[id].run }
    }

    /// Expands the last batch of `above` until `children` is a batch too. The search spends nearly
    /// all its time here.
    #[expect(clippy::explicit_counter_loop, reason = "see the loop")]
    fn expand(
        &self,
        puzzle: &impl Puzzle<State = P::State>,
        above: &mut [Batch<P::State>],
        children: &mut Vec<SweepNode<P::State>>,
        filter: Option<&BloomFilter>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Some((parents, older)) = above.split_last_mut() else { return Ok(()) };
        with_wide_vectors(
            #[inline(always)]
            || {
                let rule = puzzle.move_pruning();
                while children.len() < self.batch
                    && let Some(node) = parents.nodes.get(parents.expanded)
                {
                    monitor.expand()?;
                    let (parent, first) = (parents.expanded as u32, children.len());
                    let back = older.last().filter(|_| rule.is_none());
                    let back = back.map(|batch| &batch.nodes[node.parent as usize].state);
                    puzzle.trace(Event::Expand { state: &node.state, distance: None, bound: None });
                    // The compiler may not inline `enumerate`, and would then lose the wide
                    // vectors.
                    let mut round = 0;
                    for (mv, state) in puzzle.successors(&node.state) {
                        monitor.poll_round(round)?;
                        round += 1;
                        let Some(run) = rule.as_ref().map_or(Some(0), |rule| rule(node.run, &mv))
                        else {
                            continue;
                        };
                        if back != Some(&state) {
                            metered::push(
                                children,
                                SweepNode { state, hash: 0, parent, run },
                                monitor,
                            )?;
                        }
                    }
                    if let Some(filter) = filter {
                        for child in &mut children[first..] {
                            child.hash = hash_of(puzzle, &child.state);
                            filter.prefetch(child.hash);
                        }
                    }
                    parents.expanded += 1;
                }
                monitor.ledger.stats.generated += children.len() as u64;
                Ok(())
            },
        )
    }

    fn charge(&self, batch: &mut Batch<P::State>, monitor: &mut Monitor) -> Result<(), StopReason> {
        let owned = batch.nodes.iter().map(|node| self.puzzle.heap_bytes(&node.state));
        let bytes = owned.sum::<usize>();
        monitor
            .reserve(bytes.saturating_sub(batch.bytes))
            .map(|()| batch.bytes = batch.bytes.max(bytes))
    }

    /// Keeps the nodes that are worth expanding with `left` moves to go, or else gives the place of
    /// the first that surely leads to a goal.
    #[inline]
    fn sift(
        &self,
        nodes: &mut Vec<SweepNode<P::State>>,
        left: Cost,
        filter: Option<&BloomFilter>,
        is_alone: bool,
        ends: &mut u64,
    ) -> Option<usize> {
        let (puzzle, mut count) = (self.puzzle, nodes.len());
        match (&self.aim, filter) {
            (Aim::Fill(_), None) => {}
            (Aim::Fill(_), Some(filter)) => {
                nodes.drain(..).for_each(|node| filter.insert(node.hash, is_alone))
            }
            (&Aim::Find { inner, outer, slack: Some(slack @ 1..) }, Some(_)) => {
                let nearest = left.saturating_sub(slack).max(inner.radius);
                nodes.retain(|node| {
                    (nearest..=left).any(|distance| match outer.at(distance) {
                        Some(filter) => filter.may_hold(node.hash),
                        None => inner.distance(puzzle, &node.state).is_some(),
                    })
                })
            }
            (Aim::Find { .. }, Some(filter)) => nodes.retain(|node| filter.may_hold(node.hash)),
            (Aim::Find { inner, .. }, None) if left <= inner.radius => {
                let is_near = |node: &SweepNode<_>| {
                    inner.distance(puzzle, &node.state).is_some_and(|to_go| to_go <= left)
                };
                if let found @ Some(_) = nodes.iter().position(is_near) {
                    return found;
                }
                nodes.clear();
            }
            (Aim::Find { .. }, None) => nodes.retain(|node| {
                let bound = puzzle.lower_bound_against(&node.state, left);
                // No later pass would get further at a dead end.
                count -= usize::from(bound.is_none());
                bound.is_some_and(|bound| bound <= left)
            }),
        }
        *ends += (count - nodes.len()) as u64;
        // In a search, a goal that comes too soon is one that the table has not been told of.
        let is_searching = matches!(self.aim, Aim::Find { slack: None, .. });
        nodes.iter().position(|node| is_searching && puzzle.is_goal(&node.state))
    }

    fn path_to(&self, mut place: usize, batches: &[Batch<P::State>]) -> Vec<P::State> {
        let mut upwards = Vec::new();
        for batch in batches.iter().rev() {
            upwards.push(batch.nodes[place].state.clone());
            place = batch.nodes[place].parent as usize;
        }
        let mut path = self.roots.path_to(place);
        path.extend(upwards.into_iter().rev().skip(1));
        path
    }
}
