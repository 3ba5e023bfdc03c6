//! Which other ways check a count, and what it means for two counts to agree.
//!
//! Every check follows one order of independence: the profile DP, which shares nothing with the
//! rest; then the other methods, fastest first; then, if none of those was taken, the count modulo
//! a spare prime. Commands differ only in the [`Effort`] that they will spend.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use crate::arith::primes::SPARE;
use crate::error::{Error, Result};
use crate::method::{self, Cache, Cost, Unfit};
use crate::model::Tally;
use crate::plan::{Candidate, Planner, Question};
use crate::problem::Method;
use crate::weight::Weight;

/// The time that a check may take: these seconds, or this many times the count's own, if that is more.
#[derive(Clone, Copy)]
struct Budget {
    seconds: f64,
    times_the_count: f64,
}

impl Budget {
    /// Whatever is within the limits.
    const ANY: Self = Self::new(f64::INFINITY, 0.0);

    const fn new(seconds: f64, times_the_count: f64) -> Self {
        Self { seconds, times_the_count }
    }

    fn beside(self, count: Cost) -> f64 {
        self.seconds.max(self.times_the_count * count.seconds)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// For the profile DP.
    direct: Budget,
    /// For each other check. It may also take as long as the profile DP does.
    other: Budget,
    /// For the fastest check, if the two above admit none.
    last_resort: Budget,
    most_checks: usize,
}

impl Effort {
    /// Checking is what was asked for.
    pub const THOROUGH: Self =
        Self { direct: Budget::ANY, other: Budget::new(5.0, 3.0), last_resort: Budget::ANY, most_checks: usize::MAX };
}

#[cfg(feature = "cli")]
impl Effort {
    /// Whether it is an error that no check is within the limits.
    pub(super) fn needs_a_check(self) -> bool {
        self.last_resort.seconds.is_infinite()
    }

    /// One check, which makes the count not much slower.
    pub const ONE_CHECK: Self = Self {
        direct: Budget::new(2.0, 10.0),
        other: Budget::new(2.0, 10.0),
        last_resort: Budget::new(60.0, 30.0),
        most_checks: 1,
    };

    /// For each of thousands of problems.
    pub(super) const INSTANT: Self = Self {
        direct: Budget::new(0.005, 0.0),
        other: Budget::new(0.005, 0.0),
        last_resort: Budget::new(0.0, 0.0),
        most_checks: usize::MAX,
    };
}

/// A way to count that has not been used yet.
pub(super) struct Witness {
    pub question: Question,
    pub candidate: Candidate,
    /// It only finds the remainders modulo the spare prime.
    pub is_spare: bool,
}

impl Witness {
    pub fn is_direct(&self) -> bool {
        self.candidate.method == Some(Method::ProfileDp) && !self.is_spare
    }

    fn seconds(&self) -> f64 {
        self.candidate.cost.seconds
    }
}

/// The checks of one count. Together they are within the limits.
#[derive(Default)]
pub(super) struct Panel {
    /// The most independent first.
    pub witnesses: Vec<Witness>,
    /// The methods that apply but are too slow or too large.
    pub skipped: Vec<Method>,
    pub cost: Cost,
}

impl Panel {
    /// The checks of a count that takes `own` by the method `used`.
    pub fn choose(planner: &Planner, question: &Question, used: Option<Method>, own: Cost, effort: Effort) -> Self {
        let is_forced = planner.method != Method::Auto;
        // A remembered result would only repeat a mistake.
        let planner = &Planner { method: Method::Auto, cache: Cache::default(), ..planner.clone() };
        let mut panel = Self::default();
        let mut budget = effort.other.beside(own);
        let mut passed_over = Vec::new();
        for witness in other_methods(planner, question, used, &mut panel.skipped) {
            let is_direct = witness.is_direct();
            let seconds = witness.seconds();
            let allowed = if is_direct { effort.direct.beside(own) } else { budget };
            if panel.witnesses.len() == effort.most_checks || !panel.admits(&witness, allowed, planner) {
                passed_over.push(witness);
                continue;
            }
            panel.add(witness);
            if is_direct && is_forced {
                // The user asked about one method, and the profile DP settles that.
                return Self { skipped: Vec::new(), ..panel };
            } else if is_direct {
                budget = budget.max(seconds);
            }
        }
        if panel.witnesses.is_empty() {
            match used.and_then(|_| spare(planner, question)) {
                Some(spare) if panel.admits(&spare, budget, planner) => panel.add(spare),
                spare => passed_over.extend(spare),
            }
        }
        if panel.witnesses.is_empty() {
            passed_over.sort_by(|a, b| a.seconds().total_cmp(&b.seconds()));
            let is_bearable = |witness: &Witness| panel.admits(witness, effort.last_resort.beside(own), planner);
            if let Some(index) = passed_over.iter().position(is_bearable) {
                panel.add(passed_over.remove(index));
            }
        }
        let methods = passed_over.iter().filter(|witness| !witness.is_spare);
        panel.skipped.extend(methods.filter_map(|witness| witness.candidate.method));
        panel
    }

