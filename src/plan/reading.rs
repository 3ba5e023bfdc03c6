//! What a refusal says, for programs. An error holds one text, so these read back what `refusal.rs` wrote.

use super::units;
use crate::error::Error;

pub(super) const ESTIMATE: &str = "would take about ";
pub(super) const TIME_LIMIT: &str = "the time limit of ";
pub(super) const MEMORY_LIMIT: &str = "the memory limit of ";
const ADVICE: &str = " What would help: ";

impl Error {
    /// The changes that would help past a [limit](Self::Limit), each in words.
    ///
    /// ```
    /// use std::time::Duration;
    /// use transmat::{Problem, Solver};
    ///
    /// let solver = Solver::new().max_time(Some(Duration::from_millis(1)));
    /// let refusal = solver.count(&Problem::kings(30, 30)).unwrap_err();
    /// assert!(refusal.exceeds_time() && !refusal.exceeds_memory());
    /// assert!(refusal.estimated_seconds() > Some(0.001));
    /// assert!(refusal.advice().contains(&"a higher time limit"));
    /// ```
    pub fn advice(&self) -> Vec<&str> {
        self.refusal().split_once(ADVICE).map_or(Vec::new(), |(_, advice)| advice.split("; ").collect())
    }

    /// Whether the work was refused for its estimated time. Work that no machine could do may have no estimate.
    pub fn exceeds_time(&self) -> bool {
        self.refusal().contains(TIME_LIMIT)
    }

    /// Whether it was refused for its estimated memory.
    pub fn exceeds_memory(&self) -> bool {
        self.refusal().contains(MEMORY_LIMIT)
    }

    /// The time of refused work, to the two or three digits that its text has.
    pub fn estimated_seconds(&self) -> Option<f64> {
        units::read_time(self.estimates()?.0)
    }

    /// The same for its memory.
    pub fn estimated_bytes(&self) -> Option<f64> {
        units::read_memory(self.estimates()?.1)
    }

    fn refusal(&self) -> &str {
        if let Self::Limit(text) = self { text } else { "" }
    }

    fn estimates(&self) -> Option<(&str, &str)> {
        let (_, rest) = self.refusal().split_once(ESTIMATE)?;
        rest.split_once(',')?.0.split_once(" and ")
    }
}
