//! The turns and flips of a board.

use super::bits;

/// The turns and flips that keep a board's shape and goals in place.
#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    /// For each of the [`images`], the rotation of bits that slides it back onto the board, if it
    /// is a symmetry.
    shifts: [Option<u32>; 8],
}

impl Symmetries {
    #[inline]
    pub fn keeping(cells: u64, goals: u64) -> Self {
        let corner = |set: u64| set.trailing_zeros() / 8 * 8 + bits::columns(set).trailing_zeros();
        let (cell_images, goal_images) = (images(cells), images(goals));
        let shifts = std::array::from_fn(|kind| {
            let shift = corner(cells).wrapping_sub(corner(cell_images[kind]));
            let keeps_shape = cell_images[kind].rotate_left(shift) == cells
                && bits::columns(cell_images[kind]).count_ones()
                    == bits::columns(cells).count_ones();
            (keeps_shape && goal_images[kind].rotate_left(shift) == goals).then_some(shift)
        });
        Self { shifts }
    }

    #[inline]
    pub fn least_image(&self, pegs: u64) -> u64 {
        let shifted =
            |(image, shift): (u64, Option<u32>)| shift.map_or(pegs, |by| image.rotate_left(by));
        images(pegs).into_iter().zip(self.shifts).map(shifted).fold(pegs, u64::min)
    }
}

/// The eight turns and flips of the whole 8×8 square.
#[inline]
fn images(set: u64) -> [u64; 8] {
    let [a, b, c, d] = flips(set);
    let [e, f, g, h] = flips(transposed(set));
    [a, b, c, d, e, f, g, h]
}

#[inline]
fn flips(set: u64) -> [u64; 4] {
    let half_turn = set.reverse_bits();
    [set, set.swap_bytes(), half_turn, half_turn.swap_bytes()]
}

/// Swaps the off-diagonal quarters of every 2×2 block, then of every 4×4 block, then of the whole.
#[inline]
fn transposed(set: u64) -> u64 {
    let quarters = [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0xf0f0_f0f0, 28)];
    quarters.into_iter().fold(set, |set, (upper_right, distance): (u64, u32)| {
        let differing = (set ^ (set >> distance)) & upper_right;
        set ^ differing ^ (differing << distance)
    })
}
