//! Checks on the states that lead to a goal, which tables hold whether a start reaches them or not.

use std::collections::HashMap;
use std::hash::Hash;

use super::fault::{Fault, FaultKind};
use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::heuristics::abstraction::AbstractView;
use crate::model::{Puzzle, Reversed, StopReason, plain};
use crate::run::Monitor;

/// About what an entry of a map takes beside its key and value, at its worst while the map grows.
const ENTRY_BYTES: usize = 64;
/// Far more states may lead to a goal than a start reaches, even in a check that has no budget.
const MOST_INDEXED: u64 = 1 << 21;

type Inspected<P> = Result<Option<Fault<<P as Puzzle>::State, <P as Puzzle>::Move>>, StopReason>;

/// The first state that has been met with each key.
pub(super) struct Owners<K, S>(HashMap<K, S>);

impl<K, S> Default for Owners<K, S> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, S: Clone + Eq> Owners<K, S> {
    /// The owner of `key`, if that is another state.
    pub fn twin(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        key: K,
        state: &S,
        monitor: &mut Monitor,
    ) -> Result<Option<&S>, StopReason> {
        if !self.0.contains_key(&key) {
            monitor.reserve(ENTRY_BYTES + 4 * size_of::<(K, S)>() + puzzle.heap_bytes(state))?;
            self.0.try_reserve(1).map_err(|_| StopReason::Memory)?;
        }
        Ok(Some(&*self.0.entry(key).or_insert_with(|| state.clone()))
            .filter(|&owner| owner != state))
    }
}

/// Two states that share a dense index.
pub(super) fn collision<P: Puzzle>(puzzle: &P, monitor: &mut Monitor) -> Inspected<P> {
    if puzzle.dense_index(&puzzle.start()).is_none()
        || puzzle.predecessors(&puzzle.start()).is_none()
    {
        return Ok(None);
    }
    let (mut owners, end) = (Owners::default(), monitor.expanded() + MOST_INDEXED);
    first_fault(&Reversed::new(puzzle), monitor, |state, monitor| {
        if monitor.expanded() > end {
            return Err(StopReason::Nodes);
        }
        // Predecessors that no start reaches need not have an index, and may have no end.
        let dense = puzzle.dense_index(state).filter(|dense| dense.index < dense.count);
        let index = dense.ok_or(StopReason::Unsupported)?.index;
        let twin = owners.twin(puzzle, index, state, monitor)?;
        Ok(twin.map(|twin| (FaultKind::IndexCollision { index }, twin.clone())))
    })
}

/// Two states that share a key, and cannot stand for each other.
pub(super) fn false_key<P: Puzzle, K: Eq + Hash>(
    puzzle: &P,
    key: impl Fn(&P::State) -> K,
    monitor: &mut Monitor,
) -> Inspected<P> {
    let (reversed, mut owners) = (&Reversed::new(puzzle), Owners::default());
    let view = AbstractView { reversed, key: &key, pays: None::<fn(&_, &_) -> bool> };
    first_fault(reversed, monitor, |state, monitor| {
        match owners.twin(puzzle, key(state), state, monitor)? {
            Some(twin) if !view.are_alike(twin, state).map_err(|cause| monitor.blame(cause))? => {
                Ok(Some((FaultKind::FalseKey, twin.clone())))
            }
            _ => Ok(None),
        }
    })
}

/// Goes breadth-first from the goals, until `inspect` finds a fault and the twin that shows it.
fn first_fault<P: Puzzle>(
    reversed: &Reversed<P>,
    monitor: &mut Monitor,
    mut inspect: impl FnMut(
        &P::State,
        &mut Monitor,
    ) -> Result<Option<(FaultKind, P::State)>, StopReason>,
) -> Inspected<P> {
    let (bare, goals) = (&plain(reversed), reversed.starts().or(Err(StopReason::Unsupported))?);
    let mut search = BreadthFirst::<_, _>::new(bare, goals, Purpose::AllStates, monitor)?;
    let mut inspected = 0;
    while search.can_expand() {
        search.expand_some(bare, monitor)?;
        for state in &search.states.states()[inspected..search.next as usize] {
            if let Some((kind, twin)) = inspect(state, monitor)? {
                let fault = Fault::new(kind, state.clone(), Vec::new());
                return Ok(Some(Fault { twin: Some(twin), ..fault }));
            }
        }
        inspected = search.next as usize;
    }
    reversed.confirm().map(|()| None).or(Err(StopReason::Unsupported))
}
