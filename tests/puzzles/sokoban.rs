#[path = "../../examples/sokoban/bound.rs"]
mod bound;
#[path = "../../examples/sokoban/cells.rs"]
mod cells;
#[path = "../../examples/sokoban/collection.rs"]
mod collection;
#[path = "../../examples/sokoban/game.rs"]
mod game;
#[path = "../../examples/sokoban/level.rs"]
mod level;

use std::collections::{BTreeSet, HashSet, VecDeque};

use fewest::Search;
use game::Sokoban;
use level::Level;
use pathfinding::prelude::{Matrix, kuhn_munkres_min};

use crate::agreed;

const WIDTH: usize = 8;

/// The player and the boxes, as offsets into a level's text.
type Position = (usize, BTreeSet<usize>);

fn offsets(text: &str, symbols: &str) -> BTreeSet<usize> {
    text.match_indices(|symbol| symbols.contains(symbol)).map(|(offset, _)| offset).collect()
}

fn start(text: &str) -> Position {
    (text.find(['@', '+']).unwrap(), offsets(text, "$*"))
}

/// The bare rules: a capital must push, and a small letter must not.
fn play(text: &str, (player, boxes): &Position, letter: char) -> Option<Position> {
    let row = WIDTH as isize + 1;
    let stride = [-1, -row, 1, row]["lurd".find(letter.to_ascii_lowercase())?];
    let ahead = |at: usize| at.checked_add_signed(stride).filter(|&to| text.as_bytes()[to] != b'#');
    let (player, mut boxes) = (ahead(*player)?, boxes.clone());
    let is_push = boxes.remove(&player);
    let has_room = !is_push || boxes.insert(ahead(player)?);
    (has_room && is_push == letter.is_uppercase()).then_some((player, boxes))
}

/// Tries every step, with no pruning.
fn fewest_pushes(text: &str) -> Option<u64> {
    let (goals, mut seen) = (offsets(text, ".*+"), HashSet::new());
    let mut queue = VecDeque::from([(start(text), 0)]);
    while let Some((position, pushes)) = queue.pop_front() {
        if position.1 == goals {
            return Some(pushes);
        } else if seen.insert(position.clone()) {
            let after = |letter| play(text, &position, letter);
            "lurd".chars().filter_map(after).for_each(|next| queue.push_front((next, pushes)));
            "LURD".chars().filter_map(after).for_each(|next| queue.push_back((next, pushes + 1)));
        }
    }
    None
}

fn random_level(random: &mut fastrand::Rng) -> String {
    let things = ["@$$..#####", "@$*.######", "+$$*.###", "@$$$...##", "@$**.####"];
    let mut floor = Vec::from_iter(format!("{:24}", random.choice(things).unwrap()).chars());
    random.shuffle(&mut floor);
    let rows = floor.chunks(WIDTH - 2).map(|row| format!("#{}#\n", String::from_iter(row)));
    format!("########\n{}########", String::from_iter(rows))
}

#[test]
fn pruning_loses_no_solution_and_the_steps_replay() {
    let (mut random, mut solved) = (fastrand::Rng::with_seed(1), 0);
    for text in std::iter::repeat_with(|| random_level(&mut random)).take(1500) {
        let game = match Level::parse(&text, 1) {
            Err(level::BadLevel::WalledOff(_)) => continue,
            level => Sokoban::new(level.unwrap()),
        };
        let solution = agreed(&Search::new(&game), &game);
        assert_eq!(solution.as_ref().map(|found| found.cost()), fewest_pushes(&text), "{text}");
        if let Some(solution) = solution {
            let steps = game.lurd(solution.moves());
            let end = steps.chars().try_fold(start(&text), |at, letter| play(&text, &at, letter));
            assert_eq!(end.map(|(_, boxes)| boxes), Some(offsets(&text, ".*+")), "{text}\n{steps}");
            assert!(fewest::check(&game).passed(), "{text}");
            solved += 1;
        }
    }
    assert!(solved > 10, "only {solved} levels have a solution");
}

#[test]
fn the_matching_is_the_cheapest() {
    let mut random = fastrand::Rng::with_seed(2);
    for size in (1..=level::MAX_BOXES).chain((1..9).cycle().take(2000)) {
        let mut entry = |_| if random.u8(..5) == 0 { u16::MAX } else { random.u16(..20) };
        let entries = Vec::from_iter((0..size * size).map(&mut entry));
        let matrix = Matrix::square_from_vec(entries.iter().map(|&n| i64::from(n)).collect());
        let found = bound::cheapest_matching(&Vec::from_iter(entries.chunks(size)));
        assert_eq!(found as i64, kuhn_munkres_min(&matrix.unwrap()).0);
    }
}

fn steps(text: &str, number: usize) -> Result<String, String> {
    let game = Sokoban::new(Level::parse(text, number).map_err(|error| error.to_string())?);
    Ok(game.lurd(fewest::solve(&game).solution().unwrap().moves()))
}

