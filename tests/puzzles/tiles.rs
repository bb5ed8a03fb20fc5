use std::collections::{HashMap, HashSet, VecDeque};

use fewest::patterns::{Pattern, PatternBuilder};
use fewest::puzzles::tiles::{Board, Partition, Patterns, Tiles, TilesError};
use fewest::{Budget, IdaStar, Puzzle, Search};

use crate::agreed;

/// Instances 2, 12, 42, 55 and 79 of Korf, "Depth-first iterative-deepening" (1985): the tiles,
/// the optimal length, and the nodes that IDA* generates with the Manhattan distance.
const KORF: [([u8; 16], u64, u64); 5] = [
    ([13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6], 55, 15_300_442),
    ([14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15], 45, 546_344),
    ([4, 5, 7, 2, 9, 14, 12, 13, 0, 3, 6, 11, 8, 1, 15, 10], 42, 877_823),
    ([13, 8, 14, 3, 9, 1, 0, 7, 15, 5, 4, 10, 12, 2, 6, 11], 41, 927_212),
    ([0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15], 42, 540_860),
];

fn shuffled(random: &mut fastrand::Rng, width: usize, height: usize) -> Board {
    let mut tiles: Vec<u8> = (0..(width * height) as u8).collect();
    random.shuffle(&mut tiles);
    Board::new(width, height, tiles).unwrap()
}

fn solved(width: usize, height: usize) -> Tiles {
    let goal = shuffled(&mut fastrand::Rng::with_seed(0), width, height).blank_last();
    Tiles::new(&goal, &goal).unwrap()
}

/// `goal` after some random moves.
fn scrambled(random: &mut fastrand::Rng, goal: &Board, moves: usize) -> Board {
    let tiles = Tiles::huge(goal, goal).unwrap();
    let step = |state, _| random.choice(tiles.successors(&state).collect::<Vec<_>>()).unwrap().1;
    tiles.board(&(0..moves).fold(tiles.start(), step))
}

#[test]
fn plain_ida_star_generates_the_published_nodes() {
    for (tiles, length, nodes) in KORF {
        let board = Board::new(4, 4, tiles).unwrap();
        let puzzle = Tiles::new(&board, &board.blank_first()).unwrap();
        let report = Search::new(&puzzle).run(IdaStar.table_size(0));
        assert_eq!((report.solution().unwrap().cost(), report.stats().generated), (length, nodes));
        assert_eq!(Search::new(&puzzle).run(IdaStar).solution(), report.solution());
        #[cfg(feature = "parallel")]
        for threads in [1, 2, 3, 16] {
            let parallel = Search::new(&puzzle).run(fewest::ParallelIdaStar.threads(threads));
            assert_eq!(parallel.solution(), report.solution());
        }
    }
}

#[test]
fn the_censuses_are_the_published_ones() {
    // OEIS A090034, A090035, A089473 and A090036.
    let published: [(usize, usize, &[u64]); 4] = [
        (3, 2, &[1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1]),
        (
            4,
            2,
            &[
                1, 2, 3, 6, 10, 14, 19, 28, 42, 61, 85, 119, 161, 215, 293, 396, 506, 632, 788,
                985, 1194, 1414, 1664, 1884, 1999, 1958, 1770, 1463, 1076, 667, 361, 190, 88, 39,
                19, 7, 1,
            ],
        ),
        (
            3,
            3,
            &[
                1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638,
                9529, 10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221,
                2,
            ],
        ),
        (
            5,
            2,
            &[
                1, 2, 3, 6, 11, 19, 30, 44, 68, 112, 176, 271, 411, 602, 851, 1232, 1783, 2530,
                3567, 4996, 6838, 9279, 12463, 16597, 21848, 28227, 35682, 44464, 54597, 65966,
                78433, 91725, 104896, 116966, 126335, 131998, 133107, 128720, 119332, 106335,
                91545, 75742, 60119, 45840, 33422, 23223, 15140, 9094, 5073, 2605, 1224, 528, 225,
                75, 20, 2,
            ],
        ),
    ];
    for (width, height, layers) in published {
        assert_eq!(Search::new(&solved(width, height)).census().layers(), layers);
    }
}

