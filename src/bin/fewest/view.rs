//! How each puzzle's states and moves look.

use std::fmt::Display;

use console::style;
use fewest::Puzzle;
use fewest::puzzles::jump::{self, JumpLine};
use fewest::puzzles::pegs::{self, Pegs};
use fewest::puzzles::tiles::{self, Tiles, Word};
use fewest::puzzles::twisty::{Position, Turn, Twisty};
use serde_json::{Value, json};

/// Longer jump lines are not drawn in full.
const MAX_DRAWN_NUMBERS: usize = 24;

/// A puzzle that every task can run.
pub trait Playable: Puzzle<State: Send + Sync, Move: Eq + Send + Sync> + Sync {}

impl<P: Puzzle<State: Send + Sync, Move: Eq + Send + Sync> + Sync> Playable for P {}

pub type ViewOf<'v, P> = &'v dyn View<<P as Puzzle>::State, <P as Puzzle>::Move>;

pub trait View<S, M>: Sync {
    /// Lines for the terminal, with what has changed since `before` in colour. With none, a
    /// solution shows only its moves.
    fn draw(&self, state: &S, before: &S) -> Vec<String>;
    /// Plain text for Graphviz.
    fn label(&self, state: &S) -> String;
    fn json(&self, state: &S) -> Value;
    fn name(&self, mv: &M) -> String;
}

fn moved(cell: impl Display) -> String {
    style(cell).green().bold().to_string()
}

fn faint(cell: impl Display) -> String {
    style(cell).dim().to_string()
}

/// Rows of cells with a space between them.
fn grid(width: usize, height: usize, cell: impl Fn(usize, usize) -> String) -> Vec<String> {
    let row = |row| Vec::from_iter((0..width).map(|column| cell(row, column))).join(" ");
    (0..height).map(row).collect()
}

impl View<usize, jump::Move> for JumpLine {
    fn draw(&self, &at: &usize, _: &usize) -> Vec<String> {
        let numbers = self.numbers();
        let mut lines = vec![format!("index {at}")];
        if numbers.len() <= MAX_DRAWN_NUMBERS {
            lines.extend(grid(numbers.len(), 1, |_, index| match numbers[index] {
                number if index == at => moved(format!("[{number}]")),
                number => number.to_string(),
            }));
        }
        lines
    }

    fn label(&self, at: &usize) -> String {
        at.to_string()
    }

    fn json(&self, at: &usize) -> Value {
        json!(at)
    }

    fn name(&self, mv: &jump::Move) -> String {
        mv.to_string()
    }
}

impl View<pegs::State, pegs::Move> for Pegs {
    fn draw(&self, state: &pegs::State, before: &pegs::State) -> Vec<String> {
        let (board, before) = (self.board(state), self.board(before));
        grid(board.width(), board.height(), |row, column| {
            match (before.has_peg((row, column)), board.has_peg((row, column))) {
                _ if !board.has_cell((row, column)) => " ".into(),
                (true, true) => "P".into(),
                (false, true) => moved("P"),
                (true, false) => style(".").red().bold().to_string(),
                (false, false) => faint("."),
            }
        })
    }

    fn label(&self, state: &pegs::State) -> String {
        self.board(state).to_string()
    }

    fn json(&self, state: &pegs::State) -> Value {
        self.label(state).lines().collect()
    }

    fn name(&self, mv: &pegs::Move) -> String {
        mv.to_string()
    }
}

impl<W: Word> View<tiles::State<W>, tiles::Move> for Tiles<W> {
    fn draw(&self, state: &tiles::State<W>, before: &tiles::State<W>) -> Vec<String> {
        let (board, before) = (self.board(state), self.board(before));
        let digits = (board.tiles().len() - 1).to_string().len();
        grid(board.width(), board.height(), |row, column| {
            let cell = row * board.width() + column;
            match (before.tiles()[cell], board.tiles()[cell]) {
                (_, 0) => faint(format!("{:>digits$}", "_")),
                (0, tile) => moved(format!("{tile:>digits$}")),
                (_, tile) => format!("{tile:>digits$}"),
            }
        })
    }

    fn label(&self, state: &tiles::State<W>) -> String {
        self.board(state).to_string()
    }

    fn json(&self, state: &tiles::State<W>) -> Value {
        json!(self.board(state).tiles())
    }

    fn name(&self, mv: &tiles::Move) -> String {
        mv.to_string()
    }
}

impl View<Position, Turn> for Twisty {
    fn draw(&self, _: &Position, _: &Position) -> Vec<String> {
        Vec::new()
    }

    fn label(&self, position: &Position) -> String {
        self.describe(position).replace("; ", "\n")
    }

    fn json(&self, position: &Position) -> Value {
        self.describe(position).into()
    }

    fn name(&self, &turn: &Turn) -> String {
        Twisty::name(self, turn).into()
    }
}
