//! The rows that a sweep takes, and the set of states before and after each.

use std::sync::Arc;

use super::layout::Layout;
use super::state_sets::{RowStatistics, StateSets};
use super::weights::Weighting;
use crate::model::states::{BoardRow, Diagram, Orbit, Outline, State, Strip, Times, with_sets};
use crate::model::{Holes, Instance, Segment, Selection, segments};
use crate::problem::Span;
use crate::runtime::{Budget, TooLarge};

/// The heights whose counts one sweep gives.
pub(crate) type Heights = Span<u64>;

/// A segment that names the holes of its rows, and whose number of repeats fits in a word.
type HoledSegment = Segment<Holes, u64>;

#[derive(Clone, Debug)]
pub(crate) struct RowSequence {
    pub strip: Strip,
    /// The height wraps, so the count is a trace.
    pub cyclic: bool,
    pub weighting: Weighting,
    /// The boards of these heights differ only in the length of one run.
    pub heights: Heights,
    pub(crate) has_holes: bool,
    pub(crate) state_sets: Arc<StateSets>,
    /// From the top down.
    pub segments: Vec<Segment<BoardRow, u64>>,
    /// The last rows, which every walk takes from the bottom up. All heights share them.
    pub(crate) climbed_rows: u64,
    /// With a gap, the sweep takes half the rows and joins the halves across the gap.
    pub(super) gap: Option<Arc<Gap>>,
}

/// The rows in the middle of a board, across which its two halves are joined: see `model/gap/`. Pieces that
/// attack need no rows there.
#[derive(Debug)]
pub(super) struct Gap {
    /// The strip with the gap's automaton.
    pub strip: Strip,
    pub rows: u64,
    /// The rows of the two halves. The upper has as many as the lower, or one more.
    pub upper_rows: u64,
    pub lower_rows: u64,
    /// The numbers of the sets after the lower half's rows, and after the upper half's.
    pub set_numbers: [usize; 2],
    pub statistics: RowStatistics,
}

impl RowSequence {
    /// No sweep could ever take this many rows.
    pub const MAX_HEIGHT: u64 = 1 << 40;
    /// Up to this many rows of a run get a set each. Tiles then keep to the states of the right area.
    const SINGLE_ROWS: u64 = 256;

    /// The instance's own height is ignored, unless it has holes. If it `is_graded`, a variable counts the pieces.
    pub fn new(instance: &Instance, is_graded: bool, heights: Heights, budget: &Budget) -> Result<Self, TooLarge> {
        let strip = Strip::of(instance)?;
        let needs_one_set =
            instance.height.wrapped || strip.automaton.is_symmetric || heights.count() > 1 || heights.first == 0;
        let (outlines, segments) = match instance.holes.is_empty() {
            true if needs_one_set => (vec![Segment::plain(Times::Any)], vec![Segment::plain(heights.last)]),
            true => Self::with_short_runs_unrolled(&[Segment::plain(heights.last.into())])?,
            false => Self::with_short_runs_unrolled(&instance.segments())?,
        };
        let mut row_sequence = Self::along(instance, strip, &outlines, &segments, is_graded, budget)?;
        for segment in std::mem::take(&mut row_sequence.segments) {
            segments::append(&mut row_sequence.segments, segment);
        }
        Ok(Self { heights, ..row_sequence })
    }

    /// The same row sequence with its halves joined across a gap, if the board and the piece allow that.
    pub(super) fn joined(self, instance: &Instance, is_graded: bool, budget: &Budget) -> Result<Self, TooLarge> {
        let rows = self.strip.model.gap_rows() as u64;
        let is_one_open_board = !self.cyclic && !self.has_holes && self.heights.count() == 1;
        // The upper half must end above the board's last row.
        let least_height = if rows == 0 { 2 } else { rows };
        if !is_one_open_board || !self.strip.model.has_gap() || self.heights.last < least_height {
            return Ok(self);
        }
        let lower_rows = (self.heights.last - rows) / 2;
        let upper_rows = self.heights.last - rows - lower_rows;
        let set_after = |rows| segments::split_at(&self.segments, rows)[1][0].block[0].above;
        let set_numbers = [lower_rows, upper_rows].map(set_after);
        let strip = self.strip.gap()?;
        let statistics = self.state_sets.statistics(&strip, set_numbers, budget)?;
        let weighting = Weighting::new(instance.weights.clone(), &self.strip, Some(&strip), is_graded);
        if !weighting.fits() {
            return Err(TooLarge);
        }
        Ok(Self {
            gap: Some(Arc::new(Gap { strip, rows, upper_rows, lower_rows, set_numbers, statistics })),
            weighting,
            ..self
        })
    }

    /// A row sequence over these rows, in place of the instance's own. It takes each block once. Each run has the same
    /// set of states at both ends, so [`Self::with_times`] may give it any length.
    pub fn with_flexible_runs(instance: &Instance, segments: &[Segment], budget: &Budget) -> Result<Self, TooLarge> {
        let outlines: Vec<_> = segments.iter().map(Segment::outline).collect();
        let blocks: Vec<_> = segments.iter().map(|segment| segment.taken(1)).collect();
        Self::along(instance, Strip::of(instance)?, &outlines, &blocks, instance.selection != Selection::Total, budget)
    }

    /// A row sequence on the states that lie on a walk from the empty one back to it. It has a row for each direction.
    pub fn repeating(instance: &Instance, budget: &Budget) -> Result<Self, TooLarge> {
        Self::new(instance, false, Heights { first: 0, step: 1, last: 2 }, budget)
    }

