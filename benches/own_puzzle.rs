//! Compares every strategy on a puzzle of your own.

fn main() {}
