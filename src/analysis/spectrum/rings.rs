//! Eigenvalues that rounding has split.
//!
//! An error ε turns a Jordan block's (x − μ)^k into (x − μ)^k + O(ε). Its roots lie on a *ring* around μ, as far out
//! as the k-th root of ε. But their mean is still μ, and their powers about it still sum to 0, to within about ε.

use nalgebra::Complex;

use super::levels::{MOST_RESIDUAL, confirms};
use super::schur::modulus;

/// The greatest width of a ring, as a share of its distance from 0. That leaves out the rings around 0, which true
/// eigenvalues can form too.
const MOST_WIDTH: f64 = 0.05;

/// The values of one run, with each ring replaced by its centre. What another run confirms needs no ring. The first
/// value must be the largest.
pub(super) fn centred(values: &[Complex<f64>], other_run: &[Complex<f64>]) -> Vec<Complex<f64>> {
    let largest = modulus(values[0]);
    let is_doubtful = |&value: &Complex<f64>| {
        !other_run.iter().any(|other| confirms(modulus(value - other), modulus(value), largest))
    };
    let mut centres = Vec::new();
    let mut rest = values.to_vec();
    while let Some(member) = rest.iter().copied().find(is_doubtful) {
        rest.sort_by(|a, b| modulus(a - member).total_cmp(&modulus(b - member)));
        let near = rest.iter().take_while(|&value| modulus(value - member) <= MOST_WIDTH * modulus(member)).count();
        let size = (2..=near).rev().find(|&size| is_ring(&rest[..size], largest)).unwrap_or(1);
        centres.push(mean(&rest[..size]));
        rest.drain(..size);
    }
    [centres, rest].concat()
}

fn mean(values: &[Complex<f64>]) -> Complex<f64> {
    values.iter().sum::<Complex<f64>>() / values.len() as f64
}

fn is_ring(values: &[Complex<f64>], largest: f64) -> bool {
    let centre = mean(values);
    let power_sum = |power| values.iter().map(|value| ((value - centre) / largest).powu(power)).sum();
    (2..=values.len() as u32).all(|power| modulus(power_sum(power)) <= MOST_RESIDUAL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_ring_that_the_runs_disagree_on_is_centred() {
        let run = |split: f64| [2.0, 1.0 + split, 1.0 - split, 0.5 + 1e-7, 0.5, 0.3 + split, 0.299].map(Complex::from);
        let mut found: Vec<_> = centred(&run(1e-8), &run(3e-8)).iter().map(|value| value.re).collect();
        found.sort_by(f64::total_cmp);
        assert_eq!(found, [0.299, 0.3 + 1e-8, 0.5, 0.5 + 1e-7, 1.0, 2.0]);
    }
}
