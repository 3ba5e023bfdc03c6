//! Whether every n of a family gives a problem, without trying each.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Signed;

use super::{Family, Quadratic, Span};
use crate::error::{Error, Result};
use crate::problem::Problem;

impl Quadratic {
    pub fn constant(number: BigUint) -> Self {
        Self([number.into(), BigInt::ZERO, BigInt::ZERO])
    }

    fn minus(&self, other: &Self) -> Self {
        Self([0, 1, 2].map(|degree| &self.0[degree] - &other.0[degree]))
    }

    /// An n for which it is negative, if there is one. It is least at an end, or beside its vertex.
    fn negative_among(&self, ns: &Span) -> Option<BigUint> {
        let [_, linear, square] = &self.0;
        let vertex = square.is_positive().then(|| (-linear).div_ceil(&(2 * square)).to_biguint()).flatten();
        let (below, above) = ns.split(&vertex.unwrap_or_default());
        let beside = [below.map(|below| below.last), above.map(|above| above.first)];
        let candidates = [ns.first.clone(), ns.last.clone()].into_iter().chain(beside.into_iter().flatten());
        candidates.filter(|n| self.at(n).is_negative()).min()
    }
}

impl Family {
    /// Fails unless every n gives a problem, so that no table breaks off.
    pub fn validate(&self, template: &Problem) -> Result<()> {
        let sizes = [("the width", &self.width), ("the height", &self.height)];
        for (noun, size) in sizes.into_iter().chain(self.pieces.iter().map(|k| ("the number of pieces", k))) {
            if let Some(n) = size.negative_among(&self.ns) {
                return Err(Error::Invalid(format!("{noun} is {} for n = {n}, and cannot be negative", size.at(&n))));
            }
        }
        let one = Quadratic::constant(1u32.into());
        let fixed_holes = template.holes.iter().map(|(x, y)| [x, y].map(|at| Quadratic::constant(at.clone())));
        for [column, row] in self.holes.iter().cloned().chain(fixed_holes) {
            let margins = [column.minus(&one), row.minus(&one), self.width.minus(&column), self.height.minus(&row)];
            if let Some(n) = margins.iter().filter_map(|margin| margin.negative_among(&self.ns)).min() {
                let [x, y, width, height] = [&column, &row, &self.width, &self.height].map(|size| size.at(&n));
                return Err(Error::Invalid(format!(
                    "for n = {n} the hole {x},{y} is outside the {width}x{height} board (column, then row, counted from 1)"
                )));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_value_is_found_wherever_it_is() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let quadratic = Quadratic([random.i32(-5..90), random.i32(-25..9), random.i32(-1..4)].map(BigInt::from));
            let [first, length, step] = [random.u32(0..6), random.u32(0..15), random.u32(1..4)].map(BigUint::from);
            let ns = Span::new(first.clone(), &(first + length), step).unwrap();
            let has_negative = ns.iter().any(|n| quadratic.at(&n).is_negative());
            assert_eq!(quadratic.negative_among(&ns).is_some(), has_negative, "{quadratic:?} on {ns:?}");
        }
    }
}
