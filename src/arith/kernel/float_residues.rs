//! Exact arithmetic modulo a number below 2^49, on integers that are held in floats.
//!
//! A float holds every integer up to 2^53, and a fused multiply-add gives the exact rounding error of a product. So
//! nothing here is approximate, and every processor gives the same results. Residues may be negative, and are reduced
//! only as far as the next step needs. Below, p is the modulus.

/// A cache line of residues.
pub(crate) type FloatLine = [f64; FLOAT_LANES];
pub(crate) const FLOAT_LANES: usize = 8;

/// 1.5 · 2^52. Adding it to a number of magnitude below 2^51 rounds that to an integer, which then stands in the low
/// bits of the sum.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatModulus {
    pub(super) modulus: f64,
    pub(super) reciprocal: f64,
}

/// Builds a line in a way that the compiler turns into vector instructions.
#[inline(always)]
pub(crate) fn lanes<T: Copy + Default>(lane: impl Fn(usize) -> T) -> [T; FLOAT_LANES] {
    let mut line = [T::default(); FLOAT_LANES];
    for (index, value) in line.iter_mut().enumerate() {
        *value = lane(index);
    }
    line
}

/// The float for an integer of magnitude below 2^51. AVX2 has no instruction for this.
#[inline(always)]
pub(crate) fn to_float(integer: i64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(integer)) - ROUNDER
}

/// The integer that is nearest to a float of magnitude below 2^51.
#[inline(always)]
pub(crate) fn to_integer(float: f64) -> i64 {
    (float + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

impl FloatModulus {
    /// Every modulus is below 2^this.
    pub const BITS: u32 = 49;

    pub fn new(modulus: u64) -> Self {
        assert!(modulus > 0 && modulus >> Self::BITS == 0);
        Self { modulus: modulus as f64, reciprocal: 1.0 / modulus as f64 }
    }

    /// The residue of least magnitude, for a least non-negative one.
    pub fn centred(self, residue: u64) -> f64 {
        self.reduce(residue as f64)
    }

    /// The least non-negative residue of an integer that [`Self::reduce`] takes.
    #[inline(always)]
    pub fn least(self, value: f64) -> u64 {
        let centred = self.reduce(value);
        to_integer(if centred < 0.0 { centred + self.modulus } else { centred }) as u64
    }

    /// value/p as the nearest integer, for a value below 2^51·p. It errs by at most 1/2 + 2^−53·|value|/p.
    #[inline(always)]
    fn quotient(self, value: f64) -> f64 {
        value.mul_add(self.reciprocal, ROUNDER) - ROUNDER
    }

    /// Takes an integer of magnitude at most 16p. The result is at most p/2 + 1 in magnitude.
    #[inline(always)]
    pub fn reduce(self, value: f64) -> f64 {
        (-self.quotient(value)).mul_add(self.modulus, value)
    }

    /// The product of integers with |a·b| ≤ 3.9p². The result is at most p/2 + |a·b|/(7.9p) in magnitude.
    ///
    /// `high` + `low` is the exact product. The quotient is below 3.9p < 2^51. It errs from a·b/p by at most 1/2, and
    /// by 2^−53·|a·b|/p for each of the roundings of `high` and of the reciprocal. With p < 2^49 that gives the bound.
    /// `low` is below 2^47, so both of the last steps give integers below 2^53, and are exact.
    #[inline(always)]
    pub fn mul(self, a: f64, b: f64) -> f64 {
        let high = a * b;
        let low = a.mul_add(b, -high);
        (-self.quotient(high)).mul_add(self.modulus, high) + low
    }

    /// The product, with a magnitude of at most p/2 + 1.
    #[inline(always)]
    pub fn reduced_product(self, a: f64, b: f64) -> f64 {
        self.reduce(self.mul(a, b))
    }
}
