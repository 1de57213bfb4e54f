use liegauge_kernel::Error;
use liegauge_kernel::sweep::{Class, EPSILONS, classify, median};

use super::noise;

#[test]
fn the_default_steps_have_numpys_bits() {
    let numpy = [
        0x3f1a36e2eb1c432d,
        0x3f34b96be9c2da2c,
        0x3f50624dd2f1a9fc,
        0x3f69e7c6e43390b7,
        0x3f847ae147ae147b,
        0x3fa030dc4ea03a72,
        0x3fb999999999999a,
    ];
    assert_eq!(EPSILONS.map(f64::to_bits), numpy);
}

#[test]
fn each_threshold_belongs_to_the_better_class() {
    let class = |first, middle, last| classify(&[first, middle, middle, middle, last]).unwrap();
    assert_eq!(class(1e-6, 1e-5, 1e-4), Class::Exact);
    assert_eq!(class(1e-6_f64.next_up(), 1e-5, 1e-4), Class::Approximate);
    assert_eq!(class(1e-6, 1e-5, 1e-4_f64.next_up()), Class::Approximate);
    assert_eq!(class(1e-12, 0.0, 0.0), Class::Exact);
    assert_eq!(class(1e-12_f64.next_up(), 0.0, 0.0), Class::Approximate);
    assert_eq!(class(1e-2, 1e-1, 0.0), Class::Approximate);
    assert_eq!(class(1e-2_f64.next_up(), 1e-1, 1e-1), Class::Failed);
    assert_eq!(class(0.0, 1e-1_f64.next_up(), 0.0), Class::Failed);
    assert_eq!(class(0.0, f64::NAN, 0.0), Class::Failed);
    assert_eq!(classify(&[0.0; 4]), Err(Error::Sweep));
    assert_eq!(classify(&[-1.0; 5]), Err(Error::Sweep));
}

#[test]
fn the_median_is_the_middle_of_the_sorted_values() {
    for len in 1..40 {
        let mut values: Vec<_> = noise(len, len)
            .iter()
            .map(|value| (value * 9.0).round() / 7.0)
            .collect();
        let found = median(&values);
        values.sort_by(f64::total_cmp);
        assert_eq!(found, (values[(len - 1) / 2] + values[len / 2]) / 2.0);
    }
    assert_eq!(median(&[f64::MAX; 2]), f64::MAX);
    assert_eq!(median(&[1.0, f64::INFINITY]), f64::INFINITY);
    assert!(median(&[]).is_nan() && median(&[1.0, 2.0, f64::NAN]).is_nan());
}
