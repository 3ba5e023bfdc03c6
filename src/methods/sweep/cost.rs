//! What a sweep costs. It counts operations on lines, from the statistics of one row.

use super::engine::useful_threads;
use super::layout::Layout;
use super::row_sequence::{Gap, RowSequence};
use super::schedule::{Schedule, StepKey, Walk};
use super::state_sets::{RowStatistics, Slices};
use super::vectors::lanes::{EntryType, Lanes};
use super::vectors::limb_vectors::{digit_bits, takes_halves_at_once};
use super::vectors::radix::PRIME_BITS;
use crate::arith::kernel::{Buffer, LINE_BYTES, Word};
use crate::model::{Direction, Instance, Selection};
use crate::runtime::{Cost, Isa, Resources, Work, work};

/// With fewer bits to a digit, primes are always cheaper.
const LEAST_DIGIT_BITS: f64 = 12.0;
/// Threads that share a vector wait for each other at every stage, so each further one gives this much.
const WORTH_OF_A_THREAD: f64 = 0.85;
/// Other rows than the examined one may spill somewhat more.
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

/// No sweep over this many states costs less. It judges a strip before its diagrams are built.
pub(crate) fn least(states: f64, width: f64, rows: f64, resources: Resources) -> Cost {
    let lines = states / u32::LANES as f64;
    let row = lines * (width * work::LINE_ADDITION / 2.0 + 4.0 * work::LINE_COPY) / resources.threads as f64;
    Cost { work: rows / 2.0 * (row + work::SWEEP_ROW), bytes: 4.0 * states }
}

/// One schedule at one number of entries in a line.
struct PricedSchedule<'a> {
    row_sequence: &'a RowSequence,
    schedule: Schedule,
    /// The layout of the largest set.
    layout: Layout,
    isa: Isa,
}

impl<'a> PricedSchedule<'a> {
    fn new(row_sequence: &'a RowSequence, walk: Walk, per_line: usize, isa: Isa) -> Self {
        Self { row_sequence, schedule: row_sequence.schedule(walk), layout: row_sequence.layout(0, per_line), isa }
    }

    fn lines(&self) -> f64 {
        self.layout.lines() as f64
    }

    fn threads(&self, available: usize) -> usize {
        useful_threads(self.layout.lines(), available)
    }

    /// The rows that go one way, with each counted by its share of the largest set.
    fn full_rows_going(&self, direction: Direction) -> f64 {
        let sizes = &self.row_sequence.state_sets.sizes;
        let share = |&step: &usize| {
            let step_key = &self.schedule.step_keys[step];
            let share = (sizes[step_key.from] + sizes[step_key.to]) / (2.0 * sizes[0].max(1.0));
            if step_key.row.direction == direction && !step_key.is_gap { share } else { 0.0 }
        };
        let segments = self.schedule.down.iter().chain(&self.schedule.up);
        segments.map(|segment| segment.times as f64 * segment.block.iter().map(share).sum::<f64>()).sum()
    }

    fn full_rows(&self) -> f64 {
        self.full_rows_going(Direction::Down) + self.full_rows_going(Direction::Up)
    }

    fn statistics(&self, direction: Direction) -> &RowStatistics {
        &self.row_sequence.state_sets.all_statistics[direction as usize]
    }

    /// The statistics for each step.
    fn all_statistics(&self) -> impl Iterator<Item = &RowStatistics> {
        let statistics = |step_key: &StepKey| match self.gap() {
            Some(gap) if step_key.is_gap => &gap.statistics,
            _ => self.statistics(step_key.row.direction),
        };
        self.schedule.step_keys.iter().map(statistics)
    }

    fn gap(&self) -> Option<&Gap> {
        self.row_sequence.gap.as_deref().filter(|_| self.schedule.walk == Walk::Joined)
    }

    /// The steps that are rows.
    fn row_steps(&self) -> usize {
        self.schedule.step_keys.len() - usize::from(self.gap().is_some())
    }

    /// Taking one vector across the gap, on one thread.
    fn gap_work(&self, effort: f64) -> Work {
        self.gap().map_or(Work::NONE, |gap| self.lines() * self.line_work(&gap.statistics, effort))
    }

