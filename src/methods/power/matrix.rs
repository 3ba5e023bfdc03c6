//! The graded matrix: each entry is a polynomial whose exponent counts the pieces placed.

use nalgebra::DMatrix;

use super::RowWeights;
use crate::arith::Scalars;
use crate::model::states::{Diagram, DirectedRow, State, Strip};
use crate::model::{Direction, Holes, Transition};

/// A matrix is *folded* if it keeps one state of each class of states that are mirror images or rotations of each
/// other. This says what the weight of the walks at such a state stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    /// That state alone.
    None,
    /// Each state of its symmetry class. Walks from the empty state give them all the same weight,
    /// until they pass a hole.
    Alike,
    /// The sum over its class. That is enough where no hole follows: all states of a class have the
    /// same ways into each class, and the empty state is a class of its own.
    Summed,
}

/// The states that index a matrix, in increasing order.
pub(crate) struct StateBasis {
    strip: Strip,
    states: Vec<State>,
    fold: Fold,
    /// No way to a state outside this set matters.
    targets: Diagram,
}

impl StateBasis {
    /// These states or, if they are folded, the least of each class that they meet.
    pub fn new(strip: &Strip, set: &Diagram, fold: Fold) -> Self {
        if fold == Fold::None {
            return Self { strip: strip.clone(), states: set.states(), fold, targets: set.clone() };
        }
        let mut states = Vec::new();
        set.visit(&mut |state| states.push(strip.canonical(state)));
        states.sort_unstable();
        states.dedup();
        Self { strip: strip.clone(), states, fold, targets: strip.every_state() }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The index of the empty state, if the basis has it.
    pub fn empty_state(&self) -> Option<usize> {
        self.states.first()?.iter().all(|&symbol| symbol == 0).then_some(0)
    }

    /// Calls the visitor for each way to fill a row from the state at `index` to a state of the target. It passes the
    /// index of the target's state, and a transition for each column.
    pub fn ways(&self, index: usize, holes: &Holes, target: &Self, visitor: &mut dyn FnMut(usize, &[Transition])) {
        let row = DirectedRow { holes: holes.clone(), direction: Direction::Down };
        let state = &self.states[index];
        let alike = if self.fold == Fold::Alike { self.strip.images(state) } else { vec![state.clone()] };
        for state in alike {
            self.strip.ways(&state, &row, &target.targets, &mut |next, transitions| {
                let found = match target.fold {
                    Fold::Summed => target.states.binary_search(&self.strip.canonical(next)),
                    Fold::None | Fold::Alike => target.states.binary_search_by(|state| state[..].cmp(next)),
                };
                // The others are alike to a state that is kept, or lie on no arrangement.
                if let Ok(column) = found {
                    visitor(column, transitions);
                }
            });
        }
    }

    /// One row of the graded matrix. Each polynomial ends at the most pieces of any way between its two states, and is
    /// empty if there is no way.
    fn graded_row<R: Scalars>(
        &self,
        index: usize,
        holes: &Holes,
        target: &Self,
        weights: &RowWeights<R>,
    ) -> Vec<Vec<R::Elem>> {
        let ring = weights.ring;
        let mut row = vec![Vec::new(); target.len()];
        self.ways(index, holes, target, &mut |column, transitions| {
            let entry = &mut row[column];
            let pieces = weights.degree(transitions);
            entry.resize(entry.len().max(pieces + 1), ring.number(0));
            entry[pieces] = ring.add(&entry[pieces], &weights.of(transitions));
        });
        row
    }

    /// The matrix of a row with these holes, with each polynomial taken into a semiring.
    pub fn matrix<R: Scalars, T: nalgebra::Scalar>(
        &self,
        holes: &Holes,
        target: &Self,
        weights: &RowWeights<R>,
        entry: impl Fn(Vec<R::Elem>) -> T,
    ) -> DMatrix<T> {
        let polynomials = (0..self.len()).flat_map(|index| self.graded_row(index, holes, target, weights));
        DMatrix::from_vec(target.len(), self.len(), polynomials.map(entry).collect()).transpose()
    }
}
