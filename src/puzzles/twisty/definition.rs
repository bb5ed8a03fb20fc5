//! What a definition file says, and the names of its moves.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::{Lines, Syntax};
use super::pieces::{Change, Position, Set, Transform, Turn};
use crate::puzzles::text::{Flaw, Parsed, ensure_room};

/// How often a move may have to be repeated to restore the puzzle.
const MAX_ORDER: usize = 1024;
/// Of all moves together.
const MAX_POWERS: usize = 4096;
/// Powers times pieces, each of which takes up to ten bytes.
const MAX_SIZE: usize = 1 << 22;

#[derive(Clone, Debug, Default)]
pub(super) struct Definition {
    pub sets: Vec<Set>,
    /// Sets that have been left out, which a scramble may still name.
    pub omitted: Vec<Set>,
    pub solved: Position,
    /// In the file's order.
    pub moves: Vec<Move>,
    /// By [`Turn`].
    pub powers: Vec<Power>,
    pub bans: Vec<Ban>,
    /// Each name's move, and how often it repeats that.
    names: HashMap<String, (usize, usize)>,
    /// In bytes, as it may be typed.
    pub longest_name: usize,
    pub is_hash_in_names: bool,
    are_slashes_in_names: bool,
    are_quotes_in_names: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Move {
    /// The move made once, twice and so on, until once more would restore the puzzle.
    pub powers: Range<usize>,
    /// A rotation or an alias may scramble, but solves only if it is asked to.
    pub is_for_solving: bool,
}

impl Move {
    pub fn order(&self) -> usize {
        self.powers.len() + 1
    }

    /// `None` if that many repeats do nothing.
    pub fn repeated(&self, times: usize) -> Option<Turn> {
        (times % self.order()).checked_sub(1).map(|nth| Turn((self.powers.start + nth) as u16))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Power {
    pub name: String,
    pub transform: Transform,
    pub changes: Vec<Change>,
    pub inverse: Turn,
}

/// What `Illegal` keeps from one place.
#[derive(Clone, Debug)]
pub(super) struct Ban {
    pub place: usize,
    pub bytes: [bool; 256],
}

impl Definition {
    #[inline]
    pub fn power(&self, turn: Turn) -> &Power {
        &self.powers[usize::from(turn.0)]
    }

    #[inline]
    pub fn allows(&self, bytes: &[u8]) -> bool {
        !self.bans.iter().any(|ban| ban.bytes[usize::from(bytes[ban.place])])
    }

    /// `position`, which a scramble has given `at` some place in its text, if it is allowed.
    #[inline]
    pub fn legal<'t>(&self, position: Position, at: &'t str) -> Parsed<'t, Position> {
        let flaw = || Flaw::new(at, "a scramble that ends in an Illegal position", "a legal one");
        self.allows(&position.0).then_some(position).ok_or_else(flaw)
    }

    pub fn has_bans_in(&self, set: &Set) -> bool {
        self.bans.iter().any(|ban| set.places.contains(&ban.place))
    }

    pub fn has_set(&self, name: &str) -> bool {
        self.sets.iter().chain(&self.omitted).any(|set| set.name == name)
    }

