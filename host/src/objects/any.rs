//! A document whose type is known only when it has been read.

use std::io::{self, Write};

use super::family::is_manifest;
use super::keywords::keywords;
use super::{
    Canonical, DerivativeBatch, FieldBatch, GeneratorFamily, InvariantMapSpec, Members,
    ResidualBatch, VerificationReport,
};
use crate::json::ToJson;
use crate::{Error, Result};

/// Declares [`Kind`] and [`AnyObject`] from each type, its short names, and the
/// keys that give it away.
macro_rules! kinds {
    ($($type:ident = $name:literal $(| $alias:literal)*, $keys:expr;)*) => {
        keywords! {
            /// The type of a canonical object.
            Kind { $(#[doc = concat!("[`", $name, "`]")] $type = $name $(| $alias)*,)* }
        }

        /// Any canonical object.
        #[derive(Debug, Clone, PartialEq)]
        pub enum AnyObject {
            $(#[doc = concat!("A [`", $name, "`].")] $type($type),)*
        }

        impl Kind {
            fn keys(self) -> &'static [&'static str] {
                match self { $(Self::$type => &$keys,)* }
            }
        }

        impl AnyObject {
            /// Builds and checks an object of a given type.
            pub fn of_kind(kind: Kind, members: Members) -> Result<Self> {
                match kind { $(Kind::$type => $type::from_members(members).map(Self::$type),)* }
            }

            /// The object's type.
            pub fn kind(&self) -> Kind {
                match self { $(Self::$type(_) => Kind::$type,)* }
            }
        }

        impl ToJson for AnyObject {
            fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
                match self { $(Self::$type(object) => object.write_json(out),)* }
            }
        }
    };
}

kinds! {
    FieldBatch = "FieldBatch" | "field", ["values", "dims", "var_names", "field"];
    DerivativeBatch = "DerivativeBatch" | "derivatives", ["derivatives", "boundary_assumptions"];
    ResidualBatch = "ResidualBatch" | "residual", ["residual", "definition_type"];
    GeneratorFamily = "GeneratorFamily" | "family" | "manifest", ["coefficients", "basis_spec", "family"];
    InvariantMapSpec = "InvariantMapSpec" | "map", ["generator_metadata", "construction_method"];
    VerificationReport = "VerificationReport" | "report", ["epsilon_values", "error_curve"];
}

impl Kind {
    /// The type that a document's keys point to, valid or not.
    pub fn of(members: &Members) -> Option<Self> {
        if is_manifest(members) {
            return Some(Self::GeneratorFamily);
        }
        Self::ALL
            .iter()
            .copied()
            .find(|kind| kind.keys().iter().any(|key| members.has(key)))
    }
}

impl Canonical for AnyObject {
    fn from_members(members: Members) -> Result<Self> {
        let unknown = || {
            Error::schema(
                "the keys match no canonical object; name its type to see what is missing",
            )
        };
        Self::of_kind(Kind::of(&members).ok_or_else(unknown)?, members)
    }
}
