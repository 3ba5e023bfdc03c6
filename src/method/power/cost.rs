//! What `power` costs: for each leg, building its matrix, squaring that, and applying it to the walks so far.

use num_bigint::BigUint;

use super::Power;
use crate::arith::{Words, multiply_add_seconds, poly};
use crate::cost::{Cost, Resources};
use crate::machine::rates;
use crate::model::{Ending, Grade, Task, size};
use crate::states::Leg;
use crate::transfer::{self, Fold};

/// No power of a matrix over this many cuts costs less.
pub(super) fn least(task: &Task, cuts: f64, resources: Resources) -> Cost {
    let symmetries = if task.width.wrapped { 2.0 * task.width.size() } else { 2.0 };
    let order = if task.height.wrapped { cuts } else { (cuts / symmetries).max(1.0) };
    let entries = order * order;
    let products = entries * task.height.size().min(order * task.height.length.bits() as f64);
    let multiplying = products * rates::NARROW_SLICE_STEP / 4.0 / resources.threads as f64;
    Cost { seconds: entries * rates::STORED_ENTRY + multiplying, bytes: 16.0 * entries }
}

/// The seconds of each leg, and the cost of the whole.
pub(super) fn of(power: &Power, resources: Resources) -> (Vec<f64>, Cost) {
    let pricing = Pricing::new(power, resources);
    let cuts: Vec<_> = power.route.sets.iter().map(|set| set.size()).collect();
    let orders: Vec<_> = (0..=power.legs.len()).map(|station| order(power, station, &cuts)).collect();
    let first_ways = power.strip.ways_from_empty_cut(&power.route.sets[power.route.stations[1]]);
    let (mut seconds, mut whole, mut rows_before) = (Vec::new(), Cost::default(), 0.0);
    for (index, (leg, rows)) in power.legs.iter().zip(&power.rows).enumerate() {
        let order = orders[index].max(orders[index + 1]);
        let copies = if power.fold(index) == Fold::Alike { power.strip.symmetries() as f64 } else { 1.0 };
        let multiplying = match leg {
            Leg::Stretch => pricing.stretch(order, rows, rows_before),
            Leg::Row(_) => pricing.applying(order, 1.0, 1.0, rows_before),
        };
        let cost = multiplying + Cost { seconds: pricing.building(order, copies, first_ways), bytes: 0.0 };
        seconds.push(cost.seconds);
        whole = whole.then(cost);
        rows_before += size(rows);
    }
    let largest = orders.iter().copied().fold(0.0, f64::max);
    let walks = 4.0 * pricing.starts(largest) * largest + 24.0 * resources.threads as f64;
    let cut_lists = 2.0 * cuts.iter().copied().fold(0.0, f64::max) * (64.0 + power.strip.width as f64);
    (
        seconds,
        whole
            + Cost { seconds: power.route.seconds, bytes: walks * pricing.entry(rows_before + 1.0).bytes + cut_lists },
    )
}

/// About the size of the matrix at a station, and no less.
fn order(power: &Power, station: usize, cuts: &[f64]) -> f64 {
    let cuts = cuts[power.route.stations[station]];
    match power.fold(station) {
        Fold::None => cuts,
        // Next to holes, a set of the cuts that tiles can finish need not hold whole classes.
        _ if power.legs.len() > 1 && power.strip.ending() == Ending::Empty => {
            power.strip.orbit_estimate(2.0 * cuts).min(cuts)
        }
        Fold::Alike | Fold::Summed => power.strip.orbit_estimate(cuts),
    }
}

struct Pricing<'a> {
    task: &'a Task,
    resources: Resources,
    /// Of the exact answer.
    bits: f64,
    /// What each row adds to the length of an exact entry, and to its degree.
    bits_per_row: f64,
    pieces_per_row: f64,
    words: Option<Words>,
}

impl<'a> Pricing<'a> {
    /// The rows from which the growth of an entry is judged, if the board has more.
    const SAMPLE_ROWS: u32 = 1000;

    fn new(power: &'a Power, resources: Resources) -> Self {
        let task = &power.task;
        let rows = task.height.length.clone().min(Self::SAMPLE_ROWS.into());
        let sample = Task { holes: [].into(), ..task.with_height(rows.clone()) };
        let grade = if matches!(task.grade, Grade::Leading { .. }) && task.holes.is_empty() {
            task.grade
        } else {
            Grade::Total
        };
        Self {
            task,
            resources,
            bits: task.exact_bits(),
            pieces_per_row: size(&sample.most_pieces()) / size(&rows),
            bits_per_row: Task { grade, ..sample }.exact_bits() / size(&rows),
            words: task.modulus.as_ref().and_then(Words::holding),
        }
    }

    /// How many cuts the walks start from.
    fn starts(&self, order: f64) -> f64 {
        if self.task.height.wrapped { order } else { 1.0 }
    }

