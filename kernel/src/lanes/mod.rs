//! Vectors of `f64`, so that each algorithm is written once for every instruction set.
//!
//! A lane does exactly what scalar code does, and `f64` is itself the one-lane vector. Holding a
//! vector proves that the CPU supports its type, so new vectors are made from one at hand, which
//! is by convention an argument named `zero`:
//!
//! ```text
//! pub fn scale(isa: Isa, values: &mut [f64], factor: f64) {
//!     let tail = dispatch!(isa, |zero| scale_whole(zero, values, factor));
//!     scale_whole(0.0, tail, factor);
//! }
//!
//! #[inline(always)]
//! fn scale_whole<L: Lanes>(zero: L, values: &mut [f64], factor: f64) -> &mut [f64] {
//!     let (whole, tail) = L::chunks_mut(values);
//!     for chunk in whole {
//!         (zero.load(chunk) * zero.splat(factor)).canonical().store(chunk);
//!     }
//!     tail
//! }
//! ```
//!
//! Every function and closure between [`dispatch!`] and a lane operation must be
//! `#[inline(always)]`. One that is not inlined is compiled without AVX: it gives the same bits,
//! many times slower. Prefer `for` loops to `map`, `fold` and `array::from_fn` for that reason,
//! and indices to `zip` in an innermost loop: a build without LTO makes a call to set one up.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// Implements an operator on a vector or mask as an expression of its two operands.
#[allow(unused_macros, reason = "targets without vectors")]
macro_rules! operator {
    ($type:ty, $($trait:ident $method:ident |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl core::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}

/// Implements the parts of [`Lanes`] that depend on the width alone.
macro_rules! width {
    ($width:literal) => {
        const WIDTH: usize = $width;
        type Array = [f64; $width];
        type Square = [Self; $width];

        #[inline(always)]
        fn chunks(values: &[f64]) -> (&[Self::Array], &[f64]) {
            values.as_chunks()
        }
        #[inline(always)]
        fn chunks_mut(values: &mut [f64]) -> (&mut [Self::Array], &mut [f64]) {
            values.as_chunks_mut()
        }
        #[inline(always)]
        fn square(self) -> Self::Square {
            [self; $width]
        }
    };
}

#[allow(dead_code, reason = "x86-64 has both units")]
mod absent;
mod isa;
mod scalar;

pub use isa::Isa;
pub(crate) use isa::{Choice, dispatch, run_scalar};

cfg_select! {
    all(feature = "simd", target_arch = "x86_64", target_feature = "sse2") => {
        mod avx2;
        mod avx512;
        use {avx2::Unit, avx512::Unit as WideUnit};
    }
    all(feature = "simd", target_arch = "aarch64", target_feature = "neon") => {
        mod neon;
        use {absent::Unit as WideUnit, neon::Unit};
    }
    all(feature = "simd", target_arch = "wasm32", target_feature = "simd128") => {
        mod simd128;
        use {absent::Unit as WideUnit, simd128::Unit};
    }
    _ => {
        use absent::{Unit, Unit as WideUnit};
    }
}

/// The only NaN that the kernel returns. It marks a missing sample.
pub const NAN: f64 = f64::from_bits(0x7ff8_0000_0000_0000);

/// `value`, or [`NAN`] if it is any NaN. Targets disagree on the sign and payload of a NaN.
#[inline]
pub const fn canonical(value: f64) -> f64 {
    // On integers, because an optimiser may take one floating-point NaN for another.
    let bits = value.to_bits();
    let is_nan = bits << 1 > f64::INFINITY.to_bits() << 1;
    f64::from_bits(if is_nan { NAN.to_bits() } else { bits })
}

/// Makes every NaN in `values` canonical. Hot loops only watch for NaNs, and call this if need be.
pub(crate) fn canonicalize(values: &mut [f64]) {
    for value in values {
        *value = canonical(*value);
    }
}

/// The most lanes that a vector has on this target, for sizing scratch buffers.
pub(crate) const MAX_WIDTH: usize = if WideUnit::WIDTH > 1 {
    WideUnit::WIDTH
} else {
    Unit::WIDTH
};

/// The values in a cache line.
pub(crate) const CACHE_LINE: usize = 8;

/// How many values ahead a loop prefetches, for the next piece of a large array.
pub(crate) const AHEAD: usize = 4096;

/// How many values `values` starts after a multiple of `block` values in memory.
#[inline(always)]
pub(crate) fn skew(values: &[f64], block: usize) -> usize {
    (values.as_ptr().addr() / size_of::<f64>())
        .checked_rem(block)
        .unwrap_or(0)
}

/// [`Lanes::TUNED`] for the widest vectors of this target.
pub(crate) const TUNED: bool = MAX_WIDTH > 1 || <f64 as Lanes>::TUNED;

/// One truth value a lane.
pub(crate) trait Mask:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// Lane `i` in bit `i`.
    fn bits(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }
    #[inline(always)]
    fn all(self) -> bool {
        !(!self).any()
    }
}

/// `WIDTH` values of `f64`. Comparisons are IEEE's: false in a lane that holds a NaN.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// 1, 2, 4 or 8.
    const WIDTH: usize;
    /// Whether shortcuts and unrolled loops are worth their size: not on a microcontroller.
    const TUNED: bool = Self::WIDTH > 1 || cfg!(not(target_os = "none"));
    /// `[f64; WIDTH]`: a vector in memory.
    type Array: Copy + Default + AsRef<[f64]> + AsMut<[f64]> + 'static;
    /// `[Self; WIDTH]`.
    type Square: Copy + AsRef<[Self]> + AsMut<[Self]>;
    type Mask: Mask;

    /// Splits `values` into whole vectors and a shorter tail.
    fn chunks(values: &[f64]) -> (&[Self::Array], &[f64]);
    fn chunks_mut(values: &mut [f64]) -> (&mut [Self::Array], &mut [f64]);

    /// `value` in every lane. `self` only names the type.
    fn splat(self, value: f64) -> Self;
    /// The vector held in `values`. `self` only names the type.
    fn load(self, values: &Self::Array) -> Self;
    fn to_array(self) -> Self::Array;
    /// `WIDTH` copies of `self`.
    fn square(self) -> Self::Square;
    /// Lane `j` of vector `i` becomes lane `i` of vector `j`.
    fn transpose(square: Self::Square) -> Self::Square;

    /// The even lanes of both vectors in turn, and the odd ones. It is its own inverse.
    fn unpack(self, other: Self) -> [Self; 2];
    /// The lanes of `self` from `by` on, then those of `next`. `by` is a constant up to `WIDTH`.
    fn shifted(self, next: Self, by: usize) -> Self;

    fn sqrt(self) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn less_eq(self, other: Self) -> Self::Mask;
    fn equal(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    fn and_bits(self, other: Self) -> Self;

    /// Starts to fetch `values[at]`, which may lie past the end. `self` only names the type.
    #[inline(always)]
    fn prefetch(self, _values: &[f64], _at: usize) {}

    #[inline(always)]
    fn store(self, values: &mut Self::Array) {
        *values = self.to_array();
    }
    /// The vector that starts at `values[at]`, or `None` if it would pass the end.
    #[inline(always)]
    fn load_at(self, values: &[f64], at: usize) -> Option<Self> {
        let values = values.get(at..at.wrapping_add(Self::WIDTH))?;
        Some(self.load(Self::chunks(values).0.first()?))
    }
    /// Writes the vector from `values[at]` on, or returns `None` if it would pass the end.
    #[inline(always)]
    fn store_at(self, values: &mut [f64], at: usize) -> Option<()> {
        let values = values.get_mut(at..at.wrapping_add(Self::WIDTH))?;
        self.store(Self::chunks_mut(values).0.first_mut()?);
        Some(())
    }

    /// The `N` vectors from `values[at]` on.
    #[inline(always)]
    fn load_many<const N: usize>(self, values: &[f64], at: usize) -> Option<[Self; N]> {
        let (mut vectors, values) = ([self; N], values.get(at..at + N * Self::WIDTH)?);
        for (i, vector) in vectors.iter_mut().enumerate() {
            *vector = self.load_at(values, i * Self::WIDTH)?;
        }
        Some(vectors)
    }
    #[inline(always)]
    fn store_many<const N: usize>(vectors: [Self; N], values: &mut [f64], at: usize) -> Option<()> {
        let values = values.get_mut(at..at + N * Self::WIDTH)?;
        for (i, vector) in vectors.iter().enumerate() {
            vector.store_at(values, i * Self::WIDTH)?;
        }
        Some(())
    }
    /// The vector of every `stride`th value, or `None` if it would pass the end.
    #[inline(always)]
    fn load_strided(self, values: &[f64], stride: usize) -> Option<Self> {
        let mut lanes = Self::Array::default();
        for (lane, slot) in lanes.as_mut().iter_mut().enumerate() {
            *slot = *values.get(lane * stride)?;
        }
        Some(self.load(&lanes))
    }
    #[inline(always)]
    fn store_strided(self, values: &mut [f64], stride: usize) -> Option<()> {
        for (lane, &value) in self.to_array().as_ref().iter().enumerate() {
            *values.get_mut(lane * stride)? = value;
        }
        Some(())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and_bits(self.splat(f64::from_bits(u64::MAX >> 1)))
    }
    /// [`less`](Self::less), for values with no sign bit and no NaN.
    #[inline(always)]
    fn less_positive(self, other: Self) -> Self::Mask {
        self.less(other)
    }
    #[inline(always)]
    fn nan_mask(self) -> Self::Mask {
        !self.equal(self)
    }
    /// Where either vector holds a NaN.
    #[inline(always)]
    fn unordered(self, other: Self) -> Self::Mask {
        self.nan_mask() | other.nan_mask()
    }
    /// Where any of `vectors` holds a NaN.
    #[inline(always)]
    fn any_nan<const N: usize>(vectors: [Self; N]) -> Option<Self::Mask> {
        let mut nan = vectors.first()?.unordered(*vectors.last()?);
        for i in 1..N.div_ceil(2) {
            nan = nan | vectors[i].unordered(vectors[N - 1 - i]);
        }
        Some(nan)
    }
    #[inline(always)]
    fn finite_mask(self) -> Self::Mask {
        self.abs().less(self.splat(f64::INFINITY))
    }
    /// `other` if it is greater, else `self`: a NaN in `other` is passed over.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self::select(self.less(other), other, self)
    }
    /// Replaces every NaN with [`NAN`].
    #[inline(always)]
    fn canonical(self) -> Self {
        Self::select(self.nan_mask(), self.splat(NAN), self)
    }
}
