//! Where a strip's first terms come from, and how many of them prove its recurrence.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Sequence;
use super::proof::{self, PRIMES_AT_ONCE};
use super::stretches::{MOST_ORDER, Space, Stretches};
use crate::arith::crt::Crt;
use crate::arith::{fitting, primes};
use crate::context::Context;
use crate::dimers;
use crate::error::Result;
use crate::machine::rates;
use crate::method::cache::Key;
use crate::method::{Cost, Resources, Unfit};
use crate::model::{Coverage, Side, Task};
use crate::sweep::{Course, Entry, Lanes};

/// Term n is the count of the board whose longest stretch has n rows.
pub(super) struct Source {
    /// That of term 0, and exact. Its height wraps if the others' do.
    board: Task,
    /// The number of the stretch, and its length on the board that was asked for.
    stretch: usize,
    length: BigUint,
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
    space: Space,
}

impl Source {
    pub fn new(task: &Task, resources: Resources) -> Result<Self, Unfit> {
        let Some(known) = dimers::Terms::new(task).filter(|_| task.holes.is_empty()) else {
            return Self::swept(task, Stretches::plan(task, resources)?, resources);
        };
        let (order, length) = (known.order_bound() as f64, task.height.length.clone());
        let board = without_rows(task, &BigUint::ZERO, &length);
        Self { board, stretch: 0, length, terms: Terms::Known(known), order, resources }.if_in_reach()
    }

    pub fn swept(task: &Task, mut stretches: Stretches, resources: Resources) -> Result<Self, Unfit> {
        let stretch = stretches.longest();
        let length = std::mem::take(&mut stretches.lengths[stretch]);
        let others: BigUint = stretches.lengths.iter().sum();
        if others > Course::MAX_HEIGHT.into() {
            return Err(Unfit::OutOfReach);
        }
        let lengths: Vec<_> = stretches.lengths.iter().filter_map(ToPrimitive::to_u64).collect();
        let course = stretches.course.with_lengths(&lengths);
        let task = Task { holes: stretches.holes, ..task.clone() };
        let board = without_rows(&task, &course.rows_above(stretch).into(), &length);
        let space = stretches.spaces.swap_remove(stretch);
        let order = space.order_estimate();
        Self { board, stretch, length, terms: Terms::Swept(Box::new(Swept { course, space })), order, resources }
            .if_in_reach()
    }

    fn if_in_reach(self) -> Result<Self, Unfit> {
        if self.order < MOST_ORDER { Ok(self) } else { Err(Unfit::OutOfReach) }
    }

    /// The index of the term that was asked for.
    pub fn length(&self) -> &BigUint {
        &self.length
    }

    pub fn takes_any_prime(&self) -> bool {
        matches!(self.terms, Terms::Swept(_))
    }

    pub fn key(&self, prime: Option<u64>) -> Key {
        Key::Recurrence { board: self.board.clone(), stretch: self.stretch, prime }
    }

    fn sweep(&self, swept: &Swept, count: usize, entry: Entry, primes: usize) -> (Course, Lanes) {
        let course = swept.course.varying(self.stretch, count as u64);
        let lanes = Lanes::choose(&course, entry, primes as f64, self.resources);
        (course, lanes)
    }

    /// About the order.
    pub fn order(&self) -> f64 {
        self.order
    }

    pub fn states(&self) -> f64 {
        match &self.terms {
            Terms::Known(_) => self.board.width.size().exp2(),
            Terms::Swept(swept) => swept.course.states(),
        }
    }

    /// About the size of the largest coefficient over the integers.
    pub fn coefficient_bits(&self) -> f64 {
        let plain = Task { holes: [].into(), ..self.board.with_height(2u32.into()) };
        self.order * (0.5 + self.board.width.size() / 25.0 + plain.weight_bits() / 4.0)
    }

    /// No term up to this index reaches 2^this. Bounds grow with every second row. The margin covers the
    /// traces of no row and of one, which are not counts: the first is the number of states, and the second is
    /// at most the trace of two.
    fn term_bits(&self, index: usize) -> f64 {
        // Holes only remove placements. They may allow more tilings, but not more than the rule's bound.
        let is_by_rule = !self.board.holes.is_empty() && self.board.puzzle.coverage == Coverage::Full;
        let puzzle = if is_by_rule { self.board.puzzle.derived() } else { self.board.puzzle.clone() };
        let plain = Task { puzzle, holes: [].into(), ..self.board.clone() };
        let at = |rows: usize| plain.with_height(&plain.height.length + rows).exact_bits();
        let margin = (self.board.puzzle.rule.reach().rows + 2) as f64 * self.board.width.size();
        at(index + 2).max(at(index + 3)) + margin
    }

    pub fn cost(&self, prime: Option<u64>) -> Cost {
        let (order, resources) = (self.order, self.resources);
        let (count, threads) = (2 * order as usize, resources.threads as f64);
        let fitting =
            order * (2.0 * order * fitting::step_seconds(resources.isa, prime.unwrap_or(2)) + 2.0 * rates::FITTED_TERM);
        let listing = match &self.terms {
            Terms::Known(_) => 0.0,
            Terms::Swept(swept) => swept.space.listing_seconds(),
        };
        if let (Some(entry), Terms::Swept(swept)) = (prime.and_then(Entry::holding), &self.terms) {
            return self.sweep(swept, count, entry, 1).1.cost
                + Cost { seconds: listing + fitting, bytes: order * 400.0 };
        }
        let bits = self.term_bits(count) + self.coefficient_bits();
        let primes = (bits / 31.0).ceil();
        let at_once = primes.min(PRIMES_AT_ONCE as f64 * threads);
        let round = match &self.terms {
            Terms::Known(_) => Cost {
                seconds: at_once * order * self.board.width.size() * rates::MODE_TERM / threads,
                bytes: at_once * order * 32.0,
            },
            Terms::Swept(swept) => self.sweep(swept, count, Entry::Residue32, at_once as usize).1.cost,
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
            Terms::Swept(swept) => (swept.space.order_bound(), 1),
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
                let (course, lanes) = self.sweep(swept, count, entry, primes.len());
                Ok(lanes.run(&course, primes, 1..2, context)?.into_iter().flatten().collect())
            }
        }
    }
}

/// The exact task without the `rows` that come after those `above`. They must have no holes.
fn without_rows(task: &Task, above: &BigUint, rows: &BigUint) -> Task {
    let moved =
        |(column, row): &(BigUint, BigUint)| (column.clone(), if row > above { row - rows } else { row.clone() });
    Task {
        height: Side { length: &task.height.length - rows, wrapped: task.height.wrapped },
        holes: task.holes.iter().map(moved).collect(),
        modulus: None,
        ..task.clone()
    }
}
