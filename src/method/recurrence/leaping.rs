//! A tall board with several long stretches: the offers of `sweep/leaps.rs`.
//!
//! Leaps work modulo a prime's power. A modulus is split into those, and an exact count takes many primes.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::stretches::{MOST_ORDER, Stretches};
use crate::arith::crt::Crt;
use crate::arith::{fitting, primes, quotient};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, LINE_BYTES};
use crate::machine::rates;
use crate::method::{Cost, Job, Offer, Resources};
use crate::model::{Tally, Task, size};
use crate::modular::{self, Modular, Points, Residues, Sign};
use crate::sweep::{Course, Entry, Lanes, Leaps, PrimePower};

/// A stretch with fewer rows than this many times the order is swept.
const SHORTEST_LEAP: f64 = 2.0;

/// None, unless the board has a stretch that is worth a leap.
pub(super) fn offers(task: &Task, stretches: &Stretches, resources: Resources) -> Vec<Offer> {
    let Some(plan) = Plan::new(task, stretches, resources) else { return Vec::new() };
    let powers = task.modulus.as_ref().and_then(prime_powers);
    let by_powers = powers.map(|powers| Leaping::new(plan.clone(), Moduli::Factors(powers)));
    let by_primes = Leaping::new(plan, Moduli::Primes);
    by_powers.into_iter().chain([by_primes]).map(|job| Ok(Box::new(job) as Box<dyn Job>)).collect()
}

/// The factors of a modulus, if each fits the sweep's words and they are quickly found.
fn prime_powers(modulus: &BigUint) -> Option<Vec<PrimePower>> {
    const LARGEST_TRIAL: u64 = 1 << 16;
    let as_entry = |number: &BigUint| number.to_u64().filter(|&word| Entry::holding(word).is_some());
    let (mut rest, mut powers, mut trials) = (modulus.clone(), Vec::new(), 2..=LARGEST_TRIAL);
    while rest != 1u32.into() {
        let prime = match as_entry(&rest).filter(|&word| primes::is_prime(word)) {
            Some(prime) => prime,
            None => trials.find(|&trial| &rest % trial == BigUint::ZERO)?,
        };
        let mut power = PrimePower { prime, exponent: 0 };
        while &rest % prime == BigUint::ZERO {
            rest /= prime;
            power.exponent += 1;
            as_entry(&BigUint::from(prime).pow(power.exponent))?;
        }
        powers.push(power);
    }
    (!powers.is_empty()).then_some(powers)
}

#[derive(Clone)]
struct Plan {
    task: Task,
    course: Course,
    stretches: Vec<Stretch>,
    resources: Resources,
}

#[derive(Clone)]
struct Stretch {
    length: BigUint,
    /// About the degree of its polynomial modulo a prime.
    order: f64,
    /// No earlier leap has the same matrix, so its polynomial is yet to be found.
    is_new: bool,
}

impl Stretch {
    fn is_leapt(&self) -> bool {
        size(&self.length) > SHORTEST_LEAP * self.order
    }
}

/// What the work modulo one number takes.
struct Work {
    cost: Cost,
    rows: f64,
}

impl Plan {
    fn new(task: &Task, stretches: &Stretches, resources: Resources) -> Option<Self> {
        let (mut planned, mut leapt_sets) = (Vec::new(), Vec::new());
        for ((length, space), set) in
            stretches.lengths.iter().zip(&stretches.spaces).zip(stretches.course.stretch_cuts())
        {
            let is_new = !leapt_sets.iter().any(|earlier| Arc::ptr_eq(earlier, &set));
            let stretch = Stretch { length: length.clone(), order: space.unfolded_order(), is_new };
            if is_new && stretch.is_leapt() {
                leapt_sets.push(set);
            }
            planned.push(stretch);
        }
        let applies = !stretches.course.cyclic && !leapt_sets.is_empty() && stretches.course.states() < MOST_ORDER;
        applies.then(|| Self { task: task.clone(), course: stretches.course.clone(), stretches: planned, resources })
    }

    /// The sweep with this many rows in each stretch.
    fn sweeping(&self, rows: &[u64], entry: Entry, threads: usize) -> Cost {
        Lanes::choose(&self.course.with_lengths(rows), entry, 1.0, Resources { threads, ..self.resources }).cost
    }

