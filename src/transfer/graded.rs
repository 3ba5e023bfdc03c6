//! The graded matrix: each entry is a polynomial whose exponent counts the pieces placed.

use nalgebra::DMatrix;

use super::RowWeights;
use crate::arith::Scalars;
use crate::model::{Direction, Holes, Move};
use crate::states::{Cut, Diagram, Row, Strip};

/// What a walk's weight at a cut of a basis stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    /// That cut alone.
    None,
    /// Each cut of its symmetry class. Walks from the empty cut give them all the same weight,
    /// until they pass a hole.
    Alike,
    /// The sum over its class. That is enough where no hole follows: all cuts of a class have the
    /// same ways into each class, and the empty cut is a class of its own.
    Summed,
}

/// The cuts that index a matrix, in increasing order.
pub(crate) struct Basis {
    strip: Strip,
    cuts: Vec<Cut>,
    fold: Fold,
    /// No way to a cut outside this set matters.
    targets: Diagram,
}

impl Basis {
    /// These cuts or, if they are folded, the least of each class that they meet.
    pub fn new(strip: &Strip, set: &Diagram, fold: Fold) -> Self {
        if fold == Fold::None {
            return Self { strip: strip.clone(), cuts: set.cuts(), fold, targets: set.clone() };
        }
        let mut cuts = Vec::new();
        set.visit(&mut |cut| cuts.push(strip.canonical(cut)));
        cuts.sort_unstable();
        cuts.dedup();
        Self { strip: strip.clone(), cuts, fold, targets: strip.every_cut() }
    }

    pub fn len(&self) -> usize {
        self.cuts.len()
    }

    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// Its index, if it is there.
    pub fn empty_cut(&self) -> Option<usize> {
        self.cuts.first()?.iter().all(|&symbol| symbol == 0).then_some(0)
    }

    /// Shows each way from a cut to one of the target's: the index of that, and a move for each column.
    pub fn ways(&self, index: usize, holes: &Holes, target: &Self, visitor: &mut dyn FnMut(usize, &[Move])) {
        let row = Row { holes: holes.clone(), direction: Direction::Down };
        let cut = &self.cuts[index];
        let alike = if self.fold == Fold::Alike { self.strip.images(cut) } else { vec![cut.clone()] };
        for cut in alike {
            self.strip.ways(&cut, &row, &target.targets, &mut |next, moves| {
                let found = match target.fold {
                    Fold::Summed => target.cuts.binary_search(&self.strip.canonical(next)),
                    Fold::None | Fold::Alike => target.cuts.binary_search_by(|cut| cut[..].cmp(next)),
                };
                // The others are alike to a cut that is kept, or lie on no arrangement.
                if let Ok(column) = found {
                    visitor(column, moves);
                }
            });
        }
    }

    /// One row of the graded matrix. A polynomial ends at the most pieces of any way, so no way leaves it empty.
    fn graded_row<R: Scalars>(
        &self,
        index: usize,
        holes: &Holes,
        target: &Self,
        weights: &RowWeights<R>,
    ) -> Vec<Vec<R::Elem>> {
        let (ring, mut row) = (weights.ring, vec![Vec::new(); target.len()]);
        self.ways(index, holes, target, &mut |column, moves| {
            let (entry, pieces) = (&mut row[column], Move::pieces_in(moves));
            entry.resize(entry.len().max(pieces + 1), ring.number(0));
            entry[pieces] = ring.add(&entry[pieces], &weights.of(moves));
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
