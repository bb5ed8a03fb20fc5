//! Reads a level from the usual text.

use super::cells::{Cell, Cells, WALL};
use super::collection::{self, Line, SYMBOLS};

pub const MAX_BOXES: usize = 50;
const MAX_SYMBOLS: usize = 1 << 16;

/// Left, up, right or down, from 0 to 3.
pub type Direction = usize;

pub fn opposite(direction: Direction) -> Direction {
    direction ^ 2
}

/// The floor that the player could walk if there were no boxes, and what is on it at the start.
pub struct Level {
    /// Each cell's neighbour in each direction.
    pub next: Vec<[Cell; 4]>,
    pub goals: Cells,
    pub boxes: Cells,
    pub player: Cell,
}

/// A line and a column of the text, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Place(usize, usize);

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}, column {}", self.0, self.1)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadLevel {
    #[error("there is no such level: they count from 1, and the file has {0}")]
    Missing(usize),
    #[error("{0}: {1:?} is none of the symbols {SYMBOLS:?}")]
    UnknownSymbol(Place, char),
    #[error("{0}: a count is from 1 up, and comes before a symbol or a group in brackets")]
    BadCount(Place),
    #[error("{0}: this bracket has no partner")]
    LoneBracket(Place),
    #[error("{0}: the level has more than {MAX_SYMBOLS} symbols")]
    TooLong(Place),
    #[error("there is no player, @ or +")]
    NoPlayer,
    #[error("{0}: a second player")]
    SecondPlayer(Place),
    #[error("{0}: the wall has a gap, and the player can walk off the level here")]
    Gap(Place),
    #[error("{0}: a box or a goal is walled off from the player")]
    WalledOff(Place),
    #[error("the boxes ({boxes}) and the goals ({goals}) must be as many, from 1 to {MAX_BOXES}")]
    Counts { boxes: usize, goals: usize },
    #[error("the floor has more than {WALL} cells")]
    TooLarge,
}

/// A row and a column of the level, counted from 1.
type Square = (usize, usize);
/// A symbol, and where it is written.
type Mark = (Place, char);
type Drawing = std::collections::BTreeMap<Square, Mark>;

impl Level {
    /// Level `number` of a collection, in which any other text parts one level from the next.
    pub fn parse(text: &str, number: usize) -> Result<Self, BadLevel> {
        let levels = collection::levels(text);
        let lines = levels.get(number.wrapping_sub(1)).ok_or(BadLevel::Missing(levels.len()))?;
        Self::from_drawing(&draw(lines)?)
    }

    fn from_drawing(drawing: &Drawing) -> Result<Self, BadLevel> {
        if let Some(&(place, symbol)) = drawing.values().find(|(_, c)| !SYMBOLS.contains(*c)) {
            return Err(BadLevel::UnknownSymbol(place, symbol));
        }
        let squares = |symbols: &'static str| {
            drawing.iter().filter(|(_, (_, c))| symbols.contains(*c)).map(|(&square, _)| square)
        };
        let player = squares("@+").next().ok_or(BadLevel::NoPlayer)?;
        if let Some(square) = squares("@+").nth(1) {
            return Err(BadLevel::SecondPlayer(drawing[&square].0));
        }
        let (boxes, goals) = (squares("$*").count(), squares(".*+").count());
        if boxes != goals || !(1..=MAX_BOXES).contains(&boxes) {
            return Err(BadLevel::Counts { boxes, goals });
        }
        let floor = floor(drawing, player)?;
        let cell = |square| floor.iter().position(|&other| other == square);
        // A box on a goal may be walled off, as decoration.
        if let Some(square) = squares("$.").find(|&square| cell(square).is_none()) {
            return Err(BadLevel::WalledOff(drawing[&square].0));
        }
        let next = floor.iter().map(|&at| around(at).map(|next| cell(next).unwrap_or(WALL)));
        Ok(Self {
            next: next.collect(),
            goals: squares(".*+").filter_map(cell).collect(),
            boxes: squares("$*").filter_map(cell).collect(),
            player: 0,
        })
    }
}

/// Lays out the symbols. A row ends with its line, or at a `|`.
fn draw(lines: &[Line]) -> Result<Drawing, BadLevel> {
    let (mut drawing, mut row, mut last_line) = (Drawing::new(), 0, 0);
    for &(number, line) in lines {
        // A line that was left out has no wall in it.
        row += usize::from(std::mem::replace(&mut last_line, number) + 1 != number);
        let marks = expand((number, line.trim_end_matches('|')), MAX_SYMBOLS - drawing.len())?;
        for marks in marks.split(|&(_, symbol)| symbol == '|') {
            row += 1;
            drawing.extend((1..).map(|column| (row, column)).zip(marks.iter().copied()));
        }
    }
    Ok(drawing)
}

/// Writes out run lengths, up to `most` symbols: `3#2(-$)` is `###-$-$`.
fn expand((number, line): Line, most: usize) -> Result<Vec<Mark>, BadLevel> {
    let (mut marks, mut groups, mut count) = (Vec::new(), Vec::new(), None);
    for (place, symbol) in (1..).map(|column| Place(number, column)).zip(line.chars()) {
        if let Some(digit) = symbol.to_digit(10) {
            let (place, tens) = count.unwrap_or((place, 0));
            count = Some((place, (10 * tens + digit as usize).min(most + 1)));
            continue;
        }
        let times = match count.take() {
            Some((place, times)) if times == 0 || symbol == ')' => {
                return Err(BadLevel::BadCount(place));
            }
            count => count.map_or(1, |(_, times)| times),
        };
        let (_, start, times) = match symbol {
            '(' => {
                groups.push((place, marks.len(), times));
                continue;
            }
            ')' => groups.pop().ok_or(BadLevel::LoneBracket(place))?,
            _ => {
                marks.push((place, collection::sign(symbol)));
                (place, marks.len() - 1, times)
            }
        };
        let end = (marks.len() - start).saturating_mul(times).saturating_add(start);
        if end > most {
            return Err(BadLevel::TooLong(place));
        }
        (start..start + end - marks.len()).for_each(|earlier| marks.push(marks[earlier]));
    }
    match (count, groups.pop()) {
        (Some((place, _)), _) => Err(BadLevel::BadCount(place)),
        (_, Some((place, ..))) => Err(BadLevel::LoneBracket(place)),
        _ => Ok(marks),
    }
}

fn around((row, column): Square) -> [Square; 4] {
    [(row, column - 1), (row - 1, column), (row, column + 1), (row + 1, column)]
}

/// The squares within the walls, with the player's first.
fn floor(drawing: &Drawing, player: Square) -> Result<Vec<Square>, BadLevel> {
    let (mut floor, mut done) = (vec![player], 0);
    while let Some(&square) = floor.get(done) {
        for next in around(square) {
            let &(_, symbol) = drawing.get(&next).ok_or(BadLevel::Gap(drawing[&square].0))?;
            if symbol != '#' && !floor.contains(&next) {
                floor.push(next);
            }
        }
        if floor.len() > WALL {
            return Err(BadLevel::TooLarge);
        }
        done += 1;
    }
    Ok(floor)
}
