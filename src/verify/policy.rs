//! Which other ways check a count, and what it means for two counts to agree.
//!
//! Every check follows one order of independence: the profile DP, which shares nothing with the
//! rest; then the other methods, fastest first; then, if none of those was taken, the count modulo
//! a spare prime, an audit of its recurrence, or another engine of the same method. No check runs an engine that the
//! count ran, unless the profile DP judges both. Commands differ only in the [`Effort`] that they will spend.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use crate::methods::{self, NoOffer};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::plan::{Candidate, Planner, Query};
use crate::problem::{Advice, Asked, Engines, Error, Method, Result};
use crate::runtime::{Cache, Cost, Meter};

/// The time that a check may take: these seconds, or this many times the count's own, if that is more.
#[derive(Clone, Copy)]
struct CheckBudget {
    seconds: f64,
    times_the_count: f64,
}

impl CheckBudget {
    /// Whatever is within the limits.
    const ANY: Self = Self::new(f64::INFINITY, 0.0);

    const fn new(seconds: f64, times_the_count: f64) -> Self {
        Self { seconds, times_the_count }
    }

    /// The seconds that a check may take, for a count of this cost.
    fn beside(self, count: Cost) -> f64 {
        self.seconds.max(self.times_the_count * count.seconds())
    }
}

/// How much time a command spends on checking a count.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The budget for the profile DP.
    direct: CheckBudget,
    /// The budget for each other check, which may also take as long as the profile DP does.
    other: CheckBudget,
    /// The budget for the fastest check, if the two above admit none.
    last_resort: CheckBudget,
    most_checks: usize,
}

impl Effort {
    /// For `verify`, where the user has asked for the checks themselves.
    pub const THOROUGH: Self = Self {
        direct: CheckBudget::ANY,
        other: CheckBudget::new(5.0, 3.0),
        last_resort: CheckBudget::ANY,
        most_checks: usize::MAX,
    };

    /// One check, which makes the count not much slower.
    pub const ONE_CHECK: Self = Self {
        direct: CheckBudget::new(2.0, 10.0),
        other: CheckBudget::new(2.0, 10.0),
        last_resort: CheckBudget::new(60.0, 30.0),
        most_checks: 1,
    };

    /// For the built-in suite, which checks thousands of problems.
    pub(super) const INSTANT: Self = Self {
        direct: CheckBudget::new(0.005, 0.0),
        other: CheckBudget::new(0.005, 0.0),
        last_resort: CheckBudget::new(0.0, 0.0),
        most_checks: usize::MAX,
    };
}

/// A way to count that has not been used yet.
pub(super) struct CrossCheck {
    pub query: Query,
    pub candidate: Candidate,
    /// Whether the check finds only the remainders modulo the spare prime.
    pub is_spare: bool,
}

impl CrossCheck {
    pub fn is_direct(&self) -> bool {
        self.candidate.method == Some(Method::ProfileDp) && !self.is_spare
    }

    fn seconds(&self) -> f64 {
        self.candidate.cost.seconds()
    }
}

/// How the count that is to be checked is found.
#[derive(Clone, Copy)]
pub(super) struct CountOrigin {
    /// `None` if the count needs no work.
    pub method: Option<Method>,
    pub engines: Engines,
    pub cost: Cost,
}

impl From<&Candidate> for CountOrigin {
    fn from(candidate: &Candidate) -> Self {
        Self { method: candidate.method, engines: candidate.job.engines(), cost: candidate.cost }
    }
}

/// The checks of one count. Together they are within the limits.
#[derive(Default)]
pub(super) struct CheckList {
    /// The most independent first.
    pub cross_checks: Vec<CrossCheck>,
    /// The methods that apply but are too slow or too large.
    pub skipped: Vec<Method>,
    pub cost: Cost,
}

