//! Clears classic peg boards from every solvable vacancy.

fn main() {}
