use liegauge_kernel::grid::Axis;
use liegauge_kernel::stencil::{Stencil, min_points};
use liegauge_kernel::{Error, Isa};
use proptest::prelude::*;

use super::{bits, isas, lines, noise, oddities, plant, seeded};

pub fn shapes() -> impl Iterator<Item = (usize, usize, bool)> {
    let at = |order| {
        [2, 4, 6, 8]
            .into_iter()
            .flat_map(move |accuracy| [false, true].map(|periodic| (order, accuracy, periodic)))
    };
    (1..=6).flat_map(at)
}

pub fn apply(isa: Isa, stencil: &Stencil, input: &[f64], inner: usize) -> Vec<f64> {
    let mut output = vec![0.0; input.len()];
    stencil.apply(isa, input, inner, &mut output).unwrap();
    output
}

#[test]
fn errors_fall_at_the_stated_order() {
    for (order, accuracy, periodic) in shapes() {
        // Steps large enough that truncation outweighs rounding.
        let error = |per_wave: usize| {
            let step = std::f64::consts::TAU / per_wave as f64;
            let axis = Axis {
                len: per_wave,
                start: 0.0,
                step,
                periodic,
            };
            let stencil = Stencil::new(&axis, order, accuracy).unwrap();
            let wave = |turned: usize| -> Vec<_> {
                let phase = |i| axis.coordinate(i) + turned as f64 * std::f64::consts::FRAC_PI_2;
                (0..per_wave)
                    .flat_map(|i| [libm::cos(phase(i)), libm::sin(phase(i))])
                    .collect()
            };
            let result = apply(Isa::detect(), &stencil, &wave(0), 2);
            let errors: Vec<_> = result
                .iter()
                .zip(wave(order))
                .map(|(result, exact)| result - exact)
                .collect();
            errors
                .chunks(2)
                .map(|error| libm::hypot(error[0], error[1]))
                .max_by(f64::total_cmp)
                .unwrap()
        };
        let rate = libm::log(error(20) / error(30)) / libm::log(1.5);
        assert!(
            (rate - accuracy as f64).abs() < 0.2,
            "order {order}, accuracy {accuracy}, periodic {periodic}: {rate}"
        );
    }
}

#[test]
fn the_simplest_stencil_is_numpys_gradient() {
    let stencil = Stencil::new(&Axis::bounded(6, 0.0, 2.0), 1, 2).unwrap();
    // numpy.gradient([1, 2, 4, 7, 11, 17], 2.0, edge_order=2)
    let result = apply(
        Isa::detect(),
        &stencil,
        &[1.0, 2.0, 4.0, 7.0, 11.0, 17.0],
        1,
    );
    assert_eq!(result, [0.25, 0.75, 1.25, 1.75, 2.5, 3.5]);
}

#[test]
fn a_missing_sample_spreads_over_the_windows_that_hold_it() {
    let missing = |periodic, at: usize| -> Vec<_> {
        let stencil = Stencil::new(
            &Axis {
                len: 12,
                start: 0.0,
                step: 1.0,
                periodic,
            },
            1,
            4,
        )
        .unwrap();
        let result = apply(
            Isa::detect(),
            &stencil,
            &plant(noise(1, 12), &[(at, f64::NAN)]),
            1,
        );
        (0..12).filter(|&i| result[i].is_nan()).collect()
    };
    assert_eq!(missing(true, 0), [0, 1, 2, 10, 11]);
    assert_eq!(missing(false, 0), [0, 1, 2]);
    assert_eq!(missing(false, 6), [4, 5, 6, 7, 8]);
    assert_eq!(missing(false, 7), [5, 6, 7, 8, 9, 10, 11]);
}

