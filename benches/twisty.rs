//! Solves scrambled permutation puzzles.

fn main() {}
