//! Compares strategies on many instances.

fn main() {}
