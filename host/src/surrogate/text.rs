//! Fitted terms as equation text.

use std::cmp::Reverse;

use super::library::{Library, space_order};
use crate::algebra::text::sum_text;
use crate::equation::Variables;
use crate::kernel::program::Input;

pub(super) struct Writer<'a> {
    pub library: &'a Library,
    pub variables: &'a Variables,
    /// Where the library's coordinates are zero.
    pub origin: &'a [f64],
}

impl Writer<'_> {
    /// `target = …`, from the library's terms and their coefficients.
    pub fn equation(
        &self,
        target: Input,
        terms: impl Iterator<Item = (usize, f64)>,
        digits: usize,
    ) -> String {
        let mut terms = Vec::from_iter(terms);
        terms.sort_by_key(|&(term, _)| {
            let factors = &self.library.terms[term];
            let orders = Vec::from_iter(factors.iter().map(|input| input.orders()));
            (
                factors.iter().copied().map(space_order).sum::<u8>(),
                factors.len(),
                Reverse(orders),
            )
        });
        let sum = sum_text(
            terms
                .into_iter()
                .map(|(term, value)| (value, self.term(term))),
            digits,
        );
        format!("{} = {sum}", self.variables.input_name(target))
    }

    /// One of the library's terms, such as `u^2*u_x`.
    pub fn term(&self, index: usize) -> String {
        let mut factors = self.library.terms[index].clone();
        factors.sort_by_key(|&input| space_order(input));
        let power = |run: &[Input]| match run.len() {
            1 => self.factor(run[0]),
            power => format!("{}^{power}", self.factor(run[0])),
        };
        let powers: Vec<String> = factors.chunk_by(PartialEq::eq).map(power).collect();
        if powers.is_empty() {
            "1".into()
        } else {
            powers.join("*")
        }
    }

    fn factor(&self, input: Input) -> String {
        let name = self.variables.input_name(input);
        match input {
            Input::Axis(axis) if self.origin[usize::from(axis)] != 0.0 => {
                format!(
                    "({})",
                    sum_text(
                        [(1.0, name), (-self.origin[usize::from(axis)], "1".into())],
                        17
                    )
                )
            }
            _ => name,
        }
    }
}
