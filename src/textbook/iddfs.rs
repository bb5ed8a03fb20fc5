use super::dfs::dive;
use super::log::{Guidance, Log, Searched};
use crate::{Incumbent, Monitor, Puzzle, Strategy};

/// Iterative deepening: a [`Dfs`](super::Dfs) pass for each limit in turn, from 0 up.
///
/// It never consults the lower bound. With real costs, the next limit is the cheapest path that was
/// cut off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Iddfs;

impl<P: Puzzle> Strategy<P> for Iddfs {
    fn name(&self) -> &str {
        "textbook-iddfs"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let (mut limit, max_cost) = (0, monitor.cost_limit());
        let mut log = Log::new(puzzle, Guidance::Blind, monitor);
        loop {
            log.prove(limit);
            match dive(starts, limit, &mut log, best)? {
                (None, Some(cheapest_cut)) if cheapest_cut <= max_cost => limit = cheapest_cut,
                (found, _) => return log.conclude(found, best),
            }
        }
    }
}
