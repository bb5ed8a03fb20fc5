//! Tells most unsolvable positions at once, such as a cube with one twisted corner.
//!
//! Each [`Orbit`] has a test of its own. Those whose pieces all differ are also tested together, by
//! the Schreier-Sims algorithm in the form of Knuth (1991).

use std::sync::Arc;

use super::definition::Definition;
use super::orbits::Orbit;
use super::pieces::{Position, Source, Transform, all_differ};
use super::puzzle::Twisty;

/// The work grows with the fourth power of the places, so orbits beyond this many are left out.
const MOST_PLACES: usize = 64;

/// Every way that the turns can rearrange some places.
pub(super) struct PermutationGroup {
    definition: Arc<Definition>,
    pub orbits: Vec<Orbit>,
    /// In order.
    places: Vec<Place>,
    levels: Vec<Level>,
}

#[derive(Clone, Copy)]
struct Place {
    place: usize,
    orbit: usize,
    /// 1 if any piece of its orbit has no orientation, since twists are then left out.
    orientations: u8,
}

/// The rearrangements that leave all earlier places alone.
struct Level {
    generators: Vec<Transform>,
    /// One for each source that this level's place can have, with its inverse.
    ways: Vec<(Transform, Transform)>,
}

impl PermutationGroup {
    #[inline]
    pub fn of(puzzle: &Twisty) -> Self {
        let definition = puzzle.definition.clone();
        let turns = puzzle.turns.all.iter().map(|&turn| &puzzle.definition.power(turn).transform);
        let turns = Vec::from_iter(turns);
        let mut orbits = Orbit::all(&definition, &turns);
        // A large set must not crowd out the corners and edges.
        orbits.sort_by_key(|orbit| definition.sets[orbit.set].places.len());
        let places = distinct_places(&definition, &orbits);
        let mut group = Self { definition, orbits, places, levels: Vec::new() };
        let identity = group.restrict(&Transform::identity(&group.definition.sets));
        let level =
            |_| Level { generators: vec![], ways: vec![(identity.clone(), identity.clone())] };
        group.levels = group.places.iter().map(level).collect();
        for turn in turns {
            group.add(0, group.restrict(turn));
        }
        group
    }

    /// The turns reach at least so many positions.
    pub fn order(&self) -> f64 {
        self.levels.iter().map(|level| level.ways.len() as f64).product()
    }

    /// `false` if no turns lead between `position` and the solved one.
    #[inline]
    pub fn may_reach(&self, position: &Position) -> bool {
        let (definition, solved) = (&*self.definition, &self.definition.solved);
        let differs = |orbit: &Orbit| {
            orbit.invariant(definition, position) != orbit.invariant(definition, solved)
        };
        let source = |&Place { place, orbit, orientations }: &Place| {
            let set = &definition.sets[self.orbits[orbit].set];
            let piece = set.decode(position.0[place])?;
            let homes = self.places.iter().enumerate().filter(|(_, home)| home.orbit == orbit);
            let (home, at_home) = homes
                .filter_map(|(rank, home)| Some((rank, set.decode(solved.0[home.place])?)))
                .find(|(_, other)| other.number == piece.number)?;
            let [now, at_home] = [piece, at_home].map(|it| i16::from(it.orientation.unwrap_or(0)));
            let twist = (now - at_home).rem_euclid(orientations.into()) as u8;
            Some(Source { from: home as u16, twist, orientations })
        };
        if self.orbits.iter().any(differs) {
            return false;
        }
        let sources: Option<_> = self.places.iter().map(source).collect();
        sources.is_some_and(|sources| self.contains(0, Transform(sources)))
    }

    #[inline]
    fn restrict(&self, whole: &Transform) -> Transform {
        let mut part = whole.restricted(&Vec::from_iter(self.places.iter().map(|it| it.place)));
        for (source, &Place { orientations, .. }) in part.0.iter_mut().zip(&self.places) {
            (source.twist, source.orientations) = (source.twist % orientations, orientations);
        }
        part
    }

    /// What is left of `transform` once a known way has put the place of `level` right.
    #[inline]
    fn reduce(&self, level: usize, transform: &Transform) -> Option<Transform> {
        let (_, back) =
            self.levels[level].ways.iter().find(|(way, _)| way.0[level] == transform.0[level])?;
        Some(back.then(transform))
    }

    #[inline]
    fn contains(&self, first: usize, transform: Transform) -> bool {
        let reduce = |rest: Transform, level| {
            if rest.disturbs(level) { self.reduce(level, &rest) } else { Some(rest) }
        };
        (first..self.levels.len()).try_fold(transform, reduce).is_some()
    }

    #[inline]
    fn add(&mut self, level: usize, generator: Transform) {
        if self.contains(level, generator.clone()) {
            return;
        }
        let mut products: Vec<_> =
            self.levels[level].ways.iter().map(|(way, _)| generator.then(way)).collect();
        self.levels[level].generators.push(generator);
        while let Some(product) = products.pop() {
            if let Some(rest) = self.reduce(level, &product) {
                self.add(level + 1, rest);
            } else {
                let Level { generators, ways } = &mut self.levels[level];
                products.extend(generators.iter().map(|generator| generator.then(&product)));
                ways.push((product.clone(), product.inverse()));
            }
        }
    }
}

/// The places of those `orbits` whose pieces all differ, as far as they fit.
fn distinct_places(definition: &Definition, orbits: &[Orbit]) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, orbit) in orbits.iter().enumerate() {
        let pieces = orbit.pieces(definition, &definition.solved);
        let is_oriented = pieces.iter().all(|piece| piece.orientation.is_some());
        let orientations = if is_oriented { definition.sets[orbit.set].orientations } else { 1 };
        if all_differ(&pieces) && !orbit.is_still && places.len() + pieces.len() <= MOST_PLACES {
            places.extend(orbit.places().map(|place| Place { place, orbit: index, orientations }));
        }
    }
    places.sort_unstable_by_key(|it| it.place);
    places
}
