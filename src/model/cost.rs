//! What moves cost, and how paths are ranked.

use sealed::OutOfRange;

use crate::model::{Cause, StopReason};

/// The cost of a move or of a path.
pub type Cost = u64;

/// The cost of a move in a puzzle where every move costs 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unit;

/// What [`Puzzle::cost`](crate::Puzzle::cost) returns: [`Unit`], or any [`Integer`].
///
/// The type tells a strategy at compile time whether every move costs 1. If so, it may stop at
/// the first goal; if not, it must also rule out an equally cheap path with fewer moves.
#[diagnostic::on_unimplemented(
    message = "a move's cost must be an integer, but this one is `{Self}`",
    note = "for `f32` or `f64` costs, use `fewest::fractional`"
)]
pub trait MoveCost: Copy + sealed::Sealed {
    /// Whether every cost of this type is 1.
    const IS_UNIT: bool;

    /// The cost as a number. One that is negative or above `u64::MAX` reads as `u64::MAX`: add
    /// costs up with [`Distance::step`], which tells those apart.
    fn get(self) -> Cost;
}

impl MoveCost for Unit {
    const IS_UNIT: bool = true;

    #[inline]
    fn get(self) -> Cost {
        1
    }
}

/// Any primitive integer type. Costs, bounds and guesses may be given in any of them.
#[diagnostic::on_unimplemented(
    message = "costs and heuristics must be integers, but this one is `{Self}`",
    note = "for `f32` or `f64` costs and bounds, use `fewest::fractional`; scale rewards up to whole numbers"
)]
pub trait Integer: sealed::Primitive {}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {}

        impl sealed::Primitive for $integer {
            #[inline]
            fn to_cost(self) -> Result<Cost, OutOfRange> {
                self.try_into().map_err(|_| if self > 0 {
                        OutOfRange::TooLarge
                    } else {
                        OutOfRange::Negative(self.try_into().unwrap_or(i64::MIN))
                    })
            }

            #[inline]
            fn to_reward(self) -> Option<i64> {
                self.try_into().ok()
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[diagnostic::do_not_recommend]
impl<C: Integer> MoveCost for C {
    const IS_UNIT: bool = false;

    #[inline]
    fn get(self) -> Cost {
        self.to_cost().unwrap_or(Cost::MAX)
    }
}

pub(crate) mod sealed {
    use super::{Cause, Cost};

    /// Why a move's cost is not a [`Cost`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum OutOfRange {
        Negative(i64),
        TooLarge,
    }

    pub trait Sealed: Sized {
        /// The cost of a path of `sum` and this move, or `None` if that is too large to represent.
        fn added_to(self, sum: Cost) -> Result<Option<Cost>, Cause>;
    }

    impl Sealed for super::Unit {
        #[inline]
        fn added_to(self, sum: Cost) -> Result<Option<Cost>, Cause> {
            Ok(sum.checked_add(1))
        }
    }

    impl<C: Primitive> Sealed for C {
        #[inline(always)]
        fn added_to(self, sum: Cost) -> Result<Option<Cost>, Cause> {
            match self.to_cost() {
                Ok(cost) => Ok(sum.checked_add(cost)),
                Err(OutOfRange::TooLarge) => Ok(None),
                Err(OutOfRange::Negative(cost)) => Err(Cause::NegativeCost { cost }),
            }
        }
    }

    pub trait Primitive: Copy {
        fn to_cost(self) -> Result<Cost, OutOfRange>;
        fn to_reward(self) -> Option<i64>;

        /// The nearest cost, which is all that a bound or a guess needs.
        #[inline]
        fn clamped(self) -> Cost {
            match self.to_cost() {
                Ok(cost) => cost,
                Err(OutOfRange::Negative(_)) => 0,
                Err(OutOfRange::TooLarge) => Cost::MAX,
            }
        }
    }
}

/// The length of a path. They compare as solutions do: by cost, and then by moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Distance {
    /// What its moves cost.
    pub cost: Cost,
    /// How many there are.
    pub moves: u32,
}

impl Distance {
    /// The length of a path with no moves.
    pub const ZERO: Self = Self { cost: 0, moves: 0 };

    /// The length of a path whose moves all cost 1.
    #[inline]
    pub(crate) fn of_moves(moves: u32) -> Self {
        Self { cost: moves.into(), moves }
    }

    /// The longest distance that costs `cost`.
    pub fn any_costing(cost: Cost) -> Self {
        Self { cost, moves: u32::MAX }
    }

    /// The length of two paths end to end, or `None` if it is too long to represent.
    #[inline]
    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let (cost, moves) =
            self.cost.checked_add(other.cost).zip(self.moves.checked_add(other.moves))?;
        Some(Self { cost, moves })
    }

    /// The distance after one more move, or `None` if it is too long to represent. A negative cost
    /// is an error, which [`Monitor::add_move`](crate::Monitor::add_move) would name in the report.
    #[inline(always)]
    pub fn step<C: MoveCost>(self, cost: C) -> Result<Option<Self>, StopReason> {
        self.checked_step(cost).map_err(|_| StopReason::FaultyPuzzle)
    }

    /// As [`step`](Self::step), with an error that names the cost.
    #[inline(always)]
    pub(crate) fn checked_step<C: MoveCost>(self, cost: C) -> Result<Option<Self>, Cause> {
        if C::IS_UNIT {
            // Each move of a path holds an id or a frame, and those run out first.
            let moves = self.moves.wrapping_add(1);
            return Ok(Some(Self { cost: moves.into(), moves }));
        }
        let sums = cost.added_to(self.cost)?.zip(self.moves.checked_add(1));
        Ok(sums.map(|(cost, moves)| Self { cost, moves }))
    }
}
