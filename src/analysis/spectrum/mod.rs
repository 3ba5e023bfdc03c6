//! The largest eigenvalues of a strip's matrix, in floating point. `docs/spectrum.md` explains the method.

mod basis;
mod krylov;
mod levels;
mod plan;
mod rings;
mod runs;
mod schur;

use super::strips::{self, Repetition};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::solver::Solver;
use crate::sweep::FloatRow;
use krylov::Search;
use levels::SAME;
pub(crate) use plan::SpectrumPlan;
use runs::{Confirmed, Runs};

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
    /// The largest distinct absolute values, λ₀ first. There are fewer than were asked for if the matrix has no
    /// more. Two that differ by less than 10⁻⁹ of their size count as one.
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
        let (repetition, search) = work.ok_or_else(|| strips::barren(problem, "spectrum"))?;
        solver.within(cost, |context| find(&solver, &repetition, &search, eigenvalues, context))
    }
}

fn find(solver: &Solver, repetition: &Repetition, search: &Search, asked: usize, context: Context) -> Result<Spectrum> {
    let (Repetition { course, period }, isa) = (repetition, solver.planner.isa);
    let width = course.strip.width;
    let mut row = FloatRow::new(course, *period, isa, context)?;
    let runs = Runs::new(&mut row, search, context)?.ok_or_else(|| unconverged(width, 0))?;
    let Confirmed { mut moduli, is_complete, leading_values, residual } = runs.confirmed(&mut row, search, isa)?;
    if moduli.len() < asked && !is_complete {
        return Err(unconverged(width, moduli.len()));
    }
    // By Perron and Frobenius, just one eigenvalue for each row of the period has the largest modulus.
    if leading_values > *period as usize {
        solver.monitor.note(format!(
            "note: at width {width} another eigenvalue is within {SAME:e} of the largest, and counts as the same; \
             its own correlation length is over {:e}",
            SAME.recip().round()
        ));
    }

    let largest = moduli[0];
    let correlation_length = moduli.get(1).map(|second| (largest / second).ln().recip());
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
        0 => ("the largest eigenvalue".into(), "a smaller width".into()),
        _ => (format!("eigenvalue {}", converged + 1), format!("asking for no more than {converged}")),
    };
    Error::Limit(format!(
        "{what} for width {width} has not converged in floating point. What would help: {help}; weights nearer to 1"
    ))
}
