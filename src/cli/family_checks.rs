//! Whether every n of a family gives a valid problem. A family is a board for each n, as in `kings 2nxn -n 1..9`.
//!
//! If the sizes and holes are polynomials in n, each condition is a quadratic that must not be negative, and four
//! values of n decide that. Only a family with n in an exponent has every n tried.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Signed;

use crate::problem::{Advice, Error, Problem, Result, Span};
use crate::table::{Family, FunctionOfN, Quadratic};

impl Quadratic {
    fn minus(&self, other: &Self) -> Self {
        Self([0, 1, 2].map(|degree| &self.0[degree] - &other.0[degree]))
    }

    /// An n for which the quadratic is negative, if there is one. A quadratic is least at an end of the range, or
    /// beside its vertex.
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
    pub(super) fn validate(&self, template: &Problem) -> Result<()> {
        let fixed_holes =
            template.holes.single_cells().iter().map(|(x, y)| [x, y].map(|at| FunctionOfN::constant(at.clone())));
        let holes: Vec<_> = self.holes.iter().cloned().chain(fixed_holes).collect();
        match self.margins(&holes) {
            Some(margins) => {
                let first_failure = margins.iter().filter_map(|margin| margin.negative_among(&self.ns)).min();
                first_failure.map_or(Ok(()), |n| self.validate_at(&n, &holes).map(drop))
            }
            None => self.validate_each(&holes),
        }
    }

    /// The polynomials that must not be negative, or `None` if n is in some exponent.
    fn margins(&self, holes: &[[FunctionOfN; 2]]) -> Option<Vec<Quadratic>> {
        let (width, height) = (self.width.as_quadratic()?, self.height.as_quadratic()?);
        let mut margins = vec![width.clone(), height.clone()];
        if let Some(pieces) = &self.pieces {
            margins.push(pieces.as_quadratic()?.clone());
        }
        let one = Quadratic::constant(1u32.into());
        for [column, row] in holes {
            let (column, row) = (column.as_quadratic()?, row.as_quadratic()?);
            margins.extend([column.minus(&one), row.minus(&one), width.minus(column), height.minus(row)]);
        }
        Some(margins)
    }

    /// Tries every n. The last comes first, since a number is most likely to pass its limit there.
    fn validate_each(&self, holes: &[[FunctionOfN; 2]]) -> Result<()> {
        /// The most bits in the numbers of all boards together. That is enough for 10^n up to n = 5000.
        const MOST_BITS: u64 = 50_000_000;
        /// A board's numbers count for at least this much.
        const LEAST_BITS: u64 = 500;
        let mut bits = 0;
        for n in [self.ns.last.clone()].into_iter().chain(self.ns.iter()) {
            bits += self.validate_at(&n, holes)?.max(LEAST_BITS);
            if bits > MOST_BITS {
                let words = "has too many boards for one with n in an exponent";
                return Err(Error::refused("the family", words, &[Advice::ShorterRange]));
            }
        }
        Ok(())
    }

    /// Fails unless this n gives a problem. It returns the bits of the numbers that it computed.
    fn validate_at(&self, n: &BigUint, holes: &[[FunctionOfN; 2]]) -> Result<u64> {
        let mut bits = 0;
        let mut value = |function: &FunctionOfN| {
            let value = function.at(n).map_err(|error| error.reworded(|cause| format!("for n = {n}, {cause}")));
            value.inspect(|value| bits += value.bits())
        };
        let (width, height) = (value(&self.width)?, value(&self.height)?);
        let pieces = self.pieces.as_ref().map(&mut value).transpose()?.unwrap_or_default();
        for (noun, size) in [("the width", &width), ("the height", &height), ("the number of pieces", &pieces)] {
            if size.is_negative() {
                return Err(Error::invalid_numbers(&format!("{noun} is {size} for n = {n}, and cannot be negative")));
            }
        }
        for [column, row] in holes {
            let (x, y) = (value(column)?, value(row)?);
            if !x.is_positive() || !y.is_positive() || x > width || y > height {
                return Err(Error::invalid_numbers(&format!(
                    "for n = {n} the hole {x},{y} is outside the {width}x{height} board (column, then row, counted from 1)"
                )));
            }
        }
        Ok(bits)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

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
