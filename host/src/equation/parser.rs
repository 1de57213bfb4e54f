//! The grammar that equations and generators share.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {["*" | "/"] signed}
//! signed  = {"+" | "-"} atom ["^" signed]
//! atom    = number | name | [function] "(" sum ")" [subscript]
//! ```

use liegauge_kernel::program::{Function, Op};

use super::graph::{Built, Graph, Node};
use super::lexer::{Kind, Source, Token};
use crate::{Error, Result};

/// The deepest nesting of brackets, signs and powers.
pub const MAX_NESTING: usize = 64;

const FUNCTIONS: [(&str, Function); 13] = [
    ("abs", Function::Abs),
    ("sqrt", Function::Sqrt),
    ("exp", Function::Exp),
    ("ln", Function::Ln),
    ("log", Function::Ln),
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tan", Function::Tan),
    ("atan", Function::Atan),
    ("arctan", Function::Atan),
    ("sinh", Function::Sinh),
    ("cosh", Function::Cosh),
    ("tanh", Function::Tanh),
];

/// What the names in a text mean. Refusals are plain words; the parser adds the place.
pub(crate) trait Scope {
    fn resolve(&mut self, name: &str, graph: &mut Graph) -> Result<Built, String>;
    /// The axes that a subscript such as `xx` lists.
    fn subscript(&self, letters: &str) -> Result<Vec<u8>, String>;
}

pub(crate) struct Parser<'a> {
    source: Source<'a>,
    tokens: &'a [Token],
    scope: &'a mut dyn Scope,
    depth: usize,
    pub graph: Graph,
    /// For each node, where in the text it was first built.
    pub places: Vec<usize>,
}

impl<'a> Parser<'a> {
    /// `tokens` are those of `source`.
    pub fn new(source: Source<'a>, tokens: &'a [Token], scope: &'a mut dyn Scope) -> Self {
        Self {
            source,
            tokens,
            scope,
            depth: 0,
            graph: Graph::default(),
            places: Vec::new(),
        }
    }

    /// Parses the whole text as `item`s parted by `;`. Returns each with its place.
    pub fn list(&mut self, item: fn(&mut Self) -> Result<Node>) -> Result<Vec<(Node, usize)>> {
        let mut items = Vec::new();
        loop {
            let at = self.at();
            items.push((item(self)?, at));
            let parted = self.take(';');
            match &self.tokens[0].kind {
                Kind::End => return Ok(items),
                _ if parted => {}
                Kind::Symbol(')') => return Err(self.error("this ')' closes nothing")),
                _ => return Err(self.error("expected an operator, ';' or the end")),
            }
        }
    }

    /// `left = right` as `left - right`. Without `=`, the right side is zero.
    pub fn equation(&mut self) -> Result<Node> {
        let left = self.sum()?;
        let at = self.at();
        if !self.take('=') {
            return Ok(left);
        }
        let right = self.sum()?;
        self.build(Op::Sub(left, right), at)
    }

    pub fn sum(&mut self) -> Result<Node> {
        let mut sum = self.product()?;
        loop {
            let at = self.at();
            let op = if self.take('+') {
                Op::Add(sum, self.product()?)
            } else if self.take('-') {
                Op::Sub(sum, self.product()?)
            } else {
                return Ok(sum);
            };
            sum = self.build(op, at)?;
        }
    }

    fn product(&mut self) -> Result<Node> {
        let mut product = self.signed()?;
        let mut after_division = false;
        loop {
            let at = self.at();
            let adjacent = matches!(self.tokens[0].kind, Kind::Name(_) | Kind::Symbol('('));
            if adjacent && after_division {
                return Err(
                    self.error("is this factor above or below the '/'? Write '*', or use brackets")
                );
            }
            after_division = self.take('/');
            let op = if after_division {
                Op::Div(product, self.signed()?)
            } else if adjacent || self.take('*') {
                Op::Mul(product, self.signed()?)
            } else {
                return Ok(product);
            };
            product = self.build(op, at)?;
        }
    }

    fn signed(&mut self) -> Result<Node> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.error(format!("the nesting is deeper than {MAX_NESTING}")));
        }
        let at = self.at();
        let node = if self.take('+') {
            self.signed()?
        } else if self.take('-') {
            let op = Op::Neg(self.signed()?);
            self.build(op, at)?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(node)
    }

    fn power(&mut self) -> Result<Node> {
        let base = self.atom()?;
        let at = self.at();
        if !self.take('^') {
            return Ok(base);
        }
        let op = Op::Pow(base, self.signed()?);
        self.build(op, at)
    }

    fn atom(&mut self) -> Result<Node> {
        let (tokens, at) = (self.tokens, self.at());
        let built = match &tokens[0].kind {
            Kind::Symbol('(') => return self.bracket(None, at),
            Kind::Name(name) if tokens[1].kind == Kind::Symbol('(') => {
                let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| known == name) else {
                    let known = FUNCTIONS.map(|(known, _)| known).join(", ");
                    return Err(self.error(format!(
                        "{name} is not a function ({known}); for a product, write {name}*(...)"
                    )));
                };
                self.tokens = &tokens[1..];
                return self.bracket(Some(function), at);
            }
            Kind::Name(name) => self
                .scope
                .resolve(name, &mut self.graph)
                .map_err(|why| self.source.error(at, why))?,
            Kind::Number(value) => self.graph.constant(*value),
            _ => return Err(self.error("expected a number, a name or '('")),
        };
        self.tokens = &tokens[1..];
        self.checked(built, at)
    }

    fn bracket(&mut self, function: Option<Function>, at: usize) -> Result<Node> {
        let opened = self.at();
        self.take('(');
        let mut node = self.sum()?;
        if !self.take(')') {
            return Err(self.error(format!("expected the ')' for column {}", opened + 1)));
        }
        if let Some(function) = function {
            node = self.build(Op::Call(function, node), at)?;
        }
        if let Kind::Name(name) = &self.tokens[0].kind
            && let Some(letters) = name.strip_prefix('_')
        {
            for axis in self
                .scope
                .subscript(letters)
                .map_err(|why| self.error(why))?
            {
                let derivative = self.graph.total_derivative(node, axis);
                node = self.checked(derivative, self.at())?;
            }
            self.tokens = &self.tokens[1..];
        }
        Ok(node)
    }

    fn build(&mut self, op: Op, at: usize) -> Result<Node> {
        if matches!(op, Op::Div(_, b) if self.graph.as_constant(b) == Some(0.0)) {
            return Err(self.source.error(at, "this divides by zero"));
        }
        let built = self.graph.build(op);
        self.checked(built, at)
    }

    fn checked(&mut self, built: Built, at: usize) -> Result<Node> {
        let node = built.map_err(|_| self.source.error(at, "the expression is too large"))?;
        if self
            .graph
            .as_constant(node)
            .is_some_and(|value| !value.is_finite())
        {
            return Err(self.source.error(at, "this is not a finite number"));
        }
        self.places.resize(self.graph.ops.len(), at);
        Ok(node)
    }

    fn at(&self) -> usize {
        self.tokens[0].at
    }

    fn take(&mut self, symbol: char) -> bool {
        let found = self.tokens[0].kind == Kind::Symbol(symbol);
        if found {
            self.tokens = &self.tokens[1..];
        }
        found
    }

    fn error(&self, why: impl std::fmt::Display) -> Error {
        self.source.error(self.at(), why)
    }
}
