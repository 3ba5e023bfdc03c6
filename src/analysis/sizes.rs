//! Estimates of how long a recurrence's numbers are, and how fast its terms grow. They serve only for costs.

use num_bigint::BigInt;

/// The length of the longest number.
pub(super) fn most_bits<'a>(numbers: impl IntoIterator<Item = &'a BigInt>) -> f64 {
    numbers.into_iter().map(BigInt::bits).max().unwrap_or(0) as f64
}

/// About how much each term of a(n) = c1·a(n−1) + c2·a(n−2) + … is larger than the one before, given the sizes of c1,
/// c2, and so on. A size is a logarithm, such as a number's bits or a polynomial's degree.
///
/// The recurrence's largest root sets the growth. Since cj is a sum of products of j roots, that root has about the
/// largest of size(cj) / j. This is Fujiwara's bound, without its factor of 2.
pub(super) fn growth_per_term(coefficient_sizes: impl Iterator<Item = f64>) -> f64 {
    coefficient_sizes.zip(1u32..).map(|(size, roots)| size / f64::from(roots)).fold(0.0, f64::max)
}
