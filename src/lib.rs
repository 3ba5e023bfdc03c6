//! Exact counts of domino tilings, non-attacking kings and other pieces, by transfer matrix.
//!
//! ```
//! use transmat::{Problem, Solver};
//! let count = Solver::new().count(&Problem::dominoes(4, 11)).unwrap();
//! assert_eq!(count.to_string(), "51205");
//! ```
//!
//! A [`Problem`] says what to count, and a [`Solver`] picks a method and counts it. A count is exact
//! or it is an [`Error`]. The library never prints, and refuses what is past its limits before it
//! starts.
//!
//! ```
//! use transmat::{BigUint, Pieces, Problem, Solver};
//!
//! let solver = Solver::new();
//! let by_kings = solver.count(&Problem::kings(3, 3).pieces(Pieces::Each))?;
//! assert_eq!(by_kings.values(), [1u32, 9, 16, 8, 1].map(BigUint::from));
//!
//! let tall = Problem::kings(8, 10u64.pow(18)).modulo(1_000_000u32);
//! assert_eq!(*solver.count(&tall)?.value(), BigUint::from(220_519u32));
//! assert!(solver.verify(&Problem::kings(6, 7).exactly(5))?.agrees());
//! # Ok::<(), transmat::Error>(())
//! ```
//!
//! # Other pieces
//!
//! A [`Description`] is any piece that attacks nearby cells, or any set of tiles. It is parsed from
//! words such as `knights`, `leapers:0,1+0,2`, `dominoes+L3` or `tile:111/010`. Pieces that attack
//! behave as kings do, and tiles as dominoes do.
//!
//! ```
//! use transmat::{Problem, Solver};
//!
//! let knights = Problem::of("knights".parse()?, 8u32, 8u32);
//! assert_eq!(Solver::new().count(&knights)?.to_string(), "101693175442");
//! # Ok::<(), transmat::Error>(())
//! ```
//!
//! # Beyond one count
//!
//! | for | call |
//! |---|---|
//! | Weighted sums | [`Problem::weights`], [`Solver::sum`] |
//! | Ranges of boards, and their sums | [`Solver::table`], [`Solver::total`] |
//! | The first digits of a count that is too long to write down | [`Solver::leading`] |
//! | Recurrences and closed formulas | [`Solver::recurrence`], [`Solver::graded_recurrence`], [`Solver::term`], [`Solver::check_recurrence`], [`Solver::formula`] |
//! | Eigenvalues: proven, and in floating point | [`Solver::growth`], [`Solver::spectrum`] |
//! | The arrangements themselves | [`Solver::arrangements`], [`Solver::sample`], [`Solver::probabilities`] |
//! | The matrix itself | [`Solver::matrix`] |
//! | Holes that repeat | [`Problem::holes`], [`Drawing::repeated`] |
//! | Drawn boards | [`Drawing`], [`Separator`] |
//! | Progress and cancelling | [`Watch`] |
//! | What a refusal says | [`Refusal`], [`Error::advice`] and the methods beside it |
//!
//! # Features
//!
//! - `cli` (default): the `transmat` command. The library needs none of it.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Some items serve only the front ends. The default build finds those that serve nobody.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
// With a count of each kind of operation, a cost is large. That build only fits the rates, and need not be fast.
#![cfg_attr(feature = "operation-counts", allow(clippy::result_large_err, clippy::large_enum_variant))]

mod analysis;
mod arith;
mod arrangements;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod methods;
mod model;
mod plan;
mod problem;
mod profile_dp;
#[cfg(feature = "python")]
mod python;
mod runtime;
mod solver;
mod table;
mod text;
mod verify;

pub use analysis::{
    Entry, Formula, GradedRecurrence, Growth, LeadingDigits, Matrix, Recurrence, Shape, Spectrum, Verdict,
};
pub use arith::Fraction;
pub use arrangements::{Arrangement, Arrangements, Probabilities, Probability};
pub use num_bigint::{BigInt, BigUint};
pub use plan::Plan;
pub use problem::description::Description;
pub use problem::{Boundary, Error, Method, Pieces, Problem, Refusal, Steps, Weight};
pub use runtime::Progress;
pub use solver::{Count, Solver, Sum, Watch};
pub use table::{Ranges, Row};
pub use text::drawing::{Drawing, Separator};
pub use verify::Verification;