#[test]
fn a_census_of_reversible_moves_forgets_old_layers() {
    // All 1,814,400 states would take 18 MB, before any table.
    let census = Search::new(&solved(5, 2)).budget(Budget::new().memory(16 << 20)).census();
    assert!(census.is_complete());
}

#[test]
fn any_size_and_goal_works() {
    let mut random = fastrand::Rng::with_seed(4);
    for (width, height) in [(2, 2), (2, 3), (3, 3), (8, 2), (4, 4), (3, 6), (2, 12), (6, 4), (5, 5)]
    {
        let goal = shuffled(&mut random, width, height);
        let start = scrambled(&mut random, &goal, 24);
        let wide = Tiles::wide(&start, &goal).unwrap();
        let solution = agreed(&Search::new(&wide), &wide).unwrap();
        assert_eq!(wide.board(solution.states().last().unwrap()), goal);
        assert!(Search::new(&wide).budget(Budget::new().nodes(5000)).check().passed());
        match Tiles::new(&start, &goal) {
            Ok(narrow) => {
                assert_eq!(fewest::solve(&narrow).solution().unwrap().moves(), solution.moves())
            }
            Err(error) => assert_eq!(error, TilesError::NeedsWide { cells: width * height }),
        }
    }
}

#[test]
fn huge_boards_are_solved() {
    let mut random = fastrand::Rng::with_seed(8);
    for (width, height) in [(3, 3), (5, 5), (13, 2), (6, 6), (7, 7), (8, 8), (32, 2), (2, 32)] {
        let goal = shuffled(&mut random, width, height);
        let start = scrambled(&mut random, &goal, 16);
        let huge = Tiles::huge(&start, &goal).unwrap();
        let solution = agreed(&Search::new(&huge), &huge).unwrap();
        assert_eq!(huge.board(solution.states().last().unwrap()), goal);
        assert!(Search::new(&huge).budget(Budget::new().nodes(5000)).check().passed());
        match Tiles::wide(&start, &goal) {
            Ok(wide) => {
                assert_eq!(fewest::solve(&wide).solution().unwrap().moves(), solution.moves())
            }
            Err(error) => assert_eq!(error, TilesError::NeedsHuge { cells: width * height }),
        }
    }
}

#[test]
fn moves_keep_track_of_manhattan_distances_beyond_a_byte() {
    let mut random = fastrand::Rng::with_seed(9);
    for (width, height) in [(8, 8), (32, 2)] {
        let goal = shuffled(&mut random, width, height).blank_first();
        let turned = Board::new(width, height, Vec::from_iter((0..64).rev())).unwrap();
        let tiles = Tiles::huge(&turned, &goal).unwrap();
        let mut state = tiles.start();
        for _ in 0..2000 {
            let board = tiles.board(&state);
            let cells = board.tiles().iter().map(|&tile| usize::from(tile)).enumerate();
            let distances = cells.filter(|&(_, home)| home != 0).map(|(cell, home)| {
                (cell / width).abs_diff(home / width) + (cell % width).abs_diff(home % width)
            });
            assert_eq!(tiles.lower_bound(&state), Some(distances.sum::<usize>() as u64));
            state = random.choice(tiles.successors(&state).collect::<Vec<_>>()).unwrap().1;
        }
        assert!(tiles.lower_bound(&state) > Some(255));
    }
}

#[test]
fn a_spiral_winds_clockwise_and_ends_in_the_blank() {
    let spiral = |width, height| shuffled(&mut fastrand::Rng::with_seed(0), width, height).spiral();
    assert_eq!(spiral(2, 2).tiles(), [1, 2, 0, 3]);
    assert_eq!(spiral(2, 4).tiles(), [1, 2, 0, 3, 7, 4, 6, 5]);
    assert_eq!(spiral(4, 3).tiles(), [1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6]);
    assert_eq!(spiral(4, 4).tiles(), [1, 2, 3, 4, 12, 13, 14, 5, 11, 0, 15, 6, 10, 9, 8, 7]);
}

