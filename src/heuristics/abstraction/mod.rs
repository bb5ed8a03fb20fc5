//! Lower bounds from a key that forgets part of the state.
//!
//! There is no abstract puzzle. `search` searches backwards over real states, and expands one for
//! each key. `table` then keeps the distances, without the keys.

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
