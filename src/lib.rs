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
//! | Ranges of boards | [`Solver::table`] |
//! | Recurrences and closed formulas | [`Solver::recurrence`], [`Solver::check_recurrence`], [`Solver::formula`] |
//! | Eigenvalues: proven, and in floating point | [`Solver::growth`], [`Solver::spectrum`] |
//! | The arrangements themselves | [`Solver::arrangements`], [`Solver::sample`], [`Solver::probabilities`] |
//! | The matrix itself | [`Solver::matrix`] |
//! | Drawn boards | [`Drawing`] |
//! | Progress and cancelling | [`Watch`] |
//! | What a refusal says | [`Error::advice`] and the methods beside it |
//!
//! # Features
//!
//! - `cli` (default): the `transmat` command. The library needs none of it.
//! - `fast-bignum` (default): quasi-linear products and printing of huge numbers, by malachite,
//!   which is under the LGPL.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod arith;
mod arrangements;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod context;
mod cost;
mod description;
mod dimers;
mod drawing;
mod error;
mod kernel;
mod machine;
mod memo;
mod method;
mod model;
mod modular;
mod pictures;
mod plan;
mod problem;
mod profile_dp;
#[cfg(feature = "python")]
mod python;
mod solver;
mod states;
mod store;
mod sweep;
mod table;
#[cfg(test)]
mod testing;
mod transfer;
mod verify;
mod weight;

pub use analysis::{Entry, Formula, Growth, Matrix, Recurrence, Shape, Spectrum, Verdict};
pub use arith::Fraction;
pub use arrangements::{Arrangement, Arrangements, Probabilities, Probability};
pub use context::Progress;
pub use description::Description;
pub use drawing::Drawing;
pub use error::Error;
pub use num_bigint::{BigInt, BigUint};
pub use plan::Plan;
pub use problem::{Boundary, Method, Model, Pieces, Problem};
pub use solver::{Count, Solver, Sum, Watch};
pub use table::{Ranges, Row, Steps};
pub use verify::Verification;
pub use weight::Weight;
