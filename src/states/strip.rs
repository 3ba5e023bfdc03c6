//! A puzzle at one width.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::{Budget, Cut, Diagram, Node, Product, TooLarge};
use crate::description::MAX_EXTENT;
use crate::memo::Memo;
use crate::model::{Automaton, Direction, Ending, Holes, Link, Move, Puzzle, Square, Symbol, Task};

#[derive(Clone, Debug)]
pub(crate) struct Strip {
    /// Without the tiles and attacks that the strip is too narrow for.
    pub puzzle: Puzzle,
    pub width: usize,
    pub wrapped: bool,
    pub automaton: Arc<Automaton>,
}

impl PartialEq for Strip {
    fn eq(&self, other: &Self) -> bool {
        (&self.puzzle, self.width, self.wrapped) == (&other.puzzle, other.width, other.wrapped)
    }
}

impl Eq for Strip {}

impl Hash for Strip {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.puzzle, self.width, self.wrapped).hash(state);
    }
}

/// One row of a strip, and the way that it is crossed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub holes: Holes,
    pub direction: Direction,
}

impl Row {
    pub fn plain(direction: Direction) -> Self {
        Self { holes: Holes::default(), direction }
    }

    pub(super) fn square(&self, column: usize) -> Square {
        if self.holes.contains(column) { Square::Hole } else { Square::Free }
    }
}

impl Strip {
    /// Only the most rigid tiles have few enough cuts at such a width.
    pub const MAX_WIDTH: usize = 1000;

    /// The width must be at least 1.
    pub fn new(puzzle: &Puzzle, width: usize, wrapped: bool) -> Result<Self, TooLarge> {
        static AUTOMATA: Memo<Puzzle, Option<Arc<Automaton>>> = Memo::new();
        let puzzle = if wrapped || width >= MAX_EXTENT { puzzle.clone() } else { puzzle.within(width) };
        let automaton = AUTOMATA.get(&puzzle).unwrap_or_else(|| {
            let automaton = puzzle.automaton().map(Arc::new);
            let moves = automaton.as_ref().map_or(0, |automaton| automaton.definition.moves.len());
            AUTOMATA.keep(puzzle.clone(), automaton.clone(), 6 * moves * size_of::<Move>());
            automaton
        });
        Ok(Self { puzzle, width, wrapped, automaton: automaton.ok_or(TooLarge)? })
    }

    /// The strip that the task's rows belong to.
    pub fn of(task: &Task) -> Result<Self, TooLarge> {
        let width = task.width.length.to_usize().filter(|&width| width <= Self::MAX_WIDTH).ok_or(TooLarge)?;
        Self::new(&task.puzzle, width, task.width.wrapped)
    }

    pub fn ending(&self) -> Ending {
        self.automaton.definition.ending
    }

    /// For each of the automaton's placings, the terms of its pieces in increasing order.
    pub fn terms_by_placing(&self) -> impl Iterator<Item = Vec<usize>> {
        self.automaton.definition.placings.iter().map(|placed| {
            let mut terms: Vec<_> = placed.iter().map(|&orientation| self.puzzle.rule.term_of(orientation)).collect();
            terms.sort_unstable();
            terms
        })
    }

    pub fn empty_cut(&self) -> Diagram {
        Diagram::empty_cut(self.width, self.automaton.definition.symbols)
    }

    pub fn every_cut(&self) -> Diagram {
        Diagram::every_cut(self.width, self.automaton.definition.symbols)
    }

    /// Those among the `targets` that a row can make of these cuts.
    pub fn image(&self, cuts: &Diagram, row: &Row, targets: &Diagram, budget: &Budget) -> Result<Diagram, TooLarge> {
        Product::new(self, row, cuts, targets, budget)?.written(budget)
    }

    /// Shows each way to fill a row from a cut to one among the `targets`: that cut, and a move for each column.
    pub fn ways(&self, from: &[Symbol], row: &Row, targets: &Diagram, visitor: &mut dyn FnMut(&[Symbol], &[Move])) {
        for first_link in self.automaton.first_links(self.wrapped) {
            let mut search = Search { strip: self, from, row, targets, first_link, cut: Cut::new(), moves: Vec::new() };
            search.extend(first_link, 0, visitor);
        }
    }
}

struct Search<'a> {
    strip: &'a Strip,
    from: &'a [Symbol],
    row: &'a Row,
    targets: &'a Diagram,
    first_link: Link,
    cut: Cut,
    moves: Vec<Move>,
}

impl Search<'_> {
    fn extend(&mut self, link: Link, node: Node, visitor: &mut dyn FnMut(&[Symbol], &[Move])) {
        let (automaton, column) = (&self.strip.automaton, self.cut.len());
        if column == self.strip.width {
            if automaton.may_end_row(self.strip.wrapped, self.first_link, link) {
                visitor(&self.cut, &self.moves);
            }
            return;
        }
        for &step in automaton.moves(self.row.direction, self.row.square(column), link, self.from[column]) {
            let Some(next) = self.targets.next(column, node, step.below) else { continue };
            self.cut.push(step.below);
            self.moves.push(step);
            self.extend(step.to, next, visitor);
            self.cut.pop();
            self.moves.pop();
        }
    }
}
