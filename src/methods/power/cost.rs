//! What `power` costs: for each segment, building its matrix, squaring that, and applying it to the walks so far.

use num_bigint::BigUint;

use super::{Fold, Power};
use crate::arith::{Batch, Words, multiply_add_work, poly};
use crate::model::{Ending, Instance, Segment, Selection};
use crate::problem::size;
use crate::runtime::{Cost, Resources, Work, work};

/// No power of a matrix over this many states costs less.
pub(super) fn least(instance: &Instance, states: f64, resources: Resources) -> Cost {
    let symmetries = if instance.width.wrapped { 2.0 * instance.width.size() } else { 2.0 };
    let order = if instance.height.wrapped { states } else { (states / symmetries).max(1.0) };
    let entries = order * order;
    let products = entries * instance.height.size().min(order * instance.height.length.bits() as f64);
    let multiplying = products * work::VECTOR_PRODUCT / 4.0 / resources.threads as f64;
    Cost { work: entries * work::STEP + multiplying, bytes: 16.0 * entries }
}

/// The work of each segment, and the cost of the whole.
pub(super) fn of(power: &Power, resources: Resources) -> (Vec<Work>, Cost) {
    let pricing = Pricing::new(power, resources);
    let states: Vec<_> = power.reachable.sets.iter().map(|set| set.size()).collect();
    let orders: Vec<_> = (0..=power.segments.len()).map(|segment| order(power, segment, &states)).collect();
    let first_ways = power.strip.ways_from_empty_state(&power.reachable.sets[power.reachable.boundaries[1]]);
    let mut work = Vec::new();
    let mut whole = Cost::default();
    let mut rows_before = 0.0;
    for (index, Segment { block, times }) in power.segments.iter().enumerate() {
        let order = orders[index].max(orders[index + 1]);
        let copies = if power.fold(index) == Fold::Alike { power.strip.symmetries() as f64 } else { 1.0 };
        let period = block.len() as f64;
        let building =
            period * pricing.building(order, copies, first_ways) + (period - 1.0) * pricing.squaring(order, period);
        let mut cost = pricing.run(order, period, times, rows_before) + Cost::from(building);
        if power.summed.as_ref().is_some_and(|boards| boards.run == index) {
            cost = cost + pricing.summing(order, period, times);
        }
        work.push(cost.work);
        whole = whole.then(cost);
        rows_before += period * size(times);
    }
    let largest = orders.iter().copied().fold(0.0, f64::max);
    let walks = 4.0 * pricing.starts(largest) * largest + 24.0 * resources.threads as f64;
    let state_lists = 2.0 * states.iter().copied().fold(0.0, f64::max) * (64.0 + power.strip.width as f64);
    let bytes = walks * pricing.entry(rows_before + 1.0).bytes + state_lists;
    (work, whole + Cost { work: power.reachable.work, bytes })
}

/// About the size of the largest matrix, and how many products of two entries all powers take.
pub(super) fn order_and_products(power: &Power) -> (f64, f64) {
    let states: Vec<_> = power.reachable.sets.iter().map(|set| set.size()).collect();
    let mut largest = 0f64;
    let mut products = 0.0;
    for (index, Segment { block, times }) in power.segments.iter().enumerate() {
        let order = order(power, index, &states).max(order(power, index + 1, &states));
        let starts = if power.instance.height.wrapped { order } else { 1.0 };
        let matrix_products = (block.len() as u64 + times.bits() - 2) as f64;
        products += order * order * (order * matrix_products + starts * times.bits() as f64);
        largest = largest.max(order);
    }
    (largest, products)
}

/// About the size of the matrix above a segment, and no less.
fn order(power: &Power, segment: usize, states: &[f64]) -> f64 {
    let states = states[power.set_above(segment)];
    match power.fold(segment) {
        Fold::None => states,
        // Next to holes, a set of the states that tiles can finish need not hold whole classes.
        _ if power.segments.len() > 1 && power.strip.ending() == Ending::Empty => {
            power.strip.orbit_estimate(2.0 * states).min(states)
        }
        Fold::Alike | Fold::Summed => power.strip.orbit_estimate(states),
    }
}

