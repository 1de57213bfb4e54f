//! Partial differential equations, written as text and compiled for the kernel.
//!
//! ```
//! use liegauge::equation::{Equation, Parameters};
//!
//! let parameters = Parameters::from([("nu".into(), 0.1)]);
//! let burgers = Equation::parse("u_t + u*u_x = nu*u_xx", &parameters)?;
//! assert_eq!(burgers.variables().names(), ["t", "x", "u"]);
//! assert_eq!(burgers.to_string(), "u_t + u*u_x = 0.1*u_xx");
//! # Ok::<(), liegauge::Error>(())
//! ```

mod compile;
mod differentiate;
pub(crate) mod graph;
pub(crate) mod lexer;
mod names;
pub(crate) mod parser;
mod variables;

use std::collections::BTreeMap;
use std::fmt;

use liegauge_kernel::program::{Input, MAX_OPS, Program};

pub(crate) use compile::Compiled;
use graph::{Graph, Node};
pub use lexer::MAX_TEXT_LEN;
use lexer::{Kind, Source, Token};
pub use parser::MAX_NESTING;
use parser::Parser;
pub use variables::{AXIS_NAMES, MAX_FIELDS, Variables};

use crate::Result;

/// The highest order of a derivative in an equation.
pub const MAX_ORDER: usize = 8;

/// The most equations in a system.
pub const MAX_EQUATIONS: usize = 32;

/// Values for the names in an equation that are neither axes nor fields.
pub type Parameters = BTreeMap<String, f64>;

/// One equation, or a system. It displays as text with the parameters' values written in.
#[derive(Debug, Clone)]
pub struct Equation {
    text: String,
    numeric_text: String,
    variables: Variables,
    parameters: Parameters,
    uncertainty: Option<f64>,
    graph: Graph,
    members: Vec<Member>,
}

/// One equation of a system.
#[derive(Debug, Clone)]
struct Member {
    root: Node,
    terms: Vec<Node>,
    compiled: Compiled,
}

impl Equation {
    /// Parses `text`, whose derivatives tell the axes and fields.
    pub fn parse(text: &str, parameters: &Parameters) -> Result<Self> {
        let source = Source {
            subject: "equation",
            text,
        };
        let variables = names::infer_variables(source, &source.tokens()?, parameters)?;
        Self::parse_over(text, &variables, parameters)
    }

    /// Parses `text` for data with the given axes and fields.
    pub fn parse_over(text: &str, variables: &Variables, parameters: &Parameters) -> Result<Self> {
        let source = Source {
            subject: "equation",
            text,
        };
        let tokens = source.tokens()?;
        let mut scope = names::EquationScope {
            variables,
            parameters,
            used: Parameters::new(),
        };
        let mut parser = Parser::new(source, &tokens, &mut scope);
        let roots = parser.list(Parser::equation)?;
        let mut graph = parser.graph;
        if let Some(&(_, at)) = roots.get(MAX_EQUATIONS) {
            return Err(source.error(
                at,
                format!("a system has at most {MAX_EQUATIONS} equations"),
            ));
        }
        let member =
            |(root, at)| Member::new(&mut graph, root).map_err(|why| source.error(at, why));
        let members = roots.into_iter().map(member).collect::<Result<_>>()?;
        Ok(Self {
            text: text.trim().into(),
            numeric_text: with_values(text, &tokens, &scope.used),
            variables: variables.clone(),
            parameters: scope.used,
            uncertainty: None,
            graph,
            members,
        })
    }

    /// Marks the equation as fitted to data, with this relative uncertainty in its coefficients.
    #[must_use]
    pub fn fitted(self, uncertainty: f64) -> Self {
        Self {
            uncertainty: Some(uncertainty),
            ..self
        }
    }

    /// The relative uncertainty of a fitted equation's coefficients; `None` for a given one.
    pub fn uncertainty(&self) -> Option<f64> {
        self.uncertainty
    }

