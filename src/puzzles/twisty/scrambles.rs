//! Reads a file of scrambles: lines of moves, blocks, and ksolve's statements about them.

use std::sync::Arc;

use super::blocks::number;
use super::definition::Definition;
use super::lines::{Line, Lines, UNSUPPORTED, Words, exactly, is_gap, is_space, unsupported};
use super::notation::Notation;
use super::pieces::Position;
use super::positions;
use super::pruning::{Metric, Turns};
use super::puzzle::Twisty;
use crate::Cost;
use crate::puzzles::ParseError;
use crate::puzzles::text::{self, Flaw, Parsed, ensure_room};

/// The words that a heading must not be mistaken for, in any case.
const STATEMENTS: [&str; 7] =
    ["ScrambleAlg", "ScrambleState", "StartState", "Slack", "MaxDepth", "QTM", "HTM"];

/// How the usual headings begin.
const HEADINGS: [&str; 4] = ["scramble", "alg", "moves", "sequence"];

/// One entry of a file of [scrambles](Twisty::scrambles).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scramble {
    /// The name that a block has, and a line of moves does not.
    pub name: Option<String>,
    /// Where it begins, counted from 1.
    pub line: usize,
    /// The puzzle, starting from this scramble. After `QTM`, or with pieces ignored, it has another
    /// [identity](Twisty::identity), and needs a solver of its own.
    pub puzzle: Twisty,
    /// From the last `Slack`: all solutions are wanted, up to so many moves longer than the best.
    pub slack: Option<Cost>,
    /// From the last `MaxDepth`: no longer solution is wanted.
    pub max_cost: Option<Cost>,
}

impl Twisty {
    /// The puzzle that starts where `moves` lead from the solved position.
    #[inline]
    pub fn scrambled(&self, moves: &str) -> Result<Self, ParseError> {
        let start = play(&self.definition, self.definition.scramble_lines(moves));
        Ok(self.starting_at(start.map_err(|flaw| flaw.place_in(moves))?))
    }

    /// Reads a scramble from each line of moves, and from each `Scramble`, `ScrambleState` or
    /// `ScrambleAlg` block.
    #[inline]
    pub fn scrambles(&self, text: &str) -> Result<Vec<Scramble>, ParseError> {
        let mut all = Vec::new();
        let kept = Reader::new(self, text).try_for_each(|found| {
            found.and_then(|(scramble, at)| text::push(&mut all, scramble, at))
        });
        kept.map(|()| all).map_err(|flaw| flaw.place_in(text))
    }

    /// The [`scrambles`](Self::scrambles) one by one, in memory that does not grow with their
    /// number. It ends after an error.
    pub fn batch<'t>(
        &'t self,
        text: &'t str,
    ) -> impl Iterator<Item = Result<Scramble, ParseError>> + Clone + Send {
        text::placed(Reader::new(self, text).map(|found| found.map(|(scramble, _)| scramble)), text)
    }
}

/// Where the moves on `lines` lead from the solved position.
fn play<'t>(
    puzzle: &Definition,
    lines: impl IntoIterator<Item = Line<'t>>,
) -> Parsed<'t, Position> {
    let mut notation = Notation::new(puzzle);
    lines.into_iter().try_for_each(|line| notation.read_line(line.content))?;
    notation.finish()
}

/// Gives each scramble of a file, and where it begins.
#[derive(Clone)]
struct Reader<'t> {
    lines: Lines<'t>,
    /// What the statements so far have set.
    puzzle: Twisty,
    slack: Option<Cost>,
    max_cost: Option<Cost>,
    /// The turns of the other metric, once the file has changed it.
    other_turns: Option<Arc<Turns>>,
    /// The text from the last scramble on, and the line that it begins on.
    rest: &'t str,
    line: usize,
}

impl<'t> Iterator for Reader<'t> {
    type Item = Parsed<'t, (Scramble, &'t str)>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = self.lines.next()?;
            if let Some(entry) = self.statement(&line).transpose() {
                return Some(entry.map(|scramble| (scramble, line.first)));
            }
        }
    }
}

impl<'t> Reader<'t> {
    fn new(puzzle: &Twisty, text: &'t str) -> Self {
        let mut lines = puzzle.definition.scramble_lines(text);
        while has_heading(&puzzle.definition, lines.clone()) {
            lines.next();
        }
        let (slack, max_cost, other_turns) = (None, None, None);
        Self { lines, puzzle: puzzle.clone(), slack, max_cost, other_turns, rest: text, line: 1 }
    }

