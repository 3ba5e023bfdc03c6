//! Plans and prices the jumps of [`super::krylov`], for a tall board with several long runs and a modulus.
//!
//! Those jumps work modulo a power of one prime. So the modulus is split into such powers, the board is counted modulo
//! each in turn, and Chinese remaindering combines the counts.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::krylov::{KrylovJumps, PrimePower};
use super::runs::{MOST_ORDER, RowRuns};
use crate::arith::crt::Crt;
use crate::arith::kernel::{Buffer, LINE_BYTES};
use crate::arith::{fitting, primes, quotient};
use crate::methods::sweep::{EntryType, Lanes, RowSequence};
use crate::methods::{Job, Offer};
use crate::model::{BoardSeries, CoefficientWindow, Direction, Instance};
use crate::problem::{Engine, Engines, Result, Span, size};
use crate::runtime::{Context, Cost, Resources, Work, work};

/// A run with fewer rows than this many times the order is swept.
const SHORTEST_JUMP: f64 = 2.0;

/// There is an offer only if the board has a run that is worth a jump, and its modulus can be split. Given `summed`
/// boards, the job gives the sum of their totals, and the runs must be theirs.
pub(super) fn offer(
    instance: &Instance,
    runs: &RowRuns,
    summed: Option<&BoardSeries>,
    resources: Resources,
) -> Option<Offer> {
    let job = JumpsInModulus::new(instance, runs, summed, resources)?;
    Some(resources.require(Engine::JumpsInModulus).map(|()| Box::new(job) as Box<dyn Job>))
}

