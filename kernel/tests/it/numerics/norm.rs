use liegauge_kernel::norm::{self, Accumulator, Norm};
use liegauge_kernel::{Error, Isa};
use proptest::prelude::*;

use super::{bits, noise, oddities, plant, seeded};

const NORMS: [Norm; 4] = [Norm::L1, Norm::L2, Norm::Max, Norm::Rms];

#[test]
fn the_ends_of_the_range_are_exact() {
    let isa = Isa::detect();
    assert_eq!(norm::l2(isa, &[3.0 * 5e-324, -4.0 * 5e-324]), 5.0 * 5e-324);
    assert_eq!(norm::l2(isa, &[1e-300, 1.0, f64::MIN]), f64::MAX);
    assert_eq!(norm::rms(isa, &[f64::MAX; 64]), f64::MAX);
    assert_eq!(
        norm::relative_l2(isa, &[f64::MAX / 4.0; 64], &[f64::MAX; 64]),
        0.25
    );
    assert_eq!(norm::relative_l2(isa, &[3.0, 4.0], &[0.0]), 5.0 / 1e-12);
    assert_eq!(norm::l2(isa, &[1.0, f64::NEG_INFINITY]), f64::INFINITY);
    assert_eq!(
        bits(&NORMS.map(|norm| norm.of(isa, &[]))),
        bits(&[0.0, 0.0, 0.0, f64::NAN])
    );
}

#[test]
fn only_an_accumulator_skips_missing_samples() {
    let (isa, values) = (Isa::detect(), [3.0, f64::NAN, -4.0]);
    assert!(NORMS.iter().all(|norm| norm.of(isa, &values).is_nan()));
    assert!(norm::relative_l2(isa, &[1.0], &values).is_nan());
    for (norm, expected) in NORMS.into_iter().zip([7.0, 5.0, 4.0, 12.5_f64.sqrt()]) {
        let mut total = Accumulator::new(norm);
        total.add(isa, &values);
        assert_eq!(
            (total.value(), total.count(), total.missing()),
            (expected, 2, 1)
        );
        assert_eq!(total.add_difference(isa, &values, &[]), Err(Error::Length));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_pieces_give_the_bits_of_one_sample_at_a_time(
        norm in prop::sample::select(NORMS.to_vec()),
        len in prop_oneof![0..70_usize, 1000..1100_usize, 2040..2100_usize],
        piece in prop_oneof![1..70_usize, Just(4000)],
        scale in prop::sample::select(vec![0.0, 1e-200, 8e-37, 1.0, 1e143, 3.2e144, 1e300]),
        oddities in oddities(),
    ) {
        let samples = |seed| noise(seed, len).iter().map(|value| value * scale / 2.0).collect();
        let (values, others): (_, Vec<_>) = (plant(samples(1), &oddities), samples(2));
        let differences: Vec<_> = values.iter().zip(&others).map(|(value, other)| value - other).collect();
        let outcome = |total: &Accumulator| (bits(&[total.value()]), total.count(), total.missing());
        let mut single = Accumulator::new(norm);
        differences.chunks(1).for_each(|sample| single.add(Isa::SCALAR, sample));
        for isa in Isa::available() {
            let (mut plain, mut fused) = (Accumulator::new(norm), Accumulator::new(norm));
            differences.chunks(piece).for_each(|piece| plain.add(isa, piece));
            for (values, others) in values.chunks(piece).zip(others.chunks(piece)) {
                fused.add_difference(isa, values, others).unwrap();
            }
            prop_assert_eq!(outcome(&plain), outcome(&single));
            prop_assert_eq!(outcome(&fused), outcome(&single));
        }
    }
}
