//! A new puzzle in three methods: measure 4 litres with jugs of 3 and 5.

use fewest::Puzzle;

struct Jugs {
    small: u32,
    large: u32,
    wanted: u32,
}

impl Puzzle for Jugs {
    /// The litres in the small jug and in the large one.
    type State = (u32, u32);
    type Move = &'static str;

    fn start(&self) -> (u32, u32) {
        (0, 0)
    }

    fn successors(
        &self,
        &(a, b): &(u32, u32),
    ) -> impl IntoIterator<Item = (Self::Move, (u32, u32))> {
        let to_large = a.min(self.large - b);
        let to_small = b.min(self.small - a);
        [
            ("fill the small jug", (self.small, b)),
            ("fill the large jug", (a, self.large)),
            ("empty the small jug", (0, b)),
            ("empty the large jug", (a, 0)),
            ("pour small into large", (a - to_large, b + to_large)),
            ("pour large into small", (a + to_small, b - to_small)),
        ]
    }

    fn is_goal(&self, &(a, b): &(u32, u32)) -> bool {
        a == self.wanted || b == self.wanted
    }
}

fn main() {
    let report = fewest::solve(&Jugs { small: 3, large: 5, wanted: 4 });
    println!("{}", report.outcome());
    if let Some(solution) = report.solution() {
        for (mv, litres) in solution.moves().iter().zip(&solution.states()[1..]) {
            println!("{mv:<22} {litres:?}");
        }
    }
}
