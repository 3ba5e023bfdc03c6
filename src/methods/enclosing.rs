//! Proven bounds on a count that is too long to compute. Three methods have a way to find them.

use num_bigint::BigUint;

use super::{NoOffer, determinant, power, sweep};
use crate::arith::{Enclosure, Enclosures};
use crate::model::Instance;
use crate::problem::{Method, Result};
use crate::runtime::{Context, Cost, Meter, Resources};

/// The methods that can enclose a count. Where several apply, the earlier is the faster.
pub(crate) const METHODS: [Method; 3] = [Method::Determinant, Method::Sweep, Method::Power];

/// Bounds on an instance's total, or on the lowest of its leading terms.
pub(crate) struct EnclosedCount {
    pub count: Enclosure,
    /// The number of pieces that a leading term is for, unless that would be below 0. A total has none.
    pub pieces: Option<BigUint>,
}

impl EnclosedCount {
    pub fn total(count: Enclosure) -> Self {
        Self { count, pieces: None }
    }
}

pub(crate) trait EnclosingJob: Send + Sync {
    /// The cost at a precision of this many bits.
    fn cost(&self, bits: u64) -> Cost;

    /// The bounds lose about as many of the ring's bits as the board's area has. They are `None` if this job cannot
    /// bring them close.
    fn enclose(&self, ring: &Enclosures, context: Context) -> Result<Option<EnclosedCount>>;
}

pub(crate) type EnclosingOffer = Result<Box<dyn EnclosingJob>, NoOffer>;

/// The method's best offer at this precision, for an instance with positive weights, no modulus and no side of 0.
pub(crate) fn offer(
    method: Method,
    instance: &Instance,
    bits: u64,
    resources: Resources,
    meter: &Meter,
) -> EnclosingOffer {
    let offer = |instance: Instance, resources| match method {
        Method::Determinant => determinant::enclosing::offer(instance),
        Method::Sweep => sweep::enclosing::offer(instance, bits, resources, meter),
        _ => power::enclosing::offer(instance, resources, meter),
    };
    resources.best_in_turn(instance.directions(), offer, |job| job.cost(bits))
}
