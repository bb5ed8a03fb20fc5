//! Tells most unsolvable positions at once, such as a cube with one twisted corner.
//!
//! It is the Schreier-Sims algorithm, in the form of Knuth (1991), on sets whose pieces all differ.

use std::sync::Arc;

use super::definition::Definition;
use super::pieces::{Position, Set, Source, Transform};
use super::puzzle::Twisty;

/// The work grows with the fourth power of the places, so sets beyond this many are left out.
const MOST_PLACES: usize = 64;

/// Every way that the turns can rearrange some places.
pub(super) struct PermutationGroup {
    definition: Arc<Definition>,
    /// Each with its set.
    places: Vec<(usize, usize)>,
    levels: Vec<Level>,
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
        let (definition, mut places) = (puzzle.definition.clone(), Vec::new());
        for (index, Set { places: own, oriented, .. }) in definition.sets.iter().enumerate() {
            if own.len() == usize::from(*oriented) && places.len() + own.len() <= MOST_PLACES {
                places.extend(own.clone().map(|place| (place, index)));
            }
        }
        let mut group = Self { definition, places, levels: Vec::new() };
        let identity = group.restrict(&Transform::identity(&group.definition.sets));
        let level =
            |_| Level { generators: vec![], ways: vec![(identity.clone(), identity.clone())] };
        group.levels = group.places.iter().map(level).collect();
        for &turn in &puzzle.turns.all {
            group.add(0, group.restrict(&puzzle.definition.power(turn).transform));
        }
        group
    }

    /// `false` if no turns lead between `position` and the solved one.
    #[inline]
    pub fn may_reach(&self, position: &Position) -> bool {
        let Definition { sets, solved, .. } = &*self.definition;
        let source = |&(place, index): &(usize, usize)| {
            let (set, orientations) = (&sets[index], sets[index].orientations);
            let piece = set.decode(*position.0.get(place)?)?;
            let homes =
                set.places.clone().filter_map(|home| Some((home, set.decode(solved.0[home])?)));
            let (home, at_home) =
                homes.into_iter().find(|(_, other)| other.number == piece.number)?;
            let twist = (i16::from(piece.orientation?) - i16::from(at_home.orientation?))
                .rem_euclid(orientations.into());
            Some(Source { from: self.rank(home), twist: twist as u8, orientations })
        };
        let sources: Option<_> = self.places.iter().map(source).collect();
        sources.is_some_and(|sources| self.contains(0, Transform(sources)))
    }

    fn rank(&self, place: usize) -> u16 {
        self.places.partition_point(|&(other, _)| other < place) as u16
    }

    #[inline]
    fn restrict(&self, whole: &Transform) -> Transform {
        let sources = self.places.iter().map(|&(place, _)| whole.0[place]);
        Transform(
            sources
                .map(|source| Source { from: self.rank(source.from.into()), ..source })
                .collect(),
        )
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
