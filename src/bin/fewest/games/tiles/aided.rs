//! A sliding puzzle with its pruning rule and any tables.

use fewest::puzzles::tiles::{Move, State, Tiles, Word};
use fewest::{Cost, Puzzle, WithHeuristic};

use super::cache::Tables;
use super::rules::Rule;
use crate::error::Error;
use crate::view::Playable;

/// The type is the same with tables and without, so that the strategies are compiled only once.
pub fn aided<'a, W: Word + 'static>(
    tiles: &'a Tiles<W>,
    rule: &Rule,
    tables: Option<&'a Tables>,
) -> Result<impl Playable<State = State<W>, Move = Move> + use<'a, W>, Error> {
    let guided = tables.map(|tables| tiles.with_patterns(&tables.patterns)).transpose()?;
    let bound = move |state: &State<W>| match &guided {
        None => tiles.lower_bound(state),
        Some(guided) => look_up(guided, *state),
    };
    Ok(rule.apply_to(WithHeuristic::new(tiles.clone(), bound)))
}

/// Out of line and by value, so that a search without tables keeps its states in registers.
#[inline(never)]
fn look_up<P: Puzzle>(guided: &P, state: P::State) -> Option<Cost> {
    guided.lower_bound(&state)
}
