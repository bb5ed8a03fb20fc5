//! Many routes across one map, with successors that allocate nothing.

use std::hash::Hash;
use std::hint::black_box;

use fewest::{Workspace, find_path, fractional, weighted};
use fxhash::FxHashMap;

use crate::harness::{Options, Timed, timed};
use crate::plain_a_star::{PlainAStar, Stamped};

/// Who searches.
pub const ASTAR: u8 = 0;
pub const FIND_PATH: u8 = 1;
pub const WORKSPACE: u8 = 2;
pub const PLAIN_HASHED: u8 = 3;
pub const PLAIN_INDEXED: u8 = 4;
pub const FRACTIONAL: u8 = 5;

/// How far apart the ends of a route may lie, in each direction.
pub const LONG: i32 = 300;
pub const SHORT: i32 = 8;

type Cell = (i32, i32);

/// The price of entering each cell of a square. A wall has 0.
struct Grid {
    side: i32,
    prices: Vec<u8>,
}

impl Grid {
    fn terrain(side: u64) -> Self {
        let (side, mut random) = (side.max(16) as i32, fastrand::Rng::with_seed(1));
        Self { side, prices: (0..side * side).map(|_| random.u8(..10)).collect() }
    }

    /// Halls of up to 24 cells a side, each of which overlaps the one before.
    fn dungeon(side: u64) -> Self {
        let (side, mut random) = (side.max(16) as i32, fastrand::Rng::with_seed(1));
        let mut grid = Self { side, prices: vec![0; (side * side) as usize] };
        let mut middle = (side / 2, side / 2);
        for _ in 0..4 * side {
            let reach = (random.i32(1..12), random.i32(1..12));
            for x in middle.0 - reach.0..=middle.0 + reach.0 {
                for y in middle.1 - reach.1..=middle.1 + reach.1 {
                    let place = grid.index((x.clamp(0, side - 1), y.clamp(0, side - 1)));
                    grid.prices[place] = 1;
                }
            }
            let mut onward =
                |at: i32, reach: i32| (at + [-reach, reach][random.usize(..2)]).clamp(0, side - 1);
            middle = (onward(middle.0, reach.0), onward(middle.1, reach.1));
        }
        grid
    }

    #[inline]
    fn index(&self, (x, y): Cell) -> usize {
        (y * self.side + x) as usize
    }

    #[inline]
    fn price(&self, at: Cell) -> u32 {
        let is_inside = at.0.min(at.1) >= 0 && at.0.max(at.1) < self.side;
        if is_inside { self.prices[self.index(at)].into() } else { 0 }
    }

    /// Each way has an offset and a length.
    #[inline]
    fn steps<const N: usize>(
        &self,
        (x, y): Cell,
        ways: &'static [(Cell, u32); N],
    ) -> impl Iterator<Item = (Cell, u32)> {
        let step = move |&((dx, dy), length): &(Cell, u32)| {
            ((x + dx, y + dy), length * self.price((x + dx, y + dy)))
        };
        ways.iter().map(step).filter(|step| step.1 > 0)
    }

    fn queries(&self, count: u64, reach: i32) -> Vec<[Cell; 2]> {
        let mut random = fastrand::Rng::with_seed(count);
        let ends = std::iter::repeat_with(|| {
            let (x, y) = (random.i32(0..self.side), random.i32(0..self.side));
            [(x, y), (x + random.i32(-reach..=reach), y + random.i32(-reach..=reach))]
        });
        let is_open = |ends: &[Cell; 2]| ends.iter().all(|&end| self.price(end) > 0);
        ends.filter(is_open).take(count.max(1) as usize).collect()
    }
}

#[rustfmt::skip]
const EIGHT_WAYS: [(Cell, u32); 8] = [
    ((1, 0), 100), ((0, 1), 100), ((-1, 0), 100), ((0, -1), 100),
    ((1, 1), 141), ((-1, 1), 141), ((-1, -1), 141), ((1, -1), 141),
];
const SIX_WAYS: [(Cell, u32); 6] =
    [((1, 0), 1), ((0, 1), 1), ((-1, 1), 1), ((-1, 0), 1), ((0, -1), 1), ((1, -1), 1)];
const FOUR_WAYS: [(Cell, u32); 4] = [((1, 0), 1), ((0, 1), 1), ((-1, 0), 1), ((0, -1), 1)];

#[inline]
fn octile(from: Cell, to: Cell) -> u32 {
    let (dx, dy) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    100 * dx.max(dy) + 41 * dx.min(dy)
}

pub fn dungeon<const WHO: u8, const REACH: i32>(options: &Options) -> Timed {
    let count = if REACH == LONG { 300 } else { 40_000 };
    squares::<WHO>(&Grid::dungeon(options.scaled(256)), options.scaled(count), REACH)
}