    /// Compiling the rows, which all moduli of one entry share.
    fn compiling(&self, entry: Entry) -> Cost {
        self.sweeping(&vec![1; self.stretches.len()], entry, self.resources.threads)
    }

    fn work(&self, power: PrimePower, threads: usize) -> Work {
        let (entry, modulus) = (power.entry(), BigUint::from(power.value()));
        let slice_step = fitting::step_seconds(self.resources.isa, power.value());
        let pass = self.course.states() * slice_step + rates::LEAP_PASS;
        let (mut rows, mut seconds, mut most_degree) = (Vec::new(), 0.0, 0f64);
        for stretch in &self.stretches {
            if !stretch.is_leapt() {
                rows.push(size(&stretch.length) as u64);
                continue;
            }
            let degree = stretch.order * f64::from(power.exponent);
            let guessed_rows = if stretch.is_new { 2.0 * degree } else { 0.0 };
            // Unless guesses are reliable, each is applied at once, and a leap may still fail at first.
            let (applied_rows, tries) = if power.is_large_prime() { (0.0, 1.0) } else { (guessed_rows / 2.0, 1.5) };
            rows.push((guessed_rows + applied_rows + tries * degree) as u64);

            let doublings = (stretch.length.bits() as f64 - degree.log2()).max(0.0);
            let squaring = 0.8 * quotient::product_seconds(Some(&modulus), degree, f64::INFINITY, 0.0);
            seconds += (guessed_rows + applied_rows + 2.0 * tries * degree) * pass
                + guessed_rows * (stretch.order * slice_step + rates::FITTED_TERM)
                + tries * doublings * squaring
                + rates::LEAP_SETUP;
            most_degree = most_degree.max(degree);
        }
        let sweeping = self.sweeping(&rows, entry, threads);
        let setup = self.sweeping(&vec![1; rows.len()], entry, threads);
        let vector = Buffer::footprint(Leaps::lines(&self.course, entry)) + LINE_BYTES as f64;
        let polynomials = most_degree * (400.0 + 12.0 * modulus.bits() as f64 + 8.0 * self.stretches.len() as f64);
        let cost = Cost {
            seconds: seconds + (sweeping.seconds - setup.seconds).max(0.0),
            bytes: sweeping.bytes + Leaps::VECTORS * vector + polynomials,
        };
        Work { cost, rows: rows.iter().map(|&rows| rows as f64).sum() }
    }

    fn compile(&self, entry: Entry, context: Context) -> Result<Leaps<'_>> {
        let leapt = self.stretches.iter().map(Stretch::is_leapt);
        let lengths = self.stretches.iter().map(|stretch| stretch.length.clone());
        Leaps::compile(&self.course, lengths.zip(leapt), entry, self.resources.isa, context)
    }

    fn cost_modulo(&self, power: PrimePower) -> Cost {
        let compiling = Cost { bytes: 0.0, ..self.compiling(power.entry()) };
        compiling + self.work(power, self.resources.threads).cost
    }

    fn count_modulo(&self, powers: &[PrimePower], context: Context) -> Result<BigUint> {
        let all_seconds: f64 = powers.iter().map(|&power| self.cost_modulo(power).seconds).sum();
        let mut residues = Vec::new();
        for &power in powers {
            let share = context.share(self.cost_modulo(power).seconds / all_seconds);
            let rows = self.work(power, self.resources.threads).rows;
            residues.push(self.compile(power.entry(), share)?.count(power, share.share(1.0 / rows))?);
        }
        let moduli: Vec<_> = powers.iter().map(|power| power.value()).collect();
        Ok(Crt::new(&moduli, context).combine(|index| residues[index], context))
    }
}

/// It stands for any of the primes below 2^31 in an estimate.
const TYPICAL_PRIME: PrimePower = PrimePower { prime: primes::SPARE, exponent: 1 };

impl Modular for Plan {
    fn bits(&self) -> f64 {
        self.task.exact_bits()
    }

    fn sign(&self) -> Sign {
        Sign::of(&self.task)
    }

    fn cost(&self, primes: f64, _points: f64) -> Cost {
        let (one, threads) = (self.work(TYPICAL_PRIME, 1).cost, (self.resources.threads as f64).min(primes));
        self.compiling(Entry::Residue32) + Cost { seconds: one.seconds * primes / threads, bytes: one.bytes * threads }
    }

