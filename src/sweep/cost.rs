//! What a sweep costs. It counts operations on lines, from the terrain's survey of one row.

use super::course::Course;
use super::engine::useful_threads;
use super::lanes::{Entry, Lanes};
use super::layout::Layout;
use super::planes::{digit_bits, takes_halves_at_once};
use super::radix::PRIME_BITS;
use super::terrain::{Slices, Survey};
use super::walk::{Repeat, Schedule, Walk};
use crate::cost::{Cost, Resources};
use crate::kernel::{Buffer, Isa, LINE_BYTES, Word};
use crate::machine::rates;
use crate::model::{Direction, Grade, Task};

/// With fewer bits to a digit, primes are always cheaper.
const LEAST_DIGIT_BITS: f64 = 12.0;
/// Threads that share a vector wait for each other at every stage, so each further one gives this much.
const WORTH_OF_A_THREAD: f64 = 0.85;
/// Other rows than the surveyed one may spill somewhat more.
const SPILL_MARGIN: f64 = 1.3;
/// How much longer a row takes on weighted residues of 64 bits than on plain narrow ones.
const WEIGHTED_WORD_EFFORT: f64 = 6.0;
/// Twice the lanes make shorter runs and dearer transpositions, so such residues only pay where memory is short.
const SHORT_RESIDUE_SLOWDOWN: f64 = 1.4;
/// A vector of more lines has left all caches.
const CACHED_LINES: f64 = 1e5;
/// The memory of an addition in a program, of one while it is traced, and of an edge of a product.
const KEPT_OP_BYTES: f64 = 12.0;
const TRACED_OP_BYTES: f64 = 30.0;
const EDGE_BYTES: f64 = 60.0;

/// No sweep over this many cuts costs less. It judges a strip before its diagrams are built.
pub(crate) fn least(cuts: f64, width: f64, rows: f64, resources: Resources) -> Cost {
    let lines = cuts / u32::LANES as f64;
    let row = lines * (width * rates::LINE_ADDITION / 2.0 + 4.0 * rates::LINE_COPY) / resources.threads as f64;
    Cost { seconds: rows / 2.0 * (row + rates::SWEEP_ROW), bytes: 4.0 * cuts }
}

/// One schedule at one number of entries in a line.
struct Bill<'a> {
    course: &'a Course,
    schedule: Schedule,
    /// Of the largest set.
    layout: Layout,
    isa: Isa,
}

impl<'a> Bill<'a> {
    fn new(course: &'a Course, walk: Walk, per_line: usize, isa: Isa) -> Self {
        Self { course, schedule: course.schedule(walk), layout: course.layout(0, per_line), isa }
    }

    fn lines(&self) -> f64 {
        self.layout.lines() as f64
    }

    fn threads(&self, available: usize) -> usize {
        useful_threads(self.layout.lines(), available)
    }

    /// The rows that go one way, with each counted by its share of the largest set.
    fn full_rows_going(&self, direction: Direction) -> f64 {
        let sizes = &self.course.terrain.sizes;
        let rows = |repeat: &Repeat| {
            let crossing = &self.schedule.crossings[repeat.step];
            let share = (sizes[crossing.from] + sizes[crossing.to]) / (2.0 * sizes[0].max(1.0));
            if crossing.row.direction == direction { repeat.times as f64 * share } else { 0.0 }
        };
        self.schedule.down.iter().chain(&self.schedule.up).map(rows).sum()
    }

    fn full_rows(&self) -> f64 {
        self.full_rows_going(Direction::Down) + self.full_rows_going(Direction::Up)
    }

    fn survey(&self, direction: Direction) -> &Survey {
        &self.course.terrain.surveys[direction as usize]
    }

    /// The survey for each step.
    fn surveys(&self) -> impl Iterator<Item = &Survey> {
        self.schedule.crossings.iter().map(|crossing| self.survey(crossing.row.direction))
    }

    /// How many times the ops of the survey there are. A factor is an op of its own, and makes equal sums rarer.
    fn for_factors(&self) -> f64 {
        if self.course.has_factors() { 3.0 } else { 1.0 }
    }