pub fn hills<const WHO: u8, const REACH: i32>(options: &Options) -> Timed {
    let count = if REACH == LONG { 20 } else { 10_000 };
    squares::<WHO>(&Grid::terrain(options.scaled(512)), options.scaled(count), REACH)
}

fn squares<const WHO: u8>(grid: &Grid, count: u64, reach: i32) -> Timed {
    let (steps, index) = (|at| grid.steps(at, &EIGHT_WAYS), |&at: &Cell| grid.index(at));
    race::<WHO, _, _>(&grid.queries(count, reach), steps, octile, grid.prices.len(), index)
}

pub fn hexagons<const WHO: u8>(options: &Options) -> Timed {
    let grid = Grid::terrain(options.scaled(256));
    let bound = |from: Cell, to: Cell| {
        let (dq, dr) = (from.0 - to.0, from.1 - to.1);
        (dq.unsigned_abs() + dr.unsigned_abs() + (dq + dr).unsigned_abs()) / 2
    };
    let (steps, index) = (|at| grid.steps(at, &SIX_WAYS), |&at: &Cell| grid.index(at));
    race::<WHO, _, _>(
        &grid.queries(options.scaled(500), 40),
        steps,
        bound,
        grid.prices.len(),
        index,
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Spot {
    floor: u8,
    x: u16,
    y: u16,
}

/// Four floors of one plan, with stairs on every 16th cell of every 16th row. Routes go from the
/// lowest to the highest.
pub fn floors<const WHO: u8>(options: &Options) -> Timed {
    let grid = &Grid::terrain(options.scaled(128));
    let spot = |floor, (x, y): Cell| Spot { floor, x: x as u16, y: y as u16 };
    let steps = |at: Spot| {
        let level = grid.steps((at.x.into(), at.y.into()), &FOUR_WAYS);
        let stairs = [at.floor + 1, at.floor.wrapping_sub(1)].into_iter();
        let stairs = stairs.filter(move |&floor| floor < 4 && (at.x | at.y).is_multiple_of(16));
        let climb = move |floor| (Spot { floor, ..at }, 10);
        level.map(move |(to, cost)| (spot(at.floor, to), cost)).chain(stairs.map(climb))
    };
    let bound = |a: Spot, b: Spot| {
        u32::from(a.x.abs_diff(b.x) + a.y.abs_diff(b.y)) + 10 * u32::from(a.floor.abs_diff(b.floor))
    };
    let index = |at: &Spot| {
        usize::from(at.floor) * grid.prices.len() + grid.index((at.x.into(), at.y.into()))
    };
    let ends = grid.queries(options.scaled(200), 30).into_iter();
    let queries = Vec::from_iter(ends.map(|[from, to]| [spot(0, from), spot(3, to)]));
    race::<WHO, _, _>(&queries, steps, bound, 4 * grid.prices.len(), index)
}

/// The answer is the cost of all the paths.
fn race<const WHO: u8, S: Copy + Eq + Hash, I: Iterator<Item = (S, u32)>>(
    queries: &[[S; 2]],
    steps: impl Fn(S) -> I + Copy,
    bound: impl Fn(S, S) -> u32,
    count: usize,
    index: impl Fn(&S) -> usize + Copy,
) -> Timed {
    let (mut workspace, mut kept) = (Workspace::new(), PlainAStar::new(Stamped::new(count, index)));
    let cost = |&ends @ [from, to]: &[S; 2]| {
        let (left, is_goal) = (|at| bound(at, to), |&at: &S| at == to);
        let route = weighted(from, |&at| steps(at), is_goal).guided_by(|&at| left(at));
        let theirs = |found: Option<(Vec<S>, u32)>| black_box(found).map(|found| found.1.into());
        match WHO {
            ASTAR => {
                theirs(pathfinding::prelude::astar(&from, |&at| steps(at), |&at| left(at), is_goal))
            }
            PLAIN_HASHED => theirs(PlainAStar::new(FxHashMap::default()).find(ends, steps, left)),
            PLAIN_INDEXED => theirs(kept.find(ends, steps, left)),
            FIND_PATH => black_box(find_path(&route)).unwrap().map(|path| path.cost()),
            WORKSPACE => black_box(workspace.find_path(&route.indexed(count, index)))
                .unwrap()
                .map(|path| path.cost()),
            _ => {
                let real = |cost: u32| f64::from(cost) * 0.01;
                let steps = |&at: &S| steps(at).map(|(next, cost)| (next, real(cost)));
                let route = fractional(from, steps, is_goal).guided_by(|&at| real(left(at)));
                black_box(route.find_path())
                    .unwrap()
                    .map(|path| (path.cost() * 100.0).round() as u64)
            }
        }
    };
    timed(|| queries.iter().filter_map(cost).sum())
}
