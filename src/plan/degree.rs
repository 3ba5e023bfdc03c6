//! A polynomial's coefficients up to its degree. Residues, and sums that may cancel, do not show where it ends, so a
//! second job finds the degree.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use crate::arith::primes;
use crate::methods::{self, Job, Offer};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::problem::{Engines, Method, Result};
use crate::runtime::{Cache, Context, Cost, Meter, Resources, Work};

/// A job for the coefficients, and one for the degree unless the coefficients show it.
pub(super) struct UpToDegree {
    instance: Instance,
    coefficients: Box<dyn Job>,
    degree: Option<Box<dyn Job>>,
}

impl UpToDegree {
    /// The methods whose variable can count the pieces of some terms only.
    pub const METHODS: [Method; 3] = [Method::Sweep, Method::Recurrence, Method::Power];

    pub fn offer(method: Method, instance: Instance, resources: Resources, cache: &Cache, meter: &Meter) -> Offer {
        let coefficients = methods::offer(method, &instance, resources, cache, meter)?;
        let find_degree = || {
            let weights =
                instance.weights.as_ref().map(|weights| weights.made_one()).filter(|weights| !weights.are_all_one());
            let leading = Instance {
                selection: Selection::MOST,
                weights: weights.map(Arc::new),
                ..instance.with_modulus(Some(primes::SPARE.into()))
            };
            let resources = Resources { engines: Engines::ALL, ..resources };
            let offer = |method, resources| methods::offer(method, &leading, resources, cache, meter);
            resources.best_in_turn(Self::METHODS, offer, |job| job.cost())
        };
        let degree = (instance.modulus.is_some() || instance.may_cancel()).then(find_degree).transpose()?;
        Ok(Box::new(Self { instance, coefficients, degree }))
    }
}

impl Job for UpToDegree {
    fn cost(&self) -> Cost {
        self.coefficients.cost().then(self.degree.as_ref().map(|job| job.cost()).unwrap_or_default())
    }

    fn shared_work(&self) -> Work {
        self.coefficients.shared_work()
    }

    fn cached_work(&self) -> Work {
        self.coefficients.cached_work()
    }

    fn describe(&self) -> String {
        self.coefficients.describe()
    }

    fn states(&self) -> Option<f64> {
        self.coefficients.states()
    }

    fn engines(&self) -> Engines {
        self.coefficients.engines()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let own_share = self.coefficients.cost().work / self.cost().work;
        let mut window = self.coefficients.run(context.share(own_share))?;
        let degree = match &self.degree {
            Some(job) => job.run(context.share(1.0 - own_share))?.first.to_usize().expect("it has a coefficient"),
            None => window.counts.iter().rposition(|count| !count.is_zero()).unwrap_or(0),
        };
        window.counts.truncate(degree + 1);
        // The query drops the zeros at the end of its answer before it reduces that. Adding the modulus keeps a last
        // residue of 0 from being dropped.
        window.counts[degree] += self.instance.modulus.clone().map(BigInt::from).unwrap_or_default();
        Ok(window)
    }
}
