//! The residual of an equation in text.

use std::borrow::Cow;

use super::programs::Programs;
use super::{ResidualEvaluator, ResidualPlan};
use crate::derivatives::{self, Sampler, Scheme};
use crate::equation::{Equation, Parameters};
use crate::error::{At, ensure};
use crate::json::{Map, Value, number, object};
use crate::kernel::grid::MAX_AXES;
use crate::kernel::program::Input;
use crate::objects::{
    Backend, DefinitionType, DerivativeBatch, FieldBatch, ResidualBatch, ResidualParts,
};
use crate::{Array, Error, Result};

/// Parses `text`, or else the `equation` in `field`'s metadata, over its axes and fields.
/// `parameters` override its `parameter_tags`.
pub fn equation_for(
    field: &FieldBatch,
    text: Option<&str>,
    parameters: &Parameters,
) -> Result<Equation> {
    let Some(text) = text.or_else(|| field.metadata.get("equation")?.as_str()) else {
        return Err(Error::schema(
            "the data name no equation; give one, as in --pde \"u_t + u*u_x = 0.1*u_xx\"",
        ));
    };
    let mut all: Parameters = field
        .parameters()
        .map(|(name, value)| (name.into(), value))
        .collect();
    all.extend(parameters.clone());
    Equation::parse_over(text, &field.variables()?, &all)
}

/// The [`ResidualEvaluator`] of an [`Equation`]: each left side less its right.
///
/// Its type is `surrogate` if the equation was fitted, `weak` with that backend, and otherwise
/// `analytic`. Axes and fields are matched with the data's by name.
#[derive(Debug, Clone)]
pub struct EquationResidual {
    equation: Equation,
    scheme: Scheme,
}

impl EquationResidual {
    /// The residual of `equation`, with derivatives by `scheme`.
    pub fn new(equation: Equation, scheme: Scheme) -> Self {
        Self { equation, scheme }
    }

    /// The equation.
    pub fn equation(&self) -> &Equation {
        &self.equation
    }

    /// The equation's inputs, numbered as `field`'s axes and fields are.
    fn inputs_on(&self, field: &FieldBatch) -> Result<Vec<Input>> {
        let (variables, axes) = (self.equation.variables(), field.axis_names());
        let renumber = |input: Input| {
            let axis = |index: usize| {
                axes.iter()
                    .position(|&axis| axis == variables.axes()[index])
            };
            match input {
                Input::Axis(index) => Some(Input::Axis(axis(index.into())? as u8)),
                Input::Jet {
                    field: index,
                    orders: given,
                } => {
                    let name = &variables.fields()[usize::from(index)];
                    let index = field.var_names.iter().position(|known| known == name)?;
                    let mut orders = [0; MAX_AXES];
                    for (index, order) in given
                        .into_iter()
                        .enumerate()
                        .filter(|&(_, order)| order > 0)
                    {
                        orders[axis(index)?] = order;
                    }
                    Some(Input::Jet {
                        field: index.try_into().ok()?,
                        orders,
                    })
                }
            }
        };
        let absent = |input| {
            Error::schema(format_args!(
                "the equation uses {}, but the data have the axes {} and the fields {}",
                variables.input_name(input),
                axes.join(", "),
                field.var_names.join(", ")
            ))
        };
        let inputs = self.equation.inputs().into_iter();
        inputs
            .map(|input| renumber(input).ok_or_else(|| absent(input)))
            .collect()
    }

