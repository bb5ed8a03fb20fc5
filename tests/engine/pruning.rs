//! Move pruning, learned and written out.

use fewest::analysis::{FaultKind, LearnError, PruningRule};
use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{
    Budget, Cancel, Cause, Cost, IdaStar, MoveCost, Puzzle, Search, StopReason, StrategyKind,
    from_fn,
};

use crate::graph::{strategies, with_table};

/// Each sticker of a Rubik's cube, as the centre of its cubie doubled plus its normal.
type Stickers = Vec<[i8; 3]>;
/// An axis, a side, and a number of quarter turns.
type Turn = (usize, i8, u8);

fn turns() -> impl Iterator<Item = Turn> {
    (0..18).map(|number: u8| {
        (usize::from(number / 6), [-1, 1][usize::from(number / 3 % 2)], number % 3 + 1)
    })
}

fn cube() -> impl Puzzle<State = Stickers, Move = Turn> {
    let points = (0..343)
        .map(|number: i32| [number % 7, number / 7 % 7, number / 49].map(|at| at as i8 - 3));
    let is_sticker = |point: &[i8; 3]| {
        point.iter().filter(|at| at.abs() == 3).count() == 1 && point.iter().all(|at| at.abs() != 1)
    };
    let turned = |stickers: &Stickers, (axis, side, quarters): Turn| {
        let mut stickers = stickers.clone();
        for point in stickers.iter_mut().filter(|point| point[axis] * side >= 2) {
            for _ in 0..quarters {
                let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
                (point[a], point[b]) = (-point[b], point[a]);
            }
        }
        stickers
    };
    let successors = move |stickers: &Stickers| {
        turns().map(|turn| (turn, turned(stickers, turn))).collect::<Vec<_>>()
    };
    from_fn(points.filter(is_sticker).collect(), successors, |_| false)
}

fn sequences(rule: &PruningRule<Turn>, run: u32, length: u32) -> u64 {
    let onward = turns().filter_map(|turn| rule.after(run, &turn));
    if length == 0 { 1 } else { onward.map(|run| sequences(rule, run, length - 1)).sum() }
}

/// The counts are from Korf (1997), and the last from Rokicki et al. (2013).
#[test]
fn the_cube_has_the_published_numbers_of_sequences() {
    let learn =
        |longest| Search::new(&cube()).without_audits().learn_pruning(longest, |_| ()).unwrap();
    for rule in [learn(2), learn(3)] {
        assert_eq!([1, 2, 3, 4].map(|length| sequences(&rule, 0, length)), [18, 243, 3240, 43_254]);
    }
    assert_eq!(sequences(&learn(4), 0, 4), 43_239, "each position of four moves, once");
}

#[test]
fn pruned_tiles_have_the_same_solutions() {
    let mut random = fastrand::Rng::with_seed(15);
    for (width, height) in [(3, 3), (4, 2), (2, 3)] {
        let mut numbers: Vec<u8> = (0..(width * height) as u8).collect();
        let goal = Board::new(width, height, numbers.clone()).unwrap();
        let solved = Tiles::new(&goal, &goal).unwrap();
        let rule = solved.learn_pruning(12).unwrap();
        let mut work = [0, 0];
        for _ in 0..12 {
            random.shuffle(&mut numbers);
            let tiles =
                Tiles::new(&Board::new(width, height, numbers.clone()).unwrap(), &goal).unwrap();
            let (pruned, expected) =
                (rule.apply_to(&tiles), Search::new(&tiles).run(fewest::Bfs).into_solution());
            for strategy in strategies().into_iter().chain(with_table(0)) {
                assert_eq!(Search::new(&pruned).run(strategy).into_solution(), expected);
            }
            let bare = IdaStar.table_size(0);
            work[0] += Search::new(&pruned).run(bare).stats().generated;
            work[1] += Search::new(&tiles).run(bare).stats().generated;
        }
        assert!(work[0] < work[1], "{work:?}");
        let checked = fewest::check(&rule.apply_to(&solved));
        assert!(checked.passed() && checked.is_complete(), "{checked}");
    }
}