    /// The text as it was written, with the parameters' names.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The axes and fields that the programs' inputs refer to.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// The parameters that the text uses.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The residual of each equation: its left side less its right.
    pub fn programs(&self) -> impl ExactSizeIterator<Item = Program<'_>> + Clone {
        self.members.iter().map(|member| member.compiled.program())
    }

    /// Everything that any of the programs reads, sorted.
    pub fn inputs(&self) -> Vec<Input> {
        let inputs: std::collections::BTreeSet<Input> = self
            .programs()
            .flat_map(|program| program.inputs())
            .copied()
            .collect();
        inputs.into_iter().collect()
    }

    /// For each equation, a program for each of its terms.
    pub(crate) fn term_programs(&self) -> Vec<Vec<Compiled>> {
        let compile =
            |term: &Node| Compiled::new(&self.graph, &[*term]).expect("a part of a program fits");
        self.members
            .iter()
            .map(|member| member.terms.iter().map(compile).collect())
            .collect()
    }

    /// The equations, and their total derivatives up to the order of the system.
    /// The derivatives of a solution obey them all.
    pub(crate) fn consequences(&self) -> Option<Vec<Compiled>> {
        let top = self.programs().map(program_order).max()?;
        let axis_count = self.variables.axes().len() as u8;
        let mut graph = self.graph.clone();
        let mut all = Vec::new();
        for member in &self.members {
            all.push(member.compiled.clone());
            // Each entry keeps its last axis, so that every mixed derivative is taken once.
            let mut level = vec![(member.root, 0)];
            for _ in program_order(member.compiled.program())..top {
                for (root, first_axis) in std::mem::take(&mut level) {
                    for axis in first_axis..axis_count {
                        let derivative = graph.total_derivative(root, axis).ok()?;
                        all.push(Compiled::new(&graph, &[derivative]).ok()?);
                        level.push((derivative, axis));
                    }
                }
            }
        }
        Some(all)
    }
}

impl fmt::Display for Equation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.numeric_text)
    }
}

impl Member {
    fn new(graph: &mut Graph, root: Node) -> Result<Self, String> {
        let too_large = |_| format!("this equation needs more than {MAX_OPS} operations");
        let terms = compile::terms(graph, root).map_err(too_large)?;
        let compiled = Compiled::new(graph, &terms).map_err(too_large)?;
        let program = compiled.program();
        if program
            .inputs()
            .iter()
            .all(|input| matches!(input, Input::Axis(_)))
        {
            return Err("this equation says nothing about any field".into());
        }
        if program_order(program) > MAX_ORDER {
            return Err(format!("this equation has an order above {MAX_ORDER}"));
        }
        Ok(Self {
            root,
            terms,
            compiled,
        })
    }
}

/// How often an input is differentiated in all.
pub(crate) fn input_order(input: Input) -> usize {
    match input {
        Input::Axis(_) => 0,
        Input::Jet { orders, .. } => orders.into_iter().map(usize::from).sum(),
    }
}

fn program_order(program: Program) -> usize {
    program
        .inputs()
        .iter()
        .copied()
        .map(input_order)
        .max()
        .unwrap_or(0)
}

/// `text` with each parameter's name replaced by its value.
fn with_values(text: &str, tokens: &[Token], parameters: &Parameters) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_operator = |index: usize| matches!(tokens[index].kind, Kind::Symbol(c) if c != ')');
    let mut result = String::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        let written: String = chars[pair[0].at..pair[1].at].iter().collect();
        let Kind::Name(name) = &pair[0].kind else {
            result += &written;
            continue;
        };
        let Some(value) = parameters.get(name) else {
            result += &written;
            continue;
        };
        // Brackets keep a sign, or a product without '*', from changing its meaning.
        let plain = value.is_sign_positive()
            && (index == 0 || is_operator(index - 1))
            && !matches!(pair[1].kind, Kind::Name(_));
        let times = if index > 0 && !is_operator(index - 1) {
            "*"
        } else {
            ""
        };
        let space = &written[written.trim_end().len()..];
        result += &if plain {
            format!("{value:?}{space}")
        } else {
            format!("{times}({value:?}){space}")
        };
    }
    result.trim().into()
}
