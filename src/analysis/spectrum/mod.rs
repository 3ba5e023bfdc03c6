//! The largest eigenvalues of a strip's matrix, in floating point. `docs/spectrum.md` explains the method.

mod basis;
mod krylov;
mod levels;
mod plan;
mod rings;
mod runs;
mod schur;

use super::strips::{self, RepeatedRow};
use crate::methods::sweep::FloatRow;
use crate::problem::{Advice, Error, Problem, Result};
use crate::runtime::Context;
use crate::solver::Solver;
use krylov::KrylovSearch;
pub(crate) use plan::SpectrumPlan;
use runs::{BothDirections, Confirmed};

/// The largest eigenvalues of a strip's transfer matrix, and what follows from them. Unlike a count, it is in
/// floating point. It comes from [`Solver::spectrum`].
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrum {
    eigenvalues: Vec<f64>,
    free_energy_per_site: f64,
    density: f64,
    correlation_length: Option<f64>,
    residual: f64,
}

impl Spectrum {
    /// What an infinite correlation length is known to exceed.
    pub(crate) const LONG_CORRELATION: f64 = levels::LONG_CORRELATION;

    /// The largest distinct absolute values, λ₀ first. There are fewer than were asked for if the matrix has no
    /// more. From λ₁ on, two that differ by less than 10⁻⁹ of their size count as one. λ₁ is always another eigenvalue
    /// than λ₀, even where they are so close that they have the same float.
    pub fn eigenvalues(&self) -> &[f64] {
        &self.eigenvalues
    }

    /// ln λ₀ over the width.
    pub fn free_energy_per_site(&self) -> f64 {
        self.free_energy_per_site
    }

    /// The mean number of pieces for each cell.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// 1 / ln(λ₀/λ₁), in rows. It is `None` if there is no λ₁, or if only λ₀ was asked for and λ₁ did not converge.
    ///
    /// It is infinite if λ₁ is too close to λ₀ for floats to tell their distance. The length is then over 10⁹.
    pub fn correlation_length(&self) -> Option<f64> {
        self.correlation_length
    }

    /// How far the eigenvalues are from satisfying their equations, as a share of λ₀. It is at most 10⁻¹².
    pub fn residual(&self) -> f64 {
        self.residual
    }
}

impl Solver {
    /// That many of the largest eigenvalues of the matrix for the problem's width, on the states that lie on a walk
    /// from the empty one back to it. The height is ignored, and weights must be positive.
    ///
    /// What has not converged is never returned: that is an [`Error::Limit`].
    ///
    /// ```
    /// use transmat::{Boundary, Problem, Solver};
    ///
    /// let ring = Problem::of("hard-squares".parse()?, 14u32, 0u32).boundary(Boundary::Cylinder);
    /// let spectrum = Solver::new().spectrum(&ring, 2)?;
    /// assert!((spectrum.free_energy_per_site().exp() - 1.503048).abs() < 1e-6);
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn spectrum(&self, problem: &Problem, eigenvalues: usize) -> Result<Spectrum> {
        let solver = self.for_one_query();
        let SpectrumPlan { work, cost } = SpectrumPlan::new(&solver.planner, problem, eigenvalues)?;
        SpectrumPlan::admit(&solver.planner, cost)?;
        let (repeated_row, search) = work.ok_or_else(|| strips::no_tiling(problem, "spectrum"))?;
        solver.within(cost, |context| find(&solver, &repeated_row, &search, eigenvalues, context))
    }
}

fn find(
    solver: &Solver,
    repeated_row: &RepeatedRow,
    search: &KrylovSearch,
    asked: usize,
    context: Context,
) -> Result<Spectrum> {
    let RepeatedRow { row_sequence, period } = repeated_row;
    let isa = solver.planner.isa;
    let width = row_sequence.strip.width;
    let mut row = FloatRow::new(row_sequence, *period, isa, context)?;
    let runs = BothDirections::new(&mut row, search, context)?.ok_or_else(|| unconverged(width, 0))?;
    let Confirmed { mut moduli, is_complete, residual } = runs.confirmed(&mut row, search, isa)?;
    if moduli.len() < asked && !is_complete {
        return Err(unconverged(width, moduli.len()));
    }

    let largest = moduli[0];
    let correlation_length = moduli.get(1).map(|&second| levels::correlation_length(largest, second, residual));
    moduli.truncate(asked);
    Ok(Spectrum {
        eigenvalues: moduli,
        free_energy_per_site: largest.ln() / width as f64,
        density: runs.pieces_per_row(&mut row, width)? / width as f64,
        correlation_length,
        residual,
    })
}

fn unconverged(width: usize, converged: usize) -> Error {
    let (what, help) = match converged {
        0 => ("the largest eigenvalue".into(), Advice::SmallerWidth),
        _ => (format!("eigenvalue {}", converged + 1), Advice::AtMostEigenvalues(converged)),
    };
    Error::refused(
        format!("{what} for width {width}"),
        "has not converged in floating point",
        &[help, Advice::WeightsNearOne],
    )
}
