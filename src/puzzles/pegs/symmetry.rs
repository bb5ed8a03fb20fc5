//! The turns and flips of a board.

use std::sync::Arc;

use super::bits;
use super::grid::{Grid, Listed};

/// The turns and flips that keep a board's shape and goals in place.
#[derive(Clone, Debug)]
pub(super) enum Symmetries {
    /// For each of the [`images`], the rotation of bits that slides it back onto the board, if it
    /// is a symmetry.
    Square([Option<u32>; 8]),
    Listed(Arc<[Images]>),
}

/// What a symmetry makes of each value of each byte of a position.
type Images = [[u64; 256]; 8];

impl Symmetries {
    #[inline]
    pub fn keeping(grid: &Grid, cells: u64, goals: u64) -> Self {
        if let Some(listed) = grid.listed() {
            let all = (1..8).filter_map(|kind| listed_images(listed, kind));
            return Self::Listed(all.filter(|images| image(images, goals) == goals).collect());
        }
        let corner = |set: u64| set.trailing_zeros() / 8 * 8 + bits::columns(set).trailing_zeros();
        let (cell_images, goal_images) = (images(cells), images(goals));
        let shifts = std::array::from_fn(|kind| {
            let shift = corner(cells).wrapping_sub(corner(cell_images[kind]));
            let keeps_shape = cell_images[kind].rotate_left(shift) == cells
                && bits::columns(cell_images[kind]).count_ones()
                    == bits::columns(cells).count_ones();
            (keeps_shape && goal_images[kind].rotate_left(shift) == goals).then_some(shift)
        });
        Self::Square(shifts)
    }

    #[inline]
    pub fn least_image(&self, pegs: u64) -> u64 {
        let shifts = match self {
            Self::Square(shifts) => *shifts,
            Self::Listed(all) => return least_listed_image(all, pegs),
        };
        let shifted =
            |(image, shift): (u64, Option<u32>)| shift.map_or(pegs, |by| image.rotate_left(by));
        images(pegs).into_iter().zip(shifts).map(shifted).fold(pegs, u64::min)
    }
}

/// The three bits of `kind` say whether to flip the rows, to flip the columns, and to swap the two.
/// `None` if that does not keep the board's shape.
fn listed_images(listed: &Listed, kind: u8) -> Option<Images> {
    let (rows, columns) = (listed.cells.iter().map(|it| it.0), listed.cells.iter().map(|it| it.1));
    let (top, bottom) = (rows.clone().min()?, rows.max()?);
    let (left, right) = (columns.clone().min()?, columns.max()?);
    let mut images = [[0; 256]; 8];
    for (bit, &(row, column)) in listed.cells.iter().enumerate() {
        let down = if kind & 1 == 0 { row - top } else { bottom - row };
        let across = if kind & 2 == 0 { column - left } else { right - column };
        let (down, across) = if kind & 4 == 0 { (down, across) } else { (across, down) };
        let to = listed.cells.binary_search(&(top + down, left + across)).ok()?;
        for (byte, image) in images[bit / 8].iter_mut().enumerate() {
            *image |= (byte as u64 >> (bit % 8) & 1) << to;
        }
    }
    Some(images)
}

fn image(images: &Images, pegs: u64) -> u64 {
    let parts = images.iter().zip(pegs.to_le_bytes()).map(|(of, byte)| of[usize::from(byte)]);
    parts.fold(0, |image, part| image | part)
}

#[cold]
fn least_listed_image(all: &[Images], pegs: u64) -> u64 {
    all.iter().map(|images| image(images, pegs)).fold(pegs, u64::min)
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
