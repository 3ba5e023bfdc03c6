//! The row in floating point, for eigenvalues.
//!
//! Rounding moves the eigenvalues of a matrix by more, the further it is from symmetric, and weights take it very
//! far. So the row T is *balanced*: it becomes S = B·T·B⁻¹, with a diagonal B that makes the two leading
//! eigenvectors nearly equal. If T is A·D with a symmetric A, then B is √D, and S is symmetric.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::arith::Semiring;
use crate::arith::kernel::{Buffer, Floats, LaneRing, Word};
use crate::arith::random::Random;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::methods::sweep::{RowOperator, Walk};
use crate::model::{Direction, Weights};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// Entries that one thread scales at a time.
const CHUNK: usize = 1 << 14;

pub(crate) struct FloatRow<'a> {
    pub(super) row_sequence: &'a RowSequence,
    operator: RowOperator,
    /// The vector that the row is applied to.
    pub(super) vector: Buffer,
    context: Context<'a>,
    /// The diagonal of B, and 0 for the padding.
    balance: Vec<f64>,
}

impl RowSequence {
    /// The entries of a vector of floats, with its padding.
    pub fn padded_states(&self) -> f64 {
        (self.layout(0, u64::LANES).lines() * u64::LANES) as f64
    }

    pub(crate) fn float_walk(&self) -> Walk {
        if self.is_symmetric() { Walk::Downward } else { Walk::Meeting }
    }

    /// The rows of the power method, in each direction, that find the balance.
    pub(crate) fn balancing_rows(&self, period: u32) -> usize {
        if self.is_symmetric() { 0 } else { self.strip.width + 4 * period as usize }
    }
}

impl<'a> FloatRow<'a> {
    /// A row's pieces must weigh between 2^−this and 2^this, so that the squares of entries are floats.
    pub const MOST_ROW_BITS: f64 = 400.0;

    /// The row sequence must be [`RowSequence::repeating`], with positive weights, and with walks of this period.
    pub fn new(row_sequence: &'a RowSequence, period: u32, isa: Isa, context: Context<'a>) -> Result<Self> {
        let operator = RowOperator::compile::<u64>(row_sequence, row_sequence.float_walk(), isa, context)?;
        let context = operator.limit(context);
        let mut row = Self { row_sequence, vector: operator.zeros()?, operator, context, balance: Vec::new() };
        // Some state leads to each, so only the padding is left at 0.
        row.vector.view_mut().fill(1.0);
        row.multiply(Direction::Down, &ring(row_sequence, |_, _| 1.0))?;
        let mut balance: Vec<_> = row.vector.view::<f64>().iter().map(|&ways| f64::from(ways > 0.0)).collect();

        if row_sequence.is_symmetric() {
            let root = row_sequence.weighting.weights().map_or(1.0, |weights| as_float(weights, 0).sqrt());
            let set_bits = row.operator.compiled.top().set_bits();
            balance.iter_mut().zip(set_bits).for_each(|(scale, bits)| *scale *= root.powi(bits.into()));
        } else {
            let below = log_eigenvector(&mut row, Direction::Down, period)?;
            let above = log_eigenvector(&mut row, Direction::Up, period)?;
            for (scale, (below, above)) in balance.iter_mut().zip(below.into_iter().zip(above)) {
                *scale *= ((below - above) / 2.0).exp();
            }
        }
        Ok(Self { balance, ..row })
    }

    /// Multiplies the row's own vector by T or, going up, by its transpose.
    pub(super) fn multiply(&mut self, direction: Direction, ring: &impl LaneRing<Word = u64>) -> Result<()> {
        self.operator.repeat(direction, ring, &mut self.vector, self.context)
    }

    pub fn is_symmetric(&self) -> bool {
        self.row_sequence.is_symmetric()
    }

