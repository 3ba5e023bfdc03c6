//! Which states occur where on a board: those that the top reaches, and that can go on to the bottom.
//!
//! A set that holds more than those gives the same counts, since no arrangement passes through the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Diagram, DirectedRow, Strip};
use crate::model::{Direction, Ending, Holes, Numbering, Segment};
use crate::runtime::memo::{Attempt, Memo};
use crate::runtime::{Budget, TooLarge, Work};

/// How often a segment's block is taken, as far as that matters for which states occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Times {
    Once,
    /// Any number of times, 0 too. One set of states then serves both ends of the block. No such segment may follow
    /// another.
    Any,
}

/// A segment without its length.
pub(crate) type Outline = Segment<Holes, Times>;

impl Segment {
    pub fn outline(&self) -> Outline {
        self.taken(if self.is_run() { Times::Any } else { Times::Once })
    }
}

/// Whether these are the rows of a board without holes, of any height.
pub(crate) fn is_plain_strip(outlines: &[Outline]) -> bool {
    matches!(outlines, [only] if only.is_plain() && only.times == Times::Any)
}

/// A row of a board, with the numbers of the sets of states above and below it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BoardRow {
    pub holes: Holes,
    pub above: usize,
    pub below: usize,
}

/// Gives each row of these segments its two sets. `boundaries` has the set above each row of each block, and then the
/// set below the last.
pub(crate) fn with_sets<N: Clone>(segments: &[Segment<Holes, N>], boundaries: &[usize]) -> Vec<Segment<BoardRow, N>> {
    let mut pairs = boundaries.windows(2);
    let mut place = |holes: &Holes| {
        let pair = pairs.next().expect("each row has two sets");
        BoardRow { holes: holes.clone(), above: pair[0], below: pair[1] }
    };
    segments.iter().map(|segment| segment.map(&mut place)).collect()
}

#[derive(Debug)]
pub(crate) struct ReachableStates {
    pub strip: Strip,
    pub outlines: Vec<Outline>,
    /// The distinct sets.
    pub sets: Vec<Arc<Diagram>>,
    /// The number of the set above each row of each block, and then of the set below the last.
    pub boundaries: Vec<usize>,
    /// About the work that finding the sets took.
    pub work: Work,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum BoardEnds {
    /// The top is the empty state, and the bottom is ignored.
    TopOnly,
    Both,
    /// The last state is the first.
    Joined,
}

impl ReachableStates {
    /// For a torus if the height wraps, and otherwise for a board with a top and a bottom.
    pub fn new(
        strip: &Strip,
        outlines: &[Outline],
        height_wraps: bool,
        budget: &Budget,
    ) -> Result<Arc<Self>, TooLarge> {
        if height_wraps { Self::joined(strip, outlines, budget) } else { Self::open(strip, outlines, budget) }
    }

    /// For a board with a top and a bottom.
    pub fn open(strip: &Strip, outlines: &[Outline], budget: &Budget) -> Result<Arc<Self>, TooLarge> {
        // Every state can be finished if any may end the board. If the matrix is symmetric, each can be undone.
        let is_reversible = strip.automaton.is_symmetric && is_plain_strip(outlines);
        let ends = if is_reversible || strip.ending() == Ending::Any { BoardEnds::TopOnly } else { BoardEnds::Both };
        Self::remembered(strip, outlines, ends, budget)
    }

    /// For a torus. One set serves all rows, and without holes the strip's symmetries keep it.
    fn joined(strip: &Strip, outlines: &[Outline], budget: &Budget) -> Result<Arc<Self>, TooLarge> {
        Self::remembered(strip, outlines, BoardEnds::Joined, budget)
    }

    fn remembered(
        strip: &Strip,
        outlines: &[Outline],
        ends: BoardEnds,
        budget: &Budget,
    ) -> Result<Arc<Self>, TooLarge> {
        type Key = (Strip, Vec<Outline>, BoardEnds);
        static KNOWN: Memo<Key, Attempt<Arc<ReachableStates>>> = Memo::new();
        KNOWN.get_within((strip.clone(), outlines.to_vec(), ends), budget, |(strip, outlines, ends), budget| {
            let reachable = Explorer::new(strip, budget).reachable(outlines, *ends)?;
            let bytes = reachable.set_bytes() + 4 * size_of_val(&outlines[..]);
            Ok((Arc::new(reachable), bytes))
        })
    }

    /// The number of states in the largest set.
    pub fn most_states(&self) -> f64 {
        self.sets.iter().map(|set| set.size()).fold(0.0, f64::max)
    }

