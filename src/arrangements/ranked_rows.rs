//! A board's rows, each between its two sets of states.

use super::board::Placement;
use super::scale::TableScale;
use super::shown::ShownProblem;
use crate::arith::kernel::Word;
use crate::methods::sweep::RowSequence;
use crate::model::segments::{self, IndexedSegments};
use crate::model::states::{BoardRow, DirectedRow, Ranks, ReachableStates, Strip, Times, with_sets};
use crate::model::{Direction, Ending, Segment};
use crate::runtime::{Budget, TooLarge};

/// The operations that a point of a trellis takes from the planning budget.
const OPERATIONS_OF_A_POINT: usize = 16;
/// The diagrams of the states that can be finished have about width² nodes, and differ in about as many rows as the
/// board is wide. Past this product of nodes and rows, they take too long to find, and a search has to turn back from
/// dead ends instead.
const LARGEST_DIAGRAMS: usize = 8_000_000;

#[derive(Debug)]
pub(super) struct RankedRows {
    pub shown: ShownProblem,
    pub strip: Strip,
    pub scale: TableScale,
    pub rows: IndexedSegments<BoardRow>,
    pub sets: Vec<Ranks>,
    /// For each placing, the board's orientations.
    orientations: Vec<Vec<u32>>,
}

/// All that tells one row from another. `from` and `to` are indices into [`RankedRows::sets`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowKey {
    pub row: DirectedRow,
    pub from: usize,
    pub to: usize,
}

impl RankedRows {
    /// The rows for a pass with tables. With `is_padded`, the states are laid out as the compiled sweep needs them.
    pub fn along(shown: ShownProblem, row_sequence: &RowSequence, scale: TableScale, is_padded: bool) -> Self {
        let per_line = if is_padded { u64::LANES } else { 1 };
        let sets = (0..row_sequence.set_sizes().len()).map(|set| row_sequence.layout(set, per_line).ranks);
        Self::new(shown, row_sequence.strip.clone(), scale, row_sequence.segments.clone(), sets.collect())
    }

    /// The rows for a search without tables, on a board whose height does not wrap. Unless the board is very wide,
    /// every state of a set can be finished.
    pub fn for_search(shown: ShownProblem, budget: &Budget) -> Result<Self, TooLarge> {
        let strip = Strip::of(&shown.instance)?;
        let height = shown.height();
        let automaton = &strip.automaton;
        // The scale looks at each transition in each column. A trellis has each automaton state there, and in a wrapped
        // row it has that for each automaton state that the row may start in.
        let rounds = if strip.wrapped { automaton.definition.automaton_states } else { 1 };
        let transitions = automaton.definition.transitions.len();
        let automaton_states = automaton.definition.automaton_states;
        budget.spend(strip.width * (transitions + rounds * automaton_states) * OPERATIONS_OF_A_POINT)?;
        let mut rows = Vec::new();
        for segment in shown.instance.segments() {
            let segment = segment.in_words().ok_or(TooLarge)?;
            rows.extend(segment.each_row().map(|holes| Segment::of_row(holes.clone(), Times::Once)));
        }
        let (diagrams, boundaries) = match strip.ending() {
            Ending::Any => (vec![strip.every_state().into()], vec![0; height + 1]),
            Ending::Empty if strip.width.pow(2) * strip.width.min(height) > LARGEST_DIAGRAMS => {
                let boundaries = (0..=height).map(|row| usize::from(row == height)).collect();
                (vec![strip.every_state().into(), strip.empty_state().into()], boundaries)
            }
            Ending::Empty => {
                let reachable = ReachableStates::open(&strip, &rows, budget)?;
                (reachable.sets.clone(), reachable.boundaries.clone())
            }
        };
        let mut segments = Vec::new();
        for row in with_sets(&rows, &boundaries) {
            segments::append(&mut segments, Segment { block: row.block, times: 1 });
        }
        let sets = diagrams.into_iter().map(Ranks::shared).collect();
        let scale = TableScale::new(&shown.instance, &strip);
        Ok(Self::new(shown, strip, scale, segments, sets))
    }

    fn new(
        shown: ShownProblem,
        strip: Strip,
        scale: TableScale,
        segments: Vec<Segment<BoardRow, u64>>,
        sets: Vec<Ranks>,
    ) -> Self {
        let mut orientations = shown.orientations_by_placing(&strip);
        // The last placing is that of the transition that does nothing.
        orientations.push(Vec::new());
        Self { shown, strip, scale, rows: IndexedSegments::new(segments), sets, orientations }
    }

    pub fn height(&self) -> usize {
        self.shown.height()
    }

    pub fn row_key(&self, row: usize, direction: Direction) -> RowKey {
        let BoardRow { holes, above, below } = self.rows.row(row).clone();
        let (from, to) = if direction == Direction::Down { (above, below) } else { (below, above) };
        RowKey { row: DirectedRow { holes, direction }, from, to }
    }

    pub fn top(&self) -> &Ranks {
        &self.sets[self.rows.row(0).above]
    }

    pub fn below(&self, row: usize) -> &Ranks {
        &self.sets[self.rows.row(row).below]
    }

    /// The pieces of a transition in this column and row.
    #[inline]
    pub fn placements(&self, column: usize, row: usize, placing: u16) -> impl Iterator<Item = Placement> {
        let orientations = self.orientations[usize::from(placing)].iter();
        orientations.map(move |&orientation| self.shown.placement(column, row, orientation))
    }
}
