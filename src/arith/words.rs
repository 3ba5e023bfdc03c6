//! Residues modulo any number up to 2^64.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::kernel::{Field, half_word_dot};
use super::ntt::{Convolution, Operand};
use super::poly::{self, Multiplier};
use super::products::Workload;
use super::{Ring, Scalars, Semiring, SumOfProducts};
use crate::runtime::{Context, Isa};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Words {
    /// The low word of the modulus, so 0 stands for 2^64.
    modulus: u64,
    /// Shifting the modulus left by this sets its top bit.
    shift: u32,
    /// floor((2^128 − 1) / shifted modulus) − 2^64.
    reciprocal: u64,
}

impl Words {
    pub fn new(modulus: u64) -> Self {
        let shift = modulus.leading_zeros();
        Self { modulus, shift, reciprocal: (u128::MAX / u128::from(modulus << shift)) as u64 }
    }

    /// The ring for a modulus of at least 1, if its residues fit a word.
    pub fn holding(modulus: &BigUint) -> Option<Self> {
        match modulus.to_u128()? {
            0x1_0000_0000_0000_0000 => Some(Self { modulus: 0, shift: 0, reciprocal: 0 }),
            other => other.try_into().ok().map(Self::new),
        }
    }

    /// The modulus, unless it is 2^64.
    pub fn modulus(&self) -> Option<u64> {
        (self.modulus != 0).then_some(self.modulus)
    }

    /// Whether [`Semiring::dot_slices`] takes vector instructions for slices of this length.
    pub fn vectorizes_dot(&self, length: usize) -> bool {
        const SHORTEST: usize = 32;
        // The upper limits are those within which `half_word_dot` cannot overflow.
        (1..=1 << 32).contains(&self.modulus) && (SHORTEST..1 << 31).contains(&length)
    }

    /// Whether a residue leaves a word's top bit free, for a sign or for a sum of two.
    fn has_spare_bit(&self) -> bool {
        (1..1 << 63).contains(&self.modulus)
    }

    /// (high · 2^64 + low) mod the modulus, for `high` below it, by Möller and Granlund's
    /// division with a reciprocal. The guessed quotient is off by at most one either way.
    #[inline]
    fn reduce(&self, high: u64, low: u64) -> u64 {
        let largest = self.modulus.wrapping_sub(1);
        if self.modulus & largest == 0 {
            // A power of two.
            return low & largest;
        }
        let divisor = self.modulus << self.shift;
        let value = (u128::from(high) << 64 | u128::from(low)) << self.shift;
        let guess = ((value >> 64) * u128::from(self.reciprocal)).wrapping_add(value);
        let quotient = ((guess >> 64) as u64).wrapping_add(1);
        let mut rest = (value as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        if rest > guess as u64 {
            rest = rest.wrapping_add(divisor);
        }
        (if rest >= divisor { rest - divisor } else { rest }) >> self.shift
    }

    /// The residue of a number of two words.
    #[inline]
    pub fn double_word(&self, value: u128) -> u64 {
        let high = (value >> 64) as u64;
        self.reduce(if high < self.modulus { high } else { self.number(high) }, value as u64)
    }

    pub fn inverse(&self, unit: u64) -> u64 {
        self.try_inverse(&unit).expect("only a unit has an inverse")
    }

    /// The bits of an exact sum of this many products of residues.
    fn sum_bits(&self, products: f64) -> f64 {
        let residue_bits = u64::BITS - self.modulus.wrapping_sub(1).leading_zeros();
        f64::from(2 * residue_bits) + products.log2()
    }

    /// How many primes the transform takes for a sum of this many products of polynomials, with this many terms.
    pub(super) fn transform_primes(&self, terms: f64, products: f64) -> usize {
        match Convolution::modulo_prime(terms.min(Convolution::LONGEST as f64) as usize, self.modulus, Isa::best()) {
            Some(_) => 1,
            None => Convolution::primes_for(self.sum_bits((terms * products).min(Convolution::LONGEST as f64))),
        }
    }

    /// The convolution for these products of polynomials, unless long multiplication is faster.
    fn convolution(&self, workload: &Workload) -> Option<Convolution> {
        /// Reducing a sum takes about as long as this many products.
        const REDUCTION: f64 = 10.0;
        if !workload.transform_pays(1, REDUCTION) {
            return None;
        }
        let isa = Isa::best();
        Convolution::modulo_prime(workload.length, self.modulus, isa).or_else(|| {
            let bits = self.sum_bits(workload.deepest as f64);
            let pays = workload.transform_pays(Convolution::primes_for(bits), REDUCTION);
            pays.then(|| Convolution::exact(workload.length, bits, isa))?
        })
    }
}

impl Semiring for Words {
    type Elem = u64;

    #[inline]
    fn number(&self, value: u64) -> u64 {
        self.reduce(0, value)
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        self.sub(a, &self.modulus.wrapping_sub(*b))
    }

    #[inline]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        // The product is below modulus², so its high word is below the modulus.
        let product = u128::from(*a) * u128::from(*b);
        self.reduce((product >> 64) as u64, product as u64)
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        // Three words hold 2^64 products.
        let mut sum = 0u128;
        let mut carries = 0u64;
        for (a, b) in pairs {
            let carry;
            (sum, carry) = sum.overflowing_add(u128::from(*a) * u128::from(*b));
            carries = carries.wrapping_add(carry.into());
        }
        let mut high = (sum >> 64) as u64;
        if carries != 0 || high >= self.modulus {
            high = self.reduce(self.number(carries), high);
        }
        self.reduce(high, sum as u64)
    }