    /// `first_ways` lead on from the empty cut. They may be very many, however few cuts there are.
    fn building(&self, order: f64, copies: f64, first_ways: f64) -> f64 {
        /// A cut has about one way out for each this many cuts.
        const SPARSENESS: f64 = 40.0;
        let ways = order * copies * (4.0 + order / SPARSENESS) + first_ways * order.sqrt();
        order * order * rates::STORED_ENTRY
            + ways * self.task.width.size() * rates::CUT_COLUMN / 2.0
            + rates::MATRIX_PRODUCT
    }

    /// The length of the exact numbers in an entry that spans this many rows.
    fn number_bits(&self, rows: f64) -> f64 {
        self.bits.min(rows * self.bits_per_row).max(1.0)
    }

    /// The coefficients of such an entry.
    fn terms(&self, rows: f64) -> f64 {
        match self.task.grade {
            Grade::Coefficients { high, .. } => (high as f64).min((rows * self.pieces_per_row).ceil()) + 1.0,
            Grade::Leading { terms } => (terms as f64).min((rows * self.pieces_per_row).ceil() + 1.0),
            Grade::Total => 1.0,
        }
    }

    /// The time to multiply two entries that each span this many rows, and the memory of one.
    fn entry(&self, rows: f64) -> Cost {
        let (modulus, bits) = (self.task.modulus.as_ref(), self.number_bits(rows));
        let held = modulus.map_or(bits, |modulus| modulus.bits() as f64);
        let bytes = if self.words.is_some() { 8.0 } else { 64.0 + held / 7.0 };
        match self.task.grade {
            Grade::Total => Cost { seconds: multiply_add_seconds(modulus, bits), bytes },
            Grade::Leading { .. } => {
                let terms = self.terms(rows);
                let products = terms * (terms + 1.0) / 2.0 * multiply_add_seconds(modulus, bits);
                Cost { seconds: products + terms.sqrt() * rates::LEADING_TERM, bytes: terms * bytes + 120.0 }
            }
            Grade::Coefficients { .. } => {
                let seconds = 0.6 * poly::product_seconds(modulus, self.terms(rows), bits) + rates::ALLOCATION;
                Cost { seconds, bytes: 48.0 + self.terms(rows) * bytes }
            }
        }
    }

    /// The time to multiply an entry of the walks so far by a shorter one of the matrix.
    fn lopsided_product(&self, span: f64, rows_before: f64) -> f64 {
        let (short, long) = (self.entry(span).seconds, rows_before.max(span));
        match (self.task.grade, self.task.modulus.is_some()) {
            // Polynomials are packed in slots that hold the longer numbers.
            (Grade::Coefficients { .. }, _) => {
                self.entry(long).seconds * (self.terms(span) / self.terms(long)).sqrt().max(0.3)
            }
            (_, true) => short,
            (_, false) => {
                short
                    + self.number_bits(long) / 64.0
                        * (short / (self.number_bits(span) / 64.0).max(64.0)).max(rates::LIMB_PRODUCT)
            }
        }
    }

    /// Multiplying the walks this many times by a matrix whose entries span some rows.
    fn applying(&self, order: f64, times: f64, span: f64, rows_before: f64) -> Cost {
        let product = self.lopsided_product(span, rows_before + times * span / 2.0) + rates::WORD_MULTIPLY_ADD;
        let seconds =
            times * (self.starts(order) * order * order * product / self.threads(order) + rates::MATRIX_PRODUCT);
        Cost { seconds, bytes: 5.0 * order * order * self.entry(span).bytes }
    }

    fn threads(&self, order: f64) -> f64 {
        (self.resources.threads as f64).min(order).max(1.0)
    }

    fn stretch(&self, order: f64, rows: &BigUint, rows_before: f64) -> Cost {
        let cutoff = transfer::squaring_cutoff(order, self.starts(order), self.task.modulus.is_none()).max(1.0);
        let squarings = (rows.bits() as f64 - cutoff.log2().floor() - 1.0).max(0.0);
        let times = size(&(rows >> squarings as u64)).clamp(1.0, 2.0 * cutoff);

        // Entries double in length with each squaring, so the last few and one early one stand for all.
        const LATE: f64 = 4.0;
        let product = |squaring: f64| self.entry(squaring.exp2()).seconds;
        let late = (1..=squarings.min(LATE) as u32).map(|back| product(squarings - f64::from(back))).sum::<f64>();
        let early = (squarings - LATE).max(0.0) * product(((squarings - LATE) / 2.0).max(0.0));
        let is_vectorized =
            self.task.grade == Grade::Total && self.words.is_some_and(|words| words.vectorizes_dot(order as usize));
        let terms = if is_vectorized { 16.0 + order * 0.15 * self.resources.isa.slowdown() } else { order };
        let squaring =
            order * order * (terms + 4.0) * (late + early) / self.threads(order) + squarings * rates::MATRIX_PRODUCT;

        // About every other power is applied on the way, and the last of those costs most.
        let on_the_way = self.applying(order, (squarings / 2.0).min(1.0), (squarings - 1.0).exp2(), rows_before);
        Cost { seconds: squaring, bytes: 0.0 }.then(on_the_way).then(self.applying(
            order,
            times,
            squarings.exp2(),
            rows_before,
        ))
    }
}
