//! What a sweep costs. It counts operations on lines, from the terrain's survey of one row.

use super::course::Course;
use super::engine::useful_threads;
use super::lanes::{Entry, Lanes};
use super::layout::Layout;
use super::planes::digit_bits;
use super::walk::{Schedule, Walk};
use crate::cost::{Cost, Resources};
use crate::kernel::{Buffer, Isa, LINE_BYTES, Word};
use crate::machine::rates;
use crate::model::Task;
use crate::states::Node;

/// With fewer bits to a digit, primes are always cheaper.
const LEAST_DIGIT_BITS: f64 = 12.0;
/// Threads that share a vector wait for each other at every stage, so each further one gives this much.
const WORTH_OF_A_THREAD: f64 = 0.85;
/// Other rows than the surveyed one may spill somewhat more.
const SPILL_MARGIN: f64 = 1.3;
/// A vector of more lines has left the caches.
const CACHED_LINES: f64 = 1.5e5;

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

    /// The rows, with each counted by its share of the largest set.
    fn full_rows(&self) -> f64 {
        let sizes = &self.course.terrain.sizes;
        let share = |step: usize| {
            let crossing = &self.schedule.crossings[step];
            (sizes[crossing.from] + sizes[crossing.to]) / (2.0 * sizes[0].max(1.0))
        };
        self.schedule.down.iter().chain(&self.schedule.up).map(|repeat| repeat.times as f64 * share(repeat.step)).sum()
    }

    /// All rows on one vector and one thread. `effort` is the cost of the ring's addition: 1 for residues.
    fn walking_seconds(&self, effort: f64) -> f64 {
        let (survey, stages) = (&self.course.terrain.survey, &self.course.terrain.stages);
        let additions = survey.additions * self.course.strip.width as f64;
        let copies = 2.0 * (1.0 + survey.spill * (stages.count() - 1) as f64);
        let mut per_line = additions * effort * rates::LINE_ADDITION + copies * rates::LINE_COPY;
        if self.layout.per_line > 1 {
            let leaves = self.lines() / self.layout.largest_block_lines(stages.leaves().start).max(1) as f64;
            // Few leaves of a kind leave lanes empty, or share a larger program than they need.
            let crowding =
                (survey.kinds * self.layout.per_line as f64 / leaves.max(1.0)).clamp(1.0, self.layout.per_line as f64);
            per_line = (per_line + (1.0 + survey.spill) * rates::LINE_TRANSPOSE) * (1.0 + crowding.sqrt()) / 2.0;
        }
        let from_memory =
            if self.lines() > CACHED_LINES { (1.0 + survey.spill) * rates::LINE_FROM_MEMORY } else { 0.0 };
        self.full_rows() * self.lines() * (per_line * self.isa.slowdown() + from_memory)
            + self.schedule.rows() * rates::SWEEP_ROW
    }

    /// Finding the sets, and compiling the steps.
    fn compiling(&self, threads: usize) -> Cost {
        let (terrain, steps) = (&self.course.terrain, self.schedule.crossings.len() as f64);
        let (survey, stages) = (&terrain.survey, &terrain.stages);
        let nodes = self.layout.diagram.most_nodes() as f64;
        // Each stage has a program for each kind of block that is kept, with about a block's share of the cuts.
        let block = (terrain.sizes[0] / nodes).max(1.0).powf(1.0 / stages.count() as f64);
        let kinds = (nodes * survey.kinds).sqrt().max(1.0);
        let ops =
            block * kinds * (survey.additions * self.course.strip.width as f64 + survey.spill * stages.count() as f64);
        let seconds = ops * rates::COMPILED_OP + survey.edges * rates::PRODUCT_EDGE + rates::SWEEP_SETUP;
        let starts = if self.course.cyclic { terrain.sizes[0] } else { 0.0 };
        let working = threads as f64 * (ops * 60.0 + survey.edges * 60.0);
        Cost {
            seconds: terrain.seconds
                + steps * seconds / steps.min(threads as f64).max(1.0)
                + starts * rates::LISTED_CUT,
            bytes: steps * (ops * 40.0 + 2000.0)
                + working
                + self.course.start_estimate() * (80.0 + self.course.strip.width as f64),
        }
    }

    /// The memory of an engine.
    fn scratch_bytes(&self, threads: usize) -> f64 {
        /// No usual tile is larger.
        const TILE_LINES: f64 = 6000.0;
        let (terrain, layout) = (&self.course.terrain, &self.layout);
        let (survey, stages) = (&terrain.survey, &terrain.stages);
        let slice_lines =
            |(node, slices): (usize, &f64)| slices * layout.block_lines(stages.columns(0).end, node as Node) as f64;
        let first = match survey.first_slices.is_empty() {
            true => survey.spill * self.lines(),
            false => survey.first_slices.iter().enumerate().map(slice_lines).sum(),
        };
        let margin =
            if self.schedule.crossings.len() > 1 && self.schedule.walk != Walk::Halved { SPILL_MARGIN } else { 1.0 };
        let deeper = |stage: usize| {
            let block = layout.largest_block_lines(stages.columns(stage).start) as f64;
            Buffer::footprint(2.0 * survey.spill * block * stages.batch(stage) as f64)
        };
        let worker = (1..stages.count() - 1).map(deeper).sum::<f64>() + Buffer::footprint(TILE_LINES * survey.spill);
        Buffer::footprint(margin * first) + threads as f64 * worker
    }

    /// The bits of a digit, if planes are worth a thought.
    fn digit_bits(&self) -> Option<f64> {
        let is_surveyed = self.schedule.crossings.len() == 1;
        let bits = digit_bits(self.course.terrain.survey.most_terms) - if is_surveyed { 0.0 } else { 2.0 };
        (bits >= LEAST_DIGIT_BITS).then_some(bits)
    }

    /// All rows on one plane, with its carries.
    fn plane_seconds(&self) -> f64 {
        self.walking_seconds(0.8) + self.full_rows() * self.lines() * rates::LINE_CARRY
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
    let planes = (task.entry_bits(rows) / bill.digit_bits()?).ceil().max(1.0);
    let (second, partner) = match walk {
        Walk::Downward => (1.0, 1.0),
        Walk::Halved if !course.halved_walk_keeps_two_vectors() => (f64::from(course.halved_walk_copies()), planes),
        Walk::Halved | Walk::Meeting => (planes, planes),
    };
    // Numbers grow evenly, so the average row has about half the planes.
    let dots = if course.heights.count > 1 { 0.4 * course.heights.count as f64 } else { 1.0 };
    let dot = planes * partner * (bill.lines() * rates::LINE_PRODUCT + rates::PLANE_PRODUCT);
    Some(bill.with_planes(planes + second, (planes + 1.0) / 2.0 * bill.plane_seconds() + dots * dot, resources))
}

