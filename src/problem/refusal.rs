//! A refusal as data: what was asked, why it is refused, and what would help. It becomes text only for a reader.

use std::fmt;
use std::ops::Deref;

use super::number::{DIGITS_IN_AN_ERROR, with_short_numbers};
use super::{Advice, Method, Problem, units};

/// Why work was refused, and what would help.
///
/// It prints as a line with the reason, and then a line for each of at most three pieces of advice, the most useful
/// first. It also dereferences to that text. [`Error::advice`](super::Error::advice) and the methods beside it give
/// the same facts to a program.
#[derive(Clone, Debug)]
pub struct Refusal(Box<RefusalFields>);

#[derive(Clone, Debug)]
struct RefusalFields {
    asked: Asked,
    reason: Reason,
    excess: Option<Excess>,
    advice: Vec<Advice>,
    /// The whole refusal and each piece of advice in plain words, for the methods that lend them out.
    text: String,
    advice_text: Vec<String>,
}

/// The subject of a refusal's first line: some words, and then perhaps a problem, as in "sampling kings 8x8".
#[derive(Clone, Debug)]
pub(crate) struct Asked {
    words: String,
    problem: Option<Problem>,
}

/// The rest of a refusal's first line, after its subject.
#[derive(Clone, Debug)]
pub(crate) enum Reason {
    /// The estimate is past a limit. The estimate is this method's, if there was a choice of methods.
    PastLimit(Option<Method>),
    /// The work was too large to plan, and a forecast from narrower boards is past a limit.
    Forecast,
    /// The answer alone is past a limit. It has about this many digits if the bound `is_close`, and otherwise at most.
    AnswerDigits { digits: f64, is_close: bool },
    /// Planning took all that this time limit allows it, so there is no estimate.
    CutShort { time_limit: f64 },
    /// Raising a limit would not help. The work is out of reach of this method, or of every method if this is `Auto`.
    OutOfReach(Option<(Method, Obstacle)>),
    /// Words that need no option's name, such as "has at most 1000000 cells".
    Stated(String),
}

/// Why no method can plan a count.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// A row has about 10 to this power states.
    States {
        digits: f64,
    },
    Width {
        most: usize,
    },
    Diagrams,
    Automaton,
}

/// The time of some work on this machine, and the most memory that its process would hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    pub seconds: f64,
    pub bytes: f64,
}

/// An estimate, and the limits that it passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Excess {
    pub estimate: Estimate,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<f64>,
}

/// How a front end writes what its users can type.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary {
    pub problem: fn(&Problem) -> String,
    /// `None` leaves a piece of advice in plain words.
    pub advice: fn(Advice) -> Option<&'static str>,
}

impl Vocabulary {
    pub const PLAIN: Self = Self { problem: Problem::in_words, advice: |_| None };
}

impl Asked {
    pub fn about(words: impl Into<String>, problem: &Problem) -> Self {
        Self { words: words.into(), problem: Some(problem.clone()) }
    }
}

impl<T: AsRef<str>> From<T> for Asked {
    fn from(words: T) -> Self {
        Self { words: words.as_ref().into(), problem: None }
    }
}

impl Refusal {
    const MOST_ADVICE: usize = 3;

    /// The most useful advice must come first, since only the first few pieces are kept.
    pub(crate) fn new(asked: impl Into<Asked>, reason: Reason, excess: Option<Excess>, advice: &[Advice]) -> Self {
        let advice = advice[..advice.len().min(Self::MOST_ADVICE)].to_vec();
        let advice_text = advice.iter().map(|advice| advice.worded(Vocabulary::PLAIN.advice)).collect();
        let fields = RefusalFields { asked: asked.into(), reason, excess, advice, text: String::new(), advice_text };
        let mut refusal = Self(Box::new(fields));
        refusal.0.text = refusal.lines(Vocabulary::PLAIN).join("\n");
        refusal
    }

    /// The same refusal with something said before its subject, such as the place in a file.
    pub(super) fn prefaced(self, preface: impl FnOnce(String) -> String) -> Self {
        let RefusalFields { asked, reason, excess, advice, .. } = *self.0;
        Self::new(Asked { words: preface(asked.words), ..asked }, reason, excess, &advice)
    }

    pub(super) fn advice(&self) -> Vec<&str> {
        self.0.advice_text.iter().map(String::as_str).collect()
    }

    pub(super) fn excess(&self) -> Option<Excess> {
        self.0.excess
    }

    pub(super) fn is_cut_short(&self) -> bool {
        matches!(self.0.reason, Reason::CutShort { .. })
    }

    /// The reason, and then each piece of advice.
    pub(crate) fn lines(&self, vocabulary: Vocabulary) -> Vec<String> {
        let RefusalFields { asked, advice, .. } = &*self.0;
        let problem = asked.problem.as_ref().map(vocabulary.problem).unwrap_or_default();
        let subject = with_short_numbers(&format!("{}{problem}", asked.words), DIGITS_IN_AN_ERROR);
        let advice = advice.iter().map(|advice| format!("  help: {}", advice.worded(vocabulary.advice)));
        [format!("{subject} {}", self.predicate())].into_iter().chain(advice).collect()
    }

    fn predicate(&self) -> String {
        let excess = |how: &str| self.0.excess.map_or("is out of reach".into(), |excess| excess.worded(how));
        match &self.0.reason {
            Reason::PastLimit(None) => excess(""),
            Reason::PastLimit(Some(method)) => excess(&format!(" by {method}")),
            Reason::Forecast => excess(" by a forecast"),
            Reason::AnswerDigits { digits, is_close } => {
                let nearness = if *is_close { "about" } else { "at most" };
                format!("is too long to write out: it would have {nearness} {} digits", units::amount(*digits))
            }
            Reason::CutShort { time_limit } => {
                format!("is too large to plan under the time limit of {}", units::time(*time_limit))
            }
            Reason::OutOfReach(None) => "is out of reach".into(),
            Reason::OutOfReach(Some((Method::Auto, obstacle))) => format!("is out of reach: {obstacle}"),
            Reason::OutOfReach(Some((method, obstacle))) => format!("is out of reach of {method}: {obstacle}"),
            Reason::Stated(words) => words.clone(),
        }
    }
}

impl Excess {
    /// The figures that are past their limits, then `how`, and then those limits.
    fn worded(self, how: &str) -> String {
        let (mut figures, mut limits) = (Vec::new(), Vec::new());
        if let Some(limit) = self.time_limit {
            figures.push(units::time(self.estimate.seconds));
            limits.push(format!("the time limit of {}", units::time(limit)));
        }
        if let Some(limit) = self.memory_limit {
            figures.push(units::memory(self.estimate.bytes));
            limits.push(format!("the memory limit of {}", units::memory(limit)));
        }
        format!("would take about {}{how}, past {}", figures.join(" and "), limits.join(" and "))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States { digits } => write!(f, "a row has about 10^{} patterns", units::amount(*digits)),
            Self::Width { most } => write!(f, "a row has over {most} cells"),
            Self::Diagrams => f.write_str("the patterns of a row are too many or too intricate to list"),
            Self::Automaton => f.write_str("the pieces can meet in too many ways"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl Deref for Refusal {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}
