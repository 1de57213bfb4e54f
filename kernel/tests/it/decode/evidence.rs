use liegauge_kernel::Error;
use liegauge_kernel::decode::{Decision, RationalHead};
use num_rational::BigRational;
use proptest::collection::vec;

use super::*;

fn check(terms: &[(f64, f64)], bias: f64) -> Evidence {
    let (weights, x): (Vec<f64>, Vec<f64>) = terms.iter().copied().unzip();
    let exact = BigRational::from_float;
    let sum = terms.iter().try_fold(exact(bias), |sum, &(w, x)| {
        Some(Some(sum? + exact(w)? * exact(x)?))
    });
    let evidence = Evidence::of_affine(&weights, &x, bias).unwrap();
    assert_eq!(
        evidence == Evidence::ProvenZero,
        sum.flatten() == exact(0.0),
        "{terms:?} + {bias:e}"
    );
    evidence
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn agrees_with_big_rationals(factors in vec((any_f64(), any_f64()), 0..3), extra in any_f64()) {
        // Each product cancels against two others, so digits must carry.
        let mut terms = vec![];
        for (w, x) in factors {
            let high = f64::from_bits(x.to_bits() >> 23 << 23);
            terms.extend([(w, x), (-high, w), (w, high - x)]);
        }
        let finite = terms.iter().all(|(w, x)| w.is_finite() && x.is_finite());
        prop_assert_eq!(check(&terms, 0.0) == Evidence::ProvenZero, finite);
        check(&terms, extra);
        terms.push((extra, 5e-324));
        check(&terms, 0.0);
    }
}

#[test]
fn a_carry_out_of_the_top_digit_is_not_lost() {
    for shift in 0..130 {
        let mut terms = vec![(1.0, 1.0), (-1.0, 1.0)];
        terms.extend([(libm::scalbn(1.0, shift), 1.0); 8]);
        assert_eq!(check(&terms, 0.0), Evidence::Unproven);
        assert_eq!(
            check(&terms, -libm::scalbn(8.0, shift)),
            Evidence::ProvenZero
        );
    }
}

#[test]
fn the_head_tells_a_true_pole_from_a_rounded_one() {
    let head = RationalHead::new(
        &[0.0, 0.0, 0.0, 3.0, 0.0, 2.0, 0.0, 1.0],
        &[1.0, 1.0, 1.0, -1.0],
    )
    .unwrap();
    assert_eq!((head.features(), head.width()), (3, 2));
    let (decoder, mut core) = (decoder(1e-6, None), [0.0; 2]);
    let mut check = |x: [f64; 3], q: f64, decision: Decision<&[f64]>| {
        assert_eq!(head.evaluate(&x, &mut core).unwrap().0, q);
        assert_eq!(
            head.decode(&decoder, &x, &mut core).unwrap().decision,
            decision
        );
    };
    check(
        [1.0, 2.0, 0.0],
        2.0,
        Decision::Accepted {
            core: &[1.5, 2.5],
            gap: false,
        },
    );
    check([1e20, 1.0, -1e20], -1.0, Decision::ExactBottom);
    check([1.0, 1e-20, 0.0], 0.0, Decision::NoCore);

    assert_eq!(head.evaluate(&[1.0], &mut core), Err(Error::Length));
    assert_eq!(
        RationalHead::new(&[1.0; 3], &[1.0; 2]).err(),
        Some(Error::Length)
    );
    assert_eq!(
        RationalHead::new(&[NAN], &[1.0]).err(),
        Some(Error::NotFinite)
    );
}
