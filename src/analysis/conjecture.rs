//! Proves or refutes a conjectured recurrence, by comparing it with the true one.
//!
//! The errors of the conjecture, term minus prediction, obey the true recurrence too. So d errors decide the matter, if
//! the true recurrence has d first terms. For c conjectured coefficients that takes about d·(c + d) products, and holds
//! about 3d terms at a time.

use std::collections::{BTreeSet, VecDeque};

use num_bigint::{BigInt, BigUint};

use super::heights::{HeightSequence, RecurrenceEstimate};
use super::recurrence::Recurrence;
use super::scale::{SequenceScale, common_denominator};
use super::sizes::{growth_per_term, most_bits};
use crate::arith::{Fraction, Integers, Semiring};
use crate::model::log2;
use crate::problem::{Advice, Error, Problem, Result};
use crate::runtime::{Context, Cost, work};
use crate::solver::Solver;

/// What is proven of a conjectured recurrence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds from some index on.
    #[non_exhaustive]
    Holds {
        /// No earlier start would do.
        from: usize,
    },
    /// It fails for infinitely many indices.
    #[non_exhaustive]
    Fails {
        /// The first of them.
        at: usize,
        /// The term there.
        actual: Fraction,
        /// What the conjecture makes of the terms before it.
        predicted: Fraction,
    },
}

impl Solver {
    /// Proves or refutes that a(n) = c1·a(n−1) + c2·a(n−2) + … from some index on, for the counts of
    /// [`Self::recurrence`].
    ///
    /// ```
    /// use transmat::{Problem, Solver, Verdict};
    ///
    /// let verdict = Solver::new().check_recurrence(&Problem::kings(3, 0).exactly(3), 1u32, [4, -6, 4, -1])?;
    /// assert!(matches!(verdict, Verdict::Holds { from: 6, .. }));
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn check_recurrence(
        &self,
        problem: &Problem,
        step: impl Into<BigUint>,
        coefficients: impl IntoIterator<Item = impl Into<Fraction>>,
    ) -> Result<Verdict> {
        let conjecture: Vec<_> = coefficients.into_iter().map(Into::into).collect();
        Ok(Recurrence::judge(self, problem, &step.into(), &conjecture)?.1)
    }
}

/// A term, beside what the conjecture makes of the terms before it.
#[derive(Clone, Default)]
struct Prediction {
    actual: BigInt,
    predicted: BigInt,
}

/// The sizes of the true recurrence, on which the cost of a check depends.
struct RecurrenceSizes {
    /// The number of first terms, which is also how many terms are held at a time.
    held: f64,
    initial_bits: f64,
    coefficient_bits: f64,
    bits_per_term: f64,
}

impl RecurrenceSizes {
    /// The cost of checking a conjecture, unless it is past a limit.
    fn admit(&self, solver: &Solver, conjecture: &[Fraction], scale: &SequenceScale) -> Result<Cost> {
        let terms = conjecture.len() as f64 + self.held;
        let last_bits = self.initial_bits + terms * self.bits_per_term;
        let denominators: BTreeSet<_> = conjecture.iter().map(Fraction::denominator).collect();
        let common_bits = denominators.iter().map(|denominator| log2(denominator)).sum::<f64>();
        let scaling_bits = common_bits + conjecture.len() as f64 * scale.bits_per_term();
        let factor_bits = most_bits(conjecture.iter().map(Fraction::numerator)) + scaling_bits + self.coefficient_bits;

        // On average a term has half as many limbs as the last term. Each product is made, and then added.
        let limb_products = last_bits / 128.0 * (factor_bits / 64.0 + 4.0);
        let per_term = self.held * (12.0 * work::STEP + limb_products * work::LIMB_PRODUCT);
        let numbers_held = 3.0 * self.held + 16.0;
        let bits_held = numbers_held * (last_bits + factor_bits) + conjecture.len() as f64 * scaling_bits;
        let cost = Cost { work: terms * per_term, bytes: bits_held / 4.0 };
        solver.planner.admit("checking this conjecture", cost, &[Advice::FewerCoefficients]).map(|()| cost)
    }
}

