//! The quickest way to sum the counts of one strip over a range of heights.

use num_bigint::BigUint;

use super::classes::HeightClasses;
use super::subrange::Subrange;
use super::{HELP, RunningTotal, WHAT};
use crate::analysis::sizes::{growth_per_term, most_bits};
use crate::arith::{Fraction, Integers, Semiring};
use crate::methods::recurrence::{FarTerm, Sequence};
use crate::model::{Weights, log2, product_bits, unscale};
use crate::plan::Planner;
use crate::problem::{Error, Method, Pieces, Problem, Result, Span, size};
use crate::runtime::{Cost, work};
use crate::solver::Solver;
use crate::table::{PieceRange, RangeEnd, Table};

/// Fewer heights are always counted one by one.
pub(super) const FEW_HEIGHTS: f64 = 16.0;

/// A part of a sum.
pub(super) enum Summand {
    Lines(Box<Table>),
    Classes(Box<HeightClasses>),
    /// The counts for `-k max-J`, for each J of the span, summed by their recurrences.
    Packings(Box<(Subrange, Span)>),
}

/// Some summands, and their cost as far as it is known beforehand.
type PricedSummands = (Vec<Summand>, Cost);

impl Subrange {
    /// Plans to count every board or to take the [shortcut](Self::shortcut), whichever is quicker.
    pub fn plan(&self, planner: &Planner) -> Result<PricedSummands> {
        /// The cost of a recurrence for the most pieces shows only as it is found. Lines that take less than these
        /// seconds are not worth the attempt.
        const QUICK_LINES: f64 = 0.05;
        let by_lines = || self.by_lines(self.heights.clone(), planner);
        if self.heights.size() < FEW_HEIGHTS {
            return by_lines();
        }
        let shortcut = self.shortcut(planner);
        let incumbent_seconds = match &shortcut {
            Ok(Some((summands, _))) if matches!(summands[..], [Summand::Packings(_)]) => QUICK_LINES,
            Ok(Some((_, cost))) if planner.fits(*cost) => cost.seconds(),
            _ => planner.max_seconds,
        };
        let lines_may_win = (self.heights.size() * work::OUTPUT_LINE).seconds() < incumbent_seconds;
        let is_better = |(_, cost): &PricedSummands| cost.seconds() < incumbent_seconds && planner.fits(*cost);
        if let Some(lines) = lines_may_win.then(by_lines).and_then(Result::ok).filter(is_better) {
            return Ok(lines);
        }
        shortcut?.map_or_else(by_lines, Ok)
    }

    /// The way that does not count every board, if there is one.
    pub fn shortcut(&self, planner: &Planner) -> Result<Option<PricedSummands>> {
        match self.fewer_than_the_most().filter(|_| planner.allows(Method::Recurrence)) {
            Some(fewer) => Ok(Some((vec![Summand::Packings(Box::new((self.clone(), fewer)))], Cost::default()))),
            None => self.by_classes(planner),
        }
    }

    fn by_lines(&self, heights: Span, planner: &Planner) -> Result<PricedSummands> {
        let table = self.table(heights);
        let cost = table.cost(planner)?;
        Ok((vec![Summand::Lines(table.into())], cost))
    }

    /// The first heights one by one, and the others by their classes, if those apply.
    fn by_classes(&self, planner: &Planner) -> Result<Option<PricedSummands>> {
        let Some(classes) = HeightClasses::new(self, planner)? else { return Ok(None) };
        let first_heights = self.heights.split(classes.first_height()).0;
        let (mut summands, cost) =
            first_heights.map(|heights| self.by_lines(heights, planner)).transpose()?.unwrap_or_default();
        let cost = cost.then(classes.cost(planner)?);
        summands.push(Summand::Classes(Box::new(classes)));
        Ok(Some((summands, cost)))
    }

    /// The values of J, if each line of a board is for `-k max-J`.
    fn fewer_than_the_most(&self) -> Option<Span> {
        match &self.ks {
            None => self.strip.pieces.below_max().map(Span::only),
            Some(PieceRange::NearMax(ks)) => {
                let (RangeEnd::BelowMax(deepest), RangeEnd::BelowMax(least)) = (&ks.first, &ks.last) else {
                    return None;
                };
                Span::new(least + (deepest - least) % &ks.step, deepest, ks.step.clone())
            }
            Some(PieceRange::Fixed(_)) => None,
        }
    }

    /// The sum of the counts for this many fewer than the most pieces. Leading terms cannot be added up, since their
    /// degrees differ, so it takes the recurrence of the counts themselves.
    fn sum_of_packings(&self, fewer: BigUint, solver: &Solver) -> Result<Fraction> {
        let strip = Problem { pieces: Pieces::fewer_than_max(fewer), modulus: None, ..self.strip.clone() };
        // The first terms are on boards that are too short for the method `recurrence`, even if that was asked for.
        let recurrence = solver.clone().method(Method::Auto).recurrence(&strip, 1u32)?;
        let sequence = recurrence.0.sequence.at_zero();

        let modulus = self.strip.modulus.as_ref();
        let heights = &self.heights;
        let cost = sum_cost(&sequence, &heights.last, modulus, &solver.planner);
        solver.planner.admit(WHAT, cost, HELP)?;
        let denominator = Weights::new(&strip.weights, 0).denominator;
        let filler = Integers::new(modulus).pow(&denominator.clone().into(), &(&strip.width * &heights.step));
        let sum = solver.within(cost, |context| sequence.sum_of_terms(heights, &filler, modulus, context))?;
        Ok(unscale(sum, &denominator, &Weights::scale_exponent(&strip.width * &heights.last), modulus))
    }
}

/// The cost of a sum of a known sequence's terms, up to this index.
fn sum_cost(sequence: &Sequence, index: &BigUint, modulus: Option<&BigUint>, planner: &Planner) -> Cost {
    let coefficient_bits = sequence.monic.iter().rev().skip(1).map(|coefficient| log2(coefficient.magnitude()));
    let order = sequence.initial.len().max(1) as f64;
    let growth = if sequence.grows_exponentially() { growth_per_term(coefficient_bits) } else { 0.0 };
    let bits = most_bits(&sequence.initial) + product_bits(size(index), growth) + order * index.bits() as f64;
    FarTerm { modulus, order, index, bits, monic_bits: most_bits(&sequence.monic), threads: planner.threads }.sum_cost()
}

impl Summand {
    pub fn add_to(&self, total: &mut RunningTotal, solver: &Solver) -> Result<()> {
        match self {
            Self::Lines(table) => table.run(solver, &mut |line| {
                total.add(&line.value);
                Ok(())
            }),
            Self::Classes(classes) => classes.add_to(total, solver),
            Self::Packings(packings) => {
                let (subrange, fewer) = &**packings;
                // The deepest has the longest recurrence, and so is the first to be refused.
                let from_the_deepest = fewer.iter().map(|fewer_still| &fewer.last + &fewer.first - fewer_still);
                let sums = from_the_deepest.map(|fewer| subrange.sum_of_packings(fewer, solver));
                match sums.collect::<Result<Vec<_>>>() {
                    Ok(sums) => sums.iter().for_each(|sum| total.add(sum)),
                    Err(refusal @ Error::Limit(_)) => {
                        let lines = subrange.table(subrange.heights.clone());
                        lines.admitted_cost(&solver.planner).map_err(|_| refusal)?;
                        Self::Lines(lines.into()).add_to(total, solver)?;
                    }
                    Err(error) => return Err(error),
                }
                Ok(())
            }
        }
    }
}
