//! Finite transformations of fields: one at a time, or at random to augment a training set.
//!
//! A flow moves the graph of the samples, which is then sampled again on the same grid. Where the
//! source lies outside the data, or the flow folds the graph or blows up, the result is missing.

mod augment;
mod extent;
mod motion;

use rayon::prelude::*;

pub use augment::Augmentation;
pub(crate) use motion::{Buffers, Element, Motion, Source};

use crate::algebra::Generator;
use crate::equation::Parameters;
use crate::error::{At, ensure};
use crate::json::{Map, Value, as_number, number, object};
use crate::objects::{DomainValidity, FieldBatch, FieldParts, InvariantMapSpec, MapParts};
use crate::progress::Task;
use crate::{Array, Error, Result};

/// The `construction_method` of a shift, with the parameters `axis` and `shift`.
pub const UNIFORM_TRANSLATION: &str = "uniform_translation";
/// The `construction_method` of any flow, with the parameters `generator` and `epsilon`.
pub const POLYNOMIAL_FLOW: &str = "polynomial_flow";

/// Applies one [`InvariantMapSpec`] to fields, and logs it.
#[derive(Debug, Clone)]
pub struct InvariantApplier {
    spec: InvariantMapSpec,
    generator: String,
    epsilon: f64,
}

impl InvariantApplier {
    /// The map that `spec` describes, by [`UNIFORM_TRANSLATION`] or [`POLYNOMIAL_FLOW`].
    pub fn new(spec: InvariantMapSpec) -> Result<Self> {
        let absent = |key, what| Error::schema(format_args!("parameters.{key}: give {what}"));
        let text = |key, what| {
            let value = spec.parameters.get(key).and_then(Value::as_str);
            value.ok_or_else(|| absent(key, what))
        };
        let finite = |key| {
            let value = spec.parameters.get(key).and_then(as_number);
            value
                .filter(|value| value.is_finite())
                .ok_or_else(|| absent(key, "a finite number"))
        };
        let (generator, epsilon) = match spec.construction_method.as_str() {
            UNIFORM_TRANSLATION => match text("axis", "the axis to shift, such as \"x\"")? {
                "time" => ("dt".into(), finite("shift")?),
                axis @ ("t" | "x" | "y" | "z") => (format!("d{axis}"), finite("shift")?),
                other => {
                    let why = format_args!("found {other:?}; give time, x, y or z");
                    return Err(Error::scope(why).at("parameters.axis"));
                }
            },
            POLYNOMIAL_FLOW => {
                let generator = text("generator", "text such as \"t*dx + du\"")?;
                (generator.into(), finite("epsilon")?)
            }
            other => {
                return Err(Error::scope(format_args!(
                    "construction_method: found {other:?}; \
                     give {UNIFORM_TRANSLATION} or {POLYNOMIAL_FLOW}"
                )));
            }
        };
        Ok(Self {
            spec,
            generator,
            epsilon,
        })
    }

    /// exp(εX), with X as it is: its length is not changed.
    pub fn from_generator(generator: &Generator, epsilon: f64) -> Result<Self> {
        ensure!(
            epsilon.is_finite(),
            validation,
            "epsilon: found {epsilon}; give a finite number"
        );
        Self::new(InvariantMapSpec::new(MapParts {
            generator_metadata: object! { "parameterization": "polynomial_point_symmetry" },
            construction_method: POLYNOMIAL_FLOW.into(),
            parameters: object! { "generator": exact_text(generator), "epsilon": number(epsilon) },
            domain_validity: DomainValidity::Local,
            inverse_available: true,
            diagnostics: object! { "validity_note": VALIDITY_NOTE },
        })?)
    }

    /// The map, as data.
    pub fn spec(&self) -> &InvariantMapSpec {
        &self.spec
    }

    /// The transformed field. It is an error if no sample of it is left.
    pub fn apply(&self, field: &FieldBatch) -> Result<FieldBatch> {
        let parameters: Parameters = field
            .parameters()
            .map(|(name, value)| (name.into(), value))
            .collect();
        let generators = Generator::parse_list(&self.generator, &field.variables()?, &parameters)?;
        ensure!(
            generators.len() == 1,
            shape,
            "parameters.generator: give one generator"
        );
        let motion = Motion::new(&generators[0], field).at("parameters")?;
        let jobs: Vec<_> = (0..field.batch_len())
            .map(|source| (source, Some(&motion)))
            .collect();
        let values = moved(field, field.values.shape(), &jobs, self.epsilon)?;
        ensure!(
            values.data().iter().any(|value| !value.is_nan()),
            scope,
            "no sample is left after a flow of {}: every source is outside the data or missing, \
             or the flow blows up; use a smaller step, or declare an axis --periodic if it is",
            self.epsilon
        );
        let mut parts = field.with_values(values, self.log_entry())?.into_parts();
        forget_boundaries(&mut parts, &motion);
        FieldBatch::new(parts)
    }

    fn log_entry(&self) -> Map {
        let spec = &self.spec;
        object! {
            "operation": "invariant_apply",
            "construction_method": spec.construction_method,
            "generator_metadata": spec.generator_metadata,
            "parameters": spec.parameters,
            "domain_validity": spec.domain_validity.name(),
            "inverse_available": spec.inverse_available,
            "diagnostics": spec.diagnostics,
        }
    }
}

const VALIDITY_NOTE: &str =
    "a sample is missing where its source is outside the data, or the flow folds or blows up";

/// Text that reads back as the same bits.
fn exact_text(generator: &Generator) -> String {
    format!("{generator:.17}")
}

/// An array of `shape` with one trajectory a job: that of `field`, moved if there is a motion.
fn moved(
    field: &FieldBatch,
    shape: &[usize],
    jobs: &[(usize, Option<&Motion>)],
    epsilon: f64,
) -> Result<Array> {
    let mut values = Array::zeros(shape)?;
    let (len, fields) = (values.data().len() / jobs.len(), field.var_names.len());
    let task = Task::new("transforming", jobs.len());
    let entries = values.data_mut().par_chunks_mut(len).zip(jobs);
    entries.try_for_each_init(Buffers::default, |buffers, (entry, &(source, motion))| {
        let source = Source::from(field.trajectory(source)?);
        let image = motion
            .map(|motion| motion.element(epsilon).apply(&source, buffers))
            .transpose()?;
        for (index, plane) in image
            .as_ref()
            .unwrap_or(&source.trajectory)
            .planes
            .iter()
            .enumerate()
        {
            let slots = entry[index..].iter_mut().step_by(fields);
            slots
                .zip(plane.iter())
                .for_each(|(slot, &sample)| *slot = sample);
        }
        task.advance(1);
        Ok::<_, Error>(())
    })?;
    Ok(values)
}

/// Withdraws each declared boundary condition that may not hold after `motion`.
fn forget_boundaries(parts: &mut FieldParts, motion: &Motion) {
    if motion.is_uniform_translation() {
        return;
    }
    let dims: Vec<_> = parts
        .dims
        .iter()
        .filter_map(|&dim| Some((dim, dim.axis_name()?)))
        .collect();
    for ((dim, short), axis) in dims.into_iter().zip(motion.image_grid().axes()) {
        if let Some(Value::Object(conditions)) = parts.metadata.get_mut("boundary_conditions") {
            let declared = conditions
                .iter_mut()
                .filter(|(key, _)| [dim.name(), short].contains(&key.as_str()));
            for (_, condition) in declared.filter(|_| !axis.periodic) {
                *condition = "open_unknown".into();
            }
        }
    }
}