impl Recurrence {
    /// The true recurrence, and the verdict on a conjecture. A conjecture that is too long is refused before any work.
    pub(crate) fn judge(
        solver: &Solver,
        problem: &Problem,
        step: &BigUint,
        conjecture: &[Fraction],
    ) -> Result<(Self, Verdict)> {
        if problem.has_variable() {
            return Err(Error::invalid("a conjectured recurrence has numbers for coefficients, so no weight can be x"));
        }
        let solver = &solver.for_one_query();
        let heights = HeightSequence::new(solver, problem, step)?;
        let RecurrenceEstimate { order, bits_per_term } = heights.estimate()?;
        // The true order may be far below its bound, which must not refuse a short conjecture.
        let held = order.min(conjecture.len() as f64);
        let least_sizes = RecurrenceSizes { held, initial_bits: 0.0, coefficient_bits: held / 2.0, bits_per_term };
        least_sizes.admit(solver, conjecture, &heights.scale)?;
        let recurrence = solver.recurrence(problem, step.clone())?;
        let verdict = recurrence.check(solver, conjecture)?;
        Ok((recurrence, verdict))
    }

    /// From the index at which the true recurrence holds, the conjecture's errors obey it, both forwards and backwards.
    /// So the errors end in zeros exactly if the last `order` of the first `valid_from` errors are 0.
    fn check(&self, solver: &Solver, conjecture: &[Fraction]) -> Result<Verdict> {
        let cost = self.sizes().admit(solver, conjecture, &self.0.scale)?;
        // The same conjecture for the scaled terms, with both sides multiplied so that it is whole.
        let common = common_denominator(conjecture);
        let scaled = |(factor, back): (&Fraction, usize)| factor.cleared_by(&(&common * self.0.scale.across(back)));
        let conjecture: Vec<_> = conjecture.iter().zip(1..).map(scaled).collect();
        let mut predictions = solver.within(cost, |context| self.predictions(&conjecture, context))?;
        predictions.iter_mut().for_each(|prediction| prediction.actual *= BigInt::from(common.clone()));

        let fails = |prediction: &Prediction| prediction.actual != prediction.predicted;
        let settled = predictions.iter().rposition(fails).map_or(0, |last| last + 1);
        Ok(match predictions.iter().position(fails).filter(|_| settled + self.order() > predictions.len()) {
            Some(first) => {
                let Prediction { actual, predicted } = predictions.swap_remove(first);
                let at = conjecture.len() + first;
                let unscaled = |number| Fraction::new(number, &common * self.0.scale.of_term(at));
                Verdict::Fails { at, actual: unscaled(actual), predicted: unscaled(predicted) }
            }
            None => Verdict::Holds { from: conjecture.len() + settled },
        })
    }

    /// The first `valid_from` terms that the conjecture predicts. The terms before them could fill the memory if the
    /// conjecture is long, so each is added to the predictions and then dropped.
    fn predictions(&self, conjecture: &[BigInt], context: Context) -> Result<Vec<Prediction>> {
        let ring = &Integers::EXACT;
        let coefficients = self.scaled_coefficients();
        let mut predictions = vec![Prediction::default(); self.valid_from()];
        let mut upcoming = VecDeque::from(self.scaled_initial());
        let term_count = conjecture.len() + predictions.len();
        for index in 0..term_count {
            upcoming.push_back(ring.dot(coefficients.iter().zip(upcoming.iter().rev())));
            let term = upcoming.pop_front().unwrap_or_default();
            for (target, prediction) in (conjecture.len()..).zip(&mut predictions) {
                if target == index {
                    prediction.actual = term.clone();
                } else if let Some(coefficient) = target.checked_sub(index + 1).and_then(|back| conjecture.get(back)) {
                    prediction.predicted += ring.mul(coefficient, &term);
                }
            }
            context.one_of(term_count).done()?;
        }
        Ok(predictions)
    }

    fn scaled_initial(&self) -> Vec<BigInt> {
        self.0.sequence.initial.iter().map(|constant| constant[0].clone()).collect()
    }

    fn scaled_coefficients(&self) -> Vec<BigInt> {
        self.0.scaled_denominator().skip(1).map(|constant| -&constant[0]).collect()
    }

    fn sizes(&self) -> RecurrenceSizes {
        let coefficients = self.scaled_coefficients();
        RecurrenceSizes {
            held: self.valid_from() as f64,
            initial_bits: most_bits(&self.scaled_initial()),
            coefficient_bits: most_bits(&coefficients),
            bits_per_term: growth_per_term(coefficients.iter().map(|coefficient| coefficient.bits() as f64)),
        }
    }
}
