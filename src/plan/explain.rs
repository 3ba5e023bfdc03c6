//! A plan, in words that a student can follow.

use std::f64::consts::LOG10_2;
use std::fmt;

use num_traits::ToPrimitive;

use super::{Candidate, Planner, Query};
use crate::methods::{self, NoOffer};
use crate::problem::{Estimate, Method, Problem, Result, method_name, units};
use crate::runtime::{Cost, memory};

/// How a problem would be counted. It prints as `transmat count --explain` does.
#[derive(Clone, Debug)]
pub struct Plan {
    problem: Problem,
    method: Option<Method>,
    pub(crate) description: String,
    pub(crate) reason: &'static str,
    pub(crate) states: Option<f64>,
    /// No count in the answer has more digits.
    pub(crate) digits: f64,
    pub(crate) cost: Cost,
    /// The time on this machine, and the memory of the whole process.
    pub(crate) estimate: Estimate,
    /// The other methods that apply, each with its estimate unless it is too large to plan.
    pub(crate) others: Vec<(Method, Option<Estimate>)>,
}

impl Plan {
    /// The chosen method, or `None` if the answer needs no work.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// The estimated time.
    pub fn seconds(&self) -> f64 {
        self.estimate.seconds
    }

    /// An upper estimate of the memory of a process that runs it.
    pub fn bytes(&self) -> f64 {
        self.cost.bytes + memory::BASELINE
    }

    /// The board, if it is small and has holes to show.
    fn drawing(&self) -> Option<Vec<String>> {
        const LONGEST_SIDE: u32 = 40;
        let Problem { width, height, .. } = &self.problem;
        let [width, height] = [width, height].map(|side| side.to_u32().filter(|&side| side <= LONGEST_SIDE));
        let (width, height) = (width?, height?);
        let holes: Vec<_> = self.problem.board_holes().iter().collect();
        let cell = |x: u32, y: u32| if holes.contains(&(x.into(), y.into())) { "#" } else { "." };
        let row = |y| (1..=width).map(|x| cell(x, y)).collect::<Vec<_>>().join(" ");
        (!holes.is_empty()).then(|| (1..=height).map(row).collect())
    }
}

impl Planner {
    /// The plan of the best way, and what a count would say to it: nothing, or its refusal.
    pub fn explain(&self, query: &Query) -> Result<(Plan, Result<()>)> {
        self.monitor.track(None, || self.plan_with_others(query))
    }

    fn plan_with_others(&self, query: &Query) -> Result<(Plan, Result<()>)> {
        let meter = self.meter();
        let best = self.best_or_refusal(query, &meter)?;
        let admission = self.admit_count(query, &best, &meter);
        meter.hurry();
        let planner = self.settled();
        let Candidate { method, job, cost } = best;
        let others = methods::ALL.into_iter().filter(|&other| method.is_some_and(|method| method != other));
        let printing = planner.printing_after(&*job, query);
        let estimate = planner.estimate(cost);
        let priced = others.filter_map(|other| match planner.offer(other, query, &meter) {
            Ok(candidate) => Some((other, Some(planner.estimate(candidate.cost.then(printing))))),
            Err(NoOffer::OutOfReach | NoOffer::CutShort | NoOffer::Beyond(_)) => Some((other, None)),
            Err(NoOffer::Only(_)) => None,
        });
        let others: Vec<_> = priced.collect();
        let has_faster = others
            .iter()
            .flat_map(|(_, other)| other)
            .any(|other| other.seconds < estimate.seconds && other.bytes <= planner.memory_limit());
        let reason = match method {
            None => "no work is needed",
            Some(_) if self.method != Method::Auto => "it was asked for",
            Some(_) if admission.is_ok() && has_faster => "it is so quick that planning the others would not pay",
            Some(_) if admission.is_ok() => "it is the fastest of the methods that apply and fit in memory",
            Some(_) => "no method is within the limits, and it comes closest",
        };
        let bits =
            if method.is_some() || !query.problem.weights.is_empty() { query.answer_bits_by(&*job) } else { 1.0 };
        let plan = Plan {
            problem: query.problem.clone(),
            method,
            description: job.describe(),
            reason,
            states: job.states(),
            digits: (bits * LOG10_2).ceil(),
            cost,
            estimate,
            others,
        };
        self.monitor.check().map(|()| (plan, admission))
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
            Some(Estimate { seconds, bytes }) => {
                ("others", format!("{method}: about {}, {}", units::time(*seconds), units::memory(*bytes)))
            }
            None => ("others", format!("{method}: too large to plan")),
        }));
        for (index, (label, text)) in lines.iter().enumerate() {
            let is_repeat = index > 0 && lines[index - 1].0 == *label;
            let label = if is_repeat { String::new() } else { format!("{label}:") };
            write!(f, "{}{label:9}{text}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}
