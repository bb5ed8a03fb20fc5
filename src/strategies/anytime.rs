use std::hash::Hash;

use crate::engine::beam::{Beam, Event};
use crate::engine::deepening::{Deepening, Widening};
use crate::model::{Over, Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Quota, Searched, Strategy};

/// What the beam may take if there is no memory budget.
const DEFAULT_BEAM_BYTES: usize = 1 << 30;
/// The expansions of the beam's turn.
const TURN: u64 = if cfg!(test) { 2 } else { 512 };

/// A good solution at once, better ones as time goes on, and the canonical one in the end.
///
/// When it is stopped, [`Report::best`](crate::Report::best) has its best solution and
/// [`Report::lower_bound`](crate::Report::lower_bound) what it has proved.
/// [`on_improvement`](crate::Search::on_improvement) shows each solution as it comes.
///
/// Beam searches of doubling width find the solutions, taking turns with
/// [`IdaStar`](crate::IdaStar), which raises the bound. The beam follows the puzzle's lower bound,
/// so it needs a good one. It takes at most half of the memory budget, or 1 GiB if there is none;
/// after that, only IDA* goes on.
///
/// ```
/// use fewest::puzzles::tiles::{Board, Tiles};
/// use fewest::{Anytime, Budget, Search};
///
/// let board = Board::new(4, 4, [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 5, 6, 4, 8, 2, 1])?;
/// let tiles = Tiles::new(&board, &board.blank_last())?;
/// let report = Search::new(&tiles).budget(Budget::new().nodes(100_000)).run(Anytime::default());
/// // This board takes 80 moves, which would take far longer to prove.
/// assert!(report.solution().is_none());
/// assert!((report.lower_bound()..=report.best().unwrap().cost()).contains(&80));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Anytime {
    factor: Option<f64>,
}

impl Anytime {
    /// Stops, as [`GoodEnough`](StopReason::GoodEnough), once the best solution is proved to cost
    /// at most `factor` times the optimum. A factor below 1 is never met.
    pub fn within(self, factor: f64) -> Self {
        Self { factor: Some(factor) }
    }

    /// Stops, as [`GoodEnough`](StopReason::GoodEnough), at the first solution, unless that is
    /// already proved to be the canonical one.
    pub fn first_solution(self) -> Self {
        self.within(f64::INFINITY)
    }
}

impl<P: Puzzle> Strategy<P> for Anytime {
    fn name(&self) -> &str {
        "anytime"
    }

    search_from_one_start!();

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        AnytimeRun::new(*self, puzzle, starts, monitor).resume(puzzle, best, monitor)
    }
}

/// An anytime search under way. Either half is dropped if it runs out of memory.
pub(crate) struct AnytimeRun<S, M> {
    settings: Anytime,
    starts: Vec<S>,
    beam: Option<Beam<S>>,
    width: usize,
    /// How many beams have ended since the last better solution.
    fruitless: u32,
    beam_quota: Quota,
    prover: Option<Deepening<S, M>>,
    prover_quota: Quota,
    /// How many expansions the prover's turn has, while it is the prover's.
    prover_turn: Option<u64>,
    /// The expansions of this turn so far.
    made: u64,
}

