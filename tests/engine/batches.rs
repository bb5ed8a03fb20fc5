//! Best-first search expands equal states while their successors wait. How long those wait decides
//! ties, so it must follow from the puzzle alone.

use fewest::{AStar, Budget, Powers, Search, Tunings, Workspace, weighted};

use crate::graph::SHRUNK;

#[test]
fn the_growth_of_the_index_decides_no_tie() {
    const EQUALS: u32 = 400;
    const GOAL: u32 = 9 * EQUALS + 1;
    for first_door in (1..EQUALS).step_by(3) {
        // The start leads to equal states, and those to seven dead ends each. The later ones lead
        // to a door as well, and the later a door is, the nearer to the goal it looks.
        let bound = |&at: &u32| match at {
            ..=EQUALS => 1000,
            GOAL => 0,
            _ => at.checked_sub(8 * EQUALS + 1).map_or(0, |door| 999 - door),
        };
        let moves = |&at: &u32| match at {
            0 => Vec::from_iter((1..=EQUALS).map(|equal| (equal, 1))),
            1..=EQUALS => {
                let door = 8 * EQUALS + at;
                let to_door = (at >= first_door).then(|| (door, 1000 - bound(&door)));
                (1..8).map(|nth| (nth * EQUALS + at, 2000)).chain(to_door).collect()
            }
            _ => Vec::from_iter((at > 8 * EQUALS).then(|| (GOAL, bound(&at)))),
        };
        let route = weighted(0, moves, |&at| at == GOAL).guided_by(bound);
        let search = || Search::new(&route).any_optimal().tuned(&SHRUNK);
        let plain = search().run(AStar);
        assert_eq!(plain.solution().unwrap().cost(), 1001);

        let cramped = search().budget(Budget::new().memory(400_000)).run(AStar);
        assert_eq!(cramped.solution(), plain.solution(), "{first_door}");
        // With so many indexes, it hashes at first and changes to a dense array on the way.
        let indexed = (&route).indexed(8 * GOAL as usize, |&at| at as usize);
        let indexed = Search::new(&indexed).any_optimal().tuned(&SHRUNK).run(AStar);
        assert_eq!(indexed.solution(), plain.solution(), "{first_door}");
    }
}

/// Whether the stale entry of state 2 is dropped depends on the buckets that the last query left.
#[test]
fn a_stale_entry_decides_no_tie() {
    let dead_ends = |count: usize, from: u32, cost| (from..).take(count).map(move |to| (to, cost));
    let moves = |&at: &u32| match at {
        0 => [(1, 10), (2, 10), (3, 1), (7, 11), (8, 11)]
            .into_iter()
            .chain(dead_ends(Tunings::USUAL.best_first_batches_from, 1000, 20))
            .collect(),
        // These are more than a batch, so the last is left to wait.
        1 => [(4, 0)].into_iter().chain(dead_ends(95, 100, 9)).chain([(5, 1)]).collect(),
        3 => vec![(2, 1)],
        4 => vec![(6, 2)],
        5 => vec![(6, 1_u32)],
        _ => vec![],
    };
    let bound = |&at: &u32| match at {
        1 | 2 | 4 => 2,
        5 | 7 | 8 => 1,
        _ => 0_u32,
    };
    let route = weighted(0, moves, |&at| at == 6).guided_by(bound);
    let fresh = Workspace::new().find_path(&route).unwrap().unwrap();
    assert_eq!(fresh.cost(), 12);
    for scale in [1, 10, 1000] {
        let mut workspace = Workspace::new();
        let rays = |&at: &u32| (1..1000).filter(move |_| at == 0).map(|to| (to, to * scale));
        assert_eq!(workspace.find_path(&weighted(0, rays, |_| false)), Ok(None));
        assert_eq!(workspace.find_path(&route).unwrap().unwrap(), fresh, "{scale}");
    }
}
