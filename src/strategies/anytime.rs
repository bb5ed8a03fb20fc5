//! Beam searches and IDA*, in turns.

use std::hash::Hash;

use super::attempt::Attempt;
use super::hand_overs::DeepeningRun;
use super::stepwise::{Begun, Resumable, Stepwise};
use crate::engine::beam::{Beam, BeamEvent};
use crate::engine::deepening::Widening;
use crate::model::{Cost, Over, Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

/// What the beam may take if there is no memory budget.
const DEFAULT_BEAM_BYTES: usize = 1 << 30;

/// A good solution at once, better ones as time goes on, and the canonical one in the end.
///
/// When it is stopped, [`Report::best`](crate::Report::best) has its best solution and
/// [`Report::lower_bound`](crate::Report::lower_bound) what it has proved.
/// [`on_improvement`](crate::Search::on_improvement) shows each solution as it comes.
///
/// Beam searches of doubling width find the solutions, taking turns with
/// [`IdaStar`](crate::IdaStar), which raises the bound. The beam follows the puzzle's
/// [guess](Puzzle::guess), or else its lower bound, so it needs a good one. It takes at most half of
/// the memory budget, or 1 GiB if there is none; after that, only IDA* goes on.
///
/// ```
/// use fewest::puzzles::tiles::{Board, Tiles};
/// use fewest::{Anytime, Budget, Search};
///
/// let board = Board::new(4, 4, [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 5, 6, 4, 8, 2, 1])?;
/// let tiles = Tiles::new(&board, &board.blank_last())?;
/// let report = Search::new(&tiles).budget(Budget::new().nodes(100_000)).run(Anytime);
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

// The default settings under the type's own name, so that `.run(Anytime)` reads as `.run(Bfs)`
// does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const Anytime: Anytime = Anytime { factor: None };

impl Anytime {
    /// Stops, as [`GoodEnough`](StopReason::GoodEnough), once the best solution is proved to cost
    /// at most `factor` times the optimum. A factor below 1, or not a number, is never met, so
    /// the search goes on to the canonical solution.
    pub fn within(self, factor: f64) -> Self {
        Self { factor: Some(factor) }
    }

    /// Stops, as [`GoodEnough`](StopReason::GoodEnough), at the first solution, unless that is
    /// already proved to be the canonical one.
    pub fn first_solution(self) -> Self {
        self.within(f64::INFINITY)
    }

    fn is_content(self, cost: Cost, bound: Cost) -> bool {
        // A float of at least 1 is a whole number of these parts, so the product is exact.
        const PARTS: u128 = 1 << 52;
        let allows = |factor: f64| ((factor * PARTS as f64) as u128).saturating_mul(bound.into());
        self.factor.is_some_and(|factor| {
            factor == f64::INFINITY || factor >= 1.0 && u128::from(cost) * PARTS <= allows(factor)
        })
    }
}

impl Stepwise for Anytime {
    type Run<P: Puzzle> = AnytimeRun<P::State, P::Move>;

    fn begin<P: Puzzle>(&self, _: &P, _: &[P::State], _: &mut Monitor) -> Begun<Self, P> {
        Ok(AnytimeRun {
            settings: *self,
            beam: Attempt::default(),
            width: Some(1),
            fruitless: 0,
            prover: Attempt::default(),
            is_provers_turn: true,
            turn: None,
            made: 0,
        })
    }
}

/// An anytime search under way. Either half drops out if it runs out of memory.
pub(super) struct AnytimeRun<S, M> {
    settings: Anytime,
    beam: Attempt<Beam<S, M>>,
    /// `None` once no beam can find anything better.
    width: Option<usize>,
    /// How many beams have ended since the last better solution.
    fruitless: u32,
    prover: Attempt<DeepeningRun<S, M>>,
    is_provers_turn: bool,
    /// The expansions that this turn has, once it has begun, and those that it has made.
    turn: Option<u64>,
    made: u64,
}

impl<P: Puzzle> Resumable<P> for AnytimeRun<P::State, P::Move> {
    /// Goes on with one half's turn.
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        let width = self.width.filter(|_| self.beam.can_go_on(monitor));
        if width.is_none() && !self.prover.can_go_on(monitor) {
            return Err(StopReason::Memory);
        }
        let beam_turn = monitor.tunings().beam_turn;
        let turn = *self.turn.get_or_insert_with(|| match self.is_provers_turn {
            true => prover_turn(beam_turn, self.fruitless, monitor),
            false => beam_turn,
        });
        let outcome = match self.is_provers_turn {
            true if self.prover.can_go_on(monitor) => {
                let outcome = self.prove(turn, puzzle, starts, best, monitor)?;
                // What it finds is weighed only after its turn, so that a pause changes nothing.
                if self.made < turn && self.prover.can_go_on(monitor) {
                    return Ok(outcome);
                }
                outcome
            }
            false if width.is_some() => self.improve(turn, puzzle, starts, best, monitor)?,
            _ => {
                self.made = turn;
                None
            }
        };
        if self.made == turn {
            (self.is_provers_turn, self.turn, self.made) = (!self.is_provers_turn, None, 0);
            self.prover.work().into_iter().for_each(|prover| prover.hurry(monitor));
        }
        let Some(solution) = best.get().filter(|_| outcome.is_none()) else { return Ok(outcome) };
        let (cost, bound) = (solution.cost(), monitor.lower_bound());
        if monitor.is_contradicted() {
            Err(StopReason::FaultyPuzzle)
        } else if cost == bound && monitor.any_optimal() {
            self.beam.end(monitor);
            self.prover.end(monitor);
            monitor
                .reserve(solution.bytes(puzzle))
                .map(|()| Some(Outcome::Solved(solution.clone())))
        } else if self.settings.is_content(cost, bound) {
            Err(StopReason::GoodEnough)
        } else {
            // No beam can find a cheaper one. All that is left is for IDA* to break the tie.
            if cost == bound {
                self.retire_beam(monitor);
            }
            Ok(None)
        }
    }
}

