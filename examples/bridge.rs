//! A puzzle with move costs. Four people must cross a bridge at night, with one torch. It bears
//! two at a time, and a pair walks at the slower one's pace.

use fewest::{Cost, MoveCost, Puzzle};

struct Bridge {
    minutes: [Cost; 4],
}

/// Who has crossed, and whether the torch has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Across {
    people: [bool; 4],
    torch: bool,
}

impl Puzzle for Bridge {
    type State = Across;
    /// The two who walk; the same person twice walks alone.
    type Move = (usize, usize);

    fn start(&self) -> Across {
        Across { people: [false; 4], torch: false }
    }

    fn successors(&self, &now: &Across) -> impl IntoIterator<Item = (Self::Move, Across)> {
        let by_torch = move |&person: &usize| now.people[person] == now.torch;
        let pairs = (0..4).flat_map(|a| (a..4).map(move |b| (a, b)));
        pairs.filter(move |(a, b)| by_torch(a) && by_torch(b)).map(move |(a, b)| {
            let mut next = Across { torch: !now.torch, ..now };
            (next.people[a], next.people[b]) = (next.torch, next.torch);
            ((a, b), next)
        })
    }

    fn is_goal(&self, now: &Across) -> bool {
        now.people == [true; 4]
    }

    fn cost(&self, _: &Across, &(a, b): &Self::Move, _: &Across) -> impl MoveCost {
        self.minutes[a].max(self.minutes[b])
    }
}

fn main() {
    let bridge = Bridge { minutes: [1, 2, 5, 10] };
    let report = fewest::solve(&bridge);
    println!("{}", report.outcome());
    if let Some(solution) = report.solution() {
        for (&(a, b), after) in solution.moves().iter().zip(&solution.states()[1..]) {
            let way = if after.torch { "over" } else { "back" };
            let (a, b) = (bridge.minutes[a], bridge.minutes[b]);
            if a == b { println!("{way}: {a}") } else { println!("{way}: {a} and {b}") }
        }
    }
}
