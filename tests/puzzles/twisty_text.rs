//! The text of twisty puzzles: what is read, and what is refused.

use fewest::Puzzle;
use fewest::puzzles::twisty::{MAX_BYTES, Solver, Twisty};

use crate::twisty::{CUBE, cube, solved, turns};

const RING: &str = "Name Ring\nSet P 5 2\nSolved\nP\n1 2 3 4 5\nEnd\nMove R\nP\n2 3 4 5 1\nEnd\n\
                    Move S\nP\n2 3 1 4 5\n1 1 0 0 0\nEnd\n";

fn start(puzzle: &Twisty) -> String {
    puzzle.describe(&puzzle.start())
}

fn after(definition: &str, moves: &str) -> String {
    start(&definition.parse::<Twisty>().unwrap().scrambled(moves).unwrap())
}

#[test]
fn a_move_twists_a_piece_by_where_it_comes_from() {
    assert_eq!(turns(&RING.parse().unwrap()), "R R2 R2' R' S S'");
    assert_eq!(after(RING, "S"), "P 2/1 3 1/1 4 5");
    let newer = "Set P 5 2\nStartState\nP\n0 1 2 3 4\nEnd\nMoveTransformation S\nP\n1 2 0 3 4\n1 0 1 0 0\nEnd";
    assert_eq!(after(newer, "S"), "P 2/1 3 1/1 4 5");
    let ignoring = RING.replace("1 2 3 4 5", "7 9 9 4 4\n? 0 1 0 0");
    assert_eq!(after(&ignoring, "S"), "P 9/1 9/1 7/? 4 4");
}

#[test]
fn sequences_solve_but_aliases_and_rotations_only_scramble() {
    let text = RING.replace("Move R", "MoveSequence T Uv S A\nMoveAlias A Uv'\nMove Uv");
    let puzzle: Twisty = text.parse().unwrap();
    assert_eq!(turns(&puzzle), "T T' S S'");
    let identity = |text: String| text.parse::<Twisty>().unwrap().identity();
    assert_ne!(
        identity(format!("{RING}Move x\nEnd")),
        identity(RING.replace("Move R", "Move x\nP\n2 1 3 4 5\nEnd\nMove R"))
    );
    assert_eq!(after(&text, "T A2"), after(RING, "R S R' R2'"));
    assert_eq!(turns(&puzzle.with_moves("Uv").unwrap()), "Uv Uv2 Uv2' Uv'");
}

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let messy = format!("\u{FEFF}{}\x1A", CUBE.replace(' ', " \t").replace('\n', " # so\r\n\r\n"));
    for text in [messy, CUBE.replace('\n', "\r")] {
        assert_eq!(text.parse::<Twisty>().unwrap().identity(), cube().identity());
    }
    assert_eq!(after(CUBE, "R’,\tU′ F2' D3 L4 # back"), after(CUBE, "R' U' F2 D'"));
}

#[test]
fn a_file_of_scrambles_has_lines_and_blocks() {
    let ring: Twisty = RING.parse().unwrap();
    let text = "\u{FEFF}S\r\n\r\n# next\rScrambleAlg two lines\nS'\nS'\nEnd\nScramble old\nP\n2 3 1 4 5\n\
                1 0 1 0 0\nEnd\nScrambleState new\nP\n1 2 0 3 4\n1 0 1 0 0\nEnd";
    let scrambles = ring.scrambles(text).unwrap();
    let labels: Vec<_> = scrambles.iter().map(|it| (it.line, it.name.as_deref())).collect();
    assert_eq!(labels, [(1, None), (4, Some("two lines")), (8, Some("old")), (13, Some("new"))]);
    let solver = Solver::new(&ring);
    assert!(scrambles.iter().all(|it| solved(&solver, &it.puzzle).unwrap() == "S'"));
}

