//! Bounds on a count from powers of the stored matrix, with enclosures for its entries.
//!
//! No entry is negative, so nothing cancels, whatever the eigenvalues are. With S states, each bit of a run's length
//! takes S³ operations, and the memory is that of a few matrices.

use num_bigint::{BigInt, BigUint};
use num_traits::CheckedSub;

use super::leading::LeadingTerms;
use super::{Power, RowWeights, cost};
use crate::arith::{Enclosure, Enclosures, Integers, Semiring, primes};
use crate::methods::NoOffer;
use crate::methods::enclosing::{EnclosedCount, EnclosingJob, EnclosingOffer};
use crate::methods::forecast::plan_within;
use crate::model::{Instance, PlainPower, Selection};
use crate::problem::Result;
use crate::runtime::{Context, Cost, Meter, Resources};

pub(crate) fn offer(instance: Instance, resources: Resources, meter: &Meter) -> EnclosingOffer {
    if let Some(power) = instance.model.facts.plain_power(&instance) {
        return Ok(Box::new(EnclosedNumberPower { power, pieces: instance.most_pieces() }));
    }
    let terms = match instance.selection {
        Selection::Total => 1,
        Selection::Leading { terms } => terms,
        Selection::Coefficients { .. } => return Err(NoOffer::Only("totals, and the most pieces or nearly the most")),
    };
    // The plan is that for residues, whose length is fixed too.
    let instance = instance.with_modulus(Some(primes::SPARE.into()));
    let least = |states| cost::least(&instance, states, resources);
    let power = plan_within(&instance, resources, meter, least, |instance, budget| {
        Power::new(instance, None, resources, budget)
    })?;
    Ok(Box::new(EnclosedMatrixPower { power, terms, threads: resources.threads }))
}

struct EnclosedMatrixPower {
    power: Power,
    /// The coefficients in an entry.
    terms: u64,
    threads: usize,
}

impl EnclosingJob for EnclosedMatrixPower {
    fn cost(&self, bits: u64) -> Cost {
        /// An enclosure's three numbers, apart from their digits.
        const ENTRY_BYTES: f64 = 200.0;
        /// The matrix, its transpose, its square, and on a torus the walks and their product.
        const MATRICES: f64 = 5.0;
        let terms = self.terms as f64;
        let multiply_add = terms * (terms + 1.0) * Enclosures::operation_work(bits);
        let (order, products) = cost::order_and_products(&self.power);
        let bytes = MATRICES * order * order * terms * (ENTRY_BYTES + bits as f64 / 2.0);
        self.power.cost + Cost { work: products * multiply_add / self.threads as f64, bytes }
    }

    fn enclose(&self, ring: &Enclosures, context: Context) -> Result<Option<EnclosedCount>> {
        let Power { instance, strip, .. } = &self.power;
        let weights = &RowWeights::new(&Integers::EXACT, strip, instance.weights.as_deref());
        let enclosed = |integer: BigInt| ring.rounded(Enclosure::exactly(integer.into_parts().1));
        if instance.selection == Selection::Total {
            let total = self.power.walks(weights, ring, |entry| enclosed(entry.into_iter().sum()), context)?;
            return Ok(Some(EnclosedCount::total(ring.mul(&total, &enclosed(weights.extra_factor())))));
        }
        let leading_parts = LeadingTerms { scalars: ring, terms: self.terms as usize };
        let entry =
            |polynomial: Vec<BigInt>| leading_parts.leading_part(polynomial.into_iter().map(enclosed).collect());
        let leading_part = self.power.walks(weights, &leading_parts, entry, context)?;
        let count = leading_part.coefficients.get(leading_parts.terms - 1).cloned().unwrap_or_default();
        Ok(Some(EnclosedCount { count, pieces: leading_part.degree.checked_sub(&(self.terms - 1).into()) }))
    }
}

struct EnclosedNumberPower {
    power: PlainPower,
    pieces: BigUint,
}

impl EnclosingJob for EnclosedNumberPower {
    fn cost(&self, bits: u64) -> Cost {
        Cost { work: Enclosures::power_work(bits, &self.power.exponent), bytes: bits as f64 }
    }

    fn enclose(&self, ring: &Enclosures, context: Context) -> Result<Option<EnclosedCount>> {
        let count = ring.power(&Enclosure::exactly(self.power.base.clone()), &self.power.exponent, context)?;
        Ok(Some(EnclosedCount { count, pieces: Some(self.pieces.clone()) }))
    }
}
