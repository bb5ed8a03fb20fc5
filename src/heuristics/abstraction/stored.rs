//! Abstractions as recipes, whose files are tested against the puzzle as they load.

use std::hash::Hash;
use std::io::Read;
use std::path::Path;

use super::bound::{Abstraction, DistanceTables};
use super::build::AbstractionError;
use crate::heuristics::file::{self, FileError, FileProblem};
use crate::heuristics::recipe::Recipe;
use crate::heuristics::sample::{WALK, random_step};
use crate::model::{Cost, Heuristic, MoveCost, Puzzle, Reversed};
use crate::run::Search;

/// A loaded table is tested along this many random walks from the goals.
const WALKS: usize = 8;

impl<P: Puzzle> Search<'_, '_, P> {
    /// [`abstraction`](Self::abstraction), for [`load_or_build`](crate::patterns::load_or_build).
    ///
    /// `identity` names the puzzle and the key, so that a stored table is never used for another.
    /// It should change whenever the moves, costs, goals or keys do.
    pub fn abstraction_recipe<'s, K, F>(
        &'s self,
        identity: &'s str,
        key: F,
    ) -> impl Recipe<Table = Abstraction<F>, Error = AbstractionError<P::State>>
    where
        K: Eq + Hash,
        F: Fn(&P::State) -> K + Clone,
    {
        Stored { search: self, identity, count: 1, key, build: |key| self.abstraction(key) }
    }

    /// [`additive_abstraction`](Self::additive_abstraction), for
    /// [`load_or_build`](crate::patterns::load_or_build). The tables share one file.
    pub fn additive_recipe<'s, K, C: Eq + Hash, F>(
        &'s self,
        identity: &'s str,
        count: usize,
        key: F,
        context: impl Fn(&P::State) -> C,
        payer: impl Fn(&P::State, &P::State) -> usize,
    ) -> impl Recipe<Table = Abstraction<F, true>, Error = AbstractionError<P::State>>
    where
        K: Eq + Hash,
        F: Fn(usize, &P::State) -> K + Clone,
    {
        let build = move |key| self.additive_abstraction(count, key, &context, &payer);
        Stored { search: self, identity, count, key, build }
    }
}

struct Stored<'s, 'p, 'c, P: Puzzle, F, B> {
    search: &'s Search<'p, 'c, P>,
    identity: &'s str,
    count: usize,
    key: F,
    build: B,
}

impl<P: Puzzle, F: Clone, B> Stored<'_, '_, '_, P, F, B> {
    fn read<const SUM: bool>(
        &self,
        source: &mut dyn Read,
        len: u64,
    ) -> Result<Abstraction<F, SUM>, FileProblem>
    where
        Abstraction<F, SUM>: Heuristic<P::State>,
    {
        let tables = DistanceTables::read(source, len, self.identity)?;
        let (count, table) = (tables.each.len(), Abstraction { key: self.key.clone(), tables });
        if count > self.count || overestimates(&table, self.search.puzzle) {
            let expected = format!("{:?}", self.identity);
            let found = format!("{expected} with other keys, moves or goals");
            return Err(FileProblem::Foreign { found, expected });
        }
        Ok(table)
    }
}

impl<P, F, B, const SUM: bool> Recipe for Stored<'_, '_, '_, P, F, B>
where
    P: Puzzle,
    F: Clone,
    B: Fn(F) -> Result<Abstraction<F, SUM>, AbstractionError<P::State>>,
    Abstraction<F, SUM>: Heuristic<P::State>,
{
    type Table = Abstraction<F, SUM>;
    type Error = AbstractionError<P::State>;

    fn build(&mut self) -> Result<Self::Table, Self::Error> {
        (self.build)(self.key.clone())
    }

    fn save(&self, table: &Self::Table, path: impl AsRef<Path>) -> Result<(), FileError> {
        table.save(path, self.identity)
    }

    fn load(&self, path: impl AsRef<Path>) -> Result<Self::Table, FileError> {
        file::open(path.as_ref(), |source, len| self.read(source, len))
    }

    fn load_bytes(&self, bytes: &[u8]) -> Result<Self::Table, FileProblem> {
        self.read(&mut &*bytes, bytes.len() as u64)
    }

    fn is_met_by(&self, table: &Self::Table) -> bool {
        let wanted = self.search.settings.monitor(None).cost_limit();
        let tables = &table.tables.each;
        tables.len() == self.count
            && tables.iter().all(|table| table.beyond.is_none_or(|beyond| beyond > wanted))
    }
}

/// Whether `bound` is too high somewhere on a few walks from the goals. A table of keys that hash
/// otherwise is so at once.
fn overestimates<P: Puzzle>(bound: &impl Heuristic<P::State>, puzzle: &P) -> bool {
    let reversed = Reversed::new(puzzle);
    let goals = Vec::from_iter(reversed.starts().into_iter().flatten().take(WALKS));
    goals.iter().cycle().take(WALKS).enumerate().any(|(walk, goal)| {
        let mut seeds = walk * WALK..(walk + 1) * WALK;
        let onward = |(state, cost): &(P::State, Cost)| {
            let (mv, before) = random_step(&reversed, state, seeds.next()?)?;
            let cost = cost.saturating_add(reversed.cost(state, &mv, &before).get());
            Some((before, cost))
        };
        std::iter::successors(Some((goal.clone(), 0)), onward)
            .any(|(state, cost)| bound.estimate(&state).is_none_or(|bound| bound > cost))
    })
}
