//! Many products at once, so that a factor which takes part in several is transformed only once.

use std::ops::Range;

/// A sum of products. Its factors are given by their indices in a list that several sums share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SumOfProducts {
    /// The two factors of the first product.
    first: [usize; 2],
    /// What each later product adds to those indices.
    steps: [isize; 2],
    terms: usize,
}

impl SumOfProducts {
    pub fn single(left: usize, right: usize) -> Self {
        Self::inner(left, right, 1)
    }

    /// The inner product of the factors from `left` on with those from `right` on.
    pub fn inner(left: usize, right: usize, terms: usize) -> Self {
        Self { first: [left, right], steps: [1, 1], terms }
    }

    /// The same with left factors that lie this far apart, as a row's do in a matrix that is stored by columns.
    pub fn with_left_stride(self, stride: usize) -> Self {
        Self { steps: [stride as isize, self.steps[1]], ..self }
    }

    /// One coefficient of the product of two polynomials, whose coefficients have these ranges of indices.
    pub fn coefficient(left: &Range<usize>, right: &Range<usize>, degree: usize) -> Self {
        let first = (degree + 1).saturating_sub(right.len());
        let terms = (degree + 1).min(left.len()).saturating_sub(first);
        Self { first: [left.start + first, right.start + degree - first], steps: [1, -1], terms }
    }

    #[inline(always)]
    pub fn pairs(self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        let index =
            move |side: usize, term: usize| self.first[side].wrapping_add_signed(self.steps[side] * term as isize);
        (0..self.terms).map(move |term| [index(0, term), index(1, term)])
    }

    /// A sum to take twice, and one to take once, which together give this one. A coefficient of a square has nearly
    /// every product twice.
    #[inline(always)]
    pub fn without_repeats(self) -> [Self; 2] {
        let [left, right] = self.first;
        if self.steps != [1, -1] || left + self.terms != right + 1 {
            return [Self { terms: 0, ..self }, self];
        }
        let half = self.terms / 2;
        [Self { terms: half, ..self }, Self::inner(left + half, left + half, self.terms % 2)]
    }
}

/// The size of a batch of sums of products, for an estimate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub factors: f64,
    pub sums: f64,
    /// The products of two factors, in all the sums together.
    pub pairs: f64,
}

impl Batch {
    pub const ONE_PRODUCT: Self = Self { factors: 2.0, sums: 1.0, pairs: 1.0 };

    /// The inner product of two vectors of this length.
    pub fn inner_product(length: f64) -> Self {
        Self { factors: 2.0 * length, sums: 1.0, pairs: length }
    }
}

/// The sizes by which a ring chooses between long multiplication and the transform.
pub(super) struct Workload {
    /// One for each factor, and one for each sum.
    pub transforms: usize,
    /// The products of two factors.
    pub pairs: usize,
    /// The products of two words that long multiplication takes.
    pub word_products: f64,
    /// The most products of two words that are added up for one term of a result.
    pub deepest: usize,
    /// The terms of the longest product or factor.
    pub length: usize,
}

impl Workload {
    /// For factors that have these numbers of words.
    pub fn new(words: &[usize], sums: &[SumOfProducts]) -> Self {
        let length = words.iter().copied().max().unwrap_or(0);
        let mut all = Self { transforms: words.len() + sums.len(), pairs: 0, word_products: 0.0, deepest: 0, length };
        for sum in sums {
            let mut depth = 0;
            for [left, right] in sum.pairs().map(|pair| pair.map(|factor| words[factor])) {
                all.pairs += usize::from(left > 0 && right > 0);
                all.word_products += left as f64 * right as f64;
                all.length = all.length.max((left + right).saturating_sub(1));
                depth += left.min(right);
            }
            all.deepest = all.deepest.max(depth);
        }
        all
    }

    /// Whether the transform modulo this many primes is faster. Long multiplication also spends the time of
    /// `finishing` word products on each term of each product. All times are in word products.
    pub fn transform_pays(&self, primes: usize, finishing: f64) -> bool {
        const SETUP: f64 = 2500.0;
        const FOR_EACH_TRANSFORM: f64 = 300.0;
        const TRANSFORMED_TERM: f64 = 7.0;
        const POINTWISE_PRODUCT: f64 = 0.4;
        let length = self.length as f64;
        let pairs = self.pairs as f64;
        let transforms = self.transforms as f64 * (FOR_EACH_TRANSFORM + length * TRANSFORMED_TERM);
        let one_prime = SETUP + transforms + pairs * length * POINTWISE_PRODUCT;
        primes as f64 * one_prime < self.word_products + pairs * length * finishing
    }
}
