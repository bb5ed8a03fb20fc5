//! Rush Hour: slide cars along their lanes until car `A` reaches the right edge.

use std::fmt;
use std::str::FromStr;

use fewest::{Cost, Layering, Puzzle};

const SIDE: usize = 6;

/// Sets of cells are bitboards, one bit for each cell in reading order.
pub struct Level {
    /// `A` is first.
    cars: Vec<Car>,
    walls: u64,
    start: Offsets,
}

struct Car {
    name: char,
    /// Its cells at the beginning of its lane.
    shape: u64,
    /// From one cell of its lane to the next: 1 across, or `SIDE` down.
    stride: usize,
    last_offset: usize,
}

/// How far along its lane each car is, in three bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offsets(u64);

/// A slide of any length is one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    car: char,
    is_across: bool,
    by: i8,
}

impl Offsets {
    fn of(self, car: usize) -> usize {
        (self.0 >> (3 * car)) as usize % 8
    }

    fn with(self, car: usize, offset: usize) -> Self {
        Self(self.0 & !(7 << (3 * car)) | (offset as u64) << (3 * car))
    }
}

impl Car {
    fn cells(&self, offset: usize) -> u64 {
        self.shape << (offset * self.stride)
    }
}

impl Level {
    fn cells(&self, at: Offsets) -> impl Iterator<Item = u64> {
        self.cars.iter().enumerate().map(move |(number, car)| car.cells(at.of(number)))
    }

    /// The 36 cells, in the form that a level is read from.
    pub fn line(&self, at: &Offsets) -> String {
        let symbol = |cell: u64| match self.cells(*at).position(|cells| cells & cell != 0) {
            Some(car) => self.cars[car].name,
            None if self.walls & cell != 0 => 'x',
            None => 'o',
        };
        (0..SIDE * SIDE).map(|cell| symbol(1 << cell)).collect()
    }
}

impl Puzzle for Level {
    type State = Offsets;
    type Move = Slide;

    fn start(&self) -> Offsets {
        self.start
    }

    fn successors(&self, &at: &Offsets) -> impl IntoIterator<Item = (Slide, Offsets)> {
        let taken = self.cells(at).fold(self.walls, |all, cells| all | cells);
        self.cars.iter().enumerate().flat_map(move |(number, car)| {
            let from = at.of(number);
            let is_free = move |&to: &usize| car.cells(to) & taken & !car.cells(from) == 0;
            let back = (0..from).rev().take_while(is_free);
            let forth = (from + 1..=car.last_offset).take_while(is_free);
            back.chain(forth).map(move |to| {
                let by = to as i8 - from as i8;
                (Slide { car: car.name, is_across: car.stride == 1, by }, at.with(number, to))
            })
        })
    }

    fn is_goal(&self, at: &Offsets) -> bool {
        at.of(0) == self.cars[0].last_offset
    }

    /// `A` must move, and so must every car in its way.
    fn lower_bound(&self, at: &Offsets) -> Option<Cost> {
        let ahead = at.of(0) + 1..=self.cars[0].last_offset;
        let way = ahead.fold(0, |way, offset| way | self.cars[0].cells(offset));
        (way & self.walls == 0)
            .then(|| self.cells(*at).filter(|cells| cells & way != 0).count() as Cost)
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

/// Why some text is not a level.
#[derive(Debug, thiserror::Error)]
pub enum LevelError {
    #[error("a level has 36 cells, but this has {0}")]
    Length(usize),
    #[error("row {0} has {1} cells, but a row has 6")]
    RowLength(usize, usize),
    #[error("a level has 6 rows, and nothing else, but this has {0} lines")]
    RowCount(usize),
    #[error("cell {0} is {1:?}; expected 'o' (empty), 'x' (wall) or a capital letter (a car)")]
    Symbol(usize, char),
    #[error("car {0} is not a straight line of two or more cells")]
    Shape(char),
    #[error("there is no car A lying across the board")]
    NoRedCar,
}

impl FromStr for Level {
    type Err = LevelError;

    /// Reads 36 cells in a line or in six rows, with or without gaps between the cells.
    fn from_str(text: &str) -> Result<Self, LevelError> {
        let line = &rows(text)?.concat();
        if line.chars().count() != SIDE * SIDE {
            return Err(LevelError::Length(line.chars().count()));
        }
        let is_known = |symbol: char| matches!(symbol, 'o' | '.' | 'x' | 'A'..='Z');
        if let Some((cell, symbol)) = (1..).zip(line.chars()).find(|&(_, symbol)| !is_known(symbol))
        {
            return Err(LevelError::Symbol(cell, symbol));
        }
        let cells_of =
            |name: char| line.match_indices(name).map(|(cell, _)| 1 << cell).sum::<u64>();
        let mut level = Self { cars: Vec::new(), walls: cells_of('x'), start: Offsets(0) };
        for name in ('A'..='Z').filter(|&name| line.contains(name)) {
            let cells = cells_of(name);
            let (first, length) = (cells.trailing_zeros() as usize, cells.count_ones() as usize);
            let (stride, offset) =
                if cells >> first & 2 != 0 { (1, first % SIDE) } else { (SIDE, first / SIDE) };
            let straight = || (0..length).map(|part| 1 << (first + part * stride)).sum::<u64>();
            if length < 2 || offset + length > SIDE || cells != straight() {
                return Err(LevelError::Shape(name));
            }
            level.start = level.start.with(level.cars.len(), offset);
            let shape = cells >> (offset * stride);
            level.cars.push(Car { name, shape, stride, last_offset: SIDE - length });
        }
        let has_red_car = level.cars.first().is_some_and(|car| car.name == 'A' && car.stride == 1);
        if has_red_car { Ok(level) } else { Err(LevelError::NoRedCar) }
    }
}

/// The cells of each line, or of each word if there is only one line.
fn rows(text: &str) -> Result<Vec<String>, LevelError> {
    let is_gap = |symbol: char| symbol.is_whitespace() || ",;".contains(symbol);
    let lines = text.split(['\n', '\r']).map(|line| line.replace(is_gap, ""));
    let mut rows: Vec<String> = lines.filter(|row| !row.is_empty()).collect();
    if rows.len() == 1 && text.split_whitespace().count() == SIDE {
        rows = text.split_whitespace().map(|word| word.replace(is_gap, "")).collect();
    }
    if rows.len() > 1 && rows.len() != SIDE {
        return Err(LevelError::RowCount(rows.len()));
    }
    // A short row and a long one would add up, and move the cars between them.
    match (1..).zip(rows.iter().map(|row| row.chars().count())).find(|&(_, cells)| cells != SIDE) {
        Some((row, cells)) if rows.len() > 1 => Err(LevelError::RowLength(row, cells)),
        _ => Ok(rows),
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = if self.is_across { ["left", "right"] } else { ["up", "down"] };
        write!(f, "{} {} {}", self.car, ways[usize::from(self.by > 0)], self.by.abs())
    }
}
