//! What the enums in a state take, beside the fields that they hash.
//!
//! An enum hashes its *tag*, which numbers its variants from 0, and then its fields. So
//! `vec![None, Some(7), None]` hashes a length, 0, 1, 7 and 0. Two things do not show in that:
//!
//! - An empty variant, such as `None`, is as large as the largest.
//! - An `isize` hashes just as a tag does, but takes eight bytes, and more in a set.

/// What is counted for any tag.
const TAG_BYTES: usize = 4;
/// Fields beyond this size are taken to lie behind a pointer.
const MOST_FIELD_BYTES: usize = 32;
/// What is counted for a variant that may be large. It is just over half of an `Option<Vec<_>>`.
const HIDDEN_BYTES: usize = 13;
/// What is added for a tag that is more likely a number.
const NUMBER_BYTES: usize = 16;
/// Where that is only a weak guess, it is made no more often than this.
const MOST_GUESSES: usize = 32;
/// So many enums may lie beside a board, as the player to move does.
const MOST_BESIDE: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Tags {
    /// Whether a string has come straight after a tag.
    pub have_text: bool,
    /// The total length of the lists that begin with a tag.
    items: usize,
    /// Whether one of them lies inside another.
    have_lists: bool,
    /// The board that is being read, and what the earlier ones hide.
    board: Board,
    hidden_by_boards: usize,
    /// The last board whose length was taken for a mere number.
    doubted: Board,
    count: usize,
    /// How many tags are not 0, how many are outside `0..2`, and how many are outside `0..8`.
    from_1: usize,
    from_2: usize,
    from_8: usize,
    /// How many tags have fields that may be those of a `Some`, and the most bytes of those.
    with_fields: usize,
    field_bytes: usize,
    /// Whether the latest tag is the first of its kind on the board.
    is_first_of_kind: bool,
    /// The last two tags, the latest last.
    last: [isize; 2],
    /// The bytes that had been counted where the next fields begin.
    fields_start: usize,
}

/// A list of tags that lies in no other, or several of about one length, which are its rows.
#[derive(Clone, Copy, Default)]
struct Board {
    /// How many tags come before the board, and before the end of its latest row.
    start: usize,
    end: usize,
    width: usize,
    /// What the rows before the latest hide.
    hidden_by_rows: usize,
    /// A bit for each tag that a cell has had.
    kinds: u64,
    /// What the cells have shown beyond their tags, and the most bytes of one cell's fields.
    shown: usize,
    field_bytes: usize,
}

impl Board {
    /// What the smaller cells take and do not show. A row that is not full was only a number.
    #[inline(always)]
    fn hidden_bytes(&self, tags: usize) -> usize {
        if tags < self.end {
            return self.hidden_by_rows;
        }
        ((self.end - self.start) * beyond_tag(self.field_bytes)).saturating_sub(self.shown)
    }

    #[inline(always)]
    fn note_fields(&mut self, bytes: usize) {
        self.shown += beyond_tag(bytes);
        self.field_bytes = self.field_bytes.max(bytes);
    }
}

/// What a variant of that size takes that is not yet counted for its tag.
#[inline(always)]
fn beyond_tag(variant_bytes: usize) -> usize {
    variant_bytes.min(MOST_FIELD_BYTES).saturating_sub(TAG_BYTES)
}

/// In these methods, `counted` is the bytes of all but tags so far.
impl Tags {
    /// This runs for every cell of a board.
    #[inline(always)]
    pub fn note(&mut self, tag: isize, counted: usize) {
        self.note_fields(counted);
        self.last = [self.last[1], tag];
        let kind = 1 << (tag & 63);
        self.is_first_of_kind = self.board.kinds & kind == 0;
        self.board.kinds |= kind;
        self.count += 1;
        self.from_1 += usize::from(tag != 0);
        self.from_2 += usize::from(!(0..2).contains(&tag));
        self.from_8 += usize::from(!(0..8).contains(&tag));
    }

