use liegauge_kernel::grid::Axis;
use liegauge_kernel::spectral::Spectral;
use liegauge_kernel::{Error, Isa};
use proptest::prelude::*;

use super::fft::lengths;
use super::{bits, isas, lines, noise, oddities, plant, seeded};

pub const STEP: f64 = -0.25;

/// A shift by `distance`, then derivatives 1 to 6, from one call.
pub fn filtered(isa: Isa, len: usize, inner: usize, distance: f64, input: &[f64]) -> Vec<Vec<f64>> {
    let dirty = |len| vec![f64::NAN; len];
    let plan = Spectral::new(
        &Axis::periodic(len, 1.0, STEP),
        dirty(Spectral::storage_len(len)),
    )
    .unwrap();
    let mut scratch = dirty(Spectral::scratch_len(len));
    let filter = |order| match order {
        0 => plan.shift(distance, dirty(Spectral::filter_len(len)), &mut scratch),
        _ => plan.derivative(order, dirty(Spectral::filter_len(len)), &mut scratch),
    };
    let filters: Vec<_> = (0..=6).map(filter).map(Result::unwrap).collect();
    let mut results = vec![dirty(input.len()); filters.len()];
    let mut outputs: Vec<_> = filters
        .iter()
        .zip(&mut results)
        .map(|(filter, result)| filter.to(result))
        .collect();
    plan.apply(isa, input, inner, &mut outputs, &mut scratch)
        .unwrap();
    results
}

#[test]
fn a_shift_by_whole_steps_rolls_the_row_however_far() {
    for (len, laps) in [(1, 0.0), (2, 1.0), (12, -3.0), (37, 1e12), (64, 1e12)] {
        let mut row = noise(len, len);
        let shifted = &filtered(
            Isa::detect(),
            len,
            1,
            (1.0 + laps * len as f64) * STEP,
            &row,
        )[0];
        row.rotate_right(1);
        assert!(
            shifted
                .iter()
                .zip(row)
                .all(|(shifted, rolled)| (shifted - rolled).abs() < 2e-15),
            "{len} points"
        );
    }
}

#[test]
fn refuses_what_it_cannot_do() {
    let plan = |axis| Spectral::new(&axis, [0.0; 64]);
    assert_eq!(
        plan(Axis::bounded(8, 0.0, 1.0)).unwrap_err(),
        Error::NotPeriodic
    );
    assert_eq!(plan(Axis::periodic(8, 0.0, 0.0)).unwrap_err(), Error::Axis);
    let (eight, mut scratch) = (plan(Axis::periodic(8, 0.0, 1e-60)).unwrap(), [0.0; 512]);
    assert_eq!(
        eight.derivative(0, [0.0; 64], &mut scratch).unwrap_err(),
        Error::Order
    );
    assert_eq!(
        eight.derivative(6, [0.0; 64], &mut scratch).unwrap_err(),
        Error::Step
    );
    assert_eq!(
        eight.derivative(1, [0.0; 15], &mut scratch).unwrap_err(),
        Error::Scratch
    );
    assert_eq!(
        eight.shift(f64::NAN, [0.0; 64], &mut scratch).unwrap_err(),
        Error::NotFinite
    );
    let filter = eight.derivative(1, [0.0; 64], &mut scratch).unwrap();
    let four = plan(Axis::periodic(4, 0.0, 1.0)).unwrap();
    assert_eq!(
        four.apply(
            Isa::SCALAR,
            &[0.0; 8],
            1,
            &mut [filter.to(&mut [0.0; 8])],
            &mut scratch
        ),
        Err(Error::Length)
    );
    assert_eq!(
        eight.apply(Isa::SCALAR, &[0.0; 8], 0, &mut [], &mut scratch),
        Err(Error::Length)
    );
}

proptest! {
    #![proptest_config(seeded(450))]

    #[test]
    fn a_line_has_the_same_bits_in_any_batch(
        len in prop::sample::select(lengths().chain([2048, 3000, 20480]).collect::<Vec<_>>()),
        (outer, inner) in prop_oneof![(Just(1), Just(1)), (1..20_usize, Just(1)), (1..3_usize, 2..18_usize)],
        oddities in oddities(), isa in isas(),
    ) {
        let input = plant(noise(len, outer * len * inner), &oddities);
        let batch: Vec<_> = filtered(isa, len, inner, 0.3, &input).iter().map(|result| lines(result, len, inner)).collect();
        for (index, line) in lines(&input, len, inner).iter().enumerate() {
            for (alone, batch) in filtered(Isa::SCALAR, len, 1, 0.3, line).iter().zip(&batch) {
                prop_assert_eq!(bits(alone), bits(&batch[index]));
                prop_assert!(!line.iter().any(|value| value.is_nan()) || alone.iter().all(|value| value.is_nan()));
            }
        }
    }
}