    /// The time of one row for each line. `effort` is the cost of the ring's addition: 1 for residues.
    fn line_seconds(&self, survey: &Survey, effort: f64) -> f64 {
        let stages = &self.course.terrain.stages;
        // Equal sums get more common from column to column, and equal blocks spare whole stages.
        let (spill, shared_slices) = (survey.slices * survey.distinct, survey.slices * survey.distinct.sqrt());
        let additions = survey.additions * survey.distinct.sqrt() * self.course.strip.width as f64 * self.for_factors();
        let copies = 2.0 + (spill + shared_slices) * (stages.count() - 1) as f64;
        let mut seconds = additions * effort * rates::LINE_ADDITION + copies * rates::LINE_COPY;
        if self.layout.per_line > 1 {
            let leaves = self.lines() / self.layout.largest_block_lines(stages.leaves().start).max(1) as f64;
            // Few leaves of a kind leave lanes empty, or share a larger program than they need.
            let lanes = self.layout.per_line as f64;
            let crowding = (survey.kinds * lanes / leaves.max(1.0)).clamp(1.0, lanes);
            seconds = (seconds + (1.0 + shared_slices) * rates::LINE_TRANSPOSE) * (1.0 + crowding.sqrt()) / 2.0;
        }
        // A vector leaves one cache after another. A sudden rise would favour whatever is just below it.
        let uncached = (self.lines() / CACHED_LINES).min(1.0).sqrt();
        seconds * self.isa.slowdown() + uncached * (1.0 + spill) * rates::LINE_FROM_MEMORY
    }

    /// All rows on one vector and one thread.
    fn walking_seconds(&self, effort: f64) -> f64 {
        let going = |direction| self.full_rows_going(direction) * self.line_seconds(self.survey(direction), effort);
        self.lines() * (going(Direction::Down) + going(Direction::Up)) + self.schedule.rows() * rates::SWEEP_ROW
    }

    /// Finding the sets, and compiling the steps.
    fn compiling(&self, threads: usize) -> Cost {
        let terrain = &self.course.terrain;
        let (stages, nodes) = (terrain.stages.count() as f64, self.layout.diagram.most_nodes() as f64);
        let (mut seconds, mut kept_bytes, mut working_bytes) = (0.0, 0.0, 0.0);
        for (crossing, survey) in self.schedule.crossings.iter().zip(self.surveys()) {
            // Each stage has a few programs for each node, and each of those takes a small block.
            let cuts = terrain.sizes[crossing.from].min(terrain.sizes[crossing.to]);
            let block = (cuts / nodes).max(1.0).powf(1.0 / stages);
            let ops = self.for_factors()
                * block
                * nodes
                * (survey.additions * self.course.strip.width as f64 + survey.slices * stages);
            seconds += ops * rates::COMPILED_OP + survey.edges * rates::PRODUCT_EDGE + rates::SWEEP_SETUP;
            kept_bytes += ops * KEPT_OP_BYTES + 2000.0;
            working_bytes = (ops * TRACED_OP_BYTES + survey.edges * EDGE_BYTES).max(working_bytes);
        }
        let at_once = self.schedule.crossings.len().clamp(1, threads) as f64;
        let listed = if self.course.cyclic { terrain.sizes[0] } else { 0.0 };
        let starts = self.course.start_estimate() * (80.0 + self.course.strip.width as f64);
        Cost {
            seconds: terrain.seconds + seconds / at_once + listed * rates::LISTED_CUT,
            bytes: kept_bytes + (at_once + 1.0) * working_bytes + starts,
        }
    }

    /// The memory of an engine.
    fn scratch_bytes(&self, threads: usize) -> f64 {
        /// No usual tile is larger, for each slice of a block.
        const TILE_LINES: f64 = 4000.0;
        let (stages, per_line) = (&self.course.terrain.stages, self.layout.per_line as f64);
        // A leaf is padded by less than a line, and one of 16 lines or more perhaps by two.
        let slice_lines = |slices: &Slices| slices.count * (slices.entries / per_line * 1.125 + slices.leaves);
        let first = self.surveys().map(|survey| survey.first_spill.iter().map(slice_lines).sum()).fold(0.0, f64::max);
        let distinct = self.surveys().map(|survey| survey.distinct).fold(1.0, f64::min);
        let first = if self.course.has_factors() { first / distinct } else { first };
        let is_surveyed = self.schedule.crossings.len() == 1 || self.schedule.walk == Walk::Halved;
        let slices = self.surveys().map(|survey| survey.slices).fold(1.0, f64::max);
        let deeper = |stage: usize| {
            let block = self.layout.largest_block_lines(stages.columns(stage).start) as f64;
            Buffer::footprint(slices * block * stages.batch(stage) as f64)
        };
        let worker = (1..stages.count() - 1).map(deeper).sum::<f64>() + Buffer::footprint(TILE_LINES * slices);
        Buffer::footprint(first * if is_surveyed { 1.0 } else { SPILL_MARGIN }) + threads as f64 * worker
    }

    /// The bits of a digit, if planes are worth a thought.
    fn digit_bits(&self, task: &Task) -> Option<f64> {
        let most_terms = self.surveys().map(|survey| survey.most_terms).fold(1.0, f64::max);
        let bits = digit_bits(most_terms) - if self.schedule.crossings.len() == 1 { 0.0 } else { 2.0 };
        let bits =
            bits - self.course.weights().map_or(0.0, |weights| weights.most_bits() * task.most_pieces_in_a_row());
        (bits >= LEAST_DIGIT_BITS && self.course.suits_planes()).then_some(bits)
    }

