//! What each tuning gains.

fn main() {}