    /// How many times more operations a program has than the statistics count. Multiplying by a weight's factor is an
    /// operation of its own, and makes equal sums rarer.
    fn for_factors(&self) -> f64 {
        if self.row_sequence.weighting.has_factors() { 3.0 } else { 1.0 }
    }

    /// The work of one row for each line. `effort` is the cost of the ring's addition: 1 for residues.
    fn line_work(&self, statistics: &RowStatistics, effort: f64) -> Work {
        let stages = &self.row_sequence.state_sets.stages;
        // Equal sums get more common from column to column, and equal blocks spare whole stages.
        let spill = statistics.slices * statistics.distinct;
        let shared_slices = statistics.slices * statistics.distinct.sqrt();
        let additions = statistics.additions
            * statistics.distinct.sqrt()
            * self.row_sequence.strip.width as f64
            * self.for_factors();
        let copies = 2.0 + (spill + shared_slices) * (stages.count() - 1) as f64;
        let mut work = additions * effort * work::LINE_ADDITION + copies * work::LINE_COPY;
        if self.layout.per_line > 1 {
            let leaves = self.lines() / self.layout.largest_block_lines(stages.leaves().start).max(1) as f64;
            // Few leaves of a class leave lanes empty, or share a larger program than they need.
            let lanes = self.layout.per_line as f64;
            let crowding = (statistics.classes * lanes / leaves.max(1.0)).clamp(1.0, lanes);
            work = (work + (1.0 + shared_slices) * work::LINE_COPY) * (1.0 + crowding.sqrt()) / 2.0;
        }
        // A vector leaves one cache after another. A sudden rise would favour whatever is just below it.
        let uncached = (self.lines() / CACHED_LINES).min(1.0).sqrt();
        work * self.isa.slowdown() + uncached * (1.0 + spill) * work::LINE_FROM_MEMORY
    }

    /// All rows on one vector and one thread.
    fn walking_work(&self, effort: f64) -> Work {
        let going = |direction| self.full_rows_going(direction) * self.line_work(self.statistics(direction), effort);
        self.lines() * (going(Direction::Down) + going(Direction::Up)) + self.schedule.rows() * work::SWEEP_ROW
    }

    /// Finding the sets, and compiling the steps.
    fn compiling(&self, threads: usize) -> Cost {
        let state_sets = &self.row_sequence.state_sets;
        let stages = state_sets.stages.count() as f64;
        let nodes = self.layout.diagram.most_nodes() as f64;
        let mut work = Work::NONE;
        let mut kept_bytes = 0.0;
        let mut working_bytes = 0.0;
        for (step_key, statistics) in self.schedule.step_keys.iter().zip(self.all_statistics()) {
            // Each stage has a few programs for each node, and each of those takes a small block.
            let states = state_sets.sizes[step_key.from].min(state_sets.sizes[step_key.to]);
            let block = (states / nodes).max(1.0).powf(1.0 / stages);
            let ops = self.for_factors()
                * block
                * nodes
                * (statistics.additions * self.row_sequence.strip.width as f64 + statistics.slices * stages);
            work += ops * work::COMPILED_ADDITION + statistics.edges * work::LOOKUP + work::SETUP;
            kept_bytes += ops * KEPT_OP_BYTES + 2000.0;
            working_bytes = (ops * TRACED_OP_BYTES + statistics.edges * EDGE_BYTES).max(working_bytes);
        }
        let at_once = self.schedule.step_keys.len().clamp(1, threads) as f64;
        let listed = if self.row_sequence.cyclic { state_sets.sizes[0] } else { 0.0 };
        let starts = self.row_sequence.start_estimate() * (80.0 + self.row_sequence.strip.width as f64);
        Cost {
            work: state_sets.work + work / at_once + listed * work::LISTED_STATE,
            bytes: kept_bytes + (at_once + 1.0) * working_bytes + starts,
        }
    }

