//! The highest terms of polynomials, with nothing cancelled and with one polynomial in each line.

use super::rings::{DotRing, Lane, LaneRing};
use super::word::Word;

const LANES: usize = 16;
/// The lane that holds the degree plus 1, or 0 for the zero polynomial. The degree is kept apart from the residues, so
/// a coefficient that a modulus divides does not hide it.
const DEGREE: usize = LANES - 1;

type LeadingLine = [u32; LANES];

/// A line has the leading coefficient modulo each of the moduli, then the next coefficient, and so on. Lanes
/// that are left over hold residues that are never read.
#[repr(C, align(64))]
pub(crate) struct LeadingLines {
    /// The modulus of each lane. It is 0 in the degree's lane, where reducing then changes nothing.
    modulus: LeadingLine,
    /// All bits are set in the lanes of residues.
    is_residue: LeadingLine,
    /// How many lanes one coefficient takes.
    moduli: usize,
    /// How many of the highest coefficients are kept.
    terms: usize,
    /// The table of constants for each modulus.
    constants: Vec<Lane>,
}

impl LeadingLines {
    /// The terms times the moduli are at most this.
    pub const RESIDUES: usize = DEGREE;
    /// Degrees must stay below this, so that the sum of two fits a lane.
    pub const DEGREE_LIMIT: u64 = 1 << 30;

    /// Each modulus is from 2 to below 2^31.
    pub fn new(constants: Vec<Lane>, terms: usize) -> Self {
        let moduli: Vec<_> = constants.iter().map(|lane| lane.modulus).collect();
        assert!(moduli.len() * terms <= Self::RESIDUES);
        Self {
            modulus: u32::line(|lane| if lane == DEGREE { 0 } else { moduli[lane % moduli.len()] as u32 }),
            is_residue: u32::line(|lane| if lane == DEGREE { 0 } else { u32::MAX }),
            moduli: moduli.len(),
            terms,
            constants,
        }
    }

    /// `None` for the zero polynomial.
    pub fn degree(leading_line: &LeadingLine) -> Option<u64> {
        u64::from(leading_line[DEGREE]).checked_sub(1)
    }

    /// The kept coefficients modulo the modulus with this index, the lowest first. Those of degrees below 0 are 0.
    pub fn coefficients(&self, leading_line: &LeadingLine, modulus: usize) -> impl Iterator<Item = u64> {
        (0..self.terms).rev().map(move |term| leading_line[term * self.moduli + modulus].into())
    }

    /// A polynomial of degree 0.
    pub fn constant(&self, value: u64) -> LeadingLine {
        u32::line(|lane| match lane {
            DEGREE => 1,
            _ if lane < self.moduli => (value % u64::from(self.modulus[lane])) as u32,
            _ => 0,
        })
    }

    /// Neither factor may be zero.
    pub fn product(&self, a: &LeadingLine, b: &LeadingLine) -> LeadingLine {
        let mut product = [0; LANES];
        for lane in 0..self.terms * self.moduli {
            let modulus = u64::from(self.modulus[lane]);
            let leading = lane % self.moduli;
            let of_a = (leading..=lane).step_by(self.moduli);
            // The sum is below 2^31 and each product below 2^62.
            let add = |sum, at: usize| (sum + u64::from(a[at]) * u64::from(b[lane + leading - at])) % modulus;
            product[lane] = of_a.fold(0, add) as u32;
        }
        product[DEGREE] = a[DEGREE] + b[DEGREE] - 1;
        product
    }
}

impl LaneRing for LeadingLines {
    type Word = u32;

    #[inline(always)]
    fn add(&self, a: &LeadingLine, b: &LeadingLine) -> LeadingLine {
        let [higher, lower] = if a[DEGREE] >= b[DEGREE] { [a, b] } else { [b, a] };
        let gap = (higher[DEGREE] - lower[DEGREE]) as usize;
        // The lower polynomial moves down by whole coefficients, with zeros before it.
        let padded = [[0; LANES], *lower];
        let shift = gap.saturating_mul(self.moduli).min(LANES);
        let aligned = &padded.as_flattened()[LANES - shift..][..LANES];
        u32::line(
            #[inline(always)]
            |i| higher[i].add_mod(aligned[i] & self.is_residue[i], self.modulus[i]),
        )
    }

    #[inline(always)]
    fn weigh(&self, a: &LeadingLine, entry: usize) -> LeadingLine {
        if self.constants[0].factor(entry).is_some() {
            let times = |residue: u32, lane: &Lane| u64::from(residue) * lane.factor(entry).unwrap_or(0) % lane.modulus;
            return u32::line(
                |i| if i == DEGREE { a[i] } else { times(a[i], &self.constants[i % self.moduli]) as u32 },
            );
        }
        u32::line(
            #[inline(always)]
            |i| if a[i] == 0 { 0 } else { a[i].wrapping_add(entry as u32 & !self.is_residue[i]) },
        )
    }
}

impl DotRing for LeadingLines {
    const DOT_LINES: usize = 1 << 16;

    fn one(&self) -> LeadingLine {
        self.constant(1)
    }

    fn dot(&self, a: &[LeadingLine], b: &[LeadingLine]) -> LeadingLine {
        let mut total = [0; LANES];
        for (a, b) in a.iter().zip(b).filter(|(a, b)| a[DEGREE] != 0 && b[DEGREE] != 0) {
            let reaches_the_kept_terms = a[DEGREE] + b[DEGREE] - 1 + self.terms as u32 > total[DEGREE];
            if reaches_the_kept_terms {
                total = self.add(&total, &self.product(a, b));
            }
        }
        total
    }
}
