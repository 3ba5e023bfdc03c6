//! Exact samples of a few pieces on a wide board, by rejection: place each piece uniformly at random, and start again
//! if two clash. Every arrangement comes from the same number of orders, so all are equally likely.
//!
//! Let there be P placements, of which one piece rules out at most c. A try of k pieces then succeeds with a
//! probability of at least the product of 1 − i·c/P over i < k. No table of states is needed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::board::{Cell, CellGrid, Placement};
use super::shown::ShownProblem;
use crate::arith::random::Random;
use crate::model::Selection;
use crate::problem::Result;
use crate::problem::description::Rule;
use crate::runtime::{Context, Work, work};

/// Up to this many bits in a state, tables are quick for any number of samples.
const BITS_OF_SMALL_TABLES: usize = 20;
/// A sample may be expected to take this many tries at worst.
const MOST_TRIES: f64 = 1e4;

pub(super) struct RejectionSampler {
    board: Arc<CellGrid>,
    pieces: usize,
    /// A bound on the expected number of tries for one sample.
    tries: f64,
}

impl RejectionSampler {
    /// Returns `None` for a problem that tables serve better. The choice decides what a seed draws, so it must depend
    /// on the problem alone.
    pub fn new(shown: &ShownProblem) -> Option<Self> {
        let instance = &shown.instance;
        let board = &shown.board;
        let Selection::Coefficients { low, high: pieces } = instance.selection else { return None };
        let has_equal_weights = instance.weights.as_ref().is_none_or(|weights| weights.are_equal());
        if low != pieces || !has_equal_weights || shown.state_bits() <= BITS_OF_SMALL_TABLES {
            return None;
        }
        let ruled_out = match &board.rule {
            Rule::Attacks(offsets) => 2 * offsets.len() + 1,
            // Each cell of a tile may meet each cell of each orientation.
            Rule::Tiles(_) => {
                board.shapes.iter().map(Vec::len).max()? * board.shapes.iter().map(Vec::len).sum::<usize>()
            }
        };
        let share_ruled_out = ruled_out as f64 / board.placements().count() as f64;
        let mut tries = 1.0;
        for placed in 0..pieces {
            tries /= (1.0 - placed as f64 * share_ruled_out).max(0.0);
            if tries > MOST_TRIES {
                return None;
            }
        }
        share_ruled_out.is_finite().then(|| Self { board: board.clone(), pieces: pieces as usize, tries })
    }

    /// The work for one sample. A place that does not fit is drawn again.
    pub fn work(&self) -> Work {
        let free_cells = self.board.is_hole.iter().filter(|&&is_hole| !is_hole).count();
        self.tries * self.pieces as f64 * self.board.area() as f64 / free_cells as f64 * 10.0 * work::LOOKUP
    }

    /// The pieces of one sample, in increasing order.
    pub fn sample(&self, random: &mut Random, context: Context) -> Result<Vec<Placement>> {
        loop {
            context.check()?;
            if let Some(mut placements) = self.try_once(random) {
                placements.sort_unstable();
                return Ok(placements);
            }
        }
    }

    fn try_once(&self, random: &mut Random) -> Option<Vec<Placement>> {
        let board = &self.board;
        let mut blocked = FxHashSet::<Cell>::default();
        let mut place = || {
            let placement = self.any_placement(random);
            if board.cells(placement).any(|cell| blocked.contains(&cell)) {
                return None;
            }
            blocked.extend(board.cells(placement));
            if let Rule::Attacks(offsets) = &board.rule {
                let both_ways = offsets.iter().flat_map(|&offset| [offset, offset.opposite()]);
                blocked.extend(both_ways.filter_map(|offset| board.shifted(placement.corner, offset)));
            }
            Some(placement)
        };
        (0..self.pieces).map(|_| place()).collect()
    }

    fn any_placement(&self, random: &mut Random) -> Placement {
        let board = &self.board;
        let orientations = self.board.shapes.len();
        loop {
            let number =
                usize::try_from(random.below(&(board.area() * orientations).into())).expect("it is below a word");
            let placement =
                Placement { corner: board.cell(number / orientations), orientation: (number % orientations) as u32 };
            if board.fits(placement) {
                return placement;
            }
        }
    }
}
