//! Which compiled rows a sweep needs, and in what order it applies them.

use std::sync::Arc;

use super::compile::step::Step;
use super::compile::transition_weight::StepWeights;
use super::layout::Layout;
use super::row_sequence::RowSequence;
use crate::model::states::{BoardRow, DirectedRow, Product};
use crate::model::{Direction, Numbering, Segment, Weighing, segments};
use crate::problem::Result;
use crate::runtime::{Budget, Context};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Walk {
    /// Every row, from the top down.
    Downward,
    /// From both ends to the middle. As many rows, on numbers of half the length.
    Meeting,
    /// To the middle alone. A row is T = A·D, where A is symmetric and the diagonal D weighs the new state. With
    /// u(r) = e·T^r, the closed walks of a + b rows from e sum to D(e)·⟨u(a), u(b−1)·A⟩.
    Halved,
    /// To the middle alone, and then across the row sequence's gap. It serves one height of any piece that is the same
    /// upside down.
    Joined,
}

/// All that a step depends on. The sets are by their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepKey {
    pub row: DirectedRow,
    pub from: usize,
    pub to: usize,
    weighing: Weighing,
    /// The step crosses the row sequence's gap, in place of a row.
    pub is_gap: bool,
}

/// Segments whose rows are the numbers of their steps.
pub(crate) type StepSequence = Vec<Segment<usize, u64>>;

/// Which steps a walk needs, and in what order.
pub(crate) struct Schedule {
    pub walk: Walk,
    pub step_keys: Vec<StepKey>,
    /// The steps of the first vector.
    pub down: StepSequence,
    /// The steps of the second vector, from the bottom up. A halved walk has the symmetric part here, and a joined one
    /// the gap.
    pub up: StepSequence,
}

impl RowSequence {
    /// Whether a row without holes is symmetric, but for the weight of the state below it.
    pub fn is_symmetric(&self) -> bool {
        self.strip.automaton.is_symmetric && !self.weighting.has_factors()
    }

    /// The walk that takes the fewest rows, and keeps to one direction.
    pub(crate) fn shortest_walk(&self) -> Walk {
        match self.gap {
            Some(_) => Walk::Joined,
            None if self.is_symmetric() && !self.has_holes => Walk::Halved,
            None => Walk::Downward,
        }
    }

    /// The rows of a halved walk beyond the height: an empty one closes it, if the board may end with any state.
    pub(super) fn closing_rows(&self) -> u64 {
        u64::from(self.strip.automaton.state_is_row && !self.cyclic)
    }

    /// The length of the closed walk that a halved one stands for.
    pub(crate) fn closed_length(&self) -> u64 {
        self.heights.last + self.closing_rows()
    }

    /// Whether a halved walk needs its second vector before the last row.
    pub(super) fn halved_walk_keeps_two_vectors(&self) -> bool {
        self.weighting.has_powers || self.heights.count() > 1
    }

    /// Whether a halved walk needs its second vector at all.
    pub(crate) fn halved_walk_copies(&self) -> bool {
        self.halved_walk_keeps_two_vectors() || self.closed_length() % 2 == 1
    }

    pub(crate) fn schedule(&self, walk: Walk) -> Schedule {
        let mut step_keys = Numbering::default();
        let mut number = |row, from, to, weighing| {
            let weighing = if self.weighting.has_powers { weighing } else { Weighing::None };
            step_keys.number(StepKey { row, from, to, weighing, is_gap: false }) as usize
        };
        if walk == Walk::Halved {
            let length = self.closed_length();
            let symmetric_rows =
                if self.weighting.has_powers { length.div_ceil(2).min(self.heights.count()) } else { length % 2 };
            let down =
                vec![Segment::of_row(number(DirectedRow::plain(Direction::Down), 0, 0, Weighing::All), length / 2)];
            let up = vec![Segment::of_row(
                number(DirectedRow::plain(Direction::Down), 0, 0, Weighing::Hidden),
                symmetric_rows,
            )];
            return Schedule { walk, step_keys: step_keys.into_items(), down, up };
        }
        let height = self.heights.last;
        let gap = self.gap.as_ref().filter(|_| walk == Walk::Joined);
        let rows_down = match gap {
            Some(gap) => gap.upper_rows,
            None if walk == Walk::Meeting => height / 2,
            None => height - self.climbed_rows,
        };
        let [upper, lower] = segments::split_at(&self.segments, rows_down);

        let mut going_down = |row: &BoardRow| {
            number(
                DirectedRow { holes: row.holes.clone(), direction: Direction::Down },
                row.above,
                row.below,
                Weighing::All,
            )
        };
        let down = upper.iter().map(|segment| segment.map(&mut going_down)).collect();
        if let Some(gap) = gap {
            let [from, to] = gap.set_numbers;
            let weighing = if self.weighting.has_powers { Weighing::All } else { Weighing::None };
            let across = step_keys.number(StepKey {
                row: DirectedRow::plain(Direction::Down),
                from,
                to,
                weighing,
                is_gap: true,
            });
            return Schedule {
                walk,
                step_keys: step_keys.into_items(),
                down,
                up: vec![Segment::of_row(across as usize, 1)],
            };
        }
        let mut going_up = |row: &BoardRow| {
            // A symmetric row is its own transpose, and need not be compiled again.
            let is_symmetric = self.is_symmetric() && row.holes.is_empty() && !self.weighting.has_powers;
            let direction = if is_symmetric { Direction::Down } else { Direction::Up };
            number(DirectedRow { holes: row.holes.clone(), direction }, row.below, row.above, Weighing::All)
        };
        let mut up: StepSequence = lower.iter().rev().map(|segment| segment.map(&mut going_up)).collect();
        up.iter_mut().for_each(|segment| segment.block.reverse());
        Schedule { walk, step_keys: step_keys.into_items(), down, up }
    }
}

