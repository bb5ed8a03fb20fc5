//! Keeps a long chain of iterators quick to compile.

/// `items`, behind a call. Otherwise every `count`, `nth` or `find` on a chain would get its own
/// copy of all the closures before it.
pub(crate) fn stage<I: Iterator + Clone>(items: I) -> impl Iterator<Item = I::Item> + Clone {
    Stage(items)
}

#[derive(Clone)]
struct Stage<I>(I);

impl<I: Iterator> Iterator for Stage<I> {
    type Item = I::Item;

    #[inline(never)]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}
