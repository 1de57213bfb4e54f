//! Splits the text of an equation or a generator into tokens.

use crate::{Error, Result};

/// The longest text that is read, in characters.
pub const MAX_TEXT_LEN: usize = 20_000;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    Number(f64),
    /// A name with its subscript, if any: `nu`, `u_xx`, or `_x` after a bracket.
    Name(String),
    /// One of `+ - * / ^ ( ) = ;`.
    Symbol(char),
    End,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Characters before the token.
    pub at: usize,
}

/// Text that errors can point into.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Source<'a> {
    /// What the text is meant to be: "equation" or "generator".
    pub subject: &'static str,
    pub text: &'a str,
}

impl Source<'_> {
    /// An error that shows the text around `at`, with a caret under it.
    pub fn error(&self, at: usize, why: impl std::fmt::Display) -> Error {
        const CONTEXT: usize = 50;
        let start = at.saturating_sub(CONTEXT);
        let shown = self.text.chars().skip(start).take(2 * CONTEXT);
        let shown: String = shown
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let caret = " ".repeat(at - start);
        Error::schema(format_args!("{why}\n  {shown}\n  {caret}^")).at(format_args!(
            "{}, column {}",
            self.subject,
            at + 1
        ))
    }

    /// The tokens, of which the last is [`Kind::End`].
    pub fn tokens(&self) -> Result<Vec<Token>> {
        let chars: Vec<char> = self.text.chars().take(MAX_TEXT_LEN + 1).collect();
        if chars.len() > MAX_TEXT_LEN {
            let why = format!("the text is longer than {MAX_TEXT_LEN} characters");
            return Err(Error::scope(why).at(self.subject));
        }
        let mut tokens = Vec::new();
        let mut at = 0;
        while at < chars.len() {
            if chars[at].is_whitespace() {
                at += 1;
                continue;
            }
            let (kind, len) = next_token(&chars[at..]).map_err(|why| self.error(at, why))?;
            tokens.push(Token { kind, at });
            at += len;
        }
        tokens.push(Token {
            kind: Kind::End,
            at,
        });
        Ok(tokens)
    }
}

fn next_token(rest: &[char]) -> Result<(Kind, usize), String> {
    Ok(match rest {
        ['*', '*', ..] => (Kind::Symbol('^'), 2),
        ['=', '=', ..] => (Kind::Symbol('='), 2),
        [
            c @ ('+' | '-' | '*' | '/' | '^' | '(' | ')' | '=' | ';'),
            ..,
        ] => (Kind::Symbol(*c), 1),
        ['−', ..] => (Kind::Symbol('-'), 1),
        ['·' | '×' | '⋅', ..] => (Kind::Symbol('*'), 1),
        ['0'..='9' | '.', ..] => number(rest)?,
        ['∂', after @ ..] => {
            let skipped = 1 + usize::from(after.first() == Some(&'_'));
            let (name, len) = name(&rest[skipped..]);
            (Kind::Name(format!("d{name}")), skipped + len)
        }
        [c, ..] if c.is_alphabetic() || *c == '_' => {
            let (name, len) = name(rest);
            (Kind::Name(name), len)
        }
        [',', ..] => {
            return Err(
                "unexpected ','; write decimals with '.', and part equations with ';'".into(),
            );
        }
        [c, ..] => return Err(format!("unexpected {c:?}")),
        [] => (Kind::End, 0),
    })
}

fn number(rest: &[char]) -> Result<(Kind, usize), String> {
    let mut len = run(rest, |c| c.is_ascii_digit() || c == '.');
    let exponent_marks = match rest[len..] {
        ['e' | 'E', '+' | '-', '0'..='9', ..] => 2,
        ['e' | 'E', '0'..='9', ..] => 1,
        _ => 0,
    };
    len += exponent_marks;
    len += run(&rest[len..], |c| c.is_ascii_digit());
    let text: String = rest[..len].iter().collect();
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((Kind::Number(value), len)),
        _ => Err(format!("{text} is not a finite number")),
    }
}

/// A name, with LaTeX's braces dropped from a subscript such as `u_{xx}`.
fn name(rest: &[char]) -> (String, usize) {
    let in_name = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
    let len = run(rest, in_name);
    let mut name: String = rest[..len].iter().collect();
    if let (true, ['{', inside @ ..]) = (name.ends_with('_'), &rest[len..]) {
        let subscript = run(inside, in_name);
        if inside.get(subscript) == Some(&'}') {
            name.extend(&inside[..subscript]);
            return (name, len + subscript + 2);
        }
    }
    (name, len)
}

fn run(chars: &[char], belongs: impl Fn(char) -> bool) -> usize {
    chars.iter().take_while(|&&c| belongs(c)).count()
}
