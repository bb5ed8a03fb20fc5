//! Large texts and large states, when the system has little memory to give.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::io::ErrorKind;
use std::process::Command;

use fewest::puzzles::ParseErrorKind::{self, Malformed, OutOfMemory};
use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::{ParseError, pegs, read_text, tiles};
use fewest::{Bfs, Bidirectional, Budget, Puzzle, Search, StopReason};

const MIB: usize = 1 << 20;

/// Runs `work` while all the address space is taken but for that many MiB.
fn with_room<T>(mib: usize, work: impl FnOnce() -> T) -> T {
    let blocks = |bytes| std::iter::from_fn(move || bytemuck::try_zeroed_vec::<u8>(bytes).ok());
    let (mut ballast, mut crumbs) = (Vec::with_capacity(1024), Vec::with_capacity(1 << 16));
    ballast.extend(blocks(MIB));
    // Earlier work leaves smaller holes in the heap, which would be room too.
    crumbs.extend(blocks(4096));
    ballast.truncate(ballast.len() - mib);
    std::hint::black_box((&ballast, &crumbs));
    work()
}

/// How many numbers or boards a text holds.
type Count = fn(&str) -> Result<usize, ParseError>;

const JUMP: Count = |text| text.parse().map(|line: JumpLine| line.numbers().len());
const PEGS: Count = |text| text.parse().map(|_: pegs::Board| 1);
const TILES: Count = |text| text.parse().map(|_: tiles::Board| 1);
const BATCH: Count = |text| tiles::Board::parse_batch(text, None).map(|boards| boards.len());
const LAZY_BATCH: Count = |text| tiles::Board::batch(text, None).map(|b| b.map(|_| 1)).sum();

fn count(parse: Count, text: &str, mib: usize) -> Result<usize, ParseErrorKind> {
    with_room(mib, || parse(text)).map_err(|error| error.kind)
}

/// Whether this process has a limited address space. If not, it runs `test` in one that has.
fn is_limited(test: &str) -> bool {
    if std::env::var_os("IS_LIMITED").is_some() {
        return true;
    }
    let script = r#"ulimit -v 500000; exec "$0" "memory::$1" --exact --test-threads 1"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).arg(std::env::current_exe().unwrap()).arg(test);
    shell.envs([
        ("IS_LIMITED", ""),
        ("MALLOC_ARENA_MAX", "1"),
        ("MALLOC_MMAP_THRESHOLD_", "65536"),
    ]);
    let output = shell.output().unwrap();
    let (out, err) = (String::from_utf8_lossy(&output.stdout), output.stderr.escape_ascii());
    assert!(output.status.success() && out.contains(" 1 passed"), "{out}{err}");
    false
}

#[test]
fn a_list_takes_little_more_than_its_numbers() {
    if !is_limited("a_list_takes_little_more_than_its_numbers") {
        return;
    }
    // A vector that doubles would need 8 MiB.
    let numbers = 600_000;
    for (open, three, close) in [
        ("", "1 1 1 ", ""),
        ("", "1\n1\n1\n", ""),
        ("", "1 1\n1\n", ""),
        ("[[", "1,\n1,\n1,\n", "]]"),
    ] {
        let text = [open, &three.repeat(numbers / 3), close].concat();
        assert_eq!(count(JUMP, &text, 6), Ok(numbers), "{three:?}");
        assert_eq!(count(JUMP, &text, 1), Err(OutOfMemory), "{three:?}");
    }
    let line = JumpLine::new(vec![1; numbers]);
    assert!(with_room(2, || Search::new(&line).run(Bidirectional)).stopped().is_some());
}

#[test]
fn a_batch_takes_little_more_than_its_boards() {
    if !is_limited("a_batch_takes_little_more_than_its_boards") {
        return;
    }
    for text in ["1 2 3 0\n", "1 2\n3 0\n\n"].map(|board| board.repeat(70_000)) {
        assert_eq!(count(BATCH, &text, 6), Ok(70_000));
        assert_eq!(count(BATCH, &text, 2), Err(OutOfMemory));
        assert_eq!(count(LAZY_BATCH, &text, 1), Ok(70_000));
    }
}

#[test]
fn refusing_a_text_takes_little() {
    if !is_limited("refusing_a_text_takes_little") {
        return;
    }
    for piece in ["[", "P", "P ", "P\r\n", "[P]", "P P;", "x,", "Σ="] {
        let text = piece.repeat(2 * MIB / piece.len()) + "\n-";
        for parse in [JUMP, PEGS, TILES, BATCH] {
            let refused = count(parse, &text, 1).unwrap_err();
            assert!([Malformed, ParseErrorKind::UnknownSymbol].contains(&refused), "{piece:?}");
        }
    }
}

