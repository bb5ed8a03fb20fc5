//! The strategies, budgets and analyses, on small explicit graphs and a few huge simple ones.

mod abstractions;
mod analysis;
mod bidirectional;
mod budgets;
mod cases;
mod checker;
#[cfg(feature = "experiment")]
mod experiment;
mod graph;
mod interface;
mod interruptions;
mod patterns;
mod perimeter;
mod properties;
mod pruning;
mod questions;
mod scale;
mod solutions;
mod stress;
mod textbook;
mod work;
