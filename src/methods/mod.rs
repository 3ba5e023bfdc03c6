//! The ways to count. Each looks at an instance and makes an offer: a job that knows its own cost.

mod catalogue;
pub(crate) mod determinant;
mod direct;
pub(crate) mod enclosing;
pub(crate) mod forecast;
pub(crate) mod modular;
pub(crate) mod power;
pub(crate) mod recurrence;
pub(crate) mod series;
pub(crate) mod sweep;
#[cfg(test)]
pub(crate) mod testing;

use num_bigint::BigUint;

use crate::arith::{Base, Digits, Numeral, Scalars};
use crate::model::{BoardSeries, CoefficientWindow, Instance};
use crate::problem::{Engines, Method, Result};
use crate::runtime::{Cache, Context, Cost, Meter, Resources, Work, speed, work};

/// What each listed hole adds to the planning of a count.
pub(crate) const PLANNED_HOLE: Work = work::ALLOCATION.times(20.0);

/// Every method, with the simpler first.
pub(crate) const ALL: [Method; 6] =
    [Method::Sweep, Method::Power, Method::Determinant, Method::Recurrence, Method::Series, Method::ProfileDp];

/// The order in which they are asked. An early offer that is cheap spares the later ones their diagrams.
pub(crate) const BY_PLANNING_COST: [Method; 6] =
    [Method::Determinant, Method::Sweep, Method::Series, Method::Recurrence, Method::Power, Method::ProfileDp];

/// The method's best offer for an instance with no side of 0, in either direction across the board.
pub(crate) fn offer(method: Method, instance: &Instance, resources: Resources, cache: &Cache, meter: &Meter) -> Offer {
    if instance.modulus.is_none() && !resources.engines.serve_exact_counts() {
        return Err(NoOffer::EXCLUDED);
    }
    let offer = |instance: &Instance, resources| match method {
        Method::Auto | Method::Sweep => sweep::offer(instance, resources, meter),
        Method::Power => power::offer(instance, resources, meter),
        Method::Recurrence => recurrence::offer(instance, resources, cache, meter),
        Method::Determinant => determinant::offer(instance, resources, cache),
        Method::Series => series::offer(instance, resources, cache, meter),
        Method::ProfileDp => direct::offer(instance, resources),
    };
    let or_forecast = |instance: Instance, resources| match offer(&instance, resources) {
        Err(NoOffer::Beyond(cost)) => Ok(Box::new(forecast::UnplannedJob(cost)) as Box<dyn Job>),
        planned => planned,
    };
    resources.best_in_turn(instance.directions(), or_forecast, |job| resources.cost_now(&**job))
}

/// The methods that can sum the totals of a series of boards, in the order in which they are asked.
pub(crate) const SUMMING: [Method; 2] = [Method::Recurrence, Method::Power];

/// The method's offer for such a sum. The instance is that of the tallest board, and the sum has that instance's scale.
pub(crate) fn sum_offer(
    method: Method,
    instance: &Instance,
    boards: &BoardSeries,
    resources: Resources,
    cache: &Cache,
    meter: &Meter,
) -> Offer {
    match method {
        Method::Recurrence => recurrence::sums::offer(instance, boards, resources, cache, meter),
        Method::Power => power::matrix_offer(instance, Some(boards), resources, meter),
        _ => Err(NoOffer::Only("one board at a time")),
    }
}

pub(crate) fn best_offer(offers: impl Iterator<Item = Offer>, resources: Resources) -> Offer {
    resources.best_offer(offers, |job| resources.cost_now(&**job))
}

impl Resources {
    /// Fails unless all of these engines may be planned.
    pub fn require(self, engines: impl Into<Engines>) -> Result<(), NoOffer> {
        if self.engines.contains(engines) { Ok(()) } else { Err(NoOffer::EXCLUDED) }
    }

    /// The cost by which jobs are compared. What the cache holds makes a job cheaper, but only one that is within the
    /// time limit without it, so that no refusal depends on earlier queries.
    pub fn cost_now(self, job: &dyn Job) -> Cost {
        let cost = job.cost();
        let cached = job.cached_work();
        let has_discount = cached > Work::NONE && speed::is_within(cost.seconds(), self.seconds);
        if has_discount { Cost { work: cost.work - cached, ..cost } } else { cost }
    }

