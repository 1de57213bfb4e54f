use liegauge_kernel::decode::State;
use proptest::collection::vec;

use super::*;

/// Every threshold that a policy allows, subnormal ones and those next to 1 included.
fn any_tau() -> impl Strategy<Value = f64> {
    let one = 1f64.to_bits();
    prop_oneof![
        1..=one,
        1..1u64 << 52,
        1u64 << 49..1 << 51,
        one - 300..=one,
        1e-9f64.to_bits()..one
    ]
    .prop_map(f64::from_bits)
}

fn any_evidence() -> impl Strategy<Value = Evidence> {
    prop_oneof![7 => Just(Evidence::Unproven), 1 => Just(Evidence::ProvenZero)]
}

/// `±odd · 2^exponent`
fn dyadic(odd: i64, exponent: i32) -> f64 {
    libm::scalbn(odd as f64, exponent)
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn exact_rescaling_changes_no_bit(
        tuple in vec((prop_oneof![-1i64 << 40..1 << 40, -1i64..2], -1074i32..970), 2..5),
        near in any::<bool>(),
        (factor, shift) in (prop_oneof![-4096i64..0, 1i64..4096], -2044i32..2044),
        tau in any_tau(),
    ) {
        // 40 bits times 12 bits is exact, as long as the exponents stay in range.
        let exponent = |e: i32| if near { (tuple[0].1 + e % 30).clamp(-1074, 969) } else { e };
        let exponents = tuple.iter().map(|&(_, e)| exponent(e));
        let shift = shift.clamp(-1074 - exponents.clone().min().unwrap(), 970 - exponents.max().unwrap());
        let decode = |factor: i64, shift: i32| {
            let c = Vec::from_iter(tuple.iter().map(|&(m, e)| dyadic(m * factor, exponent(e) + shift)));
            scalar(&decoder(tau, None), &c[1..], c[0], Evidence::Unproven)
        };
        prop_assert_eq!(decode(1, 0), decode(factor, shift));
    }

    #[test]
    fn the_state_machine_keeps_its_promises(p in vec(any_f64(), 1..4), q in any_f64(), tau in any_tau(), evidence in any_evidence()) {
        let got = scalar(&decoder(tau, None), &p, q, evidence);
        let (score, state) = (f64::from_bits(got.score), got.outcome.state());
        let valid = p.iter().chain([&q]).all(|c| c.is_finite()) && p.iter().chain([&q]).any(|&c| c != 0.0);
        prop_assert_eq!(score.is_nan(), !valid);
        prop_assert_eq!(state == State::ExactBottom, valid && evidence == Evidence::ProvenZero);
        if valid {
            let unit = Vec::from_iter([got.score].into_iter().chain(got.unit_p).map(f64::from_bits));
            prop_assert!(score.is_sign_positive() && score <= 1.0);
            prop_assert!(unit.iter().find(|&&c| c != 0.0).is_some_and(|&witness| witness > 0.0));
            prop_assert!(!bits(&unit).contains(&(-0f64).to_bits()));
            prop_assert!((unit.iter().map(|c| c * c).sum::<f64>() - 1.0).abs() < 1e-15);
        }
        // The core is kept on both sides of the threshold.
        let core = Vec::from_iter(p.iter().map(|p| p / q + 0.0));
        let finite = valid && evidence == Evidence::Unproven && core.iter().all(|c| c.is_finite());
        prop_assert_eq!(state == State::Finite, finite);
        prop_assert_eq!(got.core, if finite { bits(&core) } else { bits(&vec![NAN; p.len()]) });
        prop_assert_eq!(got.outcome.is_accepted(), finite && score >= tau);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn fast_paths_agree_around_both_thresholds(a in any_tau(), b in any_tau(), q in any_f64(), stride in prop_oneof![1i64..4, 1i64 << 8..1 << 50]) {
        let (tau, tau_gap) = if a < b { (a, b) } else { (b, a) };
        let decoder = decoder(tau, Some(tau_gap));
        let mut p = vec![];
        // Around the crossing, and around both edges of the band that needs the score.
        for score in [tau, tau_gap].into_iter().flat_map(|t| [t, t * (1.0 - 1.4e-14), t * (1.0 + 1.4e-14)]) {
            let crossing = q * ((1.0 - score) * (1.0 + score)).abs().sqrt() / score;
            p.extend((-24..24).map(|ulps| f64::from_bits(crossing.to_bits().wrapping_add_signed(ulps * stride))));
        }
        let expected = Vec::from_iter(p.iter().map(|&p| scalar(&decoder, &[p], q, Evidence::Unproven)));
        check_batch(&decoder, &Batch::pairs(&p, &vec![q; p.len()]).unwrap(), &vec![Evidence::Unproven; p.len()], &expected);
    }

    #[test]
    fn a_threshold_at_the_score_accepts_and_one_ulp_more_rejects(p in any_f64(), q in any_f64()) {
        let decided = |tau| decoder(tau, None).decide(p, q, Evidence::Unproven).outcome();
        if let (Some(score), true) = (decoder(1.0, None).decode(p, q, Evidence::Unproven).score, (p / q).is_finite()) {
            prop_assert_eq!(decided(score), Outcome::Accepted);
            prop_assert!(score == 1.0 || decided(score.next_up()) == Outcome::BelowThreshold);
        }
    }

    #[test]
    fn batches_along_any_axis_match_single_tuples(
        (outer, width, inner) in (0usize..11, 1usize..7, 1usize..11),
        tuples in vec((vec(any_f64(), 6), any_f64(), any_evidence()), 100),
        repeat_q in any::<bool>(),
        tau in any_tau(),
    ) {
        let (tuples, decoder) = (&tuples[..outer * inner], decoder(tau, Some(tau.sqrt())));
        let (mut p, mut q) = (vec![], vec![]);
        for slab in tuples.chunks(inner) {
            for i in 0..width {
                p.extend(slab.iter().map(|tuple| tuple.0[i]));
                q.extend(slab.iter().map(|tuple| tuple.1).filter(|_| repeat_q || i == 0));
            }
        }
        let expected = Vec::from_iter(tuples.iter().map(|(p, q, evidence)| scalar(&decoder, &p[..width], *q, *evidence)));
        let evidence = Vec::from_iter(tuples.iter().map(|tuple| tuple.2));
        check_batch(&decoder, &Batch::new(&p, &q, Layout { outer, width, inner }).unwrap(), &evidence, &expected);
    }
}
