//! The weight of one way to fill a row.

use crate::arith::Scalars;
use crate::model::{Move, Weights};
use crate::states::Strip;

/// In a ring, and times the weights' denominator for each cell of the row.
pub(crate) struct RowWeights<'a, R: Scalars> {
    pub ring: &'a R,
    /// Both are empty if there are no weights.
    by_placing: Vec<R::Elem>,
    denominator_powers: Vec<R::Elem>,
}

impl<'a, R: Scalars> RowWeights<'a, R> {
    pub fn new(ring: &'a R, strip: &Strip, weights: Option<&Weights>) -> Self {
        let Some(weights) = weights else {
            return Self { ring, by_placing: Vec::new(), denominator_powers: Vec::new() };
        };
        let (numerators, denominator) =
            (ring.embed_all(&weights.numerators), ring.embed(&weights.denominator.clone().into()));
        let product =
            |terms: Vec<usize>| terms.iter().fold(ring.number(1), |all, &term| ring.mul(&all, &numerators[term]));
        let powers = std::iter::successors(Some(ring.number(1)), |power| Some(ring.mul(power, &denominator)));
        Self {
            ring,
            by_placing: strip.terms_by_placing().map(product).collect(),
            denominator_powers: powers.take(strip.width + 1).collect(),
        }
    }

    /// Each piece of a row has a cell of its own in that row, whose factor of the denominator it replaces.
    pub fn of(&self, moves: &[Move]) -> R::Elem {
        if self.by_placing.is_empty() {
            return self.ring.number(1);
        }
        let empty_cells = self.denominator_powers[moves.len() - Move::pieces_in(moves)].clone();
        let placing = moves.iter().filter(|step| step.pieces > 0);
        placing.fold(empty_cells, |all, step| self.ring.mul(&all, &self.by_placing[usize::from(step.placing)]))
    }
}
