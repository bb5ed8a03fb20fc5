//! Abstractions as recipes, whose files are tested against the puzzle as they load.

use std::hash::Hash;
use std::io::Read;
use std::path::Path;

use super::bound::{Abstraction, DistanceTables};
use super::build::{AbstractionError, additive, single};
use super::search::BackwardSearch;
use super::view::Keying;
use crate::heuristics::file::{self, FileError, FileProblem};
use crate::heuristics::identity;
use crate::heuristics::recipe::Recipe;
use crate::heuristics::survey::{Surveyed, WHOLE, audit_bound};
use crate::model::{Puzzle, Reversed, StopReason};
use crate::run::{Monitor, Search};

impl<P: Puzzle> Search<'_, '_, P> {
    /// [`abstraction`](Self::abstraction), for [`load_or_build`](crate::patterns::load_or_build).
    ///
    /// `identity` names the puzzle and the key. It is a string, or [any other `Hash`](identity::identity),
    /// such as the level itself. A table of up to about a million keys is also tested whole as it
    /// loads, and is built again if it is too high anywhere. A larger one is tested near the goals,
    /// so its identity must change whenever the moves, costs, goals or keys do.
    pub fn abstraction_recipe<K, F>(
        &self,
        identity: impl Hash,
        key: F,
    ) -> impl Recipe<Table = Abstraction<F>, Error = AbstractionError<P::State>>
    where
        K: Eq + Hash,
        F: Fn(&P::State) -> K + Clone,
    {
        Stored {
            search: self,
            identity: identity::identity(identity),
            keying: single(key.clone()),
            key,
        }
    }

    /// [`additive_abstraction`](Self::additive_abstraction), for
    /// [`load_or_build`](crate::patterns::load_or_build). The tables share one file.
    pub fn additive_recipe<K, C: Eq + Hash, F>(
        &self,
        identity: impl Hash,
        count: usize,
        key: F,
        context: impl Fn(&P::State) -> C,
        payer: impl Fn(&P::State, &P::State) -> usize,
    ) -> impl Recipe<Table = Abstraction<F, true>, Error = AbstractionError<P::State>>
    where
        K: Eq + Hash,
        F: Fn(usize, &P::State) -> K + Clone,
    {
        Stored {
            search: self,
            identity: identity::identity(identity),
            keying: additive(count, key.clone(), context, payer),
            key,
        }
    }
}

struct Stored<'s, 'p, 'c, P: Puzzle, Key, F, G, const SUM: bool> {
    search: &'s Search<'p, 'c, P>,
    identity: String,
    keying: Keying<F, G>,
    /// As the user wrote it, for the finished tables.
    key: Key,
}

impl<P, Key: Clone, F, G, K, C, const SUM: bool> Stored<'_, '_, '_, P, Key, F, G, SUM>
where
    P: Puzzle,
    K: Eq + Hash,
    C: Eq + Hash,
    F: Fn(usize, &P::State) -> (K, C),
    G: Fn(&P::State, &P::State) -> usize,
{
    fn read(&self, source: &mut dyn Read, len: u64) -> Result<Abstraction<Key, SUM>, FileProblem> {
        let tables = DistanceTables::read(source, len, &self.identity)?;
        if tables.each.len() > self.keying.count {
            return Err(FileProblem::stale(&self.identity));
        }
        // The budget is for building. A table must load whatever that is, and never untested.
        let mut search = Search::new(self.search.puzzle);
        search.starts = self.search.starts.clone();
        search.settings.budget.cancel = self.search.settings.budget.cancel.clone();
        search.settings.terms.audits = self.search.settings.terms.audits;
        let (audited, _) = search.monitored(|starts, monitor| self.audit(&tables, starts, monitor));
        match audited.map_err(|stopped| stopped.reason) {
            Ok(()) => Ok(Abstraction { key: self.key.clone(), tables }),
            Err(StopReason::FaultyPuzzle) => Err(FileProblem::stale(&self.identity)),
            Err(reason) => Err(FileProblem::Unaudited(reason)),
        }
    }

    /// Tests every state if they are few, and otherwise one for each key, as building does.
    fn audit(
        &self,
        tables: &DistanceTables,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if !monitor.terms.audits {
            return Ok(());
        }
        let bound = |state: &P::State| tables.sum(|table| (self.keying.key)(table, state).0);
        let puzzle = self.search.puzzle;
        let audited = audit_bound(puzzle, starts, &bound, tables.extent(), monitor);
        if let Surveyed::Whole(_) = audited.map_err(|finding| finding.reason(monitor))? {
            return Ok(());
        }
        let is_large = tables.key_count() > WHOLE;
        let most_expanded = if is_large { (WHOLE / tables.each.len()) as u64 } else { u64::MAX };
        let reversed = &Reversed::new(puzzle);
        for (number, table) in tables.each.iter().enumerate() {
            let mut search = BackwardSearch::new(self.keying.view(reversed, number), 0);
            search.loaded = Some((table, most_expanded));
            let (goals, helper) =
                (&mut reversed.starts().into_iter().flatten(), &mut monitor.helper());
            helper.terms.max_cost = table.beyond.map(|beyond| beyond.saturating_sub(1));
            match search.run(goals, &[], helper) {
                Err(StopReason::Nodes | StopReason::Memory) if is_large => {}
                ran => ran?,
            }
        }
        Ok(())
    }
}

impl<P, Key: Clone, F, G, K, C, const SUM: bool> Recipe for Stored<'_, '_, '_, P, Key, F, G, SUM>
where
    P: Puzzle,
    K: Eq + Hash,
    C: Eq + Hash,
    F: Fn(usize, &P::State) -> (K, C),
    G: Fn(&P::State, &P::State) -> usize,
{
    type Table = Abstraction<Key, SUM>;
    type Error = AbstractionError<P::State>;

    fn build(&mut self) -> Result<Self::Table, Self::Error> {
        Ok(Abstraction { key: self.key.clone(), tables: self.search.tables(&self.keying)? })
    }

    fn save(&self, table: &Self::Table, path: impl AsRef<Path>) -> Result<(), FileError> {
        table.save(path, &self.identity)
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
        tables.len() == self.keying.count
            && tables.iter().all(|table| table.beyond.is_none_or(|beyond| beyond > wanted))
    }
}