    /// Reads from `line` on, and gives a scramble if that is what it begins.
    #[inline]
    fn statement(&mut self, line: &Line<'t>) -> Parsed<'t, Option<Scramble>> {
        let (keyword, definition) = (line.first, self.puzzle.definition.clone());
        // A caller may keep every entry, and with it a position that is on the heap.
        ensure_room(8 * definition.solved.0.len(), keyword)?;
        let (puzzle, name) = match keyword {
            "Scramble" | "ScrambleState" | "StartState" => {
                let has_moves = |next: &Line| {
                    !definition.has_set(next.first) && definition.meaning(next.first).is_some()
                };
                if let Some(next) = self.lines.clone().next().filter(has_moves) {
                    let expected = format!(
                        "a set, as {keyword} NAME begins a position; ScrambleAlg NAME takes moves"
                    );
                    return Err(Flaw::quoting(next.first, expected));
                }
                (positions::read(&self.puzzle, keyword, &mut self.lines)?, name(line)?)
            }
            "ScrambleAlg" => {
                let (block, mut count) = (self.lines.clone(), 0);
                while self.lines.in_block(keyword)?.is_some() {
                    count += 1;
                }
                (self.puzzle.starting_at(play(&definition, block.take(count))?), name(line)?)
            }
            _ if definition.meaning(keyword).is_none() && self.follow(line)? => return Ok(None),
            _ => (self.puzzle.starting_at(play(&definition, [line.clone()])?), None),
        };
        let passed = text::before(keyword, self.rest);
        (self.line, self.rest) =
            (self.line + text::line_breaks(passed), &self.rest[passed.len()..]);
        let Self { line, slack, max_cost, .. } = *self;
        Ok(Some(Scramble { name, line, puzzle, slack, max_cost }))
    }

    /// Follows `line` if it is no scramble, but may set a term for those below. Says whether it did.
    fn follow(&mut self, line: &Line<'t>) -> Parsed<'t, bool> {
        let (keyword, rest) = (line.first, line.rest.clone());
        let moves = || {
            let [word] = exactly(keyword, rest.clone(), "a number of moves")?;
            Ok(Some(number(word, "a number of moves", 0..=u32::MAX as usize)? as Cost))
        };
        match keyword {
            "Slack" => self.slack = moves()?,
            "MaxDepth" => self.max_cost = moves()?,
            "QTM" | "HTM" => {
                let [] = exactly(keyword, rest, "")?;
                self.count_in(
                    if keyword == "QTM" { Metric::Quarter } else { Metric::Half },
                    keyword,
                )?
            }
            _ if UNSUPPORTED.contains(&keyword) => return Err(unsupported(keyword)),
            _ if text::is_markup(line.content) => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn count_in(&mut self, metric: Metric, at: &'t str) -> Parsed<'t, ()> {
        let Twisty { definition, turns, .. } = &mut self.puzzle;
        if turns.metric != metric {
            let other = self.other_turns.take();
            let other = other.or_else(|| Some(turns.counted_in(metric, definition)?.into()));
            let flaw = || Flaw::new(at, "QTM", "HTM, since a chosen move has no quarter turn");
            self.other_turns = Some(std::mem::replace(turns, other.ok_or_else(flaw)?));
        }
        Ok(())
    }
}

/// The rest of a block's first line. In `OLL #21` or `F#m`, that sign begins no comment.
fn name<'t>(line: &Line<'t>) -> Parsed<'t, Option<String>> {
    let rest = &line.whole[text::before(line.first, line.whole).len() + line.first.len()..];
    let is_numbering = |word: &str| word[1..].starts_with(|next: char| next.is_ascii_digit());
    let is_comment =
        |word: &&str| word.starts_with("//") || word.starts_with('#') && !is_numbering(word);
    let comment = rest.split_whitespace().find(is_comment);
    let end = comment.map_or(rest.len(), |comment| text::before(comment, rest).len());
    ensure_room(3 * end, line.first)?;
    let words = rest[..end].trim_matches(is_gap).split_whitespace();
    Ok(words.map(String::from).reduce(|name, word| name + " " + &word))
}

/// Whether the first of `lines` is a title, or the heading of a column. It must be plain words, so
/// that a mistyped scramble or statement is never skipped.
fn has_heading(puzzle: &Definition, mut lines: Lines) -> bool {
    let Some(line) = lines.next() else { return false };
    if text::is_markup(line.content) {
        return puzzle.meaning(line.first).is_none();
    } else if line.first == "Scramble" {
        let opens_a_block = |next: Line| next.first == "End" || puzzle.has_set(next.first);
        let has_name = line.rest.0.starts_with(is_space) && line.rest.count() > 0;
        return !has_name && !lines.next().is_some_and(opens_a_block);
    }
    let is_plain = |word: &str| {
        let mut statements = STATEMENTS.iter().chain(&UNSUPPORTED);
        word.contains(char::is_alphabetic)
            && !statements.any(|keyword| keyword.eq_ignore_ascii_case(word))
            && play(puzzle, puzzle.scramble_lines(word)).is_err()
    };
    // Where moves are named by words, any other word may be one of them, mistyped.
    let is_prose = |word: &str| {
        word.chars().filter(|symbol| symbol.is_lowercase()).count() >= 3
            && word.trim_end_matches(':').chars().all(char::is_alphabetic)
    };
    let has_wordy_moves = puzzle.powers.iter().any(|power| is_prose(&power.name));
    let is_title = |word: &str| {
        let is_usual = HEADINGS.iter().any(|usual| word.to_lowercase().starts_with(usual));
        is_usual || line.first.starts_with(char::is_uppercase) && is_prose(word) && !has_wordy_moves
    };
    let mut words = Words(line.content);
    words.clone().any(is_title) && words.all(is_plain) && play(puzzle, [line.clone()]).is_err()
}
