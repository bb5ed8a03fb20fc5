//! Programs as people write them: closures, tuples, and successors in a `Vec`. Both libraries get
//! the very same closures.

use std::hash::Hash;

use fewest::{AStar, Cost, MoveCost, Puzzle, Search, unweighted, weighted};
use pathfinding::prelude as theirs;

use crate::harness::{Options, Timed, timed};

/// Who searches.
pub const PEER: u8 = 0;
pub const CANONICAL: u8 = 1;
pub const ANY_OPTIMAL: u8 = 2;

pub type Cell = (i32, i32);

/// The price of entering each cell. A wall has 0.
pub struct Map {
    side: i32,
    prices: Vec<u32>,
}

impl Map {
    pub fn random(side: u64, wall_percent: u8, dearest: u32) -> Self {
        let (side, mut random) = (side.max(8) as i32, fastrand::Rng::with_seed(side));
        let price = |_| if random.u8(..100) < wall_percent { 0 } else { random.u32(1..=dearest) };
        Self { side, prices: (0..side * side).map(price).collect() }
    }

    pub fn price(&self, (x, y): Cell) -> Option<u32> {
        let is_inside = (0..self.side).contains(&x) && (0..self.side).contains(&y);
        is_inside.then(|| self.prices[(y * self.side + x) as usize]).filter(|&price| price > 0)
    }

    fn around(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, u32)> {
        let cells = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        cells.into_iter().filter_map(|cell| Some((cell, self.price(cell)?)))
    }

    pub fn queries(&self, count: u64) -> Vec<(Cell, Cell)> {
        let mut random = fastrand::Rng::with_seed(count);
        let cells = std::iter::repeat_with(|| (random.i32(0..self.side), random.i32(0..self.side)));
        let mut open =
            cells.filter(|&cell| self.price(cell).is_some() && self.around(cell).count() > 2);
        (0..count.max(1)).filter_map(|_| open.next().zip(open.next())).collect()
    }
}

