//! What can go wrong.

use std::path::PathBuf;

use super::number::{DIGITS_IN_AN_ERROR, with_short_numbers};
use super::{Advice, Asked, Excess, Reason, Refusal, Vocabulary};

/// Why a query got no answer. A count is exact or it is one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The query makes no sense, or the chosen method cannot answer it.
    #[error("{0}")]
    Invalid(String),
    /// The estimated time or memory is past a limit. The refusal says why, and what would help.
    #[error("{0}")]
    Limit(Refusal),
    /// Two computations that must agree did not.
    #[error("{0}")]
    Disagreement(String),
    /// A file of the work folder could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        source: std::io::Error,
    },
    /// The caller stopped the work.
    #[error("cancelled")]
    Cancelled,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// Bad input, in a message whose numbers may be too long to show.
    pub(crate) fn invalid_numbers(message: &str) -> Self {
        Self::Invalid(with_short_numbers(message, DIGITS_IN_AN_ERROR))
    }

    /// A refusal for a reason that needs no estimate. `words` finish the sentence that `asked` begins.
    pub(crate) fn refused(asked: impl Into<Asked>, words: impl Into<String>, advice: &[Advice]) -> Self {
        Self::Limit(Refusal::new(asked, Reason::Stated(words.into()), None, advice))
    }

    /// A refusal of work that no machine could do.
    pub(crate) fn out_of_reach(asked: impl Into<Asked>, advice: &[Advice]) -> Self {
        Self::Limit(Refusal::new(asked, Reason::OutOfReach(None), None, advice))
    }

    pub(crate) fn out_of_primes() -> Self {
        Self::refused("the answer", "needs more word-sized primes than there are", &[])
    }

    /// The same kind of error, with more said around its text. In a refusal, only the words before the problem are
    /// changed.
    pub(crate) fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Invalid(text) => Self::Invalid(reword(text)),
            Self::Limit(refusal) => Self::Limit(refusal.prefaced(reword)),
            other => other,
        }
    }

    /// The error in a front end's own words. Only a refusal has more than one line.
    pub(crate) fn lines(&self, vocabulary: Vocabulary) -> Vec<String> {
        self.refusal().map_or_else(|| vec![self.to_string()], |refusal| refusal.lines(vocabulary))
    }

    /// The changes that would help past a [limit](Self::Limit), each in words. There are at most three, and the most
    /// useful comes first.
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
        self.refusal().map_or(Vec::new(), Refusal::advice)
    }

    /// Whether the time limit refused the work. There is no estimate if the limit left too little time to plan.
    pub fn exceeds_time(&self) -> bool {
        self.refusal().is_some_and(Refusal::is_cut_short)
            || self.excess().is_some_and(|excess| excess.time_limit.is_some())
    }

    /// Whether the work was refused for its estimated memory.
    pub fn exceeds_memory(&self) -> bool {
        self.excess().is_some_and(|excess| excess.memory_limit.is_some())
    }

    /// The estimated time of refused work. Work that could not be planned has no estimate.
    pub fn estimated_seconds(&self) -> Option<f64> {
        Some(self.excess()?.estimate.seconds)
    }

    /// The estimated memory of refused work. Work that could not be planned has no estimate.
    pub fn estimated_bytes(&self) -> Option<f64> {
        Some(self.excess()?.estimate.bytes)
    }

    fn refusal(&self) -> Option<&Refusal> {
        if let Self::Limit(refusal) = self { Some(refusal) } else { None }
    }

    fn excess(&self) -> Option<Excess> {
        self.refusal()?.excess()
    }
}
