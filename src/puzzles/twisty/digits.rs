//! Numbers the positions of a twisty puzzle, with no gaps if its pieces all differ.
//!
//! The number has a *digit* for each kind of piece, which says where those pieces are. It is a chain
//! of stabilisers: the first digit tells which of a few fixed *ways* takes the first kind from its
//! start to its places. Undoing that way leaves a position that has the first kind at its start,
//! and the other digits number that position in turn.
//!
//! A turn changes the first digit, and what is left of it is a *carry*, which changes the second,
//! and so on. There are only about as many carries as the square root of the positions, so a table
//! can hold what each does to each value of a digit.
//!
//! Here a [`Transform`] is read backwards, as where each piece goes and not where it comes from. So
//! `a.then(&b)` does `b` first. A *placement* is such a list for the pieces of one kind alone.

use std::mem::take;

use fxhash::FxHashMap;

use super::definition::Definition;
use super::group::PermutationGroup;
use super::orbits::Orbit;
use super::pieces::{Position, Source, Transform, all_differ};
use super::puzzle::Twisty;
use crate::storage::metered;
use crate::{Monitor, Puzzle, StopReason};

/// A table's entries times the pieces. One for more would take over a second or two to make.
const MOST_WORK: usize = 1 << 27;
/// The census of a larger group would not fit in memory.
const MOST_POSITIONS: f64 = 1e11;

pub(super) struct Digits {
    /// The most significant first.
    pub digits: Vec<Digit>,
    pub count: usize,
    /// The number of the solved position, if it has one.
    pub goal: Option<usize>,
}

pub(super) struct Digit {
    pub base: usize,
    /// A row for each carry that comes in, or for each turn, with an entry for each value.
    pub table: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub value: u32,
    /// A row of the next digit's table.
    pub carry: u32,
}

/// Calls `visit` with each entry of one `row`, in the table that `digits` would have if they were one.
/// Each value comes after the `higher` digits.
pub(super) fn visit_row(digits: &[Digit], row: u32, higher: u32, visit: &mut dyn FnMut(Entry)) {
    let [Digit { base, table }, lower @ ..] = digits else {
        return visit(Entry { value: higher, carry: row });
    };
    for entry in &table[row as usize * base..][..*base] {
        visit_row(lower, entry.carry, higher * *base as u32 + entry.value, visit);
    }
}

impl Digits {
    /// `None` if some positions are illegal, or the tables would be too large.
    #[inline]
    pub fn of(puzzle: &Twisty, monitor: &mut Monitor) -> Option<Self> {
        let definition = &*puzzle.definition;
        let group = definition.bans.is_empty().then(|| PermutationGroup::of(puzzle))?;
        let alike: f64 = group.orbits.iter().map(|orbit| arrangements(orbit, definition)).product();
        if alike * group.order() > MOST_POSITIONS {
            return None;
        }
        let loose = group.orbits.iter().filter(|orbit| is_loose(orbit, definition)).map(|orbit| {
            let mut places = Vec::from_iter(orbit.places());
            places.sort_unstable();
            places
        });
        let turns = puzzle.turns.all.iter();
        let carries = turns.map(|&turn| definition.power(turn).transform.inverse()).collect();
        let heeded = vec![Heed::All; definition.solved.0.len()];
        let mut chain = Chain { definition, carries, heeded, loose: loose.collect() };
        let mut all = Self { digits: Vec::new(), count: 1, goal: Some(0) };
        // It takes the kinds that have their digits from the goal back to the start.
        let mut undo_goal = Transform::identity(&definition.sets);
        let kinds = Kind::all(definition);
        for (nth, &kind) in kinds.iter().enumerate() {
            let start = kind.placement(definition, &puzzle.start());
            let values = chain.values(kind, &start, monitor).ok()?;
            let goal = kind.moved(&kind.placement(definition, &definition.solved), &undo_goal);
            let (base, value) = (values.ways.len(), values.of_placement.get(&goal).copied());
            all.count = all.count.checked_mul(base)?;
            all.goal = all.goal.zip(value).map(|(high, low)| high * base + low as usize);
            undo_goal = values.ways[value.unwrap_or(0) as usize].1.then(&undo_goal);
            chain.settle(kind, &start, &kinds[nth + 1..]);
            if base > 1 {
                all.digits.push(chain.digit(&values, monitor).ok()?);
            }
        }
        Some(all)
    }
}

