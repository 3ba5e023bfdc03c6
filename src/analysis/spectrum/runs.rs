//! From runs of the eigensolver to eigenvalues that can be trusted.
//!
//! Without symmetry, a small residual does not prove a value: rounding turns a repeated eigenvalue, most often 0,
//! into a ring of false ones. The transpose has the same eigenvalues and other rounding, so a run on it must agree.

use nalgebra::{Complex, DVectorView};

use super::krylov::{Eigenvalues, KrylovSearch};
use super::levels::Levels;
use super::rings;
use crate::methods::sweep::FloatRow;
use crate::model::Direction;
use crate::problem::Result;
use crate::runtime::{Context, Isa};

pub(super) struct BothDirections {
    down: Eigenvalues,
    /// The run on the transpose, or `None` if the matrix is symmetric.
    up: Option<Eigenvalues>,
}

pub(super) struct Confirmed {
    /// The largest distinct moduli of the eigenvalues.
    pub moduli: Vec<f64>,
    /// Whether the matrix has no other moduli.
    pub is_complete: bool,
    pub residual: f64,
}

/// Corrects the values of one run, given those of the other.
type Correction = fn(&[Complex<f64>], &[Complex<f64>]) -> Vec<Complex<f64>>;

impl BothDirections {
    /// It is `None` if not even the largest eigenvalue has converged.
    pub fn new(row: &mut FloatRow, search: &KrylovSearch, context: Context) -> Result<Option<Self>> {
        let is_symmetric = row.is_symmetric();
        let context = context.share(if is_symmetric { 1.0 } else { 0.5 });
        let Some(down) = search.run(row, Direction::Down, context)? else { return Ok(None) };
        if is_symmetric {
            return Ok(Some(Self { down, up: None }));
        }
        Ok(search.run(row, Direction::Up, context)?.map(|up| Self { down, up: Some(up) }))
    }

    fn both(&self) -> [&Eigenvalues; 2] {
        [&self.down, self.up.as_ref().unwrap_or(&self.down)]
    }

    /// As many moduli as the search asked for, or as there are, or as can be trusted.
    pub fn confirmed(&self, row: &mut FloatRow, search: &KrylovSearch, isa: Isa) -> Result<Confirmed> {
        let (mut levels, mut residual) = self.compare(search, |values, _| values.to_vec());
        let roots = if levels.count() < search.levels { row.roots(search.most_rows(), isa)? } else { None };
        if roots.is_some_and(|roots| roots.has_repeats)
            && let Some(deeper) = Self::new(row, &search.deeper(), row.context().untracked())?
        {
            let centred = deeper.compare(search, rings::centred);
            if centred.0.count() >= levels.count() {
                (levels, residual) = (centred.0, centred.1.max(residual));
            }
        }
        let all_roots = roots.filter(|roots| roots.others == levels.distinct_values());
        let mut moduli = levels.moduli();
        moduli.extend(all_roots.is_some_and(|roots| roots.has_zero).then_some(0.0));
        Ok(Confirmed { moduli, is_complete: all_roots.is_some(), residual })
    }

    /// The levels that both runs have, and their residual.
    fn compare(&self, search: &KrylovSearch, correct: Correction) -> (Levels, f64) {
        let [down, up] = self.both();
        let levels =
            |run: &Eigenvalues, other: &Eigenvalues| Levels::new(&correct(&run.values, &other.values), search.period);
        let (levels, differences) = levels(down, up).confirmed_by(&levels(up, down));
        (levels, differences.into_iter().take(search.levels).fold(down.residual.max(up.residual), f64::max))
    }

    /// The derivative of ln λ₀ by t, where every weight is multiplied by e^t. With the two leading eigenvectors held
    /// fixed, that is the derivative of ln(u·S·v), to which a row of n pieces adds a multiple of e^(n·t).
    pub fn pieces_per_row(&self, row: &mut FloatRow, width: usize) -> Result<f64> {
        /// The coefficients of the central difference of order 8, at 1, 2, 3 and 4 steps.
        const COEFFICIENTS: [f64; 4] = [4.0 / 5.0, -1.0 / 5.0, 4.0 / 105.0, -1.0 / 280.0];
        /// With n·t at most this for a step, the formula's error is that of rounding: about 10^−14.
        const STEP_EXPONENT: f64 = 0.04;
        let [down, up] = self.both();
        let step = STEP_EXPONENT / width as f64;
        let mut product_at = |t: f64| -> Result<f64> {
            let mut image = down.leading_vector.clone();
            row.apply(Direction::Down, t.exp(), &mut image)?;
            let [image, other] =
                [&image, &up.leading_vector].map(|vector| DVectorView::from_slice(vector, vector.len()));
            Ok(image.dot(&other))
        };
        let mut change = 0.0;
        for (steps, coefficient) in (1..).zip(COEFFICIENTS) {
            let t = f64::from(steps) * step;
            change += coefficient * (product_at(t)? - product_at(-t)?);
        }
        Ok((change / step / product_at(0.0)?).max(0.0))
    }
}