    /// The scratch memory of one row operator.
    fn scratch_bytes(&self, threads: usize) -> f64 {
        /// No usual tile is larger, for each slice of a block.
        const TILE_LINES: f64 = 4000.0;
        let stages = &self.row_sequence.state_sets.stages;
        let per_line = self.layout.per_line as f64;
        // A leaf is padded by less than a line, and one of 16 lines or more perhaps by two.
        let slice_lines = |slices: &Slices| slices.count * (slices.entries / per_line * 1.125 + slices.leaves);
        let first = self
            .all_statistics()
            .map(|statistics| statistics.first_spill.iter().map(slice_lines).sum())
            .fold(0.0, f64::max);
        let distinct = self.all_statistics().map(|statistics| statistics.distinct).fold(1.0, f64::min);
        let first = if self.row_sequence.weighting.has_factors() { first / distinct } else { first };
        let is_examined = self.row_steps() == 1 || self.schedule.walk == Walk::Halved;
        let slices = self.all_statistics().map(|statistics| statistics.slices).fold(1.0, f64::max);
        let deeper = |stage: usize| {
            let block = self.layout.largest_block_lines(stages.columns(stage).start) as f64;
            Buffer::footprint(slices * block * stages.batch(stage) as f64)
        };
        let worker = (1..stages.count() - 1).map(deeper).sum::<f64>() + Buffer::footprint(TILE_LINES * slices);
        Buffer::footprint(first * if is_examined { 1.0 } else { SPILL_MARGIN }) + threads as f64 * worker
    }

    /// The bits of a digit, if limb vectors are worth a thought.
    fn digit_bits(&self, instance: &Instance) -> Option<f64> {
        let most_terms =
            self.all_statistics().take(self.row_steps()).map(|statistics| statistics.most_terms).fold(1.0, f64::max);
        let margin = if self.row_steps() == 1 { 0.0 } else { 2.0 };
        self.weighted_digit_bits(instance, digit_bits(most_terms) - margin, 1.0)
    }

    /// What the weights of this many rows leave of a digit's bits, if that is enough.
    fn weighted_digit_bits(&self, instance: &Instance, bits: f64, rows: f64) -> Option<f64> {
        let weight_bits = self.row_sequence.weighting.weights().map_or(0.0, |weights| weights.most_bits());
        let bits = bits - weight_bits * rows * instance.most_pieces_in_a_row();
        (bits >= LEAST_DIGIT_BITS && self.row_sequence.weighting.suits_limb_vectors()).then_some(bits)
    }

    /// The cost of an addition in a limb vector, beside one of residues.
    fn limb_vector_effort(&self) -> f64 {
        if self.row_sequence.weighting.weights().is_some() { 1.5 } else { 0.8 }
    }

    /// All rows on one limb vector, with its carries.
    fn limb_vector_work(&self) -> Work {
        self.walking_work(self.limb_vector_effort()) + self.full_rows() * self.lines() * work::LINE_CARRY
    }

    /// The power method on vectors of this many digits. `work` is for one digit, and a whole schedule for each row.
    fn iterating(&self, vectors: f64, digits: f64, work: Work, resources: Resources) -> Cost {
        let bracketing = self.lines() * 10.0 * work::ALLOCATION;
        self.with_limb_vectors(vectors * (digits + 2.0), digits * (work / self.schedule.rows() + bracketing), resources)
    }

    /// Work on this many limb vectors, shared among the threads.
    fn with_limb_vectors(&self, count: f64, work: Work, resources: Resources) -> Cost {
        let threads = self.threads(resources.threads);
        let bytes = count * (Buffer::footprint(self.lines()) + 200.0) + self.scratch_bytes(threads);
        Cost { work: (work + bytes * work::FRESH_BYTE) / speedup(threads), bytes } + self.compiling(resources.threads)
    }
}

fn speedup(threads: usize) -> f64 {
    1.0 + WORTH_OF_A_THREAD * (threads - 1) as f64
}