/// Five pancakes, with a price for each flip and perhaps a rule.
struct Pancakes {
    start: [u8; 5],
    prices: [Cost; 6],
    never_after: Option<(usize, usize)>,
}

impl Puzzle for Pancakes {
    type State = [u8; 5];
    type Move = usize;

    fn start(&self) -> [u8; 5] {
        self.start
    }
    fn successors(&self, &stack: &[u8; 5]) -> impl IntoIterator<Item = (usize, [u8; 5])> {
        (2..=5).map(move |count| {
            let mut flipped = stack;
            flipped[..count].reverse();
            (count, flipped)
        })
    }
    fn is_goal(&self, stack: &[u8; 5]) -> bool {
        stack.is_sorted()
    }
    fn cost(&self, _: &[u8; 5], &count: &usize, _: &[u8; 5]) -> impl MoveCost {
        self.prices[count]
    }
    fn move_pruning(&self) -> Option<impl Fn(u32, &usize) -> Option<u32>> {
        let pair = self.never_after?;
        Some(move |last, &count: &usize| ((last as usize, count) != pair).then_some(count as u32))
    }
}

#[test]
fn a_rule_learned_with_costs_changes_no_answer() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let mut stack = Pancakes {
            start: [0, 1, 2, 3, 4],
            prices: [0; 6].map(|_| random.u64(..4)),
            never_after: None,
        };
        random.shuffle(&mut stack.start);
        let pruned =
            Search::new(&stack).learn_pruning(random.usize(..7), |_| ()).unwrap().apply_to(&stack);
        let expected = fewest::solve(&stack).into_solution().unwrap();
        for kind in [StrategyKind::Dfs, StrategyKind::IdaStar, StrategyKind::Anytime] {
            assert_eq!(Search::new(&pruned).run(kind).solution(), Some(&expected));
            assert_eq!(
                Search::new(&pruned).any_optimal().run(kind).solution().unwrap().cost(),
                expected.cost()
            );
        }
        assert!(fewest::check(&pruned).passed());
    }
}

#[test]
fn check_catches_a_rule_that_cuts_the_canonical_solution() {
    // Only flipping two and then three sorts this in two moves.
    let stack = |never_after| Pancakes { start: [1, 2, 0, 3, 4], prices: [1; 6], never_after };
    assert!(fewest::check(&stack(Some((2, 2)))).passed());
    let fault = fewest::check(&stack(Some((2, 3)))).faults()[0].clone();
    assert_eq!((fault.kind, fault.moves), (FaultKind::PrunedBestPath, vec![2, 3]));

    // A wall makes east then north illegal where north then east is not.
    let city = |wall| {
        from_fn(
            (0, 0),
            move |&(x, y)| {
                [('E', (x + 1, y)), ('N', (x, y + 1))]
                    .into_iter()
                    .filter(move |step| step.1 != wall)
            },
            |&at| at == (1, 1),
        )
    };
    let rule = Search::new(&city((-1, -1))).without_audits().learn_pruning(2, |_| ()).unwrap();
    let checked = Search::new(&rule.apply_to(city((1, 0)))).budget(Budget::new().nodes(50)).check();
    assert_eq!(
        (checked.faults()[0].kind, &checked.faults()[0].moves[..]),
        (FaultKind::PrunedBestPath, &['N', 'E'][..])
    );
}

