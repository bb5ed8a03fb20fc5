//! Reads a sequence of moves as people write one: `1. (R U)3 [F: [R, U]] RUR'U'`.
//!
//! A group is never written out. Its effect is worked out once, and then repeated or inverted.

use super::definition::{Definition, PRIMES};
use super::lines::{is_gap, is_space};
use super::pieces::{Position, Transform};
use crate::puzzles::text::{Flaw, Parsed};

/// Brackets within brackets.
const MAX_DEPTH: usize = 64;
/// The moves of a scramble, if its groups were written out.
const MAX_LENGTH: u64 = 100_000_000;
/// The bytes of a run of moves that has no space in it.
const MAX_UNSPACED: usize = 4096;
/// The bytes that a count and a prime can add to a move's name.
const MAX_SUFFIX: usize = 8;

/// What some moves do, and how many they are.
#[derive(Clone)]
struct Sequence {
    effect: Transform,
    length: u64,
}

impl Sequence {
    fn then(&self, next: &Self) -> Self {
        let length = self.length.saturating_add(next.length);
        Self { effect: self.effect.then(&next.effect), length }
    }

    fn inverse(&self) -> Self {
        Self { effect: self.effect.inverse(), length: self.length }
    }

    fn repeated(&self, times: u64) -> Self {
        if times == 0 {
            return Self { length: 0, ..self.then(&self.inverse()) };
        }
        let half = self.repeated(times / 2);
        if times % 2 == 1 { half.then(&half).then(self) } else { half.then(&half) }
    }
}

/// A bracket that is still open.
struct Group<'t> {
    opener: &'t str,
    /// The moves before it.
    before: Sequence,
    /// In square brackets: the comma or colon, and the moves before that.
    first_part: Option<(char, Sequence)>,
}

/// Reads one scramble, which may take several lines.
pub(super) struct Notation<'d, 't> {
    puzzle: &'d Definition,
    groups: Vec<Group<'t>>,
    /// The moves since the last bracket, comma or colon that is still open.
    current: Sequence,
    /// Where the last move is written.
    last: &'t str,
}

impl<'d, 't> Notation<'d, 't> {
    pub fn new(puzzle: &'d Definition) -> Self {
        Self { puzzle, groups: Vec::new(), current: nothing(puzzle), last: "" }
    }

    #[inline]
    pub fn read_line(&mut self, line: &'t str) -> Parsed<'t, ()> {
        let mut rest = self.unnumbered(line)?;
        loop {
            rest = rest.trim_start_matches(is_space);
            let Some(symbol) = rest.chars().next() else { return Ok(()) };
            let (mark, after) = rest.split_at(symbol.len_utf8());
            // A name may have brackets in it, so a whole word that is a move comes first.
            let word = self.name_sized_word(rest).filter(|word| self.is_move(word));
            rest = match (word, symbol) {
                (Some(word), _) => self.play(word).map(|()| &rest[word.len()..])?,
                (_, '(' | '[') => self.open(mark).map(|()| after)?,
                (_, ')' | ']') => self.close(mark, after)?,
                (_, ',' | ':') => self.part(mark, symbol).map(|()| after)?,
                _ => {
                    let run = leading_run(rest);
                    self.split(run)?.into_iter().try_for_each(|word| self.play(word))?;
                    &rest[run.len()..]
                }
            };
        }
    }

    /// Where the moves lead from the solved position.
    #[inline]
    pub fn finish(self) -> Parsed<'t, Position> {
        if let Some(Group { opener, .. }) = self.groups.last() {
            return Err(Flaw::new(
                opener,
                format!("a {opener} that is never closed"),
                "its partner",
            ));
        }
        let Definition { solved, sets, .. } = self.puzzle;
        self.puzzle.legal(solved.after(&self.current.effect.changes(sets)), self.last)
    }

    /// `line` without its number in a list.
    fn unnumbered(&self, line: &'t str) -> Parsed<'t, &'t str> {
        let line = line.trim_start_matches(is_space);
        let unnumbered = line.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let is_numbered = unnumbered.len() < line.len()
            && self.groups.is_empty()
            && !line.split(is_gap).next().is_some_and(|word| self.is_move(word));
        match unnumbered.strip_prefix(['.', ')', ':']).filter(|_| is_numbered) {
            // That would be a decimal, such as a time.
            Some(moves) if moves.starts_with(|symbol: char| symbol.is_ascii_digit()) => Ok(line),
            Some(moves) if moves.chars().all(is_gap) => Err(Flaw::quoting(line, "moves after it")),
            Some(moves) => Ok(moves),
            None => Ok(line),
        }
    }

