//! What can be worked out about a puzzle beforehand, to guide or prune its searches.

pub mod patterns;
pub(crate) mod pruning;
