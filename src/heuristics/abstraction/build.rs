//! From a search and a key to tables.

use std::error::Error;
use std::hash::Hash;

use super::bound::{Abstraction, DistanceTables};
use super::search::BackwardSearch;
use super::view::Keying;
use crate::engine::audit::Finding;
use crate::heuristics::sample::sample;
use crate::heuristics::survey::{Extent, Surveyed, aside, audit_bound, survey};
use crate::messages::messages;
use crate::model::{Cause, Lack, Puzzle, Reversed, StopReason, plain};
use crate::run::{Monitor, Search, Stopped};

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
    /// The puzzle contradicts itself.
    #[non_exhaustive]
    Faulty {
        /// How.
        cause: Cause,
        /// As [`Report::witnesses`](crate::Report::witnesses).
        witnesses: Vec<S>,
    },
}

messages! {
    AbstractionError<S> where S: std::fmt::Debug,
    Self::Lacks(lack) => "{lack}",
    Self::FalseKey { first, second, .. } =>
        "the key is no true abstraction: these states share one, but the moves into them differ \
         in their keys or costs\n  state: {first:?}\n  state: {second:?}",
    Self::Faulty { cause, witnesses } if witnesses.is_empty() => "the puzzle is faulty: {cause}",
    Self::Faulty { cause, witnesses } => "the puzzle is faulty: {cause}\n  states: {witnesses:?}",
}

impl<S: std::fmt::Debug> Error for AbstractionError<S> {}

impl<S> From<Lack> for AbstractionError<S> {
    fn from(lack: Lack) -> Self {
        Self::Lacks(lack)
    }
}

#[allow(clippy::type_complexity, reason = "closures have no names")]
pub(super) fn single<S, K>(
    key: impl Fn(&S) -> K,
) -> Keying<impl Fn(usize, &S) -> (K, ()), fn(&S, &S) -> usize> {
    Keying { count: 1, key: move |_, state: &S| (key(state), ()), payer: None }
}

pub(super) fn additive<S, K, C, G>(
    count: usize,
    key: impl Fn(usize, &S) -> K,
    context: impl Fn(&S) -> C,
    payer: G,
) -> Keying<impl Fn(usize, &S) -> (K, C), G> {
    Keying {
        count,
        key: move |table, state: &S| (key(table, state), context(state)),
        payer: Some(payer),
    }
}

