//! A definition as a puzzle.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::definition::Definition;
use super::pieces::{Piece, Position, Set, Turn};
use super::pruning::Turns;
use super::{parse, scrambles};
use crate::puzzles::ParseError;
use crate::puzzles::text::{self, Parsed};
use crate::{Cost, Layering, Puzzle};

/// A permutation puzzle with a start, which is the solved position until it is scrambled.
///
/// Every power of a move costs 1, and they are tried in the file's order. Clones share the
/// definition.
#[derive(Clone)]
pub struct Twisty {
    pub(super) definition: Arc<Definition>,
    pub(super) turns: Arc<Turns>,
    start: Position,
}

/// One entry of a file of [scrambles](Twisty::scrambles).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scramble {
    /// The name that a block has, and a line of moves does not.
    pub name: Option<String>,
    /// Where it begins, counted from 1.
    pub line: usize,
    /// The puzzle, starting from this scramble.
    pub puzzle: Twisty,
}

impl FromStr for Twisty {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let definition = parse::definition(text).map_err(|flaw| flaw.place_in(text))?;
        let steps = definition.moves.iter().map(|mv| mv.is_for_solving.then_some(1));
        let (turns, start) = (Turns::new(&definition, steps).into(), definition.solved.clone());
        Ok(Self { definition: definition.into(), turns, start })
    }
}

impl Twisty {
    /// The puzzle with only these moves and their multiples, such as `"U R F2"` or `"U,R"`.
    /// Scrambles may still use all moves.
    #[inline]
    pub fn with_moves(&self, moves: &str) -> Result<Self, ParseError> {
        let steps =
            scrambles::subset(&self.definition, moves).map_err(|flaw| flaw.place_in(moves))?;
        Ok(Self { turns: Turns::new(&self.definition, steps).into(), ..self.clone() })
    }

    /// The puzzle that starts where `moves` lead from the solved position.
    #[inline]
    pub fn scrambled(&self, moves: &str) -> Result<Self, ParseError> {
        let start = scrambles::play(&self.definition, scrambles::words(moves));
        Ok(Self { start: start.map_err(|flaw| flaw.place_in(moves))?, ..self.clone() })
    }

    /// Reads a scramble from each line of moves, and from each `Scramble`, `ScrambleState` or
    /// `ScrambleAlg` block.
    #[inline]
    pub fn scrambles(&self, text: &str) -> Result<Vec<Scramble>, ParseError> {
        let mut all = Vec::new();
        let kept = self.read_scrambles(text).try_for_each(|found| {
            found.and_then(|(scramble, at)| text::push(&mut all, scramble, at))
        });
        kept.map(|()| all).map_err(|flaw| flaw.place_in(text))
    }

    /// The [`scrambles`](Self::scrambles) one by one, in memory that does not grow with their
    /// number. It ends after an error.
    pub fn batch<'t>(
        &'t self,
        text: &'t str,
    ) -> impl Iterator<Item = Result<Scramble, ParseError>> + Clone + Send {
        text::placed(
            self.read_scrambles(text).map(|found| found.map(|(scramble, _)| scramble)),
            text,
        )
    }

    /// Each scramble, and where it begins.
    fn read_scrambles<'t>(
        &'t self,
        text: &'t str,
    ) -> impl Iterator<Item = Parsed<'t, (Scramble, &'t str)>> + Clone {
        let (mut line, mut rest) = (1, text);
        scrambles::file(&self.definition, text).map(move |entry| {
            let (at, name, start) = entry?;
            let passed = text::before(at, rest);
            (line, rest) = (line + text::line_breaks(passed), &rest[passed.len()..]);
            Ok((Scramble { name, line, puzzle: Self { start, ..self.clone() } }, at))
        })
    }

    /// A turn's name, such as `R`, `R2` or `U2'`. That of another puzzle's turn may be `?`.
    pub fn name(&self, turn: Turn) -> &str {
        self.definition.powers.get(usize::from(turn.0)).map_or("?", |power| &power.name)
    }

    /// A position on one line, such as `EDGE 2 1/1 3; TIP 1/?`: each set with its pieces, counted
    /// from 1, and after a stroke any orientation but 0.
    #[inline]
    pub fn describe(&self, position: &Position) -> String {
        let describe = |set: &Set| {
            let bytes = position.0.get(set.places.clone()).unwrap_or_default();
            let pieces = bytes.iter().filter_map(|&byte| set.decode(byte));
            pieces.fold(set.name.clone(), |text, Piece { number, orientation }| match orientation {
                Some(0) => format!("{text} {number}"),
                Some(twist) => format!("{text} {number}/{twist}"),
                None => format!("{text} {number}/?"),
            })
        };
        self.definition.sets.iter().map(describe).collect::<Vec<_>>().join("; ")
    }

    /// A name for the puzzle's tables, fit for a file. It follows from the solved position, the
    /// bans, and what the turns do: not from the start, nor from names or comments.
    #[inline]
    pub fn identity(&self) -> String {
        let Definition { solved, bans, .. } = &*self.definition;
        let changes = self.turns.all.iter().flat_map(|&turn| {
            let changes = self.definition.power(turn).changes.iter();
            changes
                .flat_map(|it| [it.to, it.from, it.step.into(), it.span.into()])
                .chain([u16::MAX, turn.0])
        });
        let bans = bans
            .iter()
            .flat_map(|ban| ban.bytes.map(u16::from).into_iter().chain([ban.place as u16]));
        let numbers = solved.0.iter().map(|&byte| byte.into()).chain(changes).chain(bans);
        // FNV-1a, which is the same on every platform.
        let digest =
            numbers.flat_map(u16::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |sum: u64, byte| {
                (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            });
        format!("twisty-{}-{}-{digest:016x}", solved.0.len(), self.turns.all.len())
    }
}

impl fmt::Debug for Twisty {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turns: Vec<_> = self.turns.all.iter().map(|&turn| self.name(turn)).collect();
        f.debug_struct("Twisty")
            .field("start", &self.describe(&self.start))
            .field("turns", &turns)
            .finish()
    }
}

impl Puzzle for Twisty {
    type State = Position;
    type Move = Turn;

    fn start(&self) -> Position {
        self.start.clone()
    }

    #[inline]
    fn successors(&self, position: &Position) -> impl IntoIterator<Item = (Turn, Position)> {
        let after = |&turn| (turn, position.after(&self.definition.power(turn).changes));
        self.turns.all.iter().map(after).filter(|(_, next)| self.definition.allows(&next.0))
    }

    #[inline]
    fn is_goal(&self, position: &Position) -> bool {
        *position == self.definition.solved
    }

    /// The pieces that are out of place or twisted.
    #[inline]
    fn guess(&self, position: &Position) -> Option<Cost> {
        Some(position.0.iter().zip(&self.definition.solved.0).filter(|(a, b)| a != b).count()
            as Cost)
    }

    #[inline]
    fn predecessors(
        &self,
        position: &Position,
    ) -> Option<impl IntoIterator<Item = (Turn, Position)>> {
        let undone = |(turn, before)| (self.definition.power(turn).inverse, before);
        Some(self.successors(position).into_iter().map(undone))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Position>> {
        Some([self.definition.solved.clone()])
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }

    #[inline]
    fn move_pruning(&self) -> Option<impl Fn(u32, &Turn) -> Option<u32>> {
        Some(self.turns.rule())
    }

    #[inline]
    fn heap_bytes(&self, position: &Position) -> usize {
        if position.0.spilled() { position.0.capacity() } else { 0 }
    }
}
