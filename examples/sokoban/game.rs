//! Sokoban as a puzzle whose moves are pushes. The walks between them are filled in afterwards.

use std::collections::VecDeque;

use fewest::{Cost, Puzzle};

use super::bound::Distances;
use super::cells::{Cell, Cells, WALL};
use super::level::{Direction, Level, opposite};

pub struct Sokoban {
    level: Level,
    distances: Distances,
    /// The cells from which a box can get to a goal. A push to any other loses.
    live: Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    boxes: Cells,
    /// The lowest cell that the player can walk to, since walking is free.
    player: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    from: Cell,
    direction: Direction,
}

/// A number for each cell, which says what area it is part of.
type Areas = [u8; WALL + 1];
const UNSEEN: u8 = 0;
const BLOCKED: u8 = 1;
const WALKABLE: u8 = 2;

impl Sokoban {
    pub fn new(level: Level) -> Self {
        let distances = Distances::new(&level);
        let live = (0..level.next.len()).filter(|&cell| distances.is_live(cell)).collect();
        Self { level, distances, live }
    }

    /// The usual notation: `lurd` for steps, and capitals for pushes.
    pub fn lurd(&self, pushes: &[Push]) -> String {
        let Level { ref next, mut boxes, mut player, .. } = self.level;
        let mut text = String::new();
        for &push in pushes {
            // Searching back from where the walk ends leaves each cell pointing the way there.
            let end = next[push.from][opposite(push.direction)];
            let (mut way, mut queue) = (vec![None; next.len()], VecDeque::from([end]));
            while let Some(cell) = queue.pop_front() {
                for (direction, &other) in next[cell].iter().enumerate() {
                    if ![WALL, end].contains(&other) && !boxes.has(other) && way[other].is_none() {
                        way[other] = Some(opposite(direction));
                        queue.push_back(other);
                    }
                }
            }
            while let Some(direction) = way[player] {
                text.push(['l', 'u', 'r', 'd'][direction]);
                player = next[player][direction];
            }
            text.push(['L', 'U', 'R', 'D'][push.direction]);
            (boxes, player) = (self.pushed(boxes, push), push.from);
        }
        text
    }

    fn target(&self, push: Push) -> Cell {
        self.level.next[push.from][push.direction]
    }

    fn pushed(&self, mut boxes: Cells, push: Push) -> Cells {
        boxes.flip(push.from);
        boxes.flip(self.target(push));
        boxes
    }

    /// Marks the unseen cells that are joined to `start` as one `area`, and returns the lowest.
    fn flood(&self, areas: &mut Areas, start: Cell, area: u8) -> Cell {
        let (mut queue, mut done, mut count) = ([0_u16; WALL + 1], 0, 1);
        (queue[0], areas[start]) = (start as u16, area);
        while done < count {
            // Most of the time goes here, and a branch would often be mispredicted.
            for next in self.level.next[usize::from(queue[done])] {
                let is_new = areas[next] == UNSEEN;
                areas[next] |= area * u8::from(is_new);
                queue[count] = next as u16;
                count += usize::from(is_new);
            }
            done += 1;
        }
        queue[..count].iter().copied().min().map_or(start, Cell::from)
    }

    /// The state with the player anywhere near `player`, and where they can walk in it.
    fn survey(&self, boxes: Cells, player: Cell) -> (State, Areas) {
        let mut areas = [UNSEEN; WALL + 1];
        boxes.iter().chain([WALL]).for_each(|cell| areas[cell] = BLOCKED);
        (State { boxes, player: self.flood(&mut areas, player, WALKABLE) }, areas)
    }

    /// The pushes that are worth trying.
    ///
    /// A corral is an area that the player cannot enter, with the boxes that fence it. If one has
    /// work left and can only be pushed into, some best solution does that next.
    fn pushes(&self, state: &State) -> Vec<Push> {
        let (_, mut areas) = self.survey(state.boxes, state.player);
        let all = state
            .boxes
            .iter()
            .flat_map(|from| (0..4).map(move |direction| Push { from, direction }));
        let mut pushes = Vec::from_iter(all.filter(|&push| {
            let (behind, to) =
                (self.level.next[push.from][opposite(push.direction)], self.target(push));
            areas[behind] == WALKABLE && self.live.has(to) && !state.boxes.has(to)
        }));

        state.boxes.iter().for_each(|cell| areas[cell] = UNSEEN);
        let is_unfinished = |&cell: &Cell| state.boxes.has(cell) != self.level.goals.has(cell);
        let work = state.boxes.iter().chain(self.level.goals.iter()).filter(is_unfinished);
        let mut corrals = Vec::new();
        for (corral, cell) in (WALKABLE + 1..).zip(work) {
            if areas[cell] == UNSEEN {
                self.flood(&mut areas, cell, corral);
                let at_fence = pushes.iter().filter(|push| areas[push.from] == corral);
                if at_fence.clone().all(|&push| areas[self.target(push)] == corral) {
                    corrals.push((at_fence.count(), corral));
                }
            }
        }
        if let Some((_, tightest)) = corrals.into_iter().min() {
            pushes.retain(|push| areas[push.from] == tightest);
        }
        pushes
    }

    /// Whether the box just pushed to `at` jams with others, and leaves one off its goal for good.
    fn is_jammed(&self, mut stuck: Cells, at: Cell) -> bool {
        let can_move = |cell: Cell, stuck: &Cells| {
            let [left, up, right, down] = self.level.next[cell];
            let is_free = |side| side != WALL && !stuck.has(side);
            let has_room =
                |a, b| is_free(a) && is_free(b) && (self.live.has(a) || self.live.has(b));
            has_room(left, right) || has_room(up, down)
        };
        // Taking away the boxes that can move may free others.
        while !can_move(at, &stuck) {
            let still: Cells = stuck.iter().filter(|&cell| !can_move(cell, &stuck)).collect();
            if still == stuck {
                return stuck.iter().any(|cell| !self.level.goals.has(cell));
            }
            stuck = still;
        }
        false
    }
}

impl Puzzle for Sokoban {
    type State = State;
    type Move = Push;

    fn start(&self) -> State {
        self.survey(self.level.boxes, self.level.player).0
    }

    fn successors(&self, state: &State) -> impl IntoIterator<Item = (Push, State)> {
        self.pushes(state).into_iter().filter_map(|push| {
            let boxes = self.pushed(state.boxes, push);
            (!self.is_jammed(boxes, self.target(push)))
                .then(|| (push, self.survey(boxes, push.from).0))
        })
    }

    fn is_goal(&self, state: &State) -> bool {
        state.boxes == self.level.goals
    }

    fn lower_bound(&self, state: &State) -> Option<Cost> {
        self.distances.total(state.boxes, state.player)
    }
}
