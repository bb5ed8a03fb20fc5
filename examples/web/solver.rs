//! A solver for the 15-puzzle that a web page steps between frames. Only numbers cross over, so it
//! needs no bindings. `serve`, in this folder, builds it and serves the page.
#![cfg(target_arch = "wasm32")]
#![allow(unsafe_code, reason = "naming an import or an export counts as unsafe")]

use std::cell::RefCell;
use std::time::Duration;

use fewest::puzzles::tiles::{Board, Move, Tiles};
use fewest::{Budget, Progress, Search, Stepper, StrategyKind};

const SLICE: Duration = Duration::from_millis(8);
const MEMORY: usize = 256 << 20;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since the page loaded.
    safe fn now() -> f64;
    /// Shows the counters. `best` is -1 until there is a solution.
    safe fn progress(expanded: f64, bytes: f64, seconds: f64, lower_bound: f64, best: f64);
    /// Gives the next move of the solution, as the number of cells that the blank goes on by.
    safe fn solution_move(offset: i32);
}

#[repr(u32)]
enum Status {
    Searching,
    Solved,
    OutOfMemory,
    Unsolvable,
}

thread_local! {
    static STEPPER: RefCell<Option<Stepper<Tiles>>> = const { RefCell::new(None) };
}

/// Sets up a search. `cells` has four bits for each, the first lowest, and `strategy` is a place in
/// `StrategyKind::ALL`.
#[unsafe(no_mangle)]
extern "C" fn begin(cells: u64, strategy: usize) {
    STEPPER.set(stepper(cells, strategy));
}

fn stepper(cells: u64, strategy: usize) -> Option<Stepper<Tiles>> {
    let tiles: [u8; 16] = std::array::from_fn(|cell| (cells >> (4 * cell)) as u8 & 15);
    let board = Board::new(4, 4, tiles).ok()?;
    let puzzle = Tiles::new(&board, &board.blank_last()).ok()?;
    let budget = Budget::new().memory(MEMORY).clock(|| Duration::from_secs_f64(now() / 1000.0));
    Some(Search::new(&puzzle).budget(budget).stepper(StrategyKind::ALL.get(strategy)?))
}

/// The bytes that a search may take.
#[unsafe(no_mangle)]
extern "C" fn memory_limit() -> usize {
    MEMORY
}

/// Searches for one slice, and tells the page what came of it.
#[unsafe(no_mangle)]
extern "C" fn step() -> Status {
    STEPPER.with_borrow_mut(|stepper| {
        let Some(stepper) = stepper else { return Status::Unsolvable };
        let report = stepper.step(Budget::new().time(SLICE));
        show(stepper.progress());
        match report {
            None => Status::Searching,
            Some(report) if report.solution().is_some() => Status::Solved,
            Some(report) if report.is_unsolvable() => Status::Unsolvable,
            Some(_) => Status::OutOfMemory,
        }
    })
}

/// Gives the page the moves of the best solution yet, if there is one.
#[unsafe(no_mangle)]
extern "C" fn send_best() {
    STEPPER.with_borrow(|stepper| {
        let Some(best) = stepper.as_ref().and_then(Stepper::best) else { return };
        for mv in best.moves() {
            solution_move(match mv {
                Move::Up => -4,
                Move::Left => -1,
                Move::Right => 1,
                Move::Down => 4,
            });
        }
    });
}

fn show(Progress { lower_bound, best_cost, stats, .. }: Progress) {
    let (seconds, best) = (stats.elapsed.as_secs_f64(), best_cost.map_or(-1.0, |cost| cost as f64));
    progress(stats.expanded as f64, stats.peak_memory as f64, seconds, lower_bound as f64, best);
}