/// The cost of exact totals by limb vectors, if they serve this walk.
pub(crate) fn of_limb_vectors(
    instance: &Instance,
    row_sequence: &RowSequence,
    walk: Walk,
    resources: Resources,
) -> Option<Cost> {
    let priced = PricedSchedule::new(row_sequence, walk, u64::LANES, resources.isa);
    let rows =
        if walk == Walk::Downward { row_sequence.heights.last } else { row_sequence.closed_length().div_ceil(2) };
    let digits = (instance.entry_bits(rows) / priced.digit_bits(instance)?).ceil().max(1.0);
    // The limb vectors that the second vector holds, and the digits that an inner product pairs the first vector with.
    let (second, partner_digits) = match walk {
        Walk::Downward => (1.0, 1.0),
        Walk::Halved if !row_sequence.halved_walk_keeps_two_vectors() => {
            (f64::from(row_sequence.halved_walk_copies()), digits)
        }
        Walk::Halved | Walk::Meeting => (digits, digits),
        Walk::Joined => {
            let gap = priced.gap()?;
            let digit_bits =
                priced.weighted_digit_bits(instance, digit_bits(gap.statistics.most_terms), gap.rows as f64)?;
            let second = if gap.upper_rows > gap.lower_rows { digits } else { 0.0 };
            (second + 1.0, (instance.entry_bits(gap.lower_rows) / digit_bits).ceil())
        }
    };
    let joining = partner_digits * priced.gap_work(priced.limb_vector_effort());
    // Numbers grow evenly, so the average row has about half the limb vectors.
    let dots = if row_sequence.heights.count() > 1 { 0.4 * row_sequence.heights.count() as f64 } else { 1.0 };
    let dot = digits * partner_digits * (priced.lines() * work::LINE_PRODUCT + 3.0 * work::STEP);
    let mut cost = priced.with_limb_vectors(
        digits + second,
        (digits + 1.0) / 2.0 * priced.limb_vector_work() + joining + dots * dot,
        resources,
    );
    if takes_halves_at_once(walk, row_sequence.states(), resources.threads) {
        cost.bytes += priced.scratch_bytes(priced.threads(resources.threads));
    }
    Some(cost)
}

/// The cost of limb vectors for each number of pieces.
pub(crate) fn of_degrees(
    instance: &Instance,
    row_sequence: &RowSequence,
    most: u64,
    resources: Resources,
) -> Option<Cost> {
    // An entry counts some of the board's own arrangements.
    let bits = |high| Instance { selection: Selection::Coefficients { low: 0, high }, ..instance.clone() }.exact_bits();
    let plain = row_sequence.ungraded();
    let priced = PricedSchedule::new(&plain, Walk::Downward, u64::LANES, resources.isa);
    // Each quarter of the degrees gets the bound of its last.
    let quarter = most / 4 + 1;
    let digit_bits = priced.digit_bits(instance)?;
    let digits = |part: u64| (bits(most.min(part.saturating_mul(quarter))) / digit_bits).ceil();
    let all_digits = quarter as f64 * (1..=4).map(digits).sum::<f64>();
    let raising = priced.full_rows() * (priced.lines() * 3.0 * work::LINE_CARRY + work::SWEEP_ROW);
    let tiles = resources.threads as f64 * (most as f64 + 64.0) * super::vectors::degrees::CHUNK_BYTES;
    let set_bits =
        priced.lines() * 3.0 * (u64::LANES * size_of::<u16>()) as f64 * row_sequence.state_sets.sets.len() as f64;
    let own = Cost::of_memory(tiles + set_bits);
    Some(
        own + priced.with_limb_vectors(
            all_digits,
            0.65 * all_digits * (priced.limb_vector_work() + raising),
            resources,
        ),
    )
}

/// The cost of this many rows of the power method, on numbers of this many bits, unless limb vectors do not serve.
pub(crate) fn of_iteration(
    instance: &Instance,
    row_sequence: &RowSequence,
    bits: f64,
    rows: f64,
    resources: Resources,
) -> Option<Cost> {
    let priced = PricedSchedule::new(row_sequence, Walk::Downward, u64::LANES, resources.isa);
    let digits = (bits / priced.digit_bits(instance)?).ceil() + 1.0;
    Some(priced.iterating(2.0, digits, rows * priced.limb_vector_work(), resources))
}

/// The same in a mixed radix.
pub(crate) fn of_radix_iteration(row_sequence: &RowSequence, bits: f64, rows: f64, resources: Resources) -> Cost {
    let priced = PricedSchedule::new(row_sequence, Walk::Downward, u64::LANES, resources.isa);
    let places = ((bits + row_sequence.bits_per_row()) / f64::from(PRIME_BITS - 1)).ceil() + 2.0;
    let converting = priced.full_rows() * (places * priced.lines() * 10.0 * work::LINE_PRODUCT + 0.4 * work::SETUP);
    priced.iterating(3.0, places, rows * (priced.walking_work(WEIGHTED_WORD_EFFORT) + converting), resources)
}

