//! A long count as independent parts. The problem alone fixes them: the rules here are part of the
//! work folder's format, and `docs/work-folders.md` states them.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::arith::crt::Crt;
use crate::arith::primes::{self, SPARE};
use crate::arith::{Scalars, Words};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::method::determinant::by_primes::ByPrimes;
use crate::method::determinant::kasteleyn::Kasteleyn;
use crate::method::sweep::{self, Cell, Course, Heights, Lanes};
use crate::method::{Cost, Job, Unfit};
use crate::model::{Grade, Puzzle, Tally, Task};
use crate::plan::{Planner, Question};
use crate::problem::Method;

pub(crate) struct Parts {
    question: Question,
    /// Exact, and with the narrower side as the width.
    task: Task,
    scheme: Scheme,
    /// The primes that the answer is put together from.
    primes: Vec<u64>,
    /// The spare prime's come first, if the answer is put together exactly.
    pub list: Vec<Part>,
    spares: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scheme {
    Whole,
    Residues,
    /// The polynomial in the number of pieces, at 0, 1, 2, ….
    Values,
    Modes,
    Kasteleyn,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Whole,
    Residue(u64),
    Values { prime: u64, points: Range<u64> },
    Determinants(Vec<u64>),
}

impl Part {
    pub fn name(&self) -> String {
        match self {
            Self::Whole => "whole".into(),
            Self::Residue(prime) => format!("mod-{prime}"),
            Self::Values { prime, points } => format!("mod-{prime}-at-{}-to-{}", points.start, points.end - 1),
            Self::Determinants(primes) => format!("det-{}-from-{}", primes.len(), primes[0]),
        }
    }
}

type Run<'a> = Box<dyn Fn(Context) -> Result<Tally> + Send + Sync + 'a>;

/// How this machine would compute a part.
pub(crate) struct Work<'a> {
    pub method: Option<Method>,
    pub cost: Cost,
    pub run: Run<'a>,
}

impl Scheme {
    fn of(task: &Task) -> Self {
        let [narrow, long] = [&task.width, &task.height].map(|side| side.length.to_u64().unwrap_or(u64::MAX));
        let wraps = task.width.wrapped || task.height.wrapped;
        let is_wide = (if task.puzzle == Puzzle::Kings { 16 } else { 12 }..=62).contains(&narrow) && long <= 4096;
        let is_large = (64..=1 << 16).contains(&narrow) && long <= 1 << 16;
        let has_word_modulus = task.modulus.as_ref().is_some_and(|modulus| modulus.bits() < 64);
        match (task.puzzle, task.grade, task.holes.is_empty()) {
            (Puzzle::Tilings, _, true) if is_large && task.modulus.is_none() => Self::Modes,
            (Puzzle::Tilings, _, false) if is_large && !wraps && long <= 4096 => Self::Kasteleyn,
            (Puzzle::Tilings, _, plain) if plain || !wraps => Self::Whole,
            // So few pieces are counted on smaller boards.
            (_, Grade::Coefficients { high, .. }, true) if high < narrow => Self::Whole,
            (_, Grade::Coefficients { .. }, _) if is_wide => Self::Values,
            _ if is_wide && !has_word_modulus => Self::Residues,
            _ => Self::Whole,
        }
    }
}

