//! IDA* for the 15-puzzle alone, with no trait, budget or table: the limit for a generic solver.

struct Solver {
    /// The cells next to each cell, in the order up, left, right, down, and how many there are.
    neighbours: [([u8; 4], usize); 16],
    /// By tile, the cell it leaves and the cell it enters: the change in Manhattan distance.
    change: [[[i8; 16]; 16]; 16],
    tiles: [u8; 16],
    bound: i32,
    generated: u64,
}

fn distance(a: usize, b: usize) -> i8 {
    ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as i8
}

/// The fewest moves to the goal with the blank first, and the nodes generated.
pub fn solve(tiles: [u8; 16]) -> (u64, u64) {
    use std::array::from_fn;
    let neighbours = from_fn(|cell| {
        let near: Vec<usize> = (0..16).filter(|&other| distance(cell, other) == 1).collect();
        (from_fn(|place| near.get(place).map_or(0, |&other| other as u8)), near.len())
    });
    let change =
        from_fn(|tile| from_fn(|from| from_fn(|to| distance(tile, to) - distance(tile, from))));
    let placed = || tiles.into_iter().map(usize::from).enumerate();
    let manhattan = placed()
        .filter(|&(_, tile)| tile != 0)
        .map(|(cell, tile)| i32::from(distance(cell, tile)))
        .sum();
    let blank = placed().position(|(_, tile)| tile == 0).unwrap();

    let mut solver = Solver { neighbours, change, tiles, bound: manhattan, generated: 1 };
    while manhattan > 0 && !solver.search(blank, usize::MAX, 1, manhattan) {
        solver.bound += 2;
    }
    (solver.bound as u64, solver.generated)
}

impl Solver {
    fn search(&mut self, blank: usize, previous: usize, depth: i32, manhattan: i32) -> bool {
        let (cells, count) = self.neighbours[blank % 16];
        for from in cells.into_iter().take(count).map(|cell| usize::from(cell % 16)) {
            if from == previous {
                continue;
            }
            self.generated += 1;
            let tile = self.tiles[from];
            let manhattan =
                manhattan + i32::from(self.change[usize::from(tile % 16)][from][blank % 16]);
            if depth + manhattan <= self.bound {
                self.tiles[blank % 16] = tile;
                if manhattan == 0 || self.search(from, blank, depth + 1, manhattan) {
                    return true;
                }
                self.tiles[from] = tile;
            }
        }
        false
    }
}
