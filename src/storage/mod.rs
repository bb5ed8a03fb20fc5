//! The containers that searches keep states in.
//!
//! A [`Store`] holds each state once, and numbers them in the order that they came. Everything else
//! that a search knows of a state lies in plain arrays under that 32-bit [`Id`]. The store's
//! *index* leads from a state to its id, by hashing or by the puzzle's dense index. The *open list*
//! is the priority queue of best-first search. A [`BitLayer`] holds indexes in place of states.
//!
//! Every array here grows through [`metered`], which asks the budget first. So running out of
//! memory is an error that a search passes up, and never an abort.
//!
//! Read `store` first, and then `index` and `open_list`.

mod batch;
mod bit_layer;
mod dense;
mod hash;
mod heap;
mod id_table;
mod index;
pub(crate) mod metered;
mod open_list;
mod parents;
mod store;

pub(crate) use crate::run::hardware::prefetch;
pub(crate) use batch::Batch;
pub(crate) use bit_layer::{BitLayer, Chunk, bits_of};
pub(crate) use hash::hash;
pub(crate) use heap::MinHeap;
pub(crate) use index::Key;
pub(crate) use open_list::{OpenList, Priority};
pub(crate) use parents::{Cursor, Parents};
pub(crate) use store::{Adder, StateIds, StateSet, Store, is_light};

/// A state's place in a [`Store`]: states are numbered as they are added.
pub(crate) type Id = u32;
