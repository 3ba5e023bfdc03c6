//! Verdicts on conjectured recurrences.

use std::collections::VecDeque;

use num_bigint::{BigInt, BigUint};

use super::heights::{Forecast, Heights};
use super::recurrence::Recurrence;
use crate::arith::{Integers, Semiring};
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;
use crate::method::Cost;
use crate::problem::Problem;
use crate::solver::Solver;

pub(crate) enum Verdict {
    /// It holds for every index from this one on, and no earlier start would do.
    Holds { from: usize },
    /// It fails for infinitely many indices, of which this is the first.
    Fails { at: usize, actual: BigInt, predicted: BigInt },
}

/// A term, beside what the conjecture makes of the terms before it.
#[derive(Clone, Default)]
struct Trial {
    actual: BigInt,
    predicted: BigInt,
}

/// What the cost of a check depends on, of the true recurrence.
struct Sizes {
    /// The number of first terms.
    held: f64,
    initial_bits: f64,
    coefficient_bits: f64,
    bits_per_term: f64,
}

fn most_bits(numbers: &[BigInt]) -> f64 {
    numbers.iter().map(BigInt::bits).max().unwrap_or(0) as f64
}

impl Sizes {
    /// The cost of checking a conjecture, unless it is past a limit.
    fn admit(&self, solver: &Solver, conjecture: &[BigInt]) -> Result<Cost> {
        let terms = conjecture.len() as f64 + self.held;
        let last_bits = self.initial_bits + terms * self.bits_per_term;
        let factor_bits = most_bits(conjecture) + self.coefficient_bits;

        // A term has half the last one's limbs on average. Each product is made, and then added.
        let limb_products = last_bits / 128.0 * (factor_bits / 64.0 + 4.0);
        let per_term = self.held * (2.0 * rates::PRODUCT_CALL + limb_products * rates::LIMB_PRODUCT);
        let numbers_held = 3.0 * self.held + 16.0;
        let cost = Cost { seconds: terms * per_term, bytes: numbers_held * (last_bits + factor_bits) / 4.0 };
        solver.planner.admit("checking this conjecture", cost, "fewer coefficients").map(|()| cost)
    }
}

impl Recurrence {
    /// The true recurrence, and what it makes of a conjecture. One that is too long is refused before any work.
    pub fn judge(solver: &Solver, problem: &Problem, step: &BigUint, conjecture: &[BigInt]) -> Result<(Self, Verdict)> {
        let solver = &solver.for_one_query();
        let Forecast { order, bits_per_term } = Heights::new(solver, problem, step)?.forecast()?;
        // The true order may be far below its bound, which must not refuse a short conjecture.
        let held = order.min(conjecture.len() as f64);
        Sizes { held, initial_bits: 0.0, coefficient_bits: held / 2.0, bits_per_term }.admit(solver, conjecture)?;
        let recurrence = Self::find(solver, problem, step)?;
        let verdict = recurrence.check(solver, conjecture)?;
        Ok((recurrence, verdict))
    }

    /// The conjecture's errors obey the true recurrence once all their terms do, and that one runs
    /// backwards as well. So they end in zeros just if its last `order` starting values are zeros.
    fn check(&self, solver: &Solver, conjecture: &[BigInt]) -> Result<Verdict> {
        let cost = self.sizes().admit(solver, conjecture)?;
        let mut trials = solver.within(cost, |context| self.trials(conjecture, context))?;

        let fails = |trial: &Trial| trial.actual != trial.predicted;
        let settled = trials.iter().rposition(fails).map_or(0, |last| last + 1);
        Ok(match trials.iter().position(fails).filter(|_| settled + self.order() > trials.len()) {
            Some(first) => {
                let Trial { actual, predicted } = trials.swap_remove(first);
                Verdict::Fails { at: conjecture.len() + first, actual, predicted }
            }
            None => Verdict::Holds { from: conjecture.len() + settled },
        })
    }

    /// The first `valid_from` terms that the conjecture predicts. All terms before them would fill the
    /// memory, so each is added to the predictions as it passes.
    fn trials(&self, conjecture: &[BigInt], context: Context) -> Result<Vec<Trial>> {
        let (ring, coefficients) = (&Integers::EXACT, self.coefficients());
        let mut trials = vec![Trial::default(); self.valid_from()];
        let mut upcoming = VecDeque::from(self.initial().to_vec());
        let term_count = conjecture.len() + trials.len();
        for index in 0..term_count {
            upcoming.push_back(ring.dot(coefficients.iter().zip(upcoming.iter().rev())));
            let term = upcoming.pop_front().unwrap_or_default();
            for (target, trial) in (conjecture.len()..).zip(&mut trials) {
                if target == index {
                    trial.actual = term.clone();
                } else if let Some(coefficient) = target.checked_sub(index + 1).and_then(|back| conjecture.get(back)) {
                    trial.predicted += ring.mul(coefficient, &term);
                }
            }
            context.one_of(term_count).done()?;
        }
        Ok(trials)
    }

    fn sizes(&self) -> Sizes {
        let coefficients = self.coefficients();
        // The roots set the growth, and coefficient j is a sum of products of j of them.
        let root_bits = coefficients.iter().zip(1u32..).map(|(sum, roots)| sum.bits() as f64 / f64::from(roots));
        Sizes {
            held: self.valid_from() as f64,
            initial_bits: most_bits(self.initial()),
            coefficient_bits: most_bits(&coefficients),
            bits_per_term: root_bits.fold(0.0, f64::max),
        }
    }
}
