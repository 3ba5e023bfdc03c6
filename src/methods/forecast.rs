//! How much planning an instance gets. Building a strip's diagrams is work too, and may be far more than the count.
//!
//! 1. The number of states on narrow strips gives a lower bound on the count's cost. That sets the *planning limit*:
//!    the most seconds that these diagrams are worth.
//! 2. An attempt starts with what is left of a short allowance, which all attempts of a query share.
//! 3. If that runs out, the same diagrams are built on narrower strips. The attempt goes on, up to its planning limit,
//!    only if their growth says that it may finish.
//!
//! So diagrams that are far too large take little more than the allowance, however many methods ask for them. All
//! seconds here are a meter's, and no clock's.

use std::cell::OnceCell;

use super::{Job, NoOffer};
use crate::model::states::Strip;
use crate::model::states::estimate::{self, WhichStates};
use crate::model::{CoefficientWindow, Coverage, Instance, Side};
use crate::problem::{Advice, Engines, Error, Result};
use crate::runtime::{Budget, Context, Cost, Meter, Resources, TooLarge, Work, work};

/// The work of planning the smallest strip.
pub(super) const SMALLEST_PLAN: Work = work::SETUP.times(20.0);
/// No machine holds more than 2^this states.
const MOST_STATE_BITS: f64 = 56.0;
/// The lower bound may be too high by this factor.
const DOUBT: f64 = 8.0;
/// Every attempt gets this many seconds, so that even hopeless work often has a close estimate in its refusal.
const GLANCE: f64 = 0.02;
/// The planning limit is at least this. Half of it is the allowance of a query.
const USUAL_PLANNING_LIMIT: f64 = 2.4;
/// The same for large work that is well within the time limit, at most.
const PLANNING_LIMIT_WITH_LARGE_WORK: f64 = 24.0;

/// Plans within a budget. `least` is the least that the work could cost, given the number of states. `plan` may also be
/// called for narrower boards.
pub(crate) fn plan_within<T>(
    instance: &Instance,
    resources: Resources,
    meter: &Meter,
    least: impl FnOnce(f64) -> Cost,
    plan: impl Fn(&Instance, &Budget) -> Result<T, TooLarge>,
) -> Result<T, NoOffer> {
    /// Beside a way that is already known, planning another may take this share of its time.
    const SHARE_OF_INCUMBENT: f64 = 0.1;
    if resources.incumbent_seconds < SMALLEST_PLAN.seconds() {
        return Err(NoOffer::Beyond(SMALLEST_PLAN.into()));
    }
    if instance.width.size() > Strip::MAX_WIDTH as f64 {
        return Err(NoOffer::OutOfReach);
    }
    let bits = estimate::bits(&instance.model, most_free_cells_in_a_row(instance), WhichStates::States)
        .map_err(|TooLarge| NoOffer::OutOfReach)?;
    if bits > MOST_STATE_BITS {
        return Err(NoOffer::OutOfReach);
    }
    let least = least(bits.exp2());
    if least.seconds() > resources.incumbent_seconds {
        return Err(NoOffer::Beyond(least));
    }
    let is_hopeless = least.seconds() > DOUBT * resources.seconds;
    let deserved = if is_hopeless { GLANCE } else { planning_limit(least.seconds(), resources.seconds) };
    let allowance = deserved.min(USUAL_PLANNING_LIMIT) / 2.0;
    // A forecast that has been too hopeful once is not trusted again.
    let most = if meter.has_failed_extension() { allowance.max(GLANCE) } else { deserved };
    let most = most.min(resources.incumbent_seconds * SHARE_OF_INCUMBENT);
    let bytes = resources.bytes.max(Budget::LEAST_BYTES);

    let forecast = OnceCell::new();
    let is_worthwhile = || {
        let seconds = *forecast.get_or_init(|| {
            planning_seconds(instance, allowance.min(most), bytes, meter, &|instance, budget| {
                plan(instance, budget).is_ok()
            })
        });
        if meter.has_failed_extension() { seconds <= most } else { may_finish(seconds, most) }
    };
    let at_first = (allowance - meter.seconds_spent()).max(GLANCE).min(most);
    plan(instance, &meter.budget(at_first, bytes).extensible(most, &is_worthwhile)).map_err(|TooLarge| {
        let usual = planning_limit(least.seconds(), Resources::USUAL_SECONDS);
        let needs_more_time = deserved < usual && forecast.get().is_none_or(|&seconds| may_finish(seconds, usual));
        match () {
            () if is_hopeless => NoOffer::Beyond(least),
            () if needs_more_time => NoOffer::CutShort,
            () => NoOffer::OutOfReach,
        }
    })
}

/// A row with holes has about the states of a strip that is as wide as its free cells.
fn most_free_cells_in_a_row(instance: &Instance) -> f64 {
    let width = instance.width.size();
    let has_plain_row = instance.area() - instance.free_cells() < instance.height.length;
    if has_plain_row {
        return width;
    }
    let rows = instance.segments().into_iter().flat_map(|segment| segment.block);
    rows.map(|holes| width - holes.columns().count() as f64).fold(1.0, f64::max)
}

