//! The loop-free solutions within a region, in canonical order.
//!
//! This is Lawler's partition. Each solution that is not yet listed follows some listed one for a
//! while and then forks off, so those of each fork make a [`Branch`]. A branch waits under the
//! length that it would have if loops were allowed, and is searched only once that is the least.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use crate::analysis::moves_into::ToGoal;
use crate::analysis::region::{Link, Region};
use crate::model::{Cost, Distance, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, MinHeap, metered};

/// A start, and then moves.
type Route = Arc<[Link]>;
/// The place of a state that is not on the route.
const NOWHERE: u32 = u32::MAX;

pub(super) struct PathRanking {
    /// By state: the exact distance, and so a perfect guide until a loop is in the way.
    to_goal: Vec<Option<Distance>>,
    branches: MinHeap<Branch>,
    /// A route, and by state its place on that.
    marked: Route,
    places: Vec<u32>,
    /// For the search of one branch: by state, the least length of a solution through it so far.
    estimates: Vec<Option<Distance>>,
    touched: Vec<Id>,
    open: MinHeap<(Distance, u32, Id)>,
    /// Whether a path was too dear to follow.
    pub overflowed: bool,
}

/// The solutions that begin with `route[..fork]` and then `link`.
struct Branch {
    /// None of them is shorter.
    length: Distance,
    route: Route,
    fork: u32,
    link: Link,
    /// Whether `route` is the best of them, and `length` its length.
    is_solved: bool,
}

/// A state that a path has reached, with the least length of a solution that begins so.
type Reached = (Id, Distance);

impl PathRanking {
    pub fn new<S, M>(
        region: &Region<S, M>,
        ToGoal { distances, overflowed }: ToGoal,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut ranking = Self {
            branches: MinHeap::default(),
            marked: Route::default(),
            places: metered::filled(distances.len(), || NOWHERE, monitor)?,
            estimates: metered::filled(distances.len(), || None, monitor)?,
            touched: Vec::new(),
            open: MinHeap::default(),
            to_goal: distances,
            overflowed,
        };
        for link in region.starts() {
            monitor.poll_round(link as usize)?;
            if let Some(length) = ranking.to_goal[link as usize] {
                let route = Route::default();
                ranking
                    .branches
                    .push(Branch { length, route, fork: 0, link, is_solved: false }, monitor)?;
            }
        }
        Ok(ranking)
    }

    pub fn is_spent(&self) -> bool {
        self.branches.peek().is_none()
    }