    pub fn require_a_witness(&self, planner: &Planner, question: &Question) -> Result<()> {
        if !self.witnesses.is_empty() {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "nothing independent can check {} within the limits. What would help: a smaller board; {}",
            planner.wording.problem(question.problem.summary()),
            planner.wording.higher_time_limit()
        )))
    }

    fn admits(&self, witness: &Witness, budget: f64, planner: &Planner) -> bool {
        witness.seconds() <= budget && planner.fits(self.cost_with(witness))
    }

    /// The count and the earlier checks' results are held while a witness runs.
    fn cost_with(&self, witness: &Witness) -> Cost {
        let task = witness.question.simplest();
        let result = task.answer_length() * task.answer_bits() / 8.0;
        let held = Cost { seconds: 0.0, bytes: (self.witnesses.len() + 1) as f64 * result };
        self.cost.then(witness.candidate.cost + held)
    }

    fn add(&mut self, witness: Witness) {
        self.cost = self.cost_with(&witness);
        self.witnesses.push(witness);
    }
}

/// The profile DP, and then the others, fastest first. Those that no machine could run are `skipped`.
fn other_methods(
    planner: &Planner,
    question: &Question,
    used: Option<Method>,
    skipped: &mut Vec<Method>,
) -> Vec<Witness> {
    // The methods leave trivial cases to the shortcuts, so only the profile DP can check those.
    let is_other = |&method: &Method| used.map_or(method == Method::ProfileDp, |used| used != method);
    let mut witnesses = Vec::new();
    for method in method::ALL.into_iter().filter(is_other) {
        match planner.offer(method, question) {
            Ok(candidate) => witnesses.push(Witness { question: question.clone(), candidate, is_spare: false }),
            Err(Unfit::OutOfReach | Unfit::Beyond(_)) => skipped.push(method),
            Err(Unfit::Only(_)) => {}
        }
    }
    witnesses.sort_by(|a, b| b.is_direct().cmp(&a.is_direct()).then(a.seconds().total_cmp(&b.seconds())));
    witnesses
}

/// The best way to an exact count's remainder that is a new computation.
fn spare(planner: &Planner, question: &Question) -> Option<Witness> {
    let is_divided_by_it = |weight: &Weight| (&weight.denominator % SPARE).is_zero();
    if question.problem.modulus.is_some() || question.problem.weights.iter().any(is_divided_by_it) {
        return None;
    }
    let question = question.modulo(SPARE);
    let offers = method::ALL.into_iter().filter_map(|method| planner.offer(method, &question).ok());
    let fresh = offers.filter(|offer| !offer.job.passes_through_exact());
    let candidate = planner.resources().best(fresh, |offer| offer.cost)?;
    Some(Witness { question, candidate, is_spare: true })
}

/// Whether `found` has the expected counts, or their remainders if it was found with a modulus.
///
/// A tally may end before the last number of pieces that was asked for, where the rest are 0. A
/// remainder of 0 cannot tell that, so the two need not have the same length.
pub(super) fn agree(expected: &Tally, found: &Tally, modulus: Option<&BigUint>) -> bool {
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
        let tally = |first: u32, counts: &[u32]| Tally::starting_at(first, counts.iter().map(|&n| n.into()).collect());
        let modulo_seven = |found| agree(&tally(0, &[1, 9]), &found, Some(&7u32.into()));
        assert!(modulo_seven(tally(0, &[1, 2])) && modulo_seven(tally(0, &[1, 2, 0])));
        for wrong in [tally(0, &[1, 2, 1]), tally(0, &[1]), tally(0, &[1, 3]), tally(1, &[1, 2])] {
            assert!(!modulo_seven(wrong));
        }
    }

    #[test]
    fn the_spare_prime_confirms_each_count_where_holes_leave_room_for_fewer_pieces() {
        let solver = Solver::new();
        let question = Question::new(&Problem::kings(5, 5).hole(1u32, 1u32).pieces(Pieces::Each)).unwrap();
        let count = solver.answer(&question).unwrap();
        let check = solver.hear(&spare(&solver.planner, &question).unwrap(), &count).unwrap();
        assert!(check.agrees && check.outcome.tally.counts.len() > count.tally.counts.len());
    }

    #[test]
    fn the_checks_together_keep_to_the_time_limit() {
        let question = Question::new(&Problem::dominoes(6, 40)).unwrap();
        let panel = |max_seconds| {
            let planner = Planner { max_seconds, ..Solver::new().planner };
            Panel::choose(&planner, &question, Some(Method::Determinant), Cost::default(), Effort::THOROUGH)
        };
        let all = panel(1e3);
        let fewer = panel(all.cost.seconds * 0.999);
        assert!(all.witnesses.len() > 2 && all.witnesses[0].is_direct());
        assert!(fewer.witnesses.len() < all.witnesses.len() && fewer.skipped.len() > all.skipped.len());
    }
}