impl CheckList {
    /// The checks of the count that `own` finds.
    pub fn choose(planner: &Planner, query: &Query, own: CountOrigin, effort: Effort) -> Self {
        let is_forced = planner.method != Method::Auto;
        let meter = &planner.meter();
        // A remembered result would only repeat a mistake.
        let mut planner = Planner { method: Method::Auto, cache: Cache::default(), ..planner.clone() };
        let mut check_list = Self::default();
        let mut budget = effort.other.beside(own.cost);
        let mut passed_over = Vec::new();

        let direct = Some(Method::ProfileDp).filter(|&method| own.method != Some(method));
        match cross_checks(&planner, query, direct, &mut check_list.skipped, meter).pop() {
            Some(direct) if check_list.admits(&direct, effort.direct.beside(own.cost), &planner) => {
                budget = budget.max(direct.seconds());
                check_list.add(direct);
                if is_forced || effort.most_checks == 1 {
                    // The user asked about one method, and the profile DP settles that.
                    return check_list;
                }
            }
            direct => {
                passed_over.extend(direct);
                planner.engines = planner.engines - own.engines;
            }
        }
        let planner = &planner;
        let is_other = |&method: &Method| match own.method {
            Some(own) => method != own && method != Method::ProfileDp,
            None => counts_evident_totals(method, &query.instance),
        };
        let other_methods = methods::ALL.into_iter().filter(is_other);
        let by_other_methods = cross_checks(planner, query, other_methods, &mut check_list.skipped, meter);
        passed_over.extend(check_list.fill_from(by_other_methods, effort.most_checks, budget, planner));
        if check_list.cross_checks.is_empty() && own.method.is_some() {
            passed_over.extend(check_list.fill_from(weaker_checks(planner, query, own, meter), 1, budget, planner));
        }
        if check_list.cross_checks.is_empty() {
            passed_over.sort_by(|a, b| a.seconds().total_cmp(&b.seconds()));
            let is_bearable =
                |cross_check: &CrossCheck| check_list.admits(cross_check, effort.last_resort.beside(own.cost), planner);
            if let Some(index) = passed_over.iter().position(is_bearable) {
                check_list.add(passed_over.remove(index));
            }
        }
        let methods = passed_over
            .iter()
            .filter(|cross_check| !cross_check.is_spare && cross_check.candidate.method != own.method);
        check_list.skipped.extend(methods.filter_map(|cross_check| cross_check.candidate.method));
        check_list
    }

    /// Fails if nothing checks the count.
    pub fn required(self, query: &Query, effort: Effort) -> Result<Self> {
        if !self.cross_checks.is_empty() {
            return Ok(self);
        }
        let (bound, help) = match effort.last_resort.seconds.is_infinite() {
            true => ("within the limits", Advice::HigherTimeLimit),
            false => ("in comparable time", Advice::NoCheck),
        };
        let what = Asked::about("nothing independent can check ", &query.problem);
        Err(Error::refused(what, bound, &[help, Advice::SmallerBoard]))
    }

    /// Adds each check that takes at most `budget` seconds and is within the limits, until the list has `most` checks.
    /// It returns the others.
    fn fill_from(&mut self, offered: Vec<CrossCheck>, most: usize, budget: f64, planner: &Planner) -> Vec<CrossCheck> {
        let mut passed_over = Vec::new();
        for cross_check in offered {
            if self.cross_checks.len() < most && self.admits(&cross_check, budget, planner) {
                self.add(cross_check);
            } else {
                passed_over.push(cross_check);
            }
        }
        passed_over
    }

    fn admits(&self, cross_check: &CrossCheck, budget: f64, planner: &Planner) -> bool {
        cross_check.seconds() <= budget && planner.fits(self.cost_with(cross_check))
    }

    /// The count and the earlier checks' results are held while a cross-check runs.
    fn cost_with(&self, cross_check: &CrossCheck) -> Cost {
        let instance = cross_check.query.simplest();
        let result = instance.answer_length() * instance.answer_bits() / 8.0;
        let held = Cost::of_memory((self.cross_checks.len() + 1) as f64 * result);
        self.cost.then(cross_check.candidate.cost + held)
    }

    fn add(&mut self, cross_check: CrossCheck) {
        self.cost = self.cost_with(&cross_check);
        self.cross_checks.push(cross_check);
    }
}

/// Whether a method can check a count that needs no work. The methods leave most such cases to the shortcuts, but the
/// transfer matrix finds by itself that a board has no tiling.
fn counts_evident_totals(method: Method, instance: &Instance) -> bool {
    let is_ordinary =
        instance.selection == Selection::Total && !instance.area().is_zero() && instance.modulus != Some(1u32.into());
    is_ordinary && matches!(method, Method::Sweep | Method::Power | Method::Recurrence)
}

/// The offers of these methods, fastest first. Those that no machine could run are `skipped`.
fn cross_checks(
    planner: &Planner,
    query: &Query,
    methods: impl IntoIterator<Item = Method>,
    skipped: &mut Vec<Method>,
    meter: &Meter,
) -> Vec<CrossCheck> {
    let mut cross_checks = Vec::new();
    for method in methods {
        match planner.offer(method, query, meter) {
            Ok(candidate) => cross_checks.push(CrossCheck { query: query.clone(), candidate, is_spare: false }),
            Err(NoOffer::OutOfReach | NoOffer::CutShort | NoOffer::Beyond(_)) => skipped.push(method),
            Err(NoOffer::Only(_)) => {}
        }
    }
    cross_checks.sort_by(|a, b| a.seconds().total_cmp(&b.seconds()));
    cross_checks
}

