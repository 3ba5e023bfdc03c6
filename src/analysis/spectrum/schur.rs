//! The real Schur form of a small matrix, with its largest eigenvalues first. nalgebra finds it in some order.

use nalgebra::{Complex, DMatrix, DVector, Schur};

/// The matrix is `vectors`·R·`vectors`ᵀ, where the vectors are orthonormal. R is triangular but for a 2×2 block on its
/// diagonal for each pair of complex eigenvalues. So the vectors of the first blocks span an invariant subspace.
pub(super) struct OrderedSchur {
    pub vectors: DMatrix<f64>,
    /// One for each vector. The rightmost comes first, and then they go by falling modulus.
    pub values: Vec<Complex<f64>>,
    /// R, divided by the matrix's largest entry.
    form: DMatrix<f64>,
}

/// An exchange of blocks may drop an entry of this size, where the largest entries are about 1.
const NEGLIGIBLE: f64 = 20.0 * f64::EPSILON;

impl OrderedSchur {
    /// It is `None` if the QR algorithm does not converge.
    pub fn new(matrix: DMatrix<f64>) -> Option<Self> {
        let scale = matrix.amax();
        let (vectors, form) = decompose(matrix / scale)?;
        let mut schur = Self { vectors, values: Vec::new(), form };
        while schur.values.len() < schur.form.nrows() {
            let place = schur.values.len();
            schur.bring_forward(place, |value| if place == 0 { value.re } else { modulus(value) });
            let value = schur.value(place) * scale;
            schur.values.extend([value, value.conj()].into_iter().take(schur.block_size(place)));
        }
        Some(schur)
    }

    /// The largest number of first vectors, up to this many, that splits no 2×2 block.
    pub fn whole_blocks(&self, vectors: usize) -> usize {
        vectors - usize::from(vectors > 0 && self.block_size(vectors - 1) == 2)
    }

    fn block_size(&self, start: usize) -> usize {
        if self.form.get((start + 1, start)).is_some_and(|&below| below != 0.0) { 2 } else { 1 }
    }

    fn value(&self, start: usize) -> Complex<f64> {
        let entry = |row: usize, column: usize| self.form[(start + row, start + column)];
        if self.block_size(start) == 1 {
            return entry(0, 0).into();
        }
        let (mean, spread) = ((entry(0, 0) + entry(1, 1)) / 2.0, (entry(0, 0) - entry(1, 1)) / 2.0);
        // Rounding may have made the pair real, but only if it is all but equal.
        Complex::new(mean, (spread * spread + entry(0, 1) * entry(1, 0)).abs().sqrt())
    }

    /// Moves the block that ranks highest, from this place on, to this place.
    fn bring_forward(&mut self, place: usize, rank: impl Fn(Complex<f64>) -> f64) {
        let starts: Vec<_> = (place..self.form.nrows()).filter(|&start| self.whole_blocks(start) == start).collect();
        for pair in starts.windows(2).rev() {
            if rank(self.value(pair[1])) > rank(self.value(pair[0])) {
                self.swap(pair[0], pair[1]);
            }
        }
    }

    /// Exchanges two neighbouring blocks by Bai and Demmel's method, unless their eigenvalues are too close for that.
    fn swap(&mut self, first: usize, second: usize) {
        let (upper, lower) = (second - first, self.block_size(second));
        let size = upper + lower;
        let window = self.form.view((first, first), (size, size)).into_owned();
        let Some(rotation) = exchanging_rotation(&window, upper) else { return };
        if (rotation.transpose() * window * &rotation).view((lower, 0), (upper, lower)).amax() > NEGLIGIBLE {
            return;
        }
        let rows = rotation.transpose() * self.form.rows(first, size);
        self.form.rows_mut(first, size).copy_from(&rows);
        for matrix in [&mut self.form, &mut self.vectors] {
            let columns = matrix.columns(first, size) * &rotation;
            matrix.columns_mut(first, size).copy_from(&columns);
        }
        self.form.view_mut((first + lower, first), (upper, lower)).fill(0.0);
    }
}

pub(super) fn modulus(value: Complex<f64>) -> f64 {
    value.re.hypot(value.im)
}

/// The vectors and the form, of a matrix whose largest entry is 1.
fn decompose(matrix: DMatrix<f64>) -> Option<(DMatrix<f64>, DMatrix<f64>)> {
    const MOST_STEPS_PER_VALUE: usize = 15;
    // nalgebra can stall on the rounding between many equal eigenvalues, so later tries drop more, in units of the
    // last place. It judges an entry by the diagonal beside it, so eigenvalues near 0 also need a shift.
    const TRIES: [(f64, f64); 6] = [(2.0, 0.0), (16.0, 0.0), (4.0, 2.0), (128.0, 0.0), (64.0, 2.0), (512.0, 2.0)];
    let size = matrix.nrows();
    TRIES.into_iter().find_map(|(units, shift)| {
        let tolerance = units * f64::EPSILON;
        let shift = DMatrix::from_diagonal_element(size, size, shift);
        let (vectors, form) = Schur::try_new(&matrix + &shift, tolerance, MOST_STEPS_PER_VALUE * size)?.unpack();
        form.iter().all(|entry| entry.is_finite()).then(|| (vectors, form - shift))
    })
}

/// For a window [A C; 0 B], where A has `upper` rows. If A·X − X·B = C, the columns of [−X; I] span B's invariant
/// subspace, and the rotation's first columns span that too.
fn exchanging_rotation(window: &DMatrix<f64>, upper: usize) -> Option<DMatrix<f64>> {
    let (size, lower) = (window.nrows(), window.nrows() - upper);
    let (a, b) = (window.view((0, 0), (upper, upper)), window.view((upper, upper), (lower, lower)));
    let identity = |size| DMatrix::<f64>::identity(size, size);
    let equations = identity(lower).kronecker(&a) - b.transpose().kronecker(&identity(upper));
    let c = DVector::from_iterator(upper * lower, window.view((0, upper), (upper, lower)).iter().copied());
    let x = equations.full_piv_lu().solve(&c)?;

    let mut spanning = DMatrix::zeros(size, size);
    spanning.view_mut((0, 0), (upper, lower)).copy_from_slice((-x).as_slice());
    spanning.view_mut((upper, 0), (lower, lower)).fill_with_identity();
    spanning.view_mut((0, lower), (upper, upper)).fill_with_identity();
    Some(spanning.qr().q()).filter(|rotation| rotation.iter().all(|entry| entry.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_vectors_span_the_largest_eigenvalues() {
        let mut random = fastrand::Rng::with_seed(14);
        for size in 1..=24 {
            let matrix = DMatrix::from_fn(size, size, |_, _| random.f64() - 0.4);
            let schur = OrderedSchur::new(matrix.clone()).unwrap();
            let moduli: Vec<_> = schur.values.iter().copied().map(modulus).collect();
            assert!(moduli[1..].is_sorted_by(|a, b| a >= b) || schur.values[0].im != 0.0, "{moduli:?}");
            assert!(schur.values.iter().all(|value| value.re <= schur.values[0].re));
            for count in (1..=size).filter(|&count| schur.whole_blocks(count) == count) {
                let first = schur.vectors.columns(0, count);
                let within = first.transpose() * &matrix * first;
                assert!((&matrix * first - first * &within).amax() < 1e-13);
                assert!((within.determinant().abs() / moduli[..count].iter().product::<f64>() - 1.0).abs() < 1e-10);
            }
        }
    }
}
