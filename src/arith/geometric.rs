//! Geometric sums z^(n−1) + z^(n−2)·e + … + e^(n−1), for a matrix or a polynomial z and a number e.
//!
//! With g(n) for that sum, g(2n) = g(n)·(z^n + e^n) and g(n + 1) = z·g(n) + e^n. Nothing is divided, so any modulus
//! works, although z − e often has no inverse. Each bit of n takes two products of long factors, and up to two by z
//! itself.

use num_bigint::BigUint;

use super::Semiring;
use crate::problem::Result;
use crate::runtime::Context;

/// Elements such as matrices, which can be multiplied by each other and by numbers.
pub(crate) trait AlgebraOver<S: Semiring> {
    type Element: Clone;

    fn scalars(&self) -> &S;

    fn identity(&self) -> Self::Element;

    fn multiply(&self, a: &Self::Element, b: &Self::Element, context: Context) -> Result<Self::Element>;

    /// `a` + `factor`·`b`.
    fn plus_multiple(&self, a: &Self::Element, b: &Self::Element, factor: &S::Elem) -> Self::Element;

    /// The sum of `ratio`^j·`filler`^(`count` − 1 − j) over j < `count`, which must be at least 1.
    fn geometric_sum(
        &self,
        ratio: &Self::Element,
        filler: &S::Elem,
        count: &BigUint,
        context: Context,
    ) -> Result<Self::Element> {
        let scalars = self.scalars();
        let one = self.identity();
        let untracked = context.untracked();
        // These are g(n), z^n and e^n, for the n that has the bits of the count which have been taken.
        let mut sum = one.clone();
        let mut power = ratio.clone();
        let mut filler_power = filler.clone();
        for bit in (0..count.bits() - 1).rev() {
            sum = self.multiply(&sum, &self.plus_multiple(&power, &one, &filler_power), untracked)?;
            filler_power = scalars.mul(&filler_power, &filler_power);
            if count.bit(bit) {
                sum = self.plus_multiple(&self.multiply(&sum, ratio, untracked)?, &one, &filler_power);
                filler_power = scalars.mul(&filler_power, filler);
            }
            // The last power would be the longest, and is not needed.
            if bit > 0 {
                power = self.multiply(&power, &power, untracked)?;
                if count.bit(bit) {
                    power = self.multiply(&power, ratio, untracked)?;
                }
            }
            context.share(scalars.doubling_share(bit, count.bits())).done()?;
        }
        Ok(sum)
    }
}