#[test]
fn decoding_takes_little_more_than_the_text() {
    if !is_limited("decoding_takes_little_more_than_the_text") {
        return;
    }
    // The file itself is never held, so each unit is two characters, in however many bytes.
    let cases: [(&[u8], &[u8], _, _); 3] =
        [(b"", b"1 ", 5, 6), (b"\xFF\xFE", b"1\0 \0", 2, 4), (b"", b"1\xE9", 2, 6)];
    for (mark, unit, bytes, needed) in cases {
        let file = [mark, &unit.repeat(bytes * MIB / 2)].concat();
        let read = |mib| with_room(mib, || read_text(&file[..], u64::MAX).map_err(|e| e.kind()));
        assert_eq!(read(needed).map(drop), Ok(()));
        assert_eq!(read(bytes - 1).map(drop), Err(ErrorKind::OutOfMemory));
    }
    let file = b"1\xE9".repeat(2 * MIB);
    assert!(with_room(6, || read_text(&file[..], u64::MAX)).is_err());
}

/// A state of each kind that owns memory, under one type so that the search is compiled once.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Owner {
    Rows(Vec<Vec<char>>),
    Text(String),
    Numbers(Vec<u64>),
    Cells(BTreeSet<(i32, i32)>),
    Stacks(Vec<BTreeSet<usize>>),
    Labels(Vec<Option<String>>),
    Bags(Vec<BTreeSet<String>>),
    Pieces(Vec<Option<u64>>),
    Links(Vec<Option<(usize, usize)>>),
    Piles(Vec<Option<Vec<u8>>>),
    Masks(Vec<Option<[u64; 4]>>),
    Marks(Vec<(u8, Option<String>)>),
    Boxes(BTreeSet<(isize, isize)>),
    Words(BTreeSet<String>),
    Scores(BTreeSet<isize>),
    Cards(BTreeSet<u8>),
    Places(BTreeSet<u16>),
    Squares(BTreeSet<(u8, u8)>),
}

/// A set that has grown in order, which leaves its nodes half empty.
fn inserted<T: Ord>(items: impl Iterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}

/// A board of 64 cells, with one `piece` at that `place`.
fn sparse<T: Clone>(place: usize, piece: T) -> Vec<Option<T>> {
    (0..64).map(|cell| (cell == place).then(|| piece.clone())).collect()
}

#[test]
fn a_search_of_states_that_own_memory_takes_under_twice_its_budget() {
    if !is_limited("a_search_of_states_that_own_memory_takes_under_twice_its_budget") {
        return;
    }
    let kinds: [fn(u32) -> Owner; 14] = [
        |_| Owner::Rows(vec![vec!['.'; 8]; 8]),
        |n| Owner::Text(format!("{n:0300}")),
        |n| Owner::Numbers(vec![n.into(); 100]),
        |n| Owner::Cells((0..12).map(|x| (x, n as i32)).collect()),
        |n| Owner::Stacks(vec![BTreeSet::from([n as usize, 0]); 8]),
        |n| Owner::Stacks(vec![BTreeSet::from([n as usize]); 30]),
        |n| Owner::Labels((0..64).map(|cell| (cell < 4).then(|| n.to_string())).collect()),
        |n| Owner::Bags(vec![BTreeSet::from([n.to_string()]); 4]),
        |_| Owner::Pieces(sparse(63, 7)),
        |_| Owner::Links(sparse(0, (2, 5))),
        |_| Owner::Piles(sparse(20, vec![1, 2, 3])),
        |_| Owner::Masks(sparse(40, [7; 4])),
        |n| Owner::Marks((0..).zip(sparse(50, n.to_string())).collect()),
        |_| Owner::Boxes((0..12).map(|x| (x / 2, x % 7)).collect()),
    ];
    let large: [fn(u32) -> Owner; 5] = [
        |_| Owner::Cards(inserted(0..200)),
        |_| Owner::Places(inserted(0..400)),
        |_| Owner::Squares(inserted((0..20).flat_map(|x| (0..20).map(move |y| (x, y))))),
        |_| Owner::Words(inserted((0..200).map(|word| format!("{word:03}")))),
        |_| Owner::Scores(inserted(0..200)),
    ];
    let kinds = kinds.map(|make| (make, 3000)).into_iter().chain(large.map(|make| (make, 500)));
    for (make, least_expanded) in kinds {
        let line = fewest::unweighted((0, make(0)), |&(n, _)| [(n + 1, make(n + 1))], |_| false);
        // A search that took more would abort the process.
        let report =
            with_room(16, || Search::new(&line).budget(Budget::new().memory(8 * MIB)).run(Bfs));
        assert_eq!(report.stopped().unwrap().reason, StopReason::Memory);
        assert!(
            report.stats().peak_memory > 7 * MIB && report.stats().expanded > least_expanded,
            "{:?}",
            report.stats()
        );
    }
    assert_eq!(JumpLine::new([1]).heap_bytes(&0), 0);
}
