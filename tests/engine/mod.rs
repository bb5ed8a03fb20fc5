//! The strategies, budgets and analyses, on small explicit graphs and a few huge simple ones.

mod abstractions;
mod analysis;
mod any_start;
mod backwards;
mod batches;
mod bidirectional;
mod budgets;
mod cases;
mod checker;
mod closest;
mod counts;
mod edits;
#[cfg(feature = "experiment")]
mod experiment;
mod first_paths;
mod fractional;
mod graph;
mod growth;
mod interface;
mod interruptions;
mod maps;
mod pattern_files;
mod patterns;
mod perimeter;
mod powers;
mod properties;
mod pruning;
mod questions;
mod scale;
mod slips;
mod solutions;
mod stress;
mod terrain;
mod textbook;
mod work;
mod workspace;
