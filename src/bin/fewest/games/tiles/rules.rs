//! Decides when a size of tile board gets a rule for move pruning, and learns it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use fewest::analysis::PruningRule;
use fewest::puzzles::tiles::{Board, Move, Tiles, Word};

use crate::threads::lock;

/// Runs this short are learned at once, and prune only the move straight back.
const SHORT_RUNS: usize = 2;
/// Two moves more would take four times as long to learn, and save about a tenth.
const LONG_RUNS: usize = 10;
/// A search with less time than this would lose more by learning than it gained.
const MIN_TIME_PER_CELL: Duration = Duration::from_millis(10);

pub type Rule = PruningRule<Move>;

/// One rule for each size of board, which the puzzles of a batch share.
pub struct Rules {
    head_start_per_cell: u64,
    by_size: Mutex<HashMap<(usize, usize), Plan>>,
}

struct Plan {
    rule: Rule,
    /// How many more states to expand before long runs are learned; `None` once they are.
    head_start: Option<u64>,
}

impl Rules {
    pub fn new(is_anytime: bool) -> Self {
        // These take about as long as learning does. A beam's expansions are slower.
        let head_start_per_cell = if is_anytime { 3_000 } else { 30_000 };
        Self { head_start_per_cell, by_size: Mutex::default() }
    }

    /// The rule that can be had at once and, if a better one is worth learning in the `time` that
    /// is left, how many states to expand first.
    pub fn ready<W: Word>(
        &self,
        tiles: &Tiles<W>,
        goal: &Board,
        time: Option<Duration>,
    ) -> (Rule, Option<u64>) {
        let has_time = time.is_none_or(|time| time > MIN_TIME_PER_CELL * goal.tiles().len() as u32);
        self.with_plan(tiles, goal, |plan| {
            (plan.rule.clone(), plan.head_start.filter(|_| has_time))
        })
    }

    /// Takes a search off the head start.
    pub fn charge<W: Word>(&self, tiles: &Tiles<W>, goal: &Board, expanded: u64) {
        self.with_plan(tiles, goal, |plan| {
            plan.head_start = plan.head_start.map(|left| left.saturating_sub(expanded));
        });
    }

    pub fn best<W: Word>(&self, tiles: &Tiles<W>, goal: &Board) -> Rule {
        self.with_plan(tiles, goal, |plan| {
            if plan.head_start.take().is_some() {
                plan.rule = learn(tiles, LONG_RUNS);
            }
            plan.rule.clone()
        })
    }

    fn with_plan<W: Word, T>(
        &self,
        tiles: &Tiles<W>,
        goal: &Board,
        task: impl FnOnce(&mut Plan) -> T,
    ) -> T {
        let mut by_size = lock(&self.by_size);
        task(by_size.entry((goal.width(), goal.height())).or_insert_with(|| Plan {
            rule: learn(tiles, SHORT_RUNS),
            head_start: Some(self.head_start_per_cell * goal.tiles().len() as u64),
        }))
    }
}

fn learn<W: Word>(tiles: &Tiles<W>, longest: usize) -> Rule {
    tiles.learn_pruning(longest).expect("the blank's cell decides the moves, and they all differ")
}
