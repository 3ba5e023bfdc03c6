//! The sum of the totals of a [`BoardSeries`], from the recurrence along the run that varies.
//!
//! Modulo the recurrence's polynomial, the sum of the terms a, a + s, … is the term for x^a·(1 + x^s + x^2s + …). That
//! takes about three times the products of one far term, and the recurrence is found only once.

use num_bigint::BigInt;

use super::runs::RowRuns;
use super::source::TermSource;
use super::{RecurrenceJob, jumps};
use crate::methods::{Job, Offer, best_offer};
use crate::model::{BoardSeries, CoefficientWindow, Instance};
use crate::problem::{Engines, Result, Span};
use crate::runtime::{Cache, Context, Cost, Meter, Resources};

/// The instance is that of the tallest board.
pub(in crate::methods) fn offer(
    instance: &Instance,
    boards: &BoardSeries,
    resources: Resources,
    cache: &Cache,
    meter: &Meter,
) -> Offer {
    let sum_by = |source| -> Offer {
        let recurrence = RecurrenceJob::from(source, instance, resources, cache)?;
        Ok(Box::new(SumOfTerms { recurrence, indices: boards.times.clone(), filler: boards.scale_per_board(instance) }))
    };
    if instance.holes.is_empty() {
        return sum_by(TermSource::new(instance, resources, meter)?);
    }
    let runs = RowRuns::plan_rows(instance, |_| boards.segments.clone(), resources, meter)?;
    let by_jumps = jumps::offer(instance, &runs, Some(boards), resources);
    let by_terms = TermSource::swept_along(instance, runs, boards.run, resources).and_then(sum_by);
    best_offer(by_jumps.into_iter().chain([by_terms]), resources)
}

struct SumOfTerms {
    recurrence: RecurrenceJob,
    indices: Span,
    /// Brings the total of one board to the scale of the next.
    filler: BigInt,
}

impl Job for SumOfTerms {
    fn cost(&self) -> Cost {
        self.recurrence.finding + self.recurrence.far_term().sum_cost()
    }

    fn describe(&self) -> String {
        self.recurrence.describe()
    }

    fn states(&self) -> Option<f64> {
        self.recurrence.states()
    }

    fn engines(&self) -> Engines {
        self.recurrence.engines()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let finding = self.recurrence.finding.work / self.cost().work;
        let sequence = self.recurrence.sequence(context.share(finding))?;
        let modulus = self.recurrence.instance.modulus.as_ref();
        sequence
            .sum_of_terms(&self.indices, &self.filler, modulus, context.share(1.0 - finding))
            .map(CoefficientWindow::total)
    }
}