#[test]
fn parity_agrees_with_an_exhaustive_search() {
    let mut random = fastrand::Rng::with_seed(5);
    for (width, height) in [(2, 2), (3, 2), (2, 3), (4, 2)].repeat(10) {
        let (start, goal) =
            (shuffled(&mut random, width, height), shuffled(&mut random, width, height));
        let tiles = Tiles::new(&start, &goal).unwrap();
        assert_eq!(start.can_reach(&goal), agreed(&Search::new(&tiles), &tiles).is_some());
    }
    let swapped = Board::new(4, 4, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 14, 0]).unwrap();
    let report = fewest::solve(&Tiles::new(&swapped, &swapped.blank_last()).unwrap());
    assert!(report.is_unsolvable() && report.stats().expanded == 0);
}

#[test]
fn bad_boards_name_the_cause() {
    let error = |width, height, tiles: &[u8]| Board::new(width, height, tiles).unwrap_err();
    assert_eq!(error(1, 4, &[0, 1, 2, 3]), TilesError::Size { width: 1, height: 4 });
    assert_eq!(error(13, 5, &[]), TilesError::Size { width: 13, height: 5 });
    assert_eq!(error(usize::MAX, 2, &[]), TilesError::Size { width: usize::MAX, height: 2 });
    assert_eq!(error(2, 2, &[0, 1, 2]), TilesError::TileCount { found: 3, expected: 4 });
    assert_eq!(
        error(2, 2, &[0, 1, 4, 3]),
        TilesError::TileTooHigh { cell: 2, tile: 4, highest: 3 }
    );
    assert_eq!(error(2, 2, &[0, 1, 2, 1]), TilesError::RepeatedTile { cell: 3, tile: 1 });
}

#[test]
fn patterns_are_admissible_everywhere_for_every_blank_cell() {
    let mut random = fastrand::Rng::with_seed(6);
    for (width, height) in [(2, 2), (2, 3), (4, 2), (3, 3)] {
        for blank in 0..width * height {
            let goal = std::iter::repeat_with(|| shuffled(&mut random, width, height));
            let goal = { goal }.find(|goal| goal.tiles()[blank] == 0).unwrap();
            let patterns = Patterns::build(&goal, &mut PatternBuilder::new()).unwrap();
            let tiles = Tiles::new(&goal, &goal).unwrap();
            let guided = tiles.with_patterns(&patterns).unwrap();
            let space = Search::new(&tiles).solve_space().unwrap();
            for state in space.states() {
                let range = tiles.lower_bound(state)..=space.distance(state).unwrap();
                assert!(range.contains(&guided.lower_bound(state)), "{state:?} to\n{goal}");
            }
            let hardest = *space.hardest().next().unwrap();
            let manhattan = Search::new(&tiles).start_at(hardest).run(IdaStar);
            let faster = Search::new(&guided).start_at(hardest).run(IdaStar);
            assert_eq!(faster.solution(), manhattan.solution());
        }
    }
}

#[test]
fn stored_patterns_serve_only_their_own_goal() {
    let (folder, board) =
        (tempfile::tempdir().unwrap(), Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1]).unwrap());
    let goal = board.blank_last();
    Patterns::build(&goal, &mut PatternBuilder::new()).unwrap().save(&folder).unwrap();
    let loaded = Patterns::load(&goal, &folder).unwrap();
    let tiles = Tiles::new(&board, &goal).unwrap();
    assert_eq!(
        fewest::solve(&tiles.with_patterns(&loaded).unwrap()).solution().unwrap().cost(),
        31
    );

    let other = Tiles::new(&goal, &board).unwrap();
    assert_eq!(other.with_patterns(&loaded).err(), Some(TilesError::ForeignPatterns));
    assert!(Patterns::load(&board, &folder).is_err());
}

