//! The default `heap_bytes` of boards of enums, beside the size of their cells.

use std::hash::Hash;

use fewest::Puzzle;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Floor,
    Wall,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tile {
    Portal(usize, usize),
    Floor,
    Wall,
}

fn estimate<S: Clone + Eq + Hash>(state: S) -> usize {
    fewest::unweighted(state.clone(), |_| [], |_| false).heap_bytes(&state)
}

/// A board of 400 cells, with `piece` in three of them.
fn sparse<T: Clone>(piece: T) -> Vec<Option<T>> {
    (0..400).map(|cell| (cell % 150 == 30).then(|| piece.clone())).collect()
}

/// The estimate for `board` and what lies `beside` it, over the bytes that the cells take.
fn share<T: Clone + Eq + Hash>(board: Vec<T>, beside: impl Clone + Eq + Hash) -> f64 {
    let bytes = size_of_val(&board[..]);
    estimate((board, beside)) as f64 / bytes as f64
}

#[test]
fn empty_variants_count_as_at_least_half_of_their_size() {
    let mut tiles = [Tile::Floor, Tile::Wall].repeat(200);
    tiles[47] = Tile::Portal(3, 4);
    let rows: Vec<_> = tiles.chunks(20).map(<[_]>::to_vec).collect();
    let shares = [
        estimate(rows) as f64 / size_of_val(&tiles[..]) as f64,
        share(tiles, Cell::Wall),
        share(vec![None::<String>; 400], ()),
        share(vec![None::<String>; 400], Cell::Wall),
        share(sparse(-40_isize), ()),
        share(sparse((2_isize, 5_isize)), ()),
        share(sparse(vec![Cell::Wall; 3]), ()),
        share(sparse((Cell::Floor, 9_u64)), ()),
    ];
    assert!(shares.iter().all(|share| (0.5..2.0).contains(share)), "{shares:?}");
}

#[test]
fn a_board_counts_in_full_whatever_lies_beside_it() {
    for place in [0, 2, 39, 47, 398, 399] {
        let mut tiles = [Tile::Floor, Tile::Wall].repeat(200);
        tiles[place] = Tile::Portal(3, 9);
        let mut rows: Vec<_> = tiles.chunks(20).map(<[_]>::to_vec).collect();
        rows[7].pop();
        let player = ((3_usize, 14_usize), Cell::Wall);
        let estimates = [
            estimate(tiles.clone()),
            estimate(rows.clone()),
            estimate((tiles.clone(), player)),
            estimate((player, tiles.clone())),
            estimate((player, rows.clone())),
            estimate((Cell::Floor, rows.clone())),
            estimate((rows, player)),
            estimate((tiles.clone(), vec![Cell::Wall])),
        ];
        let truth = size_of_val(&tiles[..]);
        let is_near = |bytes| (truth / 2..2 * truth).contains(bytes);
        assert!(estimates.iter().all(is_near), "{place}: {estimates:?}");
    }
}

#[test]
fn an_enum_counts_in_full_when_each_cell_has_a_number_too() {
    for place in [0, 2, 47, 398] {
        let mut tiles = [Tile::Floor, Tile::Wall].repeat(200);
        tiles[place] = Tile::Portal(3, 9);
        let share = share(tiles.iter().map(|&tile| (tile, 7_u8)).collect(), ());
        assert!((0.5..2.0).contains(&share), "{place}: {share}");
    }
}

#[test]
fn the_fields_of_a_full_board_count_once() {
    let share = share(vec![Some(9_u64); 400], ());
    assert!((0.5..2.0).contains(&share), "{share}");
}

#[test]
fn the_fields_beside_a_board_of_enums_do_not_count_for_each_cell() {
    let board = || [Cell::Floor, Cell::Wall].repeat(500);
    let rows = || vec![[Cell::Floor, Cell::Wall].repeat(50); 10];
    let mut bare_rows = vec![vec![Cell::Floor; 100]; 10];
    bare_rows[3][99] = Cell::Wall;
    let estimates = [
        estimate(rows()),
        estimate(bare_rows),
        estimate((board(), 9_u64, Cell::Wall)),
        estimate((vec![Some(7_u8); 500], 3_usize)),
        estimate((5000_usize, Cell::Wall, rows())),
        estimate((900_usize, Cell::Wall, Some(Cell::Wall), board())),
        estimate((vec![Some(9_u64), None, None], board())),
        estimate((vec![(Cell::Wall, 3_usize, 4_usize); 5], board())),
        estimate([None, None, None, Some(Cell::Floor)].repeat(200)),
    ];
    // Each has about a thousand cells of one byte, and little else.
    assert!(estimates.iter().all(|bytes| (1000..5000).contains(bytes)), "{estimates:?}");
}
