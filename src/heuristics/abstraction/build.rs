//! From a search and a key to tables.

use std::error::Error;
use std::hash::Hash;

use super::bound::{Abstraction, DistanceTables};
use super::search::BackwardSearch;
use super::view::AbstractView;
use crate::heuristics::sample::sample;
use crate::messages::messages;
use crate::model::{Lack, Puzzle, Reversed, StopReason, plain};
use crate::run::{Monitor, Search};

/// The key is tested on this many states from the goals, at least and at most, and on half as many
/// from the starts.
const SAMPLES: [u64; 2] = [64, 2048];

/// Why there is no [`Abstraction`]. A budget that runs out is not among the reasons.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbstractionError<S> {
    /// The puzzle cannot be searched backwards.
    Lacks(Lack),
    /// The key forgets something that matters, so its distances could be too high.
    #[non_exhaustive]
    FalseKey {
        /// A state.
        first: S,
        /// Another that has its key, and cannot stand for it.
        second: S,
        /// Which table of a sum it is, or else 0.
        table: usize,
    },
    /// A move costs less than zero.
    NegativeCost,
}

messages! {
    AbstractionError<S> where S: std::fmt::Debug,
    Self::Lacks(lack) => "{lack}",
    Self::FalseKey { first, second, .. } =>
        "the key is no true abstraction: these states share one, but the moves into them differ \
         in their keys or costs\n  state: {first:?}\n  state: {second:?}",
    Self::NegativeCost => "a move has a negative cost",
}

impl<S: std::fmt::Debug> Error for AbstractionError<S> {}

impl<S> From<Lack> for AbstractionError<S> {
    fn from(lack: Lack) -> Self {
        Self::Lacks(lack)
    }
}

/// The type of a closure that is not there.
pub(super) type NoPayer<S> = fn(&S, &S) -> usize;

impl<P: Puzzle> Search<'_, '_, P> {
    /// Makes a [`Heuristic`](crate::Heuristic) from a `key` that forgets part of each state, by
    /// searching backwards from the goals once for each key. The puzzle needs
    /// [`goals`](Puzzle::goals), and [`predecessors`](Puzzle::predecessors) or
    /// [`Layering::Reversible`](crate::Layering::Reversible).
    ///
    /// The key must keep all that decides what the moves do to it: two states with one key need
    /// moves into them from the same other keys, at the same least costs. That is tested on a
    /// sample, and by [`check_abstraction`](Self::check_abstraction) on all states.
    ///
    /// The table goes as far as [`max_cost`](Self::max_cost) and the budget allow. One that is
    /// [cut short](Abstraction::stopped) is weaker, and still admissible.
    /// [The guide](crate::guide::pattern_databases) has more.
    ///
    /// ```
    /// use fewest::{Search, WithHeuristic};
    ///
    /// let flips = |&stack: &[u8; 7]| (2..=7).map(move |count| {
    ///     let mut flipped = stack;
    ///     flipped[..count].reverse();
    ///     flipped
    /// });
    /// let pancakes = fewest::unweighted([3, 1, 5, 0, 6, 2, 4], flips, |stack| stack.is_sorted())
    ///     .backwards([[0, 1, 2, 3, 4, 5, 6]], flips);
    ///
    /// // The three smallest pancakes look alike.
    /// let large = Search::new(&pancakes).abstraction(|stack| stack.map(|size| size.max(2)))?;
    /// let guided = WithHeuristic::new(&pancakes, large);
    /// assert_eq!(fewest::solve(&guided).solution(), fewest::solve(&pancakes).solution());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn abstraction<K, F>(&self, key: F) -> Result<Abstraction<F>, AbstractionError<P::State>>
    where
        K: Eq + Hash,
        F: Fn(&P::State) -> K,
    {
        let tables = self.tables(1, |_, state| (key(state), ()), None::<NoPayer<_>>)?;
        Ok(Abstraction { key, tables })
    }

