//! What the unit tests of several modules share.

use crate::context::Context;
use crate::cost::Resources;
use crate::kernel::Isa;
use crate::method::{Cache, offer};
use crate::model::{Tally, Task};
use crate::problem::Method;

pub(crate) fn by_profile_dp(task: &Task) -> Tally {
    let job = offer(Method::ProfileDp, task, Resources::new(1, 1e10, Isa::best()), &Cache::default());
    job.unwrap().run(Context::for_tests()).unwrap()
}
