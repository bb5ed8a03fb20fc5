//! Reads scrambles, as moves or as positions, and lists of moves.

use super::blocks::{Line, Lines, block};
use super::definition::Definition;
use super::pieces::Position;
use crate::puzzles::text::{Flaw, Parsed, ensure_room};

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    Lines::of(text).flat_map(whole)
}

fn whole((first, rest): Line<'_>) -> impl Iterator<Item = &str> {
    [first].into_iter().chain(rest)
}

/// Where `words` lead from the solved position.
pub(super) fn play<'t>(
    puzzle: &Definition,
    words: impl IntoIterator<Item = &'t str>,
) -> Parsed<'t, Position> {
    let (mut position, mut last) = (puzzle.solved.clone(), "");
    for word in words {
        let (index, times) = puzzle.meant_by(word)?;
        if let Some(turn) = puzzle.moves[index].repeated(times) {
            (position, last) = (position.after(&puzzle.power(turn).changes), word);
        }
    }
    legal(puzzle, position, last)
}

#[inline]
fn legal<'t>(puzzle: &Definition, position: Position, at: &'t str) -> Parsed<'t, Position> {
    let flaw = || Flaw::new(at, "a scramble that ends in an Illegal position", "a legal one");
    puzzle.allows(&position.0).then_some(position).ok_or_else(flaw)
}

/// A scramble's first word, its name if it has one, and its position.
pub(super) type Entry<'t> = (&'t str, Option<String>, Position);

/// The scrambles of a file, one by one.
pub(super) fn file<'t>(
    puzzle: &'t Definition,
    text: &'t str,
) -> impl Iterator<Item = Parsed<'t, Entry<'t>>> + Clone {
    let mut lines = Lines::of(text);
    std::iter::from_fn(move || Some(entry(puzzle, lines.next()?, &mut lines)))
}

#[inline]
fn entry<'t>(
    puzzle: &Definition,
    (first, rest): Line<'t>,
    lines: &mut Lines<'t>,
) -> Parsed<'t, Entry<'t>> {
    // A caller may keep every entry, and with it a position that is on the heap.
    ensure_room(8 * puzzle.solved.0.len(), first)?;
    let position = match first {
        "Scramble" | "ScrambleState" | "StartState" => position(puzzle, first, lines)?,
        "ScrambleAlg" => {
            let (block, mut count) = (lines.clone(), 0);
            while lines.in_block(first)?.is_some() {
                count += 1;
            }
            play(puzzle, block.take(count).flat_map(whole))?
        }
        _ => return Ok((first, None, play(puzzle, whole((first, rest)))?)),
    };
    ensure_room(3 * rest.clone().map(|word| word.len() + 1).sum::<usize>(), first)?;
    let name = rest.map(String::from).reduce(|name, word| name + " " + &word);
    Ok((first, name, position))
}

#[inline]
fn position<'t>(
    puzzle: &Definition,
    opener: &'t str,
    lines: &mut Lines<'t>,
) -> Parsed<'t, Position> {
    let mut position = puzzle.solved.clone();
    for rows in block(opener, lines, &puzzle.sets)? {
        let set = &puzzle.sets[rows.set];
        let bytes = &mut position.0[set.places.clone()];
        let mut unused: Vec<_> = bytes.iter().filter_map(|&byte| set.decode(byte)).collect();
        for ((byte, piece), word) in bytes.iter_mut().zip(rows.position(set)?).zip(&rows.pieces) {
            let twin = unused.iter().position(|other| other.number == piece.number);
            let expected = || format!("the pieces that {} has when solved, as often", set.name);
            unused.swap_remove(twin.ok_or_else(|| Flaw::quoting(word, expected()))?);
            let flaw =
                || Flaw::new(word, "? as this piece's orientation", "a number, as when solved");
            *byte = set.encode(piece).ok_or_else(flaw)?;
        }
    }
    legal(puzzle, position, opener)
}

/// For each move, the least power of it that `text` allows.
#[inline]
pub(super) fn subset<'t>(puzzle: &Definition, text: &'t str) -> Parsed<'t, Vec<Option<usize>>> {
    let mut steps = vec![None; puzzle.moves.len()];
    for word in words(text) {
        let (index, times) = puzzle.meant_by(word)?;
        let step = common_divisor(times, puzzle.moves[index].order());
        let other = steps[index].unwrap_or(step);
        if common_divisor(step, other) != step.min(other) {
            return Err(Flaw::quoting(
                word,
                "one power of each move, whose multiples come with it",
            ));
        }
        steps[index] = Some(step.min(other));
    }
    if steps.iter().any(Option::is_some) { Ok(steps) } else { Err(Flaw::at_end_of(text, "a move")) }
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
