//! A definition as a puzzle.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::definition::Definition;
use super::lines::Words;
use super::parse;
use super::pieces::{IGNORED, Piece, Position, Set, Turn};
use super::pruning::{Metric, Turns, steps_named};
use crate::puzzles::ParseError;
use crate::puzzles::text::Flaw;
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

impl FromStr for Twisty {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let definition = parse::definition(text).map_err(|flaw| flaw.place_in(text))?;
        let steps = definition.moves.iter().map(|mv| mv.is_for_solving.then_some(1)).collect();
        let turns = Turns::new(&definition, steps, Metric::Half).expect("any step will do");
        let start = definition.solved.clone();
        Ok(Self { definition: definition.into(), turns: turns.into(), start })
    }
}

impl Twisty {
    /// The 3×3×3 cube, with the moves `U R F D L B` and the sets `CORNER` and `EDGE`.
    #[inline]
    pub fn cube() -> Self {
        include_str!("../../../tests/fixtures/cube.tws").parse().expect("the definition is valid")
    }

    /// The puzzle with only these moves and their multiples, such as `"U R F2"` or `"U,R"`.
    /// Scrambles may still use all moves.
    #[inline]
    pub fn with_moves(&self, moves: &str) -> Result<Self, ParseError> {
        let turns = steps_named(&self.definition, moves).and_then(|steps| {
            let flaw = || Flaw::quoting(moves, "only quarter turns, since those are counted");
            Turns::new(&self.definition, steps, self.turns.metric).ok_or_else(flaw)
        });
        Ok(Self { turns: turns.map_err(|flaw| flaw.place_in(moves))?.into(), ..self.clone() })
    }

    /// The puzzle whose only turns are each move and its inverse, so that a half turn takes two.
    /// `None` if [`with_moves`](Self::with_moves) has left a move with only larger turns.
    #[inline]
    pub fn in_quarter_turns(&self) -> Option<Self> {
        let turns = match self.turns.metric {
            Metric::Quarter => self.turns.clone(),
            Metric::Half => self.turns.counted_in(Metric::Quarter, &self.definition)?.into(),
        };
        Some(Self { turns, ..self.clone() })
    }

    /// The puzzle without these sets, such as `"EDGE,CENTER"`. Scrambles may still name them. It has
    /// turns of its own, so ask it for their [names](Self::name).
    #[inline]
    pub fn without_sets(&self, names: &str) -> Result<Self, ParseError> {
        let whole = &*self.definition;
        let is_omitted = |set: &Set| Words(names).any(|name| name == set.name);
        let check = |name| match whole.sets.iter().find(|set| set.name == name) {
            Some(set) if whole.has_bans_in(set) => {
                Err(Flaw::quoting(name, "a set that no Illegal names"))
            }
            _ if whole.has_set(name) => Ok(()),
            _ => {
                let sets = Vec::from_iter(whole.sets.iter().map(|set| &*set.name).take(12));
                Err(Flaw::quoting(name, format!("a set of this puzzle ({})", sets.join(" "))))
            }
        };
        let reduced = Words(names).try_for_each(check).and_then(|()| {
            if whole.sets.iter().all(is_omitted) {
                return Err(Flaw::new(names, "every set", "one that is left to solve"));
            }
            whole.without(is_omitted)
        });
        let (definition, kept) = reduced.map_err(|flaw| flaw.place_in(names))?;
        let turns = self.turns.counted_in(self.turns.metric, &definition);
        let (turns, start) =
            (turns.expect("no step has grown").into(), self.start.restricted(&kept));
        Ok(Self { definition: definition.into(), turns, start })
    }

    pub(super) fn starting_at(&self, start: Position) -> Self {
        Self { start, definition: self.definition.clone(), turns: self.turns.clone() }
    }

    /// A turn's name, such as `R`, `R2` or `U2'`. That of another puzzle's turn may be `?`.
    pub fn name(&self, turn: Turn) -> &str {
        self.definition.powers.get(usize::from(turn.0)).map_or("?", |power| &power.name)
    }

    /// A position on one line, such as `EDGE 2 1/1 3; TIP 1/?`: each set with its pieces, counted
    /// from 1, and after a stroke any orientation but 0. What is ignored shows as `?`.
    #[inline]
    pub fn describe(&self, position: &Position) -> String {
        let describe = |set: &Set| {
            let mut text = set.name.clone();
            for Piece { number, orientation } in set.pieces_in(position) {
                text += &if number == IGNORED { " ?".into() } else { format!(" {number}") };
                match orientation {
                    Some(0) => {}
                    Some(twist) => text += &format!("/{twist}"),
                    None => text += "/?",
                }
            }
            text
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