/// The checks that may use the count's own method, the most independent first.
fn weaker_checks(planner: &Planner, query: &Query, own: CountOrigin, meter: &Meter) -> Vec<CrossCheck> {
    let by_spare_prime = spare(planner, query, own.engines, meter);
    // A recurrence's other engines share its sweep and its jump. An audit compares those two with other code.
    let auditor = Planner { engines: Engines::AUDITS, ..planner.clone() };
    let audited = own.method.filter(|&method| method == Method::Recurrence);
    let by_audit = cross_checks(&auditor, query, audited, &mut Vec::new(), meter);
    let by_other_engine = cross_checks(planner, query, own.method, &mut Vec::new(), meter);
    by_spare_prime.into_iter().chain(by_audit).chain(by_other_engine).collect()
}

/// The fastest way to compute an exact count again, modulo the spare prime. One of the count's `own` engines may serve,
/// since it now works on other numbers.
fn spare(planner: &Planner, query: &Query, own: Engines, meter: &Meter) -> Option<CrossCheck> {
    let query = query.modulo_spare_prime()?;
    let planner = Planner { engines: planner.engines | own, ..planner.clone() }.in_the_modulus();
    let offers = methods::ALL.into_iter().filter_map(|method| planner.offer(method, &query, meter).ok());
    let candidate = planner.resources().best(offers, |offer| offer.cost)?;
    Some(CrossCheck { query, candidate, is_spare: true })
}

/// Whether `found` has the expected counts, or their remainders if it was found with a modulus.
///
/// A window may end before the last number of pieces that was asked for, where the rest are 0. A
/// remainder of 0 cannot tell that, so the two need not have the same length.
pub(super) fn agree(expected: &CoefficientWindow, found: &CoefficientWindow, modulus: Option<&BigUint>) -> bool {
    let agree_at = |index: usize| match (expected.counts.get(index), found.counts.get(index)) {
        (Some(expected), Some(found)) => {
            modulus.map_or(expected == found, |modulus| expected.mod_floor(&modulus.clone().into()) == *found)
        }
        (None, Some(found)) => found.is_zero(),
        (_, None) => false,
    };
    expected.first == found.first && (0..expected.counts.len().max(found.counts.len())).all(agree_at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Pieces, Problem};
    use crate::solver::Solver;

    #[test]
    fn only_zeros_may_follow_the_expected_counts() {
        let window = |first: u32, counts: &[u32]| {
            CoefficientWindow::starting_at(first, counts.iter().map(|&n| n.into()).collect())
        };
        let modulo_seven = |found| agree(&window(0, &[1, 9]), &found, Some(&7u32.into()));
        assert!(modulo_seven(window(0, &[1, 2])) && modulo_seven(window(0, &[1, 2, 0])));
        for wrong in [window(0, &[1, 2, 1]), window(0, &[1]), window(0, &[1, 3]), window(1, &[1, 2])] {
            assert!(!modulo_seven(wrong));
        }
    }

    #[test]
    fn the_spare_prime_confirms_each_count_where_holes_leave_room_for_fewer_pieces() {
        let solver = Solver::new();
        let query = Query::new(&Problem::kings(5, 5).hole(1u32, 1u32).pieces(Pieces::Each)).unwrap();
        let count = solver.answer(&query).unwrap();
        let check = solver
            .compare_with(&spare(&solver.planner, &query, count.engines, &Meter::default()).unwrap(), &count)
            .unwrap();
        assert!(check.agrees && check.outcome.window.counts.len() > count.window.counts.len());
    }

    #[test]
    fn no_check_runs_an_engine_that_the_count_ran() {
        let planner = Solver::new().planner;
        let wide = Problem::kings(20, 20).exactly(50);
        for problem in [wide.clone().modulo(1_000_000_007u32), wide, Problem::kings(16, 1 << 60).modulo(101u32)] {
            let query = Query::new(&problem).unwrap();
            let own = CountOrigin::from(&planner.choose(&query).unwrap());
            let check_list = CheckList::choose(&planner, &query, own, Effort::ONE_CHECK);
            let engines = check_list.cross_checks[0].candidate.job.engines();
            assert_eq!(engines - own.engines, engines, "{problem}");
        }
    }

    #[test]
    fn the_checks_together_keep_to_the_time_limit() {
        let query = Query::new(&Problem::dominoes(6, 40)).unwrap();
        let check_list = |max_seconds| {
            let planner = Planner { max_seconds, ..Solver::new().planner };
            let own = CountOrigin { method: Some(Method::Determinant), engines: Engines::NONE, cost: Cost::default() };
            CheckList::choose(&planner, &query, own, Effort::THOROUGH)
        };
        let all = check_list(1e3);
        let fewer = check_list(all.cost.seconds() * 0.999);
        assert!(all.cross_checks.len() > 2 && all.cross_checks[0].is_direct());
        assert!(fewer.cross_checks.len() < all.cross_checks.len() && fewer.skipped.len() > all.skipped.len());
    }
}
