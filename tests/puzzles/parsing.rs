//! Files as people write them.

use std::io::ErrorKind;

use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::{ParseError, ParseErrorKind, pegs, read_text, tiles};
use proptest::prelude::{Just, Strategy, any, prop, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::{Config, RngSeed};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// `text` as editors and systems save it, and as people dress it up.
fn savings(text: &str) -> Vec<String> {
    let windows = format!("{text}\n").replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    let files = [
        text.into(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        text.replace('\n', "\r").into_bytes(),
        format!("\n\n{}\n  \n", text.replace('\n', "  \n\n")).into_bytes(),
        format!("# made by a generator\n{text} // the end\n# last remark").into_bytes(),
        format!("sep=;\n{text}").into_bytes(),
        format!("\u{FEFF}\"SEP=,\"\r\nPuzzle 1\r\n{windows}").into_bytes(),
        format!("```\n{text}\n```").into_bytes(),
        format!("```c\n{text}\n```\n").into_bytes(),
        format!("Puzzle 1\n~~~ text\n{text}\n~~~\n").into_bytes(),
        format!("Puzzle 1\n{text}").into_bytes(),
        [b"R\xE4tsel des Tages\n", text.as_bytes()].concat(),
        [b"Gr\xF6\xDFe\n", text.as_bytes()].concat(),
        [b"\xDCbung 1\n", text.as_bytes()].concat(),
        [b"\xC7\xE0\xE4\xE0\xF7\xE0 1\n", text.as_bytes()].concat(),
        [b"# f\xFCr dich\n", text.as_bytes(), b" // \x93\xE9t\xE9\x94"].concat(),
    ];
    files.iter().map(|bytes: &Vec<u8>| read_text(&bytes[..], 1 << 20).unwrap()).collect()
}

fn assert_all_read_as<T: PartialEq + std::fmt::Debug>(
    expected: T,
    forms: &[&str],
    parse: impl Fn(&str) -> Result<T, ParseError>,
) {
    for text in forms.iter().flat_map(|form| savings(form)) {
        assert_eq!(parse(&text).as_ref(), Ok(&expected), "{text:?}");
    }
}

/// Each case is a text, the line and column at fault, and part of the message.
fn assert_all_refused<T: std::fmt::Debug>(
    cases: &[(&str, (usize, usize), &str)],
    parse: impl Fn(&str) -> Result<T, ParseError>,
) {
    for &(text, place, words) in cases {
        let ending_in = |ending| text.replace("\r\n", "\n").replace('\n', ending);
        for text in ["\n", "\r\n", "\r"].map(ending_in) {
            let error = parse(&text).expect_err(&text);
            assert_eq!((error.line, error.column), place, "{text:?}: {error}");
            assert!(error.to_string().contains(words), "{text:?}: {error}");
        }
    }
}

fn numbers(text: &str) -> Result<Vec<u64>, ParseError> {
    text.parse().map(|line: JumpLine| line.numbers().to_vec())
}

#[test]
fn jump_lines_in_every_form() {
    let forms = [
        "1 2 4 1 1 1 7",
        "[1, 2, 4, 1, 1, 1, 7]",
        "{1,2,4,\n 1,1,1,\n 7,}",
        "[\n  1,\n  2,\n  4,\n  1,\n  1,\n  1,\n  7\n]",
        "1;2;4;1;1;1;7;;",
        "1\t2\t4\t1\t1\t1\t7",
        "\"1\",\"2\",\"4\",\"1\",\"1\",\"1\",\"7\"",
        "'1 2 4 1 1 1 7'",
        "jump\n1\n2\n4\n1\n1\n1\n7",
        "Level\n\"\"\njump\n1\n2\n4\n1\n1\n1\n7",
        ",1.0\n,2.0\n,4.0\n,1.0\n,1.0\n,1.0\n,7.0",
        "7\n1 2 4 1 1 1 7",
        "#!/bin/solve\n#####\n#NOTES\n#NOTE: more\n#0 0 1\n#####\n1, 2, 4,1,1,1,7 #done",
        "1 2 4 # so far so good\n1 1 1\n7",
    ];
    assert_all_read_as(vec![1, 2, 4, 1, 1, 1, 7], &forms, numbers);
    assert_eq!(numbers("[]"), Ok(vec![]));
}

#[test]
fn doubtful_jump_lines_are_refused() {
    let cases = [
        ("", (1, 1), "the end of the input"),
        ("1 2 -4", (1, 5), "\"-4\""),
        ("1 18446744073709551616", (1, 3), "from 0 to 18446744073709551615"),
        ("1\r\n2.5\r\n", (2, 1), "\"2.5\""),
        ("1 1.000", (1, 3), "\"1.000\""),
        ("1,,2", (1, 3), "an empty cell"),
        ("jump\n1\n\"\"\n2", (3, 1), "an empty cell"),
        ("1,5;2;4", (1, 1), "no ','"),
        ("3,\"1,500\"", (1, 4), "no ','"),
        ("1 1,000 2", (1, 3), "no ','"),
        ("1'000", (1, 1), "\"1'000\""),
        ("3 1/2", (1, 3), "no '/'"),
        ("jumps\n1,000\n2\n3", (2, 1), "several numbers in a column"),
        ("1,1,#ERROR!,1", (1, 5), "\"#ERROR!\""),
        ("1;2;#WERT!", (1, 5), "\"#WERT!\""),
        ("1,###,2", (1, 3), "\"###\""),
        ("jumps\n1\n#NV\n1", (3, 1), "\"#NV\""),
        ("jumps,\r\n1,\r\n,\r\n2,", (3, 1), "a row of empty cells"),
        ("1,2,4\n5,1,1\n3,1,7", (1, 1), "a table of 3 columns"),
        ("1 2 4\n\n# the next\n5 1 1", (1, 1), "a table of 3 columns"),
        ("[7]\n1 2 4", (2, 1), "a second list"),
        ("Level one\n2\n1\n1", (2, 1), "the count of the others"),
        ("4\n3\n1,500\n2", (3, 1), "several numbers in a column"),
        ("[1, 2, 4", (1, 1), "a closing bracket"),
        ("[1, 2]\n[3, 4]", (2, 2), "a second list"),
        ("index,jump\n0,1\n1,2", (2, 1), "a table of 2 columns"),
        ("6\n1 2 4 1 1 1 7", (1, 1), "which is 7"),
        ("2\n1\n1", (1, 1), "the count of the others"),
        // None of these first lines is a title.
        ("l\n2\n4", (1, 1), "\"l\""),
        ("NaN\n2\n4", (1, 1), "\"NaN\""),
        ("#N/A\n2\n4", (1, 1), "\"#N\""),
        ("jump\nabout 1\n2\n4", (2, 1), "\"about\""),
        ("1-Jan\n2\n4", (1, 1), "\"1-Jan\""),
        ("Err:502\n2\n4", (1, 1), "\"Err:502\""),
        ("jumps\nseveral\n2\n4", (2, 1), "\"several\""),
        ("My jumps: 1 2\n4 1 1 1 7", (1, 1), "start it with //"),
        ("one 2 4\n1 1 1\n7", (1, 1), "\"one\""),
        ("1 2 four 1\n1 1 7", (1, 5), "\"four\""),
    ];
    assert_all_refused(&cases, numbers);
}

#[test]
fn tile_boards_in_every_form() {
    let mut forms = vec![
        "8 1 3 4 0 2 7 6 5",
        "8,1,3,4,,2,7,6,5,",
        "[[8, 1, 3], [4, 0, 2], [7, 6, 5]]",
        "{{8,1,3},\n {4,0,2},\n {7,6,5}};",
        "[8 1 3; 4 0 2; 7 6 5]",
        "[\"8 1 3\", \"4 _ 2\", \"7 6 5\"]",
        "8,1,3,\n4,,2,\n7,6,5",
        "A;B;C\n8;1;3\n4;;2\n7;6;5\n;;",
        "\t8\t1\t3\n\t4\t\t2\n\t7\t6\t5",
        "+---+---+---+\n| 8 | 1 | 3 |\n| 4 |   | 2 |\n| 7 | 6 | 5 |\n+---+---+---+",
        "┌─┬─┬─┐\n│8│1│3│\n│4│ │2│\n│7│6│5│\n└─┴─┴─┘",
        "|col1|col2|col3|\n|-|-|-|\n|8|1|3|\n|4|None|2|\n|7|6|5|",
        "8-puzzle, 3 x 3\n8 1 3\n4 0 2\n7 6 5",
        "3\n8 1 3\n4 0 2\n7 6 5",
        "3 3\n8 1 3 4 0 2 7 6 5",
        "3 x 3\n8 1 3\n4 0 2\n7 6 5",
        "8\n1\n3\n4\n0\n2\n7\n6\n5",
    ];
    let blanks = ["0", "00", "x", "X", "_", "-", ".", "b", "B", "9", "\"\"", "-1"];
    let spelled = blanks.map(|blank| format!("8,1,3\n4,{blank},2\n7,6,5"));
    forms.extend(spelled.iter().map(String::as_str));
    let expected = tiles::Board::new(3, 3, [8, 1, 3, 4, 0, 2, 7, 6, 5]).unwrap();
    assert_all_read_as(expected, &forms, str::parse);
}

#[test]
fn the_largest_tile_board_is_read() {
    let cells = Vec::from_iter((0..64_u8).rev());
    let words = Vec::from_iter(cells.iter().map(u8::to_string));
    let rows = Vec::from_iter(words.chunks(8).map(|row| row.join(" "))).join("\n");
    let forms = [format!("# solvable\n8\n{rows}"), rows, words.join(",")];
    let expected = tiles::Board::new(8, 8, cells).unwrap();
    assert_all_read_as(expected, &forms.each_ref().map(String::as_str), str::parse);
}

#[test]
fn a_size_line_is_told_from_a_row() {
    let tall = tiles::Board::new(2, 3, [2, 3, 1, 4, 5, 0]).unwrap();
    let pretty = "[\n[\n2,\n3\n],\n[\n1,\n4\n],\n[\n5,\n0\n]\n]";
    let forms = ["2 3\n1 4\n5 0", "2 3\n2 3\n1 4\n5 0", "3 2\n2,3\n1,4\n5,", "2 3/1 4/5 0", pretty];
    assert_all_read_as(tall.clone(), &forms, str::parse);
    assert_eq!(tiles::Board::parse("2 3 1 4 5 0", Some((2, 3))), Ok(tall));
}

#[test]
fn doubtful_tile_boards_are_refused() {
    let cases = [
        ("# nothing\n", (2, 1), "the end of the input"),
        ("8 1 3\n4 0 2\n7 6 6", (3, 5), "a second 6, expected each tile once: tile 5 is missing"),
        ("8 1 3\n4 0 2\n7 x 5", (3, 3), "a second blank"),
        ("8 1 3\n4 0 2\n7 6 500", (3, 5), "from 1 to 8"),
        ("8 1\n4 0 2\n7 6 5", (1, 1), "a row of 2 cells, expected 3"),
        ("8 1 3\n4 2\n7 6 5", (2, 1), "a row of 2 cells, expected 3"),
        ("1 2 3 4 5 0", (1, 1), "square"),
        ("813402765", (1, 1), "a space or a comma"),
        ("board = [\n[1, 2],\n[3, 0]]", (1, 1), "\"board\""),
        ("3 2\n1 2 3 4 5 0", (2, 1), "square"),
        ("3 -1\n8 1 3\n4 0 2\n7 6 5", (1, 1), "neither a size nor a row"),
        ("2.5\n8 1 3\n4 0 2\n7 6 5", (1, 1), "neither a size nor a row"),
        ("4\n8 1 3\n4 0 2\n7 6 5", (1, 1), "3x3"),
        ("\u{FEFF}[[1, 2], [3, 0]]]", (1, 17), "an opening bracket"),
        // Without its first line, each of these would be a sound board.
        ("6 7 B8\n1 2 3\n4 5 0", (1, 5), "\"B8\""),
        ("6 seven 8\n1 2 3\n4 5 0", (1, 3), "\"seven\""),
        ("six seven 8\n1 2 3\n4 5 0", (1, 1), "\"six\""),
        ("about 6 7 8\n1 2 3\n4 5 0", (1, 1), "\"about\""),
        ("#REF!,7,8\n1,2,3\n4,5,0", (1, 1), "\"#REF!\""),
        ("#ERROR!,7,8\n1,2,3\n4,5,0", (1, 1), "\"#ERROR!\""),
        ("NaN,NaN,NaN\n1,2,3\n4,5,0", (1, 1), "\"NaN\""),
        ("the top row: 6 7 8\n1 2 3\n4 5 0", (1, 1), "\"the\""),
        ("678\n1 2 3\n4 5 0", (1, 1), "a whole row"),
    ];
    assert_all_refused(&cases, str::parse::<tiles::Board>);
    let other_size = |text: &str| tiles::Board::parse(text, Some((2, 3)));
    assert_all_refused(&[("1 2 3\n4 5 0", (1, 1), "a 3x2 board, expected 2x3")], other_size);
}

#[test]
fn a_batch_has_a_board_on_each_line() {
    let boards = [[1, 2, 3, 0], [0, 1, 2, 3]].map(|cells| tiles::Board::new(2, 2, cells).unwrap());
    let forms = [
        "1 2 3 0\nx 1 2 3",
        "2x2\n1,2,3,\n,1,2,3",
        "2 x 2\n\n1,2,3,\n\n,1,2,3",
        "[\n[[1,2],[3,0]],\n[[0,1],[2,3]]\n]",
        "[\n[\n1,\n2,\n3,\n0\n],\n[\n0,\n1,\n2,\n3\n]\n]",
    ];
    let parse = |text: &str| tiles::Board::parse_batch(text, None);
    assert_all_read_as(boards.to_vec(), &forms, parse);
    let cases = [
        ("1 2 3 0\n1 2 3", (2, 1), "3 cells"),
        ("1 two x 3\n1 2 3 0", (1, 3), "\"two\""),
        ("[[\n]] 3 [[3\n]]", (3, 3), "the end of the input"),
        ("Level one, easy: 1 2 0 3\n1 2 3 0", (1, 1), "\"Level\""),
    ];
    assert_all_refused(&cases, parse);
}

#[test]
fn a_batch_may_have_boards_in_rows() {
    let boards = ["8 1 3\n4 0 2\n7 6 5", "0 1 2\n3 4 5\n6 7 8"].map(|text| text.parse().unwrap());
    let mut forms = vec![
        "8,1,3\n4,,2\n7,6,5\n,,\n,1,2\n3,4,5\n6,7,8",
        "8 1 3\n \n4 0 2\n7 6 5\n\n0 1 2\n# a remark\n3 4 5\n6 7 8",
        "3\n\n8 1 3\n4 0 2\n7 6 5\n\n0 1 2 3 4 5 6 7 8",
        "3 3\n8 1 3\n4 0 2\n7 6 5\n\n3 3\n0 1 2\n3 4 5\n6 7 8",
        "[[[8,1,3],\n[4,0,2],\n[7,6,5]],\n\n[[0,1,2],\n[3,4,5],\n[6,7,8]]]",
        "+---+\n|8|1|3|\n+---+\n|4| |2|\n+---+\n|7|6|5|\n+---+\n\n+---+\n|0|1|2|\n+---+\n|3|4|5|\n+---+\n|6|7|8|",
    ];
    let gaps = ["", " \n\n", "# the next", "---", "\nPuzzle 2", "\nPuzzle 200 (hard)\n"];
    let parted = gaps.map(|gap| format!("8 1 3\n4 0 2\n7 6 5\n{gap}\n0 1 2\n3 4 5\n6 7 8"));
    forms.extend(parted.iter().map(String::as_str));
    let parse = |text: &str| tiles::Board::parse_batch(text, None);
    assert_all_read_as(Vec::from(boards), &forms, parse);
    // A first row of one or two numbers looks like a size.
    for board in ["1 2\n3 0", "1,2,\n3,4,5", "1\n2\n3\n0", "2\n1 2\n3 0\n\n"] {
        let (text, board) = (format!("{board}\n\n{board}"), board.parse().unwrap());
        assert_eq!(parse(&text), Ok(vec![board; 2]), "{text:?}");
    }
    assert_eq!(parse("1 2 3 0\n1 2 3 0\n\n4 5\n1 2\n3 0").map(|boards| boards.len()), Ok(3));
    let cases = [
        ("1 2\n3 0\n\n1 2\n3 3", (5, 3), "a second 3"),
        ("1 2\n3 0\n\n1 2 3\n4 5\n6 7 8", (5, 1), "a row of 2 cells"),
        ("1 2 3\n4 5 0\n\n6 7 8", (4, 1), "a whole board"),
        ("1 2\n3? 0", (2, 1), "\"3?\""),
        ("1 2\n3 0\n1 2\n3 0", (3, 1), "a second 1"),
        ("2x2\n1 2\n3 0\n\n1 2 3\n4 5 0", (1, 1), "3x2"),
        ("1 2 3 0\n\nlost\n1 2 3 0", (3, 1), "\"lost\""),
        // Without its first line, each of these boards would be sound.
        ("some more 8\n1 2 3\n4 5 0\n\n1 2 3\n4 5 0", (1, 1), "\"some\""),
        ("1 2 3\n4 5 0\n\nsome more 8\n1 2 3\n4 5 0", (4, 1), "\"some\""),
    ];
    assert_all_refused(&cases, parse);
    let found = tiles::Board::batch("1 2 3 0\n1 2 3\n1 2 3 0", None);
    assert_eq!(Vec::from_iter(found.map(|found| found.is_ok())), [true, false]);
}

#[test]
fn a_long_batch_of_any_sizes_is_read_in_order() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut text, mut boards) = (String::new(), Vec::new());
    for _ in 0..100 {
        let (width, height) = (random.usize(2..=8), random.usize(2..=8));
        let is_on_lines = width == height && random.bool();
        for _ in 0..if is_on_lines { random.usize(1..300) } else { 1 } {
            let mut cells = Vec::from_iter(0..(width * height) as u8);
            random.shuffle(&mut cells);
            let board = tiles::Board::new(width, height, cells).unwrap();
            text += &(board.to_string().replace('\n', if is_on_lines { " " } else { "\n" }) + "\n");
            boards.push(board);
        }
        text.push('\n');
    }
    assert_eq!(tiles::Board::parse_batch(&text, None), Ok(boards));
}

