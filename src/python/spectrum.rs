//! The native half of `transmat.spectrum`.

use pyo3::prelude::*;

use super::Call;
use super::convert::Natural;

/// The eigenvalues, the free energy per site, the density, the correlation length and the residual.
type SpectrumFields = (Vec<f64>, f64, f64, Option<f64>, f64);

#[pyfunction]
pub(super) fn find_spectrum(py: Python, query: &Call, eigenvalues: Natural) -> PyResult<SpectrumFields> {
    let found = query.interruptibly(py, move |solver, problem| solver.spectrum(problem, eigenvalues.saturated()))?;
    let eigenvalues = found.eigenvalues().to_vec();
    Ok((eigenvalues, found.free_energy_per_site(), found.density(), found.correlation_length(), found.residual()))
}