    /// The first word of `text`, unless it is too long to be a move.
    fn name_sized_word(&self, text: &'t str) -> Option<&'t str> {
        let most = self.puzzle.longest_name + MAX_SUFFIX;
        let mut symbols = text.char_indices().chain([(text.len(), ' ')]).take(most + 1);
        symbols.find(|&(_, symbol)| is_gap(symbol)).map(|(end, _)| &text[..end])
    }

    fn is_move(&self, word: &str) -> bool {
        self.puzzle.meaning(word).is_some()
    }

    fn play(&mut self, word: &'t str) -> Parsed<'t, ()> {
        let (index, times) = self.puzzle.meant_by(word)?;
        if let Some(turn) = self.puzzle.moves[index].repeated(times) {
            self.current.effect = self.current.effect.then(&self.puzzle.power(turn).transform);
        }
        (self.current.length, self.last) = (self.current.length + 1, word);
        self.check_length(word)
    }

    fn check_length(&self, at: &'t str) -> Parsed<'t, ()> {
        if self.current.length <= MAX_LENGTH {
            return Ok(());
        }
        Err(Flaw::new(at, "a scramble that is too long", format!("at most {MAX_LENGTH} moves")))
    }

    /// The moves of a `run` that has no spaces, if their names allow only one reading.
    fn split(&self, run: &'t str) -> Parsed<'t, Vec<&'t str>> {
        if self.is_move(run) {
            return Ok(vec![run]);
        } else if run.len() > MAX_UNSPACED {
            return Err(Flaw::quoting(run, format!("a space at least every {MAX_UNSPACED} bytes")));
        }
        // For each place: in how many ways the rest can be read, and where its first move ends.
        let mut readings = vec![(0_u8, 0); run.len() + 1];
        readings[run.len()].0 = 1;
        for (start, _) in run.char_indices().rev() {
            for end in start + 1..=run.len().min(start + self.puzzle.longest_name + MAX_SUFFIX) {
                if readings[end].0 > 0 && self.is_move(&run[start..end]) {
                    readings[start] = (readings[start].0.saturating_add(readings[end].0), end);
                }
            }
        }
        let words = |start: &mut usize| {
            let begin = std::mem::replace(start, readings[*start].1);
            (begin < run.len()).then(|| &run[begin..*start])
        };
        match readings[0].0 {
            0 => Err(self.puzzle.unknown(run)),
            1 => Ok((0..).scan(0, |start, _| words(start)).collect()),
            _ => Err(ambiguous(run)),
        }
    }

    fn open(&mut self, opener: &'t str) -> Parsed<'t, ()> {
        if self.groups.len() == MAX_DEPTH {
            return Err(Flaw::quoting(opener, format!("brackets at most {MAX_DEPTH} deep")));
        }
        let before = std::mem::replace(&mut self.current, nothing(self.puzzle));
        self.groups.push(Group { opener, before, first_part: None });
        Ok(())
    }

    /// A comma or a colon ends the first part of square brackets. Elsewhere a comma is a space.
    fn part(&mut self, at: &'t str, mark: char) -> Parsed<'t, ()> {
        match self.groups.last_mut().filter(|group| group.opener == "[") {
            Some(Group { first_part: Some(_), .. }) => {
                return Err(Flaw::quoting(
                    at,
                    "only one , or : between [ and ], as in [F: [R, U]]",
                ));
            }
            Some(Group { first_part, .. }) => {
                let moves = std::mem::replace(&mut self.current, nothing(self.puzzle));
                *first_part = Some((mark, moves));
            }
            None if mark == ',' => {}
            None => return Err(self.puzzle.unknown(at)),
        }
        Ok(())
    }

    /// Ends a group, with any count and prime that come `after` it. Gives what follows those.
    fn close(&mut self, closer: &'t str, after: &'t str) -> Parsed<'t, &'t str> {
        let partner = if closer == ")" { "(" } else { "[" };
        let Some(group) = self.groups.pop_if(|group| group.opener == partner) else {
            return Err(Flaw::new(closer, format!("a {closer} with no partner"), "its opening"));
        };
        let moves = match group.first_part {
            Some((mark, first)) => {
                let conjugate = first.then(&self.current).then(&first.inverse());
                if mark == ':' { conjugate } else { conjugate.then(&self.current.inverse()) }
            }
            None if partner == "(" => self.current.clone(),
            None => {
                return Err(Flaw::quoting(closer, "a , or : before it, as in [R, U] or [R: U]"));
            }
        };
        let (times, is_primed, rest) = suffix(after);
        // In `(R U)x2` the `x2` may be a rotation, and in `(R U)32R` the `2R` a move.
        let mut in_suffix = after[..after.len() - rest.len()].char_indices().take(MAX_SUFFIX);
        if in_suffix.any(|(at, _)| self.split(leading_run(&after[at..])).is_ok()) {
            return Err(ambiguous(leading_run(after)));
        }
        let moves = if is_primed { moves.inverse() } else { moves };
        self.current = group.before.then(&moves.repeated(times));
        self.check_length(closer).map(|()| rest)
    }
}

fn nothing(puzzle: &Definition) -> Sequence {
    Sequence { effect: Transform::identity(&puzzle.sets), length: 0 }
}

fn ambiguous(run: &str) -> Flaw<'_> {
    Flaw::quoting(run, "spaces between its moves, since it can be read in more than one way")
}

/// The start of `text`, up to a space or a mark of the notation.
fn leading_run(text: &str) -> &str {
    &text[..text.find(|symbol| is_gap(symbol) || "()[]:".contains(symbol)).unwrap_or(text.len())]
}

/// The count and the prime that `text` begins with, as in `3'` or `*3`, and what follows them.
fn suffix(text: &str) -> (u64, bool, &str) {
    let counted = text.strip_prefix(['*', '×', 'x']).unwrap_or(text);
    let after_count = counted.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let (times, rest) = match &counted[..counted.len() - after_count.len()] {
        "" => (1, text),
        digits => (digits.parse().unwrap_or(u64::MAX), after_count),
    };
    rest.strip_prefix(PRIMES).map_or((times, false, rest), |rest| (times, true, rest))
}
