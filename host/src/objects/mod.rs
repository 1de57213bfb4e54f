//! The six canonical objects of PDELie's contracts.
//!
//! An object is made from its *parts*, a plain struct with the contract's
//! fields. Making it checks every rule, so an object that exists is valid. It
//! dereferences to its parts for reading; to change it, take `into_parts` and
//! make a new one.

mod any;
mod basis;
mod coordinates;
mod derivatives;
mod family;
mod field;
mod keywords;
mod map;
mod members;
mod metadata;
mod report;
mod residual;

use std::collections::BTreeSet;
use std::path::Path;

pub use any::{AnyObject, Kind};
pub use basis::{BasisSpec, BasisTerm};
pub use coordinates::is_uniform;
pub(crate) use coordinates::step;
pub use derivatives::{DerivativeBatch, DerivativeParts};
pub use family::{FamilyParts, GeneratorFamily};
pub use field::{FieldBatch, FieldParts};
pub(crate) use keywords::keywords;
pub use keywords::{Backend, Classification, DefinitionType, Dim, DomainValidity};
pub use map::{InvariantMapSpec, MapParts};
pub use members::Members;
pub use report::{ReportParts, VerificationReport};
pub use residual::{ResidualBatch, ResidualParts};

use crate::Result;
use crate::error::{At, ensure};
use crate::json::{self, ToJson, Value};

/// Conversions that every canonical object has. [`ToJson`] writes them.
pub trait Canonical: ToJson + Sized {
    /// Builds and checks the object from a parsed document.
    fn from_members(members: Members) -> Result<Self>;

    /// From JSON text.
    fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        Self::from_members(Members::parse(json.as_ref())?)
    }

    /// From a JSON file.
    fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json(json::read_bytes(&path)?).at(path.as_ref().display())
    }

    /// From the contract's dictionary form.
    fn from_dict(dict: &Value) -> Result<Self> {
        Self::from_json(dict.to_json())
    }

    /// The contract's dictionary form.
    fn to_dict(&self) -> Value {
        json::parse(self.to_json().as_bytes()).expect("we write valid JSON")
    }
}

/// Declares an object as the checked form of its parts.
macro_rules! checked {
    ($(#[$doc:meta])* $object:ident($parts:ident)) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $object($parts);

        impl $object {
            /// Checks `parts` against the contract.
            pub fn new(parts: $parts) -> $crate::Result<Self> {
                parts.check()?;
                Ok(Self(parts))
            }

            /// Gives the parts back, to change them.
            pub fn into_parts(self) -> $parts {
                self.0
            }
        }

        impl std::ops::Deref for $object {
            type Target = $parts;
            fn deref(&self) -> &$parts {
                &self.0
            }
        }

        impl serde::Serialize for $object {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::objects::Canonical::to_dict(self).serialize(serializer)
            }
        }
    };
}
use checked;

fn check_text(place: &str, text: &str) -> Result<()> {
    ensure!(
        !text.is_empty(),
        schema,
        "{place}: is empty; give some text"
    );
    Ok(())
}

/// At least one name, none empty and none repeated.
fn check_names<'a>(place: &str, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for name in names {
        ensure!(
            !name.is_empty(),
            schema,
            "{place}: has an empty name; name every entry"
        );
        ensure!(
            seen.insert(name),
            schema,
            "{place}: {name:?} appears twice; rename one"
        );
    }
    ensure!(
        !seen.is_empty(),
        schema,
        "{place}: is empty; give at least one entry"
    );
    Ok(())
}