    /// The next tag follows what may be the `length` of a list, which has added `header` bytes.
    #[inline(always)]
    pub fn begin_list(&mut self, length: usize, header: usize, counted: usize) {
        self.items = self.items.saturating_add(length);
        self.end_doubt();
        let is_inside = self.count < self.board.end;
        self.have_lists |= is_inside;
        // A number and a few enums before a board look like a list, so a list just begun gives way.
        if is_inside && self.count - self.board.start > MOST_BESIDE {
            return;
        }
        // A new row is not a field of the cell that ended the last one.
        self.note_fields(counted - header);
        self.fields_start = counted;
        if is_inside {
            self.doubted = Board { field_bytes: header, ..self.board };
        }
        if is_inside || length.abs_diff(self.board.width) > self.board.width / 2 {
            self.hidden_by_boards += self.board.hidden_bytes(self.count);
            let start = self.count;
            self.board = Board { start, end: start, width: length, ..Board::default() };
        }
        self.board.hidden_by_rows = self.board.hidden_bytes(self.count);
        self.board.end = self.count.saturating_add(length);
    }

    /// A doubted list that ends just where its length said was a board after all.
    #[inline(always)]
    fn end_doubt(&mut self) {
        if self.count == self.doubted.end {
            self.board = self.doubted;
        }
    }

    /// Takes in what has come since the last tag.
    #[inline(always)]
    fn note_fields(&mut self, counted: usize) {
        let bytes = counted - std::mem::replace(&mut self.fields_start, counted);
        if bytes == 0 {
            return;
        }
        // A 0 is a `None`, which has no fields, unless it is the first field of a `Some`.
        if self.last[1] != 0 || self.last[0] == 1 {
            self.with_fields += 1;
            self.field_bytes = self.field_bytes.max(bytes);
        }
        if self.count < self.board.end {
            self.board.note_fields(bytes);
        } else if self.count == self.board.end && self.is_first_of_kind {
            // These may lie beside the board, and no earlier cell of this kind can tell.
            self.board.note_fields(bytes.min(HIDDEN_BYTES));
        }
    }

    #[inline(always)]
    pub fn bytes(mut self, counted: usize) -> usize {
        self.note_fields(counted);
        self.end_doubt();
        // These are three views of the same hidden bytes, so only the largest counts.
        let by_boards = self.hidden_by_boards + self.board.hidden_bytes(self.count);
        let by_nones = (self.count - self.from_1) * beyond_tag(self.none_bytes());
        let by_text = if self.have_text { self.count * beyond_tag(size_of::<String>()) } else { 0 };
        let hidden = by_boards.max(by_nones).max(by_text);
        self.count * TAG_BYTES + hidden + self.numbers() * NUMBER_BYTES
    }

    /// The size of a `None`, if the tags that are 0 seem to be that.
    #[inline(always)]
    fn none_bytes(&self) -> usize {
        if self.are_somes(self.with_fields) {
            self.field_bytes
        } else if self.may_hide_fields() {
            HIDDEN_BYTES
        } else {
            0
        }
    }

    /// Whether `so_many` is enough to be one for each `Some`, though those hold a few enums too.
    #[inline(always)]
    fn are_somes(&self, so_many: usize) -> bool {
        3 * so_many > self.from_1
    }

    /// Whether there is no `Some` to go by, or each may hold a list of enums or some `isize`s.
    #[inline(always)]
    fn may_hide_fields(&self) -> bool {
        // These lie inside items or beside lists. With too few tags, a length was only a number.
        let Some(extra) = self.count.checked_sub(self.items) else { return false };
        let have_no_some = self.from_1 <= extra.min(MOST_BESIDE);
        // Each `Some` hashes a 1. What holds a single tag below 8 is far more often a small enum.
        let have_pairs = extra > self.from_1 - self.from_2;
        have_no_some || self.have_lists || have_pairs || self.from_8 > 0 && self.are_somes(extra)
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