    /// `inputs` stand for the equation's, in their order.
    fn programs(&self, field: &FieldBatch, inputs: &[Input]) -> Result<Programs<'_>> {
        let all = self.equation.inputs();
        let position = |input| all.partition_point(|other| other < input);
        let members = (self.equation.programs())
            .map(|program| (program, program.inputs().iter().map(position).collect()));
        Ok(Programs {
            sampler: Sampler::new(field, inputs, self.scheme)?,
            members: members.collect(),
        })
    }

    /// Makes each derivative among `inputs` one more field, and returns its samples:
    /// an array of `field`'s shape, and the place of its variable there.
    fn take_given<'a>(
        &self,
        field: &FieldBatch,
        given: &'a DerivativeBatch,
        inputs: &mut [Input],
    ) -> Result<Vec<(&'a Array, usize)>> {
        given.validate_against(field)?;
        ensure!(
            given.backend != Backend::Weak,
            scope,
            "derivatives: these are averages, and products must be formed before averaging; \
             give pointwise derivatives, or none"
        );
        let mut taken = Vec::new();
        for (input, own) in inputs.iter_mut().zip(self.equation.inputs()) {
            let Some(variable) = input.field().filter(|_| !input.is_field()) else {
                continue;
            };
            let is_input =
                |name| derivatives::parse_name(field, name).is_ok_and(|named| named == *input);
            let Some((_, array)) = given.derivatives.iter().find(|(name, _)| is_input(name)) else {
                let name = self.equation.variables().input_name(own);
                return Err(Error::schema(format_args!(
                    "derivatives.{name}: is missing; the equation needs it"
                )));
            };
            let index = u8::try_from(field.var_names.len() + taken.len());
            let index = index
                .map_err(|_| Error::scope("there are too many; give none"))
                .at("derivatives")?;
            *input = Input::Jet {
                field: index,
                orders: [0; MAX_AXES],
            };
            taken.push((array, variable));
        }
        Ok(taken)
    }

    fn definition_type(&self, sampler: &Sampler) -> DefinitionType {
        match (self.equation.uncertainty(), sampler.layout()) {
            (Some(_), _) => DefinitionType::Surrogate,
            (None, Some(_)) => DefinitionType::Weak,
            (None, None) => DefinitionType::Analytic,
        }
    }
}

impl ResidualEvaluator for EquationResidual {
    fn evaluate(
        &self,
        field: &FieldBatch,
        given: Option<&DerivativeBatch>,
    ) -> Result<ResidualBatch> {
        let mut inputs = self.inputs_on(field)?;
        let taken = given
            .map(|given| self.take_given(field, given, &mut inputs))
            .transpose()?;
        let programs = self.programs(field, &inputs)?;
        let (sampler, equations) = (&programs.sampler, programs.members.len());

        let mut shape = field.values.shape().to_vec();
        shape.truncate(shape.len() - 1 - sampler.shape().len());
        shape.extend(sampler.shape().into_iter().chain([equations]));
        let mut residual = Array::zeros(shape)?;
        let (mut tally, mut planes) = (programs.tally(), Vec::new());
        let (fields, len) = (field.var_names.len(), sampler.plane_len());
        for (index, entry) in residual.data_mut().chunks_mut(len * equations).enumerate() {
            let mut trajectory = field.trajectory(index)?;
            let points = trajectory.grid.points();
            trajectory
                .planes
                .extend(taken.iter().flatten().map(|(array, variable)| {
                    let samples = array.data()[index * points * fields + variable..].iter();
                    samples
                        .step_by(fields)
                        .take(points)
                        .copied()
                        .collect::<Cow<_>>()
                }));
            programs.residuals(&trajectory, &mut planes)?;
            tally.add(&planes, &programs.term_sizes(&trajectory)?);
            for (equation, plane) in planes.chunks(len).enumerate() {
                entry[equation..]
                    .iter_mut()
                    .step_by(equations)
                    .zip(plane)
                    .for_each(|(to, &value)| *to = value);
            }
        }

        let backend = given.map_or(sampler.backend(), |given| given.backend);
        let mut diagnostics: Map = (self.equation.parameters().iter())
            .map(|(name, &value)| (name.clone(), number(value)))
            .collect();
        diagnostics
            .extend(object! { "backend": backend.name(), "equation": self.equation.to_string() });
        diagnostics.extend(tally.diagnostics());
        diagnostics.extend(
            self.equation
                .uncertainty()
                .map(|size| ("uncertainty".into(), number(size))),
        );
        if given.is_none() || sampler.layout().is_some() {
            diagnostics.insert("config".into(), Value::Object(derivatives::config(sampler)));
        }
        ResidualBatch::new(ResidualParts {
            residual,
            definition_type: self.definition_type(sampler),
            normalization: "none".into(),
            diagnostics,
        })
    }

    fn plan(&self, field: &FieldBatch) -> Result<ResidualPlan<'_>> {
        Ok(self.programs(field, &self.inputs_on(field)?)?.into())
    }
}
