use fewest::Search;
use fewest::puzzles::jump::JumpLine;

use crate::agreed;

fn path(numbers: &[u64]) -> Option<Vec<usize>> {
    let line = JumpLine::new(numbers);
    let checked = fewest::check(&line);
    assert!(checked.passed() && checked.is_complete(), "{checked}");
    agreed(&Search::new(&line), &line).map(|solution| solution.states().to_vec())
}

#[test]
fn small_lines() {
    assert_eq!(path(&[1, 2, 4, 1, 1, 1, 7]), Some(vec![0, 1, 3, 2, 6]));
    assert_eq!(path(&[1, 2, 4, 20, 1, 1, 7]), None);
    assert_eq!(path(&[]), None);
    assert_eq!(path(&[9]), Some(vec![0]));
    assert_eq!(path(&[0, 1]), None);
    assert_eq!(path(&[1, u64::MAX, 0]), None);
    assert_eq!(path(&[2, 3, 1, 1, u64::MAX]), Some(vec![0, 2, 1, 4]), "left comes first");
}

#[test]
fn random_lines_match_pathfinding() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let numbers: Vec<u64> = (0..random.usize(1..60)).map(|_| random.u64(0..9)).collect();
        let last = numbers.len() as i64 - 1;
        let jumps = |&at: &i64| {
            let length = numbers[at as usize] as i64;
            [at - length, at + length].into_iter().filter(move |to| (0..=last).contains(to))
        };
        let theirs = pathfinding::prelude::bfs(&0, jumps, |&at| at == last);
        assert_eq!(
            path(&numbers),
            theirs.map(|path| path.into_iter().map(|at| at as usize).collect())
        );
    }
}
