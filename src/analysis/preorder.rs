//! The states that the start can reach, depth first.

use std::hash::Hash;
use std::iter;

use crate::model::{Puzzle, StopReason};
use crate::run::{Monitor, Search};
use crate::storage::{StateSet, metered};

struct Preorder<S> {
    seen: StateSet<S>,
    /// The next one last.
    waiting: Vec<S>,
}

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Lists the states that the start can reach, lazily, in the order that depth-first search first
    /// meets them. For their costs, or a limit on those, use [`reachable`](Self::reachable).
    ///
    /// It goes on through goals, reads no costs or bounds, and with symmetry gives one state of each
    /// class. If the budget runs out, the last item says so.
    ///
    /// ```
    /// let moves = |&n: &u32| [2 * n, 2 * n + 1].into_iter().filter(|&next| next <= 5);
    /// let tree = fewest::unweighted(1, moves, |_| false);
    /// assert_eq!(fewest::Search::new(&tree).preorder().collect::<Result<Vec<_>, _>>()?, [1, 2, 4, 5, 3]);
    /// # Ok::<(), fewest::StopReason>(())
    /// ```
    pub fn preorder(&self) -> impl Iterator<Item = Result<P::State, StopReason>> + use<'p, P> {
        let (puzzle, mut monitor) = (self.puzzle, self.settings.monitor(None));
        let mut walk = Some(self.with_starts(&mut monitor, |starts, monitor| {
            let mut walk = Preorder { seen: StateSet::default(), waiting: Vec::new() };
            walk.add(puzzle, starts.iter().cloned(), monitor).map(|()| walk)
        }));
        iter::from_fn(move || {
            let next = match walk.as_mut()? {
                Ok(walk) => walk.next(puzzle, &mut monitor),
                Err(reason) => Err(*reason),
            };
            let item = monitor.confirm().and(next).transpose();
            walk.take_if(|_| !matches!(item, Some(Ok(_))));
            item
        })
        .fuse()
    }
}

impl<S: Clone + Eq + Hash> Preorder<S> {
    fn next(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<Option<S>, StopReason> {
        if let Some(last) = self.seen.states().last().cloned() {
            monitor.expand()?;
            self.add(puzzle, puzzle.successors(&last).into_iter().map(|(_, next)| next), monitor)?;
        }
        while let Some(state) = self.waiting.pop() {
            monitor.poll_round(self.waiting.len())?;
            monitor.release(puzzle.heap_bytes(&state));
            if self.seen.is_crowded() {
                self.seen.make_room(puzzle, monitor)?;
            }
            if self.seen.insert(puzzle, state.clone(), monitor)?.is_some() {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    fn add(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        states: impl Iterator<Item = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let first = self.waiting.len();
        for state in states {
            monitor.reserve(puzzle.heap_bytes(&state))?;
            metered::push(&mut self.waiting, state, monitor)?;
        }
        self.waiting[first..].reverse();
        Ok(())
    }
}