impl Parts {
    pub fn new(question: &Question, planner: &Planner, context: Context) -> Result<Self> {
        let asked = question.simplest().upright();
        let (task, resources) = (asked.with_modulus(None), planner.resources());
        let is_known = question.shortcut().is_some();
        let scheme = if is_known { Scheme::Whole } else { Scheme::of(&asked) };
        let points = task.most_pieces().to_u64().unwrap_or(u64::MAX).saturating_add(1);
        let own_prime = (asked.modulus.as_ref().and_then(ToPrimitive::to_u64)).filter(|&modulus| {
            scheme == Scheme::Values && (points..1 << 63).contains(&modulus) && primes::is_prime(modulus)
        });
        let primes = match scheme {
            Scheme::Whole => Some(Vec::new()),
            Scheme::Residues | Scheme::Values => {
                own_prime.map(|prime| vec![prime]).or_else(|| primes::for_lanes(task.exact_bits()))
            }
            Scheme::Modes => ByPrimes::new(&task, resources).map(|job| job.primes(task.exact_bits(), context)),
            Scheme::Kasteleyn => Kasteleyn::new(&task, resources).map(|job| job.primes()).transpose()?,
        };
        let primes = primes.ok_or_else(Error::out_of_primes)?;

        let split = |primes: &[u64]| -> Vec<Part> {
            let block = points.div_ceil(16).next_multiple_of(16).max(32);
            let values = |prime| {
                (0..points)
                    .step_by(block as usize)
                    .map(move |start| Part::Values { prime, points: start..points.min(start + block) })
            };
            match scheme {
                Scheme::Whole | Scheme::Residues => primes.iter().copied().map(Part::Residue).collect(),
                Scheme::Values => primes.iter().copied().flat_map(values).collect(),
                Scheme::Modes => primes.chunks(4096).map(|primes| Part::Determinants(primes.into())).collect(),
                Scheme::Kasteleyn => primes.chunks(16).map(|primes| Part::Determinants(primes.into())).collect(),
            }
        };
        let mut list = match scheme {
            Scheme::Whole if is_known || question.problem.modulus.is_some() => Vec::new(),
            Scheme::Values if own_prime.is_some() => Vec::new(),
            // The modes do not exist modulo the spare prime, so it goes another way.
            Scheme::Modes => vec![Part::Residue(SPARE)],
            _ => split(&[SPARE]),
        };
        let spares = list.len();
        list.extend(if scheme == Scheme::Whole { vec![Part::Whole] } else { split(&primes) });
        Ok(Self { question: question.clone(), task, scheme, primes, list, spares })
    }

    pub fn is_confirmed(&self) -> bool {
        self.spares > 0
    }

