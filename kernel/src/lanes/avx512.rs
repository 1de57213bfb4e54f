//! Eight lanes on x86-64, if the CPU has AVX-512.

use core::arch::x86_64::{__m512d, _CMP_EQ_OQ, _CMP_LE_OQ, _CMP_LT_OQ, _CMP_UNORD_Q, _MM_HINT_T1};

use pulp::{cast, x86::V4};

use super::{Lanes, Mask};

// pulp asks the CPU alone. This also asks whether the operating system saves the registers.
cpufeatures::new!(enabled, "avx512f");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit(V4);

impl Unit {
    pub const NAME: &str = "avx512";
    pub const WIDTH: usize = Vector::WIDTH;

    #[inline]
    pub fn detect() -> Option<Self> {
        V4::try_new().filter(|_| enabled::get()).map(Self)
    }

    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce(Vector) -> R) -> R {
        self.0.vectorize(
            #[inline(always)]
            || body(Vector(cast([0.0_f64; 8]), self.0)),
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m512d, V4);

#[derive(Clone, Copy)]
pub(crate) struct Flags(u8);

operator! { Vector,
    Add add |a, b| Self(a.1.avx512f._mm512_add_pd(a.0, b.0), a.1);
    Sub sub |a, b| Self(a.1.avx512f._mm512_sub_pd(a.0, b.0), a.1);
    Mul mul |a, b| Self(a.1.avx512f._mm512_mul_pd(a.0, b.0), a.1);
    Div div |a, b| Self(a.1.avx512f._mm512_div_pd(a.0, b.0), a.1);
}

operator! { Flags,
    BitAnd bitand |a, b| Self(a.0 & b.0);
    BitOr bitor |a, b| Self(a.0 | b.0);
}

impl core::ops::Neg for Vector {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        let sign = self.splat(-0.0).0;
        Self(self.1.avx512dq._mm512_xor_pd(self.0, sign), self.1)
    }
}

impl core::ops::Not for Flags {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Mask for Flags {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.into()
    }
}

impl Vector {
    #[inline(always)]
    fn compare<const PREDICATE: i32>(self, other: Self) -> Flags {
        Flags((self.1.avx512f)._mm512_cmp_pd_mask::<PREDICATE>(self.0, other.0))
    }

    /// The even pairs of lanes of one vector and then the other, and the odd pairs.
    #[inline(always)]
    fn deal_pairs(self, other: Self) -> (Self, Self) {
        let avx = self.1.avx512f;
        (
            Self(avx._mm512_shuffle_f64x2::<0x88>(self.0, other.0), self.1),
            Self(avx._mm512_shuffle_f64x2::<0xdd>(self.0, other.0), self.1),
        )
    }
}

impl Lanes for Vector {
    width!(8);
    type Mask = Flags;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(self.1.avx512f._mm512_set1_pd(value), self.1)
    }
    #[inline(always)]
    fn load(self, values: &[f64; 8]) -> Self {
        Self(cast(*values), self.1)
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 8] {
        cast(self.0)
    }
    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; 8]) -> [Self; 8] {
        let ([a, b], [c, d]) = (a.unpack(b), c.unpack(d));
        let ([e, f], [g, h]) = (e.unpack(f), g.unpack(h));
        let ((a, c), (b, d)) = (a.deal_pairs(c), b.deal_pairs(d));
        let ((e, g), (f, h)) = (e.deal_pairs(g), f.deal_pairs(h));
        let ((a, e), (b, f)) = (a.deal_pairs(e), b.deal_pairs(f));
        let ((c, g), (d, h)) = (c.deal_pairs(g), d.deal_pairs(h));
        [a, b, c, d, e, f, g, h]
    }
    #[inline(always)]
    fn unpack(self, other: Self) -> [Self; 2] {
        [
            Self(self.1.avx512f._mm512_unpacklo_pd(self.0, other.0), self.1),
            Self(self.1.avx512f._mm512_unpackhi_pd(self.0, other.0), self.1),
        ]
    }
    #[inline(always)]
    fn shifted(self, next: Self, by: usize) -> Self {
        let by = by as u64;
        let lanes = cast([by, by + 1, by + 2, by + 3, by + 4, by + 5, by + 6, by + 7]);
        Self(
            (self.1.avx512f)._mm512_permutex2var_pd(self.0, lanes, next.0),
            self.1,
        )
    }
    #[inline(always)]
    fn prefetch(self, values: &[f64], at: usize) {
        (self.1.sse)._mm_prefetch::<_MM_HINT_T1>(values.as_ptr().wrapping_add(at).cast());
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.1.avx512f._mm512_sqrt_pd(self.0), self.1)
    }
    #[inline(always)]
    fn less(self, other: Self) -> Flags {
        self.compare::<_CMP_LT_OQ>(other)
    }
    #[inline(always)]
    fn less_eq(self, other: Self) -> Flags {
        self.compare::<_CMP_LE_OQ>(other)
    }
    #[inline(always)]
    fn equal(self, other: Self) -> Flags {
        self.compare::<_CMP_EQ_OQ>(other)
    }
    #[inline(always)]
    fn unordered(self, other: Self) -> Flags {
        self.compare::<_CMP_UNORD_Q>(other)
    }
    #[inline(always)]
    fn nan_mask(self) -> Flags {
        self.unordered(self)
    }
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self(self.1.avx512f._mm512_max_pd(other.0, self.0), self.1)
    }
    #[inline(always)]
    fn select(mask: Flags, if_true: Self, if_false: Self) -> Self {
        let avx = if_true.1.avx512f;
        Self(
            avx._mm512_mask_blend_pd(mask.0, if_false.0, if_true.0),
            if_true.1,
        )
    }
    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self(self.1.avx512dq._mm512_and_pd(self.0, other.0), self.1)
    }
}
