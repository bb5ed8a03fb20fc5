//! The built-in puzzles serve starts that their own start cannot reach.

use fewest::puzzles::pegs::{self, Pegs};
use fewest::puzzles::tiles::{Board, Tiles, Word};
use fewest::{Heuristic, IdaStar, Puzzle, Search};

#[test]
fn a_table_for_two_pegs_serves_a_board_of_four() {
    let pegs = |row: &str| Pegs::anywhere(&pegs::Board::from_rows(&[row]).unwrap());
    let table = Search::new(&pegs("PP......")).abstraction(|&state| state).unwrap();
    // The first peg jumps over each of the others in turn.
    assert_eq!(table.estimate(&pegs("PP.P.P..").start()), Some(3));
}

#[test]
fn a_board_of_tiles_is_solvable_or_not_whatever_the_puzzle_began_with() {
    fn bounds<W: Word>(width: usize, height: usize, make: impl Fn(&Board, &Board) -> Tiles<W>) {
        let cells = (width * height) as u8;
        let goal = Board::new(width, height, (0..cells).collect::<Vec<_>>()).unwrap();
        // Of two boards that differ by one swap, just one is solvable. These are as far as any.
        let boards = [[0, 0], [0, 1]].map(|[a, b]| {
            let mut tiles = Vec::from_iter((0..cells).rev());
            tiles.swap(a, b);
            Board::new(width, height, tiles).unwrap()
        });
        for (own, other) in [(0, 1), (1, 0)].map(|(own, other)| (&boards[own], &boards[other])) {
            let (tiles, start) = (make(own, &goal), make(other, &goal).start());
            for (_, next) in tiles.successors(&start) {
                assert_eq!(tiles.lower_bound(&next).is_some(), other.can_reach(&goal));
            }
        }
    }
    bounds(8, 2, |board, goal| Tiles::new(board, goal).unwrap());
    bounds(12, 2, |board, goal| Tiles::wide(board, goal).unwrap());
    bounds(32, 2, |board, goal| Tiles::huge(board, goal).unwrap());

    let tiles = |text: &str| {
        text.parse().map(|board: Board| Tiles::new(&board, &board.blank_last()).unwrap()).unwrap()
    };
    let (swapped, near) = (tiles("2 1 3 4 5 6 7 8 0"), tiles("1 2 3 4 5 6 7 0 8"));
    assert_eq!(
        Search::new(&swapped).start_at(near.start()).run(IdaStar).solution().unwrap().cost(),
        1
    );
    assert!(Search::new(&near).start_at(swapped.start()).run(IdaStar).is_unsolvable());
}