#[test]
fn peg_boards_in_every_form() {
    let forms = [
        "....\n....\n.PPP",
        ". . . .\n. . . .\n. p p p",
        "{\"....\",\n \"....\",\n \".***\"}",
        "['....', '....', '.PPP']",
        "[[\".\",\".\",\".\",\".\"],\n [\".\",\".\",\".\",\".\"],\n [\".\",\"P\",\"P\",\"P\"]]",
        ".... .... .PPP",
        ".;.;.;.\n.;.;.;.\n.;P;P;P",
        ".\t.\t.\t.\n.\t.\t.\t.\n.\tP\tP\tP",
        "3 4\n    ....\n    ....  # the middle\n    .PPP",
    ];
    let expected = pegs::Board::from_rows(&["....", "....", ".PPP"]).unwrap();
    assert_all_read_as(expected, &forms, str::parse);
}

#[test]
fn cells_off_the_board_in_every_form() {
    let forms = [
        "##P##\nPP.PP\n#PPP#",
        "# # P # #\nP P . P P\n# P P P #",
        "  *\n**.**\n ***",
        "    p\np p . p p\n  p p p",
        ",,P,,\nP,P,.,P,P\n,P,P,P,",
        "[\"  P  \",\n \"PP.PP\",\n \" PPP \"]",
    ];
    let expected = pegs::Board::from_rows(&["##P##", "PP.PP", "#PPP#"]).unwrap();
    assert_all_read_as(expected, &forms, str::parse);
    for (symbols, text) in [
        ("xo", "  X\nxxoxx\n xxx"),
        ("o,x,.", "..o..\nooxoo\n.ooo."),
        ("120", "0 0 1 0 0\n1 1 2 1 1\n0 1 1 1 0"),
    ] {
        assert_all_read_as(expected, &[text], |text| {
            pegs::Board::parse(text, &symbols.parse().unwrap())
        });
    }
    let under_tildes = pegs::Board::parse("~~~\noxo", &"xo~".parse().unwrap());
    assert_eq!(under_tildes, "###\n.P.".parse(), "a row is not a code fence");
    assert_eq!("###\n.P.".parse(), Ok(pegs::Board::from_rows(&["###", ".P."]).unwrap()));
    assert!(
        ["x", "xx", "x o", "xo-+", "[]"].iter().all(|bad| bad.parse::<pegs::Symbols>().is_err())
    );
}

