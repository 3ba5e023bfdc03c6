//! Bounds on the domino tilings of a board without holes, from the product over the width's modes.
//!
//! Let flat dominoes weigh a and upright ones b. A mode z of the width grows by α = a·c + √(a²c² + b²) in a row, where
//! c = √(z/4). With ρ = b²/α², its product over the modes of a height H is α^(2⌊H/2⌋) times
//!
//! | height | even | odd |
//! |---|---|---|
//! | open | (1 + ρ^(H+1)) / (1 + ρ) | (1 − ρ^(H+1)) / (1 − ρ²) |
//! | a ring | (1 + ρ^(H/2))², or (1 − ρ^(H/2))² for the periodic modes | (1 − ρ^H) / (1 − ρ) |
//!
//! So all modes share one long power. The time is that of a sine for each mode, and the memory is constant.

use num_bigint::BigUint;
use num_traits::One;

use super::growth::ModeGrowth;
use super::modes::{self, Modes};
use super::weights::DominoWeights;
use crate::arith::interval::Interval;
use crate::arith::{Enclosure, Enclosures, Semiring};
use crate::methods::NoOffer;
use crate::methods::enclosing::{EnclosedCount, EnclosingJob, EnclosingOffer};
use crate::model::{Instance, Selection};
use crate::problem::Result;
use crate::runtime::{Context, Cost};

pub(crate) fn offer(instance: Instance) -> EnclosingOffer {
    if !super::is_tiling(&instance) || !instance.holes.is_empty() || instance.selection != Selection::Total {
        return Err(NoOffer::Only("full domino tilings without holes"));
    }
    let width = super::width(&instance).ok_or(NoOffer::OutOfReach)?;
    Ok(Box::new(ModeProduct { instance, width }))
}

struct ModeProduct {
    instance: Instance,
    width: u64,
}

impl ModeProduct {
    /// The bits after the point. A small mode or a light flat domino brings ρ near to 1, and 1 − ρ loses that much.
    fn fixed_point_bits(&self, bits: u64) -> u64 {
        let weight_bits = self.instance.weights.as_ref().map_or(0.0, |weights| weights.most_bits());
        bits + weight_bits as u64 + self.instance.width.length.bits() + u64::from(bits.ilog2())
    }

    /// The product for one kind of modes on each side, unless a divisor is too near to 0.
    fn term(&self, [across, down]: [Modes; 2], ring: &Enclosures, context: Context) -> Result<Option<Enclosure>> {
        let bits = self.fixed_point_bits(ring.bits);
        let angles = across.angles(self.width);
        let modes = ModeGrowth::new(&self.instance, angles, bits, context)?;
        let (mut growth, mut correction) = (ring.number(1), ring.number(1));
        for exponent in angles.exponents() {
            let alpha = modes.of(exponent, context)?;
            let factor = modes.upright.div(&alpha).and_then(|root| self.correction(down, &root.mul(&root)));
            let Some(factor) = factor else { return Ok(None) };
            growth = ring.mul(&growth, &ring.of_interval(&alpha));
            correction = ring.mul(&correction, &ring.of_interval(&factor));
            context.one_of(angles.count as usize).done()?;
        }
        let even_height = &self.instance.height.length >> 1 << 1;
        Ok(Some(ring.mul(&ring.power(&growth, &even_height, context)?, &correction)))
    }

    /// The entry of the table above.
    fn correction(&self, down: Modes, rho: &Interval) -> Option<Interval> {
        let one = Interval::ratio(1u32, 1u32, rho.bits);
        let height = &self.instance.height.length;
        let square = |number: Interval| Some(number.mul(&number));
        let power = |exponent: BigUint| rho.power_below_one(&exponent);
        match (down, self.instance.height.is_odd()) {
            (Modes::Path, false) => one.add(&power(height + 1u32)).div(&one.add(rho)),
            (Modes::Path, true) => one.sub(&power(height + 1u32)).div(&one.sub(&rho.mul(rho))),
            (Modes::Antiperiodic, false) => square(one.add(&power(height >> 1))),
            (Modes::Periodic, false) => square(one.sub(&power(height >> 1))),
            (_, true) => one.sub(&power(height.clone())).div(&one.sub(rho)),
        }
    }

    /// The line of dominoes along the other side, which each odd side has.
    fn odd_lines(&self, ring: &Enclosures, context: Context) -> Result<Enclosure> {
        let Instance { width, height, .. } = &self.instance;
        let mut product = ring.number(1);
        for (weight, [side, other]) in
            DominoWeights::magnitudes(&self.instance).into_iter().zip([[height, width], [width, height]])
        {
            if side.is_odd() && !weight.is_one() {
                product = ring.mul(&product, &ring.power(&Enclosure::exactly(weight), &(&other.length >> 1), context)?);
            }
        }
        Ok(product)
    }
}

impl EnclosingJob for ModeProduct {
    fn cost(&self, bits: u64) -> Cost {
        /// What a mode takes besides its sine, in operations.
        const OPERATIONS_PER_MODE: f64 = 30.0;
        let bits = self.fixed_point_bits(bits);
        let Instance { width, height, .. } = &self.instance;
        let sine = bits as f64 / (bits as f64).log2() / 2.0;
        let modes = width.size() / 2.0 * (sine + OPERATIONS_PER_MODE) + bits as f64 / 2.0;
        let term = modes * Enclosures::operation_work(bits) + Enclosures::power_work(bits, &height.length);
        Cost { work: modes::formula(width, height).terms.len() as f64 * term, bytes: 40.0 * bits as f64 }
    }

    /// The board's area must be even.
    fn enclose(&self, ring: &Enclosures, context: Context) -> Result<Option<EnclosedCount>> {
        let formula = modes::formula(&self.instance.width, &self.instance.height);
        let mut sum = ring.number(0);
        for &modes in &formula.terms {
            let Some(term) = self.term(modes.into(), ring, context.one_of(formula.terms.len()))? else {
                return Ok(None);
            };
            sum = ring.add(&sum, &term);
        }
        let doubling = ring.ratio(&(BigUint::one() << (formula.doubling + 1)), &2u32.into());
        let factor = ring.mul(&doubling, &self.odd_lines(ring, context)?);
        Ok(Some(EnclosedCount::total(ring.mul(&sum, &factor))))
    }
}