struct Pricing<'a> {
    instance: &'a Instance,
    resources: Resources,
    /// The length of the exact answer.
    bits: f64,
    /// What each row adds to the length of an exact entry, and to its degree.
    bits_per_row: f64,
    pieces_per_row: f64,
    /// The ring of the modulus, if its residues fit a word.
    words: Option<Words>,
}

impl<'a> Pricing<'a> {
    /// The rows from which the growth of an entry is judged, if the board has more.
    const SAMPLE_ROWS: u32 = 1000;

    fn new(power: &'a Power, resources: Resources) -> Self {
        let instance = &power.instance;
        let rows = instance.height.length.clone().min(Self::SAMPLE_ROWS.into());
        let sample = Instance { holes: Default::default(), ..instance.with_height(rows.clone()) };
        let selection = if matches!(instance.selection, Selection::Leading { .. }) && instance.holes.is_empty() {
            instance.selection
        } else {
            Selection::Total
        };
        Self {
            instance,
            resources,
            bits: instance.exact_bits(),
            pieces_per_row: size(&sample.most_pieces()) / size(&rows),
            bits_per_row: Instance { selection, ..sample }.exact_bits() / size(&rows),
            words: instance.modulus.as_ref().and_then(Words::holding),
        }
    }

    /// How many states the walks start from.
    fn starts(&self, order: f64) -> f64 {
        if self.instance.height.wrapped { order } else { 1.0 }
    }

    /// The work to build the matrix of one row. Each state of the basis stands for `copies` states. `first_ways` lead
    /// on from the empty state, and they may be very many, however few states there are.
    fn building(&self, order: f64, copies: f64, first_ways: f64) -> Work {
        /// A state has about one way out for each this many states.
        const SPARSENESS: f64 = 40.0;
        let ways = order * copies * (4.0 + order / SPARSENESS) + first_ways * order.sqrt();
        order * order * work::STEP
            + ways * self.instance.width.size() * work::SEARCHED_CELL / 2.0
            + 20.0 * work::ALLOCATION
    }

    /// The length of the exact numbers in an entry that spans this many rows.
    fn number_bits(&self, rows: f64) -> f64 {
        self.bits.min(rows * self.bits_per_row).max(1.0)
    }

    /// The coefficients of such an entry.
    fn terms(&self, rows: f64) -> f64 {
        match self.instance.selection {
            Selection::Coefficients { high, .. } => (high as f64).min((rows * self.pieces_per_row).ceil()) + 1.0,
            Selection::Leading { terms } => (terms as f64).min((rows * self.pieces_per_row).ceil() + 1.0),
            Selection::Total => 1.0,
        }
    }

    /// The work to multiply two entries that each span this many rows, and the memory of one.
    fn entry(&self, rows: f64) -> Cost {
        let (modulus, bits) = (self.instance.modulus.as_ref(), self.number_bits(rows));
        let held = modulus.map_or(bits, |modulus| modulus.bits() as f64);
        let bytes = if self.words.is_some() { 8.0 } else { 64.0 + held / 7.0 };
        match self.instance.selection {
            Selection::Total => Cost { work: multiply_add_work(modulus, bits), bytes },
            Selection::Leading { .. } => {
                let terms = self.terms(rows);
                let products = terms * (terms + 1.0) / 2.0 * multiply_add_work(modulus, bits);
                Cost { work: products + terms.sqrt() * 2.0 * work::STEP, bytes: terms * bytes + 120.0 }
            }
            Selection::Coefficients { .. } => {
                let work = 0.6 * poly::product_work(modulus, self.terms(rows), bits) + work::ALLOCATION;
                Cost { work, bytes: 48.0 + self.terms(rows) * bytes }
            }
        }
    }

    /// The work to multiply an entry of the walks so far by a shorter one of the matrix.
    fn lopsided_product(&self, span: f64, rows_before: f64) -> Work {
        let (short, long) = (self.entry(span).work, rows_before.max(span));
        match (self.instance.selection, self.instance.modulus.is_some()) {
            // Polynomials are packed in slots that hold the longer numbers.
            (Selection::Coefficients { .. }, _) => {
                self.entry(long).work * (self.terms(span) / self.terms(long)).sqrt().max(0.3)
            }
            (_, true) => short,
            (_, false) => {
                short
                    + self.number_bits(long) / 64.0
                        * (short / (self.number_bits(span) / 64.0).max(64.0)).max(work::LIMB_PRODUCT)
            }
        }
    }

