//! Fractional costs, as the engine sees them.
//!
//! The bits of floats that are not negative are in the same order as the numbers. So a search can
//! store and compare them as any [`Cost`], and only adding differs. No scale has to be chosen, and
//! costs may be of any size.

use super::cost::sealed::Sealed;
use super::{Cause, Cost, MoveCost};

/// These low bits of a move's cost are dropped, which lowers it by under four billionths. Sums are
/// then exact, up to sixteen million times the least cost. So the same moves in another order cost
/// the same, and do not pass for a better path.
const DROPPED_BITS: u64 = (1 << 24) - 1;

/// What a move costs in a [`fractional`](crate::fractional) route.
#[derive(Clone, Copy)]
pub(crate) struct Real(pub f64);

impl MoveCost for Real {
    const IS_UNIT: bool = false;

    #[inline]
    fn get(self) -> Cost {
        self.0.to_bits() & !DROPPED_BITS
    }
}

impl Sealed for Real {
    #[inline(always)]
    fn added_to(self, sum: Cost) -> Result<Option<Cost>, Cause> {
        let sum = f64::from_bits(sum) + f64::from_bits(self.get());
        if self.0 >= 0.0 && sum <= f64::MAX {
            Ok(Some(sum.to_bits()))
        } else {
            self.fault().map_or(Ok(None), Err)
        }
    }
}

impl Real {
    #[cold]
    fn fault(self) -> Option<Cause> {
        if self.0.is_nan() {
            Some(Cause::NanCost)
        } else if self.0 < 0.0 {
            Some(Cause::NegativeFraction)
        } else {
            self.0.is_infinite().then_some(Cause::InfiniteCost)
        }
    }
}