impl<S: Clone + Eq + Hash, M: Clone> AnytimeRun<S, M> {
    /// Goes on with the beam, up to its next event.
    fn improve(
        &mut self,
        turn: u64,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let (width, limit) = (self.width.unwrap_or(1), monitor.memory_limit());
        // The beam doubles without end, so it needs a limit even where the user has set none.
        let most = if limit > isize::MAX as usize { DEFAULT_BEAM_BYTES } else { limit / 2 };
        let event = self.beam.step(
            most,
            monitor,
            |_| Beam::new(width),
            |beam, monitor| {
                monitor.for_nodes(turn - self.made, &mut self.made, |monitor| {
                    beam.step(puzzle, starts, best, monitor)
                })
            },
        )?;
        match event {
            None => {}
            Some(BeamEvent::Improved) => self.fruitless = 0,
            Some(BeamEvent::Ended) => {
                (self.fruitless, self.width) = (self.fruitless + 1, Some(width.saturating_mul(2)));
                self.beam.end(monitor);
            }
            Some(BeamEvent::Exhausted(cutoffs)) => match monitor.best_cost() {
                Some(cost) => {
                    monitor.prove(cost);
                    self.retire_beam(monitor);
                }
                None => return cutoffs.conclude(monitor).map(Some),
            },
        }
        Ok(None)
    }

    fn retire_beam(&mut self, monitor: &mut Monitor) {
        self.width = None;
        self.beam.end(monitor);
    }

    fn prove(
        &mut self,
        turn: u64,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let begin = |monitor: &mut Monitor| {
            DeepeningRun::new(puzzle, starts, Widening::WhenSlow, None, monitor)
        };
        self.prover.step(monitor.memory_limit() / 2, monitor, begin, |prover, monitor| {
            monitor.for_nodes(turn - self.made, &mut self.made, |monitor| {
                prover.step(puzzle, starts, best, monitor)
            })
        })
    }
}

/// The expansions of the prover's next turn: more as it nears a proof, and as wider beams stop
/// finding anything better.
fn prover_turn(beam_turn: u64, fruitless: u32, monitor: &Monitor) -> u64 {
    let Some(cost) = monitor.best_cost() else { return beam_turn };
    let bound = monitor.lower_bound();
    let gap_percent = cost.saturating_sub(bound).saturating_mul(100) / bound.max(1);
    match (gap_percent, fruitless) {
        (0, _) => 64 * beam_turn,
        (..10, _) | (_, 6..) => 8 * beam_turn,
        (..20, _) | (_, 4..) => beam_turn,
        _ => beam_turn.div_ceil(8),
    }
}