#[test]
fn refuses_what_it_cannot_do() {
    let new =
        |len, step, order, accuracy| Stencil::new(&Axis::bounded(len, 0.0, step), order, accuracy);
    assert_eq!(new(20, 1.0, 7, 2).unwrap_err(), Error::Order);
    assert_eq!(new(20, 1.0, 1, 3).unwrap_err(), Error::Accuracy);
    assert_eq!(new(3, 1.0, 2, 2).unwrap_err(), Error::TooFewPoints);
    assert_eq!(new(20, f64::NAN, 1, 2).unwrap_err(), Error::Axis);
    assert_eq!(new(20, 1e-60, 6, 2).unwrap_err(), Error::Step);
    let (stencil, isa) = (new(4, 1.0, 1, 2).unwrap(), Isa::detect());
    assert_eq!(
        stencil.apply(isa, &[0.0; 6], 1, &mut [0.0; 6]),
        Err(Error::Length)
    );
    assert_eq!(
        stencil.apply(isa, &[0.0; 4], 0, &mut [0.0; 4]),
        Err(Error::Length)
    );
    assert_eq!(
        stencil.apply_range(isa, &[0.0; 4], 1, 3..5, &mut [0.0; 2]),
        Err(Error::Length)
    );
    assert_eq!(
        stencil.combine(isa, 1, &[&[0.0], &[0.0]], &mut [0.0]),
        Err(Error::Length)
    );
}

#[test]
fn rows_long_enough_for_tiles_give_the_bits_of_single_lines() {
    for (inner, accuracy, periodic) in [(8195, 4, true), (8704, 8, false), (8300, 6, true)] {
        let axis = Axis {
            periodic,
            ..Axis::bounded(15, 0.0, 0.3)
        };
        let stencil = Stencil::new(&axis, 1, accuracy).unwrap();
        let mut input = noise(inner, 15 * inner);
        input[7 * inner - 1] = -f64::NAN;
        let expected = lines(&input, 15, inner).concat();
        let expected = apply(Isa::SCALAR, &stencil, &expected, 1);
        for isa in Isa::available() {
            let found = lines(&apply(isa, &stencil, &input, inner), 15, inner).concat();
            assert!(bits(&found) == bits(&expected), "{inner} on {isa:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn every_route_gives_the_same_bits(
        (order, accuracy, periodic) in prop::sample::select(shapes().collect::<Vec<_>>()),
        extra in prop_oneof![3 => 0..45_usize, 1 => 120..130_usize, 1 => 1015..1025_usize],
        (outer, inner) in prop_oneof![2 => (1..20_usize, Just(1)), 2 => (1..3_usize, 2..19_usize), 1 => (1..3_usize, 60..80_usize)],
        cut in 0..40_usize, oddities in oddities(), isa in isas(),
    ) {
        let len = min_points(order, accuracy, periodic) + extra;
        let stencil = Stencil::new(&Axis { len, start: 0.0, step: -0.3, periodic }, order, accuracy).unwrap();
        let input = plant(noise(len, outer * len * inner), &oddities);
        let batch = apply(isa, &stencil, &input, inner);
        for (line, result) in lines(&input, len, inner).iter().zip(lines(&batch, len, inner)) {
            prop_assert_eq!(bits(&apply(Isa::SCALAR, &stencil, line, 1)), bits(&result));
        }

        let (block, cut) = (&input[..len * inner], cut % len);
        let mut pieces = vec![0.0; block.len()];
        let (before, after) = pieces.split_at_mut(cut * inner);
        stencil.apply_range(isa, block, inner, 0..cut, before).unwrap();
        stencil.apply_range(isa, block, inner, cut..len, after).unwrap();
        prop_assert_eq!(bits(&pieces), bits(&batch[..block.len()]));

        for (index, output) in pieces.chunks_mut(inner).enumerate() {
            let rows: Vec<_> = stencil.taps(index).map(|tap| &block[tap * inner..][..inner]).collect();
            output.fill(0.0);
            stencil.combine(isa, index, &rows, output).unwrap();
        }
        prop_assert_eq!(bits(&pieces), bits(&batch[..block.len()]));
    }
}
