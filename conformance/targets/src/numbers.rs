//! Seeded numbers, made with integer operations alone so that every target gets the same.

/// Values at which floating-point code tends to go wrong. Each comes with either sign.
const EDGES: [f64; 16] = [
    0.0,
    f64::from_bits(1),
    f64::MIN_POSITIVE.next_down(),
    f64::MIN_POSITIVE,
    1e-160,
    f64::EPSILON / 2.0,
    1e-6,
    1.0_f64.next_down(),
    1.0,
    1.0_f64.next_up(),
    core::f64::consts::FRAC_PI_2,
    1e160,
    f64::MAX,
    f64::INFINITY,
    liegauge_kernel::NAN,
    f64::from_bits(0x7ff0_0000_0000_beef),
];

/// A kind of input.
#[derive(Clone, Copy)]
pub enum Style {
    /// From 1/4 to 4 in size.
    Ordinary,
    /// Sizes over 64 binades, so that sums drop bits in every way.
    Uneven,
    /// Small whole numbers, so that sums cancel exactly.
    Whole,
    /// Ordinary, with an edge value now and then.
    Spiked,
    Edges,
    /// Subnormal, or nearly.
    Tiny,
    /// Near overflow.
    Huge,
    AnyBits,
}

impl Style {
    pub const ALL: [Self; 8] = {
        use Style::*;
        [Ordinary, Uneven, Whole, Spiked, Edges, Tiny, Huge, AnyBits]
    };

    /// The number of this style that 64 random bits stand for.
    pub fn number(self, random: u64) -> f64 {
        const SIGN: u64 = 1 << 63;
        let choice = (random >> 52) % 2048;
        let with_exponent = |exponent: u64| random & !f64::INFINITY.to_bits() | exponent << 52;
        f64::from_bits(match self {
            Self::Spiked if choice < 64 => return Self::Edges.number(random),
            Self::Ordinary | Self::Spiked => with_exponent(1021 + choice % 4),
            Self::Uneven => with_exponent(975 + choice % 64),
            Self::Whole => [0.0_f64, 1.0, 2.0, 3.0][choice as usize % 4].to_bits() | random & SIGN,
            Self::Edges => EDGES[choice as usize % EDGES.len()].to_bits() | random & SIGN,
            Self::Tiny => with_exponent(choice % 4),
            Self::Huge => with_exponent(2046 - choice % 4),
            Self::AnyBits => random,
        })
    }
}
