//! Policies of strict decoding.

use core::ffi::c_char;

use liegauge_kernel::decode::Decoder;
use liegauge_kernel::policy::StrictDecodePolicy;

use crate::call::Call;
use crate::plan::{Planned, plan_words};
use crate::status::{Status, status};

/// The words of a policy's plan.
pub const LIEGAUGE_POLICY_WORDS: usize = 16;
const _: () = assert!(plan_words::<Policy>(&[]) <= LIEGAUGE_POLICY_WORDS);

/// The bytes that hold the JSON of any policy, with its terminating zero.
pub const LIEGAUGE_POLICY_JSON_LEN: usize = 400;
const _: () = assert!(StrictDecodePolicy::JSON_LEN < LIEGAUGE_POLICY_JSON_LEN);

pub(crate) struct Policy {
    pub decoder: Decoder,
    policy: StrictDecodePolicy,
}

impl Planned for Policy {
    const KIND: u8 = 5;
}

impl From<StrictDecodePolicy> for Policy {
    fn from(policy: StrictDecodePolicy) -> Self {
        let decoder = Decoder::new(&policy);
        Self { decoder, policy }
    }
}

/// What a policy sets. It needs 0 < tau <= tau_gap <= 1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Settings {
    /// A tuple that scores less is rejected.
    pub tau: f64,
    /// An accepted tuple that scores less is flagged.
    pub tau_gap: f64,
    /// The axis of a tuple's numerators. It is recorded and hashed; a batch gives the layout.
    pub coordinate_axis: i32,
    /// Whether tau_gap counts.
    pub has_tau_gap: bool,
    /// Whether coordinate_axis counts. Without one, tuples are pairs.
    pub has_coordinate_axis: bool,
}

/// Plans a policy from its settings.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_policy_init(
    policy: *mut u64,
    words: usize,
    settings: *const Settings,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let settings = call.value(settings)?;
        call.make_plan::<Policy>(policy, words, |_| {
            let tau_gap = settings.has_tau_gap.then_some(settings.tau_gap);
            let axis = i8::try_from(settings.coordinate_axis).or(Err(Status::PolicyAxis));
            let axis = settings.has_coordinate_axis.then_some(axis).transpose()?;
            Ok(StrictDecodePolicy::new(settings.tau, tau_gap, axis)?.into())
        })
    })
}

/// Plans a policy from len bytes of JSON. len does not count a terminating zero.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_policy_from_json(
    policy: *mut u64,
    words: usize,
    json: *const c_char,
    len: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let json = call.input(json.cast(), len)?;
        call.make_plan::<Policy>(policy, words, |_| {
            Ok(StrictDecodePolicy::from_json(json)?.into())
        })
    })
}

/// Writes a policy's JSON and a terminating zero, in at most capacity bytes.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_policy_to_json(
    policy: *const u64,
    json: *mut c_char,
    capacity: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let Policy { policy, .. } = call.plan(policy)?;
        let json = call.output(json.cast::<u8>(), capacity)?;
        let len = policy.to_json(json).ok_or(Status::Length)?.len();
        *json.get_mut(len).ok_or(Status::Length)? = 0;
        Ok(())
    })
}

/// Reads a policy's settings back.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_policy_get(
    policy: *const u64,
    settings: *mut Settings,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let Policy { policy, .. } = call.plan(policy)?;
        let found = Settings {
            tau: policy.tau(),
            tau_gap: policy.tau_gap().unwrap_or(0.0),
            coordinate_axis: policy.coordinate_axis().unwrap_or(0).into(),
            has_tau_gap: policy.tau_gap().is_some(),
            has_coordinate_axis: policy.coordinate_axis().is_some(),
        };
        call.set(settings, found)
    })
}

/// Writes the 32 bytes of a policy's SHA-256 hash, which the host computes too.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_policy_hash(
    policy: *const u64,
    hash: *mut u8,
    len: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let Policy { policy, .. } = call.plan(policy)?;
        let hash = <&mut [u8; 32]>::try_from(call.output(hash, len)?);
        *hash.or(Err(Status::Length))? = policy.hash().0;
        Ok(())
    })
}
