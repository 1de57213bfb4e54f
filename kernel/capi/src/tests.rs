//! The header and the guards. `conformance/targets/run` checks the results, from C.

use std::ptr::{null, null_mut};

use crate::decode::*;
use crate::derivative::*;
use crate::measure::*;
use crate::policy::*;
use crate::residual::*;
use crate::status::Status;

#[test]
fn the_header_is_current() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = root.join("include/liegauge.h");
    let bindings = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap())
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap();
    if std::env::var_os("LIEGAUGE_UPDATE").is_some() {
        bindings.write_to_file(&path);
    }
    let mut header = Vec::new();
    bindings.write(&mut header);
    assert!(
        std::fs::read(path).unwrap() == header,
        "liegauge.h is stale: run this test with LIEGAUGE_UPDATE=1"
    );
}

const AXIS: Axis = Axis {
    len: 4,
    start: 0.0,
    step: 1.0,
    periodic: true,
};

#[test]
fn bad_buffers_are_refused() {
    let mut plan = [0; LIEGAUGE_STENCIL_WORDS];
    let mut memory = [0.0; 9];
    let (plan, at) = (plan.as_mut_ptr(), memory.as_mut_ptr());
    unsafe {
        assert_eq!(
            liegauge_stencil_init(plan, 3, &AXIS, 1, 2),
            Status::ShortPlan
        );
        assert_eq!(
            liegauge_stencil_init(null_mut(), 0, &AXIS, 1, 2),
            Status::Null
        );
        assert_eq!(
            liegauge_stencil_init(plan, LIEGAUGE_STENCIL_WORDS, null(), 1, 2),
            Status::Null
        );
        assert_eq!(
            liegauge_stencil_init(plan, LIEGAUGE_STENCIL_WORDS, &AXIS, 1, 2),
            Status::Ok
        );
        for (input, output, len, expected) in [
            (at, at.add(4), 4, Status::Ok),
            (at.add(4), at, 4, Status::Ok),
            (null_mut(), at, 4, Status::Null),
            (at, null_mut(), 4, Status::Null),
            (at, at.add(4), 3, Status::Length),
            (at, at.add(4), usize::MAX, Status::Capacity),
            (at, at.add(4).byte_add(1), 4, Status::Misaligned),
            (at, at, 4, Status::Overlap),
            (at, at.add(3), 4, Status::Overlap),
            (at.add(3), at, 4, Status::Overlap),
            (at, plan.add(5).cast(), 4, Status::Overlap),
        ] {
            assert_eq!(
                liegauge_stencil_apply(plan, input, 4, 1, output, len),
                expected
            );
        }
        assert_eq!(liegauge_relative_l2(at, 4, at, 4, at.add(4)), Status::Ok);
        assert_eq!(
            liegauge_relative_l2(at, 4, at, 4, at.add(3)),
            Status::Overlap
        );
        assert_eq!(liegauge_norm_of(Norm::L1 as u32, null(), 0, at), Status::Ok);
        assert_eq!(liegauge_norm_of(4, null(), 0, at), Status::Argument);
    }
}

#[test]
fn only_a_plan_of_the_right_kind_in_its_own_place_is_used() {
    let mut plan = vec![0; liegauge_spectral_words(4)];
    let (input, mut output) = ([1.0; 4], [0.0; 4]);
    unsafe {
        let mut apply = |plan: &mut [u64]| {
            liegauge_spectral_apply(
                plan.as_mut_ptr(),
                input.as_ptr(),
                4,
                1,
                output.as_mut_ptr(),
                4,
            )
        };
        let init = |plan: &mut [u64], order| {
            liegauge_spectral_derivative_init(plan.as_mut_ptr(), plan.len(), &AXIS, order)
        };
        assert_eq!(apply(&mut plan), Status::NoPlan);
        assert_eq!(init(&mut plan[1..], 1), Status::ShortPlan);
        assert_eq!(init(&mut plan, 1), Status::Ok);
        assert_eq!(apply(&mut plan), Status::Ok);
        assert_eq!(apply(&mut plan.clone()), Status::NoPlan);
        assert_eq!(liegauge_monitor_restart(plan.as_mut_ptr()), Status::NoPlan);
        assert_eq!(init(&mut plan, 7), Status::Order);
        assert_eq!(apply(&mut plan), Status::NoPlan);
    }
}

#[test]
fn a_batch_checks_its_proofs_and_lengths() {
    let mut policy = [0; LIEGAUGE_POLICY_WORDS];
    let settings = Settings {
        tau: 1e-6,
        tau_gap: 0.0,
        coordinate_axis: 0,
        has_tau_gap: false,
        has_coordinate_axis: false,
    };
    let (p, q) = ([3.0, 1.0], [-4.0, 1e-17]);
    let batch = Batch {
        p: p.as_ptr(),
        p_len: 2,
        q: q.as_ptr(),
        q_len: 2,
        width: 1,
        inner: 1,
    };
    let (mut cores, mut outcomes) = ([0.0; 2], [Outcome::AllZero; 2]);
    unsafe {
        assert_eq!(
            liegauge_policy_init(policy.as_mut_ptr(), policy.len(), &settings),
            Status::Ok
        );
        let mut decode = |batch: Batch, proofs: [u8; 2], tuples| {
            let (cores, outcomes) = (cores.as_mut_ptr(), outcomes.as_mut_ptr());
            let (policy, proofs) = (policy.as_ptr(), proofs.as_ptr());
            liegauge_decode_batch(
                policy,
                &batch,
                proofs,
                cores,
                2,
                outcomes,
                null_mut(),
                tuples,
            )
        };
        assert_eq!(decode(batch, [0, 2], 2), Status::Argument);
        assert_eq!(decode(batch, [0, 1], 1), Status::Length);
        assert_eq!(
            decode(Batch { width: 0, ..batch }, [0, 1], 2),
            Status::NoNumerator
        );
        assert_eq!(
            decode(Batch { inner: 3, ..batch }, [0, 1], 2),
            Status::Length
        );
        assert_eq!(decode(batch, [0, 1], 2), Status::Ok);
    }
    assert_eq!(
        (cores[0], outcomes),
        (-0.75, [Outcome::Accepted, Outcome::ProvenZero])
    );
}
