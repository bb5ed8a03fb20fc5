//! Reads a scramble that is given as a position, in which `?` may ignore pieces.
//!
//! As in ksolve, a `?` marks a place where the goal does not care which piece ends up, or which way
//! round. The pieces that belong in such places become identical, in a definition of their own.

use super::blocks::{Rows, block};
use super::lines::Lines;
use super::pieces::{IGNORED, Piece, Position, Set};
use super::puzzle::Twisty;
use crate::puzzles::text::{Flaw, Parsed};

/// `puzzle`, starting from the position in the block that `opener` began.
#[inline]
pub(super) fn read<'t>(
    puzzle: &Twisty,
    opener: &'t str,
    lines: &mut Lines<'t>,
) -> Parsed<'t, Twisty> {
    let definition = &*puzzle.definition;
    let mut sets = [&definition.sets[..], &definition.omitted].concat();
    let given = block(opener, lines, &sets)?;
    sets.truncate(definition.sets.len());
    let (mut start, mut goal) = (definition.solved.clone(), definition.solved.clone());
    let mut ignores = false;
    for rows in given.iter().filter(|rows| rows.set < definition.sets.len()) {
        let set = &mut sets[rows.set];
        let solved = set.pieces_in(&definition.solved);
        let wanted = wanted_pieces(rows, set, &solved)?;
        if wanted != solved {
            if definition.has_bans_in(set) {
                return Err(Flaw::new(rows.heading, "? in a set that Illegal names", "numbers"));
            }
            let mut free = wanted.iter().filter(|piece| piece.number == IGNORED);
            let is_oriented = free.next().is_some_and(|piece| piece.orientation.is_some());
            if free.any(|piece| piece.orientation.is_some() != is_oriented) {
                let found = "places that take any piece, of which only some take any orientation";
                return Err(Flaw::new(rows.heading, found, "all or none"));
            }
            set.learn_kinds(&wanted, rows.heading)?;
            let bytes = wanted.iter().filter_map(|&piece| set.encode(piece));
            goal.0[set.places.clone()].copy_from_slice(&Vec::from_iter(bytes));
            ignores = true;
        }
        place_pieces(rows, set, (&solved, &wanted), &mut start)?;
    }
    let mut scrambled = puzzle.starting_at(definition.legal(start, opener)?);
    if ignores {
        scrambled.definition = definition.with_goal(sets, goal, opener)?.into();
    }
    Ok(scrambled)
}

/// The `solved` pieces of `set`, less what `rows` ignore.
fn wanted_pieces<'t>(rows: &Rows<'t>, set: &Set, solved: &[Piece]) -> Parsed<'t, Vec<Piece>> {
    let wanted = |(place, &home): (usize, &Piece)| {
        let (mut wanted, may_ignore) =
            (home, set.ignorable.get(place).copied().unwrap_or_default());
        let [piece_word, orientation_word] = rows.words(place);
        let refusal = |what| {
            let found = format!("? as this piece's {what}");
            Flaw::new(piece_word, found, "a number, unless the definition's Ignore allows ? here")
        };
        if piece_word.starts_with('?') {
            wanted.number = may_ignore.piece.then_some(IGNORED).ok_or_else(|| refusal("number"))?;
        }
        // A piece that never has an orientation carries its `?` with it.
        let number = rows.piece(place)?;
        let has_none = number.is_some_and(|number| set.is_unoriented(number));
        if orientation_word.starts_with('?') && !has_none && set.orientations > 1 {
            may_ignore.orientation.then_some(()).ok_or_else(|| refusal("orientation"))?;
            wanted.orientation = None;
        }
        Ok(wanted)
    };
    solved.iter().enumerate().map(wanted).collect()
}

/// Puts the pieces that `rows` give into `position`.
fn place_pieces<'t>(
    rows: &Rows<'t>,
    set: &Set,
    (solved, wanted): (&[Piece], &[Piece]),
    position: &mut Position,
) -> Parsed<'t, ()> {
    let (mut unnamed, mut unplaced) = (solved.to_vec(), wanted.to_vec());
    for (place, byte) in position.0[set.places.clone()].iter_mut().enumerate() {
        let (word, named) = (rows.pieces[place], rows.piece(place)?);
        if named.is_some_and(|number| !take(&mut unnamed, number)) {
            let expected = format!("the pieces that {} has when solved, as often", set.name);
            return Err(Flaw::quoting(word, expected));
        }
        let number = named.filter(|number| set.kinds.contains(number)).unwrap_or(IGNORED);
        if !take(&mut unplaced, number) {
            let expected = "each piece that the places without ? need, as often as they need it, \
                            and a bare ? for any more of its kind";
            return Err(Flaw::quoting(word, expected));
        }
        let piece = Piece { number, orientation: rows.hinted_orientation(place, set)? };
        let found = "? as the orientation of a piece whose own place has no ?";
        *byte = set.encode(piece).ok_or_else(|| Flaw::new(word, found, "a number, as in ?0"))?;
    }
    Ok(())
}

/// Removes a piece with this `number`, and says whether there was one.
fn take(pieces: &mut Vec<Piece>, number: u32) -> bool {
    let place = pieces.iter().position(|piece| piece.number == number);
    place.map(|place| pieces.swap_remove(place)).is_some()
}