    /// The next solution and its cost, if one of that length `is_wanted`.
    pub fn next<S, M>(
        &mut self,
        region: &Region<S, M>,
        is_wanted: impl Fn(Distance) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<(Route, Cost)>, StopReason> {
        while self.branches.peek().is_some_and(|branch| is_wanted(branch.length))
            && let Some(branch) = self.branches.pop()
        {
            self.mark(region, &branch.route);
            if branch.is_solved {
                self.split(region, &branch, monitor)?;
                return Ok(Some((branch.route, branch.length.cost)));
            }
            let first = (region.follow(branch.link).0, branch.length);
            if let Some(length) = self.least_length(region, first, branch.fork, monitor)? {
                let route = self.earliest_route(region, &branch, length, monitor)?;
                self.branches.push(Branch { length, route, is_solved: true, ..branch }, monitor)?;
            }
        }
        Ok(None)
    }

    fn mark<S, M>(&mut self, region: &Region<S, M>, route: &Route) {
        if !Arc::ptr_eq(&self.marked, route) {
            let state = |&link: &Link| region.follow(link).0 as usize;
            self.marked.iter().for_each(|link| self.places[state(link)] = NOWHERE);
            (0..).zip(&**route).for_each(|(place, link)| self.places[state(link)] = place);
            self.marked = route.clone();
        }
    }

    /// Follows `link`, unless no goal lies that way, or it leads to one of the first `fork` states
    /// of the marked route.
    fn step<S, M>(
        &mut self,
        region: &Region<S, M>,
        (from, estimate): Reached,
        link: Link,
        fork: u32,
    ) -> Option<Reached> {
        let (to, step) = region.follow(link);
        let after = self.to_goal[to as usize].filter(|_| self.places[to as usize] >= fork)?;
        let before = self.to_goal[from as usize]?;
        let so_far =
            Distance { cost: estimate.cost - before.cost, moves: estimate.moves - before.moves };
        let estimate = so_far.plus(step).and_then(|so_far| so_far.plus(after));
        self.overflowed |= estimate.is_none();
        Some((to, estimate?))
    }

    /// Makes branches of all the other solutions of a solved one, whose route is marked.
    fn split<S, M>(
        &mut self,
        region: &Region<S, M>,
        Branch { route, fork, .. }: &Branch,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let mut at = self.to_goal[route[0] as usize].map(|length| (route[0], length));
        for (place, &taken) in (1..).zip(&route[1..]) {
            let Some(here) = at else { break };
            for link in region.links_from(here.0).filter(|&link| place > *fork && link != taken) {
                if let Some((_, length)) = self.step(region, here, link, place) {
                    let branch = Branch {
                        length,
                        route: route.clone(),
                        fork: place,
                        link,
                        is_solved: false,
                    };
                    self.branches.push(branch, monitor)?;
                }
            }
            at = self.step(region, here, taken, place);
        }
        Ok(())
    }

    /// Notes an arrival, and says whether it is better than any before.
    fn improves(
        &mut self,
        (id, estimate): Reached,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        match self.estimates[id as usize] {
            Some(known) if known <= estimate => return Ok(false),
            Some(_) => {}
            None => metered::push(&mut self.touched, id, monitor)?,
        }
        self.estimates[id as usize] = Some(estimate);
        Ok(true)
    }

    /// A* from the first state after a fork. Among equals it takes the one nearest to a goal.
    fn least_length<S, M>(
        &mut self,
        region: &Region<S, M>,
        first: Reached,
        fork: u32,
        monitor: &mut Monitor,
    ) -> Result<Option<Distance>, StopReason> {
        self.touched.drain(..).for_each(|id| self.estimates[id as usize] = None);
        self.open.clear();
        self.enqueue(first, monitor)?;
        while let Some((estimate, moves_left, id)) = self.open.pop() {
            if self.estimates[id as usize] == Some(estimate) {
                monitor.expand()?;
                if moves_left == 0 {
                    return Ok(Some(estimate));
                }
                for link in region.links_from(id) {
                    if let Some(next) = self.step(region, (id, estimate), link, fork) {
                        self.enqueue(next, monitor)?;
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline]
    fn enqueue(&mut self, arrival: Reached, monitor: &mut Monitor) -> Result<(), StopReason> {
        let (id, estimate) = arrival;
        if let Some(left) = self.to_goal[id as usize]
            && self.improves(arrival, monitor)?
        {
            self.open.push((estimate, left.moves, id), monitor)?;
        }
        Ok(())
    }

    /// The first route of `length` in move order, by a depth-first walk that takes only best paths
    /// to a state, and so need enter each but once.
    fn earliest_route<S, M>(
        &mut self,
        region: &Region<S, M>,
        branch: &Branch,
        length: Distance,
        monitor: &mut Monitor,
    ) -> Result<Route, StopReason> {
        let links = length.moves as usize + 1;
        monitor.reserve(links * size_of::<Link>() + 2 * size_of::<usize>())?;
        let mut path: Vec<(Link, Reached, Range<Link>)> = metered::with_capacity(links, monitor)?;
        let first = region.follow(branch.link).0;
        path.push((branch.link, (first, branch.length), region.links_from(first)));
        while let Some((_, here, untried)) = path.last_mut()
            && self.to_goal[here.0 as usize] != Some(Distance::ZERO)
        {
            let Some(link) = untried.next() else {
                path.pop();
                continue;
            };
            if let Some(next @ (id, estimate)) = self.step(region, *here, link, branch.fork)
                && estimate <= self.estimates[id as usize].map_or(length, |best| best.min(length))
            {
                // No other path is as good as this.
                self.improves((id, Distance::ZERO), monitor)?;
                monitor.poll_round(self.touched.len())?;
                path.push((link, next, region.links_from(id)));
            }
        }
        let before = branch.route[..branch.fork as usize].iter().copied();
        let route = before.chain(path.iter().map(|&(link, ..)| link)).collect();
        metered::free(path, monitor);
        Ok(route)
    }
}

/// By length, and then by the first link in which they differ. There is one, since no solution is
/// in two branches.
impl Ord for Branch {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.length.cmp(&other.length).then_with(|| {
            let fork = self.fork.min(other.fork);
            let shared = if Arc::ptr_eq(&self.route, &other.route) { 0 } else { fork as usize };
            let link = |it: &Self| if it.fork == fork { it.link } else { it.route[fork as usize] };
            (&self.route[..shared], link(self)).cmp(&(&other.route[..shared], link(other)))
        })
    }
}

impl PartialOrd for Branch {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Branch {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Branch {}