#[test]
fn tables_are_byte_for_byte_those_of_the_first_release() {
    // The names and checksums of the files that its builder, with a queue, wrote.
    let released = [
        ((2, 4), "tiles-2x4-blank-0-cells-1", 0x0f69_96f2_u32),
        ((2, 4), "tiles-2x4-blank-0-cells-2-3-4-5-6-7", 0x4522_df28),
        ((3, 3), "tiles-3x3-blank-0-cells-1-2", 0x88bf_733e),
        ((3, 3), "tiles-3x3-blank-0-cells-3-4-6-7-5-8", 0xf7e0_1930),
        ((4, 3), "tiles-4x3-blank-0-cells-10-11-1-2-3", 0xfe66_279a),
        ((4, 3), "tiles-4x3-blank-0-cells-4-5-8-9-6-7", 0xe77f_88b2),
    ];
    for (((width, height), name, checksum), threads) in released.into_iter().zip(1..) {
        let goal = shuffled(&mut fastrand::Rng::with_seed(0), width, height).blank_last();
        let (folder, mut builder) =
            (tempfile::tempdir().unwrap(), PatternBuilder::new().threads(threads));
        Patterns::build(&goal, &mut builder).unwrap().save(&folder).unwrap();
        let bytes = std::fs::read(folder.path().join(format!("{name}.pattern"))).unwrap();
        assert!(bytes.ends_with(&checksum.to_le_bytes()), "{name}");
    }
}

fn built(partition: &Partition) -> Patterns {
    let tables =
        partition.distinct_groups().map(|group| PatternBuilder::new().build(group).unwrap());
    Patterns::new(partition, tables.collect()).unwrap()
}

fn cells_of(board: &Board, tiles: &[u8]) -> Vec<usize> {
    tiles.iter().map(|tile| board.tiles().iter().position(|other| other == tile).unwrap()).collect()
}

/// The fewest moves of `tiles` that bring them home from each placement, wherever the blank is.
fn distances_by_definition(goal: &Board, tiles: &[u8]) -> HashMap<Vec<usize>, u64> {
    let width = goal.width();
    let (mut seen, mut by_cells) = (HashSet::new(), HashMap::new());
    let mut queue = VecDeque::from([(cells_of(goal, tiles), cells_of(goal, &[0])[0], 0)]);
    while let Some((cells, blank, distance)) = queue.pop_front() {
        if !seen.insert((cells.clone(), blank)) {
            continue;
        }
        by_cells.entry(cells.clone()).or_insert(distance);
        let is_next = |cell: &usize| {
            (cell / width).abs_diff(blank / width) + (cell % width).abs_diff(blank % width) == 1
        };
        for next in (0..goal.tiles().len()).filter(is_next) {
            let moved = Vec::from_iter(cells.iter().map(|&at| if at == next { blank } else { at }));
            match moved == cells {
                true => queue.push_front((moved, next, distance)),
                false => queue.push_back((moved, next, distance + 1)),
            }
        }
    }
    by_cells
}

#[test]
fn chosen_groups_give_their_defined_sum_whether_or_not_they_share_tables() {
    let (mut random, mut shared) = (fastrand::Rng::with_seed(10), 0);
    let shapes = [(3, 2, 2), (3, 2, 1), (2, 4, 2), (3, 3, 2), (3, 3, 4), (4, 3, 3), (4, 4, 2)];
    for (width, height, size) in shapes.repeat(12).into_iter().chain([(4, 2, 7), (6, 6, 2)]) {
        let goal = shuffled(&mut random, width, height);
        let mut tiles = Vec::from_iter(1..(width * height) as u8);
        random.shuffle(&mut tiles);
        let partition = Partition::new(&goal, tiles.chunks(size)).unwrap();
        shared += tiles.chunks(size).len() - partition.distinct_groups().len();

        // A mirror image in a diagonal through the blank's home is another partition.
        let (blank, last) = (cells_of(&goal, &[0])[0], width * height - 1);
        let transposed = |cell: usize| cell % width * width + cell / width;
        let mirrors: [&dyn Fn(usize) -> usize; 2] = [&transposed, &|cell| last - transposed(cell)];
        let mirror = mirrors.into_iter().find(|mirror| width == height && mirror(blank) == blank);
        let image = |mirror: &dyn Fn(usize) -> usize| {
            Vec::from_iter(
                cells_of(&goal, &tiles).into_iter().map(|cell| goal.tiles()[mirror(cell)]),
            )
        };
        let views = Vec::from_iter([tiles.clone()].into_iter().chain(mirror.map(image)));
        let groups = views.iter().flat_map(|tiles| tiles.chunks(size));
        let defined: HashMap<_, _> =
            groups.map(|group| (group, distances_by_definition(&goal, group))).collect();

        let patterns = built(&partition);
        for _ in 0..50 {
            let board = scrambled(&mut random, &goal, 300);
            let distance = |group| defined[group][&cells_of(&board, group)];
            let expected = views.iter().map(|tiles| tiles.chunks(size).map(distance).sum()).max();
            let puzzle = Tiles::huge(&board, &goal).unwrap();
            let bound = puzzle.with_patterns(&patterns).unwrap().lower_bound(&puzzle.start());
            assert_eq!(bound, expected, "{views:?} in {size}s, from\n{board}\nto\n{goal}");
        }
    }
    assert!(shared > 20);
}