    /// Builds `count` [abstractions](Self::abstraction) whose distances add up, under one budget.
    ///
    /// - `key` is given the number of a table, and keeps that table's pieces.
    /// - `context` gives what else decides the moves: the blank's cell for sliding tiles, or `()`.
    ///   Only building needs it. A key gets the least of its distances in all contexts.
    /// - `payer` gives the number of the one table that pays for the move from one state to another.
    ///   To the rest, that move is free.
    ///
    /// ```
    /// use fewest::{Heuristic, Search};
    ///
    /// let turns = |&[a, b]: &[u8; 2]| [[(a + 1) % 10, b], [(a + 9) % 10, b], [a, (b + 1) % 10], [a, (b + 9) % 10]];
    /// let lock = fewest::unweighted([3, 8], turns, |&dials| dials == [0, 0]).backwards([[0, 0]], turns);
    /// let sum = Search::new(&lock).additive_abstraction(2, |dial, dials| dials[dial], |_| (), |from, to| usize::from(from[1] != to[1]))?;
    /// assert_eq!(sum.estimate(&[3, 8]), Some(3 + 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn additive_abstraction<K, C: Eq + Hash, F>(
        &self,
        count: usize,
        key: F,
        context: impl Fn(&P::State) -> C,
        payer: impl Fn(&P::State, &P::State) -> usize,
    ) -> Result<Abstraction<F, true>, AbstractionError<P::State>>
    where
        K: Eq + Hash,
        F: Fn(usize, &P::State) -> K,
    {
        let tables =
            self.tables(count, |table, state| (key(table, state), context(state)), Some(payer))?;
        Ok(Abstraction { key, tables })
    }

    fn tables<K: Eq + Hash, C: Eq + Hash>(
        &self,
        count: usize,
        key: impl Fn(usize, &P::State) -> (K, C),
        payer: Option<impl Fn(&P::State, &P::State) -> usize>,
    ) -> Result<DistanceTables, AbstractionError<P::State>> {
        let (reversed, mut tables, mut false_key) =
            (&Reversed::new(self.puzzle), DistanceTables::default(), None);
        reversed.starts().map(drop)?;
        let goals = || reversed.starts().into_iter().flatten();
        let (ended, stats) = self.monitored(|starts, monitor| {
            let samples = self.samples(starts, reversed, goals(), monitor)?;
            // The tables of a sum tend to be of one size.
            let (mut ended, mut expected) = (Ok(()), 0);
            for table in 0..count {
                let pays =
                    payer.as_ref().map(|payer| move |from: &_, to: &_| payer(from, to) == table);
                let view = AbstractView { reversed, key: |state: &_| key(table, state), pays };
                let mut search = BackwardSearch::new(view, expected);
                let (ran, packed) = monitor.with_scratch_memory(|monitor| {
                    let ran = search.run(goals(), &samples, monitor);
                    false_key = search
                        .clash
                        .take()
                        .map(|[first, second]| AbstractionError::FalseKey { first, second, table });
                    expected = search.key_count();
                    (ran, search.pack(monitor))
                });
                // A table that has filled the memory leaves most of it to the next.
                match ran {
                    Err(StopReason::Memory) => ended = ran,
                    Err(reason) => {
                        tables.each.extend(packed);
                        return Err(reason);
                    }
                    Ok(()) => {}
                }
                let packed = packed?;
                monitor.reserve(packed.bytes())?;
                tables.each.push(packed);
            }
            ended
        });
        (tables.stopped, tables.stats) = (ended.err().map(|stopped| stopped.reason), stats);
        reversed.confirm()?;
        match tables.stopped {
            Some(StopReason::FaultyPuzzle) => {
                Err(false_key.unwrap_or(AbstractionError::NegativeCost))
            }
            _ => Ok(tables),
        }
    }

    /// States near the goals and near the starts. A small budget has few.
    fn samples(
        &self,
        starts: &[P::State],
        reversed: &Reversed<P>,
        goals: impl Iterator<Item = P::State>,
        monitor: &mut Monitor,
    ) -> Result<Vec<P::State>, StopReason> {
        let each = 32 + size_of::<P::State>() + self.puzzle.heap_bytes(&self.puzzle.start());
        let affordable = (monitor.memory_left() / 64 / each) as u64;
        let affordable = affordable.min(self.settings.budget.nodes.unwrap_or(u64::MAX));
        let count = affordable.clamp(SAMPLES[0], SAMPLES[1]) as usize;
        let mut samples = sample(&plain(reversed), goals, count, monitor)?;
        samples.extend(sample(&plain(self.puzzle), starts.iter().cloned(), count / 2, monitor)?);
        Ok(samples)
    }
}