#[test]
fn doubtful_peg_boards_are_refused() {
    let cases = [
        ("...\n...", (1, 1), "no peg"),
        ("xxo\nooo", (1, 1), "other symbols must be named"),
        ("PP.\n.oP", (2, 2), "\"o\""),
        ("P..\n..\n...", (2, 1), "a row of 2 cells, expected 3"),
        ("P..\n ...\n...", (2, 2), "an indented row"),
        ("P . P\n P P\nP P P", (2, 2), "an indented row"),
        ("PPP\nP P\nPPP", (2, 1), "a row of 2 cells"),
        ("PP ..\n.. ..", (1, 4), "no gap"),
        (",,P\nP,P,P", (1, 3), "may be empty or off the board"),
        ("P,,P\n.,.,.", (1, 3), "an empty cell"),
        ("P,P,.\n,,\n.,.,.", (2, 1), "a row of empty cells"),
        ("P,P,.\n#VALUE!,.,.\n.,.,P", (2, 2), "\"V\""),
        (
            "PPPPPPPPP PPPPPPPPP PPPPPPPPP PPPPPPPPP PPPPPPPPP PPPPPPPPP PPPPPPPPP PPPPPPPP.",
            (1, 71),
            "a 65th hole",
        ),
        ("P........", (1, 1), "one row of 9 cells, which may be a square"),
        ("P\n.\n.\n.\n.\n\nP\n.\n.\n.", (7, 1), "what may be a second board"),
        ("3 -1\nP..\n...", (1, 1), "neither a size nor a row"),
        ("6 6\nP..\n...", (1, 1), "3x2"),
        // None of these first lines is a title or a comment.
        ("..q...\n...PPP", (1, 3), "\"q\""),
        ("..ab..\n...PPP", (1, 3), "\"a\""),
        ("#VALUE!,.,.\n.,.,P", (1, 2), "\"V\""),
        ("NaN,NaN,NaN\n.,.,P", (1, 1), "\"N\""),
        ("row one PP.\n.P.", (1, 1), "start it with //"),
        ("OOOXXX\n...PPP", (1, 1), "\"O\""),
        ("##PQP##\nPPP.PPP", (1, 4), "\"Q\""),
        ("# # X X X # #\nP P P . P P P", (1, 5), "\"X\""),
        ("...... the first row\n...PPP", (1, 8), "\"t\""),
    ];
    assert_all_refused(&cases, str::parse::<pegs::Board>);
}

