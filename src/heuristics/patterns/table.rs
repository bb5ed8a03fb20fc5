//! A pattern table, the trait that describes it, and its file, whose body is its entries.

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

use crate::heuristics::file::{self, FileError, FileProblem, Magic};
use crate::heuristics::survey::{Extent, WHOLE, audit_bound};
use crate::model::{Cost, DenseIndex, Heuristic, Puzzle};
use crate::run::Monitor;

const MAGIC: Magic = *b"FEWESTPT";
/// The entry of a state that cannot reach a goal.
pub(super) const UNREACHABLE: u8 = u8::MAX;
/// Longer distances are cut down to this, which keeps them admissible.
pub(super) const FARTHEST: u8 = u8::MAX - 1;

/// The distance to a goal from every state of a [`Pattern`], at one byte each.
#[derive(Clone)]
pub struct PatternTable<A> {
    pub(super) pattern: A,
    pub(super) entries: Vec<u8>,
}

impl<A: Pattern> PatternTable<A> {
    /// The pattern that this table solves.
    pub fn pattern(&self) -> &A {
        &self.pattern
    }

    /// The cost from `state` to a goal, or `None` if there is no way. Costs above 254 read as 254,
    /// and a state that has no valid key as 0.
    #[inline(always)]
    pub fn distance(&self, state: &A::State) -> Option<Cost> {
        look_up(&self.pattern, &self.entries, state)
    }

    /// The lower bound for a puzzle whose states `project` turns into the pattern's.
    pub fn heuristic<S>(&self, project: impl Fn(&S) -> A::State) -> impl Heuristic<S> {
        move |state: &S| self.distance(&project(state))
    }

    /// Writes the table to `path`, replacing any file there.
    ///
    /// The file appears whole or not at all, even if several processes write it at once.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let (identity, entries) = (self.pattern.identity(), &self.entries);
        file::save(path.as_ref(), MAGIC, &identity, entries.len(), |out| out.write_all(entries))
    }

    /// Reads the table that [`save`](Self::save) wrote for `pattern`, and verifies it: the file, and
    /// that no distance is too high, for all keys of a table that has up to about a million.
    pub fn load(pattern: A, path: impl AsRef<Path>) -> Result<Self, FileError> {
        let entries = file::open(path.as_ref(), |source, len| read(&pattern, source, len))?;
        Ok(Self { pattern, entries })
    }

    /// As [`load`](Self::load), from the contents of the file: for programs with no file system.
    pub fn from_bytes(pattern: A, bytes: &[u8]) -> Result<Self, FileProblem> {
        Ok(Self { entries: read(&pattern, &mut &*bytes, bytes.len() as u64)?, pattern })
    }
}

impl<A: fmt::Debug> fmt::Debug for PatternTable<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = f.debug_struct("PatternTable");
        table.field("pattern", &self.pattern).field("entries", &self.entries.len()).finish()
    }
}

#[inline(always)]
pub(super) fn look_up<A: Pattern>(pattern: &A, entries: &[u8], state: &A::State) -> Option<Cost> {
    let entry = pattern.key(state).and_then(|key| entries.get(key.index));
    match entry.copied().unwrap_or(0) {
        UNREACHABLE => None,
        distance => Some(distance.into()),
    }
}

/// Whether no entry is too high for `pattern` as it now is.
fn holds<A: Pattern>(pattern: &A, entries: &[u8]) -> bool {
    let states = if entries.len() <= WHOLE { usize::MAX } else { WHOLE };
    let (bound, extent) =
        (|state: &_| look_up(pattern, entries, state), Extent { states, cost: Cost::MAX });
    audit_bound(pattern, &[pattern.start()], &bound, extent, &mut Monitor::unlimited()).is_ok()
}

fn read<A: Pattern>(pattern: &A, source: &mut dyn Read, len: u64) -> Result<Vec<u8>, FileProblem> {
    let (identity, mut stored) = (pattern.identity(), 0);
    let entries = file::read(source, len, MAGIC, &identity, |body| {
        stored = body.limit();
        file::read_words(body, stored)
    });
    let keys = pattern.key(&pattern.start()).map_or(0, |key| key.count);
    let found = match entries {
        Ok(entries) if entries.len() != keys => format!("{identity:?}"),
        Ok(entries) if A::IS_AUDITED && !holds(pattern, &entries) => {
            return Err(FileProblem::stale(&identity));
        }
        Err(FileProblem::Foreign { found, .. }) => found,
        other => return other,
    };
    Err(FileProblem::Foreign {
        found: format!("{found} with {stored} entries"),
        expected: format!("{identity:?} with {keys} entries"),
    })
}

