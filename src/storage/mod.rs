//! The containers that searches keep states in. Each counts its memory against the budget.

mod arrivals;
mod hash;
#[allow(unsafe_code)]
mod hints;
mod id_table;
pub(crate) mod metered;
mod open_list;
mod parents;
mod store;

pub(crate) use arrivals::{Arrival, Arrivals};
pub(crate) use hash::hash;
pub(crate) use hints::prefer_huge_pages;
pub(crate) use open_list::{OpenList, Priority};
pub(crate) use parents::Parents;
pub(crate) use store::{Key, StateIds, StateSet, Store};

/// A state's place in a [`Store`]: states are numbered as they are added.
pub(crate) type Id = u32;