    /// All rows on one plane, with its carries.
    fn plane_seconds(&self) -> f64 {
        self.walking_seconds(if self.course.weights().is_some() { 1.5 } else { 0.8 })
            + self.full_rows() * self.lines() * rates::LINE_CARRY
    }

    /// The power method on vectors of this many digits. `seconds` is for one digit, and a whole schedule for each row.
    fn iterating(&self, vectors: f64, digits: f64, seconds: f64, resources: Resources) -> Cost {
        let bracketing = self.lines() * rates::LINE_BRACKET;
        self.with_planes(vectors * (digits + 2.0), digits * (seconds / self.schedule.rows() + bracketing), resources)
    }

    /// Work on this many planes, shared among the threads.
    fn with_planes(&self, planes: f64, seconds: f64, resources: Resources) -> Cost {
        let threads = self.threads(resources.threads);
        let bytes = planes * (Buffer::footprint(self.lines()) + 200.0) + self.scratch_bytes(threads);
        Cost { seconds: (seconds + bytes * rates::FRESH_BYTE) / speedup(threads), bytes }
            + self.compiling(resources.threads)
    }
}

fn speedup(threads: usize) -> f64 {
    1.0 + WORTH_OF_A_THREAD * (threads - 1) as f64
}

impl Course {
    /// Whether a halved walk needs its second vector before the last row.
    fn halved_walk_keeps_two_vectors(&self) -> bool {
        self.weighted || self.heights.count > 1
    }

    pub(super) fn halved_walk_copies(&self) -> bool {
        self.halved_walk_keeps_two_vectors() || self.closed_length() % 2 == 1
    }
}

/// The cost of exact totals by planes, if they serve this walk.
pub(crate) fn of_planes(task: &Task, course: &Course, walk: Walk, resources: Resources) -> Option<Cost> {
    let bill = Bill::new(course, walk, u64::LANES, resources.isa);
    let rows = if walk == Walk::Downward { course.heights.last() } else { course.closed_length().div_ceil(2) };
    let planes = (task.entry_bits(rows) / bill.digit_bits(task)?).ceil().max(1.0);
    let (second, partner) = match walk {
        Walk::Downward => (1.0, 1.0),
        Walk::Halved if !course.halved_walk_keeps_two_vectors() => (f64::from(course.halved_walk_copies()), planes),
        Walk::Halved | Walk::Meeting => (planes, planes),
    };
    // Numbers grow evenly, so the average row has about half the planes.
    let dots = if course.heights.count > 1 { 0.4 * course.heights.count as f64 } else { 1.0 };
    let dot = planes * partner * (bill.lines() * rates::LINE_PRODUCT + rates::PLANE_PRODUCT);
    let mut cost =
        bill.with_planes(planes + second, (planes + 1.0) / 2.0 * bill.plane_seconds() + dots * dot, resources);
    if takes_halves_at_once(walk, course.states(), resources.threads) {
        cost.bytes += bill.scratch_bytes(bill.threads(resources.threads));
    }
    Some(cost)
}

/// The cost of planes for each number of pieces.
pub(crate) fn of_degrees(task: &Task, course: &Course, most: u64, resources: Resources) -> Option<Cost> {
    // An entry counts some of the board's own arrangements.
    let bits = |high| Task { grade: Grade::Coefficients { low: 0, high }, ..task.clone() }.exact_bits();
    let plain = Course { weighted: false, ..course.clone() };
    let bill = Bill::new(&plain, Walk::Downward, u64::LANES, resources.isa);
    // Each quarter of the degrees gets the bound of its last.
    let (quarter, digit_bits) = (most / 4 + 1, bill.digit_bits(task)?);
    let digits = |part: u64| (bits(most.min(part.saturating_mul(quarter))) / digit_bits).ceil();
    let planes = quarter as f64 * (1..=4).map(digits).sum::<f64>();
    let raising = bill.full_rows() * (bill.lines() * rates::LINE_RAISE + rates::SWEEP_ROW);
    let tiles = resources.threads as f64 * (most as f64 + 64.0) * super::degrees::CHUNK_BYTES;
    let set_bits = bill.lines() * 3.0 * u64::LANES as f64 * course.terrain.sets.len() as f64;
    let own = Cost { seconds: 0.0, bytes: tiles + set_bits };
    Some(own + bill.with_planes(planes, 0.65 * planes * (bill.plane_seconds() + raising), resources))
}

/// The cost of this many rows of the power method, on numbers of this many bits, unless planes do not serve.
pub(crate) fn of_iteration(task: &Task, course: &Course, bits: f64, rows: f64, resources: Resources) -> Option<Cost> {
    let bill = Bill::new(course, Walk::Downward, u64::LANES, resources.isa);
    let planes = (bits / bill.digit_bits(task)?).ceil() + 1.0;
    Some(bill.iterating(2.0, planes, rows * bill.plane_seconds(), resources))
}

