//! What the names in an equation mean.

use std::collections::BTreeSet;

use liegauge_kernel::program::Input;

use super::graph::{Built, Graph};
use super::lexer::{Kind, Source, Token};
use super::parser::Scope;
use super::{AXIS_NAMES, MAX_FIELDS, MAX_ORDER, Parameters, Variables};
use crate::Result;

const PI: [&str; 2] = ["pi", "π"];

/// Splits `u_xx` into `u` and `xx`.
fn split_derivative(name: &str) -> Option<(&str, &str)> {
    let (field, letters) = name.rsplit_once('_')?;
    let is_axis = |letter| AXIS_NAMES.iter().any(|axis| axis.starts_with(letter));
    (!letters.is_empty() && letters.chars().all(is_axis)).then_some((field, letters))
}

/// The variables of an equation that comes without data. A field is a name that is
/// differentiated, or that stands alone on the left of `=`. In a system with more equations
/// than such fields, so is a name within a differentiated bracket.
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
    let is_field = |name: &&str| !AXIS_NAMES.contains(name);
    let fields: BTreeSet<&str> = names.iter().copied().filter(is_field).collect();
    let equations = (0..tokens.len().saturating_sub(2)).filter(|&index| symbol_at(index, ';'));
    let room = (equations.count() + 1).saturating_sub(fields.len());
    let mut enclosed = differentiated_in_brackets(tokens);
    enclosed.retain(|&name| {
        let known = fields.contains(name) || parameters.contains_key(name) || PI.contains(&name);
        is_field(&name) && !known && split_derivative(name).is_none()
    });
    if enclosed.len() <= room {
        names.extend(enclosed);
    } else if room > 0 {
        let shown = Vec::from_iter(enclosed.into_iter().take(MAX_FIELDS)).join(", ");
        let why = format!(
            "cannot tell which of {shown} are fields; give each parameter with --param NAME=VALUE"
        );
        return Err(source.error(0, why));
    }
    if !names.iter().any(is_field) {
        return Err(source.error(
            0,
            "no field is differentiated; write derivatives as u_t or u_xx (t, x, y and z are the axes)",
        ));
    }
    names.sort_by_key(|name| seen.iter().position(|other| other == name));
    Variables::from_names(names)
}

/// The names, other than functions, within a bracket such as `(h*u)_x`.
fn differentiated_in_brackets(tokens: &[Token]) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let mut brackets: Vec<bool> = Vec::new();
    for pair in tokens.windows(2).rev() {
        let within = brackets.last() == Some(&true);
        match (&pair[0].kind, &pair[1].kind) {
            (Kind::Symbol(')'), Kind::Name(next)) if next.starts_with('_') => brackets.push(true),
            (Kind::Symbol(')'), _) => brackets.push(within),
            (Kind::Symbol('('), _) => _ = brackets.pop(),
            (Kind::Name(name), next) if within && *next != Kind::Symbol('(') => {
                names.insert(name.as_str());
            }
            _ => {}
        }
    }
    names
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
        if PI.contains(&name) {
            return Ok(graph.constant(std::f64::consts::PI));
        }
        if let Some((field, letters)) = name.rsplit_once('_')
            && self.variables.fields().iter().any(|known| known == field)
        {
            return Err(format!(
                "{name} is not a derivative, since the axes are named t, x, y and z, not {letters}; \
                 if it is a parameter, give it with --param {name}=VALUE"
            ));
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