pub fn manhattan(from: Cell, to: Cell) -> u32 {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

fn ours<const WHO: u8>(puzzle: &impl Puzzle) -> u64 {
    let search = Search::new(puzzle);
    let report = if WHO == ANY_OPTIMAL { search.any_optimal() } else { search }.run(AStar);
    assert_eq!(report.stopped(), None);
    report.solution().map_or(0, |solution| solution.cost())
}

fn a_star<const WHO: u8, I: IntoIterator<Item = (Cell, u32)>>(
    (from, to): (Cell, Cell),
    steps: impl Fn(&Cell) -> I,
    bound: impl Fn(&Cell) -> u32,
) -> u64 {
    match WHO {
        PEER => theirs::astar(&from, steps, bound, |&at| at == to).map_or(0, |way| way.1.into()),
        _ => ours::<WHO>(&weighted(from, steps, |&at| at == to).guided_by(bound)),
    }
}

fn dijkstra<const WHO: u8, S: Clone + Eq + Hash>(
    from: S,
    steps: impl Fn(&S) -> Vec<(S, u32)>,
    to: S,
) -> u64 {
    match WHO {
        PEER => theirs::dijkstra(&from, steps, |at| *at == to).map_or(0, |way| way.1.into()),
        _ => ours::<WHO>(&weighted(from, steps, |at| *at == to)),
    }
}

fn bfs<const WHO: u8, S: Clone + Eq + Hash, I: IntoIterator<Item = S>>(
    from: S,
    steps: impl Fn(&S) -> I,
    to: S,
) -> u64 {
    match WHO {
        PEER => theirs::bfs(&from, steps, |at| *at == to).map_or(0, |way| way.len() as u64 - 1),
        _ => ours::<WHO>(&unweighted(from, steps, |at| *at == to)),
    }
}

fn terrain_map(options: &Options) -> Map {
    Map::random(options.scaled(600), 0, 9)
}

pub fn terrain<const WHO: u8>(options: &Options) -> Timed {
    let map = terrain_map(options);
    timed(|| {
        dijkstra::<WHO, _>((0, 0), |&at| map.around(at).collect(), (map.side - 1, map.side - 1))
    })
}

impl Puzzle for Map {
    type State = Cell;
    type Move = u32;

    fn start(&self) -> Cell {
        (0, 0)
    }
    fn successors(&self, &at: &Cell) -> impl IntoIterator<Item = (u32, Cell)> {
        self.around(at).map(|(cell, price)| (price, cell)).collect::<Vec<_>>()
    }
    fn is_goal(&self, &at: &Cell) -> bool {
        at == (self.side - 1, self.side - 1)
    }
    fn cost(&self, _: &Cell, &price: &u32, _: &Cell) -> impl MoveCost {
        Cost::from(price)
    }
}

/// The same search as [`terrain`], through the trait.
pub fn terrain_by_trait(options: &Options) -> Timed {
    let map = terrain_map(options);
    timed(|| ours::<CANONICAL>(&map))
}

/// A quarter of the cells are walls. A straight step costs 100, and a diagonal one 141.
pub fn game_map<const WHO: u8>(options: &Options) -> Timed {
    let map = Map::random(options.scaled(256), 25, 1);
    let steps = |&(x, y): &Cell| {
        let mut steps: Vec<_> = map.around((x, y)).map(|(cell, _)| (cell, 100)).collect();
        for to in [(x + 1, y + 1), (x - 1, y + 1), (x - 1, y - 1), (x + 1, y - 1)] {
            if [to, (to.0, y), (x, to.1)].into_iter().all(|cell| map.price(cell).is_some()) {
                steps.push((to, 141));
            }
        }
        steps
    };
    let octile = |at: Cell, to: Cell| {
        100 * manhattan(at, to) - 59 * at.0.abs_diff(to.0).min(at.1.abs_diff(to.1))
    };
    let queries = map.queries(options.scaled(150));
    timed(|| {
        queries.iter().map(|&ends| a_star::<WHO, _>(ends, steps, |&at| octile(at, ends.1))).sum()
    })
}

/// Every step costs 1 but is given as a cost, and nothing is in the way.
pub fn open_field<const WHO: u8>(options: &Options) -> Timed {
    let map = Map::random(options.scaled(100), 0, 1);
    let steps = |&at: &Cell| map.around(at).collect::<Vec<_>>();
    let queries = map.queries(options.scaled(2000));
    timed(|| {
        queries.iter().map(|&ends| a_star::<WHO, _>(ends, steps, |&at| manhattan(at, ends.1))).sum()
    })
}

pub fn tiny_mazes<const WHO: u8>(options: &Options) -> Timed {
    let map = Map::random(12, 20, 1);
    let steps = |&at: &Cell| map.around(at).map(|(cell, _)| cell).collect();
    let queries = map.queries(options.scaled(20_000));
    timed(|| queries.iter().map(|&(from, to)| bfs::<WHO, _, Vec<_>>(from, steps, to)).sum())
}

pub fn tiny_roads<const WHO: u8>(options: &Options) -> Timed {
    const TOWNS: usize = 24;
    let mut random = fastrand::Rng::with_seed(24);
    let mut roads_from = |town| {
        [(town + 1) % TOWNS, random.usize(..TOWNS), random.usize(..TOWNS)]
            .map(|to| (to, random.u32(20..500)))
    };
    let roads: Vec<_> = (0..TOWNS).map(&mut roads_from).collect();
    let route = |query: usize| {
        dijkstra::<WHO, _>(query % TOWNS, |&town| roads[town].to_vec(), query / TOWNS % TOWNS)
    };
    timed(|| (0..options.scaled(50_000) as usize).map(route).sum())
}

pub fn flips<Stack: Clone + AsMut<[u8]> + AsRef<[u8]>>(
    stack: &Stack,
) -> impl Iterator<Item = Stack> + use<Stack> {
    let stack = stack.clone();
    (2..=stack.as_ref().len()).map(move |count| {
        let mut flipped = stack.clone();
        flipped.as_mut()[..count].reverse();
        flipped
    })
}

pub fn pancakes<const WHO: u8>(options: &Options) -> Timed {
    let stack = if options.is_trial { vec![1, 3, 0, 2] } else { vec![1, 3, 5, 7, 0, 2, 4, 8, 6] };
    let sorted = (0..stack.len() as u8).collect();
    timed(|| bfs::<WHO, _, Vec<_>>(stack, |stack| flips(stack).collect(), sorted))
}

/// Four like pieces cross a board by knights' moves. Each move copies and sorts them, so that most of
/// the time goes to the puzzle and little to the search.
pub fn knights<const WHO: u8>(options: &Options) -> Timed {
    let side = if options.is_trial { 4 } else { 6 };
    let leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    let moves = |knights: &Vec<Cell>| {
        let mut successors = Vec::new();
        for (knight, &(x, y)) in knights.iter().enumerate() {
            for (dx, dy) in leaps {
                let to = (x + dx, y + dy);
                if (0..side).contains(&to.0) && (0..side).contains(&to.1) && !knights.contains(&to)
                {
                    let mut next = knights.clone();
                    next[knight] = to;
                    next.sort();
                    successors.push(next);
                }
            }
        }
        successors
    };
    let block = |corner| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| (corner + x, corner + y));
    timed(|| bfs::<WHO, _, _>(block(0).to_vec(), moves, block(side - 2).to_vec()))
}

/// A board of 31 moves, ten times over.
pub fn eight_puzzle<const WHO: u8>(options: &Options) -> Timed {
    let slides = |&(tiles, blank): &([u8; 9], u8)| {
        let ways = [(blank >= 3, -3), (blank % 3 > 0, -1), (blank % 3 < 2, 1), (blank < 6, 3)];
        ways.into_iter().filter(|way| way.0).map(move |(_, offset)| {
            let (mut tiles, next) = (tiles, blank.wrapping_add_signed(offset));
            tiles.swap(blank.into(), next.into());
            (tiles, next)
        })
    };
    let (from, to) = (([8, 6, 7, 2, 5, 4, 3, 0, 1], 7), ([1, 2, 3, 4, 5, 6, 7, 8, 0], 8));
    timed(|| (0..options.scaled(10)).map(|_| bfs::<WHO, _, _>(from, slides, to)).sum())
}

