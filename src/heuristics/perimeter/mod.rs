//! The states around the goals, as a heuristic (Dillenburg and Nelson 1994; Manzini 1995).

mod ball;
mod filter;
mod shared;
mod stored;
mod sweep;
mod table;

pub(crate) use ball::Ball;
pub use shared::PerimeterTable;
pub(crate) use sweep::{Sweep, Swept};
pub(crate) use table::{Crew, Table, memory_for};
