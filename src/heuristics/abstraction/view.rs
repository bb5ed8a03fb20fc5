//! A puzzle as one table sees it: backwards, by keys, and at the costs that the table pays.

use std::hash::Hash;

use fxhash::FxHashMap;

use crate::model::{Cause, Cost, Distance, Puzzle, Reversed};

/// States with more moves into them than this are not compared, since there may be no end to them.
const WIDEST: usize = 1 << 14;

pub(crate) struct AbstractView<'a, P, F, G> {
    pub reversed: &'a Reversed<'a, P>,
    pub key: F,
    /// Whether the table pays for the move from one state to another. `None` if it pays for all.
    pub pays: Option<G>,
}

impl<P, K, F, G> AbstractView<'_, P, F, G>
where
    P: Puzzle,
    K: Eq + Hash,
    F: Fn(&P::State) -> K,
    G: Fn(&P::State, &P::State) -> bool,
{
    /// What the table pays for a move that `reversed` has from `state` to `before`.
    #[inline(always)]
    pub fn price(&self, state: &P::State, mv: &P::Move, before: &P::State) -> Result<Cost, Cause> {
        let step = Distance::ZERO.checked_step(self.reversed.cost(state, mv, before))?;
        let is_paid = self.pays.as_ref().is_none_or(|pays| pays(before, state));
        Ok(if is_paid { step.map_or(Cost::MAX, |step| step.cost) } else { 0 })
    }

    /// Whether either of two states with one key can stand for the other.
    pub fn are_alike(&self, one: &P::State, other: &P::State) -> Result<bool, Cause> {
        if one == other {
            return Ok(true);
        }
        Ok(self.ways_in(one)?.zip(self.ways_in(other)?).is_none_or(|(one, other)| one == other))
    }

    /// The cheapest move into `state` from each key but its own.
    fn ways_in(&self, state: &P::State) -> Result<Option<FxHashMap<K, Cost>>, Cause> {
        let mut cheapest = FxHashMap::default();
        for (place, (mv, before)) in self.reversed.successors(state).into_iter().enumerate() {
            if place == WIDEST {
                return Ok(None);
            }
            let price = self.price(state, &mv, &before)?;
            let least = cheapest.entry((self.key)(&before)).or_insert(price);
            *least = price.min(*least);
        }
        cheapest.remove(&(self.key)(state));
        Ok(Some(cheapest))
    }
}

/// How a user has said that states fall into the keys of some tables.
pub(super) struct Keying<F, G> {
    pub count: usize,
    /// Gives a state's key and context in one table.
    pub key: F,
    /// Gives the table that pays for a move. `None` if there is only one.
    pub payer: Option<G>,
}

impl<F, G> Keying<F, G> {
    #[allow(clippy::type_complexity, reason = "closures have no names")]
    pub fn view<'a, P: Puzzle, K>(
        &'a self,
        reversed: &'a Reversed<'a, P>,
        table: usize,
    ) -> AbstractView<'a, P, impl Fn(&P::State) -> K, impl Fn(&P::State, &P::State) -> bool>
    where
        F: Fn(usize, &P::State) -> K,
        G: Fn(&P::State, &P::State) -> usize,
    {
        let pays =
            self.payer.as_ref().map(|payer| move |from: &_, to: &_| payer(from, to) == table);
        AbstractView { reversed, key: move |state: &_| (self.key)(table, state), pays }
    }
}
