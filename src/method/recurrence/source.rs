//! Where a strip's first terms come from, and how many of them prove its recurrence.

use std::sync::Arc;

use num_bigint::BigInt;

use super::Sequence;
use super::proof::{self, PRIMES_AT_ONCE};
use crate::arith::crt::Crt;
use crate::arith::{fitting, primes};
use crate::context::Context;
use crate::dimers;
use crate::error::Result;
use crate::machine::rates;
use crate::method::cache::Key;
use crate::method::forecast::plan_within;
use crate::method::{Cost, Resources, Unfit};
use crate::model::{Side, Task};
use crate::states::{Budget, Diagram, Strip, TooLarge};
use crate::sweep::{Course, Entry, Heights, Lanes, cost};

/// No recurrence of a higher order could be found.
const MOST_ORDER: f64 = 1e9;

pub(super) struct Source {
    /// Exact, at any height.
    task: Task,
    terms: Terms,
    /// About the proven bound on the order.
    order: f64,
    resources: Resources,
}

enum Terms {
    /// From a closed formula.
    Known(dimers::Terms),
    Swept(Box<Swept>),
}

struct Swept {
    course: Course,
    /// The smallest matrix that gives the same counts: its strip, and its states. Hand-picked states may be
    /// faster to sweep, and still be more than the derived ones.
    smallest: (Strip, Arc<Diagram>),
}

impl Swept {
    fn new(task: &Task, budget: &Budget) -> Result<Self, TooLarge> {
        let course = Course::new(task, false, Self::heights(2), budget)?;
        let mut smallest = (course.strip.clone(), course.strip.states(course.cyclic, budget)?);
        if task.puzzle.facts.hand_picked().is_some() {
            let strip = Strip::of(&Task { puzzle: task.puzzle.derived(), ..task.clone() })?;
            let states = strip.states(course.cyclic, budget)?;
            if states.size() < smallest.1.size() {
                smallest = (strip, states);
            }
        }
        Ok(Self { course, smallest })
    }

    fn heights(count: usize) -> Heights {
        Heights { first: 0, step: 1, count: count as u64 }
    }

    /// A matrix's minimal polynomial has at most its size as degree. Walks from the empty cut only need the
    /// matrix folded by the symmetries. The trace for no rows depends on the states, and may take one more.
    fn order_bound(&self) -> usize {
        let (strip, states) = &self.smallest;
        if self.course.cyclic { states.size() as usize + 1 } else { strip.count_orbits(states) }
    }

    fn order_estimate(&self) -> f64 {
        let (strip, states) = &self.smallest;
        if self.course.cyclic { states.size() + 1.0 } else { strip.orbit_estimate(states.size()) }
    }

    fn sweep(&self, count: usize, entry: Entry, primes: usize, resources: Resources) -> (Course, Lanes) {
        let course = self.course.with_heights(Self::heights(count));
        let lanes = Lanes::choose(&course, entry, primes as f64, resources);
        (course, lanes)
    }
}

impl Source {
    pub fn new(task: &Task, resources: Resources) -> Result<Self, Unfit> {
        let (terms, order) = match dimers::Terms::new(task) {
            Some(known) => (Terms::Known(known.clone()), known.order_bound() as f64),
            None => {
                let width = task.width.size();
                let least = |cuts: f64| cost::least(cuts, width, cuts / (2.0 * width), resources);
                let swept = plan_within(task, resources, least, |budget| Swept::new(task, budget))?;
                let order = swept.order_estimate();
                (Terms::Swept(Box::new(swept)), order)
            }
        };
        (order < MOST_ORDER)
            .then(|| Self { task: task.with_modulus(None), terms, order, resources })
            .ok_or(Unfit::OutOfReach)
    }

    pub fn takes_any_prime(&self) -> bool {
        matches!(self.terms, Terms::Swept(_))
    }

    pub fn key(&self, prime: Option<u64>) -> Key {
        let Task { puzzle, width, height, .. } = &self.task;
        Key::Recurrence { puzzle: puzzle.clone(), width: width.clone(), cyclic: height.wrapped, prime }
    }

    /// About the order.
    pub fn order(&self) -> f64 {
        self.order
    }

