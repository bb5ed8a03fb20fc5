//! How much heap memory a state owns, as far as its `Hash` shows.
//!
//! A collection hashes its length and then its items: all at once if they are plain integers in a
//! row, or else one by one. So a hasher that only counts sees the shape of a state, whatever its
//! type. It cannot see spare capacity or the nodes of a set, and allows for those.

mod tags;

use std::hash::{Hash, Hasher};
use std::mem::needs_drop;

use self::tags::Tags;

/// What each collection takes beside its items: a header in its owner, and the allocator's own.
const BLOCK: usize = 36;
/// What any state that owns memory takes on top. The first node of a set is mostly empty.
const FIRST_BLOCK: usize = 64;
/// An item's share of the links between the nodes of a set.
const LINK: usize = 2;
/// A collection of strings may be a set or a map, whose nodes have room for eleven.
const STRING_NODE: usize = 192;
/// Each later string is allowed this much for the empty places in those nodes.
const STRING_SLOT: usize = 16;
/// Hardly any enum has more variants than this.
const MOST_VARIANTS: usize = 64;
/// What ends a string.
const END_OF_TEXT: u8 = 0xff;

/// An estimate that is seldom under half the truth. A state with nothing to drop owns nothing.
#[inline]
pub(super) fn estimate<S: Hash>(state: &S) -> usize {
    if const { !needs_drop::<S>() } {
        return 0;
    }
    let mut counter = Counter { bytes: FIRST_BLOCK, ..Counter::default() };
    state.hash(&mut counter);
    // What lies in the state itself has been hashed too, and is counted elsewhere.
    (counter.finish() as usize).saturating_sub(size_of::<S>())
}

#[derive(Default)]
struct Counter {
    bytes: usize,
    /// The last two parts, the latest last.
    last: [Part; 2],
    last_length: usize,
    tags: Tags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    /// A `usize`. It was a length if an item of another type follows.
    Length,
    Tag,
    Slice,
    #[default]
    Other,
}

impl Counter {
    #[inline(always)]
    fn add(&mut self, part: Part, bytes: usize) {
        (self.bytes, self.last) = (self.bytes + bytes, [self.last[1], part]);
    }

    /// An item that follows a length begins a collection.
    #[inline(always)]
    fn add_item(&mut self, part: Part, bytes: usize) {
        self.add(part, bytes + if self.last[1] == Part::Length { BLOCK } else { 0 });
    }

    /// An integer may have padding, or lie in a node that is half empty, so it counts twice.
    #[inline(always)]
    fn add_integer(&mut self, size: usize) {
        self.add_item(Part::Other, 2 * size + LINK);
    }
}

/// The signed methods call these by default.
macro_rules! items {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, _: $integer) {
            self.add_integer(size_of::<$integer>());
        }
    )*};
}

impl Hasher for Counter {
    items!(write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);

    #[inline(always)]
    fn write_u8(&mut self, byte: u8) {
        if byte == END_OF_TEXT && self.last[1] == Part::Slice {
            self.bytes += if self.last[0] == Part::Length { STRING_NODE } else { STRING_SLOT };
            self.tags.have_text |= self.last[0] == Part::Tag;
        }
        self.add_integer(1);
    }

    /// The tag of an enum, unless it is too large for one.
    #[inline(always)]
    fn write_isize(&mut self, tag: isize) {
        if tag.unsigned_abs() >= MOST_VARIANTS {
            return self.add_integer(size_of::<isize>());
        }
        let follows_length = self.last[1] == Part::Length;
        self.add_item(Part::Tag, 0);
        if follows_length {
            self.tags.begin_list(self.last_length, 2 * BLOCK, self.bytes);
        }
        self.tags.note(tag, self.bytes);
    }

    /// It may be the length of a set of others, which nothing would tell from an item.
    #[inline(always)]
    fn write_usize(&mut self, number: usize) {
        self.last_length = number;
        self.add(Part::Length, BLOCK);
    }

    /// The items of a vector, or a string, with a quarter more for its spare capacity.
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.add(Part::Slice, BLOCK + bytes.len() + bytes.len() / 4);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        (self.bytes + self.tags.bytes(self.bytes)) as u64
    }
}