impl Schedule {
    pub fn rows(&self) -> f64 {
        self.down.iter().chain(&self.up).map(|segment| segment.rows() as f64).sum()
    }

    pub fn going(&self, direction: Direction) -> &StepSequence {
        if direction == Direction::Down { &self.down } else { &self.up }
    }
}

/// A schedule with its steps compiled, for one number of entries in a line.
pub(crate) struct CompiledSchedule {
    pub row_sequence: RowSequence,
    pub schedule: Schedule,
    /// One for each set of states.
    layouts: Vec<Layout>,
    pub steps: Vec<Step>,
}

impl CompiledSchedule {
    /// Rows whose product has fewer edges are compiled on one thread.
    const EDGES_WORTH_THREADS: f64 = 150.0;

    pub fn new(row_sequence: &RowSequence, walk: Walk, per_line: usize, context: Context) -> Result<Arc<Self>> {
        let schedule = row_sequence.schedule(walk);
        let layouts: Vec<_> =
            (0..row_sequence.state_sets.sets.len()).map(|set| row_sequence.layout(set, per_line)).collect();
        let context = context
            .untracked()
            .parallel_if(row_sequence.state_sets.all_statistics[0].edges > Self::EDGES_WORTH_THREADS);
        let compile = |index: usize| {
            let StepKey { row, from, to, weighing, is_gap } = &schedule.step_keys[index];
            let strip = row_sequence.gap.as_ref().filter(|_| *is_gap).map_or(&row_sequence.strip, |gap| &gap.strip);
            let transition_weights = row_sequence.weighting.transition_weights(strip);
            let (old, new) = (&layouts[*from], &layouts[*to]);
            let product = Product::new(strip, row, &old.diagram, &new.diagram, &Budget::unlimited());
            let product = product.expect("the budget has no limit");
            let step_weights = StepWeights { weighing: *weighing, transition_weights: &transition_weights };
            Step::compile(&product, [old, new], &row_sequence.state_sets.stages, step_weights, context)
        };
        let steps = context.steps(schedule.step_keys.len(), compile)?;
        Ok(Arc::new(Self { row_sequence: row_sequence.clone(), schedule, layouts, steps }))
    }

    pub fn top(&self) -> &Layout {
        &self.layouts[self.row_sequence.state_sets.boundaries[0]]
    }

    pub fn bottom(&self) -> &Layout {
        &self.layouts[self.row_sequence.state_sets.bottom()]
    }

    /// The lines that a vector needs to hold any of the sets.
    pub fn most_lines(&self) -> usize {
        self.layouts.iter().map(Layout::lines).fold(0, usize::max)
    }

    /// The lines of the set at which the first vector ends.
    pub fn middle_lines(&self) -> usize {
        let last_step = self.schedule.down.last().and_then(|segment| segment.block.last());
        last_step.map_or(self.top().lines(), |&step| self.steps[step].lines)
    }

    /// One row's share of the work.
    pub fn one_row<'c>(&self, context: Context<'c>) -> Context<'c> {
        context.share(1.0 / self.schedule.rows().max(1.0))
    }

    /// The first step in one direction. On a [repeating](RowSequence::repeating) row sequence it is the only one.
    pub fn first_step(&self, direction: Direction) -> &Step {
        &self.steps[self.schedule.going(direction)[0].block[0]]
    }

    /// Each step in one direction, as often as it is taken.
    pub fn each_step(&self, direction: Direction) -> impl Iterator<Item = &Step> {
        self.schedule.going(direction).iter().flat_map(Segment::each_row).map(|&step| &self.steps[step])
    }
}
