//! Which vectors a call runs on.

use super::{Unit, WideUnit};

/// The instruction set that a call runs on. It changes the speed and never the result.
#[derive(Clone, Copy, Debug)]
pub struct Isa(pub(crate) Choice);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Choice {
    Scalar,
    Vector(Unit),
    /// A CPU with the wide unit has the other too.
    Wide(WideUnit, Unit),
}

impl Isa {
    /// Plain `f64` arithmetic, which every target has.
    pub const SCALAR: Self = Self(Choice::Scalar);

    /// The fastest instruction set of this CPU. Cheap to call again.
    #[inline]
    pub fn detect() -> Self {
        Self(match (WideUnit::detect(), Unit::detect()) {
            (Some(wide), Some(unit)) => Choice::Wide(wide, unit),
            (None, Some(unit)) => Choice::Vector(unit),
            (_, None) => Choice::Scalar,
        })
    }

    /// Every instruction set of this CPU, from the fastest to [`SCALAR`](Self::SCALAR).
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        core::iter::successors(Some(Self::detect()), |isa| isa.narrower())
    }

    /// `"scalar"`, `"avx2"`, `"avx512"`, `"neon"` or `"simd128"`.
    pub const fn name(self) -> &'static str {
        match self.0 {
            Choice::Scalar => "scalar",
            Choice::Vector(_) => Unit::NAME,
            Choice::Wide(..) => WideUnit::NAME,
        }
    }

    /// The number of lanes.
    #[inline(always)]
    pub(crate) const fn width(self) -> usize {
        match self.0 {
            Choice::Scalar => 1,
            Choice::Vector(_) => Unit::WIDTH,
            Choice::Wide(..) => WideUnit::WIDTH,
        }
    }

    /// The widest set, up to this one, that has at most `lanes` lanes.
    #[inline(always)]
    pub(crate) fn at_most(mut self, lanes: usize) -> Self {
        while self.width() > lanes
            && let Some(narrower) = self.narrower()
        {
            self = narrower;
        }
        self
    }

    #[inline(always)]
    fn narrower(self) -> Option<Self> {
        match self.0 {
            Choice::Scalar => None,
            Choice::Vector(_) => Some(Self::SCALAR),
            Choice::Wide(_, unit) => Some(Self(Choice::Vector(unit))),
        }
    }
}

impl PartialEq for Isa {
    fn eq(&self, other: &Self) -> bool {
        self.width() == other.width()
    }
}

impl Eq for Isa {}

#[cfg(feature = "defmt")]
impl defmt::Format for Isa {
    fn format(&self, formatter: defmt::Formatter) {
        defmt::write!(formatter, "{=str}", self.name());
    }
}

/// Evaluates `body` with `zero` bound to the zero vector of `isa`. The body acts as a closure's.
macro_rules! dispatch {
    ($isa:expr, |$zero:ident| $body:expr) => {
        match $isa.0 {
            $crate::lanes::Choice::Wide(unit, _) => unit.run(
                #[inline(always)]
                |$zero| $body,
            ),
            $crate::lanes::Choice::Vector(unit) => unit.run(
                #[inline(always)]
                |$zero| $body,
            ),
            $crate::lanes::Choice::Scalar => $crate::lanes::run_scalar(
                #[inline(always)]
                |$zero| $body,
            ),
        }
    };
}
pub(crate) use dispatch;

#[inline(always)]
pub(crate) fn run_scalar<R>(body: impl FnOnce(f64) -> R) -> R {
    body(0.0)
}
