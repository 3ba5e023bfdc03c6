//! The weight of one way to fill a row.

use crate::arith::Scalars;
use crate::model::states::Strip;
use crate::model::{Transition, Weights};

/// Gives each way to fill a row its weight in a ring. To keep it whole, the weight is multiplied by the denominator
/// once for each cell of the row.
pub(crate) struct RowWeights<'a, R: Scalars> {
    pub ring: &'a R,
    /// The weight of the pieces that a transition places, by its [`Transition::placing`]. This list and the next two
    /// are empty if there are no weights.
    by_placing: Vec<R::Elem>,
    /// How many of those pieces x counts.
    degree_by_placing: Vec<usize>,
    /// The denominator to the power 0, 1, …, up to the width.
    denominator_powers: Vec<R::Elem>,
}

impl<'a, R: Scalars> RowWeights<'a, R> {
    pub fn new(ring: &'a R, strip: &Strip, weights: Option<&Weights>) -> Self {
        let Some(weights) = weights else {
            return Self {
                ring,
                by_placing: Vec::new(),
                degree_by_placing: Vec::new(),
                denominator_powers: Vec::new(),
            };
        };
        Self {
            ring,
            by_placing: strip.terms_by_placing().map(|terms| weights.scaled(ring, &terms, terms.len())).collect(),
            degree_by_placing: strip.terms_by_placing().map(|terms| weights.degree(&terms)).collect(),
            denominator_powers: (0..=strip.width).map(|cells| weights.scaled(ring, &[], cells)).collect(),
        }
    }

    /// The one factor of the denominator that an instance's total has beyond those of its cells.
    pub fn extra_factor(&self) -> R::Elem {
        self.denominator_powers.get(1).cloned().unwrap_or_else(|| self.ring.number(1))
    }

    /// How many of the row's pieces x counts.
    pub fn degree(&self, transitions: &[Transition]) -> usize {
        if self.degree_by_placing.is_empty() {
            return Transition::pieces_in(transitions);
        }
        transitions
            .iter()
            .filter(|step| step.pieces > 0)
            .map(|step| self.degree_by_placing[usize::from(step.placing)])
            .sum()
    }

    /// The row's weight. Each piece has a cell of its own in the row, whose factor of the denominator it replaces.
    pub fn of(&self, transitions: &[Transition]) -> R::Elem {
        if self.by_placing.is_empty() {
            return self.ring.number(1);
        }
        let empty_cells = self.denominator_powers[transitions.len() - Transition::pieces_in(transitions)].clone();
        let placing = transitions.iter().filter(|step| step.pieces > 0);
        placing.fold(empty_cells, |all, step| self.ring.mul(&all, &self.by_placing[usize::from(step.placing)]))
    }
}
