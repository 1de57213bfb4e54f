//! Two lanes on WebAssembly, when it is built with `+simd128`.

use core::arch::wasm32::*;

use super::{Lanes, Mask};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit;

impl Unit {
    pub const NAME: &str = "simd128";
    pub const WIDTH: usize = Vector::WIDTH;

    #[inline]
    pub fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce(Vector) -> R) -> R {
        body(Vector(f64x2_splat(0.0)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector(v128);

#[derive(Clone, Copy)]
pub(crate) struct Flags(v128);

operator! { Vector,
    Add add |a, b| Self(f64x2_add(a.0, b.0));
    Sub sub |a, b| Self(f64x2_sub(a.0, b.0));
    Mul mul |a, b| Self(f64x2_mul(a.0, b.0));
    Div div |a, b| Self(f64x2_div(a.0, b.0));
}

operator! { Flags,
    BitAnd bitand |a, b| Self(v128_and(a.0, b.0));
    BitOr bitor |a, b| Self(v128_or(a.0, b.0));
}

impl core::ops::Neg for Vector {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(f64x2_neg(self.0))
    }
}

impl core::ops::Not for Flags {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(v128_not(self.0))
    }
}

impl Mask for Flags {
    #[inline(always)]
    fn bits(self) -> u32 {
        i64x2_bitmask(self.0).into()
    }
}

impl Lanes for Vector {
    width!(2);
    type Mask = Flags;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(f64x2_splat(value))
    }
    #[inline(always)]
    fn load(self, values: &[f64; 2]) -> Self {
        Self(f64x2(values[0], values[1]))
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 2] {
        [
            f64x2_extract_lane::<0>(self.0),
            f64x2_extract_lane::<1>(self.0),
        ]
    }
    #[inline(always)]
    fn transpose([a, b]: [Self; 2]) -> [Self; 2] {
        [
            Self(i64x2_shuffle::<0, 2>(a.0, b.0)),
            Self(i64x2_shuffle::<1, 3>(a.0, b.0)),
        ]
    }
    #[inline(always)]
    fn unpack(self, other: Self) -> [Self; 2] {
        Self::transpose([self, other])
    }
    #[inline(always)]
    fn shifted(self, next: Self, by: usize) -> Self {
        match by {
            0 => self,
            1 => Self(i64x2_shuffle::<1, 2>(self.0, next.0)),
            _ => next,
        }
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(f64x2_sqrt(self.0))
    }
    #[inline(always)]
    fn less(self, other: Self) -> Flags {
        Flags(f64x2_lt(self.0, other.0))
    }
    #[inline(always)]
    fn less_eq(self, other: Self) -> Flags {
        Flags(f64x2_le(self.0, other.0))
    }
    #[inline(always)]
    fn equal(self, other: Self) -> Flags {
        Flags(f64x2_eq(self.0, other.0))
    }
    #[inline(always)]
    fn select(mask: Flags, if_true: Self, if_false: Self) -> Self {
        Self(v128_bitselect(if_true.0, if_false.0, mask.0))
    }
    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }
}
