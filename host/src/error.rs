//! Typed errors that name the cause, the place and what to do.

use std::fmt::{self, Display};
use std::io;

use crate::kernel;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The type of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// Invalid input that fits no narrower kind: the contract's base type.
    Validation,
    /// A key, a name or a keyword is missing or wrong.
    Schema,
    /// A length, a rank or a norm is wrong.
    Shape,
    /// The input is well formed, but outside what is supported.
    Scope,
    /// The elements have the wrong type, such as complex in place of real.
    Type,
    /// A file could not be read or written.
    Io(io::ErrorKind),
}

impl ErrorKind {
    /// The name that the contracts give to this type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Validation => "PDELieValidationError",
            Self::Schema => "SchemaValidationError",
            Self::Shape => "ShapeValidationError",
            Self::Scope => "ScopeValidationError",
            Self::Type => "TypeError",
            Self::Io(_) => "IOError",
        }
    }
}

/// Prints as `Type: place: cause; what to do`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    /// A `PDELieValidationError`.
    pub fn validation(message: impl Display) -> Self {
        Self::new(ErrorKind::Validation, message)
    }

    /// A `SchemaValidationError`.
    pub fn schema(message: impl Display) -> Self {
        Self::new(ErrorKind::Schema, message)
    }

    /// A `ShapeValidationError`.
    pub fn shape(message: impl Display) -> Self {
        Self::new(ErrorKind::Shape, message)
    }

    /// A `ScopeValidationError`.
    pub fn scope(message: impl Display) -> Self {
        Self::new(ErrorKind::Scope, message)
    }

    /// A `TypeError`.
    pub fn wrong_type(message: impl Display) -> Self {
        Self::new(ErrorKind::Type, message)
    }

    /// Puts a place, such as a key or a file, before those already named.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    /// The error's type.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Adds a clause to the end of the message.
    pub(crate) fn and(self, clause: impl std::fmt::Display) -> Self {
        Self::new(self.kind(), format_args!("{}; {clause}", self.message()))
    }

    /// The places and the cause, without the type.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.name(), self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<kernel::Error> for Error {
    fn from(error: kernel::Error) -> Self {
        match error {
            kernel::Error::Length | kernel::Error::TooFewPoints => Self::shape(error),
            kernel::Error::Capacity | kernel::Error::NotPeriodic => Self::scope(error),
            _ => Self::validation(error),
        }
    }
}

/// [`Error::at`] for a `Result`.
pub trait At<T> {
    /// Names the place of the error, if there is one.
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| error.into().at(place))
    }
}

/// Returns early unless the condition holds: `ensure!(n > 0, shape, "found {n}")`.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$kind(format_args!($($message)+)));
        }
    };
}
pub(crate) use ensure;