    fn residues(&self, primes: &[u64], _points: Points, context: Context) -> Result<Vec<Residues>> {
        let leaps = self.compile(Entry::Residue32, context)?;
        let row = context.with_threads(1).one_of(primes.len()).share(1.0 / self.work(TYPICAL_PRIME, 1).rows);
        let count = |index: usize| leaps.count(PrimePower { prime: primes[index], exponent: 1 }, row);
        Ok(vec![Residues::new(context.map(primes.len(), count).into_iter().collect::<Result<_>>()?)])
    }
}

enum Moduli {
    /// Those of the task's own modulus.
    Factors(Vec<PrimePower>),
    /// Enough for the exact count.
    Primes,
}

struct Leaping {
    plan: Plan,
    moduli: Moduli,
    cost: Cost,
}

impl Leaping {
    fn new(plan: Plan, moduli: Moduli) -> Self {
        let cost = match &moduli {
            Moduli::Factors(powers) => {
                powers.iter().map(|&power| plan.cost_modulo(power)).fold(Cost::default(), Cost::then)
            }
            Moduli::Primes => modular::cost(&plan, plan.resources.threads),
        };
        Self { plan, moduli, cost }
    }
}

impl Job for Leaping {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        "carry one count for each possible row from hole to hole, and leap over each long stretch between them by a rule that is proven on those counts".into()
    }

    fn states(&self) -> Option<f64> {
        Some(self.plan.course.states())
    }

    fn passes_through_exact(&self) -> bool {
        matches!(self.moduli, Moduli::Primes)
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let tally = match &self.moduli {
            Moduli::Factors(powers) => Tally::total(self.plan.count_modulo(powers, context)?),
            Moduli::Primes => modular::run(&self.plan, self.plan.resources.isa, context)?.swap_remove(0).into_tally(),
        };
        Ok(tally.reduced(self.plan.task.modulus.as_ref()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Isa;
    use crate::problem::{Boundary, Problem};
    use crate::testing::by_profile_dp;

    #[test]
    fn a_modulus_is_split_if_its_factors_fit_words() {
        let split = |modulus: u128| {
            prime_powers(&modulus.into()).map(|powers| powers.iter().map(|power| power.value()).collect::<Vec<_>>())
        };
        assert_eq!(split(1_000_000), Some(vec![64, 15625]));
        assert_eq!(split(12 * ((1 << 61) - 1)), Some(vec![4, 3, (1 << 61) - 1]));
        assert_eq!(split(1 << 62), Some(vec![1 << 62]));
        assert_eq!([1, 1 << 63, 998_244_353 * 1_000_000_007].map(split), [None, None, None]);
    }

    /// The planner takes few of these ways on boards that the profile DP can count.
    #[test]
    fn every_way_to_leap_agrees_with_the_profile_dp() {
        let names = ["kings", "dominoes", "wazirs", "hard-hexagons", "L3", "trominoes", "1x1+2x2", "knights"];
        let moduli = [2u64, 3, 2, 3, 4, 5, 27, 1_000_000, 1 << 33, 998_244_353, (1 << 61) - 1];
        let (mut random, mut not_zero) = (fastrand::Rng::with_seed(5), 0);
        for round in 0..160 {
            let (width, height) = (random.u64(1..=4), random.u64(60..=240));
            let boundary = if random.bool() { Boundary::Open } else { Boundary::Cylinder };
            let mut problem =
                Problem::of(names[round % names.len()].parse().unwrap(), width, height).boundary(boundary);
            let rows = [1, height, height / 2, height / 2, height / 2 + 1, random.u64(1..=height)];
            for _ in 0..random.u64(1..=4) {
                problem = problem.hole(random.u64(1..=width), random.choice(rows).unwrap());
            }
            let (task, resources) = (Task::new(&problem), Resources::new(2, 1e9, Isa::best()));
            let exact = by_profile_dp(&task);
            for modulus in [0, 1].map(|_| BigUint::from(random.choice(moduli).unwrap())) {
                let task = task.with_modulus(Some(modulus.clone()));
                for job in offers(&task, &Stretches::plan(&task, resources).unwrap(), resources) {
                    let found = job.unwrap().run(Context::for_tests()).unwrap();
                    assert_eq!(found, exact.clone().reduced(Some(&modulus)), "{problem} --mod {modulus}");
                    not_zero += usize::from(found.counts[0] != 0.into());
                }
            }
        }
        assert!(not_zero > 200, "{not_zero}");
    }
}
