//! A lower bound: give each box a goal of its own, and push it there as if it were alone.

use std::collections::VecDeque;

use super::cells::{Cell, Cells, WALL};
use super::level::{Level, MAX_BOXES, opposite};

/// More than any real total, since a lone box never enters a cell twice from one side.
const NEVER: u16 = u16::MAX;
const _: () = assert!(MAX_BOXES * 4 * WALL < NEVER as usize);

/// The pushes that take a lone box to each goal, for each place of the box and of the player.
pub struct Distances {
    cells: usize,
    goals: usize,
    pushes: Vec<u16>,
}

impl Distances {
    /// Pulls a box away from each goal in turn. Walking is free, so it goes to the queue's front.
    pub fn new(level: &Level) -> Self {
        let (cells, goals) = (level.next.len(), level.goals.iter().count());
        let mut pushes = vec![NEVER; cells * cells * goals];
        for (number, goal) in level.goals.iter().enumerate() {
            let mut queue = VecDeque::from_iter((0..cells).map(|player| (goal, player, 0)));
            while let Some((at, player, count)) = queue.pop_front() {
                let known = &mut pushes[(at * cells + player) * goals + number];
                if player == at || *known <= count {
                    continue;
                }
                *known = count;
                for (direction, &step) in level.next[player].iter().enumerate() {
                    if step != WALL {
                        queue.push_front((at, step, count));
                        if level.next[player][opposite(direction)] == at {
                            queue.push_back((player, step, count + 1));
                        }
                    }
                }
            }
        }
        Self { cells, goals, pushes }
    }

    fn to_goals(&self, at: Cell, player: Cell) -> &[u16] {
        &self.pushes[(at * self.cells + player) * self.goals..][..self.goals]
    }

    /// Whether a box on `at` can ever get to a goal.
    pub fn is_live(&self, at: Cell) -> bool {
        (0..self.cells).flat_map(|player| self.to_goals(at, player)).any(|&pushes| pushes != NEVER)
    }

    /// Nothing, if the boxes cannot all get to different goals.
    pub fn total(&self, boxes: Cells, player: Cell) -> Option<u64> {
        let mut rows = [&[][..]; MAX_BOXES];
        boxes.iter().enumerate().for_each(|(row, at)| rows[row] = self.to_goals(at, player));
        Some(cheapest_matching(&rows[..self.goals])).filter(|&total| total < NEVER.into())
    }
}

/// The least sum of one entry from each row, all in different columns: the Hungarian method.
///
/// Each row takes a column by the cheapest chain of other rows giving way. Prices on the columns
/// keep the steps of a chain from being negative, so Dijkstra's algorithm finds it.
pub fn cheapest_matching(rows: &[&[u16]]) -> u64 {
    let size = rows.len();
    let mut price = [0; MAX_BOXES];
    let mut owner: [Option<u8>; MAX_BOXES] = [None; MAX_BOXES];
    for newcomer in 0..size {
        // For each column: the cost of the cheapest chain to it, and the column before it there.
        let (mut chain, mut before) = ([i32::MAX; MAX_BOXES], [None::<u8>; MAX_BOXES]);
        let mut is_settled = [false; MAX_BOXES];
        let (mut row, mut vacated, mut offset) = (newcomer, None, 0);
        let mut column = loop {
            let (mut least, mut nearest) = (i32::MAX, 0);
            for (column, &entry) in rows[row].iter().enumerate().filter(|&(c, _)| !is_settled[c]) {
                let cost = offset + i32::from(entry) + price[column];
                if cost < chain[column] {
                    (chain[column], before[column]) = (cost, vacated);
                }
                // Of equally near columns, a free one ends the chain soonest.
                let rank = 2 * chain[column] + i32::from(owner[column].is_some());
                if rank < least {
                    (least, nearest) = (rank, column);
                }
            }
            let Some(displaced) = owner[nearest] else { break nearest };
            is_settled[nearest] = true;
            (row, vacated) = (displaced.into(), Some(nearest as u8));
            offset = chain[nearest] - i32::from(rows[row][nearest]) - price[nearest];
        };
        for settled in (0..size).filter(|&settled| is_settled[settled]) {
            price[settled] += chain[column] - chain[settled];
        }
        while let Some(previous) = before[column].map(usize::from) {
            owner[column] = owner[previous];
            column = previous;
        }
        owner[column] = Some(newcomer as u8);
    }
    (0..size).filter_map(|column| Some(u64::from(rows[usize::from(owner[column]?)][column]))).sum()
}
