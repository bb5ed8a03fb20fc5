//! The strategies, budgets and analyses, on small explicit graphs and a few huge simple ones.

mod analysis;
mod budgets;
mod cases;
mod checker;
mod graph;
mod interface;
mod patterns;
mod properties;
mod scale;
