//! A census in three bits a state, for a puzzle that numbers its states both ways.
//!
//! It keeps no state, but only a [`BitLayer`] for the layer that it is expanding, one for the next,
//! and the bits of the closed states.

use super::expansion::{ExpandLayer, Expansion, Part, own_index};
use crate::heuristics::patterns::Watched;
use crate::model::{Layering, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{BitLayer, Chunk, metered};

pub(super) struct Sweep {
    count: usize,
    closed: Vec<u64>,
    layer: BitLayer,
    next: BitLayer,
}

impl Sweep {
    /// `None` if there is no memory for `count` indexes.
    pub fn new(count: usize, monitor: &mut Monitor) -> Option<Self> {
        let allocate = |monitor: &mut Monitor| {
            let closed = metered::zeroed(count.div_ceil(64), monitor).ok()?;
            let [layer, next] = [0; 2].map(|_| BitLayer::new(count, monitor).ok());
            Some(Self { count, closed, layer: layer?, next: next? })
        };
        let fits = BitLayer::sweep_bytes(count) <= monitor.memory_left();
        fits.then(|| monitor.with_scratch_memory(allocate))?
    }

    /// Counts from the `starts`, into `layers`, which may have the first few already. Says whether
    /// they are all.
    pub fn run<P: Puzzle>(
        mut self,
        puzzle: &P,
        starts: &[P::State],
        layers: &mut Vec<u64>,
        expand_layer: ExpandLayer<P>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let (count, watched) = (self.count, Watched::new(self.count, usize::MAX));
        monitor.reserve(BitLayer::sweep_bytes(count))?;
        for start in starts {
            let index = own_index(puzzle, start.clone(), count);
            self.layer.insert(index.map_err(|cause| monitor.blame(cause))?);
        }
        let (mut depth, mut total) = (0, 0);
        loop {
            let chunks = self.layer.take_chunks(&mut self.closed);
            let width: u64 = chunks.iter().map(Chunk::count).sum();
            if width == 0 {
                return Ok(true);
            }
            monitor.confirm()?;
            match layers.get_mut(depth) {
                Some(known) => *known = width,
                None => metered::push(layers, width, monitor)?,
            }
            (depth, total) = (depth + 1, total + width);
            if depth as u64 > monitor.cost_limit() {
                return Ok(false);
            }
            let expansion = Expansion { puzzle, count, width, watched, next: &self.next };
            if count as u64 - total > width || puzzle.layering() != Layering::Reversible {
                let parts = chunks.into_iter().map(Part::Forwards).collect();
                expand_layer(&expansion, parts, monitor)?;
            } else {
                let closing = chunks.into_iter().flat_map(Chunk::drain);
                let sample =
                    Vec::from_iter(closing.filter(|&it| expansion.is_watched(it, monitor)));
                expand_layer(&expansion, Part::all_backwards(&self.closed), monitor)?;
                let audited = expansion.audit_backwards(&sample, &self.closed);
                audited.map_err(|cause| monitor.blame(cause))?;
            }
            std::mem::swap(&mut self.layer, &mut self.next);
        }
    }
}
