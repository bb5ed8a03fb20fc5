//! Rearranges bytes at the speed of the processor's vector instructions.

use super::hardware::{WideVectors, shuffle};

/// A fixed rearrangement of up to 128 bytes: a quick move for a puzzle that has a byte a piece.
///
/// It takes a few instructions where the processor has AVX2, and is a plain loop elsewhere. Lengths
/// that are multiples of 32 are the quickest.
///
/// ```
/// use fewest::Shuffle;
///
/// let flip_three = Shuffle::new([2, 1, 0, 3, 4]).unwrap();
/// assert_eq!(&flip_three.apply(b"lives"), b"viles");
/// assert!(Shuffle::new([0, 2]).is_none());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Shuffle<const N: usize> {
    from: [u8; N],
    vectors: Option<WideVectors>,
}

impl<const N: usize> Shuffle<N> {
    /// Place `i` will take the byte of place `from[i]`. `None` if there is no such place.
    pub fn new(from: [u8; N]) -> Option<Self> {
        const { assert!(N <= 128, "a Shuffle has at most 128 places") };
        let is_in_range = from.iter().all(|&place| usize::from(place) < N);
        is_in_range.then(|| Self { from, vectors: WideVectors::detect() })
    }

    /// `bytes`, rearranged.
    #[inline(always)]
    pub fn apply(&self, bytes: &[u8; N]) -> [u8; N] {
        shuffle(bytes, &self.from, self.vectors)
    }
}