    fn along(
        instance: &Instance,
        strip: Strip,
        outlines: &[Outline],
        segments: &[HoledSegment],
        is_graded: bool,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let state_sets = StateSets::new(&strip, outlines, instance.height.wrapped, budget)?;
        Ok(Self {
            cyclic: instance.height.wrapped,
            weighting: Weighting::new(instance.weights.clone(), &strip, None, is_graded),
            heights: Heights::only(height_of(segments)),
            has_holes: !segments.iter().all(Segment::is_plain),
            segments: with_sets(segments, &state_sets.boundaries),
            climbed_rows: 0,
            gap: None,
            state_sets,
            strip,
        })
    }

    /// The segments with each short run as single rows, and the outline of each.
    fn with_short_runs_unrolled(segments: &[Segment]) -> Result<(Vec<Outline>, Vec<HoledSegment>), TooLarge> {
        /// Short runs get shorter for each this many segments with holes, so that unrolling adds few segments.
        const SEGMENTS_WITH_HOLES: u64 = 16;
        let with_holes = segments.iter().filter(|segment| !segment.is_plain()).count();
        let most_single_rows = (Self::SINGLE_ROWS / (1 + with_holes as u64 / SEGMENTS_WITH_HOLES)).max(1);
        let mut unrolled = Vec::new();
        for segment in segments {
            let segment = segment.in_words().ok_or(TooLarge)?;
            if segment.rows() <= most_single_rows || segment.times == 1 {
                let single =
                    |holes: &Holes| (Segment::of_row(holes.clone(), Times::Once), Segment::of_row(holes.clone(), 1));
                unrolled.extend(segment.each_row().map(single));
            } else {
                unrolled.push((segment.taken(Times::Any), segment));
            }
        }
        Ok(unrolled.into_iter().unzip())
    }

    /// The set of states above a segment.
    pub fn states_above(&self, segment: usize) -> &Arc<Diagram> {
        &self.state_sets.sets[self.segments[segment].block[0].above]
    }

    /// The same row sequence with each segment taken this many times. Only those of flexible runs may change.
    pub fn with_times(&self, times: impl IntoIterator<Item = u64>) -> Self {
        let segments: Vec<_> = self.segments.iter().zip(times).map(|(segment, times)| segment.taken(times)).collect();
        let heights = Heights::only(height_of(&segments));
        Self { heights, segments, ..self.without_segments() }
    }

    /// The same row sequence for `count` boards, at least 2, on which one flexible run is taken 0, 1, 2, … times.
    pub fn varying(&self, run: usize, count: u64) -> Self {
        let mut segments = self.segments.clone();
        segments[run].times = count - 1;
        let last = height_of(&segments);
        let heights = Heights { first: last - segments[run].rows(), step: segments[run].block.len() as u64, last };
        Self { heights, climbed_rows: height_of(&segments[run + 1..]), segments, ..self.without_segments() }
    }

    fn without_segments(&self) -> Self {
        let Self { strip, weighting, state_sets, .. } = self;
        Self {
            strip: strip.clone(),
            weighting: weighting.clone(),
            state_sets: state_sets.clone(),
            segments: Vec::new(),
            gap: None,
            ..*self
        }
    }

    /// The same row sequence with every row taken from the bottom up.
    pub fn climbed(&self) -> Self {
        Self { climbed_rows: self.heights.last, ..self.clone() }
    }

    /// The same row sequence without the variable that counts the pieces. It must have no weights.
    pub fn ungraded(&self) -> Self {
        Self { weighting: Weighting::new(None, &self.strip, None, false), gap: None, ..self.clone() }
    }

    /// The number of states in each set.
    pub fn set_sizes(&self) -> &[f64] {
        &self.state_sets.sizes
    }

    /// The statistics of the widest row, each from the direction in which it is worse.
    pub fn breadth(&self) -> RowStatistics {
        let [down, up] = &self.state_sets.all_statistics;
        RowStatistics {
            slices: down.slices.max(up.slices),
            additions: down.additions.max(up.additions),
            edges: down.edges.max(up.edges),
            ..down.clone()
        }
    }

    /// The largest set of states between two rows.
    pub fn largest_set(&self) -> &Diagram {
        &self.state_sets.sets[0]
    }

    /// The number of states in the largest set.
    pub fn states(&self) -> f64 {
        self.state_sets.sizes[0]
    }

    pub(crate) fn layout(&self, set: usize, per_line: usize) -> Layout {
        Layout::new(self.state_sets.sets[set].clone(), &self.state_sets.stages, per_line)
    }

    pub(crate) fn empty_state(&self) -> State {
        vec![0; self.strip.width]
    }

    /// The states that walks start from. Each stands for the walks from its whole orbit.
    pub(crate) fn starts(&self) -> Vec<Orbit> {
        let alone = |state| Orbit { state, size: 1 };
        match (self.cyclic, self.has_holes) {
            (false, _) => vec![alone(self.empty_state())],
            (true, false) => self.strip.orbits(&self.state_sets.sets[0]),
            (true, true) => self.state_sets.sets[0].states().into_iter().map(alone).collect(),
        }
    }

    pub(crate) fn start_estimate(&self) -> f64 {
        match (self.cyclic, self.has_holes) {
            (false, _) => 1.0,
            (true, false) => self.strip.orbit_estimate(self.states()),
            (true, true) => self.states(),
        }
    }
}

/// The rows of all these segments together.
fn height_of<R>(segments: &[Segment<R, u64>]) -> u64 {
    segments.iter().map(Segment::<_, u64>::rows).sum()
}