/// The pieces of one number in one set.
#[derive(Clone, Copy)]
struct Kind {
    set: usize,
    number: u32,
    is_oriented: bool,
    count: usize,
}

impl Kind {
    /// Those that can be told apart best come first, since theirs are the smallest digits.
    fn all(definition: &Definition) -> Vec<Self> {
        let mut kinds = Vec::new();
        for (index, set) in definition.sets.iter().enumerate() {
            let pieces = set.pieces_in(&definition.solved);
            kinds.extend(set.kinds.iter().map(|&number| Self {
                set: index,
                number,
                is_oriented: set.orientations > 1 && !set.is_unoriented(number),
                count: pieces.iter().filter(|piece| piece.number == number).count(),
            }));
        }
        kinds.sort_by_key(|kind| (kind.count, kind.set, !kind.is_oriented));
        kinds
    }

    /// Where its pieces are in `position`, and how far each must be twisted to have orientation 0.
    fn placement(self, definition: &Definition, position: &Position) -> Transform {
        let (set, orientations) =
            (&definition.sets[self.set], definition.sets[self.set].orientations);
        let pieces = set.places.clone().zip(set.pieces_in(position));
        let own = pieces.filter(|(_, piece)| piece.number == self.number).map(|(place, piece)| {
            let twist = (orientations - piece.orientation.unwrap_or(0)) % orientations;
            Source { from: place as u16, twist, orientations }
        });
        Transform(own.collect())
    }

    fn moved(self, placement: &Transform, by: &Transform) -> Transform {
        let mut moved = by.then(placement);
        moved.0.sort_unstable_by_key(|piece| piece.from);
        if !self.is_oriented {
            moved.0.iter_mut().for_each(|piece| piece.twist = 0);
        }
        moved
    }
}

/// The values of one digit.
struct Values {
    of_placement: FxHashMap<Transform, u32>,
    /// For each value, the way that leads to it, and that way undone.
    ways: Vec<(Transform, Transform)>,
    /// For each value, what each carry makes of it.
    images: Vec<u32>,
}

/// What later digits need to know of the piece that starts in some place.
#[derive(Clone, Copy, PartialEq)]
enum Heed {
    /// It has its digit.
    Nothing,
    /// No piece that is left in its set has an orientation.
    Place,
    All,
}

/// Makes the digits, one kind of piece after another.
struct Chain<'d> {
    definition: &'d Definition,
    /// What comes in to the next digit.
    carries: Vec<Transform>,
    /// For each place. What does not matter is left out of the carries, so that more of them are
    /// alike.
    heeded: Vec<Heed>,
    /// The places of each orbit that [is loose](is_loose), in order.
    loose: Vec<Vec<usize>>,
}

/// How many ways there are to arrange the pieces of `orbit`, or 1 if they all differ: the group then
/// knows better.
fn arrangements(orbit: &Orbit, definition: &Definition) -> f64 {
    let mut pieces = orbit.pieces(definition, &definition.solved);
    pieces.sort_unstable_by_key(|piece| piece.number);
    let twins = pieces.chunk_by(|a, b| a.number == b.number).flat_map(|kind| 1..=kind.len());
    let factors = (1..).zip(twins).map(|(nth, twin)| f64::from(nth) / twin as f64);
    if all_differ(&pieces) { 1.0 } else { factors.product() }
}

/// Whether `orbit` has identical pieces, and none with an orientation. Turns can nearly always bring
/// those into every arrangement, so it wastes few numbers to have one for each.
fn is_loose(orbit: &Orbit, definition: &Definition) -> bool {
    let pieces = orbit.pieces(definition, &definition.solved);
    let has_orientations = definition.sets[orbit.set].orientations > 1
        && pieces.iter().any(|piece| piece.orientation.is_some());
    !has_orientations && !all_differ(&pieces)
}