#[test]
fn a_group_is_a_sound_puzzle() {
    let goal = shuffled(&mut fastrand::Rng::with_seed(11), 3, 3);
    for group in
        Partition::new(&goal, [&[1, 5, 2, 8, 7][..], &[3, 4, 6]]).unwrap().distinct_groups()
    {
        assert!(fewest::check(&group).passed());
    }
}

#[test]
fn large_partitions_need_two_tables() {
    let goal = |side| shuffled(&mut fastrand::Rng::with_seed(0), side, side).blank_last();
    let entries = |side| {
        let partition = Partition::large(&goal(side))?;
        partition
            .distinct_groups()
            .map(|group| Some(group.key(&group.start())?.count))
            .collect::<Option<Vec<_>>>()
    };
    // 16! / 9!, 16! / 8! and 25! / 19!.
    assert_eq!(entries(4), Some(vec![57_657_600, 518_918_400]));
    assert_eq!(entries(5), Some(vec![127_512_000; 2]));
    assert_eq!(entries(3), None);
}

#[test]
fn bad_groups_name_the_cause() {
    let goal = shuffled(&mut fastrand::Rng::with_seed(0), 2, 2);
    let error = |groups: &[&[u8]]| Partition::new(&goal, groups).unwrap_err();
    assert_eq!(error(&[&[1, 2, 3], &[]]), TilesError::GroupSize { tiles: 0, most: 3 });
    assert_eq!(error(&[&[0, 1], &[2, 3]]), TilesError::NoSuchTile { tile: 0, highest: 3 });
    assert_eq!(error(&[&[1, 200]]), TilesError::NoSuchTile { tile: 200, highest: 3 });
    assert_eq!(error(&[&[1, 2], &[2, 3]]), TilesError::GroupedTwice { tile: 2 });
    assert_eq!(error(&[&[1], &[3]]), TilesError::Ungrouped { tile: 2 });
    for (side, most) in [(4, 8), (5, 7), (6, 5), (7, 4), (8, 3)] {
        let goal = shuffled(&mut fastrand::Rng::with_seed(0), side, side);
        let error = Partition::new(&goal, [Vec::from_iter(1..=9)]).unwrap_err();
        assert_eq!(error, TilesError::GroupSize { tiles: 9, most });
    }

    let partition = Partition::new(&goal, [&[1][..], &[2, 3]]).unwrap();
    let mut tables = Vec::from_iter(
        partition.distinct_groups().map(|group| PatternBuilder::new().build(group).unwrap()),
    );
    tables.reverse();
    assert_eq!(Patterns::new(&partition, tables).err(), Some(TilesError::WrongTables));
}

#[test]
#[ignore = "builds large tables"]
fn large_patterns_give_the_manhattan_solution() {
    let mut random = fastrand::Rng::with_seed(7);
    for (width, height) in [(4, 4), (4, 4), (3, 4), (5, 4), (5, 5)] {
        let goal = shuffled(&mut random, width, height);
        let patterns = Patterns::build(&goal, &mut PatternBuilder::new().threads(0)).unwrap();
        for _ in 0..20 {
            let tiles = Tiles::wide(&scrambled(&mut random, &goal, 90), &goal).unwrap();
            let guided = Search::new(&tiles.with_patterns(&patterns).unwrap()).run(IdaStar);
            assert_eq!(guided.solution(), Search::new(&tiles).run(IdaStar).solution());
        }
    }
}