    /// The memory of all the sets' diagrams.
    pub fn set_bytes(&self) -> usize {
        self.sets.iter().map(|set| set.bytes()).sum()
    }
}

impl Strip {
    /// The states that lie on a board without holes, of any height. The strip's symmetries keep them.
    pub fn states(&self, height_wraps: bool, budget: &Budget) -> Result<Arc<Diagram>, TooLarge> {
        Ok(ReachableStates::new(self, &[Segment::plain(Times::Any)], height_wraps, budget)?.sets[0].clone())
    }

    /// Every walk among these states from the empty state back to it has a multiple of this many rows, and no
    /// larger number is such. It is `None` if there is no walk but the one of no rows.
    pub fn period(&self, states: &Diagram, budget: &Budget) -> Result<Option<u32>, TooLarge> {
        // The states are strongly connected, so the sets that each number of rows reaches end in a cycle of
        // just that length.
        let mut seen = Numbering::default();
        let mut set = Arc::new(self.empty_state());
        while set.size() > 0.0 {
            let count = seen.items().len() as u32;
            let first_seen = seen.number(set.clone());
            if first_seen < count {
                return Ok(Some(count - first_seen));
            }
            set = Arc::new(self.image(&set, &DirectedRow::plain(Direction::Down), states, budget)?);
        }
        Ok(None)
    }

    /// A set with all the states that occur below these rows, on a board with a top or on a torus.
    pub fn reached_below(
        &self,
        outlines: &[Outline],
        height_wraps: bool,
        budget: &Budget,
    ) -> Result<Arc<Diagram>, TooLarge> {
        let mut explorer = Explorer::new(self, budget);
        let top = explorer.number(if height_wraps { self.every_state() } else { self.empty_state() })?;
        let bottom = explorer.descend(top, outlines)?[rows_in(outlines)];
        Ok(explorer.diagram(bottom))
    }

    /// The states that rows without holes reach from the top, whether or not they can be finished.
    pub fn reached(&self, budget: &Budget) -> Result<Arc<Diagram>, TooLarge> {
        Ok(ReachableStates::remembered(self, &[Segment::plain(Times::Any)], BoardEnds::TopOnly, budget)?.sets[0]
            .clone())
    }
}

/// The rows in one block of each segment.
fn rows_in(outlines: &[Outline]) -> usize {
    outlines.iter().map(|outline| outline.block.len()).sum()
}

/// A set, by its number in an [`Explorer`].
type SetNumber = u32;

/// Takes sets across rows, and never does the same work twice: the rows of a tall board soon repeat.
struct Explorer<'a> {
    strip: &'a Strip,
    budget: &'a Budget<'a>,
    sets: Numbering<Arc<Diagram>>,
    /// By the set that is crossed from, and the one that the result is kept within.
    images: FxHashMap<(SetNumber, DirectedRow, SetNumber), SetNumber>,
    closures: FxHashMap<(SetNumber, Vec<DirectedRow>, Vec<SetNumber>), SetNumber>,
}

impl<'a> Explorer<'a> {
    /// A torus without holes has the states that survive this many rows each way. More would drop few.
    const SIFTING_ROWS: usize = 8;

    fn new(strip: &'a Strip, budget: &'a Budget) -> Self {
        Self { strip, budget, sets: Numbering::default(), images: FxHashMap::default(), closures: FxHashMap::default() }
    }

    fn reachable(mut self, outlines: &[Outline], ends: BoardEnds) -> Result<ReachableStates, TooLarge> {
        let start = self.budget.spent();
        let (empty, every) = (self.number(self.strip.empty_state())?, self.number(self.strip.every_state())?);
        let boundaries = match ends {
            BoardEnds::TopOnly => self.descend(empty, outlines)?,
            BoardEnds::Both => {
                let reached = self.descend(empty, outlines)?;
                self.climb(empty, outlines, &reached)?
            }
            BoardEnds::Joined => vec![self.around(every, outlines)?; rows_in(outlines) + 1],
        };
        let mut used = Numbering::default();
        let boundaries = boundaries.into_iter().map(|set| used.number(set) as usize).collect();
        let sets = used.into_items().into_iter().map(|set| self.diagram(set)).collect();
        Ok(ReachableStates {
            strip: self.strip.clone(),
            outlines: outlines.into(),
            sets,
            boundaries,
            work: self.budget.spent() - start,
        })
    }

    /// One set for all rows of a torus. It has at least the states that lie on a closed walk.
    fn around(&mut self, every: SetNumber, outlines: &[Outline]) -> Result<SetNumber, TooLarge> {
        if is_plain_strip(outlines) {
            let rows = vec![Segment::plain(Times::Once); Self::SIFTING_ROWS];
            let with_past = self.descend(every, &rows)?[Self::SIFTING_ROWS];
            return Ok(self.climb(with_past, &rows, &[with_past; Self::SIFTING_ROWS + 1])?[0]);
        }
        // A first lap narrows the set at the seam, and a second takes it round.
        let seam = self.descend(every, outlines)?[rows_in(outlines)];
        let with_past = self.descend(seam, outlines)?;
        let seam = self.climb(seam, outlines, &with_past)?[0];
        let mut boundaries = self.climb(seam, outlines, &with_past)?;
        boundaries.sort_unstable();
        boundaries.dedup();
        let mut all = self.diagram(boundaries[0]);
        for set in boundaries {
            all = self.counted(all.union(&self.diagram(set)))?;
        }
        Ok(self.sets.number(all))
    }