#[test]
fn a_scramble_as_people_write_it_reads_as_the_plain_one() {
    for (written, plain) in [
        ("(R U)3", "R U R U R U"),
        ("(R U)' F", "U' R' F"),
        ("(R, U2)2’(F)", "U2 R' U2 R' F"),
        ("(R U)*2 (F D)x2 (L)0", "R U R U F D F D"),
        ("[R, U]", "R U R' U'"),
        ("[F: [R, U]]", "F R U R' U' F'"),
        ("[R U:D]'[L,(F B)2]2", "R U D' U' R' L F2 B2 L' B2 F2 L F2 B2 L' B2 F2"),
        ("RUR'U'F2D2'", "R U R' U' F2 D2"),
        ("R U // pair (F", "R U"),
        ("R U//pair\nF#edge", "R U F"),
        ("1. R U F", "R U F"),
        ("12) R U F", "R U F"),
        ("\"R, U\"", "R U"),
        // This sequence has order 105.
        ("((R U)10500)1001 F", "F"),
    ] {
        assert_eq!(after(CUBE, written), after(CUBE, plain), "{written}");
    }
    let expected = [after(CUBE, "R U"), after(CUBE, "F")];
    for text in [
        "Scramble\r\n\"R U\"\r\n\"\"\r\nF\r\n",
        "\u{FEFF}\"Scramble\",\n\"R U\",\n\"F\",",
        "sep=;\nMonday practice\n\nScramble,Notes\nR U,\nF,",
        "```text\nR U\nF\n```",
        "Alg\n\"R U // pair\"\n\"F\" # edge",
        "SCRAMBLES\nR U\nF",
        "My practice list:\n1. R U\n2. F",
        "ScrambleAlg a\n(R\nU)\nEnd\nF",
    ] {
        let scrambles = cube().scrambles(text).unwrap();
        assert_eq!(
            Vec::from_iter(scrambles.iter().map(|it| start(&it.puzzle))),
            expected,
            "{text}"
        );
    }
}

#[test]
fn no_name_is_misread_as_notation() {
    let renamed = |name: &str| RING.replace("Move S", &format!("Move {name}"));
    for name in ["R#S", "S#", "R//S", "(S)", "1.", "[S", "S:", "flip", "Slack"] {
        let puzzle: Twisty = renamed(name).parse().unwrap();
        let scrambles = puzzle.scrambles(&format!("{name} R {name}' # a comment")).unwrap();
        assert_eq!(start(&scrambles[0].puzzle), after(RING, "S R S'"), "{name}");
    }
    let like_a_heading: Twisty = renamed("alg").parse().unwrap();
    assert_eq!(like_a_heading.scrambles("[R, alg]\nR").unwrap().len(), 2);
    assert_eq!(turns(&renamed("S#the swap").parse().unwrap()), "R R2 R2' R' S S'");
    let refusal = |name: &str, text: &str| {
        renamed(name).parse::<Twisty>().unwrap().scrambles(text).unwrap_err().to_string()
    };
    assert!(refusal("R#S", "R#T").contains("expected a move"));
    assert!(refusal("flip", "flop\nflip").contains("\"flop\", expected a move"));
    for (name, text) in
        [("2R", "R2R"), ("RR", "RRR"), ("x", "(R)x2"), ("2R", "(R)2R"), ("2R", "(R)32R")]
    {
        assert!(refusal(name, text).contains("more than one way"), "{text}");
    }
}

#[test]
fn ksolve_s_hints_are_skipped_and_what_would_change_the_answer_is_refused() {
    let hinted = format!("{RING}Multiplicators\nR R2\nEnd\nParallelMoves\nR S\nEnd\n");
    let ring: Twisty = RING.parse().unwrap();
    for text in [&hinted, RING.trim_end_matches("End\n")] {
        assert_eq!(text.parse::<Twisty>().unwrap().identity(), ring.identity());
    }
    for name in ["Block", "ForbiddenPairs", "ForbiddenGroups", "MoveLimits", "RandomScramble"] {
        let unclosed = hinted.trim_end_matches("End\n");
        let flawed = RING.replace("1 1 0", "1 2 0");
        let errors = [RING, unclosed, &flawed]
            .map(|before| format!("{before}{name}\nR 1\nEnd").parse::<Twisty>().unwrap_err());
        let in_scrambles =
            ["", "R\n"].map(|before| ring.scrambles(&format!("{before}{name}\nEnd")));
        for error in errors.into_iter().chain(in_scrambles.map(Result::unwrap_err)) {
            assert_eq!(error.found, format!("{name}, which is not supported"));
        }
    }
}