    /// The work for a part, whether or not it is within the limits.
    pub fn work<'a>(&'a self, part: &'a Part, planner: &Planner) -> Result<Work<'a>> {
        let resources = planner.resources();
        let by = |method: Method, cost: Cost, run: Run<'a>| match planner.allows(method) {
            true => Ok(Work { method: Some(method), cost, run }),
            false => Err(Error::Invalid(format!(
                "the parts of this count are computed by {method}, not by {}",
                planner.method
            ))),
        };
        let listed = |residues: Vec<u64>| Tally::starting_at(0u32, residues.into_iter().map(BigUint::from).collect());
        let out_of_reach = || planner.unfit(&self.question, Unfit::OutOfReach);
        match part {
            Part::Whole | Part::Residue(_) => {
                let question =
                    if let Part::Residue(prime) = part { self.question.modulo(*prime) } else { self.question.clone() };
                let best = planner.best(&question).map_err(|unfit| planner.unfit(&self.question, unfit))?;
                Ok(Work { method: best.method, cost: best.cost, run: Box::new(move |context| best.job.run(context)) })
            }
            Part::Values { prime, points } => {
                let cell = Cell::holding(*prime).ok_or_else(out_of_reach)?;
                let wrapped_across = self.task.height.wrapped && !self.task.width.wrapped;
                let tasks = [self.task.clone()].into_iter().chain(wrapped_across.then(|| self.task.transposed()));
                let courses =
                    tasks.filter_map(|task| Course::new(&task, true, Heights::only(task.height.length.to_u64()?)));
                let sweeps = courses.map(|course| {
                    (Lanes::choose(&course, cell, (points.end - points.start) as f64, resources), course)
                });
                let (lanes, course) = resources.best(sweeps, |(lanes, _)| lanes.cost).ok_or_else(out_of_reach)?;
                let run = move |context: Context| {
                    Ok(listed(lanes.run(&course, &[*prime], points.clone(), context)?.concat().concat()))
                };
                by(Method::Sweep, lanes.cost, Box::new(run))
            }
            Part::Determinants(primes) if self.scheme == Scheme::Modes => {
                let job = ByPrimes::new(&self.task, resources).ok_or_else(out_of_reach)?;
                let cost = Cost { seconds: job.seconds_per_prime() * primes.len() as f64, bytes: 2e6 };
                by(Method::Determinant, cost, Box::new(move |context| job.residues(primes, context).map(listed)))
            }
            Part::Determinants(primes) => {
                let job = Kasteleyn::new(&self.task, resources).ok_or_else(out_of_reach)?;
                let cost = job.cost().times(primes.len() as f64 / self.primes.len() as f64);
                by(Method::Determinant, cost, Box::new(move |context| job.residues(primes, context).map(listed)))
            }
        }
    }

    /// The cost of [`Self::combine`], and of printing the answer.
    pub fn combining(&self, planner: &Planner) -> Cost {
        if self.scheme == Scheme::Whole {
            return Cost::default();
        }
        let (bits, primes) = (self.task.exact_bits(), self.primes.len() as f64);
        let points =
            if self.scheme == Scheme::Values { crate::model::size(&self.task.most_pieces()) + 1.0 } else { 1.0 };
        let seconds = Crt::seconds(bits, planner.threads) * self.task.answer_length() + primes * points * points * 1e-9;
        planner.printing(&self.task) + Cost { seconds, bytes: Crt::bytes(bits) + primes * points * 64.0 }
    }

    /// The answer from the result of every part, in their order.
    pub fn combine(&self, results: &[Tally], planner: &Planner, context: Context) -> Result<Tally> {
        let (spare, results) = results.split_at(self.spares);
        let tally = match self.scheme {
            Scheme::Whole => results[0].clone(),
            _ => self.assemble(&self.primes, results, planner, context)?,
        };
        if self.is_confirmed() {
            let expected = match self.scheme {
                Scheme::Values => self.assemble(&[SPARE], spare, planner, context)?,
                _ => spare[0].clone(),
            };
            let ring = Words::new(SPARE);
            // Kasteleyn's determinant is the count or its negative.
            let agree = |(count, residue): (&BigUint, &BigUint)| {
                let signs: &[i32] = if self.scheme == Scheme::Kasteleyn { &[1, -1] } else { &[1] };
                signs.iter().any(|&sign| {
                    BigUint::from(ring.embed(&(num_bigint::BigInt::from(count.clone()) * sign))) == *residue
                })
            };
            if tally.counts.len() != expected.counts.len() || !tally.counts.iter().zip(&expected.counts).all(agree) {
                return Err(Error::Disagreement(format!(
                    "the parts disagree with the spare prime {SPARE}, so one of them is wrong; start again in an empty folder"
                )));
            }
        }
        Ok(self.question.finish(tally))
    }

    fn assemble(&self, primes: &[u64], results: &[Tally], planner: &Planner, context: Context) -> Result<Tally> {
        let numbers = results.iter().flat_map(|result| &result.counts);
        let residues: Vec<u64> = numbers.filter_map(|number| number.to_u64().filter(|word| word >> 63 == 0)).collect();
        let each = if self.scheme == Scheme::Values { self.task.most_pieces().to_usize().unwrap_or(0) + 1 } else { 1 };
        let in_range = |(residues, prime): (&[u64], &u64)| residues.iter().all(|residue| residue < prime);
        if residues.len() != primes.len() * each || !residues.chunks(each).zip(primes).all(in_range) {
            return Err(Error::Disagreement("the parts do not hold the residues that this count needs".into()));
        }
        let crt = Crt::new(primes, context);
        Ok(match self.task.grade {
            Grade::Coefficients { low, high } => {
                let values = |prime: usize| residues[prime * each..][..each].to_vec();
                Tally::starting_at(low, sweep::coefficients(primes, &crt, values, low..=high, planner.isa, context))
            }
            _ if self.scheme == Scheme::Kasteleyn => {
                Tally::total(crt.combine_signed(|prime| residues[prime], context).into_parts().1)
            }
            _ => Tally::starting_at(results[0].first.clone(), vec![crt.combine(|prime| residues[prime], context)]),
        })
    }
}