#[test]
fn an_error_says_what_would_mend_it() {
    let tiles = |text, size| tiles::Board::parse(text, size).unwrap_err().kind;
    assert_eq!(tiles("1 2 3 4 5 0", None), ParseErrorKind::NeedsSize);
    assert_eq!(tiles("1 2 3 4 5 0", Some((4, 2))), ParseErrorKind::Malformed);
    assert_eq!(tiles("7 6 5", None), ParseErrorKind::Malformed);
    let pegs = |text: &str| text.parse::<pegs::Board>().unwrap_err().kind;
    assert_eq!(pegs("xxo"), ParseErrorKind::UnknownSymbol);
    assert_eq!(pegs("..."), ParseErrorKind::Malformed);
}

#[test]
fn a_lost_character_within_a_puzzle_is_blamed_on_the_encoding() {
    type Parse = fn(&str) -> Option<ParseError>;
    let jump: Parse = |text| text.parse::<JumpLine>().err();
    let tiles: Parse = |text| text.parse::<tiles::Board>().err();
    let pegs: Parse = |text| text.parse::<pegs::Board>().err();
    let twisty: Parse = |text| text.parse::<fewest::puzzles::twisty::Twisty>().err();
    let scramble: Parse = |text| crate::twisty::cube().scrambles(text).err();
    let unmarked = |text| utf16(text, u16::to_le_bytes);
    for (parse, bytes) in [
        (jump, b"1\xA02\xA04".to_vec()),
        (jump, b"1\xA0\xA0\xA02\n4 1".to_vec()),
        (jump, unmarked("Title\r\n1 2 4\r\n")),
        (tiles, b"1 \x96\n3 2".to_vec()),
        (tiles, b"2\xD72\n1 0\n3 2".to_vec()),
        (tiles, unmarked("1 0\n3 2\n")),
        (pegs, b"PP.\nP\xB7P".to_vec()),
        (pegs, b"\x95\x95\x95\n\x95\x95\x95".to_vec()),
        (pegs, b"\x85\nPP.\n.P.".to_vec()),
        (pegs, b"\xB7 \xB7 \xB7 \xB7\nP P P .".to_vec()),
        (pegs, b"\xB7\xB7\xB7\xB7\nPPP.".to_vec()),
        (pegs, b"\x95\x95.\nPP.".to_vec()),
        (jump, b"\x96\x96\n2\n1\n1".to_vec()),
        (tiles, b"\x96 \x96\n1 0\n3 2".to_vec()),
        (pegs, unmarked("PP.\n...\n")),
        (twisty, b"Set A 2 1\nSolved\nEnd\nMove \xC4\nA\n2 1\nEnd".to_vec()),
        (twisty, unmarked(crate::twisty::CUBE)),
        (scramble, b"R U\x92".to_vec()),
    ] {
        let error = parse(&read_text(&bytes[..], 1 << 20).unwrap());
        let message = error.map(|error| error.to_string()).unwrap_or_default();
        assert!(message.contains("unknown encoding"), "{}: {message}", bytes.escape_ascii());
    }
}

