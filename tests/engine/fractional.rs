//! Routes whose costs are floats.

use std::f64::consts::SQRT_2;

use fewest::{Budget, Cause, StopReason, Workspace, fractional};
use pathfinding::prelude::dijkstra;

use crate::terrain::{Cell, Terrain, octile};

fn length(price: u32, is_diagonal: bool) -> f64 {
    f64::from(price) * if is_diagonal { SQRT_2 } else { 1.0 }
}

fn octile_length(from: Cell, to: Cell) -> f64 {
    let [straight, diagonal] = octile(from, to);
    f64::from(straight) + SQRT_2 * f64::from(diagonal)
}

fn euclidean(from: Cell, to: Cell) -> f64 {
    f64::from(from.0 - to.0).hypot(f64::from(from.1 - to.1))
}

fn is_near(found: Option<f64>, least: Option<f64>) -> bool {
    found.zip(least).map_or(found == least, |(found, least)| (found - least).abs() <= 1e-6 * least)
}

#[test]
fn a_path_is_within_a_millionth_at_every_size() {
    let (random, mut workspace) = (&mut fastrand::Rng::with_seed(1), Workspace::new());
    for seed in 0..120 {
        let map =
            Terrain::random(24, [0, 20, 45][seed as usize % 3], [1, 9][seed as usize % 2], seed);
        let (from, to) = (map.random_cell(random), map.random_cell(random));
        let unit = 10_f64.powi(seed as i32 % 22 - 9) * (1.0 + random.f64());
        // The oracle adds whole numbers of twelve digits.
        let exact = |&at: &Cell| map.steps(at, |price, is| (length(price, is) * 1e12) as u64);
        let least = dijkstra(&from, exact, |&at| at == to).map(|way| way.1 as f64 / 1e12 * unit);

        let steps = |&at: &Cell| map.steps(at, |price, is| length(price, is) * unit);
        let narrow = |at: &Cell| steps(at).into_iter().map(|(next, cost)| (next, cost as f32));
        for distance in [octile_length, euclidean, |_, _| 0.0] {
            let bound = |&at: &Cell| distance(at, to) * unit;
            let route = fractional(from, steps, |&at| at == to).guided_by(bound);
            let path = route.find_path().unwrap();
            assert!(is_near(path.as_ref().map(|path| path.cost()), least), "{seed}: {path:?}");
            let indexed = route.indexed(map.count(), |at| map.index(at));
            assert_eq!(workspace.find_path(&indexed).unwrap(), path);

            let route = fractional(from, narrow, |&at| at == to).guided_by(|at| bound(at) as f32);
            assert!(is_near(route.find_path().unwrap().map(|path| path.cost()), least), "{seed}");
        }
    }
}

#[test]
fn costs_may_span_any_range() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        // In units of 2^-40, these are whole numbers from 1 to 2^100.
        let mut road = |_| (random.usize(..30), 1_u128 << random.u8(..100));
        let roads = Vec::from_iter((0..30).map(|_| [0, 1, 2].map(&mut road)));
        let real = |cost: u128| cost as f64 / 2_f64.powi(40);
        let least = dijkstra(&0, |&town| roads[town], |&town| town == 29).map(|way| real(way.1));
        let steps = |&town: &usize| roads[town].map(|(next, cost)| (next, real(cost)));
        let path = fractional(0, steps, |&town| town == 29).find_path().unwrap();
        assert!(is_near(path.map(|path| path.cost()), least), "{seed}");
    }
}

#[test]
fn rounding_does_not_lead_it_astray_on_an_open_map() {
    let (map, random) = (Terrain::random(300, 0, 1, 0), &mut fastrand::Rng::with_seed(1));
    let (mut expanded, mut moves) = (0, 0);
    for _ in 0..40 {
        let (from, to) = (map.random_cell(random), map.random_cell(random));
        let mut steps = |&at: &Cell| {
            expanded += 1;
            map.steps(at, length)
        };
        let wide = fractional(from, &mut steps, |&at| at == to);
        moves +=
            wide.guided_by(|&at| octile_length(at, to)).find_path().unwrap().unwrap().moves().len();

        let narrow = |at: &Cell| steps(at).into_iter().map(|(next, cost)| (next, cost as f32));
        let bound =
            |&at: &Cell| octile(at, to)[0] as f32 + SQRT_2 as f32 * octile(at, to)[1] as f32;
        let route = fractional(from, narrow, |&at| at == to).guided_by(bound);
        moves += route.find_path().unwrap().unwrap().moves().len();
    }
    assert!(expanded <= moves + moves / 10, "{expanded} expansions for {moves} moves");
}