    pub fn scramble_lines<'t>(&self, text: &'t str) -> Lines<'t> {
        let Self { is_hash_in_names, are_slashes_in_names, are_quotes_in_names, .. } = *self;
        let (has_slashes, has_quotes) = (!are_slashes_in_names, !are_quotes_in_names);
        Lines::of(text, Syntax { is_hash_in_names, has_slashes, has_quotes })
    }

    /// The same moves, on `sets` that have other kinds of piece.
    #[inline]
    pub fn with_goal<'t>(&self, sets: Vec<Set>, solved: Position, at: &'t str) -> Parsed<'t, Self> {
        ensure_room(
            2 * self.powers.len() * (16 * solved.0.len() + 2 * self.longest_name + 256),
            at,
        )?;
        let mut other = Self { sets, solved, ..self.clone() };
        for power in &mut other.powers {
            power.changes = power.transform.changes(&other.sets);
        }
        Ok(other)
    }

    /// The puzzle without the sets that `is_omitted`, and the places that it keeps. A move may then
    /// have fewer powers, or none.
    #[inline]
    pub fn without(&self, is_omitted: impl Fn(&Set) -> bool) -> Parsed<'_, (Self, Vec<usize>)> {
        let (omitted, mut sets): (Vec<_>, Vec<_>) = self.sets.iter().cloned().partition(is_omitted);
        let mut kept = Vec::new();
        for set in &mut sets {
            let first = kept.len();
            kept.extend(set.places.clone());
            set.places = first..kept.len();
        }
        let rank = |place| kept.partition_point(|&other| other < place);
        let mut other = Self {
            sets,
            omitted: [omitted, self.omitted.clone()].concat(),
            solved: self.solved.restricted(&kept),
            moves: self.moves.iter().map(|mv| Move { powers: 0..0, ..*mv }).collect(),
            powers: Vec::new(),
            bans: self.bans.iter().map(|ban| Ban { place: rank(ban.place), ..*ban }).collect(),
            names: HashMap::new(),
            ..*self
        };
        for (index, mv) in self.moves.iter().enumerate() {
            if let Some(Power { name, transform, .. }) = mv.repeated(1).map(|it| self.power(it)) {
                other.define(index, name, &transform.restricted(&kept))?;
            }
        }
        // A scramble may still name the powers that have gone.
        other.names.extend(self.names.clone());
        Ok((other, kept))
    }

    /// Works out the powers of the `index`th move, and names them.
    #[inline]
    pub fn define<'t>(&mut self, index: usize, name: &'t str, once: &Transform) -> Parsed<'t, ()> {
        let identity = Transform::identity(&self.sets);
        let repeats = std::iter::successors(Some(once.clone()), |last| Some(last.then(once)));
        let powers = repeats.take_while(|all| *all != identity).take(MAX_ORDER);
        let (first, order) = (self.powers.len(), powers.clone().count() + 1);
        let most = MAX_POWERS.min(MAX_SIZE / identity.0.len());
        if order > MAX_ORDER {
            return Err(Flaw::quoting(name, format!("a move whose order is at most {MAX_ORDER}")));
        } else if first + order - 1 > most {
            return Err(Flaw::quoting(name, format!("at most {most} powers of moves in all")));
        }
        // Each power has its places, and its name twice; as much again is left for reading on.
        ensure_room(2 * order * (16 * identity.0.len() + 2 * name.len() + 256), name)?;
        self.moves[index].powers = first..first + order - 1;
        let plain = with_plain_primes(name);
        self.names.entry(plain.clone()).or_insert((index, 1));
        self.longest_name = self.longest_name.max(plain.len() + 2 * plain.matches('\'').count());
        self.are_slashes_in_names |= name.contains("//");
        self.are_quotes_in_names |= name.starts_with(['"', '“']);
        for (times, transform) in (1..).zip(powers) {
            let (count, prime) = if 2 * times > order { (order - times, "'") } else { (times, "") };
            let count = if count > 1 { count.to_string() } else { String::new() };
            let own = format!("{plain}{count}{prime}");
            let inverse = Turn((first + order - times - 1) as u16);
            let (named, times) = *self.names.entry(own.clone()).or_insert((index, times));
            let changes = transform.changes(&self.sets);
            self.powers.push(Power { name: own.clone(), transform, changes, inverse });
            let meant = self.moves[named].repeated(times).map(|turn| &self.power(turn).transform);
            if meant != self.powers.last().map(|power| &power.transform) {
                let found = format!("two different moves that are both called {own}");
                return Err(Flaw::new(name, found, "another name for one"));
            }
        }
        Ok(())
    }

    /// The move with exactly this name, and how often the name repeats it.
    #[inline]
    pub fn named(&self, word: &str) -> Option<(usize, usize)> {
        self.names.get(&with_plain_primes(word)).copied()
    }

    /// As [`named`](Self::named), with any count: on a cube, `R3` and `R2'` too.
    #[inline]
    pub fn meaning(&self, word: &str) -> Option<(usize, usize)> {
        let counted = || {
            let word = with_plain_primes(word);
            let (unprimed, is_primed) =
                word.strip_suffix('\'').map_or((&*word, false), |w| (w, true));
            let stem = unprimed.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
            let (name, count) = match self.named(unprimed) {
                Some(_) => (unprimed, 1),
                None => (stem, unprimed[stem.len()..].parse::<u16>().ok()?.into()),
            };
            let (index, times) = self.named(name).filter(|_| !name.ends_with('\''))?;
            let order = self.moves[index].order();
            let times = times * count % order;
            Some((index, if is_primed { order - times } else { times }))
        };
        self.named(word).or_else(counted)
    }

    #[inline]
    pub fn meant_by<'t>(&self, word: &'t str) -> Parsed<'t, (usize, usize)> {
        self.meaning(word).ok_or_else(|| self.unknown(word))
    }

    #[inline]
    pub fn unknown<'t>(&self, word: &'t str) -> Flaw<'t> {
        let firsts = self.moves.iter().filter_map(|mv| mv.repeated(1));
        let mut names: Vec<&str> = firsts.map(|turn| &*self.power(turn).name).take(13).collect();
        names.get_mut(12).into_iter().for_each(|last| *last = "…");
        Flaw::quoting(word, format!("a move of this puzzle ({})", names.join(" ")))
    }
}

/// An apostrophe, and what word processors and phones replace it with.
pub(super) const PRIMES: [char; 6] = ['\'', '’', '′', '‘', 'ʼ', '´'];

#[inline]
pub(super) fn with_plain_primes(word: &str) -> String {
    word.replace(PRIMES, "'")
}
