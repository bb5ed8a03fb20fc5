//! What can be worked out about a puzzle beforehand, to guide or prune its searches.

pub(crate) mod abstraction;
pub(crate) mod file;
pub mod patterns;
pub(crate) mod perimeter;
pub(crate) mod pruning;
mod recipe;
mod sample;
mod stable_hash;

pub(crate) use stable_hash::stable_hash;
