//! The contract's closed sets of words.

/// Declares an enum that parses from, and prints as, fixed words. The first
/// word of a variant is the one written.
macro_rules! keywords {
    ($(#[$doc:meta])* $type:ident {
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub enum $type {
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $type {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word for this value.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;
            fn from_str(word: &str) -> $crate::Result<Self> {
                match word {
                    $($name $(| $alias)* => Ok(Self::$variant),)*
                    _ => Err($crate::Error::schema(format_args!(
                        "found {word:?}; give one of {}",
                        [$($name),*].join(", ")
                    ))),
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    /// A dimension of a field. Dimensions come in this order.
    Dim {
        /// One entry a trajectory.
        Batch = "batch",
        /// Time.
        Time = "time",
        /// The first space dimension.
        X = "x",
        /// The second.
        Y = "y",
        /// The third.
        Z = "z",
        /// One entry a field.
        Var = "var",
    }
}

impl Dim {
    /// The name in equations, `t`, `x`, `y` or `z`, if this is an axis of the grid.
    pub fn axis_name(self) -> Option<&'static str> {
        match self {
            Self::Batch | Self::Var => None,
            Self::Time => Some("t"),
            space => Some(space.name()),
        }
    }
}

keywords! {
    /// How derivatives are computed.
    Backend {
        /// By FFT on periodic space axes, and by stencils in time.
        SpectralFd = "spectral_fd",
        /// By FFT on every axis.
        Spectral = "spectral",
        /// By stencils.
        Finite = "finite" | "finite_difference",
        /// By stencils, then averaged against test functions.
        Weak = "weak",
    }
}

keywords! {
    /// Where a residual comes from.
    DefinitionType {
        /// A given equation, point by point.
        Analytic = "analytic",
        /// A given equation, averaged against test functions.
        Weak = "weak",
        /// An equation fitted to data.
        Surrogate = "surrogate",
        /// A user's own evaluator.
        Operator = "operator",
    }
}

keywords! {
    /// Where an invariant map holds.
    DomainValidity {
        /// On part of the domain.
        Local = "local",
        /// On all of it.
        Global = "global",
        /// Not established.
        Unknown = "unknown",
    }
}

keywords! {
    /// The contract's class of an error curve.
    Classification {
        /// Tiny, and growing steadily with ε.
        Exact = "exact",
        /// Small and bounded.
        Approximate = "approximate",
        /// Neither.
        Failed = "failed",
    }
}
