//! The containers that searches keep states in. Each counts its memory against the budget.

mod hash;
mod heap;
mod id_table;
mod index;
pub(crate) mod metered;
mod open_list;
mod parents;
mod store;

pub(crate) use crate::run::hardware::prefetch;
pub(crate) use hash::hash;
pub(crate) use heap::MinHeap;
pub(crate) use index::Key;
pub(crate) use open_list::{AmongEquals, OpenList, Priority};
pub(crate) use parents::{Cursor, Parents};
pub(crate) use store::{Adder, StateIds, StateSet, Store, is_light};

/// A state's place in a [`Store`]: states are numbered as they are added.
pub(crate) type Id = u32;