    /// Multiplying the walks this many times by a matrix whose entries span some rows.
    fn applying(&self, order: f64, times: f64, span: f64, rows_before: f64) -> Cost {
        let product = self.lopsided_product(span, rows_before + times * span / 2.0) + work::WORD_PRODUCT;
        let work =
            times * (self.starts(order) * order * order * product / self.threads(order) + 20.0 * work::ALLOCATION);
        Cost { work, bytes: 5.0 * order * order * self.entry(span).bytes }
    }

    fn threads(&self, order: f64) -> f64 {
        (self.resources.threads as f64).min(order).max(1.0)
    }

    /// One product of two matrices whose entries span this many rows.
    fn squaring(&self, order: f64, rows: f64) -> Work {
        let entries = order * order;
        let batch = Batch { factors: entries, sums: entries, pairs: entries * order };
        let products = match (self.instance.selection, self.words) {
            (Selection::Total, Some(words)) if words.vectorizes_dot(order as usize) => {
                entries * (20.0 + order * 0.15 * self.resources.isa.slowdown()) * self.entry(rows).work
            }
            (Selection::Total, Some(_)) | (Selection::Leading { .. }, _) => {
                entries * (order + 4.0) * self.entry(rows).work
            }
            (Selection::Total | Selection::Coefficients { .. }, _) => {
                poly::sums_work(self.instance.modulus.as_ref(), self.terms(rows), self.number_bits(rows), batch)
                    + entries * work::ALLOCATION
            }
        };
        products / self.threads(order) + 20.0 * work::ALLOCATION
    }

    /// A geometric sum of the powers of a block's matrix, up to this many `repeats`.
    fn summing(&self, order: f64, period: f64, repeats: &BigUint) -> Cost {
        const PRODUCTS_PER_BIT: f64 = 3.0;
        let rows = period * size(repeats);
        // Exact entries double in length, so all the products take about as long as two of the last.
        let long = if self.instance.modulus.is_some() { Work::NONE } else { 2.0 * self.squaring(order, rows / 2.0) };
        let work = long + repeats.bits() as f64 * self.squaring(order, period);
        let matrices = if self.words.is_some() { 8.0 } else { 24.0 };
        Cost { work: PRODUCTS_PER_BIT * work, bytes: matrices * order * order * self.entry(rows).bytes }
    }

    /// Taking the walks through a block of `period` rows this many times.
    fn run(&self, order: f64, period: f64, repeats: &BigUint, rows_before: f64) -> Cost {
        let cutoff =
            super::squaring::squaring_cutoff(order, self.starts(order), self.instance.modulus.is_none()).max(1.0);
        let squarings = (repeats.bits() as f64 - cutoff.log2().floor() - 1.0).max(0.0);
        let times = size(&(repeats >> squarings as u64)).clamp(1.0, 2.0 * cutoff);

        // Entries double in length with each squaring, so the last few and one early one stand for all.
        const LATE: f64 = 4.0;
        let product = |squaring: f64| self.squaring(order, period * squaring.exp2());
        let late = (1..=squarings.min(LATE) as u32).map(|back| product(squarings - f64::from(back))).sum::<Work>();
        let early = (squarings - LATE).max(0.0) * product(((squarings - LATE) / 2.0).max(0.0));

        // Long entries are all transformed at once, and so are their products.
        let is_transformed = squarings > 0.0 && !(self.instance.selection == Selection::Total && self.words.is_some());
        let spectra = if is_transformed {
            16.0 * order * order * self.entry(period * (squarings - 1.0).exp2()).bytes
        } else {
            0.0
        };

        // About every other power is applied on the way, and the last of those costs most.
        let on_the_way =
            self.applying(order, (squarings / 2.0).min(1.0), period * (squarings - 1.0).exp2(), rows_before);
        let last_power = self.applying(order, times, period * squarings.exp2(), rows_before);
        Cost { work: late + early, bytes: spectra }.then(on_the_way).then(last_power)
    }
}
