//! The rational head as ONNX nodes, with the exact test of its denominator.

use serde::Deserialize;

use super::builder::Value;
use super::proto::Attribute;
use super::proto::element::{DOUBLE, INT64};
use crate::error::{At, ensure};
use crate::kernel::decode::RationalHead;
use crate::{Error, Result, json};

/// The weights of a [`RationalHead`]. A row is one weight a feature, then the bias.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeadWeights {
    /// One row a numerator.
    pub numerators: Vec<Vec<f64>>,
    /// One row.
    pub denominator: Vec<f64>,
}

impl HeadWeights {
    /// The most features of an exported head. The sums of its exact test stay below 2⁵¹.
    pub const MAX_FEATURES: usize = 4096;

    /// Reads a JSON object with the keys `numerators` and `denominator`.
    pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self> {
        const FORM: &str = r#"expected {"numerators": [[w, ..., bias], ...], "denominator": [w, ..., bias]} with finite numbers"#;
        let weights = Self::deserialize(json::read(&path)?);
        weights
            .map_err(|error| Error::schema(format_args!("{error}; {FORM}")))
            .at(path.as_ref().display())
    }

    /// The number of features, once the rows are seen to make a head.
    pub(super) fn features(&self) -> Result<usize> {
        let len = self.denominator.len();
        ensure!(
            len >= 2,
            shape,
            "denominator: a row needs at least one weight, and then the bias"
        );
        for (i, row) in self.numerators.iter().enumerate() {
            ensure!(
                row.len() == len,
                shape,
                "numerators[{i}] has {} entries, and the denominator has {len}",
                row.len()
            );
        }
        let features = RationalHead::new(&self.numerators.concat(), &self.denominator)?.features();
        let limit = Self::MAX_FEATURES;
        ensure!(
            features <= limit,
            scope,
            "a head is limited to {limit} features, and this has {features}"
        );
        Ok(features)
    }

    /// P `[n, width]`, Q `[n, 1]` and the evidence `[n]` for the features `x`, `[n, features]`.
    pub(super) fn evaluate<'g>(&self, x: Value<'g>) -> [Value<'g>; 3] {
        let (graph, len) = (x.graph, self.denominator.len());
        let x = x.apply("Pad", &[graph.list(&[0, 0, 0, 1]), graph.float(1.0)]);
        let numerators = graph.floats(&[self.numerators.len(), len], self.numerators.concat());
        let denominator = graph.floats(&[1, len], self.denominator.clone());
        let affine = |rows| (x.unsqueeze(1) * rows).sum(2);
        // A feature that is not finite faults anyway, but must not become an index.
        let finite_x = x.is_finite().select(x, graph.float(0.0));
        [
            affine(numerators),
            affine(denominator),
            dot_is_zero(denominator, finite_x, len),
        ]
    }
}

/// Numbers are split into [`DIGITS`] digits of this many bits, whose products
/// add up without rounding.
const DIGIT_BITS: i32 = 18;
const DIGITS: usize = 5;
/// The places that a finite number's lowest digit can have. Place 0 is worth 2⁻¹⁰⁸⁰.
const PLACES: usize = 114;
const PLACE_OF_ONE: i32 = 60;
/// Room for every digit of every product, and for the last carries.
const COLUMNS: usize = 2 * (PLACES + DIGITS);

fn two_to(exponent: i32) -> f64 {
    libm::scalbn(1.0, exponent)
}

/// Whether each row of `x`, `[n, len]`, is exactly orthogonal to `weights`,
/// `[1, len]`: long multiplication, with all carries checked at once.
fn dot_is_zero<'g>(weights: Value<'g>, x: Value<'g>, len: usize) -> Value<'g> {
    let graph = x.graph;
    let ((x_place, x_digits), (w_place, w_digits)) = (digits(x), digits(weights));
    let offsets = (0..DIGITS * DIGITS).map(|i| (i / DIGITS + i % DIGITS) as i64);
    let places =
        (x_place + w_place).unsqueeze(2).unsqueeze(3) + graph.ints(&[DIGITS, DIGITS], offsets);
    let products = x_digits.unsqueeze(3) * w_digits.unsqueeze(2);
    let [places, products] = [places, products].map(|value| {
        value.apply(
            "Reshape",
            &[graph.list(&[-1, (len * DIGITS * DIGITS) as i64])],
        )
    });
    let zeros = x.at(1, -1).unsqueeze(1) * graph.floats(&[COLUMNS], [0.0; COLUMNS]);
    let add = vec![
        Attribute::int("axis", 1),
        Attribute::text("reduction", "add"),
    ];
    let columns = graph.op("ScatterElements", &[zeros, places, products], add);

    // If the sum is zero, two columns fix each carry to within 1/4. Whatever
    // the carries are, the sum is zero if they balance every column.
    let base = graph.float(two_to(DIGIT_BITS));
    let previous = |value: Value<'g>| {
        value
            .apply("Pad", &[graph.list(&[0, 1, 0, 0])])
            .gather(1, graph.ints(&[COLUMNS], 0..COLUMNS as i64))
    };
    let carries = ((columns + previous(columns) / base) / base).apply("Round", &[]);
    !(!(columns + previous(carries)).equal(carries * base)).any(1)
}

/// The place of each number's lowest digit, and its signed digits on a new last axis.
fn digits(x: Value<'_>) -> (Value<'_>, Value<'_>) {
    let graph = x.graph;
    // The place lies one bit or more under the last of the 53, which leaves
    // room for any error of the runtime's logarithm.
    let log = x
        .abs()
        .apply("Max", &[graph.float(f64::MIN_POSITIVE)])
        .apply("Log", &[]);
    let bits = log * graph.float(std::f64::consts::LOG2_E)
        + graph.float(f64::from(PLACE_OF_ONE * DIGIT_BITS - 54));
    let place = (bits / graph.float(DIGIT_BITS.into())).cast(INT64);
    // The worth of a place may not fit in f64, but its square root does.
    let roots = (0..PLACES as i32).map(|place| two_to((place - PLACE_OF_ONE) * DIGIT_BITS / 2));
    let root = graph.floats(&[PLACES], roots).gather(0, place);
    let worths = graph.floats(
        &[DIGITS],
        (0..DIGITS as i32).map(|digit| two_to(digit * DIGIT_BITS)),
    );
    let shifted = (x / root / root).unsqueeze(2) / worths;
    let low = graph.op(
        "Mod",
        &[shifted, graph.float(two_to(DIGIT_BITS))],
        vec![Attribute::int("fmod", 1)],
    );
    (place, low.cast(INT64).cast(DOUBLE))
}