    /// With no more threads than pay for vectors of this length.
    pub fn context(&self) -> Context<'a> {
        self.context
    }

    /// Random bits for each state, and `None` for the padding. A vector made of them has none of the strip's
    /// symmetries, so it has a part along every eigenvector.
    pub(crate) fn noise(&self, seed: u64) -> impl Iterator<Item = Option<u64>> + use<'_, 'a> {
        let mut random = Random::new(seed, 0);
        self.balance.iter().map(move |&scale| (scale > 0.0).then(|| random.word()))
    }

    pub fn random_vector(&self, seed: u64) -> Vec<f64> {
        self.noise(seed).map(|bits| bits.map_or(0.0, |bits| bits as i64 as f64 / i64::MAX as f64)).collect()
    }

    /// Multiplies by S or, going up, by its transpose. Every weight is first multiplied by `boost`.
    pub fn apply(&mut self, direction: Direction, boost: f64, vector: &mut [f64]) -> Result<()> {
        let context = self.context;
        let is_down = direction == Direction::Down;
        let ring = ring(self.row_sequence, |weights, term| boost * as_float(weights, term));
        rescale(vector, &self.balance, is_down, self.vector.view_mut(), context);
        self.multiply(direction, &ring)?;
        rescale(self.vector.view(), &self.balance, !is_down, vector, context);
        Ok(())
    }
}

/// Copies a vector, with each entry multiplied by its scale or divided by it.
fn rescale(from: &[f64], scales: &[f64], multiplies: bool, to: &mut [f64], context: Context) {
    let chunks = from.chunks(CHUNK).zip(scales.chunks(CHUNK)).zip(to.chunks_mut(CHUNK));
    context.for_each(chunks, |((from, scales), to)| {
        for ((from, scale), to) in from.iter().zip(scales).zip(to) {
            *to = if multiplies { from * scale } else { from / scale.max(f64::MIN_POSITIVE) };
        }
    });
}

/// Roughly the logarithms of the leading eigenvector's entries. Any values would leave the eigenvalues right.
fn log_eigenvector(row: &mut FloatRow, direction: Direction, period: u32) -> Result<Vec<f64>> {
    // A mean over whole periods, and over an even number of rows, cancels what goes round in a cycle.
    let rows = row.row_sequence.balancing_rows(period);
    let averaged = 2 * period as usize;
    let ring = ring(row.row_sequence, as_float);
    let mut logarithms = vec![0.0; row.operator.entries()];
    row.vector.view_mut().fill(1.0);
    for rows_left in (0..rows).rev() {
        row.multiply(direction, &ring)?;
        let vector = row.vector.view_mut::<f64>();
        let largest = vector.iter().copied().fold(0.0, f64::max);
        vector.iter_mut().for_each(|entry| *entry /= largest);
        if rows_left < averaged {
            for (mean, entry) in logarithms.iter_mut().zip(vector) {
                *mean += entry.max(f64::MIN_POSITIVE).ln() / averaged as f64;
            }
        }
    }
    Ok(logarithms)
}

fn ring(row_sequence: &RowSequence, weight: impl Fn(&Weights, usize) -> f64) -> Floats {
    Floats(row_sequence.weighting.table(&Reals, 1.0, weight).concat())
}

/// The numerator and the denominator may each be past the range of floats.
fn as_float(weights: &Weights, term: usize) -> f64 {
    const SHIFT: i32 = FloatRow::MOST_ROW_BITS as i32 + 64;
    let scaled: BigUint = (weights.numerators[term].magnitude() << SHIFT) / &weights.denominator;
    scaled.to_f64().unwrap_or(f64::INFINITY) * 2f64.powi(-SHIFT)
}

struct Reals;

impl Semiring for Reals {
    type Elem = f64;

    fn number(&self, value: u64) -> f64 {
        value as f64
    }

    fn add(&self, a: &f64, b: &f64) -> f64 {
        a + b
    }

    fn mul(&self, a: &f64, b: &f64) -> f64 {
        a * b
    }

    fn grows(&self) -> bool {
        false
    }
}