/// The same in a mixed radix.
pub(crate) fn of_radix_iteration(course: &Course, bits: f64, rows: f64, resources: Resources) -> Cost {
    let bill = Bill::new(course, Walk::Downward, u64::LANES, resources.isa);
    let places = ((bits + course.bits_per_row()) / f64::from(PRIME_BITS - 1)).ceil() + 2.0;
    let converting = bill.full_rows() * (places * bill.lines() * rates::LINE_RADIX + rates::LANE_SETUP);
    bill.iterating(3.0, places, rows * (bill.walking_seconds(WEIGHTED_WORD_EFFORT) + converting), resources)
}

/// The cost of this many rows in floats, and of other work on their vectors that the same threads share.
pub(crate) fn of_floats(course: &Course, period: u32, rows: f64, other_seconds: f64, resources: Resources) -> Cost {
    let bill = Bill::new(course, course.float_walk(), u64::LANES, resources.isa);
    let rows = rows + 2.0 * course.balancing_rows(period) as f64;
    bill.with_planes(1.0, rows / bill.schedule.rows() * bill.plane_seconds() + other_seconds, resources)
}

impl Lanes {
    /// The fastest arrangement that fits, for `runs` pairs of a modulus and a weight.
    pub fn choose(course: &Course, entry: Entry, runs: f64, resources: Resources) -> Self {
        let priced = Self::arrangements(course, entry, runs, resources);
        resources.best(priced, |lanes| lanes.cost).expect("there is an arrangement")
    }

    pub(super) fn arrangements(course: &Course, entry: Entry, runs: f64, resources: Resources) -> Vec<Self> {
        let mut arrangements = Vec::new();
        for side_by_side in [false, true] {
            let alone = Self { entry, side_by_side, teams: 1, isa: resources.isa, cost: Cost::default() };
            let bill = Bill::new(course, course.shortest_walk(), alone.per_line(), resources.isa);
            for lanes in [alone, Self { teams: resources.threads, ..alone }] {
                arrangements.push(Self { cost: lanes.price(&bill, runs, resources.threads), ..lanes });
            }
        }
        arrangements
    }

    fn price(&self, bill: &Bill, runs: f64, available: usize) -> Cost {
        let (course, lines) = (bill.course, bill.lines());
        let together = (self.entry.lanes() / self.per_line()) as f64;
        // The runs in a line of heads have the same start.
        let batches = if let Entry::Head { .. } = self.entry { (runs / together).ceil() } else { runs / together };
        let rounds = (batches * course.start_estimate() / self.teams as f64).ceil();
        let threads = self.team_threads(bill.layout.lines(), available);
        // How much more than for plain narrow residues an addition and an inner product take.
        let (effort, dot_effort) = match (self.entry, course.weighted || course.has_factors()) {
            (Entry::LeadingTerm, _) => (2.5, 5.0),
            (Entry::Head { terms }, _) => (6.0, 3.0 * terms as f64),
            (Entry::Residue64, true) => (WEIGHTED_WORD_EFFORT, 1.7),
            (Entry::Residue64, false) => (1.0, 1.7),
            (_, true) => (2.0, 1.0),
            (_, false) => (1.0, 1.0),
        };
        let heights = course.heights.count as f64;
        let dots = heights * (lines * dot_effort * rates::LINE_PRODUCT + rates::LANE_PRODUCT);
        let round = bill.walking_seconds(effort) + dots + lines * rates::LINE_CARRY + rates::LANE_SETUP;
        let round = if matches!(self.entry, Entry::Residue16) { round * SHORT_RESIDUE_SLOWDOWN } else { round };
        let has_one_vector = bill.schedule.walk == Walk::Halved && !course.halved_walk_copies();
        let bottom =
            course.terrain.sizes[course.terrain.stations[course.terrain.stations.len() - 1]] / course.states().max(1.0);
        let bottom = if course.climbed_rows > 0 { 1.0 } else { bottom };
        let second = if has_one_vector { 0.0 } else { Buffer::footprint(lines * bottom) };
        let team = Buffer::footprint(lines) + second + bill.scratch_bytes(threads);
        let word_bytes = if let Entry::Head { terms } = self.entry { 24.0 * terms as f64 } else { 8.0 };
        let results = heights * (runs * word_bytes + self.teams as f64 * 2.0 * LINE_BYTES as f64) + runs * 48.0;
        let seconds = (rounds * round + team * rates::FRESH_BYTE) / speedup(threads);
        Cost { seconds, bytes: self.teams as f64 * team + results } + bill.compiling(available)
    }
}
