//! Two lanes on AArch64.

use core::arch::aarch64::{float64x2_t, uint64x2_t};

use pulp::{aarch64::Neon, cast};

use super::{Lanes, Mask};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit(Neon);

impl Unit {
    pub const NAME: &str = "neon";
    pub const WIDTH: usize = Vector::WIDTH;

    #[inline]
    pub fn detect() -> Option<Self> {
        Neon::try_new().map(Self)
    }

    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce(Vector) -> R) -> R {
        self.0.vectorize(
            #[inline(always)]
            || body(Vector(cast([0.0_f64; 2]), self.0)),
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector(float64x2_t, Neon);

#[derive(Clone, Copy)]
pub(crate) struct Flags(uint64x2_t, Neon);

operator! { Vector,
    Add add |a, b| Self(a.1.neon.vaddq_f64(a.0, b.0), a.1);
    Sub sub |a, b| Self(a.1.neon.vsubq_f64(a.0, b.0), a.1);
    Mul mul |a, b| Self(a.1.neon.vmulq_f64(a.0, b.0), a.1);
    Div div |a, b| Self(a.1.neon.vdivq_f64(a.0, b.0), a.1);
}

operator! { Flags,
    BitAnd bitand |a, b| Self(a.1.neon.vandq_u64(a.0, b.0), a.1);
    BitOr bitor |a, b| Self(a.1.neon.vorrq_u64(a.0, b.0), a.1);
}

impl core::ops::Neg for Vector {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.1.neon.vnegq_f64(self.0), self.1)
    }
}

impl core::ops::Not for Flags {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.1.neon.veorq_u64(self.0, cast([u64::MAX; 2])), self.1)
    }
}

impl Mask for Flags {
    #[inline(always)]
    fn bits(self) -> u32 {
        let [low, high]: [u64; 2] = cast(self.0);
        (low & 1 | high & 2) as u32
    }
}

impl Lanes for Vector {
    width!(2);
    type Mask = Flags;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(cast([value; 2]), self.1)
    }
    #[inline(always)]
    fn load(self, values: &[f64; 2]) -> Self {
        Self(cast(*values), self.1)
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 2] {
        cast(self.0)
    }
    #[inline(always)]
    fn transpose([a, b]: [Self; 2]) -> [Self; 2] {
        [
            Self(a.1.neon.vzip1q_f64(a.0, b.0), a.1),
            Self(a.1.neon.vzip2q_f64(a.0, b.0), a.1),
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
            1 => Self(self.1.neon.vextq_f64::<1>(self.0, next.0), self.1),
            _ => next,
        }
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.1.neon.vsqrtq_f64(self.0), self.1)
    }
    #[inline(always)]
    fn less(self, other: Self) -> Flags {
        Flags(self.1.neon.vcltq_f64(self.0, other.0), self.1)
    }
    #[inline(always)]
    fn less_eq(self, other: Self) -> Flags {
        Flags(self.1.neon.vcleq_f64(self.0, other.0), self.1)
    }
    #[inline(always)]
    fn equal(self, other: Self) -> Flags {
        Flags(self.1.neon.vceqq_f64(self.0, other.0), self.1)
    }
    #[inline(always)]
    fn select(mask: Flags, if_true: Self, if_false: Self) -> Self {
        Self(mask.1.neon.vbslq_f64(mask.0, if_true.0, if_false.0), mask.1)
    }
    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self(
            cast(self.1.neon.vandq_u64(cast(self.0), cast(other.0))),
            self.1,
        )
    }
}
