//! Reads a level from the usual text.

use super::cells::{Cell, Cells, WALL};

pub const MAX_BOXES: usize = 50;
const SYMBOLS: &str = "#@+$*. -_";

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// The symbols of one level.
type Drawing = std::collections::BTreeMap<Place, char>;

impl Level {
    /// Level `number` of a collection, in which any other text parts one level from the next.
    pub fn parse(text: &str, number: usize) -> Result<Self, BadLevel> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let lines =
            text.split(['\n', '\r']).map(|line| line.split(';').next().unwrap_or(line).trim_end());
        let lines = Vec::from_iter((1..).zip(lines));
        let levels =
            Vec::from_iter(lines.split(|(_, line)| !is_row(line)).filter(|rows| !rows.is_empty()));
        let rows = levels.get(number.wrapping_sub(1)).ok_or(BadLevel::Missing(levels.len()))?;
        let symbols = |&(line, row): &(usize, &str)| {
            Vec::from_iter((1..).map(|column| Place(line, column)).zip(row.chars()))
        };
        Self::from_drawing(&rows.iter().flat_map(symbols).collect())
    }

    fn from_drawing(drawing: &Drawing) -> Result<Self, BadLevel> {
        if let Some((&place, &symbol)) = drawing.iter().find(|(_, c)| !SYMBOLS.contains(**c)) {
            return Err(BadLevel::UnknownSymbol(place, symbol));
        }
        let places = |symbols: &'static str| {
            drawing.iter().filter(|(_, c)| symbols.contains(**c)).map(|(&place, _)| place)
        };
        let player = places("@+").next().ok_or(BadLevel::NoPlayer)?;
        if let Some(place) = places("@+").nth(1) {
            return Err(BadLevel::SecondPlayer(place));
        }
        let (boxes, goals) = (places("$*").count(), places(".*+").count());
        if boxes != goals || !(1..=MAX_BOXES).contains(&boxes) {
            return Err(BadLevel::Counts { boxes, goals });
        }
        let floor = floor(drawing, player)?;
        let cell = |place| floor.iter().position(|&other| other == place);
        // A box on a goal may be walled off, as decoration.
        if let Some(place) = places("$.").find(|&place| cell(place).is_none()) {
            return Err(BadLevel::WalledOff(place));
        }
        let next = floor.iter().map(|&place| around(place).map(|next| cell(next).unwrap_or(WALL)));
        Ok(Self {
            next: next.collect(),
            goals: places(".*+").filter_map(cell).collect(),
            boxes: places("$*").filter_map(cell).collect(),
            player: 0,
        })
    }
}

/// A row with a wrong character is still a row, so that it gets an error. `Level #1` is not.
fn is_row(line: &str) -> bool {
    let marks = line.chars().filter(|symbol| !symbol.is_whitespace());
    line.contains('#') && 2 * marks.clone().filter(|&c| SYMBOLS.contains(c)).count() > marks.count()
}

fn around(Place(line, column): Place) -> [Place; 4] {
    [
        Place(line, column - 1),
        Place(line - 1, column),
        Place(line, column + 1),
        Place(line + 1, column),
    ]
}

/// The places within the walls, with the player's first.
fn floor(drawing: &Drawing, player: Place) -> Result<Vec<Place>, BadLevel> {
    let (mut floor, mut done) = (vec![player], 0);
    while let Some(&place) = floor.get(done) {
        for next in around(place) {
            if *drawing.get(&next).ok_or(BadLevel::Gap(place))? != '#' && !floor.contains(&next) {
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
