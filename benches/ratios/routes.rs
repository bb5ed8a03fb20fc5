//! Routes on maps with diagonal steps, by heuristics as people write them.

use std::collections::HashSet;

use pathfinding::prelude as theirs;

use crate::everyday::{Cell, Map, manhattan};
use crate::harness::{Options, Timed, timed};

pub const OPEN: usize = 0;
pub const WALLED: usize = 1;
pub const WEIGHTED: usize = 2;

pub const OCTILE: usize = 0;
pub const MANHATTAN: usize = 1;
pub const EUCLIDEAN: usize = 2;
pub const FIFTYFOLD: usize = 3;

/// By map and heuristic, so that each row takes a tenth of a second or so.
const QUERIES: [[u64; 4]; 3] = [[2500, 3000, 100, 3000], [80, 1000, 50, 1000], [20, 20, 20, 2500]];

/// The answer is the length of all the paths. There is one for each query.
pub fn routes<const OURS: bool, const MAP: usize, const HEURISTIC: usize>(
    options: &Options,
) -> Timed {
    race(options, OURS, MAP, HEURISTIC)
}

fn race(options: &Options, is_ours: bool, kind: usize, heuristic: usize) -> Timed {
    let (wall_percent, dearest) = [(0, 1), (25, 1), (10, 9)][kind];
    let map = Map::random(options.scaled(256), wall_percent, dearest);
    let steps = |&(x, y): &Cell| {
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        let step = |(dx, dy): Cell| {
            let price = map
                .price((x + dx, y))
                .and(map.price((x, y + dy)))
                .and(map.price((x + dx, y + dy)))?;
            Some(((x + dx, y + dy), price * if dx * dy == 0 { 1000 } else { 1414 }))
        };
        around.into_iter().filter_map(step).collect::<Vec<_>>()
    };
    let estimate = |at: Cell, to: Cell| {
        let (dx, dy) = (at.0.abs_diff(to.0), at.1.abs_diff(to.1));
        match heuristic {
            OCTILE => 1000 * dx.max(dy) + 414 * dx.min(dy),
            MANHATTAN => 1000 * manhattan(at, to),
            EUCLIDEAN => (f64::from(dx * dx + dy * dy).sqrt() * 1000.0).round() as u32,
            _ => 50 * (1000 * dx.max(dy) + 414 * dx.min(dy)),
        }
    };
    let mut queries = map.queries(options.scaled(QUERIES[kind][heuristic]));
    let neighbours = |at: &Cell| steps(at).into_iter().map(|step| step.0);
    let joined: HashSet<_> = theirs::bfs_reach(queries[0].0, neighbours).collect();
    queries.retain(|(from, to)| joined.contains(from) && joined.contains(to));
    let length = |&(from, to): &(Cell, Cell)| {
        let (bound, is_goal) = (|&at: &Cell| estimate(at, to), |&at: &Cell| at == to);
        if is_ours {
            let route = fewest::weighted(from, steps, is_goal).guided_by(bound);
            fewest::find_path(&route).unwrap().unwrap().cost()
        } else {
            theirs::astar(&from, steps, bound, is_goal).unwrap().1.into()
        }
    };
    timed(|| queries.iter().map(length).sum())
}