#[test]
fn ksolve_s_terms_hold_until_they_are_set_again() {
    let text = "R\nSlack 2\nQTM\nScrambleAlg OLL #21, or F#m // hard\nR2\nEnd\nMaxDepth 7\nHTM\nS";
    let scrambles = RING.parse::<Twisty>().unwrap().scrambles(text).unwrap();
    let terms = scrambles.iter().map(|it| (it.slack, it.max_cost, turns(&it.puzzle)));
    let [half, quarter] = ["R R2 R2' R' S S'", "R R' S S'"].map(String::from);
    let expected = [(None, None, half.clone()), (Some(2), None, quarter), (Some(2), Some(7), half)];
    assert_eq!(Vec::from_iter(terms), expected);
    assert_eq!(scrambles[1].name.as_deref(), Some("OLL #21, or F#m"));
    let error = cube().with_moves("U R2").unwrap().scrambles("QTM\nU").unwrap_err();
    assert!(error.to_string().contains("no quarter turn"), "{error}");
}

#[test]
fn a_question_mark_ignores_a_place_where_the_definition_allows_it() {
    let ring: Twisty = format!("{RING}Ignore\nP\n0 0 1 1 1\n0 1 1 1 1\nEnd").parse().unwrap();
    let read = |rows: &str| ring.scrambles(&format!("Scramble a\nP\n{rows}\nEnd"));
    for (rows, position, solution) in [
        ("1 2 ? ? ?", "P 1 2 ? ? ?", ""),
        ("1 2 ?5 ?4 ?3\n0 ? ? ? ?", "P 1 2/? ?/? ?/? ?/?", ""),
        ("3 1 ?2 ? ?", "P ? 1 2 ? ?", "R"),
        ("2 3 1 4 5\n1 ? ?1 ? ?", "P 2/? 3/? 1/1 4/? 5/?", "S'"),
    ] {
        let puzzle = &read(rows).unwrap()[0].puzzle;
        assert_eq!(start(puzzle), position);
        assert_eq!(solved(&Solver::new(puzzle), puzzle).unwrap(), solution, "{rows}");
    }
    for (rows, cause) in [
        ("? 2 3 4 5", "unless the definition's Ignore allows"),
        ("1 2 3 4 5\n? 0 0 0 0", "unless the definition's Ignore allows"),
        ("3 2 ? 4 5", "each piece that the places without ? need"),
        ("1 2 ?2 ? ?", "the pieces that P has when solved"),
        ("2 1 3 4 5\n0 ? 0 0 0", "a number, as in ?0"),
        ("1 2 ? ? ?\n0 0 ? 0 0", "only some take any orientation"),
    ] {
        let error = read(rows).unwrap_err().to_string();
        assert!(error.contains(cause), "{rows}: {error}");
    }
}

