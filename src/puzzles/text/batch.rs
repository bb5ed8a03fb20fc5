//! Splits a text of many puzzles, in memory that does not grow with their number.
//!
//! Gaps part the text into *blocks*. A block is one puzzle in several rows, or else it has a puzzle
//! on each line.

use super::error::{Flaw, ParseError, Parsed};
use super::rows::{Row, push_row};
use super::stage::stage;

/// A piece of a puzzle's text: a row, or a whole line.
pub(crate) trait OnLine<'t>: Clone {
    /// The line that it begins on.
    fn line(&self) -> &'t str;
}

impl<'t> OnLine<'t> for &'t str {
    fn line(&self) -> &'t str {
        self
    }
}

impl<'t> OnLine<'t> for Row<'t> {
    fn line(&self) -> &'t str {
        self.line
    }
}

/// The pieces that begin on each line.
pub(crate) fn by_line<'p, 't, T: OnLine<'t>>(pieces: &'p [T]) -> impl Iterator<Item = &'p [T]> {
    pieces.chunk_by(|above, below| std::ptr::eq(above.line(), below.line()))
}

/// The blocks of `pieces`. `goes_on` says whether the first piece of a line belongs to the block so
/// far, and must end a block that grows too long to be one puzzle.
pub(crate) fn blocks<'t, T: OnLine<'t>>(
    pieces: impl Iterator<Item = Parsed<'t, T>> + Clone,
    goes_on: impl Fn(&[T], &T) -> bool + Clone,
) -> impl Iterator<Item = Parsed<'t, Vec<T>>> + Clone {
    let mut pieces = pieces.peekable();
    let mut next_block = move || {
        let mut block: Vec<T> = Vec::new();
        while let Some(piece) = pieces.next_if(|next| match (block.last(), next) {
            (Some(last), Ok(next)) => {
                std::ptr::eq(last.line(), next.line()) || goes_on(&block, next)
            }
            _ => true,
        }) {
            let piece = piece?;
            let at = piece.line();
            push_row(&mut block, piece, at)?;
        }
        Ok((!block.is_empty()).then_some(block))
    };
    stage(std::iter::from_fn(move || next_block().transpose()))
}

/// Reads each of `blocks`: whole if it `is_one_puzzle`, or else line by line.
pub(crate) fn puzzles<'t, T: OnLine<'t>, P: Clone>(
    blocks: impl Iterator<Item = Parsed<'t, Vec<T>>> + Clone,
    is_one_puzzle: impl Fn(&[T]) -> bool + Clone,
    read: impl Fn(&[T]) -> Parsed<'t, P> + Clone,
) -> impl Iterator<Item = Parsed<'t, P>> + Clone {
    stage(blocks.flat_map(move |block| match block {
        Ok(block) if is_one_puzzle(&block) => vec![read(&block)],
        Ok(block) => by_line(&block).map(&read).collect(),
        Err(flaw) => vec![Err(flaw)],
    }))
}

/// `puzzles` as a caller gets them: up to the first flaw, which is given its place in `text`.
pub(crate) fn placed<'t, P>(
    puzzles: impl Iterator<Item = Parsed<'t, P>> + Clone,
    text: &'t str,
) -> impl Iterator<Item = Result<P, ParseError>> + Clone {
    let mut rest = Some(puzzles);
    stage(std::iter::from_fn(move || {
        let found = rest.as_mut()?.next()?;
        rest.take_if(|_| found.is_err());
        Some(found.map_err(|flaw: Flaw| flaw.place_in(text)))
    }))
}
