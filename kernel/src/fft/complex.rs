//! Complex numbers, one a lane.
//!
//! Firmware is not forced to inline their arithmetic: in software floating point, each copy is large.

use core::ops::{Add, Mul, Sub};

use crate::lanes::Lanes;

/// A complex vector in memory: the real parts, then the imaginary parts.
pub(crate) type Slot<L> = [<L as Lanes>::Array; 2];

/// A work buffer as complex vectors.
#[inline(always)]
pub(crate) fn slots<L: Lanes>(work: &mut [f64]) -> &mut [Slot<L>] {
    L::chunks_mut(work).0.as_chunks_mut().0
}

#[derive(Clone, Copy)]
pub(crate) struct Complex<L> {
    pub re: L,
    pub im: L,
}

impl<L: Lanes> Complex<L> {
    #[inline(always)]
    pub fn load(zero: L, [re, im]: &Slot<L>) -> Self {
        Self {
            re: zero.load(re),
            im: zero.load(im),
        }
    }
    #[inline(always)]
    pub fn splat(zero: L, &[re, im]: &[f64; 2]) -> Self {
        Self {
            re: zero.splat(re),
            im: zero.splat(im),
        }
    }
    #[inline(always)]
    pub fn slot(self) -> Slot<L> {
        [self.re.to_array(), self.im.to_array()]
    }
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn conj(self) -> Self {
        Self {
            re: self.re,
            im: self.im.splat(0.0) - self.im,
        }
    }
    /// Exchanges the parts. Doing so before and after a transform reverses its direction.
    #[inline(always)]
    pub fn swap_if(self, swap: bool) -> Self {
        if swap {
            Self {
                re: self.im,
                im: self.re,
            }
        } else {
            self
        }
    }
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn scale(self, factor: f64) -> Self {
        let factor = self.re.splat(factor);
        Self {
            re: self.re * factor,
            im: self.im * factor,
        }
    }
    /// `self - i * other` and `self + i * other`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn cross(self, other: Self) -> (Self, Self) {
        (
            Self {
                re: self.re + other.im,
                im: self.im - other.re,
            },
            Self {
                re: self.re - other.im,
                im: self.im + other.re,
            },
        )
    }
}

impl Complex<f64> {
    pub fn pair(self) -> [f64; 2] {
        [self.re, self.im]
    }
}

impl<L: Lanes> Add for Complex<L> {
    type Output = Self;
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn add(self, other: Self) -> Self {
        Self {
            re: self.re + other.re,
            im: self.im + other.im,
        }
    }
}

impl<L: Lanes> Sub for Complex<L> {
    type Output = Self;
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn sub(self, other: Self) -> Self {
        Self {
            re: self.re - other.re,
            im: self.im - other.im,
        }
    }
}

impl<L: Lanes> Mul for Complex<L> {
    type Output = Self;
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.re * other.im + self.im * other.re,
        }
    }
}
