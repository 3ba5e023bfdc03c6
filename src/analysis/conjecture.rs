//! Verdicts on conjectured recurrences.

use std::collections::VecDeque;

use num_bigint::BigInt;

use super::recurrence::Recurrence;
use crate::arith::{Integers, Semiring};
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;
use crate::method::Cost;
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

impl Recurrence {
    /// The conjecture's errors obey the true recurrence once all their terms do, and that one runs
    /// backwards as well. So they end in zeros just if its last `order` starting values are zeros.
    pub fn check(&self, solver: &Solver, conjecture: &[BigInt]) -> Result<Verdict> {
        let cost = self.checking_cost(conjecture);
        solver.planner.admit("checking this conjecture", cost, "fewer coefficients")?;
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

    fn checking_cost(&self, conjecture: &[BigInt]) -> Cost {
        let most_bits = |numbers: &[BigInt]| numbers.iter().map(BigInt::bits).max().unwrap_or(0) as f64;
        let (coefficients, held) = (self.coefficients(), self.valid_from() as f64);
        // The roots set the growth, and coefficient j is a sum of products of j of them.
        let root_bits = coefficients.iter().zip(1u32..).map(|(sum, roots)| sum.bits() as f64 / f64::from(roots));
        let terms = conjecture.len() as f64 + held;
        let last_bits = most_bits(self.initial()) + terms * root_bits.fold(0.0, f64::max);
        let factor_bits = most_bits(conjecture) + most_bits(&coefficients);

        // A term has half the last one's limbs on average. Each product is made, and then added.
        let limb_products = last_bits / 128.0 * (factor_bits / 64.0 + 4.0);
        let per_term = held * (2.0 * rates::PRODUCT_CALL + limb_products * rates::LIMB_PRODUCT);
        let numbers_held = 3.0 * held + 16.0;
        Cost { seconds: terms * per_term, bytes: numbers_held * (last_bits + factor_bits) / 4.0 }
    }
}