/// Four pegs, and two bits for the peg of each disc.
pub fn hanoi<const WHO: u8>(options: &Options) -> Timed {
    let discs = if options.is_trial { 3 } else { 11 };
    let moves = |&pegs: &u32| {
        let mut tops = [discs; 4];
        (0..discs).rev().for_each(|disc| tops[(pegs >> (2 * disc) & 3) as usize] = disc);
        let pairs = (0..16).map(|pair| (pair / 4, pair % 4));
        let legal = pairs.filter(move |&(from, to)| tops[from] < tops[to]);
        legal.map(move |(from, to)| pegs ^ ((from ^ to) as u32) << (2 * tops[from]))
    };
    timed(|| bfs::<WHO, _, _>(0, moves, (1 << (2 * discs)) - 1))
}

/// The answer is the sum of all distances.
pub fn distance_map<const WHO: u8>(options: &Options) -> Timed {
    let map = terrain_map(options);
    let steps = |&at: &Cell| map.around(at).collect::<Vec<_>>();
    timed(|| match WHO {
        PEER => theirs::dijkstra_all(&(0, 0), steps).values().map(|way| u64::from(way.1)).sum(),
        _ => {
            Search::new(&weighted((0, 0), steps, |_| false)).reachable().map(|(_, cost)| cost).sum()
        }
    })
}

pub fn flood_fill<const WHO: u8>(options: &Options) -> Timed {
    let map = Map::random(options.scaled(1000), 15, 1);
    let (steps, start) = (
        |&at: &Cell| map.around(at).map(|(cell, _)| cell).collect::<Vec<_>>(),
        map.queries(1)[0].0,
    );
    timed(|| match WHO {
        PEER => theirs::bfs_reach(start, steps).count() as u64,
        _ => Search::new(&unweighted(start, steps, |_| false)).reachable().count() as u64,
    })
}

/// A 15-puzzle whose state is the tiles, the blank's cell and, if `RUNNING`, the Manhattan distance.
/// Otherwise that is added up for each state.
pub fn plain_fifteen<const WHO: u8, const RUNNING: bool>(tiles: [u8; 16]) -> Option<u64> {
    let distance = |a: usize, b: usize| ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as u8;
    let neighbours: Vec<Vec<usize>> =
        (0..16).map(|cell| (0..16).filter(|&next| distance(cell, next) == 1).collect()).collect();
    let distances: &[[u8; 16]; 16] = &std::array::from_fn(|cell| {
        std::array::from_fn(|tile| if tile == 0 { 0 } else { distance(cell, tile) })
    });
    let sum = |tiles: &[u8; 16]| -> u8 {
        tiles.iter().zip(distances).map(|(&tile, row)| row[usize::from(tile)]).sum()
    };
    let slide = |mut tiles: [u8; 16], blank: u8, cell: usize| {
        tiles.swap(blank.into(), cell);
        tiles
    };
    let blank = tiles.iter().position(|&tile| tile == 0)? as u8;
    if RUNNING {
        let steps = |&(tiles, blank, left): &([u8; 16], u8, u8)| {
            neighbours[usize::from(blank)].iter().map(move |&cell| {
                let tile = usize::from(tiles[cell]);
                let left = left + distances[usize::from(blank)][tile] - distances[cell][tile];
                (slide(tiles, blank, cell), cell as u8, left)
            })
        };
        return ida_star::<WHO, _, _>(
            (tiles, blank, sum(&tiles)),
            steps,
            |at| at.2.into(),
            |at| at.2 == 0,
        );
    }
    let steps = |&(blank, tiles): &(u8, [u8; 16])| {
        neighbours[usize::from(blank)]
            .iter()
            .map(move |&cell| (cell as u8, slide(tiles, blank, cell)))
    };
    let goal = std::array::from_fn(|cell| cell as u8);
    ida_star::<WHO, _, _>((blank, tiles), steps, |at| sum(&at.1).into(), |at| at.1 == goal)
}

fn ida_star<const WHO: u8, S: Clone + Eq + Hash, I: Iterator<Item = S>>(
    start: S,
    steps: impl Fn(&S) -> I,
    bound: impl Fn(&S) -> u32,
    is_goal: impl Fn(&S) -> bool,
) -> Option<u64> {
    if WHO == PEER {
        let priced = |at: &S| steps(at).map(|next| (next, 1));
        return theirs::idastar(&start, priced, bound, is_goal).map(|way| way.1.into());
    }
    let puzzle = unweighted(start, steps, is_goal).guided_by(bound);
    Search::new(&puzzle).run(fewest::IdaStar).solution().map(|solution| solution.cost())
}
