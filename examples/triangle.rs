//! The triangular peg board of 15 holes: one way to win it, and how many there are.
//!
//! A peg jumps over a neighbour into an empty hole, and the neighbour is removed. The game is won
//! when one peg is left.
//!
//! ```text
//!         1
//!       2   3
//!     4   5   6
//!   7   8   9  10
//! 11 12  13  14  15
//! ```

use std::error::Error;

use fewest::{Backtrack, Search, from_fn};

/// Each three holes in a line.
#[rustfmt::skip]
const LINES: [[u8; 3]; 18] = [
    [1, 2, 4], [2, 4, 7], [4, 7, 11], [3, 5, 8], [5, 8, 12], [6, 9, 13],
    [1, 3, 6], [3, 6, 10], [6, 10, 15], [2, 5, 9], [5, 9, 14], [4, 8, 13],
    [4, 5, 6], [7, 8, 9], [8, 9, 10], [11, 12, 13], [12, 13, 14], [13, 14, 15],
];

/// Bit `n` is set if hole `n` has a peg.
type Pegs = u16;

/// Each jump, from one hole to another, with the pegs after it.
fn jumps(&pegs: &Pegs) -> impl Iterator<Item = ((u8, u8), Pegs)> + use<> {
    let has_peg = move |hole: u8| pegs >> hole & 1 == 1;
    let either_way = LINES.into_iter().flat_map(|[a, b, c]| [[a, b, c], [c, b, a]]);
    either_way
        .filter(move |&[from, over, to]| has_peg(from) && has_peg(over) && !has_peg(to))
        .map(move |[from, over, to]| ((from, to), pegs ^ (1 << from | 1 << over | 1 << to)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let all_but_a_corner = (2..=15).map(|hole| 1 << hole).sum();
    let game = from_fn(all_but_a_corner, jumps, |pegs| pegs.count_ones() == 1);

    let report = Search::new(&game).run(Backtrack);
    let win = report.best().ok_or("it cannot be won")?;
    let jumps = Vec::from_iter(win.moves().iter().map(|(from, to)| format!("{from}-{to}")));
    println!("With hole 1 empty, this wins: {}", jumps.join(" "));
    println!("{} games end with one peg.", Search::new(&game).count_solutions()?);
    Ok(())
}
