//! The states around the goals, as a heuristic (Dillenburg and Nelson 1994; Manzini 1995).

mod filter;
mod layers;
mod shared;
mod stored;
mod sweep;
mod table;

pub(crate) use layers::StoredLayers;
pub use shared::PerimeterTable;
pub(crate) use sweep::{Sweep, Swept};
pub(crate) use table::{GoalDistances, RunSweep, memory_for};
