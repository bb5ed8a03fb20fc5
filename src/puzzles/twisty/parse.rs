//! Reads a definition in the ksolve format. `docs/formats.md` describes it.

use super::blocks::{Rows, block, number, set_named};
use super::definition::{Ban, Definition, Move, with_plain_primes};
use super::lines::{Line, Lines, Syntax, UNSUPPORTED, Words, exactly, unclosed, unsupported};
use super::pieces::{Piece, Set, Transform};
use crate::puzzles::text::{Flaw, Parsed, UNDECODED};

/// The longest definition, in bytes.
pub const MAX_BYTES: u64 = 16 << 20;
/// In all sets together.
const MAX_PIECES: usize = 8192;
/// As the file names them, without their powers.
const MAX_MOVES: usize = 512;
/// The moves in one `MoveSequence`.
const MAX_SEQUENCE: usize = 256;

#[inline]
pub(super) fn definition(text: &str) -> Parsed<'_, Definition> {
    if text.len() as u64 > MAX_BYTES {
        let (found, limit) = (format!("{} bytes", text.len()), format!("at most {MAX_BYTES}"));
        return Err(Flaw::new(&text[..0], found, limit));
    }
    let is_hash_in_names = text.split(['\n', '\r']).any(declares_a_hash);
    let lines = Lines::of(text, Syntax { is_hash_in_names, ..Syntax::default() });
    let mut puzzle = Definition::default();
    puzzle.is_hash_in_names = is_hash_in_names;
    let mut reader = Reader { lines: lines.clone(), puzzle, names: vec![], sequences: vec![] };
    while let Some(line) = reader.lines.next() {
        reader.statement(line).map_err(|flaw| {
            // To mend an earlier flaw would be in vain.
            let is_hopeless =
                |word: &&str| UNSUPPORTED.contains(word) && !reader.puzzle.has_set(word);
            lines.clone().map(|line| line.first).find(is_hopeless).map_or(flaw, unsupported)
        })?;
    }
    reader.define_sequences()?;
    match &reader.puzzle {
        puzzle if puzzle.sets.is_empty() => Err(Flaw::at_end_of(text, "a Set")),
        puzzle if puzzle.solved.0.is_empty() => Err(Flaw::at_end_of(text, "Solved")),
        puzzle if !puzzle.moves.iter().any(|mv| mv.is_for_solving) => {
            Err(Flaw::at_end_of(text, "a Move that is not named as a rotation (x, y, z, Uv)"))
        }
        _ => Ok(reader.puzzle),
    }
}

struct Reader<'t> {
    lines: Lines<'t>,
    puzzle: Definition,
    /// Of each move.
    names: Vec<&'t str>,
    /// The moves that are made of others, which may come later in the file.
    sequences: Vec<(usize, Vec<&'t str>)>,
}