/// The cost of planes for each number of pieces. `bits` bounds the counts of up to some number of them.
pub(crate) fn of_degrees(course: &Course, most: u64, bits: impl Fn(u64) -> f64, resources: Resources) -> Option<Cost> {
    let plain = Course { weighted: false, ..course.clone() };
    let bill = Bill::new(&plain, Walk::Downward, u64::LANES, resources.isa);
    // Each quarter of the degrees gets the bound of its last.
    let (quarter, digit_bits) = (most / 4 + 1, bill.digit_bits()?);
    let digits = |part: u64| (bits(most.min(part.saturating_mul(quarter))) / digit_bits).ceil();
    let planes = quarter as f64 * (1..=4).map(digits).sum::<f64>();
    let raising = bill.full_rows() * (bill.lines() * rates::LINE_RAISE + rates::SWEEP_ROW);
    let tiles = resources.threads as f64 * (most as f64 + 64.0) * super::degrees::CHUNK_BYTES;
    let set_bits = bill.lines() * 3.0 * u64::LANES as f64 * course.terrain.sets.len() as f64;
    let own = Cost { seconds: 0.0, bytes: tiles + set_bits };
    Some(own + bill.with_planes(planes, 0.65 * planes * (bill.plane_seconds() + raising), resources))
}

/// The cost of this many rows of the power method, on numbers of this many bits.
pub(crate) fn of_iteration(course: &Course, bits: f64, rows: f64, resources: Resources) -> Option<Cost> {
    let bill = Bill::new(course, Walk::Downward, u64::LANES, resources.isa);
    let planes = (bits / bill.digit_bits()?).ceil() + 1.0;
    let iterating = rows / bill.schedule.rows() * planes * bill.plane_seconds();
    let bracketing = bill.lines() * planes * rates::LINE_BRACKET;
    Some(bill.with_planes(2.0 * (planes + 2.0), iterating + bracketing, resources))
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
        let (effort, dot_effort) = match (self.entry, course.weighted) {
            (Entry::LeadingTerm, _) => (2.5, 5.0),
            (Entry::Head { terms }, _) => (6.0, 3.0 * terms as f64),
            (Entry::Residue64, true) => (6.0, 1.7),
            (Entry::Residue64, false) => (1.0, 1.7),
            (_, true) => (2.0, 1.0),
            (_, false) => (1.0, 1.0),
        };
        let heights = course.heights.count as f64;
        let dots = heights * (lines * dot_effort * rates::LINE_PRODUCT + rates::LANE_PRODUCT);
        let round = bill.walking_seconds(effort) + dots + lines * rates::LINE_CARRY + rates::LANE_SETUP;
        let has_one_vector = bill.schedule.walk == Walk::Halved && !course.halved_walk_copies();
        let bottom =
            course.terrain.sizes[course.terrain.stations[course.terrain.stations.len() - 1]] / course.states().max(1.0);
        let second = if has_one_vector { 0.0 } else { Buffer::footprint(lines * bottom) };
        let team = Buffer::footprint(lines) + second + bill.scratch_bytes(threads);
        let word_bytes = if let Entry::Head { terms } = self.entry { 24.0 * terms as f64 } else { 8.0 };
        let results = heights * (runs * word_bytes + self.teams as f64 * 2.0 * LINE_BYTES as f64) + runs * 48.0;
        let seconds = (rounds * round + team * rates::FRESH_BYTE) / speedup(threads);
        Cost { seconds, bytes: self.teams as f64 * team + results } + bill.compiling(available)
    }
}
