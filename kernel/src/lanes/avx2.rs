//! Four lanes on x86-64, if the CPU has AVX2.

use core::arch::x86_64::{__m256d, _CMP_EQ_OQ, _CMP_LE_OQ, _CMP_LT_OQ, _CMP_UNORD_Q, _MM_HINT_T1};

use pulp::{cast, x86::V3};

use super::{Lanes, Mask};

// pulp asks the CPU alone. This also asks whether the operating system saves the registers.
cpufeatures::new!(enabled, "avx");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit(V3);

impl Unit {
    pub const NAME: &str = "avx2";
    pub const WIDTH: usize = Vector::WIDTH;

    #[inline]
    pub fn detect() -> Option<Self> {
        V3::try_new().filter(|_| enabled::get()).map(Self)
    }

    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce(Vector) -> R) -> R {
        self.0.vectorize(
            #[inline(always)]
            || body(Vector(cast([0.0_f64; 4]), self.0)),
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256d, V3);

#[derive(Clone, Copy)]
pub(crate) struct Flags(__m256d, V3);

operator! { Vector,
    Add add |a, b| Self(a.1.avx._mm256_add_pd(a.0, b.0), a.1);
    Sub sub |a, b| Self(a.1.avx._mm256_sub_pd(a.0, b.0), a.1);
    Mul mul |a, b| Self(a.1.avx._mm256_mul_pd(a.0, b.0), a.1);
    Div div |a, b| Self(a.1.avx._mm256_div_pd(a.0, b.0), a.1);
}

operator! { Flags,
    BitAnd bitand |a, b| Self(a.1.avx._mm256_and_pd(a.0, b.0), a.1);
    BitOr bitor |a, b| Self(a.1.avx._mm256_or_pd(a.0, b.0), a.1);
}

impl core::ops::Neg for Vector {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.1.avx._mm256_xor_pd(self.0, self.splat(-0.0).0), self.1)
    }
}

impl core::ops::Not for Flags {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(
            self.1.avx._mm256_xor_pd(self.0, cast([u64::MAX; 4])),
            self.1,
        )
    }
}

impl Mask for Flags {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.1.avx._mm256_movemask_pd(self.0) as u32
    }
}

impl Lanes for Vector {
    width!(4);
    type Mask = Flags;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(self.1.avx._mm256_set1_pd(value), self.1)
    }
    #[inline(always)]
    fn load(self, values: &[f64; 4]) -> Self {
        Self(cast(*values), self.1)
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 4] {
        cast(self.0)
    }
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let avx = a.1.avx;
        let ([ab_even, ab_odd], [cd_even, cd_odd]) = (a.unpack(b), c.unpack(d));
        [
            Self(
                avx._mm256_permute2f128_pd::<0x20>(ab_even.0, cd_even.0),
                a.1,
            ),
            Self(avx._mm256_permute2f128_pd::<0x20>(ab_odd.0, cd_odd.0), a.1),
            Self(
                avx._mm256_permute2f128_pd::<0x31>(ab_even.0, cd_even.0),
                a.1,
            ),
            Self(avx._mm256_permute2f128_pd::<0x31>(ab_odd.0, cd_odd.0), a.1),
        ]
    }
    #[inline(always)]
    fn unpack(self, other: Self) -> [Self; 2] {
        [
            Self(self.1.avx._mm256_unpacklo_pd(self.0, other.0), self.1),
            Self(self.1.avx._mm256_unpackhi_pd(self.0, other.0), self.1),
        ]
    }
    #[inline(always)]
    fn shifted(self, next: Self, by: usize) -> Self {
        let avx = self.1.avx;
        let middle = avx._mm256_permute2f128_pd::<0x21>(self.0, next.0);
        match by {
            0 => self,
            1 => Self(avx._mm256_shuffle_pd::<0b0101>(self.0, middle), self.1),
            2 => Self(middle, self.1),
            3 => Self(avx._mm256_shuffle_pd::<0b0101>(middle, next.0), self.1),
            _ => next,
        }
    }
    #[inline(always)]
    fn prefetch(self, values: &[f64], at: usize) {
        (self.1.sse)._mm_prefetch::<_MM_HINT_T1>(values.as_ptr().wrapping_add(at).cast());
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.1.avx._mm256_sqrt_pd(self.0), self.1)
    }
    #[inline(always)]
    fn less(self, other: Self) -> Flags {
        Flags(
            self.1.avx._mm256_cmp_pd::<_CMP_LT_OQ>(self.0, other.0),
            self.1,
        )
    }
    #[inline(always)]
    fn less_eq(self, other: Self) -> Flags {
        Flags(
            self.1.avx._mm256_cmp_pd::<_CMP_LE_OQ>(self.0, other.0),
            self.1,
        )
    }
    #[inline(always)]
    fn equal(self, other: Self) -> Flags {
        Flags(
            self.1.avx._mm256_cmp_pd::<_CMP_EQ_OQ>(self.0, other.0),
            self.1,
        )
    }
    #[inline(always)]
    fn unordered(self, other: Self) -> Flags {
        Flags(
            self.1.avx._mm256_cmp_pd::<_CMP_UNORD_Q>(self.0, other.0),
            self.1,
        )
    }
    #[inline(always)]
    fn nan_mask(self) -> Flags {
        self.unordered(self)
    }
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self(self.1.avx._mm256_max_pd(other.0, self.0), self.1)
    }
    #[inline(always)]
    fn select(mask: Flags, if_true: Self, if_false: Self) -> Self {
        Self(
            mask.1.avx._mm256_blendv_pd(if_false.0, if_true.0, mask.0),
            mask.1,
        )
    }
    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self(self.1.avx._mm256_and_pd(self.0, other.0), self.1)
    }
}