impl Chain<'_> {
    fn transform_bytes(&self) -> usize {
        128 + size_of::<Source>() * self.heeded.len()
    }

    fn values(
        &self,
        kind: Kind,
        start: &Transform,
        monitor: &mut Monitor,
    ) -> Result<Values, StopReason> {
        let stay = Transform::identity(&self.definition.sets);
        let (mut of_placement, mut images) = (FxHashMap::default(), Vec::new());
        let (mut ways, mut done) = (vec![(stay.clone(), stay)], 0);
        of_placement.insert(start.clone(), 0);
        while let Some((way, _)) = ways.get(done).cloned() {
            let placement = kind.moved(start, &way);
            for carry in &self.carries {
                monitor.poll_round(images.len())?;
                let moved = kind.moved(&placement, carry);
                let value = *of_placement.entry(moved).or_insert(ways.len() as u32);
                if value as usize == ways.len() {
                    monitor.reserve(3 * self.transform_bytes())?;
                    let way = self.tidied(carry.then(&way), start);
                    ways.push((way.clone(), way.inverse()));
                }
                if ways.len() * self.carries.len() > MOST_WORK / self.heeded.len() {
                    return Err(StopReason::Memory);
                }
                metered::push(&mut images, value, monitor)?;
            }
            done += 1;
        }
        Ok(Values { of_placement, ways, images })
    }

    /// `way`, with the later pieces of each loose orbit kept in their order. Only the kind that begins
    /// at `start` need go where it says. Carries would otherwise be about as many as positions.
    fn tidied(&self, mut way: Transform, start: &Transform) -> Transform {
        let is_later = |place: usize| {
            self.heeded[place] != Heed::Nothing
                && !start.0.iter().any(|piece| usize::from(piece.from) == place)
        };
        for orbit in &self.loose {
            let later = orbit.iter().copied().filter(|&place| is_later(place));
            let mut ends = Vec::from_iter(later.clone().map(|place| way.0[place].from));
            ends.sort_unstable();
            for (place, end) in later.zip(ends) {
                (way.0[place].from, way.0[place].twist) = (end, 0);
            }
        }
        way
    }

    /// Fills the table for `values`, and goes on to the carries that come out of it.
    fn digit(&mut self, values: &Values, monitor: &mut Monitor) -> Result<Digit, StopReason> {
        let (base, rows) = (values.ways.len(), self.carries.len());
        let mut table = metered::with_capacity(base * rows, monitor)?;
        let mut numbers = FxHashMap::default();
        for (row, carry) in take(&mut self.carries).iter().enumerate() {
            for (old, (way, _)) in values.ways.iter().enumerate() {
                monitor.poll_round(table.len())?;
                let value = values.images[old * rows + row];
                let rest = self.simplified(values.ways[value as usize].1.then(&carry.then(way)));
                let known = numbers.len();
                table.push(Entry { value, carry: *numbers.entry(rest).or_insert(known as u32) });
                monitor.reserve((numbers.len() - known) * self.transform_bytes())?;
            }
        }
        let mut carries = Vec::from_iter(numbers);
        carries.sort_unstable_by_key(|&(_, number)| number);
        self.carries = carries.into_iter().map(|(carry, _)| carry).collect();
        Ok(Digit { base, table })
    }

    fn simplified(&self, mut carry: Transform) -> Transform {
        for ((place, source), heeded) in (0..).zip(&mut carry.0).zip(&self.heeded) {
            match heeded {
                Heed::Nothing => (source.from, source.twist) = (place, 0),
                Heed::Place => source.twist = 0,
                Heed::All => {}
            }
        }
        carry
    }

    /// Notes that the pieces of `kind`, which begin at `start`, have their digit.
    fn settle(&mut self, kind: Kind, start: &Transform, later: &[Kind]) {
        start.0.iter().for_each(|piece| self.heeded[usize::from(piece.from)] = Heed::Nothing);
        if !later.iter().any(|other| other.set == kind.set && other.is_oriented) {
            let places = &mut self.heeded[self.definition.sets[kind.set].places.clone()];
            places.iter_mut().filter(|it| **it == Heed::All).for_each(|it| *it = Heed::Place);
        }
    }
}
