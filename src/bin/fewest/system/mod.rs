//! What the operating system allows, and what it asks for.

pub mod machine;
pub mod signals;