impl<'t> Reader<'t> {
    #[inline]
    fn statement(&mut self, Line { first: keyword, rest, .. }: Line<'t>) -> Parsed<'t, ()> {
        let (has_sets, has_solved) =
            (!self.puzzle.sets.is_empty(), !self.puzzle.solved.0.is_empty());
        match keyword {
            "Name" => Ok(()),
            "Set" if !has_solved => {
                self.set(exactly(keyword, rest, "a name, pieces and orientations")?)
            }
            "Solved" | "StartState" if has_sets && !has_solved => {
                let [] = exactly(keyword, rest, "")?;
                self.solved(keyword)
            }
            "Ignore" if has_sets => {
                let [] = exactly(keyword, rest, "")?;
                for rows in block(keyword, &mut self.lines, &self.puzzle.sets)? {
                    self.puzzle.sets[rows.set].ignorable = rows.ignorable()?;
                }
                Ok(())
            }
            // Powers, and which moves commute, are worked out anyway.
            "Multiplicators" | "ParallelMoves" => self.skip_block(keyword),
            _ if !has_sets => Err(Flaw::quoting(keyword, "Name or Set")),
            _ if !has_solved => Err(Flaw::quoting(keyword, "Set, Solved or StartState")),
            "Move" | "MoveTransformation" => {
                let [name] = exactly(keyword, rest, "a name")?;
                let index = self.declare(name, true)?;
                let transform = self.transform(keyword)?;
                self.puzzle.define(index, name, &transform)
            }
            "MoveSequence" | "MoveAlias" => {
                let [name, _] = exactly(keyword, rest.clone().take(2), "a name and its moves")?;
                if let Some(extra) = rest.clone().nth(MAX_SEQUENCE + 1) {
                    return Err(Flaw::quoting(
                        extra,
                        format!("at most {MAX_SEQUENCE} moves in a row"),
                    ));
                }
                let index = self.declare(name, keyword == "MoveSequence")?;
                self.sequences.push((index, rest.skip(1).collect()));
                Ok(())
            }
            "Illegal" => {
                let wanted = "a set, a place and pieces";
                let [set, place, _] = exactly(keyword, rest.clone().take(3), wanted)?;
                self.illegal(set, place, rest.skip(2))
            }
            _ => Err(Flaw::quoting(
                keyword,
                "Move, MoveTransformation, MoveSequence, MoveAlias, Illegal or Ignore",
            )),
        }
    }

    fn skip_block(&mut self, opener: &'t str) -> Parsed<'t, ()> {
        while let Some(Line { first, .. }) = self.lines.in_block(opener)? {
            if first == "Ignore" || UNSUPPORTED.contains(&first) {
                return Err(unclosed(opener, first));
            }
        }
        Ok(())
    }

    #[inline]
    fn set(&mut self, [name, pieces, orientations]: [&'t str; 3]) -> Parsed<'t, ()> {
        refuse_undecoded(name)?;
        let sets = &mut self.puzzle.sets;
        if sets.iter().any(|set| set.name == name) {
            return Err(Flaw::quoting(name, "a name that no other set has"));
        }
        let first = sets.last().map_or(0, |set| set.places.end);
        let places = first..first + number(pieces, "a count of pieces", 1..=MAX_PIECES)?;
        if places.end > MAX_PIECES {
            return Err(Flaw::quoting(pieces, format!("at most {MAX_PIECES} pieces in all")));
        }
        let orientations = number(orientations, "a count of orientations", 1..=255)? as u8;
        let (kinds, oriented, ignorable) = Default::default();
        sets.push(Set { name: name.into(), places, orientations, kinds, oriented, ignorable });
        Ok(())
    }

    #[inline]
    fn solved(&mut self, opener: &'t str) -> Parsed<'t, ()> {
        let block = block(opener, &mut self.lines, &self.puzzle.sets)?;
        for (index, set) in self.puzzle.sets.iter_mut().enumerate() {
            let in_order =
                (1..=set.places.len() as u32).map(|number| Piece { number, orientation: Some(0) });
            let (at, pieces) = match block.iter().find(|rows| rows.set == index) {
                Some(rows) => (rows.heading, rows.position(set)?),
                None => (opener, in_order.collect()),
            };
            set.learn_kinds(&pieces, at)?;
            self.puzzle.solved.0.extend(pieces.iter().filter_map(|&piece| set.encode(piece)));
        }
        Ok(())
    }

    #[inline]
    fn declare(&mut self, name: &'t str, may_solve: bool) -> Parsed<'t, usize> {
        refuse_undecoded(name)?;
        let plain = with_plain_primes(name);
        if self.names.len() == MAX_MOVES {
            return Err(Flaw::quoting(name, format!("at most {MAX_MOVES} moves")));
        } else if self.names.iter().any(|other| with_plain_primes(other) == plain) {
            return Err(Flaw::quoting(name, "a name that no other move has"));
        }
        self.names.push(name);
        self.puzzle
            .moves
            .push(Move { powers: 0..0, is_for_solving: may_solve && !is_rotation(&plain) });
        Ok(self.names.len() - 1)
    }

    #[inline]
    fn transform(&mut self, opener: &'t str) -> Parsed<'t, Transform> {
        let sets = &self.puzzle.sets;
        let mut transform = Transform::identity(sets);
        for rows in block(opener, &mut self.lines, sets)? {
            let set = &sets[rows.set];
            for (to, from) in permutation(&rows)?.into_iter().enumerate() {
                let source = &mut transform.0[set.places.start + to];
                source.from = (set.places.start + from) as u16;
                source.twist = rows.orientation(if opener == "Move" { from } else { to }, set)?;
            }
        }
        Ok(transform)
    }

    fn illegal(
        &mut self,
        set: &'t str,
        place: &'t str,
        pieces: impl Iterator<Item = &'t str>,
    ) -> Parsed<'t, ()> {
        let Definition { sets, solved, bans, .. } = &mut self.puzzle;
        let set = &sets[set_named(set, sets)?];
        let place = set.places.start + number(place, "a place", 1..=set.places.len())? - 1;
        let index = bans.iter().position(|ban| ban.place == place).unwrap_or_else(|| {
            bans.push(Ban { place, bytes: [false; 256] });
            bans.len() - 1
        });
        for word in pieces {
            let number = number(word, "a piece", 1..=u16::MAX.into())? as u32;
            for orientation in (0..set.orientations).map(Some) {
                let byte = set.encode(Piece { number, orientation });
                let byte =
                    byte.ok_or_else(|| Flaw::quoting(word, "a piece that the solved set has"))?;
                if byte == solved.0[place] {
                    return Err(Flaw::new(word, "a ban on the solved position", "a legal one"));
                }
                bans[index].bytes[usize::from(byte)] = true;
            }
        }
        Ok(())
    }

    #[inline]
    fn define_sequences(&mut self) -> Parsed<'t, ()> {
        let Self { puzzle, names, sequences, .. } = self;
        while !sequences.is_empty() {
            let unknown =
                |words: &[&'t str]| words.iter().copied().find(|word| puzzle.named(word).is_none());
            let Some(ready) = sequences.iter().position(|(_, words)| unknown(words).is_none())
            else {
                return Err(puzzle.unknown(unknown(&sequences[0].1).unwrap_or_default()));
            };
            let (index, words) = sequences.remove(ready);
            let meanings = words.iter().filter_map(|word| puzzle.named(word));
            let turns = meanings.filter_map(|(index, times)| puzzle.moves[index].repeated(times));
            let identity = Transform::identity(&puzzle.sets);
            let whole = turns.fold(identity, |all, turn| all.then(&puzzle.power(turn).transform));
            puzzle.define(index, names[index], &whole)?;
        }
        Ok(())
    }
}

/// Whether `line` gives a set or a move a name with a `#` in it. In `Move R#right face`, that sign
/// can only begin a comment.
fn declares_a_hash(line: &str) -> bool {
    let mut words = Words(line).take_while(|word| !word.starts_with('#'));
    match [words.next(), words.next().filter(|name| name.contains('#')), words.next()] {
        [Some("Move" | "MoveTransformation"), Some(_), more] => more.is_none(),
        [Some("Set" | "MoveSequence" | "MoveAlias"), Some(_), _] => true,
        _ => false,
    }
}

/// Two names that have each lost a character might no longer be told apart.
#[inline]
fn refuse_undecoded(name: &str) -> Parsed<'_, ()> {
    if name.contains(UNDECODED) { Err(Flaw::quoting(name, "a name")) } else { Ok(()) }
}

/// A move's first row, counted from 0.
#[inline]
fn permutation<'t>(rows: &Rows<'t>) -> Parsed<'t, Vec<usize>> {
    let mut is_taken = vec![false; rows.pieces.len()];
    let place = |word: &&'t str| {
        let from = number(word, "a place", rows.base..=rows.base + is_taken.len() - 1)? - rows.base;
        if std::mem::replace(&mut is_taken[from], true) {
            return Err(Flaw::new(word, format!("{word} twice in one row"), "a permutation"));
        }
        Ok(from)
    };
    rows.pieces.iter().map(place).collect()
}

/// Whether the name is one that the format keeps for turning the whole puzzle: `x`, `y'`, `UFRv`.
fn is_rotation(name: &str) -> bool {
    match name.as_bytes() {
        [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\''] => true,
        [axis @ .., b'v'] => {
            !axis.is_empty() && axis.iter().all(|&byte| matches!(byte, b'A'..=b'Z' | b'_'))
        }
        _ => false,
    }
}