#[test]
fn a_bad_definition_gets_its_line_and_cause() {
    let cases = [
        ("2 3 4 5 1", "2 3 4 5 2", 9, "2 twice in one row, expected a permutation"),
        ("2 3 4 5 1", "2 3 4 5 6", 9, "a place from 1 to 5"),
        ("2 3 4 5 1", "2 3 4 5", 9, "a row of 4, expected 5"),
        ("2 3 4 5 1\n", "", 8, "a set with no rows"),
        ("R\nP", "R\nQ", 8, "\"Q\", expected the name of a set"),
        ("1\nEnd", "1", 10, "End, to close the Move"),
        ("0\nEnd", "0\nEnd\nMove T", 16, "a Move that is never closed"),
        ("0 0 0\nEnd", "0", 14, "a row of 3, expected 5"),
        ("1 1 0 0 0", "1 2 0 0 0", 14, "an orientation from 0 to 1"),
        ("1 1 0 0 0", "1 ? 0 0 0", 14, "an orientation from 0 to 1"),
        ("1 1 0 0 0", "1 1 0 0 0\n0 0 0 0 0", 15, "a row, expected the name of a set"),
        ("1 2 3 4 5", "1 1 3 4 5\n? 0 0 0 0", 4, "only some have ?"),
        ("Move S", "Move R", 11, "a name that no other move has"),
        ("Move S", "Move R2", 11, "both called R2"),
        ("Move S", "Ignored\nMove S", 11, "\"Ignored\", expected Move"),
        ("Move S", "Ignore\nP\n0 0 0 0 2\nEnd\nMove S", 13, "a flag from 0 to 1"),
        ("Move S", "MoveSequence A S B\nMove S", 11, "\"B\", expected a move"),
        ("Move S", "MoveSequence A A\nMove S", 11, "\"A\", expected a move"),
        ("Move S", "Illegal P 2 2\nMove S", 11, "a ban on the solved position"),
        ("Move S", "Illegal P 2 6\nMove S", 11, "a piece that the solved set has"),
        ("P 5 2", "P 5", 2, "too few words after Set"),
        ("P 5 2", "P 99999999999999999999 2", 2, "from 1 to 8192"),
        ("P 5 2", "P 5 52", 4, "260 ways to fill a place"),
        ("Solved\nP\n1 2 3 4 5\nEnd\n", "", 3, "expected Set, Solved"),
    ];
    for (good, bad, line, cause) in cases {
        let error = RING.replacen(good, bad, 1).parse::<Twisty>().unwrap_err();
        assert!(error.line == line && error.to_string().contains(cause), "{bad:?}: {error}");
    }
}

