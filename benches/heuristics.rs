//! What heuristics that are derived from a puzzle gain.

fn main() {}