#[test]
fn learning_says_why_it_cannot() {
    let nameless = fewest::unweighted(0, |&n| [n + 1, n + 2], |_| false);
    assert_eq!(
        Search::new(&nameless).learn_pruning(2, |_| ()).unwrap_err(),
        LearnError::AmbiguousMoves
    );
    let short = from_fn(0, |&n| (n < 1).then_some(('+', n + 1)), |_| false);
    assert_eq!(
        Search::new(&short).learn_pruning(2, |_| ()).unwrap_err(),
        LearnError::ContextHidesMoves
    );
    let exit = |&n: &i32| {
        [('+', n + 1), ('-', n - 1), ('X', 99)].into_iter().take(2 + usize::from(n == 5))
    };
    let hidden = Search::new(&from_fn(0, exit, |&n| n == 99)).learn_pruning(2, |_| ());
    assert_eq!(hidden.unwrap_err(), LearnError::ContextHidesMoves);
    let stopped = Search::new(&cube()).budget(Budget::new().nodes(99)).learn_pruning(20, |_| ());
    assert_eq!(stopped.unwrap_err(), LearnError::Stopped(StopReason::Nodes));
}

/// Flips the first two or more of `start`, to sort it.
fn flipping(start: Vec<u8>) -> impl Puzzle<State = Vec<u8>, Move = usize> {
    let flips = |stack: &Vec<u8>| {
        let flipped = |count| {
            let mut next = stack.clone();
            next[..count].reverse();
            (count, next)
        };
        Vec::from_iter((2..=stack.len()).map(flipped))
    };
    from_fn(start, flips, |stack| stack.is_sorted())
}

#[test]
fn with_repeated_pieces_a_rule_is_sound_or_refused() {
    let palindrome = flipping(vec![0, 1, 2, 2, 1, 0]);
    let refused = Search::new(&palindrome).learn_pruning(2, |_| ());
    assert_eq!(refused.unwrap_err(), LearnError::ContextHidesEffects);

    let (mut random, mut learned) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..150 {
        let (len, kinds, longest) = (random.u8(3..=6), random.u8(2..=6), random.usize(1..=4));
        let stack = flipping((0..len).map(|_| random.u8(..kinds)).collect());
        let own = Search::new(&stack).learn_pruning(longest, |_| ());
        learned += u32::from(own.is_ok());
        let numbered = Search::new(&flipping((0..len).collect())).learn_pruning(longest, |_| ());
        let expected = Search::new(&stack).run(fewest::Bfs).into_solution();
        for rule in own.into_iter().chain([numbered.unwrap()]) {
            let report = Search::new(&rule.apply_to(&stack)).run(IdaStar.table_size(0));
            assert_eq!(report.into_solution(), expected, "{:?}, {longest}", stack.start());
        }
    }
    assert!(learned > 20, "{learned}");

    // One pair among many pieces, in a space too large to sample all of.
    let mut tall = Vec::from_iter(0..30);
    tall[0] = 1;
    let refused = Search::new(&flipping(tall)).learn_pruning(2, |_| ());
    assert_eq!(refused.unwrap_err(), LearnError::ContextHidesEffects);
}

#[test]
fn no_rule_rests_on_endless_moves_a_negative_cost_or_a_cancelled_expansion() {
    for first_wide in [0, 1, 2] {
        let moves = |&n: &u64| {
            (1_u64..)
                .take_while(move |&by| by < 3 || n >= 2 * first_wide)
                .map(move |by| (by, n + by))
        };
        let error =
            Search::new(&from_fn(0, moves, |_| false)).learn_pruning(4, |_| ()).unwrap_err();
        assert_eq!(error, LearnError::TooManyMoves);
    }

    let debt = fewest::weighted(0, |&n| [(n + 1, 2), (n - 1, -5)], |_| false);
    assert_eq!(
        Search::new(&debt).learn_pruning(2, |_| ()).unwrap_err(),
        LearnError::Faulty(Cause::NegativeCost { cost: -5 })
    );

    for at in 0..4 {
        let cancel = Cancel::new();
        let moves = |&n: &u32| if n == at { (cancel.cancel(), None).1 } else { Some(('+', n + 1)) };
        let line = from_fn(0, moves, |_| false);
        let learned =
            Search::new(&line).budget(Budget::new().cancel_on(&cancel)).learn_pruning(4, |_| ());
        assert_eq!(learned.unwrap_err(), StopReason::Cancelled.into());
    }
}
