//! An equation from data alone, by sparse regression on weak-form terms.
//!
//! `docs/surrogate.md` describes the method.

mod gaps;
mod library;
mod refusal;
mod regression;
mod select;
mod split;
mod subsets;
mod survey;
mod table;
mod text;

pub use refusal::Refusal;
pub use split::Split;
pub use subsets::MAX_TERMS;

use crate::algebra::text::sum_text;
use crate::equation::{Equation, Parameters};
use crate::error::ensure;
use crate::json::{Map, Value, json, number, object};
use crate::kernel::grid::Grid;
use crate::linalg::largest;
use crate::objects::FieldBatch;
use crate::progress::Task;
use crate::random::Random;
use crate::{Result, Trajectory};
use library::Library;
use select::{Law, Selector};
use survey::Survey;
use table::Table;
use text::Writer;

/// Keeps the fit's random numbers apart from other uses of the same seed.
const STREAM: u64 = 0x5f << 56;

/// The outcome of [`fit`].
#[derive(Debug, Clone)]
pub struct Surrogate {
    /// The equation, or why there is none.
    pub outcome: Result<Fitted, Refusal>,
    /// The samples that the fit saw.
    pub split: Split,
    /// The choices behind the fit: library size, regularisation, split, noise, windows and seed.
    pub controls: Map,
}

/// An equation that fits the data.
#[derive(Debug, Clone)]
pub struct Fitted {
    /// One equation a field. Its [uncertainty](Equation::uncertainty) is the largest of the terms'.
    pub equation: Equation,
    /// The terms of the right-hand sides.
    pub terms: Vec<FittedTerm>,
    /// The share of the time derivative that is left, noise included, in the worst equation.
    pub misfit: f64,
}

/// One term of a [`Fitted`] equation.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedTerm {
    /// The left-hand side of its equation, such as `u_t`.
    pub target: String,
    /// The term, such as `u*u_x`.
    pub label: String,
    /// Its coefficient.
    pub coefficient: f64,
    /// A bound on the coefficient's error.
    pub uncertainty: f64,
}

/// Fits one equation to a part of `fields`, and leaves the rest unseen for verification.
///
/// Data that give no equation are a result, not an error: see [`Surrogate::outcome`].
pub fn fit(fields: &[FieldBatch], seed: u64) -> Result<Surrogate> {
    ensure!(
        !fields.is_empty(),
        shape,
        "there are no data to fit; give a field"
    );
    let split = Split::of(fields)?;
    let mut controls = object! {
        "split": split.to_dict(&fields[0].axis_names()),
        "regularization": format!("best subset of at most {MAX_TERMS} terms"),
        "seed": seed,
        "random": Random::NAME,
    };
    let is_lone = matches!(split, Split::Samples { .. });
    let outcome = if fields[0].axis_names()[0] == "t" {
        fit_all(
            &split.fitted(fields)?,
            is_lone,
            Random::stream(seed, STREAM),
            &mut controls,
        )?
    } else {
        Err(Refusal::NoTime)
    };
    Ok(Surrogate {
        outcome,
        split,
        controls,
    })
}

fn fit_all(
    fields: &[FieldBatch],
    is_lone: bool,
    mut random: Random,
    controls: &mut Map,
) -> Result<Result<Fitted, Refusal>> {
    let variables = fields[0].variables()?;
    let grids = fields
        .iter()
        .map(FieldBatch::grid)
        .collect::<Result<Vec<_>>>()?;
    let library = Library::new(&grids, variables.fields().len());
    let origin: Vec<f64> = grids[0].axes().iter().map(|axis| axis.start).collect();
    controls.insert("library_size".into(), library.terms.len().into());
    if grids
        .iter()
        .flat_map(Grid::axes)
        .any(|axis| axis.len < library::LEAST_POINTS)
    {
        return Ok(Err(Refusal::Small));
    }

    let count: usize = fields.iter().map(FieldBatch::batch_len).sum();
    let task = Task::new("fitting", count + variables.fields().len());
    let (mut table, mut records, mut refusal) = (Table::empty(&library), Vec::new(), None);
    for (field, index) in fields
        .iter()
        .flat_map(|field| (0..field.batch_len()).map(move |index| (field, index)))
    {
        let trajectory = from_origin(field.trajectory(index)?, &origin)?;
        match Survey::of(&trajectory, &mut random) {
            Ok(survey) => {
                let sampler = table.extend(&library, &trajectory, &survey, count, &mut random)?;
                let noise = survey
                    .noise
                    .iter()
                    .zip(&survey.deviation)
                    .map(|(noise, deviation)| number(noise / deviation));
                records.push(json!({ "noise": Value::from_iter(noise), "windows": sampler.describe_windows() }));
            }
            // The other trajectories may still say enough.
            Err(why) => refusal = refusal.or(Some(why)),
        }
        task.advance(1);
    }
    controls.extend(object! { "rows": table.rows(), "trajectories": records });
    if let Err(why) = table.check(fields.iter().any(|field| field.missing_count() > 0)) {
        return Ok(Err(refusal.unwrap_or(why)));
    }

    let writer = Writer {
        library: &library,
        variables: &variables,
        origin: &origin,
    };
    let selector = Selector {
        library: &library,
        table: &table,
        grid: &grids[0],
        writer: &writer,
    };
    let laws =
        (0..variables.fields().len()).map(|field| selector.law(field).inspect(|_| task.advance(1)));
    let laws = match laws.collect::<Result<Vec<Law>, _>>() {
        Ok(laws) => laws,
        Err(why) => return Ok(Err(why)),
    };
    let fitted = Fitted::new(&laws, &writer)?;
    Ok(if is_lone && laws.iter().all(|law| law.is_transport) {
        Err(Refusal::Travelling(fitted.equation.to_string()))
    } else {
        Ok(fitted)
    })
}