#[test]
fn an_endless_stream_is_refused() {
    let error = read_text(std::io::repeat(b'1'), 1000).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::FileTooLarge);
    assert_eq!(read_text(&[b'1'; 1000][..], 1000).unwrap().len(), 1000);
}

/// Text made of what the parsers look for, which gets much further in than random characters do.
fn near_misses() -> impl Strategy<Value = String> {
    let pieces = "0|1|2|3|4|9|25|99999999999999999999|x|P|.|*|#|# |//|o|Title|é|●|\u{FEFF}|\u{A0}| | | |\n|\n|\r|\t|,|,|;|/|[|]|{|\"|'|-|---";
    let piece = prop::sample::select(Vec::from_iter(pieces.split('|')));
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn tile_boards() -> impl Strategy<Value = tiles::Board> {
    let sizes = (2..=32_usize).prop_flat_map(|width| (Just(width), 2..=64 / width));
    sizes.prop_flat_map(|(width, height)| {
        let cells = Just(Vec::from_iter(0..(width * height) as u8)).prop_shuffle();
        cells.prop_map(move |cells| tiles::Board::new(width, height, cells).unwrap())
    })
}

fn peg_boards() -> impl Strategy<Value = pegs::Board> {
    let row = |width| prop::collection::vec(prop::sample::select(&['P', '.', '#'][..]), width);
    let rows = (1..=8_usize).prop_flat_map(move |width| {
        prop::collection::vec(row(width).prop_map(String::from_iter), 1..=8)
    });
    rows.prop_filter_map("no peg", |rows| pegs::Board::from_rows(&rows).ok())
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_input_makes_a_parser_panic(text in near_misses(), bytes in any::<Vec<u8>>(), size in any::<(u8, usize)>()) {
        for text in [text, read_text(&bytes[..], 1000).unwrap()] {
            let errors = [
                numbers(&text).err(),
                text.parse::<pegs::Board>().err(),
                pegs::Board::parse(&text, &"10é".parse().unwrap()).err(),
                text.parse::<tiles::Board>().err(),
                tiles::Board::parse(&text, Some((usize::from(size.0 % 3), size.1 % 3))).err(),
                tiles::Board::parse_batch(&text, Some((size.0.into(), size.1))).err(),
                tiles::Board::parse_batch(&text, None).err(),
            ];
            let text = text.replace("\r\n", "\n");
            for error in errors.into_iter().flatten() {
                let line = text.split(['\n', '\r']).nth(error.line - 1);
                prop_assert!(line.is_some_and(|line| error.column <= line.chars().count() + 1));
            }
        }
    }

    #[test]
    fn printing_then_parsing_is_the_identity(
        line in prop::collection::vec(any::<u64>().prop_map(|bits| bits >> (bits % 64)), 0..9),
        tiles in tile_boards(),
        pegs in peg_boards(),
    ) {
        prop_assert_eq!(numbers(&JumpLine::new(&line).to_string()), Ok(line));
        prop_assert_eq!(tiles.to_string().parse(), Ok(tiles));
        prop_assert_eq!(pegs.to_string().parse(), Ok(pegs));
    }
}
