//! What the unit tests of several modules share.

use super::offer;
use crate::model::{CoefficientWindow, Instance};
use crate::problem::Method;
use crate::runtime::{Cache, Context, Isa, Meter, Resources};

pub(crate) fn by_profile_dp(instance: &Instance) -> CoefficientWindow {
    let job =
        offer(Method::ProfileDp, instance, Resources::new(1, 1e10, Isa::best()), &Cache::default(), &Meter::default());
    job.unwrap().run(Context::for_tests()).unwrap()
}
