//! Building a strip's diagrams is work too. A forecast from narrow strips says how much of it is worthwhile.

use super::{Cost, Job, Resources, Unfit};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::model::{Tally, Task};
use crate::states::census::{self, Counted};
use crate::states::{Budget, TooLarge};

/// No machine holds more than 2^this states.
const MOST_STATE_BITS: f64 = 56.0;
/// A forecast may be too high by this factor.
const DOUBT: f64 = 8.0;
/// Work that is hopeless still gets this many seconds of planning, for a closer estimate in its refusal.
const GLANCE: f64 = 0.01;
/// Other work gets this many whatever its size, so that a refusal is quick.
const USUAL_PATIENCE: f64 = 1.2;
/// Large work that is well within the limits gets more: this many times its forecast, up to these seconds.
const TIMES_FORECAST: f64 = 40.0;
const PATIENCE_WITH_LARGE_WORK: f64 = 20.0;
/// So does work under a time limit of many hours: this share of it, up to these seconds.
const SHARE_OF_LIMIT: f64 = 1.0 / 3000.0;
const MOST_PATIENCE: f64 = 300.0;
/// No one plan may take more than this share of the limit, since a refusal may follow several.
const MOST_OF_LIMIT: f64 = 1.0 / 10.0;
/// Beside a way that is already known, planning another may take this share of its time.
const SHARE_OF_RIVAL: f64 = 0.1;

/// Plans within a budget. `least` is the least that the work could cost, given the number of states.
pub(crate) fn plan_within<T>(
    task: &Task,
    resources: Resources,
    least: impl FnOnce(f64) -> Cost,
    plan: impl FnOnce(&Budget) -> Result<T, TooLarge>,
) -> Result<T, Unfit> {
    if resources.rival_seconds < rates::SWEEP_PLAN {
        return Err(Unfit::Beyond(Cost { seconds: rates::SWEEP_PLAN, bytes: 0.0 }));
    }
    let bits = census::bits(&task.puzzle, task.width.size(), Counted::States).map_err(|TooLarge| Unfit::OutOfReach)?;
    if bits > MOST_STATE_BITS {
        return Err(Unfit::OutOfReach);
    }
    let least = least(bits.exp2());
    if least.seconds > resources.rival_seconds {
        return Err(Unfit::Beyond(least));
    }
    let is_hopeless = least.seconds > DOUBT * resources.seconds || least.bytes > DOUBT * resources.bytes;
    let seconds = if is_hopeless { GLANCE } else { patience(least, resources) };
    let seconds = seconds.min(resources.rival_seconds * SHARE_OF_RIVAL);
    let usual = Resources { seconds: Resources::USUAL_SECONDS, ..resources };
    plan(&Budget::new(seconds, resources.bytes.max(Budget::LEAST_BYTES))).map_err(|TooLarge| match is_hopeless {
        true => Unfit::Beyond(least),
        // With more time it would have been given longer, so all that is known is that it takes too long.
        false if seconds < patience(least, usual) => {
            Unfit::Beyond(Cost { seconds: 2.0 * resources.seconds.min(resources.rival_seconds).max(seconds), ..least })
        }
        false => Unfit::OutOfReach,
    })
}

/// The seconds of planning that work of this forecast gets, if it has no rival.
fn patience(least: Cost, resources: Resources) -> f64 {
    let is_promising = DOUBT * least.seconds < resources.seconds && least.bytes < resources.bytes;
    let for_its_size = if is_promising { (TIMES_FORECAST * least.seconds).min(PATIENCE_WITH_LARGE_WORK) } else { 0.0 };
    let deserved = USUAL_PATIENCE.max(for_its_size).max(resources.seconds * SHARE_OF_LIMIT);
    deserved.min(MOST_PATIENCE).min(resources.seconds * MOST_OF_LIMIT).max(GLANCE)
}

/// Work of which only a forecast is known. That is past a limit, or past a rival, so it is never chosen.
pub(super) struct Forecast(pub Cost);

impl Job for Forecast {
    fn cost(&self) -> Cost {
        self.0
    }

    fn describe(&self) -> String {
        "it is too large to plan within the limits, so its cost is a forecast from narrower boards".into()
    }

    fn states(&self) -> Option<f64> {
        None
    }

    fn passes_through_exact(&self) -> bool {
        true
    }

    fn run(&self, _: Context) -> Result<Tally> {
        Err(Error::Limit("the work is too large to plan within the limits. What would help: higher limits".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Isa;
    use crate::problem::Problem;

    #[test]
    fn planning_that_the_time_limit_cuts_short_is_not_called_out_of_reach() {
        let task = Task::new(&Problem::kings(8, 8));
        let outgrown_under = |seconds| {
            let resources = Resources { seconds, ..Resources::new(1, 1e9, Isa::best()) };
            plan_within::<()>(&task, resources, |_| Cost { seconds: 4.0, bytes: 0.0 }, |_| Err(TooLarge))
        };
        for limit in [2.0, 15.0, 100.0] {
            assert!(matches!(outgrown_under(limit), Err(Unfit::Beyond(cost)) if cost.seconds > limit), "{limit}");
        }
        assert!(matches!(outgrown_under(Resources::USUAL_SECONDS), Err(Unfit::OutOfReach)));
    }
}
