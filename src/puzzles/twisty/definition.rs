//! What a definition file says, and the names of its moves.

use std::collections::HashMap;
use std::ops::Range;

use super::pieces::{Change, Position, Set, Transform, Turn};
use crate::puzzles::text::{Flaw, Parsed, ensure_room};

/// How often a move may have to be repeated to restore the puzzle.
const MAX_ORDER: usize = 1024;
/// Of all moves together.
const MAX_POWERS: usize = 4096;
/// Powers times pieces, each of which takes up to ten bytes.
const MAX_SIZE: usize = 1 << 22;

#[derive(Debug, Default)]
pub(super) struct Definition {
    pub sets: Vec<Set>,
    pub solved: Position,
    /// In the file's order.
    pub moves: Vec<Move>,
    /// By [`Turn`].
    pub powers: Vec<Power>,
    pub bans: Vec<Ban>,
    /// Each name's move, and how often it repeats that.
    names: HashMap<String, (usize, usize)>,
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

#[derive(Debug)]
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
    pub fn meant_by<'t>(&self, word: &'t str) -> Parsed<'t, (usize, usize)> {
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
        self.named(word).or_else(counted).ok_or_else(|| self.unknown(word))
    }

    #[inline]
    pub fn unknown<'t>(&self, word: &'t str) -> Flaw<'t> {
        let firsts = self.moves.iter().filter_map(|mv| mv.repeated(1));
        let mut names: Vec<&str> = firsts.map(|turn| &*self.power(turn).name).take(13).collect();
        names.get_mut(12).into_iter().for_each(|last| *last = "…");
        Flaw::quoting(word, format!("a move of this puzzle ({})", names.join(" ")))
    }
}

/// Word processors and phones replace an apostrophe with one of these.
#[inline]
pub(super) fn with_plain_primes(word: &str) -> String {
    word.replace(['’', '′', '‘', 'ʼ', '´'], "'")
}