/// `trajectory` with its coordinates counted from `origin`, so that the user's does not matter.
fn from_origin<'a>(trajectory: Trajectory<'a>, origin: &[f64]) -> Result<Trajectory<'a>> {
    let mut axes = trajectory.grid.axes().to_vec();
    axes.iter_mut()
        .zip(origin)
        .for_each(|(axis, origin)| axis.start -= origin);
    Ok(Trajectory {
        grid: Grid::new(&axes)?,
        ..trajectory
    })
}

impl FittedTerm {
    /// The titles of [`cells`](Self::cells).
    pub const HEADER: [&str; 4] = ["equation", "term", "coefficient", "uncertainty"];

    /// A row of a table for a person.
    pub fn cells(&self) -> [String; 4] {
        let value = sum_text(
            [(self.coefficient, "1".into())],
            digits(self.uncertainty / self.coefficient.abs()),
        );
        [
            self.target.clone(),
            self.label.clone(),
            value,
            format!("{:.1e}", self.uncertainty),
        ]
    }
}

/// The significant digits that keep rounding far under this relative uncertainty.
fn digits(uncertainty: f64) -> usize {
    2 + largest([-libm::log10(uncertainty)]).ceil() as usize
}

impl Surrogate {
    /// The keys `refusal`, `terms`, `uncertainty`, `misfit` and `controls`.
    pub fn to_dict(&self) -> Value {
        let fitted = self.outcome.as_ref().ok();
        let term = |term: &FittedTerm| json!({ "target": term.target, "term": term.label, "coefficient": term.coefficient, "uncertainty": term.uncertainty });
        json!({
            "refusal": self.outcome.as_ref().err().map(Refusal::to_string),
            "terms": Value::from_iter(fitted.into_iter().flat_map(|fitted| &fitted.terms).map(term)),
            "uncertainty": fitted.and_then(|fitted| fitted.equation.uncertainty()),
            "misfit": fitted.map(|fitted| fitted.misfit),
            "controls": self.controls,
        })
    }
}

impl Fitted {
    fn new(laws: &[Law], writer: &Writer) -> Result<Self> {
        let all = || {
            laws.iter()
                .flat_map(|law| law.terms.iter().map(move |&term| (law.target, term)))
        };
        let uncertainty = largest(all().map(|(_, term)| term.2));
        let finest = all()
            .map(|(_, term)| term.2)
            .min_by(f64::total_cmp)
            .unwrap_or(1.0);
        // Terms that cancel, as they do when a field is far from zero, need more digits.
        let shares = laws.iter().flat_map(|law| &law.model.coefficients);
        let finest = finest / largest(shares.map(|share| share.abs()).chain([1.0]));
        let line = |law: &Law| {
            writer.equation(
                law.target,
                law.terms.iter().map(|term| (term.0, term.1)),
                digits(finest),
            )
        };
        let text = Vec::from_iter(laws.iter().map(line)).join("; ");
        let term = |(target, (term, coefficient, share)): (_, (usize, f64, f64))| FittedTerm {
            target: writer.variables.input_name(target),
            label: writer.term(term),
            coefficient,
            uncertainty: share * coefficient.abs(),
        };
        Ok(Self {
            equation: Equation::parse_over(&text, writer.variables, &Parameters::new())?
                .fitted(uncertainty),
            terms: all().map(term).collect(),
            misfit: largest(laws.iter().map(|law| law.model.residual)),
        })
    }
}
