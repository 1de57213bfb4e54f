//! Generators as text: `t*dx + du`.

use std::fmt;

use liegauge_kernel::program::{Input, Op};

use super::{Generator, MAX_DEGREE, Monomial, Polynomial};
use crate::Result;
use crate::equation::graph::{Built, Graph};
use crate::equation::lexer::{Kind, Source};
use crate::equation::parser::{Parser, Scope};
use crate::equation::{AXIS_NAMES, Parameters, Variables};
use crate::linalg::largest;

/// The most terms that a product in a generator's text may expand to.
const MAX_EXPANSION: usize = 100_000;

/// Significant digits in a formula: enough that a true generator, read back, is still true.
const DIGITS: usize = 10;

/// A formula is multiplied by at most this number to clear its fractions.
const MAX_MULTIPLIER: u8 = 12;

impl Generator {
    /// Reads generators parted by `;`, such as `dx; t*dx + du`. A direction is `d` and
    /// the name of an axis or a field, and its coefficient is a polynomial.
    pub fn parse_list(
        text: &str,
        variables: &Variables,
        parameters: &Parameters,
    ) -> Result<Vec<Self>> {
        let source = Source {
            subject: "generator",
            text,
        };
        let tokens = source.tokens()?;
        let mut scope = GeneratorScope {
            variables,
            parameters,
        };
        let mut parser = Parser::new(source, &tokens, &mut scope);
        let roots = parser.list(Parser::sum)?;
        let mut values: Vec<Value> = Vec::new();
        for (&op, &at) in parser.graph.ops.iter().zip(&parser.places) {
            let value = evaluate(op, &parser.graph, &values, variables.names().len());
            values.push(value.map_err(|why| source.error(at, why))?);
        }
        let generator = |(root, at): (u16, usize)| match &values[usize::from(root)] {
            Value::Field(components) if components.iter().any(|c| !c.is_zero()) => {
                Self::new(variables.clone(), components.clone())
            }
            _ => Err(source.error(
                at,
                "this moves nothing; write a generator such as t*dx + du",
            )),
        };
        roots.into_iter().map(generator).collect()
    }

    /// Reads generators that come without data or an equation: every name is a variable,
    /// or a direction. If all are axes, the field is `u`.
    pub fn parse_list_alone(text: &str) -> Result<Vec<Self>> {
        let source = Source {
            subject: "generator",
            text,
        };
        let tokens = source.tokens()?;
        let written = tokens.iter().filter_map(|token| match &token.kind {
            Kind::Name(name) => Some(name.as_str()),
            _ => None,
        });
        // A field may start with d too: `depth` is one if `ddepth` is there.
        let moved: Vec<&str> = written.clone().filter_map(direction_of).collect();
        let variable = |name| direction_of(name).filter(|_| !moved.contains(&name));
        let mut names: Vec<&str> = written.map(|name| variable(name).unwrap_or(name)).collect();
        if names.iter().all(|name| AXIS_NAMES.contains(name)) {
            names.push("u");
        }
        Self::parse_list(text, &Variables::from_names(names)?, &Parameters::new())
    }

    /// Reads one generator without parameters.
    pub fn parse(text: &str, variables: &Variables) -> Result<Self> {
        let list = Self::parse_list(text, variables, &Parameters::new())?;
        let several = |_| {
            Source {
                subject: "generator",
                text,
            }
            .error(0, "expected one generator")
        };
        <[Self; 1]>::try_from(list)
            .map(|[generator]| generator)
            .map_err(several)
    }

    /// The generator's direction as a textbook writes it: the first coefficient is 1,
    /// or the small whole number that clears the fractions.
    pub fn formula(&self) -> String {
        self.scaled(self.formula_scale()).to_string()
    }

    /// The multiple of the generator that [`Self::formula`] shows.
    pub(super) fn formula_scale(&self) -> f64 {
        let first = self.coefficients().next().unwrap_or(1.0);
        let is_whole = |value: f64| (value - value.round()).abs() <= 1e-9 * value.abs();
        let clears = |multiplier: &f64| {
            self.coefficients()
                .all(|c| is_whole(c / first * multiplier))
        };
        let multiplier = (1..=MAX_MULTIPLIER)
            .map(f64::from)
            .find(clears)
            .unwrap_or(1.0);
        multiplier / first
    }
}

/// The generator as it is, with ten significant digits or the precision asked for.
impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (names, digits) = (self.variables().names(), f.precision().unwrap_or(DIGITS));
        let monomial = |(monomial, c): (Monomial, f64)| (c, monomial.label(names));
        let parts = self
            .components()
            .iter()
            .zip(names)
            .filter_map(|(component, name)| {
                let terms: Vec<(f64, String)> = component.terms().map(monomial).collect();
                Some(match terms.as_slice() {
                    [] => return None,
                    [(c, label)] if label == "1" => (*c, format!("d{name}")),
                    [(c, label)] => (*c, format!("{label}*d{name}")),
                    [(first, _), ..] => {
                        let sign = first.signum();
                        let inside = terms.iter().map(|(c, label)| (sign * c, label.clone()));
                        (sign, format!("({})*d{name}", sum_text(inside, digits)))
                    }
                })
            });
        f.write_str(&sum_text(parts, digits))
    }
}

