//! A model at one width.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::{Diagram, Node, Product, State};
use crate::model::{Automaton, AutomatonState, Direction, Ending, Holes, Instance, Model, Square, Symbol, Transition};
use crate::problem::description::MAX_EXTENT;
use crate::runtime::memo::Memo;
use crate::runtime::{Budget, TooLarge};

#[derive(Clone, Debug)]
pub(crate) struct Strip {
    /// Without the tiles and attacks that the strip is too narrow for.
    pub model: Model,
    pub width: usize,
    pub wrapped: bool,
    pub automaton: Arc<Automaton>,
    /// The automaton is that of the gap between a board's halves, and not that of a row.
    is_gap: bool,
}

impl PartialEq for Strip {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Strip {}

impl Hash for Strip {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// One row of a strip, and the way that it is crossed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DirectedRow {
    pub holes: Holes,
    pub direction: Direction,
}

impl DirectedRow {
    pub fn plain(direction: Direction) -> Self {
        Self { holes: Holes::default(), direction }
    }

    pub(super) fn square(&self, column: usize) -> Square {
        if self.holes.contains(column) { Square::Hole } else { Square::Free }
    }
}

impl Strip {
    /// Only the most rigid tiles have few enough states at such a width.
    pub const MAX_WIDTH: usize = 1000;

    /// The width must be at least 1.
    pub fn new(model: &Model, width: usize, wrapped: bool) -> Result<Self, TooLarge> {
        let model = if wrapped || width >= MAX_EXTENT { model.clone() } else { model.within(width) };
        Self::compiled(model, width, wrapped, false)
    }

    /// The same strip with the automaton of its gap. The model must have one.
    pub fn gap(&self) -> Result<Self, TooLarge> {
        Self::compiled(self.model.clone(), self.width, self.wrapped, true)
    }

    fn compiled(model: Model, width: usize, wrapped: bool, is_gap: bool) -> Result<Self, TooLarge> {
        static AUTOMATA: Memo<(Model, bool), Option<Arc<Automaton>>> = Memo::new();
        let automaton = AUTOMATA.get_or((model.clone(), is_gap), |(model, is_gap)| {
            let automaton = if *is_gap { model.gap_automaton() } else { model.automaton() };
            let transitions = automaton.as_ref().map_or(0, |automaton| automaton.definition.transitions.len());
            (automaton.map(Arc::new), 6 * transitions * size_of::<Transition>())
        });
        Ok(Self { model, width, wrapped, automaton: automaton.ok_or(TooLarge)?, is_gap })
    }

    fn identity(&self) -> (&Model, usize, bool, bool) {
        (&self.model, self.width, self.wrapped, self.is_gap)
    }

    /// The strip that the instance's rows belong to.
    pub fn of(instance: &Instance) -> Result<Self, TooLarge> {
        let width = instance.width.length.to_usize().filter(|&width| width <= Self::MAX_WIDTH).ok_or(TooLarge)?;
        Self::new(&instance.model, width, instance.width.wrapped)
    }

    pub fn ending(&self) -> Ending {
        self.automaton.definition.ending
    }

    /// For each of the automaton's placings, the terms of its pieces in increasing order.
    pub fn terms_by_placing(&self) -> impl Iterator<Item = Vec<usize>> {
        self.automaton.definition.placings.iter().map(|placed| {
            let mut terms: Vec<_> = placed.iter().map(|&orientation| self.model.rule.term_of(orientation)).collect();
            terms.sort_unstable();
            terms
        })
    }

    pub fn empty_state(&self) -> Diagram {
        Diagram::empty_state(self.width, self.automaton.definition.symbols)
    }

    pub fn every_state(&self) -> Diagram {
        Diagram::every_state(self.width, self.automaton.definition.symbols)
    }

    /// Those among the `targets` that a row can make of these states.
    pub fn image(
        &self,
        states: &Diagram,
        row: &DirectedRow,
        targets: &Diagram,
        budget: &Budget,
    ) -> Result<Diagram, TooLarge> {
        Product::new(self, row, states, targets, budget)?.written(budget)
    }

    /// Shows each way to fill a row from a state to one among the `targets`: that state, and a transition for each
    /// column.
    pub fn ways(
        &self,
        from: &[Symbol],
        row: &DirectedRow,
        targets: &Diagram,
        visitor: &mut dyn FnMut(&[Symbol], &[Transition]),
    ) {
        for start_state in self.automaton.start_states(self.wrapped) {
            let mut search = RowSearch {
                strip: self,
                from,
                row,
                targets,
                start_state,
                state: State::new(),
                transitions: Vec::new(),
            };
            search.extend(start_state, 0, visitor);
        }
    }
}

struct RowSearch<'a> {
    strip: &'a Strip,
    from: &'a [Symbol],
    row: &'a DirectedRow,
    targets: &'a Diagram,
    start_state: AutomatonState,
    state: State,
    transitions: Vec<Transition>,
}

impl RowSearch<'_> {
    fn extend(
        &mut self,
        automaton_state: AutomatonState,
        node: Node,
        visitor: &mut dyn FnMut(&[Symbol], &[Transition]),
    ) {
        let automaton = &self.strip.automaton;
        let column = self.state.len();
        if column == self.strip.width {
            if automaton.may_end_row(self.strip.wrapped, self.start_state, automaton_state) {
                visitor(&self.state, &self.transitions);
            }
            return;
        }
        for &transition in
            automaton.transitions(self.row.direction, self.row.square(column), automaton_state, self.from[column])
        {
            let Some(next) = self.targets.next(column, node, transition.below) else { continue };
            self.state.push(transition.below);
            self.transitions.push(transition);
            self.extend(transition.to, next, visitor);
            self.state.pop();
            self.transitions.pop();
        }
    }
}