/// The factors of a modulus, if each fits the sweep's words and they are quickly found.
fn prime_powers(modulus: &BigUint) -> Option<Vec<PrimePower>> {
    const LARGEST_TRIAL: u64 = 1 << 16;
    let as_entry = |number: &BigUint| number.to_u64().filter(|&word| EntryType::holding(word).is_some());
    let mut rest = modulus.clone();
    let mut powers = Vec::new();
    let mut trials = 2..=LARGEST_TRIAL;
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
struct JumpPlan {
    row_sequence: RowSequence,
    /// One for each segment of the row sequence.
    segments: Vec<PlannedSegment>,
    direction: Direction,
    resources: Resources,
}

#[derive(Clone)]
struct PlannedSegment {
    /// How many times the segment is taken. If this holds several numbers, the counts for all of them are summed.
    times: Span,
    /// The rows of its block.
    period: f64,
    /// If it is jumped, about the degree of its polynomial modulo a prime.
    order: Option<f64>,
    /// Whether no earlier jump has the same matrix, so that its polynomial is yet to be found.
    is_new: bool,
}

/// What the work modulo one number takes.
struct ResidueWork {
    cost: Cost,
    /// About how many rows it sweeps.
    rows: f64,
}

impl JumpPlan {
    fn new(runs: &RowRuns, summed: Option<&BoardSeries>, resources: Resources) -> Option<Self> {
        let row_sequence = &runs.row_sequence;
        let mut planned = Vec::new();
        let mut jumped_blocks = Vec::new();
        for ((segment, space), swept) in runs.segments.iter().zip(&runs.spaces).zip(&row_sequence.segments) {
            let order = space.as_ref().map(|space| space.unfolded_order());
            let summed_times = summed.filter(|boards| boards.run == planned.len()).map(|boards| boards.times.clone());
            let order = order.filter(|order| summed_times.is_some() || size(&segment.times) > SHORTEST_JUMP * order);
            let is_new = !jumped_blocks.contains(&&swept.block);
            if is_new && order.is_some() {
                jumped_blocks.push(&swept.block);
            }
            planned.push(PlannedSegment {
                times: summed_times.unwrap_or_else(|| Span::only(segment.times.clone())),
                period: segment.block.len() as f64,
                order,
                is_new,
            });
        }
        let applies = !row_sequence.cyclic && !jumped_blocks.is_empty() && row_sequence.states() < MOST_ORDER;
        applies.then(|| Self {
            row_sequence: row_sequence.clone(),
            segments: planned,
            direction: Direction::Down,
            resources,
        })
    }

    /// The cost of the sweep that takes each segment this many times.
    fn sweeping(&self, times: &[u64], entry: EntryType) -> Cost {
        let row_sequence = self.row_sequence.with_times(times.iter().copied());
        Lanes::choose(&row_sequence, entry, 1.0, self.resources).cost
    }

    /// The cost of compiling the rows, which is about that of sweeping each once.
    fn compiling(&self, entry: EntryType) -> Cost {
        self.sweeping(&vec![1; self.segments.len()], entry)
    }

    fn residue_work(&self, power: PrimePower) -> ResidueWork {
        let (entry, modulus) = (power.entry(), BigUint::from(power.value()));
        let slice_step = fitting::step_work(self.resources.isa, power.value());
        let pass = self.row_sequence.states() * slice_step + 5.0 * work::STEP;
        // How many times the block of each segment is swept.
        let mut rows = Vec::new();
        let mut work = Work::NONE;
        let mut most_degree = 0f64;
        for segment in &self.segments {
            let Some(order) = segment.order else {
                rows.push(size(&segment.times.last) as u64);
                continue;
            };
            let degree = order * f64::from(power.exponent);
            let guessed_rows = if segment.is_new { 2.0 * degree } else { 0.0 };
            // Unless guesses are reliable, each is applied at once, and a jump may still fail at first.
            let (applied_rows, tries) = if power.is_large_prime() { (0.0, 1.0) } else { (guessed_rows / 2.0, 1.5) };
            rows.push((guessed_rows + applied_rows + tries * degree) as u64);

            let doublings = (segment.times.last.bits() as f64 - degree.log2()).max(0.0);
            let doublings = doublings + 2.0 * (segment.times.count().bits() - 1) as f64;
            let squaring = 0.8 * quotient::product_work(Some(&modulus), degree, f64::INFINITY, 0.0);
            work += (guessed_rows + applied_rows + 2.0 * tries * degree) * pass
                + guessed_rows * (order * slice_step + 1.5 * work::WORD_INVERSE)
                + tries * doublings * squaring
                + work::SETUP;
            most_degree = most_degree.max(degree);
        }
        let sweeping = self.sweeping(&rows, entry);
        let setup = self.compiling(entry);
        let vector = Buffer::footprint(KrylovJumps::lines(&self.row_sequence, entry)) + LINE_BYTES as f64;
        let polynomials = most_degree * (400.0 + 12.0 * modulus.bits() as f64 + 8.0 * self.segments.len() as f64);
        let cost = Cost {
            work: work + (sweeping.work - setup.work),
            bytes: sweeping.bytes + KrylovJumps::VECTORS * vector + polynomials,
        };
        ResidueWork {
            cost,
            rows: rows.iter().zip(&self.segments).map(|(&times, segment)| times as f64 * segment.period).sum(),
        }
    }

    fn compile(&self, entry: EntryType, context: Context) -> Result<KrylovJumps> {
        let lengths = self.segments.iter().map(|segment| (segment.times.clone(), segment.order.is_some()));
        KrylovJumps::compile(&self.row_sequence, lengths, self.direction, entry, self.resources.isa, context)
    }

    fn cost_modulo(&self, power: PrimePower) -> Cost {
        let compiling = Cost { bytes: 0.0, ..self.compiling(power.entry()) };
        compiling + self.residue_work(power).cost
    }

    fn count_modulo(&self, powers: &[PrimePower], context: Context) -> Result<BigUint> {
        let all_work: Work = powers.iter().map(|&power| self.cost_modulo(power).work).sum();
        let mut residues = Vec::new();
        for &power in powers {
            let share = context.share(self.cost_modulo(power).work / all_work);
            let rows = self.residue_work(power).rows;
            residues.push(self.compile(power.entry(), share)?.count(power, share.share(1.0 / rows))?);
        }
        let moduli: Vec<_> = powers.iter().map(|power| power.value()).collect();
        Ok(Crt::new(&moduli, context).combine(|index| residues[index], context))
    }
}

pub(super) struct JumpsInModulus {
    plan: JumpPlan,
    /// The factors of the instance's modulus.
    powers: Vec<PrimePower>,
    cost: Cost,
}

impl JumpsInModulus {
    fn new(instance: &Instance, runs: &RowRuns, summed: Option<&BoardSeries>, resources: Resources) -> Option<Self> {
        let powers = prime_powers(instance.modulus.as_ref()?)?;
        let plan = JumpPlan::new(runs, summed, resources)?;
        let cost = powers.iter().map(|&power| plan.cost_modulo(power)).fold(Cost::default(), Cost::then);
        Some(Self { plan, powers, cost })
    }

    /// The same count as a check takes it: from the bottom up, and with the other kind of jump.
    pub fn climbing(instance: &Instance, runs: &RowRuns, resources: Resources) -> Option<Self> {
        let Self { plan, powers, cost } = Self::new(instance, runs, None, resources)?;
        let exponent = powers.iter().map(|power| power.exponent).max().map_or(1.0, f64::from);
        let held_words =
            |segment: &PlannedSegment| segment.order.unwrap_or(0.0) * exponent * segment.times.last.bits() as f64;
        let jump_memory = Cost::of_memory(8.0 * plan.segments.iter().map(held_words).fold(0.0, f64::max));
        Some(Self { plan: JumpPlan { direction: Direction::Up, ..plan }, powers, cost: cost + jump_memory })
    }

    /// One prime's power in the modulus.
    pub fn first_factor(&self) -> u64 {
        self.powers[0].value()
    }

    /// The total of a short board modulo that factor, by the same sweep and with no jump.
    pub fn swept_count(&self, runs: &RowRuns, context: Context) -> Result<u64> {
        let lengths = runs.segments.iter().map(|segment| (Span::only(segment.times.clone()), false));
        let JumpPlan { direction, resources, .. } = self.plan;
        let power = self.powers[0];
        KrylovJumps::compile(&runs.row_sequence, lengths, direction, power.entry(), resources.isa, context)?
            .count(power, context)
    }
}

impl Job for JumpsInModulus {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        "carry one count for each possible row from hole to hole, and leap over each long run between them by a rule that is proven on those counts".into()
    }

    fn states(&self) -> Option<f64> {
        Some(self.plan.row_sequence.states())
    }

    fn engines(&self) -> Engines {
        Engine::JumpsInModulus.into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        Ok(CoefficientWindow::total(self.plan.count_modulo(&self.powers, context)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::recurrence::chain;
    use crate::methods::testing::by_profile_dp;
    use crate::problem::{Boundary, Problem};
    use crate::runtime::Isa;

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
    fn every_way_to_jump_agrees_with_the_profile_dp() {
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
            let (instance, resources) = (Instance::new(&problem), Resources::new(2, 1e9, Isa::best()));
            let exact = by_profile_dp(&instance);
            assert_eq!(
                chain::offer(&instance, resources, &Default::default()).unwrap().run(Context::for_tests()).unwrap(),
                exact,
                "{problem}"
            );
            for modulus in [0, 1].map(|_| BigUint::from(random.choice(moduli).unwrap())) {
                let instance = instance.with_modulus(Some(modulus.clone()));
                let in_modulus = offer(
                    &instance,
                    &RowRuns::plan(&instance, resources, &Default::default()).unwrap(),
                    None,
                    resources,
                );
                for job in in_modulus.into_iter().chain([chain::offer(&instance, resources, &Default::default())]) {
                    let found = job.unwrap().run(Context::for_tests()).unwrap();
                    assert_eq!(found, exact.clone().reduced(Some(&modulus)), "{problem} --mod {modulus}");
                    not_zero += usize::from(found.counts[0] != 0.into());
                }
            }
        }
        assert!(not_zero > 200, "{not_zero}");
    }
}
