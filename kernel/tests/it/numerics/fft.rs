use liegauge_kernel::fft::{Fft, MAX_LEN, RealFft};
use liegauge_kernel::{Error, Isa};
use proptest::prelude::*;

use super::{bits, isas, lines, noise, oddities, plant, seeded};

/// Every short length, each radix, both sides of the cache block, primes and twice a prime.
pub fn lengths() -> impl Iterator<Item = usize> {
    (1..=66).chain([
        100, 127, 128, 129, 243, 250, 256, 360, 511, 512, 514, 540, 1009, 1024,
    ])
}

pub fn complex(
    isa: Isa,
    len: usize,
    inner: usize,
    inverse: bool,
    values: &[[f64; 2]],
) -> Vec<[f64; 2]> {
    let plan = Fft::new(len, vec![f64::NAN; Fft::storage_len(len)]).unwrap();
    let (mut values, mut scratch) = (values.to_vec(), vec![f64::NAN; Fft::scratch_len(len)]);
    let run = if inverse { Fft::inverse } else { Fft::forward };
    run(&plan, isa, &mut values, inner, &mut scratch).unwrap();
    values
}

/// The modes of `rows`, and the rows from those modes.
pub fn there_and_back(isa: Isa, len: usize, rows: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let plan = RealFft::new(len, vec![f64::NAN; RealFft::storage_len(len)]).unwrap();
    let mut scratch = vec![f64::NAN; RealFft::scratch_len(len)];
    let (mut modes, mut back) = (
        vec![[0.0; 2]; rows.len() / len * (len / 2 + 1)],
        vec![0.0; rows.len()],
    );
    plan.forward(isa, rows, &mut modes, &mut scratch).unwrap();
    plan.inverse(isa, &modes, &mut back, &mut scratch).unwrap();
    (modes.into_flattened(), back)
}

#[test]
fn the_inverse_ignores_imaginary_parts_that_a_real_row_lacks() {
    let plan = RealFft::new(4, [0.0; RealFft::storage_len(4)]).unwrap();
    let (modes, mut row) = ([[10.0, 7.0], [-2.0, 2.0], [-2.0, 7.0]], [0.0; 4]);
    plan.inverse(
        Isa::detect(),
        &modes,
        &mut row,
        &mut [0.0; RealFft::scratch_len(4)],
    )
    .unwrap();
    assert_eq!(row, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn refuses_bad_sizes() {
    assert_eq!(Fft::new(0, [0.0; 8]).unwrap_err(), Error::TooFewPoints);
    assert_eq!(Fft::new(8, [0.0; 8]).unwrap_err(), Error::Scratch);
    for len in [MAX_LEN + 1, usize::MAX] {
        assert_eq!(
            RealFft::new(len, vec![0.0; RealFft::storage_len(len)]).unwrap_err(),
            Error::Capacity
        );
    }
    let plan = RealFft::new(4, [0.0; RealFft::storage_len(4)]).unwrap();
    let run = |rows, modes, scratch| {
        plan.forward(
            Isa::detect(),
            &vec![0.0; rows],
            &mut vec![[0.0; 2]; modes],
            &mut vec![0.0; scratch],
        )
    };
    let enough = RealFft::scratch_len(4);
    assert_eq!(run(5, 3, enough), Err(Error::Length));
    assert_eq!(run(8, 3, enough), Err(Error::Length));
    assert_eq!(run(4, 3, enough - 1), Err(Error::Scratch));
    assert_eq!(run(0, 0, enough), Ok(()));
}

#[test]
fn a_line_alone_keeps_the_signs_of_its_zeros() {
    for (len, inverse) in lengths().flat_map(|len| [(len, false), (len, true)]) {
        let signs = noise(len, 2 * len);
        let mixed: Vec<f64> = signs.iter().map(|sign| 0.0 * sign).collect();
        for zeros in [mixed, vec![-0.0; 2 * len]] {
            let on = |isa| bits(complex(isa, len, 1, inverse, zeros.as_chunks().0).as_flattened());
            assert!(
                Isa::available().all(|isa| on(isa) == on(Isa::SCALAR)),
                "{len}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_complex_line_has_the_same_bits_in_any_batch(
        len in prop::sample::select(lengths().collect::<Vec<_>>()),
        (outer, inner) in prop_oneof![(Just(1), Just(1)), (1..12_usize, 1..4_usize)],
        inverse: bool, oddities in oddities(), isa in isas(),
    ) {
        let values = plant(noise(len, 2 * outer * len * inner), &oddities);
        let values = values.as_chunks().0;
        let batch = complex(isa, len, inner, inverse, values);
        for (line, result) in lines(values, len, inner).iter().zip(lines(&batch, len, inner)) {
            let alone = complex(Isa::SCALAR, len, 1, inverse, line);
            prop_assert_eq!(bits(alone.as_flattened()), bits(result.as_flattened()));
        }
    }

    #[test]
    fn a_real_row_has_the_same_bits_in_any_batch(
        len in prop::sample::select(lengths().collect::<Vec<_>>()), rows in prop_oneof![Just(1), 2..18_usize],
        oddities in oddities(), isa in isas(),
    ) {
        let rows = plant(noise(len, rows * len), &oddities);
        let (modes, back): (Vec<_>, Vec<_>) = rows.chunks(len).map(|row| there_and_back(Isa::SCALAR, len, row)).unzip();
        let batch = there_and_back(isa, len, &rows);
        prop_assert_eq!(bits(&batch.0), bits(&modes.concat()));
        prop_assert_eq!(bits(&batch.1), bits(&back.concat()));
    }
}