/// The cost of this many rows in floats, and of other work on their vectors that the same threads share.
pub(crate) fn of_floats(
    row_sequence: &RowSequence,
    period: u32,
    rows: f64,
    other_work: Work,
    resources: Resources,
) -> Cost {
    let priced = PricedSchedule::new(row_sequence, row_sequence.float_walk(), u64::LANES, resources.isa);
    let rows = rows + 2.0 * row_sequence.balancing_rows(period) as f64;
    priced.with_limb_vectors(1.0, rows / priced.schedule.rows() * priced.limb_vector_work() + other_work, resources)
}

impl Lanes {
    /// The fastest arrangement that fits, for `runs` pairs of a modulus and a weight.
    pub fn choose(row_sequence: &RowSequence, entry: EntryType, runs: f64, resources: Resources) -> Self {
        let priced = Self::arrangements(row_sequence, entry, runs, resources);
        resources.best(priced, |lanes| lanes.cost).expect("there is an arrangement")
    }

    pub(super) fn arrangements(
        row_sequence: &RowSequence,
        entry: EntryType,
        runs: f64,
        resources: Resources,
    ) -> Vec<Self> {
        let mut arrangements = Vec::new();
        for side_by_side in [false, true] {
            let alone = Self { entry, side_by_side, teams: 1, isa: resources.isa, cost: Cost::default() };
            let priced =
                PricedSchedule::new(row_sequence, row_sequence.shortest_walk(), alone.per_line(), resources.isa);
            for lanes in [alone, Self { teams: resources.threads, ..alone }] {
                arrangements.push(Self { cost: lanes.price(&priced, runs, resources.threads), ..lanes });
            }
        }
        arrangements
    }

    fn price(&self, priced: &PricedSchedule, runs: f64, available: usize) -> Cost {
        let row_sequence = priced.row_sequence;
        let lines = priced.lines();
        let together = (self.entry.lanes() / self.per_line()) as f64;
        // The runs that share a leading line have the same start.
        let batches =
            if let EntryType::LeadingLine { .. } = self.entry { (runs / together).ceil() } else { runs / together };
        let rounds = (batches * row_sequence.start_estimate() / self.teams as f64).ceil();
        let threads = self.team_threads(priced.layout.lines(), available);
        // How much more than for plain narrow residues an addition and an inner product take.
        let (effort, dot_effort) =
            match (self.entry, row_sequence.weighting.has_powers || row_sequence.weighting.has_factors()) {
                (EntryType::LeadingTerm, _) => (2.5, 5.0),
                (EntryType::LeadingLine { terms }, _) => (6.0, 3.0 * terms as f64),
                (EntryType::Residue64, true) => (WEIGHTED_WORD_EFFORT, 1.7),
                (EntryType::Residue64, false) => (1.0, 1.7),
                (_, true) => (2.0, 1.0),
                (_, false) => (1.0, 1.0),
            };
        let heights = row_sequence.heights.count() as f64;
        let dots = heights * (lines * dot_effort * work::LINE_PRODUCT + 10.0 * work::ALLOCATION);
        let round =
            priced.walking_work(effort) + priced.gap_work(effort) + dots + lines * work::LINE_CARRY + 0.4 * work::SETUP;
        let round = if matches!(self.entry, EntryType::Residue16) { round * SHORT_RESIDUE_SLOWDOWN } else { round };
        let has_one_vector = priced.schedule.walk == Walk::Halved && !row_sequence.halved_walk_copies();
        let bottom = row_sequence.set_sizes()[row_sequence.state_sets.bottom()] / row_sequence.states().max(1.0);
        let bottom = if row_sequence.climbed_rows > 0 || row_sequence.gap.is_some() { 1.0 } else { bottom };
        let second = if has_one_vector { 0.0 } else { Buffer::footprint(lines * bottom) };
        let team = Buffer::footprint(lines) + second + priced.scratch_bytes(threads);
        let word_bytes = if let EntryType::LeadingLine { terms } = self.entry { 24.0 * terms as f64 } else { 8.0 };
        let results = heights * (runs * word_bytes + self.teams as f64 * 2.0 * LINE_BYTES as f64) + runs * 48.0;
        let work = (rounds * round + team * work::FRESH_BYTE) / speedup(threads);
        Cost { work, bytes: self.teams as f64 * team + results } + priced.compiling(available)
    }
}
