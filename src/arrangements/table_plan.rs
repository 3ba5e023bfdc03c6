//! Plans the tables of a board: how they cross the rows, how many are kept, and what that costs.

use super::backward_tables::StartCounts;
use super::limbs::LIMB_BITS;
use super::ranked_rows::RankedRows;
use super::scale::TableScale;
use super::shown::{SMALLER, ShownProblem};
use super::table_operator::TableOperator;
use crate::methods::sweep::{Heights, RowSequence, Walk, cost, row_sequence};
use crate::model::states::BoardRow;
use crate::model::{Instance, Selection, log2};
use crate::plan::Planner;
use crate::problem::{Asked, Result};
use crate::runtime::{Context, Cost, Resources, Work, work};

/// With fewer states, a row is crossed before its compiled programs would have started.
const STATES_WORTH_COMPILING: f64 = 200.0;
/// Tables of more bytes are quicker computed twice than kept.
const MOST_KEPT_BYTES: f64 = 4e8;
/// The slices of a descent in all columns take about this many times the memory of those in the first.
const DEPTHS: f64 = 4.0;
/// The memory of an edge of a product, and of a point of a trellis beside its entry.
const EDGE_BYTES: f64 = 60.0;
const POINT_BYTES: f64 = 80.0;
/// The memory of a table beside its entries, and of a start beside its state and its entry.
const TABLE_BYTES: f64 = 100.0;
const START_BYTES: f64 = 200.0;
/// The sweep pads its smallest blocks, which adds at most about this share to a table, and these entries.
const PADDING: f64 = 0.25;
const PADDING_ENTRIES: f64 = 64.0;
/// If the widest trellis has n points, a sample's usual trellis has about n to this power.
const USUAL_TRELLIS: f64 = 0.72;
/// A trellis numbers its edges in 32 bits, and each point has a few edges.
const MOST_POINTS: f64 = 5e8;

pub(super) struct TablePlan {
    shown: ShownProblem,
    row_sequence: RowSequence,
    scale: TableScale,
    /// The cost of one pass by the compiled sweep, if that serves.
    sweep: Option<Cost>,
    /// One table in this many is kept.
    stride: usize,
    resources: Resources,
}

impl TablePlan {
    /// `what` names the work in a refusal.
    pub fn plan(shown: ShownProblem, planner: &Planner, what: &Asked) -> Result<Self> {
        let resources = planner.resources();
        let height = shown.height();
        let ungraded = Instance { selection: Selection::Total, ..shown.instance.clone() };
        let row_sequence = row_sequence(&ungraded, Heights::only(height as u64), resources, &planner.meter());
        let row_sequence = row_sequence.map_err(|no_offer| planner.unplanned(what.clone(), no_offer, SMALLER))?;
        let scale = TableScale::new(&shown.instance, &row_sequence.strip);
        let may_compile = scale.terms.is_none() && row_sequence.states() >= STATES_WORTH_COMPILING;
        let sweep =
            may_compile.then(|| cost::of_limb_vectors(&ungraded, &row_sequence, Walk::Downward, resources)).flatten();
        let mut plan = Self { shown, row_sequence, scale, sweep, stride: 1, resources };
        if plan.kept_bytes() > MOST_KEPT_BYTES.min(resources.bytes / 2.0) {
            plan.stride = height.isqrt();
        }
        Ok(plan)
    }

    pub fn keeping_all(self) -> Self {
        Self { stride: 1, ..self }
    }

    pub fn state_is_row(&self) -> bool {
        self.row_sequence.strip.automaton.state_is_row
    }

    pub fn height(&self) -> f64 {
        self.shown.height() as f64
    }

    /// How many states the arrangements may start from.
    pub fn starts(&self) -> f64 {
        if self.row_sequence.cyclic { self.row_sequence.states() } else { 1.0 }
    }

    /// The bits of a total.
    pub fn bits(&self) -> f64 {
        let instance = &self.shown.instance;
        let denominator_bits = instance.weights.as_ref().map_or(0.0, |weights| log2(&weights.denominator));
        instance.exact_bits() + (self.scale.factors - 1) as f64 * self.shown.board.area() as f64 * denominator_bits
    }

    /// The limbs of a term that is this share of the way from the bottom to the top.
    fn limbs(&self, share: f64) -> f64 {
        // The ways for a few pieces are soon as long as they get.
        let share = if self.scale.terms.is_some() { 1.0 } else { share };
        self.scale.format_after((self.bits() * share).min(1e15) as usize).limbs as f64
    }

    fn terms(&self) -> f64 {
        self.scale.terms.unwrap_or(1) as f64
    }

    fn entry_words(&self, share: f64) -> f64 {
        self.terms() * self.limbs(share) + f64::from(self.scale.terms.is_some())
    }

    fn entry_bytes(&self, share: f64) -> f64 {
        self.entry_words(share) * size_of::<u64>() as f64
    }

    /// The states below all rows together.
    fn states(&self) -> f64 {
        let sizes = self.row_sequence.set_sizes();
        let in_a_block = |block: &[BoardRow]| block.iter().map(|row| sizes[row.below]).sum::<f64>();
        self.row_sequence.segments.iter().map(|segment| segment.times as f64 * in_a_block(&segment.block)).sum()
    }

