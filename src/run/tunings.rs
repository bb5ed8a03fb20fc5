//! The sizes at which the engine changes its ways. No canonical solution depends on them.

/// Tests shrink these, so that small graphs take the paths that are meant for large ones, and
/// `benches/tunings.rs` switches them off in turn. They are no part of the stable interface.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Tunings {
    /// With more states than this, lookups miss the cache, and breadth-first search batches them.
    pub breadth_first_batches_from: usize,
    /// The fewest parents that it expands together.
    pub least_group: u32,
    /// How many parents its threads share at a time, at least and at most. Fewer would not repay
    /// starting them, and more would let more duplicates through.
    pub round: [u64; 2],
    /// Best-first search keeps to its newest states, so it is slower to outgrow the cache.
    pub best_first_batches_from: usize,
    /// With unit costs it keeps each state's children, until there are this many states.
    pub keeps_children_up_to: usize,
    /// How much of the thread's stack a depth-first search takes before its frames go to the heap.
    pub stack_bytes: usize,
    /// From this many successors on, a frame keeps those that it lists again.
    pub wide: u32,
    /// It skips its table for states that are at most this near to the limit.
    pub most_skipped_slack: u64,
    /// After this many expansions of one pass, it looks whether it keeps repeating itself.
    pub stretch: u64,
    /// Fewer repeats than this are not worth a hand-over.
    pub evidence: u64,
    /// A pass of no more expansions than this would not repay starting threads.
    pub solo: u64,
    /// The fewest entries that a part of the threads' table holds.
    pub least_shared_entries: usize,
    /// The expansions of the beam's turn in an anytime search.
    pub beam_turn: u64,
    /// Backtracking sends out scouts once its table has taken this many entries and saved nothing.
    pub entries_before_scouting: u32,
}

impl Tunings {
    /// What every search has, unless a test or a bench says otherwise.
    pub const USUAL: Self = Self {
        breadth_first_batches_from: 1 << 15,
        least_group: 4,
        round: [1 << 11, 1 << 15],
        best_first_batches_from: 1 << 18,
        keeps_children_up_to: 1 << 20,
        stack_bytes: 24 << 10,
        wide: 32,
        most_skipped_slack: 8,
        stretch: 1 << 14,
        evidence: 1 << 12,
        solo: 1 << 12,
        least_shared_entries: 1 << 12,
        beam_turn: 512,
        entries_before_scouting: 64,
    };
}
