//! A plan, in words that a student can follow.

use std::f64::consts::LOG10_2;
use std::fmt;

use num_traits::ToPrimitive;

use super::{Candidate, Planner, Question, units};
use crate::error::Result;
use crate::machine::memory;
use crate::method::{self, Cost, Unfit};
use crate::problem::{Method, Problem, method_name};

/// How a problem would be counted. It prints as `transmat count --explain` does.
#[derive(Clone, Debug)]
pub struct Plan {
    problem: Problem,
    method: Option<Method>,
    pub(crate) description: String,
    pub(crate) reason: &'static str,
    pub(crate) states: Option<f64>,
    /// No count in the answer has more.
    pub(crate) digits: f64,
    /// Its time is this machine's, and so are those of the others.
    pub(crate) cost: Cost,
    /// The other methods that apply, each with its cost unless it is out of reach.
    pub(crate) others: Vec<(Method, Option<Cost>)>,
}

impl Plan {
    /// The chosen method, or `None` if the answer needs no work.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// The estimated time.
    pub fn seconds(&self) -> f64 {
        self.cost.seconds
    }

    /// An upper estimate of the memory of a process that runs it.
    pub fn bytes(&self) -> f64 {
        self.cost.bytes + memory::BASELINE
    }

    /// The board, if it is small and has holes to show.
    fn drawing(&self) -> Option<Vec<String>> {
        let Problem { width, height, holes, .. } = &self.problem;
        let (width, height) = (width.to_u32().filter(|&w| w <= 40)?, height.to_u32().filter(|&h| h <= 40)?);
        let cell = |x: u32, y: u32| if holes.contains(&(x.into(), y.into())) { "#" } else { "." };
        let row = |y| (1..=width).map(|x| cell(x, y)).collect::<Vec<_>>().join(" ");
        (!holes.is_empty()).then(|| (1..=height).map(row).collect())
    }
}

impl Planner {
    /// The plan of the best way, whether or not it is within the limits.
    pub fn explain(&self, question: &Question) -> Result<Plan> {
        let planner = self.settled();
        let best = planner.best(question).map_err(|unfit| planner.unfit(question, unfit))?;
        let Candidate { method, job, cost } = best;
        let others = method::ALL.into_iter().filter(|&other| method.is_some_and(|method| method != other));
        let printing = planner.printing(question);
        let here = |cost: Cost| Cost { seconds: planner.seconds_here(cost), ..cost };
        let priced = others.filter_map(|other| match planner.offer(other, question) {
            Ok(candidate) => Some((other, Some(here(candidate.cost.then(printing))))),
            Err(Unfit::OutOfReach | Unfit::Beyond(_)) => Some((other, None)),
            Err(Unfit::Only(_)) => None,
        });
        let others: Vec<_> = priced.collect();
        let has_faster = others
            .iter()
            .flat_map(|(_, other)| other)
            .any(|other| other.seconds < planner.seconds_here(cost) && other.bytes <= planner.resources().bytes);
        let reason = match method {
            None => "no work is needed",
            Some(_) if self.method != Method::Auto => "it was asked for",
            Some(_) if planner.fits(cost) && has_faster => "it is so quick that planning the others would not pay",
            Some(_) if planner.fits(cost) => "it is the fastest of the methods that apply and fit in memory",
            Some(_) => "no method is within the limits, and it comes closest",
        };
        let bits = if method.is_some() || !question.problem.weights.is_empty() { question.answer_bits() } else { 1.0 };
        Ok(Plan {
            problem: question.problem.clone(),
            method,
            description: job.describe(),
            reason,
            states: job.states(),
            digits: (bits * LOG10_2).ceil(),
            cost: here(cost),
            others,
        })
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![("problem", self.problem.summary())];
        lines.extend(self.drawing().into_iter().flatten().map(|row| ("board", row)));
        lines.push(("method", method_name(self.method)));
        lines.extend([("how", self.description.clone()), ("why", self.reason.into())]);
        lines.extend(self.states.map(|states| ("states", units::amount(states))));
        lines.push(("time", format!("about {}", units::time(self.seconds()))));
        lines.push(("memory", format!("at most {}", units::memory(self.bytes()))));
        lines.push(("digits", format!("at most {}", units::amount(self.digits))));
        lines.extend(self.others.iter().map(|(method, cost)| match cost {
            Some(Cost { seconds, bytes }) => (
                "others",
                format!("{method}: about {}, {}", units::time(*seconds), units::memory(bytes + memory::BASELINE)),
            ),
            None => ("others", format!("{method}: out of reach")),
        }));
        for (index, (label, text)) in lines.iter().enumerate() {
            let is_repeat = index > 0 && lines[index - 1].0 == *label;
            let label = if is_repeat { String::new() } else { format!("{label}:") };
            write!(f, "{}{label:9}{text}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}
