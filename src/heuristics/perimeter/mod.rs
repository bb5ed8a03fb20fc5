//! The states around the goals, as a heuristic (Dillenburg and Nelson 1994; Manzini 1995).
//!
//! The table holds every state up to some *radius* from a goal, so any other state is farther than
//! that. Its *inner* layers are whole states (`layers`). Each *outer* layer is a Bloom filter
//! (`filter`), whose false hits only lower a bound. A *sweep* follows every path of some length
//! from its `roots`, to fill a filter or to find a solution (`sweep`).
//!
//! Read `table` first. `shared` is the public handle, and `strategies/perimeter` is the search.

mod filter;
mod layers;
mod roots;
mod shared;
mod stored;
mod sweep;
mod table;

pub(crate) use layers::StoredLayers;
pub(crate) use roots::Fan;
pub use shared::PerimeterTable;
pub(crate) use sweep::{Sweep, Swept};
pub(crate) use table::{GoalDistances, RunSweep, memory_for, way_back};
