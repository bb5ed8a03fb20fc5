//! What the enums in a state take, beside the fields that they hash.
//!
//! An enum hashes its *tag*, which numbers its variants from 0, and then its fields. So
//! `vec![None, Some(7), None]` hashes a length, 0, 1, 7 and 0. Two things do not show in that:
//!
//! - A `None` is as large as a `Some`.
//! - An `isize` hashes just as a tag does, but takes eight bytes, and more in a set.

/// What is counted for any tag.
const TAG_BYTES: usize = 4;
/// Fields beyond this size are taken to lie behind a pointer.
const MOST_FIELD_BYTES: usize = 32;
/// What is added for a tag that is more likely a number.
const NUMBER_BYTES: usize = 16;
/// Where that is only a weak guess, it is made no more often than this.
const MOST_GUESSES: usize = 32;

#[derive(Default)]
pub(super) struct Tags {
    /// Whether a string has come straight after a tag.
    pub have_text: bool,
    /// The total length of the lists that begin with a tag.
    pub items: usize,
    count: usize,
    /// How many tags are not 0, how many are not below 2, and how many are not below 8.
    from_1: usize,
    from_2: usize,
    from_8: usize,
    /// How many of those that are not 0 have fields, and the most bytes that were counted for them.
    with_fields: usize,
    field_bytes: usize,
    /// The last tag, and the bytes that had been counted up to it.
    last: (isize, usize),
}

impl Tags {
    /// `counted` is the bytes of all but tags so far. This runs for every cell of a board.
    #[inline(always)]
    pub fn note(&mut self, tag: isize, counted: usize) {
        (self.with_fields, self.field_bytes) = self.fields(counted);
        self.last = (tag, counted);
        self.count += 1;
        self.from_1 += usize::from(tag != 0);
        self.from_2 += usize::from(!(0..2).contains(&tag));
        self.from_8 += usize::from(!(0..8).contains(&tag));
    }

    #[inline(always)]
    pub fn bytes(&self, counted: usize) -> usize {
        let each = if self.have_text { size_of::<String>() } else { TAG_BYTES };
        let unseen = self.none_bytes(counted).saturating_sub(each);
        self.count * each + (self.count - self.from_1) * unseen + self.numbers() * NUMBER_BYTES
    }

    /// `with_fields` and `field_bytes`, taking in what has come since the last tag.
    #[inline(always)]
    fn fields(&self, counted: usize) -> (usize, usize) {
        let bytes = if self.last.0 == 0 { 0 } else { counted - self.last.1 };
        (self.with_fields + usize::from(bytes > 0), self.field_bytes.max(bytes))
    }

    /// Every `Some` has fields. On a board of plain enums only the last cell of a row seems to.
    #[inline(always)]
    fn none_bytes(&self, counted: usize) -> usize {
        let (with_fields, field_bytes) = self.fields(counted);
        if 3 * with_fields > self.from_1 { field_bytes.min(MOST_FIELD_BYTES) } else { 0 }
    }

    /// Few enums have over eight variants, and items with two tags or more are often coordinates.
    #[inline(always)]
    fn numbers(&self) -> usize {
        if self.count / 2 >= self.items {
            self.from_8 + self.from_2.min(MOST_GUESSES)
        } else {
            self.from_8.min(MOST_GUESSES)
        }
    }
}
