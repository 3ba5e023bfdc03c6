//! What the runs on one case gave, and which of their answers is right.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum RunStatus {
    Ok,
    Wrong,
    Failed,
    TooSlow,
    TooLarge,
    NotApplicable,
}

impl RunStatus {
    const NAMES: [(Self, &str); 6] = [
        (Self::Ok, "ok"),
        (Self::Wrong, "wrong"),
        (Self::Failed, "failed"),
        (Self::TooSlow, "too slow"),
        (Self::TooLarge, "too large"),
        (Self::NotApplicable, "not applicable"),
    ];

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Wrong | Self::Failed)
    }
}

impl fmt::Display for RunStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES.iter().find(|(status, _)| status == self).expect("each has a name").1)
    }
}

impl FromStr for RunStatus {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        Self::NAMES.iter().find(|(_, name)| *name == text).map(|(status, _)| *status).ok_or(())
    }
}

/// A run that printed an answer.
pub(super) struct TimedRun {
    /// A method prints a count on each line.
    pub output: String,
    /// The number of pieces that a method's one count is for, which only the count tells for `max`.
    pub pieces: Option<String>,
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// Why a run printed no answer.
pub(super) struct NoAnswer {
    pub status: RunStatus,
    pub cause: Option<String>,
}

impl NoAnswer {
    pub const TOO_SLOW: Self = Self { status: RunStatus::TooSlow, cause: None };

    pub fn failed(cause: String) -> Self {
        Self { status: RunStatus::Failed, cause: Some(cause) }
    }
}

pub(super) type RunOutcome = Result<TimedRun, NoAnswer>;

/// The runs of one contender on one case so far.
#[derive(Default)]
pub(super) struct Trials {
    /// Each different output, once.
    pub outputs: Vec<String>,
    pub pieces: Option<String>,
    seconds: Vec<f64>,
    peak_bytes: Vec<f64>,
    /// Why the last run printed no answer, if so. No run follows such a one.
    pub stop: Option<NoAnswer>,
}

impl Trials {
    pub fn add(&mut self, outcome: RunOutcome) {
        let run = match outcome {
            Ok(run) => run,
            Err(stop) => {
                self.stop = Some(stop);
                return;
            }
        };
        if !self.outputs.contains(&run.output) {
            self.outputs.push(run.output);
        }
        self.pieces = run.pieces;
        self.seconds.push(run.seconds);
        self.peak_bytes.push(run.peak_bytes as f64);
    }

    /// The medians, if every run printed an answer.
    pub fn figures(&self) -> Option<Figures> {
        self.stop.is_none().then(|| Figures { seconds: median(&self.seconds), peak_bytes: median(&self.peak_bytes) })
    }
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

#[derive(Clone, Copy)]
pub(in crate::cli) struct Figures {
    pub seconds: f64,
    pub peak_bytes: f64,
}

/// The result of one contender on one case.
pub(in crate::cli) struct Measurement {
    pub status: RunStatus,
    pub figures: Option<Figures>,
    /// The counts that it printed, with spaces between them. Text that is no number is left out.
    pub count: Option<String>,
    /// For a fault, the lines that tell the user what happened.
    pub report: Vec<String>,
}

impl Measurement {
    /// A wrong answer has figures too, but they compete with nothing.
    pub fn figures_if_ok(&self) -> Option<Figures> {
        self.figures.filter(|_| self.status == RunStatus::Ok)
    }
}

/// One method's answer.
pub(super) struct Vote<'a> {
    pub output: &'a str,
    /// Whether the method is the profile DP.
    pub is_direct: bool,
}

/// The answer that most methods gave. The direct profile DP breaks a tie, and without it no answer counts as right.
pub(super) fn right_answer<'a>(votes: &[Vote<'a>]) -> Option<&'a str> {
    let support = |vote: &Vote| {
        let same = || votes.iter().filter(|other| other.output == vote.output);
        (same().count(), same().any(|other| other.is_direct))
    };
    let best = votes.iter().max_by_key(|vote| support(vote))?;
    let is_tied = votes.iter().any(|other| other.output != best.output && support(other) == support(best));
    (!is_tied).then_some(best.output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_majority_is_right_and_the_direct_count_breaks_a_tie() {
        let decide = |answers: &[&'static str], direct: Option<usize>| {
            let vote = |(index, &output)| Vote { output, is_direct: direct == Some(index) };
            right_answer(&Vec::from_iter(answers.iter().enumerate().map(vote)))
        };
        assert_eq!(decide(&["1", "2", "2"], Some(0)), Some("2"));
        assert_eq!(decide(&["1", "2"], Some(0)), Some("1"));
        assert_eq!(decide(&["1"], None), Some("1"));
        assert_eq!(decide(&["1", "2"], None), None);
        assert_eq!(decide(&[], None), None);
    }

    #[test]
    fn the_median_ignores_an_outlier() {
        assert_eq!([median(&[9.0, 1.0, 2.0]), median(&[4.0, 90.0, 1.0, 2.0]), median(&[5.0])], [2.0, 3.0, 5.0]);
    }
}