#[test]
fn a_bad_scramble_gets_its_line_and_cause() {
    let ring: Twisty = format!("{RING}Illegal P 1 5").parse().unwrap();
    let cases = [
        ("R\nR X", 2, "\"X\", expected a move of this puzzle (R S)"),
        ("R''", 1, "expected a move"),
        ("\nR'", 2, "ends in an Illegal position"),
        ("Scramble a\nP\n1 2 3 4 4\nEnd", 3, "the pieces that P has when solved"),
        ("Scramble a\nP\n1 2 3 4 5\n? 0 0 0 0\nEnd", 3, "? as this piece's orientation"),
        ("ScrambleAlg a\n", 1, "never closed"),
        ("(R S", 1, "a ( that is never closed"),
        ("R S)", 1, "a ) with no partner"),
        ("[R, S)", 1, "a ) with no partner"),
        ("[R S]", 1, "a , or : before it"),
        ("[R: S, R]", 1, "only one , or :"),
        ("(R S) 3", 1, "\"3\", expected a move"),
        ("R S\"", 1, "expected a move"),
        ("\"R\",\"S\"", 1, "expected a move"),
        ("1. R\n2.", 2, "moves after it"),
        ("1. 12.34 R S", 1, "\"12.34\", expected a move"),
        ("R\nMoves\nS", 2, "\"Moves\", expected a move"),
        ("slack 2\nS", 1, "\"slack\", expected a move"),
        ("rsr\nS", 1, "\"rsr\", expected a move"),
        ("Scramble 1\nR S", 2, "ScrambleAlg NAME takes moves"),
        ("qtm\nS", 1, "\"qtm\", expected a move"),
        ("Slack -1\nS", 1, "a number of moves from 0"),
        ("Scramble a\nQ\n1 2 3 4 5\nEnd", 2, "the name of a set"),
    ];
    for (text, line, cause) in cases {
        let error = ring.scrambles(text).unwrap_err();
        assert!(error.line == line && error.to_string().contains(cause), "{text:?}: {error}");
    }
    assert!(ring.with_moves(" ").is_err() && ring.with_moves("R X").is_err());
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let refusal = |text: String| text.parse::<Twisty>().unwrap_err().to_string();
    assert!(refusal(" ".repeat(MAX_BYTES as usize + 1)).contains("bytes"));
    // Cycles of 3, 5, 7 and 11 places take 1,155 turns to meet again.
    let cycles =
        [1..=3, 4..=8, 9..=15, 16..=26].map(|cycle| cycle.clone().skip(1).chain(cycle.take(1)));
    let row: String = cycles.into_iter().flatten().map(|place| format!("{place} ")).collect();
    assert!(refusal(format!("Set P 26 1\nSolved\nEnd\nMove M\nP\n{row}\nEnd")).contains("order"));
    assert!(
        refusal(RING.replace("Move R", "Move x").replace("Move S", "Move y")).contains("rotation")
    );
    let turned: String = (2..=600).chain([1]).map(|place| format!("{place} ")).collect();
    let large = format!(
        "Set P 600 1\n{}Solved\nEnd\nMove M\nP\n{turned}\nEnd",
        (0..30).map(|set| format!("Set S{set} 250 1\n")).collect::<String>()
    );
    let same = large.replace("Solved\n", &format!("Solved\nP\n{}\n", "1 ".repeat(600)));
    assert!(refusal(same).contains("at most 517 powers"));
    let too_much = |moves: String| cube().scrambled(&moves).unwrap_err().to_string();
    let nested = |depth| format!("{}R{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(after(CUBE, &nested(64)), after(CUBE, "R"));
    assert!(too_much(nested(65)).contains("at most 64 deep"));
    for moves in ["((R U)10000)10000", "(R)99999999999999999999999"] {
        assert!(too_much(moves.into()).contains("at most 100000000 moves"));
    }
    let doubling = format!("{}R{}", "[".repeat(40), ", U]".repeat(40));
    assert!(too_much(doubling).contains("at most 100000000 moves"));
    assert!(too_much("RU".repeat(3000)).contains("a space at least every 4096"));
    let aliases: String = (0..600).map(|number| format!("MoveAlias {number}A R\n")).collect();
    assert!(refusal(format!("{RING}{aliases}")).contains("at most 512 moves"));
}

#[test]
fn no_mutation_makes_the_parser_panic() {
    const WORDS: &str = "End|Move|Set|Solved|StartState|Illegal|MoveAlias|Scramble|P|R|R2|x|?|0|1|5|255|256|\
                         8192|(|)2|[|]|,|:|?2|Ignore|QTM|Slack|RS'|1.|\"|-1|’|#|\n|\r|\u{FEFF}|é|";
    let whole = format!("{RING}MoveSequence T R S R'\nIllegal P 1 5\nIgnore\nP\n0 1 1 1 1\nEnd");
    let scrambles =
        "R [ S , ( R T )2 ]\nScramble a\nP\n2 1 3 4 5\n0 1 0 0 1\nEnd\nScrambleAlg b\nT2'\nEnd";
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(7), 0);
    let mut mutate = |text: &str| {
        let mut words: Vec<&str> = text
            .split_inclusive([' ', '\n'])
            .flat_map(|word| [word.trim(), &word[word.trim().len()..]])
            .collect();
        for _ in 0..random.usize(1..4) {
            let (place, other) = (random.usize(..words.len()), random.usize(..words.len()));
            let new = random.choice(WORDS.split('|').collect::<Vec<_>>()).unwrap();
            words[place] = if random.bool() { new } else { words[other] };
        }
        words.concat()
    };
    for _ in 0..20_000 {
        let Ok(puzzle) = mutate(&whole).parse::<Twisty>() else { continue };
        accepted += 1;
        let _ = puzzle.with_moves(&mutate("R S' T"));
        for scramble in puzzle.scrambles(&mutate(scrambles)).into_iter().flatten() {
            let solver = Solver::new(&scramble.puzzle);
            assert!(
                fewest::Search::new(&scramble.puzzle).max_cost(3).run(&solver).stopped().is_none()
            );
        }
    }
    assert!(accepted > 500, "{accepted}");
}
