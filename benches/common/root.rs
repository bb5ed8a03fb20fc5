//! Cargo runs a bench in its own package's folder, but users name files from the repository's.

/// Makes relative paths start at the root of the repository.
pub fn enter() -> std::io::Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}