    fn dot_slices(&self, a: &[u64], b: &[u64]) -> u64 {
        if !self.vectorizes_dot(a.len()) {
            return self.dot(a.iter().zip(b));
        }
        self.double_word(half_word_dot(Isa::best(), a, b))
    }

    fn convolve(&self, a: &[u64], b: &[u64], limit: usize, context: Context) -> Vec<u64> {
        /// A factor with at most this many terms is applied term by term, as multiples of the longer factor.
        const FEW: usize = 4;
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        if short.len() > FEW || long.len() < FEW * FEW {
            return poly::scalar_convolution(self, a, b, limit, context);
        }
        let mut product = vec![0; poly::length_of_product(a, b).min(limit)];
        for (degree, factor) in short.iter().enumerate().take(limit) {
            self.subtract_multiple(&mut product[degree..], long, &self.neg(factor));
        }
        product
    }

    fn multiplier(&self, fixed: Vec<u64>) -> Multiplier<'_, u64> {
        let length = fixed.len();
        let product = [SumOfProducts::single(0, 1)];
        let Some(convolution) = self.convolution(&Workload { transforms: 2, ..Workload::new(&[length; 2], &product) })
        else {
            return Box::new(move |other, limit, context| self.convolve(&fixed, other, limit, context));
        };
        let transformed = convolution.transformed(Operand::Unsigned(&fixed), Context::alone());
        Box::new(move |other, limit, context| {
            assert!(other.len() <= length, "the convolution has no room for a longer factor");
            let count = poly::length_of_product(&fixed, other).min(limit);
            let factors = [Operand::Transformed(&transformed), Operand::Unsigned(other)];
            convolution
                .sums(&factors, &product, context, |_, terms, context| terms.modulo(self, count, context))
                .swap_remove(0)
        })
    }

    fn grows(&self) -> bool {
        false
    }
}

impl Ring for Words {
    #[inline]
    fn sub(&self, a: &u64, b: &u64) -> u64 {
        let (difference, borrowed) = a.overflowing_sub(*b);
        difference.wrapping_add(if borrowed { self.modulus } else { 0 })
    }
}

impl Scalars for Words {
    fn embed(&self, value: &BigInt) -> u64 {
        let magnitude = value.iter_u64_digits().rev().fold(0, |rest, limb| self.reduce(rest, limb));
        if value.sign() == Sign::Minus { self.neg(&magnitude) } else { magnitude }
    }

    fn lift(&self, a: &u64) -> BigInt {
        (*a).into()
    }

    fn try_inverse(&self, a: &u64) -> Option<u64> {
        if !self.has_spare_bit() {
            let modulus = BigInt::from(self.modulus.wrapping_sub(1)) + 1;
            return Some(self.embed(&self.lift(a).modinv(&modulus)?));
        }
        let bezout = (*a as i64).extended_gcd(&(self.modulus as i64));
        (bezout.gcd == 1).then(|| bezout.x.rem_euclid(self.modulus as i64) as u64)
    }

    fn subtract_multiple(&self, target: &mut [u64], source: &[u64], factor: &u64) {
        if self.has_spare_bit() {
            return Field::<u64>::new(Isa::best(), self.modulus).add_multiple(target, source, self.neg(factor));
        }
        for (target, source) in target.iter_mut().zip(source) {
            *target = self.sub(target, &self.mul(source, factor));
        }
    }

    fn transformed_sums(
        &self,
        factors: &[&[u64]],
        sums: &[SumOfProducts],
        limit: usize,
        context: Context,
    ) -> Option<Vec<Vec<u64>>> {
        let lengths: Vec<_> = factors.iter().map(|factor| factor.len()).collect();
        let convolution = self.convolution(&Workload::new(&lengths, sums))?;
        let inputs: Vec<_> = factors.iter().map(|factor| Operand::Unsigned(factor)).collect();
        Some(convolution.sums(&inputs, sums, context, |index, terms, context| {
            terms.modulo(self, poly::length_of_sum(factors, sums[index]).min(limit), context)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_wide_division_at_the_edges() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [1, 2, 3, 1 << 31, 1 << 32, (1 << 32) + 1, (1 << 63) - 1, 1 << 63, (1 << 64) - 1, 1 << 64];
        for wide in edges.into_iter().chain((1..64).map(|bits| 3u128.pow(40) >> bits)) {
            let (ring, largest) = (Words::holding(&wide.into()).unwrap(), (wide - 1) as u64);
            let mut values = vec![0, largest, largest, (wide / 2) as u64];
            values.extend((0..20).map(|_| random.u64(..=largest)));
            let mut squares = 0;
            for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                let (wide_a, wide_b) = (u128::from(a), u128::from(b));
                assert_eq!(u128::from(ring.mul(&a, &b)), wide_a * wide_b % wide);
                assert_eq!(u128::from(ring.add(&a, &b)), (wide_a + wide_b) % wide);
                assert_eq!(u128::from(ring.sub(&a, &b)), (wide_a + wide - wide_b) % wide);
            }
            for &a in &values {
                squares = (squares + u128::from(a).pow(2) % wide) % wide;
                let one = ring.try_inverse(&a).map(|inverse| ring.mul(&a, &inverse));
                assert_eq!(one, (wide.gcd(&a.into()) == 1).then(|| ring.number(1)));
            }
            assert_eq!(u128::from(ring.dot(values.iter().zip(&values))), squares);
            let repeated = values.repeat(3);
            assert_eq!(u128::from(ring.dot_slices(&repeated, &repeated)), 3 * squares % wide);
        }
    }
}
