//! The settings that a user chooses by name: the boundary and the method.

use std::fmt;
use std::str::FromStr;

use super::{Error, Result};

/// Gives an enum its names: their list, `Display`, and `FromStr` in any letter case.
macro_rules! named {
    ($type:ident, $noun:literal, $($variant:ident = $name:literal),+) => {
        impl $type {
            pub(crate) const NAMES: &[&str] = &[$($name),+];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.to_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(Error::Invalid(format!(
                        "unknown {} {text:?}; choose from {}", $noun, Self::NAMES.join(", ")
                    ))),
                }
            }
        }
    };
}

/// Which sides of the board are joined.
///
/// A wrapped board is a pattern that repeats, so a piece that would attack or overlap its own copy cannot be placed. On
/// a cylinder that is 2 columns wide, the two cells of a row touch on both sides, so a flat domino can cover them in
/// two ways. A side of length 1 does not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Boundary {
    /// No sides are joined.
    #[default]
    Open,
    /// The last column touches the first.
    Cylinder,
    /// The last column touches the first, and the last row the first.
    Torus,
}
named!(Boundary, "boundary", Open = "open", Cylinder = "cylinder", Torus = "torus");

/// A way to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Whichever of the others is estimated to be fastest within the limits.
    #[default]
    Auto,
    /// Powers of the stored transfer matrix.
    Power,
    /// The transfer matrix applied row by row in factored form.
    Sweep,
    /// The proven linear recurrence in the height.
    Recurrence,
    /// Determinants, for full domino tilings.
    Determinant,
    /// Power series, for a fixed number of pieces on a large board.
    Series,
    /// The direct cell-by-cell count that the others are checked against.
    ProfileDp,
}
named!(
    Method,
    "method",
    Auto = "auto",
    Power = "power",
    Sweep = "sweep",
    Recurrence = "recurrence",
    Determinant = "determinant",
    Series = "series",
    ProfileDp = "profile-dp"
);

/// The name of a count's method. A count that needed no work has no method, and is called "trivial".
pub(crate) fn method_name(method: Option<Method>) -> String {
    method.map_or("trivial".into(), |method| method.to_string())
}