/// A simplified puzzle, small enough to solve from every state.
///
/// It needs [`predecessors`](Puzzle::predecessors), [`goals`](Puzzle::goals) and a
/// [`dense_index`](Puzzle::dense_index). Its table bounds a real puzzle from below if every real
/// goal projects onto a goal, and every real move onto no move or one that costs no more.
///
/// The table serves every state that a real one projects onto, whatever the pattern's own start
/// can reach, so `predecessors` must leave none of those out. Symmetry is not used.
///
/// ```
/// use fewest::patterns::{Pattern, PatternBuilder, Ranking};
/// use fewest::{DenseIndex, Heuristic, Puzzle};
///
/// type Places = [u8; 3];
///
/// /// Three of eight pancakes, to be brought to these places.
/// struct Three(Places, Ranking);
///
/// impl Puzzle for Three {
///     type State = Places;
///     type Move = u8;
///
///     fn start(&self) -> Places {
///         self.0
///     }
///     fn successors(&self, &places: &Places) -> impl IntoIterator<Item = (u8, Places)> {
///         (2..=8).map(move |count| (count, places.map(|at| if at < count { count - 1 - at } else { at })))
///     }
///     fn is_goal(&self, places: &Places) -> bool {
///         *places == self.0
///     }
///     fn predecessors(&self, places: &Places) -> Option<impl IntoIterator<Item = (u8, Places)>> {
///         Some(self.successors(places))
///     }
///     fn goals(&self) -> Option<impl IntoIterator<Item = Places>> {
///         Some([self.0])
///     }
///     fn dense_index(&self, places: &Places) -> Option<DenseIndex> {
///         self.1.dense_index(places)
///     }
/// }
///
/// impl Pattern for Three {
///     fn identity(&self) -> String {
///         format!("pancakes {:?} of 8", self.0)
///     }
///     fn state_at(&self, index: usize) -> Option<Places> {
///         self.1.unrank(index)
///     }
/// }
///
/// let table = PatternBuilder::new().build(Three([5, 6, 7], Ranking::new(8, 3).unwrap()))?;
/// let place = |stack: &[u8; 8], size| stack.iter().take_while(|&&other| other != size).count() as u8;
/// let bound = table.heuristic(|stack: &[u8; 8]| [5, 6, 7].map(|size| place(stack, size)));
/// assert_eq!(bound.estimate(&[7, 6, 5, 4, 3, 2, 1, 0]), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Pattern: Puzzle {
    /// Whether to test `predecessors` against `successors` as a table is built, and a table against
    /// the pattern as it is loaded. That may take as long as building. Turn it off only if the
    /// pattern is known to be right, and its identity is its whole definition.
    const IS_AUDITED: bool = true;

    /// Names the puzzle and the pattern, so that a stored table is never used for another. It
    /// should change whenever the moves, costs, goals or keys do. [`identity`](super::identity) makes
    /// one of any value, such as the level.
    fn identity(&self) -> String;

    /// The entry for `state`; by default, its dense index. States that share a key make the table
    /// smaller, and get the lowest of their distances.
    fn key(&self, state: &Self::State) -> Option<DenseIndex> {
        self.dense_index(state)
    }

    /// The state whose [`dense_index`](Puzzle::dense_index) is `index`. With this, the table is
    /// built with no queue, on all the builder's threads, and comes out the same. That takes three bits
    /// for each state, or `c + 2` if moves cost up to `c`, and is quickest if nearby indexes have nearby
    /// predecessors.
    ///
    /// Return `Some` for the index of every state, or `None` for all. No unused index is asked for. By
    /// default it is [`unrank`](Puzzle::unrank).
    fn state_at(&self, index: usize) -> Option<Self::State> {
        self.unrank(index)
    }
}