#[test]
fn levels_keep_their_numbers_whatever_stands_between_them() {
    let levels = ["#####\n#@$.#\n#####", "######\n#.$-@# ; left\n######", "3#|#@#|#$#|#.#|3#"];
    let captions = ["#2.", "#2", "# 2.", "#12 #13", "Level #1", "Title: two\n; ####", "\u{FEFF}"];
    let rules = ["-------", "_____", "*****", "=====", "7-", "- 2 -"];
    let banners = ["#####", "### 2. ###", "#*#*#", "#####\n# 2 #\n#####", "####\n# Two #\n####"];
    let apart = captions.iter().chain(&rules).chain(&banners).map(|line| format!("\n{line}\n"));
    for between in apart.chain(captions.into_iter().chain(rules).map(String::from)) {
        let text = levels.map(|level| format!("{between}\n{level}\n")).concat();
        for text in ["\n", "\r\n", "\r"].map(|ending| text.replace('\n', ending)) {
            let found = [1, 2, 3].map(|number| steps(&text, number));
            assert_eq!(found, ["R", "lL", "D"].map(|steps| Ok(steps.into())), "{text:?}");
            assert!(steps(&text, 4).unwrap_err().contains("the file has 3"), "{text:?}");
        }
    }
    for broken in ["#####\n# $.#\n#####", "###\n#@#\n###", "#####\n#@$x#\n#####", "#@$.#"] {
        let text = format!("{broken}\n\n{}", levels[0]);
        assert!(steps(&text, 1).is_err());
        assert_eq!(steps(&text, 2), Ok("R".into()), "{broken}");
    }
    assert_eq!(steps("5#|#@$.#|5#\n6#|#.$-@#|6#", 2), Ok("lL".into()));
}

#[test]
fn a_level_is_read_in_every_form() {
    for level in [
        "#######\n#@--$.#\n#######\n-------\n--###--\n--#*#--\n--###--",
        "-------\n###\n#*#\n###\n_\n*******\n#######\n#@  $.#\n#######\n-------",
        "7#|#@2-$.#|7#",
        "7#|#@2 $.#|7#|7-|3#|",
        "7#\n#@2-$.#\n7#\n7-\n3#",
        "7#|\n#@2-$.#|\n7#",
        "2(12#|)#@2(-)$.#|2(3#)#",
    ] {
        let text = format!("{level}\n\n#####\n#.$@#\n#####");
        assert_eq!([1, 2].map(|n| steps(&text, n)), ["rrR", "L"].map(|s| Ok(s.into())), "{level}");
    }
}

#[test]
fn letters_stand_for_the_player_and_the_boxes() {
    let levels = "Pub #1\n#####\n#pb.#\n#####\nBob #2\n######\n#    #\n#Pb B#\n#    #\n######\n\
                  Job #3\n6#|#.b-p#|6#";
    let in_signs = "######\n#    #\n#+$ *#\n#    #\n######";
    assert_eq!(steps(levels, 1).unwrap(), "R");
    assert_eq!(steps(levels, 2).unwrap(), steps(in_signs, 1).unwrap());
    assert_eq!(steps(levels, 3).unwrap(), "lL");
    for title in ["#1b", "#12b", "P #1", "B #2", "# pub #"] {
        assert_eq!(steps(&format!("{title}\n#####\n#@$.#\n#####"), 1).unwrap(), "R", "{title}");
    }
}

#[test]
fn a_bad_level_is_refused_with_its_cause() {
    let error = |text: &str, number| Level::parse(text, number).err().unwrap().to_string();
    for (row, cause) in [
        ("#@$.x#", "line 2, column 5: 'x'"),
        ("# $. #", "no player"),
        ("#@$.@#", "line 2, column 5: a second player"),
        ("#@$. ", "line 2, column 4: the wall has a gap"),
        ("#@$#.#", "line 2, column 5: a box or a goal is walled off"),
        ("#@$$.#", "boxes (2) and the goals (1)"),
        ("#@   #", "boxes (0)"),
        ("#@$.#\n------", "line 2, column 2: the wall has a gap"),
        ("#@2-$.x#", "line 2, column 7: 'x'"),
        ("#@$.0##", "line 2, column 5: a count"),
        ("#@$.#12", "line 2, column 6: a count"),
        ("#@$.2(#", "line 2, column 6: this bracket"),
        ("#@$.#)", "line 2, column 6: this bracket"),
        ("#@$.99999999999999999999999#", "more than 65536 symbols"),
        ("#@$.999(999(999(#)))", "more than 65536 symbols"),
    ] {
        let message = error(&format!("######\n{row}\n######"), 1);
        assert!(message.contains(cause), "{message}");
    }
    assert!([0, 2].iter().all(|&number| error("#@$.#", number).contains("the file has 1")));
    let wall = "#".repeat(400);
    assert!(error(&format!("{wall}\n#{:398}#\n{wall}", "@$."), 1).contains("more than 319 cells"));
}
