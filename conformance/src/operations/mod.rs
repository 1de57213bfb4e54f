//! The protocol's operations. Each decodes its input once, for the kernel and the reference alike.

#![allow(
    clippy::needless_update,
    reason = "`operation!` always ends in the defaults"
)]

/// An operation's outputs or steps, in the order of its signature.
macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::Value::from($value)),*] };
}

/// An [`Operation`] with no steps and no reference, unless it says otherwise.
macro_rules! operation {
    ($name:literal, $($field:ident: $value:expr),* $(,)?) => {
        $crate::Operation {
            name: $name,
            stored: include_str!(concat!("../../vectors/v1/", $name, ".jsonl")),
            $($field: $value,)*
            ..$crate::Operation::PLAIN
        }
    };
}

pub(crate) mod algebra;
pub(crate) mod arrays;
pub(crate) mod decode;
pub(crate) mod flows;
pub(crate) mod fourier;
pub(crate) mod gauge;
mod input;
pub(crate) mod lines;
pub(crate) mod norms;
pub(crate) mod objects;
pub(crate) mod programs;
pub(crate) mod verify;
pub(crate) mod weak;

use std::fmt;

use liegauge::kernel::{self, Isa};

use crate::fields::Signature;
use crate::protocol::bad_request;
use crate::{Answer, Fields, Tolerance, Value};

/// Every operation, in the order of a run.
pub static OPERATIONS: [&Operation; 29] = [
    &norms::NORM,
    &norms::RELATIVE_L2,
    &norms::MEDIAN,
    &norms::CLASSIFY,
    &norms::EPSILONS,
    &lines::STENCIL,
    &lines::SPECTRAL_DERIVATIVE,
    &lines::SPECTRAL_SHIFT,
    &fourier::FFT,
    &fourier::RFFT,
    &fourier::IRFFT,
    &gauge::GAUGE,
    &gauge::GAUGE_BACKWARD,
    &decode::DECODE,
    &decode::EVIDENCE,
    &decode::HEAD,
    &objects::POLICY,
    &arrays::NORMALIZE_PROJECTIVE,
    &arrays::DECODE_ARRAYS,
    &programs::PROGRAM,
    &programs::RESIDUAL,
    &programs::MONITOR,
    &weak::WEAK,
    &flows::FLOW,
    &flows::RESAMPLE,
    &objects::OBJECT,
    &algebra::SPAN,
    &algebra::CLOSURE,
    &verify::VERIFY,
];

/// One operation of the protocol.
pub struct Operation {
    /// Its `op`.
    pub name: &'static str,
    pub(crate) stored: &'static str,
    pub(crate) inputs: Signature,
    pub(crate) outputs: Signature,
    pub(crate) steps: Signature,
    pub(crate) method: Method,
    ours: fn(Isa, &Fields) -> Reply,
    reference: Option<fn(&Fields) -> Reply>,
    /// Called only on input that has a result.
    intermediate: fn(&Fields) -> Reply,
    /// From the input, the expected outputs and a field's name. Nothing, if honest
    /// implementations may differ on this input.
    pub(crate) budget: fn(&Fields, &Fields, &str) -> Option<Tolerance>,
}

/// What is known of an operation's arithmetic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// Its bits are specified, and its budget bounds the rounding error.
    Bounded,
    /// Its bits are specified, and its budget suits only well-conditioned input.
    Sensitive,
    /// Its bits are not specified.
    Open,
}

impl Operation {
    const PLAIN: Self = Self {
        name: "",
        stored: "",
        inputs: &[],
        outputs: &[],
        steps: &[],
        method: Method::Bounded,
        ours: |_, _| Ok(Vec::new()),
        reference: None,
        intermediate: |_| Ok(Vec::new()),
        budget: |_, _, _| Some(Tolerance::default()),
    };

    /// The operation whose `op` is `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        OPERATIONS.into_iter().find(|op| op.name == name)
    }

    /// The names of its input fields, its output fields and its steps.
    pub fn field_names(&self) -> impl Iterator<Item = &'static str> {
        let signatures = [self.inputs, self.outputs, self.steps].into_iter();
        signatures
            .flat_map(crate::fields::declared)
            .map(|field| field.0)
    }

    /// The intermediate values on an input that has a result.
    pub(crate) fn steps_on(&self, input: &Fields) -> Fields {
        Fields::named(self.steps, (self.intermediate)(input).unwrap_or_default())
    }
}

impl fmt::Debug for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// An implementation that is built into this crate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    /// The kernel and the host, with this machine's vector instructions.
    Kernel,
    /// The same, with the kernel's operations on this instruction set.
    On(Isa),
    /// The reference, which has only the kernel's operations.
    Reference,
}

impl Backend {
    /// Its answer to a request, which must have all of `op`'s input fields.
    pub fn answer(self, op: &Operation, input: &Fields) -> Answer {
        let reply = match (self, op.reference) {
            (Self::Kernel, _) => (op.ours)(liegauge::isa(), input),
            (Self::On(isa), _) => (op.ours)(isa, input),
            (Self::Reference, Some(reference)) => reference(input),
            (Self::Reference, None) => return Answer::Unsupported("not in the kernel".into()),
        };
        match reply {
            Ok(values) => Answer::Result(Fields::named(op.outputs, values)),
            Err(Stop::Error(name)) => Answer::Error(name),
            Err(Stop::Malformed(key)) => bad_request(&format!(
                "`{key}` is out of range, or does not fit the other fields"
            )),
        }
    }
}

type Reply<T = Vec<Value>> = Result<T, Stop>;

/// Why there is no result.
#[derive(Debug)]
enum Stop {
    /// The implementation's error.
    Error(String),
    /// The field that breaks the protocol.
    Malformed(&'static str),
}

impl From<&'static str> for Stop {
    fn from(name: &str) -> Self {
        Self::Error(name.into())
    }
}

impl From<kernel::Error> for Stop {
    fn from(error: kernel::Error) -> Self {
        Self::Error(format!("{error:?}"))
    }
}

impl From<liegauge::Error> for Stop {
    fn from(error: liegauge::Error) -> Self {
        error.kind().name().into()
    }
}

/// Memory for the kernel. No result may hold this value, or depend on it.
fn dirty(len: usize) -> Vec<f64> {
    vec![f64::from_bits(0xfff8_dead_dead_dead); len]
}
