//! The name that a table's file bears.

use std::hash::{Hash, Hasher};

use super::stable_hash;

/// Any value as the identity of a stored table, such as the level that it is for. Text stands for
/// itself, and anything else for its hash, which is the same on every platform.
///
/// Whatever takes an identity calls this. It is public for [`Pattern::identity`](crate::patterns::Pattern::identity).
///
/// ```
/// use fewest::patterns::identity;
///
/// assert_eq!(identity("level 7"), "level 7");
/// assert_ne!(identity(["#.#", "..."]), identity(["#.#", "..#"]));
/// ```
pub fn identity(value: impl Hash) -> String {
    let mut first = FirstText(None);
    value.hash(&mut first);
    // A type cannot be asked whether it is a string, but every kind of string hashes as its text.
    let hash = stable_hash(&value);
    first.0.filter(|text| stable_hash(text) == hash).unwrap_or_else(|| format!("#{hash:016x}"))
}

/// Keeps the first bytes that it is given.
struct FirstText(Option<String>);

impl Hasher for FirstText {
    fn write(&mut self, bytes: &[u8]) {
        self.0.get_or_insert_with(|| String::from_utf8_lossy(bytes).into());
    }

    fn finish(&self) -> u64 {
        0
    }
}
