//! What can be worked out about a puzzle beforehand, to guide or prune its searches.

pub(crate) mod file;
pub mod patterns;
pub(crate) mod pruning;
#[allow(dead_code)]
mod stable_hash;

#[allow(unused_imports)]
pub(crate) use stable_hash::stable_hash;
