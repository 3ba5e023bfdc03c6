//! The distinct moduli among some eigenvalues, and which of them floats can be trusted with.

use nalgebra::Complex;

use super::schur::modulus;

/// Below the largest, eigenvalues that differ by less than this share of their size count as one.
pub(super) const SAME: f64 = 1e-9;
/// The rounding of any eigenvalue, as a share of the largest.
pub(super) const ROUNDING: f64 = 1e-14;
/// No answer has a larger residual, as a share of the largest eigenvalue.
pub(super) const MOST_RESIDUAL: f64 = 1e-12;
/// No eigenvalue in an answer has a larger error, as a share of its own size.
const MOST_OWN_ERROR: f64 = 1e-6;
/// A correlation length that floats cannot resolve is longer than this.
pub(super) const LONG_CORRELATION: f64 = 1e9;

/// Each level holds the eigenvalues of one modulus. The largest come first.
pub(super) struct Levels(Vec<Vec<Complex<f64>>>);

impl Levels {
    /// By Perron and Frobenius, the largest modulus belongs to just one eigenvalue for each row of the matrix's
    /// period. Any other has a lower level, however close it is.
    pub fn new(values: &[Complex<f64>], period: usize) -> Self {
        let mut values = values.to_vec();
        values.sort_by(|a, b| modulus(*b).total_cmp(&modulus(*a)));
        let largest = values.first().copied().map_or(0.0, modulus);
        let are_level = |&a: &_, &b: &_| is_same(modulus(a) - modulus(b), modulus(a), largest);
        let near_largest = values.chunk_by(are_level).next().map_or(0, <[_]>::len);
        let (leading, lower) = values.split_at(near_largest.min(period));
        Self(leading.chunk_by(are_level).chain(lower.chunk_by(are_level)).map(<[_]>::to_vec).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn moduli(&self) -> Vec<f64> {
        self.0.iter().map(|level| modulus(level[0])).collect()
    }

    /// How many eigenvalues the first levels hold.
    pub fn values_in(&self, levels: usize) -> usize {
        self.0.iter().take(levels).map(Vec::len).sum()
    }

    /// The first levels, as far as another run has them too and they are not lost in rounding. With each comes how
    /// far the two runs are apart, as a share of the largest.
    pub fn confirmed_by(mut self, other: &Self) -> (Self, Vec<f64>) {
        let moduli = self.moduli();
        let confirmed = |(&ours, theirs): (&f64, f64)| {
            let difference = (ours - theirs).abs();
            confirms(difference, ours, moduli[0]).then(|| difference / moduli[0])
        };
        let differences: Vec<_> = moduli.iter().zip(other.moduli()).map_while(confirmed).collect();
        self.0.truncate(differences.len());
        (self, differences)
    }

    /// How many eigenvalues there are, if one that repeats counts once.
    pub fn distinct_values(&self) -> usize {
        let largest = self.moduli().first().copied().unwrap_or(0.0);
        let distinct_in = |level: &Vec<Complex<f64>>| {
            let are_same = |a: Complex<f64>, b| is_same(modulus(a - b), modulus(a), largest);
            (0..level.len()).filter(|&index| !level[..index].iter().any(|&other| are_same(level[index], other))).count()
        };
        self.0.iter().map(distinct_in).sum()
    }
}

fn is_same(difference: f64, size: f64, largest: f64) -> bool {
    difference <= SAME * size + ROUNDING * largest
}

/// Whether two runs that are this far apart confirm an eigenvalue of this size.
pub(super) fn confirms(difference: f64, size: f64, largest: f64) -> bool {
    difference <= MOST_RESIDUAL * largest && difference.max(ROUNDING * largest) <= MOST_OWN_ERROR * size
}

/// 1 / ln(largest / second), or infinity if their difference does not have two sound digits.
pub(super) fn correlation_length(largest: f64, second: f64, residual: f64) -> f64 {
    /// The least difference that is resolved, as a multiple of the eigenvalues' error.
    const RESOLUTION: f64 = 100.0;
    const _: () = assert!(2.0 * RESOLUTION * MOST_RESIDUAL < 1.0 / LONG_CORRELATION);
    let gap = (largest / second).ln();
    if gap >= RESOLUTION * residual.max(ROUNDING) { gap.recip() } else { f64::INFINITY }
}
