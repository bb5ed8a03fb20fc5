//! Lower bounds from a *key* that forgets part of the state.
//!
//! There is no abstract puzzle. `search` goes backwards over real states, and expands one for each
//! key. That is sound only if states with one key have the same moves into them, key for key, which
//! `view` tests. `table` then keeps the distances, without the keys, and a
//! [survey](super::survey) tests those.
//!
//! In a sum of tables, each move is *paid* for by one of them, and a *context* is what else decides
//! the moves, such as the blank's cell. Read `build` first.

mod bound;
mod build;
mod keys;
mod search;
mod stored;
mod table;
mod view;

pub use bound::Abstraction;
pub use build::AbstractionError;
pub(crate) use view::AbstractView;
