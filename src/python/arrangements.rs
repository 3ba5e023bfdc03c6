//! Lists, samples and probabilities. `transmat/_arrangements.py` wraps these classes.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;

use super::Call;
use super::convert::{Natural, Number, ProblemFields};
use crate::arrangements::{Arrangement, Arrangements, PlacementNumbers, Probabilities};
use crate::problem::{Error, Result};
use crate::solver::Solver;

/// A list is fetched in batches of about this many pieces, since each batch starts a thread.
const PIECES_IN_A_BATCH: usize = 1 << 14;

type Cells = Vec<(u64, u64)>;

#[pyclass(frozen, eq, hash, module = "transmat._core")]
#[derive(PartialEq, Hash)]
struct NativeArrangement(Arrangement);

#[pymethods]
impl NativeArrangement {
    #[staticmethod]
    fn restored(problem: ProblemFields, numbers: Vec<PlacementNumbers>) -> PyResult<Self> {
        Ok(Self(Arrangement::restored(&problem.problem()?, numbers)?))
    }

    fn numbers(&self) -> Vec<PlacementNumbers> {
        self.0.numbers()
    }

    fn pieces(&self) -> Vec<Cells> {
        self.0.pieces()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn svg(&self, py: Python) -> Result<String> {
        py.detach(|| self.0.to_svg())
    }
}

#[pyclass(frozen, module = "transmat._core")]
struct NativeList {
    query: Py<Call>,
    rest: Arc<Mutex<Arrangements>>,
}

#[pymethods]
impl NativeList {
    #[new]
    fn new(py: Python, query: Py<Call>) -> PyResult<Self> {
        let rest = query.get().interruptibly(py, Solver::arrangements)?;
        Ok(Self { query, rest: Arc::new(Mutex::new(rest)) })
    }

    /// The next few arrangements, and at most `most`. The batch is empty only at the end of the list.
    fn take(&self, py: Python, most: usize) -> PyResult<Vec<NativeArrangement>> {
        let rest = self.rest.clone();
        self.query.get().interruptibly(py, move |_, _| {
            let mut rest = rest.lock().unwrap_or_else(PoisonError::into_inner);
            let mut batch = Vec::new();
            let mut pieces = 0;
            while batch.len() < most
                && pieces < PIECES_IN_A_BATCH
                && let Some(next) = rest.next().transpose()?
            {
                pieces += next.placements.len() + 1;
                batch.push(NativeArrangement(next));
            }
            Ok(batch)
        })
    }
}

#[pyclass(frozen, module = "transmat._core")]
struct NativeProbabilities(Probabilities);

#[pymethods]
impl NativeProbabilities {
    #[new]
    fn new(py: Python, query: &Call) -> PyResult<Self> {
        query.interruptibly(py, Solver::probabilities).map(Self)
    }

    #[staticmethod]
    fn restored(problem: ProblemFields, total: Number, counts: Vec<Number>) -> PyResult<Self> {
        let counts = counts.into_iter().map(|count| count.0).collect();
        Ok(Self(Probabilities::restored(&problem.problem()?, total.0, counts)?))
    }

    fn total(&self) -> Number {
        Number(self.0.total().clone())
    }

    /// Each placement's cells and count.
    fn placements(&self) -> Vec<(Cells, Number)> {
        self.0
            .placements()
            .iter()
            .map(|placement| (placement.cells().to_vec(), Number(placement.count().clone())))
            .collect()
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    fn svg(&self, py: Python) -> Result<String> {
        py.detach(|| self.0.to_svg())
    }
}

#[pyfunction]
fn draw_samples(py: Python, query: &Call, count: Natural, seed: Natural) -> PyResult<Vec<NativeArrangement>> {
    let seed = u64::try_from(seed.0).map_err(|_| Error::invalid("a seed is below 2^64"))?;
    let samples = query.interruptibly(py, move |solver, problem| solver.sample(problem, count.saturated(), seed))?;
    Ok(samples.into_iter().map(NativeArrangement).collect())
}

pub(super) fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<NativeArrangement>()?;
    module.add_class::<NativeList>()?;
    module.add_class::<NativeProbabilities>()?;
    module.add_function(wrap_pyfunction!(draw_samples, module)?)
}