#[test]
fn one_huge_cost_does_not_blind_it_to_the_small_ones() {
    let (map, gate) = (Terrain::random(60, 0, 1, 0), (-1, -1));
    for toll in [1e5, 1e7, 1e9, 1e12] {
        let mut expanded = 0;
        let steps = |&at: &Cell| {
            expanded += 1;
            if at == gate { vec![((0, 0), toll)] } else { map.steps(at, length) }
        };
        let route = fractional(gate, steps, |_| false).guided_by(|&at| euclidean(at, (70, 20)));
        assert_eq!(route.find_path(), Ok(None));
        drop(route);
        assert!(expanded <= map.count() * 11 / 10, "{expanded} after a toll of {toll}");
    }
}

#[test]
fn a_cost_that_is_no_length_is_named() {
    for (cost, cause, word) in [
        (f64::NAN, Cause::NanCost, "NaN"),
        (-f64::NAN, Cause::NanCost, "NaN"),
        (f64::INFINITY, Cause::InfiniteCost, "infinite"),
        (f64::NEG_INFINITY, Cause::NegativeFraction, "negative"),
        (-1e-320, Cause::NegativeFraction, "negative"),
    ] {
        let route = fractional(0, |&n| [(n + 1, if n == 2 { cost } else { 1.0 })], |&n| n == 5);
        let stopped = route.find_path().unwrap_err();
        assert_eq!((stopped.reason, stopped.cause), (StopReason::FaultyPuzzle, Some(cause)));
        assert!(stopped.to_string().contains(word), "{stopped}");
        assert_eq!(Workspace::new().find_closest(&route), Err(stopped));
    }
    for zero in [0.0, -0.0] {
        let ring = fractional(0, |&n| [((n + 1) % 4, zero)], |&n| n == 3);
        assert_eq!(ring.find_path().unwrap().unwrap().cost().to_string(), "0");
    }
    let stopped = fractional(0, |&n| [(n + 1, f64::MAX)], |&n| n == 5).find_path().unwrap_err();
    assert_eq!((stopped.reason, stopped.lower_bound), (StopReason::CostOverflow, 0));
}

#[test]
fn a_bound_may_be_negative_or_infinite_but_not_nan() {
    let with_bound = |bound: f64| {
        let route = fractional(0, |&n| [(n + 1, 0.25)], |&n| n == 4);
        let found = route.guided_by(|&n| if n == 2 { bound } else { 0.0 }).find_path();
        found.map(|path| path.map(|path| path.cost())).map_err(|stopped| stopped.cause)
    };
    assert_eq!([-3.0, -0.0, f64::NEG_INFINITY, f64::MAX].map(with_bound), [Ok(Some(1.0)); 4]);
    assert_eq!(with_bound(f64::INFINITY), Ok(None));
    assert_eq!(with_bound(f64::NAN), Err(Some(Cause::NanBound)));

    let onward = |&n: &u32| if n < 3 { [(n + 1, 1.0)] } else { panic!("it went on past a NaN") };
    let endless =
        fractional(0, onward, |_| false).guided_by(|&n| if n == 3 { f64::NAN } else { 0.0 });
    assert_eq!(endless.find_path().unwrap_err().cause, Some(Cause::NanBound));
}

#[test]
fn limits_and_closest_paths_are_in_the_users_units() {
    let line =
        || fractional(0, |&n| [(n + 1, 0.1)], |&n| n == 3).guided_by(|&n| 0.1 * f64::from(3 - n));
    let is_within = |most: f64| line().max_cost(most).find_path().unwrap().is_some();
    assert_eq!([0.3, 7.0, f64::INFINITY].map(is_within), [true; 3]);
    assert_eq!([0.2999, 0.0, -0.0, -1.0].map(is_within), [false; 4]);
    assert_eq!(line().max_cost(f64::NAN).find_path().unwrap_err().cause, Some(Cause::NanBound));

    let mut workspace = Workspace::new().budget(Budget::new().nodes(2));
    let stopped = workspace.find_path(&line()).unwrap_err();
    assert_eq!((stopped.reason, stopped.lower_bound), (StopReason::Nodes, 0));
    assert_eq!(workspace.find_closest(&line()).unwrap().unwrap().cost(), 0.2);
}
