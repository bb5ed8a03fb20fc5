//! Weighted and greedy best-first search.

use super::hand_overs::BestFirstRun;
use super::stepwise::{Begun, Stepwise};
use crate::engine::best_first::Guessing;
use crate::model::{Puzzle, StopReason};
use crate::run::Monitor;

/// Weighted A*: always expands the state with the lowest cost so far plus a multiple of its
/// [guess](Puzzle::guess), which is its lower bound unless the puzzle has another.
///
/// It ends at its first path, as [`GoodEnough`](StopReason::GoodEnough). The report has that as
/// [`best`](crate::Report::best), with the [`lower_bound`](crate::Report::lower_bound) that was
/// proved. If the guess is never too high, the path costs at most the weight times the optimum.
///
/// ```
/// use fewest::puzzles::tiles::{Board, Tiles};
/// use fewest::{Search, WeightedAStar};
///
/// // This board takes 31 moves.
/// let board = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
/// let report = Search::new(&Tiles::new(&board, &board.blank_last())?).run(WeightedAStar::new(2.0));
/// assert!(report.lower_bound() <= 31 && (31..=62).contains(&report.best().unwrap().cost()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct WeightedAStar {
    weight: f64,
}

impl WeightedAStar {
    /// A `weight` below 1, or not a number, stops each search as
    /// [`InvalidWeight`](StopReason::InvalidWeight).
    pub fn new(weight: f64) -> Self {
        Self { weight }
    }
}

impl Stepwise for WeightedAStar {
    type Run<P: Puzzle> = BestFirstRun<P::State, P::Move, Guessing>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        if self.weight.is_nan() || self.weight < 1.0 {
            return Err(StopReason::InvalidWeight);
        }
        Ok(BestFirstRun::new(puzzle, starts, Guessing::Weighted(self.weight), monitor))
    }
}

/// Greedy best-first search: always expands the state with the lowest [guess](Puzzle::guess),
/// whatever it cost to reach. It ends as [`WeightedAStar`] does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Stepwise for Greedy {
    type Run<P: Puzzle> = BestFirstRun<P::State, P::Move, Guessing>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        Ok(BestFirstRun::new(puzzle, starts, Guessing::Greedy, monitor))
    }
}