/// The most seconds of planning for a count of at least `least` seconds, under this time limit.
fn planning_limit(least: f64, time_limit: f64) -> f64 {
    /// Diagrams seldom take longer than this many times the lower bound.
    const TIMES_THE_LEAST: f64 = 80.0;
    /// Past the usual time limit the planning limit grows in proportion, up to this factor.
    const MOST_GROWTH: f64 = 250.0;
    const MOST_OF_LIMIT: f64 = 0.2;
    let is_promising = DOUBT * least < time_limit;
    let for_its_size = if is_promising { (TIMES_THE_LEAST * least).min(PLANNING_LIMIT_WITH_LARGE_WORK) } else { 0.0 };
    let for_the_limit = USUAL_PLANNING_LIMIT * (time_limit / Resources::USUAL_SECONDS).clamp(1.0, MOST_GROWTH);
    for_its_size.max(for_the_limit).min(time_limit * MOST_OF_LIMIT).max(GLANCE)
}

/// Whether planning that is forecast at these seconds may finish within its planning limit.
fn may_finish(forecast: f64, planning_limit: f64) -> bool {
    /// The diagrams of a ring level off, so the forecast may be too high by this factor. A long wait is not risked on
    /// that.
    const FORECAST_DOUBT: f64 = 3.0;
    forecast <= (FORECAST_DOUBT * planning_limit).min(PLANNING_LIMIT_WITH_LARGE_WORK).max(planning_limit)
}

/// About the seconds of planning an instance, from their growth over narrower boards. Those take about half the
/// `allowance`. It is 0 if there are too few to tell.
fn planning_seconds(
    instance: &Instance,
    allowance: f64,
    bytes: f64,
    meter: &Meter,
    plan: &dyn Fn(&Instance, &Budget) -> bool,
) -> f64 {
    const NARROWEST: u64 = 3;
    const MOST_WIDTHS: u64 = 16;
    /// The growth is judged on this many of the last steps.
    const TELLING_STEPS: usize = 3;
    let width = instance.width.size() as u64;
    // The tilings of two widths are only alike if those leave the same remainder by the tiles' area.
    let is_tiling = instance.model.coverage == Coverage::Full;
    let period = if is_tiling { instance.model.rule.areas().into_iter().min().map_or(1, u64::from) } else { 1 };
    let step = width.div_ceil(MOST_WIDTHS).next_multiple_of(period);

    let mut times = Vec::new();
    let mut steps_left = width.saturating_sub(NARROWEST) / step;
    while steps_left > 0 && times.last().is_none_or(|&last| last < allowance / 10.0) {
        let narrower = narrowed(instance, width - steps_left * step);
        times.push(meter.measure(allowance / 2.0, bytes, |budget| plan(&narrower, budget)));
        steps_left -= 1;
    }
    // The growth jumps where a strip first has room for a whole piece. The least never overrates it for that reason.
    let growth = times.windows(2).rev().take(TELLING_STEPS).map(|pair| pair[1] / pair[0]).reduce(f64::min);
    growth.zip(times.last()).map_or(0.0, |(growth, last)| last * growth.max(1.0).powi(steps_left as i32 + 1))
}

/// The first columns of an instance's board.
fn narrowed(instance: &Instance, width: u64) -> Instance {
    let holes = instance.holes.in_first_columns(&width.into());
    Instance { width: Side::new(width.into(), instance.width.wrapped), holes, ..instance.clone() }
}

/// Work of which only a forecast is known. That is past a limit, or past an incumbent, so it is never chosen.
pub(super) struct UnplannedJob(pub Cost);

impl Job for UnplannedJob {
    fn cost(&self) -> Cost {
        self.0
    }

    fn describe(&self) -> String {
        "it is too large to plan within the limits, so its cost is a forecast from narrower boards".into()
    }

    fn states(&self) -> Option<f64> {
        None
    }

    fn engines(&self) -> Engines {
        Engines::NONE
    }

    fn run(&self, _: Context) -> Result<CoefficientWindow> {
        Err(Error::refused("the work", "is too large to plan within the limits", &[Advice::HigherTimeLimit]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::runtime::Isa;

    #[test]
    fn planning_that_the_time_limit_cuts_short_is_not_called_out_of_reach() {
        let instance = Instance::new(&Problem::kings(8, 8));
        let outgrown_under = |seconds| {
            let resources = Resources { seconds, ..Resources::new(1, 1e9, Isa::best()) };
            let least = |_| Cost::from(4e8 * work::STEP);
            plan_within::<()>(&instance, resources, &Meter::default(), least, |_, _| Err(TooLarge))
        };
        for limit in [2.0, 15.0, 100.0] {
            assert!(matches!(outgrown_under(limit), Err(NoOffer::CutShort)), "{limit}");
        }
        assert!(matches!(outgrown_under(Resources::USUAL_SECONDS), Err(NoOffer::OutOfReach)));
    }

    #[test]
    fn planning_goes_on_past_the_allowance_only_if_narrower_boards_say_that_it_may_finish() {
        let attempt = |width: u64| {
            // Each column doubles the work, and 20 take about 2 seconds.
            let plan = |instance: &Instance, budget: &Budget| {
                (0..instance.width.size().exp2() as usize / 64).try_for_each(|_| budget.spend(64 * 175))
            };
            let (instance, meter) = (Instance::new(&Problem::kings(width, 8)), Meter::default());
            let planned =
                plan_within(&instance, Resources::new(1, 1e9, Isa::best()), &meter, |_| Cost::default(), plan);
            (planned.is_ok(), meter.seconds_spent())
        };
        assert!(matches!(attempt(20), (true, seconds) if seconds > USUAL_PLANNING_LIMIT / 2.0));
        assert!(matches!(attempt(24), (false, seconds) if seconds < 0.75 * USUAL_PLANNING_LIMIT));
    }
}