    pub fn states(&self) -> f64 {
        match &self.terms {
            Terms::Known(_) => self.task.width.size().exp2(),
            Terms::Swept(swept) => swept.course.states(),
        }
    }

    /// About the size of the largest coefficient over the integers.
    pub fn coefficient_bits(&self) -> f64 {
        self.order * (0.5 + self.task.width.size() / 25.0)
    }

    /// No term up to this index reaches 2^this. Bounds grow with every second row. The margin covers the
    /// traces of no row and of one, which are not counts: the first is the number of states, and the second is
    /// at most the trace of two.
    fn term_bits(&self, index: usize) -> f64 {
        let at = |height: usize| {
            Task { height: Side::new(height.into(), self.task.height.wrapped), ..self.task.clone() }.exact_bits()
        };
        let margin = (self.task.puzzle.rule.reach().rows + 2) as f64 * self.task.width.size();
        at(index + 2).max(at(index + 3)) + margin
    }

    pub fn cost(&self, prime: Option<u64>) -> Cost {
        let (order, resources) = (self.order, self.resources);
        let (count, threads) = (2 * order as usize, resources.threads as f64);
        let fitting =
            order * (2.0 * order * fitting::step_seconds(resources.isa, prime.unwrap_or(2)) + 2.0 * rates::FITTED_TERM);
        let listing = match &self.terms {
            Terms::Known(_) => 0.0,
            Terms::Swept(swept) => swept.smallest.1.size() * rates::LISTED_CUT,
        };
        if let (Some(entry), Terms::Swept(swept)) = (prime.and_then(Entry::holding), &self.terms) {
            return swept.sweep(count, entry, 1, resources).1.cost
                + Cost { seconds: listing + fitting, bytes: order * 400.0 };
        }
        let bits = self.term_bits(count) + self.coefficient_bits();
        let primes = (bits / 31.0).ceil();
        let at_once = primes.min(PRIMES_AT_ONCE as f64 * threads);
        let round = match &self.terms {
            Terms::Known(_) => Cost {
                seconds: at_once * order * self.task.width.size() * rates::MODE_TERM / threads,
                bytes: at_once * order * 32.0,
            },
            Terms::Swept(swept) => swept.sweep(count, Entry::Residue32, at_once as usize, resources).1.cost,
        };
        let lifting = primes * (fitting + rates::RECURRENCE_SETUP) + order * Crt::seconds(bits, 1);
        Cost {
            seconds: listing + round.seconds * primes / at_once + lifting / threads,
            bytes: round.bytes + primes * order * 40.0,
        }
    }

    pub fn find(&self, prime: Option<u64>, context: Context) -> Result<Sequence> {
        let (bound, root_order) = match &self.terms {
            Terms::Known(known) => (known.order_bound() as usize, known.root_order()),
            Terms::Swept(swept) => (swept.order_bound(), 1),
        };
        let isa = self.resources.isa;
        let terms = |primes: &[u64], context: Context| self.terms(primes, 2 * bound, context);
        let Some(prime) = prime else {
            return proof::prove(
                bound,
                |index| self.term_bits(index),
                primes::descending(31, root_order),
                terms,
                isa,
                context,
            );
        };
        let terms = terms(&[prime], context.share(0.8))?.swap_remove(0);
        let monic = fitting::shortest_recurrence(isa, prime, &terms, context.share(0.2))?;
        let numbers = |residues: &[u64]| residues.iter().map(|&residue| BigInt::from(residue)).collect();
        Ok(Sequence { initial: numbers(&terms[..monic.len() - 1]), monic: numbers(&monic) })
    }

    fn terms(&self, primes: &[u64], count: usize, context: Context) -> Result<Vec<Vec<u64>>> {
        match &self.terms {
            Terms::Known(known) => context.steps(primes.len(), |index| known.modulo(primes[index], count)),
            Terms::Swept(swept) => {
                let entry = Entry::holding(primes[0]).unwrap_or(Entry::Residue64);
                let (course, lanes) = swept.sweep(count, entry, primes.len(), self.resources);
                Ok(lanes.run(&course, primes, 1..2, context)?.into_iter().flatten().collect())
            }
        }
    }
}
