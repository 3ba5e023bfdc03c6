//! What is known of one piece beyond its rule. Facts only save work: every method is right without them.

use std::fmt::Debug;

use num_bigint::BigUint;

use super::automaton::Definition;
use super::{Instance, Side};
use crate::problem::size;

/// The facts of one piece. They must also hold with rows and columns exchanged.
pub(crate) trait Facts: Debug + Send + Sync {
    /// A name that tells this set of facts from every other.
    fn name(&self) -> &'static str;

    /// An automaton that is faster than the compiled one.
    fn hand_picked(&self) -> Option<Definition> {
        None
    }

    /// Whether that automaton counts what the rule says. The model of a [`Packing`] counts something else.
    fn follows_the_rule(&self) -> bool {
        true
    }

    /// A smaller model for the arrangements of the most pieces.
    fn packing(&self) -> Option<Packing> {
        None
    }

    /// Exactly the most pieces on a board without holes.
    fn most_pieces(&self, _width: &Side, _height: &Side) -> Option<BigUint> {
        None
    }

    /// No count of the instance's exact answer passes 2^this.
    fn count_bits(&self, _instance: &Instance) -> f64 {
        f64::INFINITY
    }

    /// About the most bits of the ways to reach one state, on a board with these rows above it. Memory is estimated
    /// from this.
    fn entry_bits(&self, rows_above: &Instance) -> f64 {
        self.count_bits(rows_above)
    }

    /// The instance's count, if it needs no work.
    fn evident(&self, _instance: &Instance) -> Option<Evident> {
        None
    }

    /// The count for the most pieces, if the instance asks for that and it is a power of one number.
    fn plain_power(&self, _instance: &Instance) -> Option<PlainPower> {
        None
    }
}

/// On an open board that square blocks cover, the most pieces are one in each block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub block_side: u32,
    /// The model that has a cell for each block. Its total is the count for the most pieces.
    pub model: &'static dyn Facts,
}

#[derive(Clone, Debug)]
pub(crate) struct PlainPower {
    pub base: BigUint,
    pub exponent: BigUint,
    pub reason: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Evident {
    pub count: u32,
    pub reason: &'static str,
}

/// Nothing beyond the rule.
#[derive(Debug)]
pub(crate) struct General;

impl Facts for General {
    fn name(&self) -> &'static str {
        "general"
    }
}

/// A close bound for a piece whose matrix is symmetric, from the growth of its narrow strips.
pub(crate) struct StripGrowth {
    /// Thousandths of log2 of the growth per row of an open strip of width 1, 2, …, rounded up. A test compares them
    /// with proven bounds.
    pub millibits: &'static [u16],
    /// Cutting the board multiplies the count by at most 2^this for each cell along the cut.
    pub cut_bits: f64,
    /// A strip's count is an entry of the matrix to the power of its height plus this many rows.
    pub closing_rows: f64,
}

impl StripGrowth {
    /// Holes only remove arrangements, so they are ignored.
    pub fn bits(&self, instance: &Instance) -> f64 {
        self.bits_across(&instance.width, &instance.height).min(self.bits_across(&instance.height, &instance.width))
    }

    /// Cuts the board into open strips. A strip's count is an entry of a power of a symmetric
    /// matrix, so at most that power of its largest eigenvalue.
    fn bits_across(&self, across: &Side, along: &Side) -> f64 {
        let widest = self.millibits.len();
        let per_row = |width: usize| width.checked_sub(1).map_or(0.0, |index| f64::from(self.millibits[index]));
        let whole_strips = size(&(&across.length / widest));
        let rest = size(&(&across.length % widest)) as usize;
        let millibits = whole_strips * per_row(widest) + per_row(rest);

        let cuts = whole_strips - f64::from(rest == 0 && whole_strips > 0.0) + f64::from(across.wrapped);
        let seam = if along.wrapped { across.size() } else { 0.0 };
        let cut_cells = if cuts > 0.0 { cuts * along.size() + seam } else { seam };
        let for_cuts = if self.cut_bits > 0.0 { self.cut_bits * cut_cells } else { 0.0 };
        millibits / 1000.0 * (along.size() + self.closing_rows) + for_cuts
    }
}
