//! The arguments that name an equation and the way to differentiate.

use liegauge::Result;
use liegauge::derivatives::Scheme;
use liegauge::equation::{Equation, Parameters};
use liegauge::objects::{Backend, FieldBatch};
use liegauge::residual::equation_for;

#[derive(clap::Args)]
pub struct EquationArgs {
    /// The equation, such as "u_t + u*u_x = nu*u_xx", with ';' between those of a system
    #[arg(long, value_name = "EQ", allow_hyphen_values = true)]
    pub pde: Option<String>,
    /// A parameter's value; it overrides the data's parameter_tags
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parameter)]
    param: Vec<(String, f64)>,
}

impl EquationArgs {
    pub fn parameters(&self) -> Parameters {
        self.param.iter().cloned().collect()
    }

    /// The equation on `field`; without `--pde`, the one in its metadata.
    pub fn on(&self, field: &FieldBatch) -> Result<Equation> {
        self.check_used(equation_for(
            field,
            self.pde.as_deref(),
            &self.parameters(),
        )?)
    }

    /// The equation, when there are no data.
    pub fn alone(&self) -> Result<Equation> {
        let missing = || liegauge::Error::schema("there is no equation; give one with --pde");
        let text = self.pde.as_deref().ok_or_else(missing)?;
        self.check_used(Equation::parse(text, &self.parameters())?)
    }

    /// A misspelt `--param` would silently leave the data's own value in force.
    fn check_used(&self, equation: Equation) -> Result<Equation> {
        match self
            .param
            .iter()
            .find(|(name, _)| !equation.parameters().contains_key(name))
        {
            None => Ok(equation),
            Some((name, _)) => Err(liegauge::Error::schema(format_args!(
                "--param {name}: {} has no such parameter; check its spelling",
                equation.text()
            ))),
        }
    }
}

/// Reads `NAME=VALUE`.
pub fn parameter(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text
        .split_once('=')
        .ok_or("write NAME=VALUE, as in nu=0.1")?;
    let value = value
        .trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite());
    Ok((
        name.trim().into(),
        value.ok_or("the value must be a finite number, as in nu=0.1")?,
    ))
}

#[derive(clap::Args)]
pub struct SchemeArgs {
    /// spectral_fd, spectral, finite or weak [default: weak to discover and verify; otherwise
    /// spectral_fd on periodic data with no gaps, and finite on the rest]
    #[arg(long, value_name = "NAME")]
    backend: Option<Backend>,
    /// The stencils' order of accuracy: 2, 4, 6 or 8 [default: 2; for weak, the highest that fits]
    #[arg(long, value_name = "ORDER")]
    accuracy: Option<usize>,
}

impl SchemeArgs {
    /// The flags, with `default`'s settings for those that are not given.
    pub fn or(&self, default: Scheme) -> Scheme {
        Scheme {
            backend: self.backend.or(default.backend),
            accuracy: self.accuracy.or(default.accuracy),
        }
    }
}
