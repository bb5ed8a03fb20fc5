//! A trie of runs of moves, and the Aho-Corasick automaton that spots the redundant ones.

use crate::model::StopReason;
use crate::run::Monitor;
use crate::storage::metered;

/// A run's number in the trie.
pub(super) type RunId = u32;

/// The entry for a move that ends a redundant run.
pub(super) const PRUNED: RunId = RunId::MAX;
/// The entry for a run that no context has made.
const UNTRIED: RunId = 0;

/// The runs that are the best to their state in some context. A run that has only ever been beaten
/// is redundant, and its entry is [`PRUNED`].
pub(super) struct Runs {
    /// For each run, a row with what each move makes of it.
    longer: Vec<RunId>,
    columns: usize,
}

impl Runs {
    pub const EMPTY: RunId = 0;

    #[inline]
    pub fn new(columns: usize, monitor: &mut Monitor) -> Result<Self, StopReason> {
        Ok(Self { longer: metered::zeroed(columns, monitor)?, columns })
    }

    fn place(&self, run: RunId, column: usize) -> usize {
        run as usize * self.columns + column
    }

    pub fn note_beaten(&mut self, run: RunId, column: usize) {
        let place = self.place(run, column);
        if self.longer[place] == UNTRIED {
            self.longer[place] = PRUNED;
        }
    }

    #[inline]
    pub fn note_best(
        &mut self,
        run: RunId,
        column: usize,
        monitor: &mut Monitor,
    ) -> Result<RunId, StopReason> {
        let (place, len) = (self.place(run, column), self.longer.len());
        if let UNTRIED | PRUNED = self.longer[place] {
            u32::try_from(len + self.columns).map_err(|_| StopReason::Memory)?;
            metered::make_room_for(self.columns, &mut self.longer, monitor)?;
            self.longer.resize(len + self.columns, UNTRIED);
            self.longer[place] = (len / self.columns) as RunId;
        }
        Ok(self.longer[place])
    }

    /// The table of a [`PruningRule`](super::PruningRule). Its states are the runs that a redundant
    /// one begins with, and it is always in the longest of those that the path ends with.
    #[inline]
    pub fn into_automaton(mut self, monitor: &mut Monitor) -> Result<Vec<u32>, StopReason> {
        let count = self.longer.len() / self.columns;
        // By run: its parent, the longest shorter run that it ends with, and whether it is a state.
        let mut runs: Vec<(RunId, RunId, bool)> =
            metered::filled(count, Default::default, monitor)?;
        let mut shortest_first = metered::with_capacity(count, monitor)?;
        shortest_first.push(Self::EMPTY);
        for next in 0..count {
            monitor.poll_round(next)?;
            let Some(&run) = shortest_first.get(next) else { break };
            for column in 0..self.columns {
                let (place, suffix) = (self.place(run, column), runs[run as usize].1);
                let fallback = if run == Self::EMPTY {
                    Self::EMPTY
                } else {
                    self.longer[self.place(suffix, column)]
                };
                match self.longer[place] {
                    _ if fallback == PRUNED => self.longer[place] = PRUNED,
                    UNTRIED => self.longer[place] = fallback,
                    PRUNED => runs[run as usize].2 = true,
                    longer => {
                        runs[longer as usize] = (run, fallback, false);
                        shortest_first.push(longer);
                    }
                }
            }
        }
        for &run in shortest_first.iter().rev() {
            let (parent, _, is_state) = runs[run as usize];
            runs[parent as usize].2 |= is_state || run == Self::EMPTY;
        }

        // Any other run acts as the longest state that it ends with.
        let (mut rows, mut len): (Vec<u32>, _) = (metered::zeroed(count, monitor)?, 0);
        for &run in &shortest_first {
            let (_, suffix, is_state) = runs[run as usize];
            rows[run as usize] = if is_state { len } else { rows[suffix as usize] };
            len += u32::from(is_state) * self.columns as u32;
        }
        let states = shortest_first.iter().filter(|&&run| runs[run as usize].2);
        let entries = states.flat_map(|&run| &self.longer[self.place(run, 0)..][..self.columns]);
        let mut table = metered::with_capacity(len as usize, monitor)?;
        table.extend(entries.map(|&next| rows.get(next as usize).copied().unwrap_or(PRUNED)));
        Ok(table)
    }
}
