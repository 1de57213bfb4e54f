//! What the names in an equation mean.

use liegauge_kernel::program::Input;

use super::graph::{Built, Graph};
use super::lexer::{Kind, Source, Token};
use super::parser::Scope;
use super::{AXIS_NAMES, MAX_ORDER, Parameters, Variables};
use crate::Result;

/// Splits `u_xx` into `u` and `xx`.
fn split_derivative(name: &str) -> Option<(&str, &str)> {
    let (field, letters) = name.rsplit_once('_')?;
    let is_axis = |letter| AXIS_NAMES.iter().any(|axis| axis.starts_with(letter));
    (!letters.is_empty() && letters.chars().all(is_axis)).then_some((field, letters))
}

/// The variables of an equation that comes without data. A field is a name that is
/// differentiated, or that stands alone on the left of `=`.
pub(super) fn infer_variables(
    source: Source,
    tokens: &[Token],
    parameters: &Parameters,
) -> Result<Variables> {
    let mut names: Vec<&str> = Vec::new();
    let mut seen: Vec<&str> = Vec::new();
    let symbol_at = |index: usize, symbol| tokens[index].kind == Kind::Symbol(symbol);
    for (index, token) in tokens.iter().enumerate() {
        let Kind::Name(name) = &token.kind else {
            continue;
        };
        if parameters.contains_key(name) {
            continue;
        }
        let defined = (index == 0 || symbol_at(index - 1, ';')) && symbol_at(index + 1, '=');
        let derivative = split_derivative(name);
        seen.push(derivative.map_or(name, |(field, _)| field));
        if let Some((field, letters)) = derivative {
            names.extend(AXIS_NAMES.iter().filter(|&axis| letters.contains(axis)));
            names.extend(Some(field).filter(|field| !field.is_empty()));
        } else if defined || AXIS_NAMES.contains(&name.as_str()) {
            names.push(name);
        }
    }
    if names.iter().all(|name| AXIS_NAMES.contains(name)) {
        return Err(source.error(
            0,
            "no field is differentiated; write derivatives as u_t or u_xx",
        ));
    }
    names.sort_by_key(|name| seen.iter().position(|other| other == name));
    Variables::from_names(names)
}

/// Resolves names to axes, fields, derivatives and parameters, in that order.
pub(super) struct EquationScope<'a> {
    pub variables: &'a Variables,
    pub parameters: &'a Parameters,
    pub used: Parameters,
}

impl Scope for EquationScope<'_> {
    fn resolve(&mut self, name: &str, graph: &mut Graph) -> Result<Built, String> {
        let input = |name| {
            self.variables
                .position(name)
                .map(|at| self.variables.input(at))
        };
        if let Some(input) = input(name) {
            return Ok(graph.input(input));
        }
        if let Some((field, letters)) = split_derivative(name)
            && let Some(Input::Jet { field, mut orders }) = input(field)
        {
            self.subscript(letters)?
                .into_iter()
                .for_each(|axis| orders[usize::from(axis)] += 1);
            return Ok(graph.input(Input::Jet { field, orders }));
        }
        if let Some(&value) = self.parameters.get(name) {
            self.used.insert(name.into(), value);
            return Ok(graph.constant(value));
        }
        if name == "pi" || name == "π" {
            return Ok(graph.constant(std::f64::consts::PI));
        }
        Err(format!(
            "{name} is not an axis ({}), a field ({}) or a derivative of one; \
             if it is a parameter, give it with --param {name}=VALUE",
            self.variables.axes().join(", "),
            self.variables.fields().join(", "),
        ))
    }

    fn subscript(&self, letters: &str) -> Result<Vec<u8>, String> {
        if !(1..=MAX_ORDER).contains(&letters.chars().count()) {
            return Err(format!("a derivative has an order of 1 to {MAX_ORDER}"));
        }
        let axes = self.variables.axes();
        let axis = |letter: char| {
            let found = axes.iter().position(|axis| axis.starts_with(letter));
            let unknown = || {
                format!(
                    "there is no axis {letter}; the axes are {}",
                    axes.join(", ")
                )
            };
            found.map(|axis| axis as u8).ok_or_else(unknown)
        };
        letters.chars().map(axis).collect()
    }
}