    /// The best offer for any of these choices. Each is told the time of the best before it, and none is asked once
    /// that is too short for more planning to pay.
    pub fn best_in_turn<C, T>(
        self,
        choices: impl IntoIterator<Item = C>,
        offer: impl Fn(C, Self) -> Result<T, NoOffer>,
        cost: impl Fn(&T) -> Cost,
    ) -> Result<T, NoOffer> {
        /// On a job of less work, the remaining offers could save little more than the time of asking for them.
        const QUICK_ENOUGH: Work = work::SETUP.times(4.0);
        let mut resources = self;
        let mut offers = Vec::new();
        for choice in choices {
            let offer = offer(choice, resources);
            let fitting_cost = offer.as_ref().ok().map(&cost).filter(|cost| cost.bytes <= self.bytes);
            offers.push(offer);
            match fitting_cost {
                Some(cost) if cost.work < QUICK_ENOUGH => break,
                Some(cost) => resources.incumbent_seconds = resources.incumbent_seconds.min(cost.seconds()),
                None => {}
            }
        }
        self.best_offer(offers.into_iter(), &cost)
    }

    /// The best among the offers or, if there is none, the most hopeful reason.
    pub fn best_offer<T>(
        self,
        offers: impl Iterator<Item = Result<T, NoOffer>>,
        cost: impl Fn(&T) -> Cost,
    ) -> Result<T, NoOffer> {
        let (mut priced, mut reasons) = (Vec::new(), Vec::new());
        for offer in offers {
            match offer {
                Ok(job) => priced.push((cost(&job), job)),
                Err(reason) => reasons.push(reason),
            }
        }
        let is_cut_short = reasons.iter().any(|reason| matches!(reason, NoOffer::CutShort));
        let fits = |cost: Cost| cost.bytes <= self.bytes && speed::is_within(cost.seconds(), self.seconds);
        match self.best(priced, |(cost, _)| *cost) {
            // What could not be planned may be far cheaper, so this cost says nothing about the instance.
            Some((cost, _)) if is_cut_short && !fits(cost) => Err(NoOffer::CutShort),
            Some((cost, job)) if cost.seconds().is_finite() && cost.bytes.is_finite() => Ok(job),
            Some(_) => Err(NoOffer::OutOfReach),
            None => Err(reasons.into_iter().max_by_key(NoOffer::hope).unwrap_or(NoOffer::OutOfReach)),
        }
    }
}

/// Why a method makes no offer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NoOffer {
    /// It answers other queries; the text says which.
    Only(&'static str),
    /// It applies, but no machine could run it, or its diagrams outgrow their budget.
    OutOfReach,
    /// Its diagrams outgrow the budget that the time limit leaves them. Under a higher limit they might not.
    CutShort,
    /// It was not planned, since by this forecast it is past a limit or an incumbent.
    Beyond(Cost),
}

impl NoOffer {
    /// None of the method's engines that apply may be planned.
    pub const EXCLUDED: Self = Self::Only("with an engine that was left out");

    /// How near the method came to an offer. The user is told the nearest.
    fn hope(&self) -> u8 {
        match self {
            Self::Only(_) => 0,
            Self::OutOfReach => 1,
            Self::CutShort => 2,
            Self::Beyond(_) => 3,
        }
    }
}

/// A planned count, which knows its cost and can be run.
pub(crate) trait Job: Send + Sync {
    /// The cost with an empty cache.
    fn cost(&self) -> Cost;

    /// The part of the work that the cache saves the next job of its kind.
    fn shared_work(&self) -> Work {
        Work::NONE
    }

    /// The part of the work that the cache saves this job.
    fn cached_work(&self) -> Work {
        Work::NONE
    }

    /// About the most bits of an exact count, if the job knows a closer bound than its instance does.
    fn answer_bits(&self) -> Option<f64> {
        None
    }

    /// What it does, in words for a student.
    fn describe(&self) -> String;

    /// The size of the vector or matrix that it works on.
    fn states(&self) -> Option<f64>;

    /// The engines that it runs.
    fn engines(&self) -> Engines;

    fn run(&self, context: Context) -> Result<CoefficientWindow>;

    /// The same job, if its window is one exact count that it can compute in any base.
    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        None
    }
}

/// A job whose count can be computed in decimal, and so be printed with no conversion.
pub(crate) trait InAnyBase: Sync {
    /// The number of pieces that the count is for, or 0 for a total.
    fn pieces(&self) -> BigUint {
        BigUint::ZERO
    }

    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral>;

    fn in_binary(&self, context: Context) -> Result<CoefficientWindow> {
        let ring = Digits::new(Base::Binary, context);
        Ok(CoefficientWindow::starting_at(self.pieces(), vec![ring.lift(&self.count(&ring, context)?)]))
    }
}

pub(crate) type Offer = Result<Box<dyn Job>, NoOffer>;
