//! Watching and stopping a solver from another thread.

use std::sync::Arc;

use super::Solver;
use crate::runtime::{Monitor, Progress};

/// A handle on the work of the solvers that it [watches](Solver::watched_by).
///
/// ```
/// use transmat::{Error, Problem, Solver, Watch};
///
/// let watch = Watch::new();
/// let solver = Solver::new().watched_by(&watch);
/// let counting = std::thread::spawn(move || solver.count(&Problem::kings(34, 34)));
/// while watch.progress().is_none() && !counting.is_finished() {
///     std::thread::yield_now();
/// }
/// watch.cancel();
/// assert!(matches!(counting.join().unwrap(), Err(Error::Cancelled)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<Monitor>);

impl Watch {
    /// A watch that has no solver yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the work at its next step, with [`Error::Cancelled`](crate::Error::Cancelled). Finished parts stay in
    /// their work folder. Cancelling cannot be undone, so later work needs a new watch.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// How far the running job is, if one is running. A query may have several, one after another.
    pub fn progress(&self) -> Option<Progress> {
        self.0.progress()
    }

    /// The notes that the work has left since the last call, such as that a damaged part is computed again.
    pub fn take_notes(&self) -> Vec<String> {
        self.0.take_notes()
    }
}

impl Solver {
    /// Lets this watch see and stop the solver's work.
    pub fn watched_by(mut self, watch: &Watch) -> Self {
        self.planner.monitor = watch.0.clone();
        self
    }
}