/// A sum of multiples of labels, such as `2*t - x + 0.5`. The label of a constant is `1`.
pub(crate) fn sum_text(terms: impl IntoIterator<Item = (f64, String)>, digits: usize) -> String {
    let mut text = String::new();
    for (coefficient, label) in terms {
        text += match (text.is_empty(), coefficient < 0.0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let rounded = format!("{:.*e}", digits.saturating_sub(1), coefficient.abs());
        let number = format!("{:?}", rounded.parse().unwrap_or(coefficient));
        text += &match (number.trim_end_matches(".0"), label.as_str()) {
            (only, "1") | ("1", only) => only.into(),
            (number, label) => format!("{number}*{label}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// Marks the directions among a graph's inputs: `Axis(DIRECTION + i)` is ∂ by variable `i`.
const DIRECTION: u8 = 128;

/// The variable that `name` moves, if it is spelt as a direction.
fn direction_of(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("d_").or(name.strip_prefix('d'));
    rest.filter(|rest| !rest.is_empty())
}

struct GeneratorScope<'a> {
    variables: &'a Variables,
    parameters: &'a Parameters,
}

impl Scope for GeneratorScope<'_> {
    fn resolve(&mut self, name: &str, graph: &mut Graph) -> Result<Built, String> {
        let direction = direction_of(name);
        if let Some(index) = self.variables.position(name) {
            Ok(graph.input(Input::Axis(index as u8)))
        } else if let Some(index) = direction.and_then(|name| self.variables.position(name)) {
            Ok(graph.input(Input::Axis(DIRECTION + index as u8)))
        } else if let Some(&value) = self.parameters.get(name) {
            Ok(graph.constant(value))
        } else {
            let names = self.variables.names();
            Err(format!(
                "{name} is not a variable ({}), a direction (d{}) or a parameter",
                names.join(", "),
                names.join(", d")
            ))
        }
    }

    fn subscript(&self, _: &str) -> Result<Vec<u8>, String> {
        Err("a point symmetry has no derivatives in it".into())
    }
}

/// What a part of a generator's text is.
enum Value {
    Scalar(Polynomial),
    Field(Vec<Polynomial>),
}

fn evaluate(op: Op, graph: &Graph, values: &[Value], count: usize) -> Result<Value, String> {
    use Value::{Field, Scalar};
    let value = |node: u16| &values[usize::from(node)];
    let sum = |a, sign, b| match (value(a), value(b)) {
        (Scalar(a), Scalar(b)) => Ok(Scalar(a.plus(sign, b))),
        (Field(a), Field(b)) => Ok(Field(
            a.iter().zip(b).map(|(a, b)| a.plus(sign, b)).collect(),
        )),
        _ => Err("every term needs a direction, such as dx".into()),
    };
    let multiple = |a, factor: &Polynomial| match value(a) {
        Scalar(a) => product(a, factor).map(Scalar),
        Field(a) => a
            .iter()
            .map(|a| product(a, factor))
            .collect::<Result<_, _>>()
            .map(Field),
    };
    let not_polynomial = || "a generator's coefficients must be polynomials".to_string();
    match op {
        Op::Const(constant) => Ok(Scalar(Polynomial::constant(constant))),
        Op::Input(index) => match graph.inputs[usize::from(index)] {
            Input::Axis(marked @ DIRECTION..) => {
                let unit =
                    |i| Polynomial::constant(f64::from(i == usize::from(marked - DIRECTION)));
                Ok(Field((0..count).map(unit).collect()))
            }
            Input::Axis(variable) => Ok(Scalar(Polynomial::variable(variable.into()))),
            Input::Jet { .. } => Err(not_polynomial()),
        },
        Op::Add(a, b) => sum(a, 1.0, b),
        Op::Sub(a, b) => sum(a, -1.0, b),
        Op::Neg(a) => multiple(a, &Polynomial::constant(-1.0)),
        Op::Mul(a, b) => match (value(a), value(b)) {
            (_, Scalar(factor)) => multiple(a, factor),
            (Scalar(factor), _) => multiple(b, factor),
            _ => Err("two directions cannot be multiplied".into()),
        },
        Op::Div(a, b) => multiple(
            a,
            &Polynomial::constant(1.0 / graph.as_constant(b).ok_or_else(not_polynomial)?),
        ),
        Op::Pow(..) | Op::Call(..) | Op::Term(_) => Err(not_polynomial()),
    }
}

fn product(a: &Polynomial, b: &Polynomial) -> Result<Polynomial, String> {
    if a.degree() + b.degree() > MAX_DEGREE {
        return Err(format!("the degree is above {MAX_DEGREE}"));
    }
    if a.terms().len() * b.terms().len() > MAX_EXPANSION {
        return Err(format!("this product has more than {MAX_EXPANSION} terms"));
    }
    let product = a.times(b);
    let finite = largest(product.terms().map(|(_, c)| c.abs())).is_finite();
    if finite {
        Ok(product)
    } else {
        Err("a coefficient overflows".into())
    }
}
