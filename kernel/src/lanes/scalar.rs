//! `f64` as the one-lane vector.

use super::{Lanes, Mask};

impl Mask for bool {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.into()
    }
}

impl Lanes for f64 {
    width!(1);
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn load(self, &[value]: &[f64; 1]) -> Self {
        value
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 1] {
        [self]
    }
    #[inline(always)]
    fn transpose(square: [Self; 1]) -> [Self; 1] {
        square
    }
    #[inline(always)]
    fn unpack(self, other: Self) -> [Self; 2] {
        [self, other]
    }
    #[inline(always)]
    fn shifted(self, next: Self, by: usize) -> Self {
        if by == 0 { self } else { next }
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        libm::sqrt(self)
    }
    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn less_positive(self, other: Self) -> bool {
        self.to_bits() < other.to_bits()
    }
    #[inline(always)]
    fn less_eq(self, other: Self) -> bool {
        self <= other
    }
    #[inline(always)]
    fn equal(self, other: Self) -> bool {
        self == other
    }
    #[inline(always)]
    fn select(mask: bool, if_true: Self, if_false: Self) -> Self {
        if mask { if_true } else { if_false }
    }
    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self::from_bits(self.to_bits() & other.to_bits())
    }
    #[inline(always)]
    fn canonical(self) -> Self {
        super::canonical(self)
    }
}