    /// The states at each boundary that those at the top reach.
    fn descend(&mut self, top: SetNumber, outlines: &[Outline]) -> Result<Vec<SetNumber>, TooLarge> {
        let every = self.number(self.strip.every_state())?;
        self.pass(top, outlines.iter().cloned(), Direction::Down, &vec![every; rows_in(outlines) + 1])
    }

    /// Those of the reached states at each boundary that can go on to the states at the bottom. All states that can
    /// would be a far larger diagram.
    fn climb(
        &mut self,
        bottom: SetNumber,
        outlines: &[Outline],
        reached: &[SetNumber],
    ) -> Result<Vec<SetNumber>, TooLarge> {
        let reached: Vec<_> = reached.iter().rev().copied().collect();
        let bottom = self.number(self.diagram(bottom).intersection(&self.diagram(reached[0])))?;
        let upside_down =
            |outline: &Outline| Segment { block: outline.block.iter().rev().cloned().collect(), times: outline.times };
        let mut boundaries = self.pass(bottom, outlines.iter().rev().map(upside_down), Direction::Up, &reached)?;
        boundaries.reverse();
        Ok(boundaries)
    }

    /// The set at each boundary in turn, starting with `first`. Each later one is kept `within` the set for its place.
    fn pass(
        &mut self,
        first: SetNumber,
        outlines: impl Iterator<Item = Outline>,
        direction: Direction,
        within: &[SetNumber],
    ) -> Result<Vec<SetNumber>, TooLarge> {
        let mut boundaries = vec![first];
        for Segment { block, times } in outlines {
            let start = boundaries.len() - 1;
            let rows: Vec<_> = block.into_iter().map(|holes| DirectedRow { holes, direction }).collect();
            let within = &within[start + 1..][..rows.len()];
            if times == Times::Any {
                boundaries[start] = self.closure(boundaries[start], &rows, within)?;
            }
            for (index, (row, &within)) in rows.iter().zip(within).enumerate() {
                let closes_a_cycle = times == Times::Any && index + 1 == rows.len();
                let next = if closes_a_cycle {
                    boundaries[start]
                } else {
                    self.cross(boundaries[start + index], row, within)?
                };
                boundaries.push(next);
            }
        }
        Ok(boundaries)
    }

    fn cross(&mut self, set: SetNumber, row: &DirectedRow, within: SetNumber) -> Result<SetNumber, TooLarge> {
        let key = (set, row.clone(), within);
        if let Some(&known) = self.images.get(&key) {
            return Ok(known);
        }
        let beyond = self.number(self.strip.image(&self.diagram(set), row, &self.diagram(within), self.budget)?)?;
        self.images.insert(key, beyond);
        Ok(beyond)
    }

    /// The states of a set, and all that any number of these blocks of rows make of them.
    fn closure(&mut self, set: SetNumber, rows: &[DirectedRow], within: &[SetNumber]) -> Result<SetNumber, TooLarge> {
        let key = (set, rows.to_vec(), within.to_vec());
        if let Some(&known) = self.closures.get(&key) {
            return Ok(known);
        }
        let mut all = Diagram::clone(&self.diagram(set));
        loop {
            let mut image = Arc::new(self.strip.image(&all, &rows[0], &self.diagram(within[0]), self.budget)?);
            if rows.len() > 1 {
                // A long block has many equal rows, whose crossings are remembered.
                let mut set = self.sets.number(image);
                for (row, &within) in rows.iter().zip(within).skip(1) {
                    set = self.cross(set, row, within)?;
                }
                image = self.diagram(set);
            }
            let more = all.union(&image);
            if more == all {
                break;
            }
            all = more;
        }
        let closure = self.number(all)?;
        self.closures.insert(key, closure);
        Ok(closure)
    }

    /// Charges a new diagram to the budget.
    fn counted(&self, diagram: Diagram) -> Result<Arc<Diagram>, TooLarge> {
        self.budget.spend(diagram.bytes())?;
        self.budget.hold(diagram.bytes() * self.sets.items().len() / 3)?;
        Ok(Arc::new(diagram))
    }

    fn number(&mut self, diagram: Diagram) -> Result<SetNumber, TooLarge> {
        let diagram = self.counted(diagram)?;
        Ok(self.sets.number(diagram))
    }

    fn diagram(&self, set: SetNumber) -> Arc<Diagram> {
        self.sets.items()[set as usize].clone()
    }
}