impl<P: Puzzle> Search<'_, '_, P> {
    /// Makes a [`Heuristic`](crate::Heuristic) from a `key` that forgets part of each state, by
    /// searching backwards from the goals once for each key. The puzzle needs
    /// [`goals`](Puzzle::goals), and [`predecessors`](Puzzle::predecessors) or
    /// [`Layering::Reversible`](crate::Layering::Reversible).
    ///
    /// The key must keep all that decides what the moves do to it: two states with one key need
    /// moves into them from the same other keys, at the same least costs. That is tested on a
    /// sample. The table is then held to the true distances of up to about a million states, so in a
    /// space of that size no key that makes a bound too high gets through.
    ///
    /// The table goes as far as [`max_cost`](Self::max_cost) and the budget allow. One that is
    /// [cut short](Abstraction::stopped) has the keys nearest to the goals, and gives any other the
    /// distance at which building stopped. A budget that ends the test of a small space cuts it short
    /// too, at the distance that was tested. Packing the finished table comes on top of a time limit. A
    /// cancellation does not wait for that, so beyond about 100,000 keys it leaves a table of zeros.
    ///
    /// Building holds each key in a slot 12 bytes larger, in an array that is a third to three quarters
    /// full. It also holds a state for each key of the last two layers or, with costs, for each move
    /// that leads beyond them. [The guide](crate::guide::pattern_databases) says how to choose a key.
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
        let tables = self.tables(&single(&key))?;
        Ok(Abstraction { key, tables })
    }

    /// Builds `count` [abstractions](Self::abstraction) whose distances add up, under one budget.
    ///
    /// - `key` is given the number of a table, and keeps that table's pieces.
    /// - `context` gives what else decides the moves: the blank's cell for sliding tiles, or `()`.
    ///   Only building needs it. A key gets the least of its distances in all contexts.
    /// - `payer` gives the number of the one table that pays for the move from one state to another.
    ///   To the rest, that move is free. It is not given the move, since a reversible puzzle would
    ///   have to search for the name of each one that it undoes.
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
        let tables = self.tables(&additive(count, &key, context, payer))?;
        Ok(Abstraction { key, tables })
    }

    pub(super) fn tables<K: Eq + Hash, C: Eq + Hash>(
        &self,
        keying: &Keying<
            impl Fn(usize, &P::State) -> (K, C),
            impl Fn(&P::State, &P::State) -> usize,
        >,
    ) -> Result<DistanceTables, AbstractionError<P::State>> {
        let (reversed, mut tables, mut error) =
            (&Reversed::new(self.puzzle), DistanceTables::default(), None);
        reversed.starts().map(drop)?;
        let (ended, stats) = self.monitored(|starts, monitor| {
            let samples =
                self.samples(starts, reversed, reversed.starts().into_iter().flatten(), monitor)?;
            let filled = fill(reversed, keying, &samples, &mut tables, &mut error, monitor);
            // A table that a budget has cut short is used too, so it is audited if there is time.
            let is_usable = matches!(filled, Ok(()) | Err(StopReason::Nodes | StopReason::Memory));
            if monitor.terms.audits && is_usable {
                audit(self.puzzle, starts, keying, &mut tables, &mut error, monitor)?;
            }
            filled
        });
        (tables.stopped, tables.stats) = (ended.err().map(|stopped| stopped.reason), stats);
        match (ended, error) {
            (Err(Stopped { reason: StopReason::FaultyPuzzle, .. }), Some(error)) => Err(error),
            (Err(Stopped { cause: Some(cause), .. }), _) => {
                Err(AbstractionError::Faulty { cause, witnesses: Vec::new() })
            }
            _ => Ok(reversed.confirm().map(|()| tables)?),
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

/// Adds each table to `tables`, as far as the budget allows. A key that fails on the `samples` or
/// on the way is the `error`.
fn fill<P: Puzzle, K: Eq + Hash, C: Eq + Hash>(
    reversed: &Reversed<P>,
    keying: &Keying<impl Fn(usize, &P::State) -> (K, C), impl Fn(&P::State, &P::State) -> usize>,
    samples: &[P::State],
    tables: &mut DistanceTables,
    error: &mut Option<AbstractionError<P::State>>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    // The tables of a sum tend to be of one size.
    let (mut ended, mut expected) = (Ok(()), 0);
    for table in 0..keying.count {
        let mut search = BackwardSearch::new(keying.view(reversed, table), expected);
        let (ran, packed) = monitor.with_scratch_memory(|monitor| {
            let ran = search.run(&mut reversed.starts().into_iter().flatten(), samples, monitor);
            *error = search.clash.take().map(|[first, second]| AbstractionError::FalseKey {
                first,
                second,
                table,
            });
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
}

/// Holds `tables` to the true distances. If the budget ends that early, they claim no more than has
/// been tested. A bound that is too high is the `error`.
fn audit<P: Puzzle, K: Eq + Hash, C: Eq + Hash>(
    puzzle: &P,
    starts: &[P::State],
    keying: &Keying<impl Fn(usize, &P::State) -> (K, C), impl Fn(&P::State, &P::State) -> usize>,
    tables: &mut DistanceTables,
    error: &mut Option<AbstractionError<P::State>>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let extent = tables.extent();
    let bound = |state: &P::State| tables.sum(|table| (keying.key)(table, state).0);
    match audit_bound(puzzle, starts, &bound, extent, monitor) {
        Ok(Surveyed::Short(reason, distance)) => {
            tables.cap(distance);
            Err(reason)
        }
        Ok(_) => Ok(()),
        Err(Finding::Stopped(reason)) => Err(reason),
        Err(Finding::Fault(cause, witnesses)) => {
            let clash = (cause == Cause::HighBound)
                .then(|| find_clash(&Reversed::new(puzzle), keying, extent, monitor));
            let faulty = AbstractionError::Faulty { cause, witnesses: witnesses.into() };
            *error = Some(clash.flatten().unwrap_or(faulty));
            Err(StopReason::FaultyPuzzle)
        }
    }
}

/// Two states that show why a bound is too high. Comparing all states is slow, so it is done only
/// once there is known to be such a pair.
fn find_clash<P: Puzzle, K: Eq + Hash, C: Eq + Hash>(
    reversed: &Reversed<P>,
    keying: &Keying<impl Fn(usize, &P::State) -> (K, C), impl Fn(&P::State, &P::State) -> usize>,
    extent: Extent,
    monitor: &mut Monitor,
) -> Option<AbstractionError<P::State>> {
    let mut states = Vec::new();
    let mut keep = |state: &P::State, _| {
        states.push(state.clone());
        true
    };
    survey(&plain(reversed), reversed.starts().ok()?, extent, &mut keep, monitor).ok()?;
    (0..keying.count).find_map(|table| {
        let mut search = BackwardSearch::new(keying.view(reversed, table), 0);
        aside(monitor, |monitor| search.run(&mut std::iter::empty(), &states, monitor)).err()?;
        search.clash.map(|[first, second]| AbstractionError::FalseKey { first, second, table })
    })
}
