//! Random maps with diagonal steps.

pub type Cell = (i32, i32);

/// The price of entering each cell. A wall has 0.
pub struct Terrain {
    pub side: i32,
    prices: Vec<u32>,
}

impl Terrain {
    pub fn random(side: i32, wall_percent: u8, dearest: u32, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let price = |_| if random.u8(..100) < wall_percent { 0 } else { random.u32(1..=dearest) };
        Self { side, prices: (0..side * side).map(price).collect() }
    }

    pub fn count(&self) -> usize {
        self.prices.len()
    }

    pub fn index(&self, &(x, y): &Cell) -> usize {
        (y * self.side + x) as usize
    }

    pub fn random_cell(&self, random: &mut fastrand::Rng) -> Cell {
        (random.i32(0..self.side), random.i32(0..self.side))
    }

    /// Each neighbour, with the `cost` of its price and of whether the step is diagonal.
    pub fn steps<C>(&self, (x, y): Cell, cost: impl Fn(u32, bool) -> C) -> Vec<(Cell, C)> {
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        let step = |(dx, dy): Cell| {
            let to = (x + dx, y + dy);
            let is_inside = to.0.min(to.1) >= 0 && to.0.max(to.1) < self.side;
            let price = is_inside.then(|| self.prices[self.index(&to)])?;
            (price > 0).then(|| (to, cost(price, dx * dy != 0)))
        };
        around.into_iter().filter_map(step).collect()
    }
}

/// The straight and the diagonal steps between two cells of an empty map.
pub fn octile(from: Cell, to: Cell) -> [u32; 2] {
    let (dx, dy) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    [dx.abs_diff(dy), dx.min(dy)]
}