impl<S: Clone + Eq + Hash, M: Clone> AnytimeRun<S, M> {
    pub fn new(
        settings: Anytime,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Self {
        let half = monitor.memory_left() / 2;
        let beam_quota =
            Quota::new(if half > isize::MAX as usize / 2 { DEFAULT_BEAM_BYTES } else { half });
        let mut prover_quota = Quota::new(half);
        let prover = monitor.within(&mut prover_quota, |monitor| {
            Deepening::new(puzzle, starts, Widening::WhenSlow, None, monitor)
        });
        let (beam, prover, starts) = (Some(Beam::new(1)), Some(prover), starts.to_vec());
        Self {
            settings,
            starts,
            beam,
            width: 1,
            fruitless: 0,
            beam_quota,
            prover,
            prover_quota,
            prover_turn: Some(TURN),
            made: 0,
        }
    }

    pub fn resume(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<S, M>, StopReason> {
        while self.beam.is_some() || self.prover.is_some() {
            let outcome = match self.prover_turn {
                None => self.improve(puzzle, best, monitor)?,
                Some(turn) => self.prove(turn, puzzle, best, monitor)?,
            };
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
            let Some(solution) = best.get() else { continue };
            let (cost, bound) = (solution.cost(), monitor.ledger.lower_bound());
            let is_good_enough =
                |factor: f64| factor == f64::INFINITY || cost as f64 <= factor * bound as f64;
            if monitor.ledger.is_contradicted() {
                return Err(StopReason::FaultyPuzzle);
            } else if cost == bound && monitor.any_optimal {
                return Ok(Outcome::Solved(solution.clone()));
            } else if self.settings.factor.is_some_and(is_good_enough) {
                return Err(StopReason::GoodEnough);
            } else if cost == bound {
                self.retire_beam(monitor);
            }
        }
        Err(StopReason::Memory)
    }

    /// Goes on with the beam's turn, up to its next event.
    fn improve(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Outcome<S, M>>, StopReason> {
        let Some(beam) = &mut self.beam else { return self.end_turn(monitor) };
        let event = monitor.within(&mut self.beam_quota, |monitor| {
            monitor.for_nodes(TURN - self.made, &mut self.made, |monitor| {
                beam.resume(puzzle, &self.starts, best, monitor)
            })
        });
        match event {
            Ok(None) => return self.end_turn(monitor),
            Ok(Some(Event::Improved)) => self.fruitless = 0,
            Ok(Some(Event::Ended)) => {
                self.fruitless += 1;
                self.width = self.width.saturating_mul(2);
                self.beam = Some(Beam::new(self.width));
                self.beam_quota.release(monitor);
            }
            Ok(Some(Event::Exhausted(cutoffs))) => match monitor.best_cost() {
                Some(cost) => monitor.prove(cost),
                None => return cutoffs.conclude(monitor).map(Some),
            },
            Err(StopReason::Memory) => self.retire_beam(monitor),
            Err(reason) => return Err(reason),
        }
        Ok(None)
    }

    /// Goes on with the prover's turn.
    fn prove(
        &mut self,
        turn: u64,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Outcome<S, M>>, StopReason> {
        let Some(prover) = &mut self.prover else { return self.end_turn(monitor) };
        let outcome = monitor.within(&mut self.prover_quota, |monitor| {
            let left = turn - self.made;
            monitor.for_nodes(left, &mut self.made, |monitor| prover.resume(puzzle, best, monitor))
        });
        match outcome {
            Ok(None) => self.end_turn(monitor),
            Err(StopReason::Memory) => {
                self.prover = None;
                self.prover_quota.release(monitor);
                Ok(None)
            }
            ended => ended,
        }
    }

    fn end_turn(&mut self, monitor: &Monitor) -> Result<Option<Outcome<S, M>>, StopReason> {
        self.prover_turn = self.prover_turn.is_none().then(|| prover_turn(self.fruitless, monitor));
        self.prover.iter_mut().for_each(Deepening::hurry);
        self.made = 0;
        Ok(None)
    }

    fn retire_beam(&mut self, monitor: &mut Monitor) {
        self.beam = None;
        self.beam_quota.release(monitor);
    }
}

/// The expansions of the prover's next turn: more as it nears a proof, and as wider beams stop
/// finding anything better.
fn prover_turn(fruitless: u32, monitor: &Monitor) -> u64 {
    let Some(cost) = monitor.best_cost() else { return TURN };
    let bound = monitor.ledger.lower_bound();
    let gap_percent = cost.saturating_sub(bound).saturating_mul(100) / bound.max(1);
    match (gap_percent, fruitless) {
        (0, _) => 64 * TURN,
        (..10, _) | (_, 6..) => 8 * TURN,
        (..20, _) | (_, 4..) => TURN,
        _ => TURN.div_ceil(8),
    }
}