    /// The memory of the largest table, with the padding that the sweep adds.
    fn table_bytes(&self, share: f64) -> f64 {
        (self.row_sequence.states() * (1.0 + PADDING) + PADDING_ENTRIES) * self.entry_bytes(share)
    }

    fn kept_bytes(&self) -> f64 {
        let height = self.height();
        let stride = self.stride as f64;
        let filled = (self.states() / height + PADDING_ENTRIES) / (self.row_sequence.states() + PADDING_ENTRIES);
        let kept = height / stride * (self.table_bytes(0.5) * filled + TABLE_BYTES);
        kept + (stride + 2.0) * self.table_bytes(1.0)
    }

    /// The cost of one pass of the descent over all rows.
    pub fn descent_pass(&self) -> Cost {
        let breadth = self.row_sequence.breadth();
        let width = self.row_sequence.strip.width as f64;
        let entry = self.entry_words(0.5) * self.scale.weight_limbs() as f64 * work::WORD_PRODUCT
            + if self.scale.terms.is_some() { work::STEP } else { Work::NONE };
        let transfers = breadth.slices + breadth.additions;
        let state = transfers * (width * entry + 1.3 * work::LOOKUP);
        let products = 2.0
            * (self.row_sequence.segments.iter().map(|segment| segment.block.len()).sum::<usize>() as f64)
            * breadth.edges;
        Cost {
            work: self.states() * state + self.height() * width * 1.3 * work::LOOKUP + products * work::LOOKUP,
            bytes: DEPTHS * breadth.slices * self.table_bytes(1.0) + products * EDGE_BYTES,
        }
    }

    /// The cost of one pass over all rows, by the compiled sweep if that serves.
    pub fn pass(&self) -> Cost {
        let digits = self.states() * self.limbs(0.5) * 3.0 * work::LIMB_PASS;
        self.sweep.map_or_else(|| self.descent_pass(), |sweep| sweep + Cost::from(digits))
    }

    /// The cost of multiplying a forward entry by a backward one, this many times for each state.
    pub fn pairing(&self, times: f64) -> Cost {
        let product = self.terms() * (self.limbs(0.5).powi(2) * work::LIMB_PRODUCT + work::STEP);
        Cost { work: self.states() * times * product, bytes: 2.0 * self.table_bytes(1.0) }
    }

    /// How many entries the transitions of a descent carry, for each state.
    pub fn transitions_for_a_state(&self) -> f64 {
        let breadth = self.row_sequence.breadth();
        self.row_sequence.strip.width as f64 * (breadth.slices + breadth.additions)
    }

    /// The cost of counting from each start, and then of this many visits to all rows with some start's tables.
    pub fn cost(&self, visits: f64) -> Cost {
        let recomputed = f64::from(self.stride > 1) + f64::from(self.row_sequence.cyclic);
        let pass = self.pass();
        let starts = self.starts() * (self.row_sequence.strip.width as f64 + 2.0 * self.entry_bytes(1.0) + START_BYTES);
        let bytes = self.kept_bytes() + starts;
        pass.times(self.starts() + visits * recomputed) + Cost { work: bytes * work::FRESH_BYTE, bytes }
    }

    /// The cost of trellises for this many states in each row, a few at a time.
    pub fn trellises(&self, states: f64) -> Cost {
        let width = self.row_sequence.strip.width as f64;
        let prefixes: f64 = self.row_sequence.largest_set().prefixes().iter().sum();
        let widest = prefixes * self.row_sequence.breadth().slices;
        let point = work::SEARCHED_CELL + self.entry_words(0.5) * self.scale.weight_limbs() as f64 * work::WORD_PRODUCT;
        let states = states.min(self.row_sequence.states());
        let threads = self.resources.threads as f64;
        let points =
            widest + self.height() * states * (width + widest.powf(USUAL_TRELLIS)) / states.clamp(1.0, threads);
        let point_bytes = POINT_BYTES + self.entry_bytes(1.0);
        let bytes = widest * (threads + 1.0) / 2.0 * point_bytes;
        Cost { work: points * point, bytes: if widest < MOST_POINTS { bytes } else { f64::INFINITY } }
    }

    /// The work of steering one sample's index through all rows.
    pub fn walk_work(&self) -> Work {
        let limbs = self.bits() / 2.0 / LIMB_BITS as f64;
        self.shown.board.area() as f64 * (5.0 * work::STEP + 4.0 * limbs * work::WORD_PRODUCT)
    }

    /// Counts the arrangements. Each row that is crossed is one `tick` of the work.
    pub fn start_counts(self, tick: Context) -> Result<StartCounts> {
        let ranked_rows = RankedRows::along(self.shown, &self.row_sequence, self.scale, self.sweep.is_some());
        let table_operator = TableOperator::new(self.sweep.map(|_| self.row_sequence), self.resources.isa);
        StartCounts::new(ranked_rows, table_operator, self.stride, tick)
    }
}
